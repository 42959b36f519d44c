//! Finds what loads and runs, but is probably not what its author meant.

mod commands;
mod names;
mod reachable;

use foldhash::HashMap;

pub use names::{
    Given, check_method, check_slots, check_template, definition_origin, entry_origin, is_for_things,
    properties, slots_of,
};
pub use reachable::lint_world;

use crate::base::{COMPASS, did_you_mean};
use crate::rules::{Def, DefExit, DefId, Lookup, Shape, Storage, WORLD};
use crate::{Kind, Problem, Rules, Str, Value};

/// How much there is in a world.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Counts {
    /// Rooms that exist.
    pub rooms: usize,
    /// Exits that lead somewhere, counting each way.
    pub exits: usize,
    /// Definitions of characters.
    pub npcs: usize,
    /// Definitions of items and containers.
    pub items: usize,
}

/// How much there is.
pub fn counts(rules: &Rules) -> Counts {
    let count = |test: fn(&Def) -> bool| own_definitions(rules).filter(|def| test(def)).count();
    Counts {
        rooms: count(|def| def.kind == Kind::Room && def.unique),
        exits: rules.defs.iter().flat_map(|def| &def.exits).filter(|exit| exit.leads_somewhere()).count(),
        npcs: count(|def| def.kind == Kind::Npc),
        items: count(|def| matches!(def.kind, Kind::Item | Kind::Container)),
    }
}

/// How many of the world's own definitions set a property.
pub fn count_with(rules: &Rules, property: &str) -> usize {
    own_definitions(rules).filter(|def| def.props.get(property).is_some()).count()
}

/// Misspelt fields, unknown styles, and commands that clash. `in_code` says whether any script uses a name.
pub fn lint_rules(rules: &Rules, in_code: impl Fn(&str) -> bool) -> Vec<Problem> {
    let (mut problems, mut meant) = (Vec::new(), HashMap::default());
    let all = rules.defs.iter().flat_map(|def| def.props.iter().map(move |prop| (def, prop)));
    for (def, (name, value)) in all {
        if rules.origin_of(def, name).is_module() || def.id == WORLD {
            continue;
        }
        let at = |message| def.problem(message).at(rules.origin_of(def, name).clone()).about(name);
        let by_name =
            *meant.entry(name).or_insert_with(|| misspelt_field(rules, name).filter(|_| !in_code(name)));
        if let Some(field) =
            by_name.or_else(|| misspelt_reference(rules, def, name, value).filter(|_| !in_code(name)))
        {
            problems.push(at(format!("nothing uses `{name}`; did you mean `{field}`?")).warning());
        }
        if rules.field(name).is_some_and(|field| field.is_template) {
            let texts = value.with_entries().filter_map(Value::as_str);
            problems.extend(
                texts.filter_map(|text| check_template(rules, text, &["self", "actor"]).err()).map(at),
            );
        }
    }
    problems.extend(commands::lint(rules));
    problems.extend(misspelt_exits(rules));
    problems.extend(slips_on_grids(rules, in_code));
    problems
}

/// The known field that this name is probably a slip for.
fn misspelt_field<'a>(rules: &'a Rules, name: &str) -> Option<&'a str> {
    let fields = rules.fields.iter().filter(|field| field.storage != Storage::InPlay).map(|field| field.name);
    let known: Vec<_> = fields.map(|name| name as &str).chain(rules.shaped.iter().map(Str::as_str)).collect();
    let near = match name {
        "description" => Some("desc"),
        "location" | "room" => Some("at"),
        "alias" | "keywords" => Some("aliases"),
        _ => None,
    };
    // Short words are all near each other.
    let is_near = |field: &str| strsim::osa_distance(&name.to_lowercase(), field) <= 1 + name.len() / 8;
    let is_slip = |field: &&str| {
        field.len() > 3 && is_near(field) && (name.len() > 3 || name.len() == 3 && field.starts_with(name))
    };
    near.or_else(|| known.iter().copied().find(is_slip)).filter(|_| !known.contains(&name))
}

/// `at` and `key` are too short to be told by their spelling alone, so the value must be an id too.
fn misspelt_reference(rules: &Rules, def: &Def, name: &str, value: &Value) -> Option<&'static str> {
    let unset = [("at", def.at.is_none() && def.kind.is_movable()), ("key", def.props.get("key").is_none())];
    let (field, _) = unset.into_iter().find(|&(field, is_unset)| {
        is_unset && name.len() <= 4 && strsim::osa_distance(&name.to_lowercase(), field) <= 1
    })?;
    // "hat" and "cat" are words of their own.
    let is_retyped = name.to_lowercase().chars().all(|letter| field.contains(letter));
    let area = def.id.split_once(':').map(|(area, _)| area);
    (is_retyped && rules.resolve(value.as_str()?, area).is_ok()).then_some(field)
}

fn misspelt_exits(rules: &Rules) -> Vec<Problem> {
    let (mut problems, mut meant) = (Vec::new(), HashMap::default());
    for room in &rules.defs {
        for way in room.exits.iter().map(DefExit::direction) {
            let near = *meant.entry(way).or_insert_with(|| misspelt_direction(rules, way));
            if let Some(near) = near.filter(|near| room.exit(near).is_none()) {
                let message = format!("\"{way}\" is not a direction; did you mean \"{near}\"?");
                let door = room.exit(way).and_then(DefExit::door).map(|door| &rules[door]);
                let (def, field) = door.map_or((room, "exits"), |door| (door, "between"));
                problems
                    .push(def.problem(message).at(rules.origin_of(def, field).clone()).about(way).warning());
            }
        }
    }
    problems
}

/// The direction that an exit's name is probably a slip for. "mouth", "nest" and "inn" are names of their own.
fn misspelt_direction(rules: &Rules, way: &str) -> Option<&'static str> {
    let letters = |word: &str| std::collections::BTreeSet::from_iter(word.chars());
    let is_slip = |direction: &&str| {
        let is_alike = direction.starts_with(way.chars().next().unwrap_or_default()) && direction.len() > 3
            || way.len() == direction.len() && letters(way) == letters(direction);
        is_alike && strsim::osa_distance(way, direction) <= 1 + direction.len() / 8
    };
    COMPASS
        .into_iter()
        .filter(is_slip)
        .min_by_key(|direction| strsim::osa_distance(way, direction))
        .filter(|_| !rules.is_compass(way))
}

/// A warning for each of the world's own definitions that sets a property, if `judge` has one for its value.
pub fn lint_property(rules: &Rules, name: &str, judge: impl Fn(&Value) -> Option<String>) -> Vec<Problem> {
    let warning = |def: &Def| {
        let message = judge(def.props.get(name)?)?;
        let origin = Some(rules.origin_of(def, name)).filter(|origin| !origin.is_module())?;
        Some(def.problem(message).at(origin.clone()).about(name).warning())
    };
    rules.defs.iter().filter_map(warning).collect()
}

/// Things that start in a wall, and names in a legend that the map does not have.
fn slips_on_grids(rules: &Rules, in_code: impl Fn(&str) -> bool) -> Vec<Problem> {
    let is_wall = |&tile: &DefId| rules[tile].tile_of().is_some() && rules.default_of(tile, "wall").is_true();
    let walled = rules.defs.iter().filter(|def| def.at.as_ref().is_some_and(is_wall));
    let mut problems: Vec<_> = walled.map(|def| def.problem("it starts in a wall").about("at")).collect();
    for (def, grid) in rules.grids.iter().filter_map(|&id| Some((&rules[id], rules[id].grid()?))) {
        let Shape::Drawn(map, ground) = &grid.shape else { continue };
        let layers = map.layers().iter().map(|layer| layer.name.as_str());
        let names = layers.chain(map.objects().iter().map(|object| object.layer.as_str()));
        let unused = grid.tiles.iter().zip(&ground.tile_counts).filter(|(_, (count, _))| *count == 0);
        for key in unused.filter_map(|(tile, _)| rules.default_of(tile.def, "tile").as_str()) {
            if !map.has_names() && !in_code(key) && !names.clone().any(|name| name == key) {
                let hint = did_you_mean(key, names.clone());
                problems.push(def.problem(format!("nothing on its map is \"{key}\"{hint}")).about(key));
            }
        }
    }
    problems.into_iter().map(Problem::warning).collect()
}

fn own_definitions(rules: &Rules) -> impl Iterator<Item = &Def> {
    let is_own = |def: &&Def| def.parent.is_some() && def.id != def.kind.word() && !def.origin.is_module();
    rules.defs.iter().filter(is_own)
}
