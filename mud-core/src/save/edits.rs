//! Changes saved records for edits to their definitions, so that nothing which exists once is doubled.

use foldhash::{HashMap, HashMapExt, HashSet};

use super::renames::{HISTORY, Renames, id_in_note, rewrite};
use super::{Records, world_note};
use crate::base::{Entity, Note, Value};
use crate::rules::{DefId, Flag, Kind, Rules};
use crate::world::{Change, FUTURE_ID, Header, LEFT_BY, MAX_FAULTS, Record};

/// Changes saved records, and lists the changes for the save.
pub(super) struct Editor<'a> {
    pub rules: &'a Rules,
    pub renames: Renames,
    pub records: Records,
    pub changes: Vec<Change>,
}

impl Editor<'_> {
    pub fn apply(&mut self, change: Change) {
        change.clone().apply(&mut self.records);
        self.changes.push(change);
    }

    pub fn set_note(&mut self, entity: Entity, note: Note<Value>, value: Option<Value>) {
        self.apply(Change::Set { entity, name: note.name().into(), path: Box::default(), value });
    }

    /// `edit` says whether it has changed the record.
    fn edit_each(&mut self, mut edit: impl FnMut(&Renames, Entity, &mut Record) -> bool) {
        for (&entity, record) in &mut self.records {
            if edit(&self.renames, entity, record) {
                self.changes.push(Change::Put(entity, Box::new(record.clone())));
            }
        }
    }

    /// Returns the definition of each record that is left.
    pub fn follow_edits(&mut self, header: &Header) -> Vec<Option<DefId>> {
        let rules = self.rules;
        let before = world_note(&self.records, HISTORY.name()).clone();
        let history = self.renames.history_after(rules, &before);
        if history != before {
            self.set_note(Entity::WORLD, HISTORY, Some(history).filter(|history| !history.is_nil()));
        }
        if self.renames.has_any_besides(rules, &before) {
            self.remove_remade();
            self.edit_each(|renames, _, record| renames.apply(rules, record));
        }
        let defs = self.update_definitions(header);
        if self.merge_duplicates(&defs) | self.restore_cells() {
            let def = |(&entity, record): (&Entity, &Record)| {
                rules.find(&record.definition).filter(|&id| suits(rules, entity, id))
            };
            return self.records.iter().map(def).collect();
        }
        defs
    }

    /// A cell has no record while all that belongs in it is dormant or displaced. Says whether any needed one.
    fn restore_cells(&mut self) -> bool {
        let records = &self.records;
        let lacking = |record: &Record| {
            let cell =
                record.place.holder.filter(|holder| holder.is_cell() && !records.contains_key(holder))?;
            Some((cell, Record::new(records.get(&cell.square()?.0)?.definition.clone(), false)))
        };
        let cells: Records = records.values().filter_map(lacking).collect();
        let any = !cells.is_empty();
        cells.into_iter().for_each(|(cell, record)| self.apply(Change::Put(cell, Box::new(record))));
        any
    }

    /// If `renamed_from` was added late, the new name has meanwhile been taken for a new thing: one that had been
    /// destroyed was made again, and stock was filled again. Those that play has not touched go.
    fn remove_remade(&mut self) {
        let mut noted = HashSet::default();
        for (&holder, record) in &self.records {
            let renamed = record.props.keys().filter_map(|name| self.renames.get(id_in_note(name)?.1));
            noted.extend(renamed.map(|new| (holder, &self.rules[new].id)));
        }
        let remade = |(&entity, record): (&Entity, &Record)| {
            let holder = if record.placed { Entity::WORLD } else { record.place.holder? };
            (record.place.original && noted.contains(&(holder, &record.definition)))
                .then_some((entity, record.place.holder?))
        };
        self.remove(self.records.iter().filter_map(remade).collect());
    }

    /// Gives each record its definition's present id, and returns those definitions.
    fn update_definitions(&mut self, header: &Header) -> Vec<Option<DefId>> {
        let (rules, mut defs) = (self.rules, Vec::with_capacity(self.records.len()));
        let edited = header.fingerprint != rules.fingerprint;
        self.edit_each(|renames, entity, record| {
            // What a builder made has been exported, and is now that definition's one instance.
            let future = record.props.get(FUTURE_ID.name()).and_then(|id| rules.find(id.as_str()?));
            let exported = future.filter(|&id| rules[id].unique);
            if exported.is_some() {
                record.props.set(&FUTURE_ID.name().into(), None);
                record.placed = true;
            }
            let id = exported.or_else(|| renames.find(rules, &record.definition));
            let id = id.filter(|&id| suits(rules, entity, id));
            defs.push(id);
            let Some(def) = id.map(|id| &rules[id]) else { return false };
            let mut changed = def.id != record.definition;
            if changed {
                record.definition = def.id.clone();
            }
            for (_, timer) in &mut record.timers {
                // The edit may have fixed the fault. A timer that is late does not make up for lost time.
                if edited && (timer.faults >= MAX_FAULTS || !timer.paused && timer.due < header.now) {
                    timer.faults = 0;
                    timer.due = if timer.paused { timer.due } else { timer.due.max(header.now) };
                    changed = true;
                }
            }
            changed
        });
        defs
    }

    /// A `renamed_from` that is added late finds the thing under both names. The one that play has moved is kept,
    /// else the older, and it gets whatever play put into the other. Says whether there were any.
    fn merge_duplicates(&mut self, defs: &[Option<DefId>]) -> bool {
        let rules = self.rules;
        let mut kept: Vec<Option<(Entity, bool)>> = vec![None; rules.defs.len()];
        let mut merged = HashMap::new();
        for ((&entity, record), def) in self.records.iter().zip(defs) {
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
        for ((&entity, record), def) in self.records.iter_mut().zip(defs) {
            let Some(def) = def.filter(|&def| rules[def].unique && kept[def.index()].is_none()) else {
                continue;
            };
            if !entity.is_cell() && record.props.get(Flag::Copied.name()).is_none() {
                (kept[def.index()], record.placed) = (Some((entity, false)), true);
                self.changes.push(Change::Put(entity, Box::new(record.clone())));
            }
        }
        if merged.is_empty() {
            return false;
        }
        let kept_for = |duplicate| Some(kept[merged.get(&duplicate)?.index()]?.0);
        let heir = |entity: Entity| match entity.square() {
            Some((grid, square)) => Some(Entity::cell(kept_for(grid)?, square)),
            None => kept_for(entity),
        };
        self.remove(self.records.keys().filter_map(|&entity| Some((entity, heir(entity)?))).collect());
        self.edit_each(|_, _, record| rewrite(record, &|value| heir(value.as_entity()?).map(Value::from)));
        true
    }

    /// Removes duplicates, with what the world has filled them with. Each has an heir, which gets the rest of what it
    /// held.
    fn remove(&mut self, mut heirs: HashMap<Entity, Entity>) {
        let Self { rules, records, changes, .. } = self;
        // What was made in a holder is younger than it, so one pass reaches any depth.
        for (&entity, record) in records.iter().filter(|(_, record)| !record.placed) {
            let Some(holder) = record.place.holder.filter(|holder| heirs.contains_key(holder)) else {
                continue;
            };
            let is_npc = rules.find(&record.definition).is_some_and(|def| rules[def].kind == Kind::Npc);
            let has_wandered = is_npc && entity > holder.square().map_or(holder, |(grid, _)| grid);
            let is_a_players =
                [LEFT_BY, Flag::Following.name()].iter().any(|name| record.props.get(*name).is_some());
            if (record.place.original || has_wandered) && !is_a_players {
                heirs.insert(entity, heirs[&holder]);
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
}

/// A cell lies dormant once its grid's id stands for something that is no place.
fn suits(rules: &Rules, entity: Entity, def: DefId) -> bool {
    !entity.is_cell() || matches!(rules[def].kind, Kind::Grid | Kind::Room)
}
