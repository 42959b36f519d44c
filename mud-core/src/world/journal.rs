//! The one write path: each change records how to undo it and, for the save, how to redo it.

use super::capacity::{Resource, entry_bytes, props_bytes};
use super::record::{Change, Header, Record};
use super::{Node, Place, Timer, World, WorldEvent};
use crate::base::{Entity, Fault, Key, Props, Slot, Str, Value};
use crate::rules::{DefId, Kind};

pub(super) enum Undo {
    Spawned(Slot),
    Destroyed(Slot),
    Moved(Slot, super::containment::Position),
    Set {
        slot: Slot,
        name: Str,
        path: Box<[Key]>,
        old: Option<Value>,
    },
    Timer {
        entity: Entity,
        method: Str,
        old: Option<Box<Timer>>,
    },
    /// The column keeps the old value, in its own type.
    Component(usize),
    Run(Box<dyn FnOnce() + Send>),
    Announced(Box<WorldEvent>),
}

#[derive(Default)]
pub(super) struct Journal {
    pub undo: Vec<Undo>,
    /// Changes that the host has not taken yet; `None` when nobody saves.
    pub redo: Option<Vec<Change>>,
    /// The header as the host last took it.
    pub saved: Option<Header>,
}

/// A point that the world can be rolled back to.
#[derive(Clone, Copy, Default)]
pub(crate) struct Mark {
    undo: usize,
    redo: usize,
}

/// Something that has been done in this transaction.
pub(crate) enum Deed<'a> {
    /// A property or note, or an entry of one, with what it holds now.
    Set {
        entity: Entity,
        name: &'a str,
        path: &'a [Key],
        value: &'a Value,
    },
    Moved {
        entity: Entity,
        from: Option<Entity>,
    },
    /// A timer, with its arguments.
    Timer {
        entity: Entity,
        args: &'a [Value],
    },
}

impl Journal {
    #[inline(always)]
    pub fn record(&mut self, change: impl FnOnce() -> Change) {
        if let Some(redo) = &mut self.redo {
            redo.push(change());
        }
    }

    /// Records a change to a column, and announces it if it is given whose component that is, and its name.
    #[inline]
    pub fn record_component(&mut self, column: usize, announced: Option<(Entity, &Str)>) {
        self.undo.push(Undo::Component(column));
        if let Some((entity, name)) = announced {
            self.undo.push(Undo::Announced(Box::new(WorldEvent::Changed { entity, property: name.clone() })));
        }
    }
}

impl World {
    pub(crate) fn mark(&self) -> Mark {
        Mark { undo: self.journal.undo.len(), redo: self.journal.redo.as_ref().map_or(0, Vec::len) }
    }

    /// It is for the rare rule that must know what an action did.
    pub(crate) fn deeds_since(&self, mark: Mark) -> impl Iterator<Item = Deed<'_>> {
        let at = |slot: Slot| self.nodes[slot].entity;
        self.journal.undo[mark.undo..].iter().filter_map(move |undo| match undo {
            Undo::Set { slot, name, path, .. } => {
                Some(Deed::Set { entity: at(*slot), name, path, value: self.own(at(*slot), name).at(path) })
            }
            Undo::Moved(slot, old) => Some(Deed::Moved { entity: at(*slot), from: old.holder.map(at) }),
            Undo::Timer { entity, method, .. } => {
                Some(Deed::Timer { entity: *entity, args: &self.timer(*entity, method)?.args })
            }
            _ => None,
        })
    }

    pub(crate) fn rollback(&mut self, mark: Mark) {
        if let Some(redo) = &mut self.journal.redo {
            redo.truncate(mark.redo);
        }
        while self.journal.undo.len() > mark.undo
            && let Some(undo) = self.journal.undo.pop()
        {
            match undo {
                Undo::Spawned(slot) => {
                    self.set_dead(slot, true);
                    self.remove_node(slot);
                }
                Undo::Destroyed(slot) => self.set_dead(slot, false),
                Undo::Moved(slot, position) => self.move_back(slot, position),
                Undo::Set { slot, name, path, old } => {
                    let bytes = entry_bytes(&name, &path, old.as_ref());
                    let undone = self.nodes[slot].props.put(&name, &path, old);
                    self.capacity.replace(entry_bytes(&name, &path, undone.as_ref()), bytes);
                    self.changed(slot, &name, &path);
                }
                Undo::Timer { entity, method, old } => {
                    drop(self.timers.put(entity, &method, old.map(|old| *old)))
                }
                Undo::Component(column) => self.columns[column].undo(),
                Undo::Run(undo) => undo(),
                Undo::Announced(_) => {}
            }
        }
    }

    pub(crate) fn commit(&mut self) {
        if !self.rules.grids.is_empty() {
            self.sweep_cells();
        }

        self.loads.clear();
        let mut undos = std::mem::take(&mut self.journal.undo);
        for undo in undos.drain(..) {
            match undo {
                Undo::Destroyed(slot) => self.remove_node(slot),
                Undo::Announced(event) => self.events.get_or_insert_default().push(*event),
                _ => {}
            }
        }
        self.journal.undo = undos;
        let saving = self.journal.redo.is_some();
        self.columns.iter_mut().for_each(|column| column.commit(saving));
    }

    /// Gives back the room that one very large transaction needed.
    pub(crate) fn shrink_journal(&mut self) {
        self.journal.undo.shrink_to(64);
    }

    /// Makes an entity that is nowhere yet.
    pub(crate) fn create(&mut self, def: DefId) -> Result<Entity, Fault> {
        self.create_as(def, self.rules[def].unique)
    }

    /// Likewise, as its definition's one instance or not.
    pub(crate) fn create_as(&mut self, def: DefId, placed: bool) -> Result<Entity, Fault> {
        self.budget.spawn()?;
        if self.rules[def].kind != Kind::Player {
            self.check_capacity(Resource::Entities, 1, def, "")?;
        }
        let entity = Entity(self.next_id);
        self.next_id = self.next_id.saturating_add(1);
        self.spawn_node(entity, def, placed)?;
        self.announce(|_| WorldEvent::Spawned(entity));
        let id = &self.rules[def].id;
        self.journal.record(|| Change::Put(entity, Box::new(Record::new(id.clone(), placed))));
        Ok(entity)
    }

    /// Takes an entity out of the world. What it holds must be dealt with first.
    pub(crate) fn delete(&mut self, entity: Entity) -> Result<(), Fault> {
        let slot = self.living(entity)?;
        self.timers_of(entity).into_iter().for_each(|(method, _)| self.set_timer(entity, method, None));
        self.relink(slot, Place::default());
        self.set_dead(slot, true);
        self.journal.undo.push(Undo::Destroyed(slot));
        self.announce(|_| WorldEvent::Destroyed(entity));
        self.journal.record(|| Change::Remove(entity));
        Ok(())
    }

    /// Adds a node that a rollback takes away again.
    pub(super) fn spawn_node(&mut self, entity: Entity, def: DefId, placed: bool) -> Result<Slot, Fault> {
        let slot = self.insert_node(entity, def, placed, Props::default());
        // Before the host's code runs, as that may panic.
        self.journal.undo.push(Undo::Spawned(slot));
        self.seed_components(slot).map(|()| slot)
    }

    /// Its components are still among its properties.
    pub(super) fn insert_node(&mut self, entity: Entity, def: DefId, placed: bool, props: Props) -> Slot {
        let name_bits = props.keys().fold(0, |bits, name| bits | super::props::name_bit(name));
        let slot =
            self.nodes.insert(Node { placed, props, name_bits, ..Node::new(entity, def, &self.rules) });
        self.derive(slot);
        self.slots.insert(entity, slot);
        self.set_dead(slot, false);
        if self.nodes[slot].kind == Kind::Grid {
            self.lay_terrain(entity);
        } else if entity.is_cell() {
            self.index_cell(slot);
        }
        self.capacity.replace(0, props_bytes(&self.nodes[slot].props));
        slot
    }

    pub(super) fn seed_components(&mut self, slot: Slot) -> Result<(), Fault> {
        let node = &mut self.nodes[slot];
        for column in &mut self.columns {
            let own = node.props.put(column.name(), &[], None);
            self.capacity.replace(entry_bytes(column.name(), &[], own.as_ref()), 0);
            column.seed(slot, node.entity, self.rules.default_of(node.def, column.name()), own)?;
        }
        Ok(())
    }

    fn set_dead(&mut self, slot: Slot, dead: bool) {
        let node = &mut self.nodes[slot];
        node.dead = dead;
        if node.placed {
            self.placed[node.def.index()] = (!dead).then_some(node.entity);
        }
        if let Some(instances) = self.instances.get_mut() {
            instances.update(&self.rules, node.entity, node.def, !dead);
        }
        self.columns.iter_mut().for_each(|column| column.set_dead(slot, dead));
    }

    pub(super) fn remove_node(&mut self, slot: Slot) {
        if let Some(node) = self.nodes.remove(slot) {
            self.slots.remove(node.entity);
            self.capacity.replace(props_bytes(&node.props), 0);
            if node.kind == Kind::Grid || node.entity.is_cell() {
                self.cells.forget(node.entity);
            }
            self.columns.iter_mut().for_each(|column| column.remove(slot));
        }
    }
}

/// Runs `undo` if the changes made so far are rolled back. It lets a scripting layer keep in step.
pub fn on_rollback(world: &mut World, undo: impl FnOnce() + Send + 'static) {
    world.journal.undo.push(Undo::Run(Box::new(undo)));
}
