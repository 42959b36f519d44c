//! Fits saved records to the rules as they are now: which are awake, and which have lost what held them.

use std::collections::BTreeSet;

use super::displaced::{is_player, outwards, send_back};
use super::edits::Editor;
use super::renames::{HISTORY, Renames};
use super::shift::follow_corners;
use super::{Records, world_note};
use crate::base::Entity;
use crate::game::Error;
use crate::rules::{DefId, Flag, Kind, Rules, WORLD};
use crate::world::{Change, Header, LEFT_BY, OUTSIDE, Place, Record};

pub(crate) struct Fitted {
    pub awake: Vec<(Entity, DefId, Record)>,
    /// Their definition is missing, or that of something they are in.
    pub dormant: Vec<(Entity, Record)>,
    pub homeless: Vec<Homeless>,
    /// Those that an earlier edit displaced. Some may be homeless again.
    pub sent_back: BTreeSet<Entity>,
    /// For each player in the game, as it was saved: the player, their holder, and so on.
    pub whereabouts: Vec<Vec<Entity>>,
    pub renames: Renames,
    /// A line for the log about each map whose corner has moved.
    pub shifted: Vec<String>,
    /// What the save needs to hear of.
    pub changes: Vec<Change>,
}

/// It is awake, but what held it is gone or dormant. It is left nowhere, for the game to find it a place.
pub(crate) struct Homeless {
    pub thing: Entity,
    pub from: Place,
    /// The player who was carrying it, or who put it down in a private copy.
    pub carrier: Option<Entity>,
    /// The nearest thing around it that is awake; for a dormant copy, where that was entered from.
    pub refuge: Option<Entity>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unknown,
    Visiting,
    Settled(Standing),
}

/// What an entity passes on to those inside it.
#[derive(Clone, Copy, Default, PartialEq)]
struct Standing {
    is_dormant: bool,
    /// It is in a private copy, or in something that no longer exists, so what is put down there does not last.
    is_temporary: bool,
    carrier: Option<Entity>,
    refuge: Option<Entity>,
}

pub(crate) fn fit(rules: &Rules, header: &Header, records: Records) -> Result<Fitted, Error> {
    let damaged = |why: &str| Error::BadSnapshot(why.into());
    if records.get(&Entity::WORLD).is_none_or(|record| record.definition != WORLD) {
        return Err(damaged("the world's own record is missing"));
    }
    let newest = records.keys().rfind(|entity| !entity.is_cell());
    if newest.is_some_and(|entity| entity.id() >= header.next_id.get()) {
        return Err(damaged("it holds an entity that has not been made yet"));
    }
    let renames = Renames::new(rules, world_note(&records, HISTORY.name()));
    let mut editor = Editor { rules, renames, records, changes: Vec::new() };
    let shifted = follow_corners(&mut editor);
    let present =
        editor.records.iter().filter(|(_, record)| is_player(record) && record.place.holder.is_some());
    let whereabouts = present.map(|(&player, _)| outwards(&editor.records, player)).collect();
    let sent_back = send_back(&mut editor);
    let defs = editor.follow_edits(header);
    let Editor { renames, records, mut changes, .. } = editor;

    let entities: Vec<_> = records.keys().copied().collect();
    let standings = standings(rules, &entities, &records, &defs)
        .ok_or_else(|| damaged("something in it is inside itself"))?;
    let (mut awake, mut dormant, mut homeless) = (Vec::with_capacity(entities.len()), Vec::new(), Vec::new());
    for (index, (entity, mut record)) in records.into_iter().enumerate() {
        let Some(def) = defs[index].filter(|_| !standings[index].is_dormant) else {
            pause_timers(entity, &mut record, header.now, &mut changes);
            dormant.push((entity, record));
            continue;
        };
        let around = record.place.holder.and_then(|holder| entities.binary_search(&holder).ok());
        let around = around.map(|holder| standings[holder]);
        let housed = around.is_some_and(|holder| !holder.is_dormant);
        let needs_holder = match rules[def].kind {
            Kind::Room | Kind::Grid | Kind::Door => false,
            Kind::Player => record.place.holder.is_some(),
            _ => entity != Entity::WORLD,
        };
        if needs_holder && !housed {
            homeless.push(Homeless {
                thing: entity,
                from: record.place,
                carrier: standings[index].carrier.filter(|&carrier| carrier != entity),
                refuge: around.and_then(|holder| holder.refuge),
            });
        }
        if record.place.holder.is_some() && !(needs_holder && housed) {
            record.place.holder = None;
            changes.push(Change::Move(entity, record.place));
        }
        awake.push((entity, def, record));
    }
    Ok(Fitted { awake, dormant, homeless, sent_back, whereabouts, renames, shifted, changes })
}

/// The standing of each record, unless something is inside itself.
fn standings(
    rules: &Rules,
    entities: &[Entity],
    by_entity: &Records,
    defs: &[Option<DefId>],
) -> Option<Vec<Standing>> {
    let records: Vec<_> = by_entity.values().collect();
    let position = |entity| entities.binary_search(&entity).ok();
    let kind = |index: usize| defs[index].map(|def| rules[def].kind);
    let named = |index: usize, property: &str| records[index].props.get(property)?.as_entity();
    let copy =
        |index: usize| named(index, Flag::Copied.name()).filter(|_| records[index].place.holder.is_none());
    // A cell is part of its grid, and the places of a private copy are part of its root.
    let whole = |index: usize| entities[index].square().map(|(grid, _)| grid).or_else(|| copy(index));
    let outer = |index: usize| {
        let is_place = matches!(kind(index), Some(Kind::Room | Kind::Grid | Kind::Door));
        let holder = records[index].place.holder.filter(|_| !is_place);
        holder.or_else(|| whole(index).filter(|&whole| whole != entities[index]))
    };
    let within = |around: Standing, index: usize| {
        let (entity, is_temporary) = (entities[index], around.is_temporary || copy(index).is_some());
        let owner = || named(index, LEFT_BY).filter(|owner| is_temporary && by_entity.contains_key(owner));
        let carrier =
            if kind(index) == Some(Kind::Player) { Some(entity) } else { around.carrier.or_else(owner) };
        // Players keep their belongings, and scripts count on the things that exist once.
        let is_dormant =
            defs[index].is_none() || around.is_dormant && carrier.is_none() && !records[index].placed;
        let refuge =
            if is_dormant { around.refuge.or_else(|| named(index, OUTSIDE.name())) } else { Some(entity) };
        Standing { is_dormant, is_temporary, carrier, refuge }
    };

    let (mut states, mut chain) = (vec![State::Unknown; entities.len()], Vec::new());
    let mut standings = Vec::with_capacity(entities.len());
    for first in 0..entities.len() {
        let mut index = first;
        let mut standing = loop {
            match states[index] {
                State::Visiting => return None,
                State::Settled(standing) => break standing,
                State::Unknown => states[index] = State::Visiting,
            }
            chain.push(index);
            match outer(index).map(position) {
                Some(Some(next)) => index = next,
                missing => break Standing { is_temporary: missing.is_some(), ..Standing::default() },
            }
        };
        for index in chain.drain(..).rev() {
            standing = within(standing, index);
            states[index] = State::Settled(standing);
        }
        standings.push(standing);
    }
    Some(standings)
}

/// No time passes for what lies dormant. The game starts its timers again when it wakes.
fn pause_timers(entity: Entity, record: &mut Record, now: u64, changes: &mut Vec<Change>) {
    for (method, timer) in record.timers.iter_mut().filter(|(_, timer)| !timer.paused) {
        (timer.paused, timer.due) = (true, timer.due.saturating_sub(now));
        changes.push(Change::Timer { entity, method: method.clone(), timer: Some(Box::new(timer.clone())) });
    }
}
