//! What an edit moves remembers where it was, and goes back there unless play has taken it up since.
//!
//! Every fit begins by sending it all back. What still has no place is then displaced again.

use std::collections::{BTreeMap, BTreeSet};

use super::{Change, Record};
use crate::world::{LEFT_BY, Place};
use crate::{Entity, Fault, Flag, Kind, Table, Value, World};

/// A table of the `holder`, `order` and `original` of its old place, the `arrival` (the order of its new one), and the
/// properties that the move changed.
const DISPLACED: &str = "$displaced";
const IN_USE: [&str; 2] = [Flag::Worn.name(), Flag::Wielded.name()];
const CHANGED_BY_MOVING: [&str; 3] = [IN_USE[0], IN_USE[1], LEFT_BY];

/// Moves something, without hooks, because its place `from` is gone.
pub(crate) fn displace(
    world: &mut World,
    thing: Entity,
    from: Place,
    to: Entity,
    original: bool,
) -> Result<(), Fault> {
    let mut note = note_in_force(world, thing).cloned().unwrap_or_else(|| {
        let mut note = Table::new();
        CHANGED_BY_MOVING.into_iter().for_each(|name| note.insert(name, world.note(thing, name).clone()));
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
    world.set_note(thing, DISPLACED, note)
}

/// The holder that something was displaced from, if it has not moved since.
pub(crate) fn displaced_from(world: &World, thing: Entity) -> Option<Entity> {
    note_in_force(world, thing)?.field("holder").as_entity()
}

pub(crate) fn forget_displacement(world: &mut World, thing: Entity) -> Result<(), Fault> {
    world.set_note(thing, DISPLACED, Value::Nil)
}

fn note_in_force(world: &World, thing: Entity) -> Option<&Table> {
    let note = world.note(thing, DISPLACED).as_table()?;
    Some(note).filter(|note| world.node(thing).is_some_and(|node| is_unmoved(note, world.place(node))))
}

fn is_unmoved(note: &Table, place: Place) -> bool {
    note.field("arrival").as_int() == Some(place.order as i64)
}

/// Takes away all the notes, and returns those whom it has sent back.
pub(super) fn send_back(
    records: &mut BTreeMap<Entity, Record>,
    changes: &mut Vec<Change>,
) -> BTreeSet<Entity> {
    let note_of = |record: &Record| record.props.get(DISPLACED)?.as_table().cloned();
    let notes: BTreeMap<_, _> =
        records.iter().filter_map(|(&entity, record)| Some((entity, note_of(record)?))).collect();
    if notes.is_empty() {
        return BTreeSet::new();
    }
    // What play has put into a displaced container must not vanish with it.
    let newly_filled = |(entity, record): (&Entity, &Record)| {
        let holder = record.place.holder.filter(|holder| notes.contains_key(holder))?;
        let is_new = record.place.order > records[&holder].place.order && !record.place.original;
        (is_new && !notes.contains_key(entity) && !is_player(&records[&holder])).then_some(holder)
    };
    let filled: BTreeSet<_> = records.iter().filter_map(newly_filled).collect();
    let mut sent_back = BTreeSet::new();
    for (entity, note) in notes {
        let goes_back = !filled.contains(&entity) && may_go_back(records, entity, &note);
        let Some(record) = records.get_mut(&entity) else { continue };
        record.props.put(&DISPLACED.into(), &[], None);
        if goes_back {
            record.place = Place {
                holder: note.field("holder").as_entity(),
                order: note.field("order").as_int().unwrap_or(0) as u64,
                original: note.field("original").is_true(),
            };
            for name in CHANGED_BY_MOVING {
                record.props.put(
                    &name.into(),
                    &[],
                    Some(note.field(name).clone()).filter(|old| !old.is_nil()),
                );
            }
            sent_back.insert(entity);
        }
        changes.push(Change::Put(entity, Box::new(record.clone())));
    }
    sent_back
}

fn may_go_back(records: &BTreeMap<Entity, Record>, entity: Entity, note: &Table) -> bool {
    let record = &records[&entity];
    let is_in_use = IN_USE.into_iter().any(|flag| record.props.get(flag).is_some_and(Value::is_true));
    if is_in_use || !is_unmoved(note, record.place) {
        return false;
    }
    let way_back: Vec<_> =
        note.field("holder").as_entity().map_or_else(Vec::new, |from| outwards(records, from));
    let Some(place) =
        way_back.last().and_then(|&last| records.get(&last.square().map_or(last, |(grid, _)| grid)))
    else {
        return false;
    };
    let copy = place.props.get(Flag::Copied.name()).and_then(Value::as_entity);
    // What a player holds goes back only to a place that is still theirs.
    let carrier = record.place.holder.filter(|holder| records.get(holder).is_some_and(is_player));
    let is_theirs = |player: Entity| {
        let left_by = way_back.iter().filter_map(|holder| records.get(holder)?.props.get(LEFT_BY));
        way_back.contains(&player)
            || left_by.chain([note.field(LEFT_BY)]).any(|owner| *owner == player.into())
    };
    !way_back.contains(&entity)
        && copy.is_none_or(|root| records.contains_key(&root))
        && carrier.is_none_or(is_theirs)
}

/// The entity, its holder, and so on. It ends even in a damaged save, where that goes round in a circle.
pub(super) fn outwards(records: &BTreeMap<Entity, Record>, entity: Entity) -> Vec<Entity> {
    std::iter::successors(Some(entity), |inner| records.get(inner)?.place.holder)
        .take(records.len() + 1)
        .collect()
}

pub(super) fn is_player(record: &Record) -> bool {
    record.definition == Kind::Player.word()
}
