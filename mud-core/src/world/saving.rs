//! From the world to its records and changes, and back.

use std::collections::BTreeMap;
use std::sync::Arc;

use slotmap::SlotMap;

use super::budget::Budget;
use super::journal::Journal;
use super::record::{Change, Header, Record};
use super::{Node, World};
use crate::base::{Entity, Fault, Slot, Value};
use crate::rules::{DefId, Rules};

/// A clock that has moved less than this, with nothing else changed, is not worth a write.
const CLOCK_SLACK: u64 = 1_000_000_000;

impl World {
    /// Builds the world from records that have been matched to the rules. With `changes`, it records all further ones.
    pub(crate) fn from_records(
        rules: Arc<Rules>,
        header: Header,
        awake: Vec<(Entity, DefId, Record)>,
        dormant: Vec<(Entity, Record)>,
        changes: Option<Vec<Change>>,
    ) -> Result<Self, Fault> {
        let mut world = Self {
            budget: Budget::new(rules.limits),
            nodes: SlotMap::with_capacity_and_key(awake.len()),
            slots: super::index::Index::with_capacity(awake.len()),
            placed: vec![None; rules.defs.len()],
            instances: Default::default(),
            present: Default::default(),
            accounts: Default::default(),
            columns: rules.columns.iter().map(|column| column.empty()).collect(),
            timers: Default::default(),
            overload: Default::default(),
            capacity: Default::default(),
            dormant,
            events: None,
            cells: super::cells::Cells::new(&rules),
            flags_ever: Default::default(),
            vacated: Vec::new(),
            relit: Vec::new(),
            now: header.now,
            rng: header.rng.clone(),
            next_id: header.next_id,
            next_order: header.next_order,
            journal: Journal { redo: changes, saved: Some(header), ..Journal::default() },
            loads: Default::default(),
            rules,
        };
        let mut places = Vec::with_capacity(awake.len());
        for (entity, def, mut record) in awake {
            // Grids come before their cells. One that is off its grid's edge now gets the default tile.
            let tile = || world.tile_of(entity).or(world.rules[def].grid().map(|grid| grid.tiles[0].def));
            let def = entity.is_cell().then(tile).flatten().unwrap_or(def);
            record.props.for_each_mut(|name, value| {
                if let Value::Table(table) = value {
                    table.rebase(world.rules.default_of(def, name));
                }
            });
            let slot = world.insert_node(entity, def, record.placed, record.props);
            world.seed_components(slot)?;
            for (method, timer) in record.timers {
                world.timers.put(entity, &method, Some(timer));
            }
            places.push((slot, record.place));
        }
        places.sort_by_key(|(_, place)| place.order);
        places.into_iter().for_each(|(slot, place)| world.append(slot, place));
        world.record_opening_usage();
        Ok(world)
    }

    /// A world of its own that is just like this one, between transactions. Nobody saves it.
    pub(crate) fn fork(&self) -> Self {
        let mut budget = Budget::new(self.rules.limits);
        budget.watchdog = self.budget.watchdog.as_ref().and_then(|_| self.rules.watchdog());
        Self {
            rules: Arc::clone(&self.rules),
            budget,
            nodes: self.nodes.clone(),
            slots: self.slots.clone(),
            placed: self.placed.clone(),
            instances: Default::default(),
            cells: self.cells.clone(),
            vacated: Vec::new(),
            present: self.present.clone(),
            accounts: self.accounts.clone(),
            columns: self.columns.iter().map(|column| column.fork()).collect(),
            timers: self.timers.clone(),
            overload: self.overload.clone(),
            capacity: self.capacity.clone(),
            dormant: self.dormant.clone(),
            journal: Journal::default(),
            loads: Default::default(),
            events: self.events.as_ref().map(|_| Vec::new()),
            rng: self.rng.clone(),
            relit: Vec::new(),
            ..*self
        }
    }

    /// Returns the way to put back the dice and the counters, which a rollback leaves as they are.
    pub(crate) fn counters(&self) -> impl FnOnce(&mut Self) + use<> {
        let kept = (self.rng.clone(), self.next_id, self.next_order);
        move |world| (world.rng, world.next_id, world.next_order) = kept
    }

    /// Whether an edit has taken away the entity, or a cell's grid, and may bring it back.
    pub(crate) fn is_dormant(&self, entity: Entity) -> bool {
        self.dormant.binary_search_by_key(&self.grid_or_self(entity), |&(entity, _)| entity).is_ok()
    }

    pub(crate) fn records(&self) -> BTreeMap<Entity, Record> {
        let awake = self.nodes.iter().map(|(slot, node)| (node.entity, self.record(slot, node)));
        awake.chain(self.dormant.iter().cloned()).collect()
    }

    /// Records every record as a change, and all further changes.
    pub(crate) fn start_saving(&mut self) {
        let put = |(slot, node): (Slot, &Node)| Change::Put(node.entity, Box::new(self.record(slot, node)));
        self.journal.redo = Some(self.nodes.iter().map(put).collect());
    }

    /// Records further changes, for one who needs no save of what there is already.
    pub(crate) fn record_changes(&mut self) {
        self.journal.redo = Some(Vec::new());
    }

    pub(crate) fn is_saving(&self) -> bool {
        self.journal.redo.is_some()
    }

    pub(crate) fn has_changes(&self) -> bool {
        let Some(redo) = &self.journal.redo else { return false };
        let Some(saved) = &self.journal.saved else { return true };
        !redo.is_empty()
            || (self.next_id, &self.rng, self.rules.fingerprint)
                != (saved.next_id, &saved.rng, saved.fingerprint)
            || self.now.abs_diff(saved.now) >= CLOCK_SLACK
            || self.columns.iter().any(|column| column.has_unsaved())
    }

    pub(crate) fn take_changes(&mut self) -> Vec<Change> {
        // The host's `serialize` may panic, so nothing is taken until that has run.
        let mut components = Vec::new();
        for column in &self.columns {
            for (entity, value) in column.unsaved() {
                let name = column.name().clone();
                components.push(Change::Set { entity, name, path: Box::default(), value: Some(value) });
            }
        }
        self.columns.iter_mut().for_each(|column| column.forget_unsaved());
        let mut changes = self.journal.redo.as_mut().map_or_else(Vec::new, |redo| {
            let room = Vec::with_capacity(redo.len().min(1024));
            std::mem::replace(redo, room)
        });
        changes.append(&mut components);
        self.journal.saved = Some(self.header());
        changes
    }

    /// Puts changes that the host has not taken ahead of this world's own.
    pub(crate) fn inherit_changes(&mut self, earlier: Vec<Change>) {
        if let Some(redo) = &mut self.journal.redo {
            redo.splice(..0, earlier);
            self.journal.saved = None;
        }
    }

    pub(crate) fn header(&self) -> Header {
        Header {
            world: self.rules.id.clone(),
            fingerprint: self.rules.fingerprint,
            now: self.now,
            rng: self.rng.clone(),
            next_id: self.next_id,
            next_order: self.next_order,
        }
    }

    fn record(&self, slot: Slot, node: &Node) -> Record {
        let mut props = node.props.clone();
        for column in &self.columns {
            props.put(column.name(), &[], column.own_value(slot));
        }
        let definition = self.rules[self.rules.grid_or_self(node.def)].id.clone();
        let timers = self.timers_of(node.entity);
        Record { definition, placed: node.placed, place: self.place(node), props, timers }
    }
}
