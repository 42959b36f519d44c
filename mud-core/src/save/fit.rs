//! Fits saved records to the rules as they are now: which are awake, and which have lost what held them.

use std::collections::BTreeMap;

use super::{Change, Header, Record};
use crate::rules::{DefId, WORLD};
use crate::{Entity, Error, Kind, Rules};

#[derive(Default)]
pub(crate) struct Fitted {
    pub awake: Vec<(Entity, DefId, Record)>,
    /// Their definition is missing, or that of something they are in.
    pub dormant: Vec<(Entity, Record)>,
    /// Awake, but what held them is gone or dormant; with the player who was carrying them, if any.
    /// They are left nowhere, for the game to rehouse.
    pub homeless: Vec<(Entity, Option<Entity>)>,
    /// What the save needs to hear of.
    pub changes: Vec<Change>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unknown,
    Visiting,
    Settled { awake: bool, carrier: Option<Entity> },
}

pub(crate) fn fit(
    rules: &Rules,
    header: &Header,
    mut records: BTreeMap<Entity, Record>,
) -> Result<Fitted, Error> {
    let damaged = |why: &str| Err(Error::BadSnapshot(why.into()));
    if records.get(&Entity::WORLD).is_none_or(|record| record.definition != WORLD) {
        return damaged("the world's own record is missing");
    }
    if records
        .keys()
        .rfind(|entity| !entity.is_cell())
        .is_some_and(|entity| entity.id() >= header.next_id.get())
    {
        return damaged("it holds an entity that has not been made yet");
    }
    let mut fitted = Fitted::default();
    let defs = super::edits::follow(rules, header, &mut records, &mut fitted.changes);

    let entities: Vec<_> = records.keys().copied().collect();
    let position = |entity| entities.binary_search(&entity).ok();
    let kind = |index: usize| defs[index].map(|def| rules[def].kind);
    let holders: Vec<_> = records.values().map(|record| record.place.holder.and_then(position)).collect();
    let placed: Vec<_> = records.values().map(|record| record.placed).collect();
    // What a player has put down in a private copy goes back to them, if it loses its place.
    let left_by = |record: &Record| record.props.get(crate::world::LEFT_BY)?.as_entity();
    let owners: Vec<_> =
        records.values().map(|record| left_by(record).filter(|owner| records.contains_key(owner))).collect();
    let mut states = vec![State::Unknown; entities.len()];
    let mut chain = Vec::new();
    for first in 0..entities.len() {
        let mut next = Some(first);
        let (mut awake, mut carrier) = loop {
            let Some(index) = next else { break (true, None) };
            match states[index] {
                State::Visiting => return damaged("something in it is inside itself"),
                State::Settled { awake, carrier } => break (awake, carrier),
                State::Unknown => states[index] = State::Visiting,
            }
            chain.push(index);
            next =
                holders[index].filter(|_| !matches!(kind(index), Some(Kind::Room | Kind::Grid | Kind::Door)));
        };
        for index in chain.drain(..).rev() {
            carrier = if kind(index) == Some(Kind::Player) { Some(entities[index]) } else { carrier };
            carrier = carrier.or(owners[index]);
            // Players keep their belongings, and scripts count on the things that exist once.
            awake = defs[index].is_some() && (awake || carrier.is_some() || placed[index]);
            states[index] = State::Settled { awake, carrier };
        }
    }

    fitted.awake.reserve(entities.len());
    for (index, (entity, mut record)) in records.into_iter().enumerate() {
        let (Some(def), State::Settled { awake: true, carrier }) = (defs[index], states[index]) else {
            fitted.dormant.push((entity, record));
            continue;
        };
        let housed =
            holders[index].is_some_and(|holder| matches!(states[holder], State::Settled { awake: true, .. }));
        let needs_holder = match rules[def].kind {
            Kind::Room | Kind::Grid | Kind::Door => false,
            Kind::Player => record.place.holder.is_some(),
            _ => entity != Entity::WORLD,
        };
        if needs_holder && !housed {
            fitted.homeless.push((entity, carrier.filter(|&carrier| carrier != entity)));
        }
        if record.place.holder.is_some() && !(needs_holder && housed) {
            record.place.holder = None;
            fitted.changes.push(Change::Move(entity, record.place));
        }
        fitted.awake.push((entity, def, record));
    }
    Ok(fitted)
}
