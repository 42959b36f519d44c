//! `inspect`: an entity's values, and where each was defined.

use std::collections::BTreeMap;

use super::{find, id_of};
use crate::text::{columns, verbatim};
use crate::{Act, Entity, Key, Message, Outcome, Value, World};

const WIDEST: usize = 50;

pub(super) fn inspect(act: &mut Act<'_>) -> Outcome {
    let entity = match act.text("topic") {
        Ok(id) => find(act, &id)?,
        Err(_) => act.entity("item")?,
    };
    let table = columns(&rows(act, entity));
    act.reply(Message::plain(&table))
}

fn rows(world: &World, entity: Entity) -> Vec<[String; 3]> {
    let Some(node) = world.node(entity) else { return Vec::new() };
    let (rules, in_play) = (&world.rules, world.rules.message("build_inspect.in_play"));
    let place = |def: &crate::rules::Def, name: &str| format!("{} ({})", def.id, rules.origin_of(def, name));
    let mut defined = BTreeMap::new();
    for def in rules.lineage(node.def) {
        for (name, _) in def.props.iter() {
            defined.entry(name.clone()).or_insert_with(|| place(def, name));
        }
    }
    defined.extend(world.own_properties(entity).into_iter().map(|name| (name, in_play.to_owned())));

    let def = &rules[node.def];
    let mut rows = vec![[
        def.kind.word().into(),
        format!("{} #{}", id_of(world, entity), entity.id()),
        def.origin.to_string(),
    ]];
    rows.extend(
        world.holder(entity).map(|holder| ["holder".into(), shown(world, &holder.into(), 0), String::new()]),
    );
    rows.extend(
        defined
            .into_iter()
            .map(|(name, place)| [name.to_string(), shown(world, &world.get(entity, &name), 0), place]),
    );
    rows.extend(world.exits(entity).map(|exit| {
        let is_defined =
            def.exit(exit.direction).and_then(|defined| world.instance(defined.to?)) == Some(exit.to);
        [
            format!("exits.{}", exit.direction),
            shown(world, &exit.to.into(), 0),
            if is_defined { place(def, "exits") } else { in_play.into() },
        ]
    }));
    for (def, hook) in rules.lineage(node.def).flat_map(|def| def.hooks.iter().map(move |hook| (def, hook))) {
        let origin = hook.function.origin().unwrap_or(def.origin.clone());
        rows.push([hook.trigger.label(&rules.commands), "function".into(), format!("{} ({origin})", def.id)]);
    }
    for (method, _) in world.timers_of(entity) {
        rows.push([
            format!("timer {method}"),
            format!("{:.1?}", world.time_left(entity, &method).unwrap_or_default()),
            in_play.into(),
        ]);
    }
    rows.into_iter()
        .map(|row| row.map(|cell| verbatim(&crate::text::printable(&cell)).into_owned()))
        .collect()
}

impl World {
    /// A value on one line, cut short if it is long.
    pub fn show(&self, value: &Value) -> String {
        shown(self, value, 0)
    }
}

fn shown(world: &World, value: &Value, depth: usize) -> String {
    let entry = |(key, value): (&Key, &Value)| match key {
        Key::Int(_) => shown(world, value, depth + 1),
        Key::Text(name) => format!("{name} = {}", shown(world, value, depth + 1)),
        other => format!(
            "[{}] = {}",
            shown(world, &other.clone().into(), depth + 1),
            shown(world, value, depth + 1)
        ),
    };
    let text = match value {
        &Value::Entity(entity) => format!("{} #{}", id_of(world, entity), entity.id()),
        Value::Function(_) => "function".into(),
        Value::Table(table) if table.is_empty() => "{}".into(),
        Value::Table(table) if depth < 3 => {
            format!("{{ {} }}", table.iter().take(12).map(entry).collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    };
    if text.chars().count() > WIDEST { format!("{text:.WIDEST$}...") } else { text }
}
