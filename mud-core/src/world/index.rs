//! Finds an entity's slot. A command does this dozens of times, and hashing was a quarter of its cost.

use foldhash::HashMap;

use crate::base::{Entity, Slot};

/// Ids are handed out in order, so their low bits seldom collide, and can index a table directly.
#[derive(Clone)]
pub(super) struct Index {
    /// Its length is a power of two.
    table: Vec<Option<(Entity, Slot)>>,
    collided: HashMap<Entity, Slot>,
    count: usize,
}

impl Index {
    pub fn with_capacity(count: usize) -> Self {
        Self { table: vec![None; count.max(64).next_power_of_two()], collided: HashMap::default(), count: 0 }
    }

    #[inline(always)]
    pub fn get(&self, entity: Entity) -> Option<Slot> {
        match self.table.get(self.position(entity)) {
            Some(&Some((found, slot))) if found == entity => Some(slot),
            _ => self.get_collided(entity),
        }
    }

    pub fn insert(&mut self, entity: Entity, slot: Slot) {
        if self.count == self.table.len() {
            let old = std::mem::replace(self, Self::with_capacity(self.count * 2));
            for (entity, slot) in old.table.into_iter().flatten().chain(old.collided) {
                self.insert(entity, slot);
            }
        }
        self.count += 1;
        let position = self.position(entity);
        match &mut self.table[position] {
            Some(_) => drop(self.collided.insert(entity, slot)),
            free => *free = Some((entity, slot)),
        }
    }

    pub fn remove(&mut self, entity: Entity) {
        let position = self.position(entity);
        if self.table[position].take_if(|(found, _)| *found == entity).is_some()
            || self.collided.remove(&entity).is_some()
        {
            self.count -= 1;
        }
    }

    #[inline(always)]
    fn position(&self, entity: Entity) -> usize {
        entity.id() as usize & self.table.len().wrapping_sub(1)
    }

    #[inline(never)]
    fn get_collided(&self, entity: Entity) -> Option<Slot> {
        self.collided.get(&entity).copied()
    }
}
