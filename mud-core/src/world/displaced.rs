//! What an edit moves remembers where it was, so that it can go back there.

use super::World;
use super::containment::Place;
use super::copies::LEFT_BY;
use crate::base::{Entity, Note, Outcome, Table};
use crate::rules::Flag;

/// A table of the `holder`, `order` and `original` of its old place, the `arrival` (the order of its new one), and the
/// properties that the move changed.
pub(crate) const DISPLACED: Note<Table> = Note::new("$displaced");

pub(crate) const IN_USE: [&str; 2] = [Flag::Worn.name(), Flag::Wielded.name()];

pub(crate) const CHANGED_BY_MOVING: [&str; 3] = [IN_USE[0], IN_USE[1], LEFT_BY];

/// Moves something, without hooks, because its place `from` is gone.
pub(crate) fn displace(world: &mut World, thing: Entity, from: Place, to: Entity, original: bool) -> Outcome {
    let mut note = note_in_force(world, thing).cloned().unwrap_or_else(|| {
        let mut note = Table::new();
        CHANGED_BY_MOVING.into_iter().for_each(|name| note.insert(name, world.own(thing, name).clone()));
        note.insert("holder", from.holder);
        note.insert("order", from.order as i64);
        note.insert("original", from.original);
        note
    });
    for flag in [Flag::Worn, Flag::Wielded] {
        if world.has(thing, flag) {
            world.set(thing, flag.name(), false)?;
        }
    }
    world.put(thing, Some(to), original)?;
    note.insert("arrival", world.node(thing).map(|node| world.place(node).order as i64));
    Ok(world.set_note(thing, DISPLACED, note)?)
}

/// The holder that something was displaced from, if it has not moved since.
pub(crate) fn displaced_from(world: &World, thing: Entity) -> Option<Entity> {
    note_in_force(world, thing)?.field("holder").as_entity()
}

fn note_in_force(world: &World, thing: Entity) -> Option<&Table> {
    let note = world.note(thing, DISPLACED)?;
    Some(note).filter(|note| world.node(thing).is_some_and(|node| is_unmoved(note, world.place(node))))
}

pub(crate) fn is_unmoved(note: &Table, place: Place) -> bool {
    note.field("arrival").as_int() == Some(place.order as i64)
}
