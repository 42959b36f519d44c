//! Writes what builders have made and changed as definitions.
//!
//! Nothing is doubled, because an entity that was built knows the id that it is exported under, and becomes that
//! definition's one instance as soon as the rules have it.

use std::collections::BTreeMap;

use super::{EDITED, EXIT};
use crate::base::{as_template, printable};
use crate::features::lint::counts;
use crate::world::{FUTURE_ID, id_of};
use crate::{Entity, Fault, Kind, Str, Table, Value, World};

/// What builders have done that the world's files do not have yet.
#[derive(Debug, Default)]
pub struct Export {
    /// Definitions in TOML, for a file at the top of the world. It is empty if there is nothing new.
    pub toml: String,
    /// What could not be written.
    pub left_out: Vec<String>,
}

/// Collects the [`Export`].
pub fn export(world: &World) -> Export {
    let (mut sections, mut left_out) = (BTreeMap::<&str, BTreeMap<Str, toml::Table>>::new(), Vec::new());
    let is_built = |entity| world.has_note(entity, FUTURE_ID);
    let has_id = |entity| is_built(entity) || world.node(entity).is_some_and(|node| node.placed);
    let is_on_a_map = |(grid, ..): (Entity, u32, u32)| has_id(grid) && world.tile_map(grid).is_some();
    let can_be_named = |entity| has_id(entity) || world.position(entity).is_some_and(is_on_a_map);
    for entity in
        world.entities().into_iter().filter(|&entity| is_built(entity) || world.has_note(entity, EDITED))
    {
        let (Some(kind), Some(parent)) = (world.kind(entity), world.definition(entity)) else { continue };
        if !has_id(entity) {
            let name = printable(world.name(entity));
            left_out.push(format!("changes to \"{name}\", which is a player, a cell or one of many"));
            continue;
        }
        let (id, mut fields, mut exits) = (id_of(world, entity), toml::Table::new(), toml::Table::new());
        if is_built(entity) {
            fields
                .extend(written(world, "name", &world.get(entity, "name")).map(|name| ("name".into(), name)));
            fields.extend((parent != kind.word()).then(|| ("parent".into(), parent.as_str().into())));
            let at = world.holders(entity).find(|&holder| can_be_named(holder));
            if at.is_none() && kind != Kind::Room {
                left_out
                    .push(format!("where \"{id}\" is, which is a place with no id; it is put at the start"));
            }
            let at = at.unwrap_or(world.start());
            fields.extend((kind != Kind::Room).then(|| ("at".into(), id_of(world, at).as_str().into())));
        }
        for (edit, value) in edits(world, entity) {
            let (table, key, value) = match edit.strip_prefix(EXIT) {
                Some(way) => {
                    let Some(to) = world.exit(entity, way).map(|exit| exit.to) else { continue };
                    (&mut exits, way, can_be_named(to).then(|| id_of(world, to).as_str().into()))
                }
                None => (&mut fields, &*edit, written(world, &edit, &value)),
            };
            match value {
                Some(value) => drop(table.insert(key.into(), value)),
                None => left_out
                    .push(format!("`{}` of \"{id}\", which a definition in TOML cannot say", printable(key))),
            }
        }
        fields.extend((!exits.is_empty()).then(|| ("exits".into(), exits.into())));
        if !fields.is_empty() {
            let section = if is_built(entity) { kind.word() } else { "extend" };
            sections.entry(section).or_default().insert(id, fields);
        }
    }
    // A world of one room need not have said where it starts.
    if sections.contains_key(Kind::Room.word()) && counts(&world.rules).rooms == 1 {
        let start = sections.entry("extend").or_default().entry(id_of(world, world.start())).or_default();
        start.insert("start".into(), true.into());
    }
    Export { toml: toml::to_string(&sections).expect("tables of plain values are valid TOML"), left_out }
}

/// Forgets the edits that the rules now have too, so that the files decide from here on.
pub(crate) fn settle(world: &mut World, entity: Entity) -> Result<(), Fault> {
    let Some(def) = world.node(entity).filter(|node| node.placed).map(|node| node.def) else { return Ok(()) };
    let (rules, mut pending) = (world.rules.clone(), Table::new());
    for (edit, value) in edits(world, entity) {
        if let Some(way) = edit.strip_prefix(EXIT) {
            let now = world.exit(entity, way).map(|exit| exit.to);
            if now == rules[def].exit(way).and_then(|exit| world.instance(exit.to?)) {
                world.set_exit(entity, way, now)?;
                continue;
            }
        } else if is_written_as(world, &edit, &value, rules.default_of(def, &edit)) {
            if world.get(entity, &edit) == value {
                world.set(entity, &edit, rules.default_of(def, &edit).clone())?;
            }
            continue;
        }
        pending.insert(edit, value);
    }
    world.set_note(entity, EDITED, Some(pending).filter(|pending| !pending.is_empty()))
}

/// Whether `default` is what loading makes of the value, once it has been exported.
fn is_written_as(world: &World, field: &str, value: &Value, default: &Value) -> bool {
    let text = written(world, field, value).and_then(|written| written.as_str().map(Value::from));
    // One alias becomes a list of one.
    let only =
        default.as_table().filter(|list| list.values().count() == 1).and_then(|list| list.values().next());
    [Some(value), text.as_ref()].contains(&Some(only.unwrap_or(default)))
}

fn edits(world: &World, entity: Entity) -> Vec<(Str, Value)> {
    let edits = world.note_entries(entity, EDITED);
    edits.filter_map(|(key, value)| Some((key.as_str()?.into(), value.clone()))).collect()
}

fn written(world: &World, field: &str, value: &Value) -> Option<toml::Value> {
    Some(match value {
        Value::Bool(flag) => (*flag).into(),
        Value::Int(number) => (*number).into(),
        Value::Float(number) => (*number).into(),
        // Braces that were typed are text, and must stay so in a template.
        Value::Text(text) if world.rules.field(field).is_some_and(|field| field.is_template) => {
            as_template(text).into()
        }
        Value::Text(text) => printable(text).as_ref().into(),
        _ => return None,
    })
}
