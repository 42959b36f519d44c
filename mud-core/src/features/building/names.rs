//! Keeps building from making one person pass for another.

use crate::base::fold;
use crate::{Act, Entity, Kind, Message, Note, Outcome, Role, Rules, Table, Value, World};

/// The properties that make up what others read and type as someone's name.
const NAMING: [&str; 6] = ["name", "aliases", "adjectives", "plural", "article", "here"];
/// The NPCs that a builder has named, as keys.
const NAMED: Note<Table> = Note::new("$named_npcs");

/// The names and aliases of the NPCs that the world defines.
pub fn defined_npc_names(rules: &Rules) -> impl Iterator<Item = &str> {
    rules.defs.iter().filter(|def| def.kind == Kind::Npc).flat_map(|def| {
        let aliases = def.props.get("aliases").into_iter();
        let aliases = aliases.flat_map(|all| all.with_entries());
        aliases.filter_map(Value::as_str).chain([def.name.as_str()])
    })
}

/// The names that builders have given to NPCs.
pub fn built_npc_names(world: &World) -> impl Iterator<Item = &str> {
    named(world).map(|npc| world.name(npc))
}

fn named(world: &World) -> impl Iterator<Item = Entity> {
    let all = world.note_entries(Entity::WORLD, NAMED);
    all.filter_map(|(key, _)| key.as_entity()).filter(|&npc| world.exists(npc))
}

/// Sees to a property that is about to be set, if it is part of a person's name.
pub(super) fn check(act: &mut Act<'_>, person: Entity, property: &str, value: &Value) -> Outcome {
    let is_anothers = |name: &str| {
        let is_called = |&other: &Entity| fold(act.name(other)) == fold(name);
        let mut owners = act.player_named(name).into_iter().chain(act.players().filter(is_called));
        owners.any(|owner| owner != person)
    };
    match act.kind(person).filter(|_| NAMING.contains(&property)) {
        // No list of forbidden names would do: the name could be one that someone takes tomorrow.
        Some(Kind::Player) if act.role(act.actor()) < Role::Admin => {
            act.refuse(Message::key("build_set.player"))
        }
        Some(Kind::Player | Kind::Npc) if value.as_str().is_some_and(|name| is_anothers(name.trim())) => {
            act.refuse(Message::key("build_set.taken"))
        }
        Some(Kind::Npc) if property == "name" => {
            let all: Table = named(act).chain([person]).map(|npc| (npc, true)).collect();
            Ok(act.set_note(Entity::WORLD, NAMED, all)?)
        }
        _ => Ok(()),
    }
}
