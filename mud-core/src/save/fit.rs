//! Fits saved records to the rules as they are now: definitions get renamed, deleted and brought back.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashMapExt};

use super::{Change, Header, Record};
use crate::game::{GONE, STOCK};
use crate::rules::{DefId, WORLD};
use crate::world::MAX_FAULTS;
use crate::{Entity, Error, Kind, Rules, Str};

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
    if records.last_key_value().is_some_and(|(entity, _)| entity.id() >= header.next_id.get()) {
        return damaged("it holds an entity that has not been made yet");
    }
    let mut fitted = Fitted::default();
    let mut defs = follow_edits(rules, header, &mut records, &mut fitted.changes);
    if merge_doubles(rules, &defs, &mut records, &mut fitted.changes) {
        defs = records.values().map(|record| rules.find(&record.definition)).collect();
    }

    let entities: Vec<_> = records.keys().copied().collect();
    let position = |entity| entities.binary_search(&entity).ok();
    let kind = |index: usize| defs[index].map(|def| rules[def].kind);
    let holders: Vec<_> = records.values().map(|record| record.place.holder.and_then(position)).collect();
    let placed: Vec<_> = records.values().map(|record| record.placed).collect();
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
            next = holders[index].filter(|_| !matches!(kind(index), Some(Kind::Room | Kind::Door)));
        };
        for index in chain.drain(..).rev() {
            carrier = if kind(index) == Some(Kind::Player) { Some(entities[index]) } else { carrier };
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
            Kind::Room | Kind::Door => false,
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

/// Carries out renames and the like, and returns each record's definition.
fn follow_edits(
    rules: &Rules,
    header: &Header,
    records: &mut BTreeMap<Entity, Record>,
    changes: &mut Vec<Change>,
) -> Vec<Option<DefId>> {
    let edited = header.fingerprint != rules.fingerprint;
    let follow = |(&entity, record): (&Entity, &mut Record)| {
        let id = rules.find(&record.definition).or_else(|| rules.renamed.get(&record.definition).copied())?;
        let def = &rules[id];
        let mut changed = def.id != record.definition || record.placed && !def.unique;
        record.placed &= def.unique;
        changed |= !rules.renamed.is_empty() && rename_notes(rules, record);
        for (_, timer) in &mut record.timers {
            // The edit may have mended the fault. A timer that lay dormant does not make up for lost time.
            if edited && (timer.faults >= MAX_FAULTS || !timer.paused && timer.due < header.now) {
                timer.faults = 0;
                timer.due = if timer.paused { timer.due } else { timer.due.max(header.now) };
                changed = true;
            }
        }
        if changed {
            record.definition = def.id.clone();
            changes.push(Change::Put(entity, Box::new(record.clone())));
        }
        Some(id)
    };
    records.iter_mut().map(follow).collect()
}

/// Tombstones and the notes of what has been stocked have an id in their names. Says whether any changed.
fn rename_notes(rules: &Rules, record: &mut Record) -> bool {
    let renamed = |name: &Str| {
        let (prefix, id) =
            [GONE, STOCK].into_iter().find_map(|prefix| Some((prefix, name.strip_prefix(prefix)?)))?;
        Some((name.clone(), ecow::eco_format!("{prefix}{}", rules[*rules.renamed.get(id)?].id)))
    };
    let renames: Vec<_> = record.props.iter().filter_map(|(name, _)| renamed(name)).collect();
    for (old, new) in &renames {
        let note = record.props.put(old, &[], None);
        record.props.put(new, &[], note);
        let timer = record.put_timer(old, None);
        record.put_timer(new, timer);
    }
    !renames.is_empty()
}

/// A `renamed_from` that is added late finds the thing under both names. The one that play has moved is kept,
/// else the older, and it gets whatever play put into the other. Says whether there were any.
fn merge_doubles(
    rules: &Rules,
    defs: &[Option<DefId>],
    records: &mut BTreeMap<Entity, Record>,
    changes: &mut Vec<Change>,
) -> bool {
    let mut kept: Vec<Option<(Entity, bool)>> = vec![None; rules.defs.len()];
    let mut merged = HashMap::new();
    for ((&entity, record), def) in records.iter().zip(defs) {
        let Some(def) = def.filter(|_| record.placed) else { continue };
        let moved = record.place.holder.is_some() && !record.place.original;
        match kept[def.index()] {
            Some((_, older_moved)) if older_moved || !moved => drop(merged.insert(entity, def)),
            other => {
                merged.extend(other.map(|(older, _)| (older, def)));
                kept[def.index()] = Some((entity, moved));
            }
        }
    }
    if merged.is_empty() {
        return false;
    }
    records.retain(|&entity, record| {
        let heir = record.place.holder.and_then(|holder| kept[merged.get(&holder)?.index()]);
        // The double's untouched stock goes with it.
        if merged.contains_key(&entity) || heir.is_some() && record.place.original && !record.placed {
            changes.push(Change::Remove(entity));
            return false;
        }
        if let Some((heir, _)) = heir {
            record.place.holder = Some(heir).filter(|&heir| heir != entity);
            changes.push(Change::Move(entity, record.place));
        }
        true
    });
    true
}
