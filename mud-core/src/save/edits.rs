//! Changes saved records for edits to their definitions, so that nothing which exists once is doubled.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashMapExt, HashSet};

use super::renames::{HISTORY, Renames, rewrite};
use crate::base::{Entity, NIL, Value};
use crate::game::{GONE, STOCK};
use crate::rules::{DefId, Flag, Kind, Rules};
use crate::world::{Change, FUTURE_ID, Header, LEFT_BY, MAX_FAULTS, Record};

type Records = BTreeMap<Entity, Record>;

/// Returns the definition of each record that is left, and the renames that it has followed.
pub(super) fn follow(
    rules: &Rules,
    header: &Header,
    records: &mut Records,
    changes: &mut Vec<Change>,
) -> (Vec<Option<DefId>>, Renames) {
    let history = records.get(&Entity::WORLD).and_then(|world| world.props.get(HISTORY.name()));
    let renames = Renames::new(rules, history.unwrap_or(&NIL));
    if records.get_mut(&Entity::WORLD).is_some_and(|world| renames.record(rules, world, changes)) {
        drop_stand_ins(rules, &renames, records, changes);
        for (&entity, record) in records.iter_mut() {
            changes
                .extend(renames.apply(rules, record).then(|| Change::Put(entity, Box::new(record.clone()))));
        }
    }
    let mut defs = follow_edits(rules, &renames, header, records, changes);
    if merge_doubles(rules, &defs, records, changes) | restore_cells(records, changes) {
        let def = |(&entity, record): (&Entity, &Record)| {
            rules.find(&record.definition).filter(|&id| suits(rules, entity, id))
        };
        defs = records.iter().map(def).collect();
    }
    (defs, renames)
}

/// A cell lies dormant once its grid's id stands for something that is no place.
fn suits(rules: &Rules, entity: Entity, def: DefId) -> bool {
    !entity.is_cell() || matches!(rules[def].kind, Kind::Grid | Kind::Room)
}

/// A cell has no record while all that belongs in it is dormant or displaced. Says whether any needed one.
fn restore_cells(records: &mut Records, changes: &mut Vec<Change>) -> bool {
    let lacking = |record: &Record| {
        let cell = record.place.holder.filter(|holder| holder.is_cell() && !records.contains_key(holder))?;
        Some((cell, Record::new(records.get(&cell.square()?.0)?.definition.clone(), false)))
    };
    let cells: Records = records.values().filter_map(lacking).collect();
    changes.extend(cells.iter().map(|(&cell, record)| Change::Put(cell, Box::new(record.clone()))));
    let any = !cells.is_empty();
    records.extend(cells);
    any
}

/// If `renamed_from` was added late, the new name has meanwhile been taken for a new thing: one that had been
/// destroyed was made again, and stock was filled again. Those that play has not touched go.
fn drop_stand_ins(rules: &Rules, renames: &Renames, records: &mut Records, changes: &mut Vec<Change>) {
    let mut noted = HashSet::default();
    for (&holder, record) in records.iter() {
        for name in record.props.keys() {
            let old = [GONE, STOCK].into_iter().find_map(|prefix| prefix.suffix(name));
            noted.extend(old.and_then(|old| renames.get(old)).map(|new| (holder, &rules[new].id)));
        }
    }
    let stand_in = |(&entity, record): (&Entity, &Record)| {
        let holder = if record.placed { Entity::WORLD } else { record.place.holder? };
        (record.place.original && noted.contains(&(holder, &record.definition)))
            .then_some((entity, record.place.holder?))
    };
    let heirs = records.iter().filter_map(stand_in).collect();
    remove(rules, heirs, records, changes);
}

/// Gives each record its definition's present id, and returns those definitions.
fn follow_edits(
    rules: &Rules,
    renames: &Renames,
    header: &Header,
    records: &mut Records,
    changes: &mut Vec<Change>,
) -> Vec<Option<DefId>> {
    let edited = header.fingerprint != rules.fingerprint;
    let follow = |(&entity, record): (&Entity, &mut Record)| {
        // What a builder made has been exported, and is now that definition's one instance.
        let exported = record
            .props
            .get(FUTURE_ID.name())
            .and_then(|id| rules.find(id.as_str()?))
            .filter(|&id| rules[id].unique);
        if exported.is_some() {
            record.props.put(&FUTURE_ID.name().into(), &[], None);
            record.placed = true;
        }
        let id = exported
            .or_else(|| renames.find(rules, &record.definition))
            .filter(|&id| suits(rules, entity, id))?;
        let def = &rules[id];
        let mut changed = def.id != record.definition;
        for (_, timer) in &mut record.timers {
            // The edit may have mended the fault. A timer that is late does not make up for lost time.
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

/// A `renamed_from` that is added late finds the thing under both names. The one that play has moved is kept,
/// else the older, and it gets whatever play put into the other. Says whether there were any.
fn merge_doubles(
    rules: &Rules,
    defs: &[Option<DefId>],
    records: &mut Records,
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
        let is_its_own = !entity.is_cell() && record.props.get(Flag::Copied.name()).is_none();
        if let Some(def) = def.filter(|&def| rules[def].unique && kept[def.index()].is_none() && is_its_own) {
            (kept[def.index()], record.placed) = (Some((entity, false)), true);
            changes.push(Change::Put(entity, Box::new(record.clone())));
        }
    }
    if merged.is_empty() {
        return false;
    }
    let kept_for = |double| Some(kept[merged.get(&double)?.index()]?.0);
    let heir = |entity: Entity| match entity.square() {
        Some((grid, square)) => Some(Entity::cell(kept_for(grid)?, square)),
        None => kept_for(entity),
    };
    let heirs = records.keys().filter_map(|&entity| Some((entity, heir(entity)?))).collect();
    remove(rules, heirs, records, changes);
    for (&entity, record) in records.iter_mut() {
        let changed = rewrite(record, &|value| heir(value.as_entity()?).map(Value::from));
        changes.extend(changed.then(|| Change::Put(entity, Box::new(record.clone()))));
    }
    true
}

/// Removes doubles, with what the world has filled them with. Each has an heir, which gets the rest of what it held.
fn remove(
    rules: &Rules,
    mut heirs: HashMap<Entity, Entity>,
    records: &mut Records,
    changes: &mut Vec<Change>,
) {
    if heirs.is_empty() {
        return;
    }
    // What was made in a holder is younger than it, so one pass reaches any depth.
    for (&entity, record) in records.iter().filter(|(_, record)| !record.placed) {
        let Some((&holder, &heir)) = record.place.holder.and_then(|holder| heirs.get_key_value(&holder))
        else {
            continue;
        };
        let is_npc = rules.find(&record.definition).is_some_and(|def| rules[def].kind == Kind::Npc);
        let has_wandered = is_npc && entity > holder.square().map_or(holder, |(grid, _)| grid);
        let is_a_players =
            [LEFT_BY, Flag::Following.name()].iter().any(|name| record.props.get(*name).is_some());
        if (record.place.original || has_wandered) && !is_a_players {
            heirs.insert(entity, heir);
        }
    }
    records.retain(|&entity, record| {
        if heirs.contains_key(&entity) {
            changes.push(Change::Remove(entity));
            return false;
        }
        if let Some(&heir) = record.place.holder.and_then(|holder| heirs.get(&holder)) {
            record.place.holder = Some(heir).filter(|&heir| heir != entity);
            changes.push(Change::Move(entity, record.place));
        }
        true
    });
}
