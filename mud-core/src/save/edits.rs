//! Changes saved records for edits to their definitions, so that nothing which exists once is doubled.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashMapExt, HashSet};

use super::{Change, Header, Record};
use crate::building::BUILT;
use crate::game::{GONE, STOCK};
use crate::rules::DefId;
use crate::world::MAX_FAULTS;
use crate::{Entity, Rules, Str};

/// Returns the definition of each record that is left.
pub(super) fn follow(
    rules: &Rules,
    header: &Header,
    records: &mut BTreeMap<Entity, Record>,
    changes: &mut Vec<Change>,
) -> Vec<Option<DefId>> {
    if !rules.renamed.is_empty() {
        drop_stand_ins(rules, records, changes);
    }
    let defs = follow_edits(rules, header, records, changes);
    match merge_doubles(rules, &defs, records, changes) {
        true => records
            .iter()
            .map(|(&entity, record)| rules.find(&record.definition).filter(|&id| suits(rules, entity, id)))
            .collect(),
        false => defs,
    }
}

/// A cell lies dormant once its grid's id stands for something that is no place.
fn suits(rules: &Rules, entity: Entity, def: DefId) -> bool {
    !entity.is_cell() || matches!(rules[def].kind, crate::Kind::Grid | crate::Kind::Room)
}

/// If `renamed_from` was added late, the new name has meanwhile been taken for a new thing: one that had been
/// destroyed was made again, and stock was filled again. Those that play has not touched go.
fn drop_stand_ins(rules: &Rules, records: &mut BTreeMap<Entity, Record>, changes: &mut Vec<Change>) {
    let mut noted = HashSet::default();
    for (&holder, record) in records.iter() {
        for (name, _) in record.props.iter() {
            let old = [GONE, STOCK].into_iter().find_map(|prefix| name.strip_prefix(prefix));
            noted.extend(old.and_then(|old| rules.renamed.get(old)).map(|&new| (holder, &rules[new].id)));
        }
    }
    records.retain(|&entity, record| {
        let holder = if record.placed { Some(Entity::WORLD) } else { record.place.holder };
        let is_stand_in = record.place.original
            && holder.is_some_and(|holder| noted.contains(&(holder, &record.definition)));
        changes.extend(is_stand_in.then_some(Change::Remove(entity)));
        !is_stand_in
    });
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
        // What a builder made has been exported, and is now that definition's one instance.
        let exported =
            record.props.get(BUILT).and_then(|id| rules.find(id.as_str()?)).filter(|&id| rules[id].unique);
        if exported.is_some() {
            record.props.put(&BUILT.into(), &[], None);
            record.placed = true;
        }
        let id = exported
            .or_else(|| rules.find(&record.definition))
            .or_else(|| rules.renamed.get(&record.definition).copied())
            .filter(|&id| suits(rules, entity, id))?;
        let def = &rules[id];
        let mut changed = def.id != record.definition;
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
    // A template that now exists once has its oldest instance for that one.
    for ((&entity, record), def) in records.iter_mut().zip(defs) {
        let is_its_own = !entity.is_cell() && record.props.get(crate::Flag::Copied.name()).is_none();
        if let Some(def) = def.filter(|&def| rules[def].unique && kept[def.index()].is_none() && is_its_own) {
            (kept[def.index()], record.placed) = (Some((entity, false)), true);
            changes.push(Change::Put(entity, Box::new(record.clone())));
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
