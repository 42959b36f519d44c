//! Sends what an edit has displaced back to its place, unless play has taken it up since.
//!
//! Every fit begins with this. What still has no place is then displaced again.

use std::collections::{BTreeMap, BTreeSet};

use super::Records;
use super::edits::Editor;
use crate::base::{Entity, Table, Value};
use crate::rules::{Flag, Kind};
use crate::world::{CHANGED_BY_MOVING, Change, DISPLACED, IN_USE, LEFT_BY, Place, Record, is_unmoved};

/// Takes away all the notes, and returns those whom it has sent back.
pub(super) fn send_back(Editor { records, changes, .. }: &mut Editor<'_>) -> BTreeSet<Entity> {
    let note_of = |record: &Record| record.props.get(DISPLACED.name())?.as_table().cloned();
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
        record.props.set(&DISPLACED.name().into(), None);
        if goes_back {
            record.place = Place {
                holder: note.field("holder").as_entity(),
                order: note.field("order").as_int().unwrap_or(0) as u64,
                original: note.field("original").is_true(),
            };
            for name in CHANGED_BY_MOVING {
                record.props.set(&name.into(), Some(note.field(name).clone()).filter(|old| !old.is_nil()));
            }
            sent_back.insert(entity);
        }
        changes.push(Change::Put(entity, Box::new(record.clone())));
    }
    sent_back
}

fn may_go_back(records: &Records, entity: Entity, note: &Table) -> bool {
    let record = &records[&entity];
    let is_in_use = IN_USE.into_iter().any(|flag| record.props.get(flag).is_some_and(Value::is_true));
    if is_in_use || !is_unmoved(note, record.place) {
        return false;
    }
    let Some(from) = note.field("holder").as_entity() else { return false };
    let way_back = outwards(records, from);
    let last = *way_back.last().unwrap_or(&from);
    let Some(place) = records.get(&last.square().map_or(last, |(grid, _)| grid)) else { return false };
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
pub(super) fn outwards(records: &Records, entity: Entity) -> Vec<Entity> {
    std::iter::successors(Some(entity), |inner| records.get(inner)?.place.holder)
        .take(records.len() + 1)
        .collect()
}

pub(super) fn is_player(record: &Record) -> bool {
    record.definition == Kind::Player.word()
}
