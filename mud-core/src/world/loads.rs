//! How much a holder has in it. A transaction keeps a running total for each holder that it has asked about, so that
//! `take all` does not count and weigh everything again for each thing.

use super::World;
use crate::base::{Entity, Slot};
use crate::rules::Flag;

pub(super) const WEIGHT: &str = "weight";

#[derive(Clone, Copy)]
pub(crate) struct Load {
    /// What is directly inside, and not worn.
    pub count: usize,
    /// Of all that is inside, however deep.
    pub weight: f64,
}

pub(super) type Loads = foldhash::HashMap<Entity, Load>;

impl World {
    pub(crate) fn load(&mut self, holder: Entity) -> Load {
        if let Some(&load) = self.loads.get(&holder) {
            return load;
        }
        let count = self.children(holder).filter(|node| !node.has(Flag::Worn)).count();
        let load = Load { count, weight: self.weigh(self.descendants(holder)) };
        // Rust code can change a component without our knowing.
        if self.column_named(WEIGHT).is_none() {
            self.loads.insert(holder, load);
        }
        load
    }

    /// A thing's weight, with all that is in it.
    pub(crate) fn whole_weight(&self, thing: Entity) -> f64 {
        self.weigh([thing].into_iter().chain(self.descendants(thing)))
    }

    fn weigh(&self, things: impl Iterator<Item = Entity>) -> f64 {
        things.map(|thing| self.get(thing, WEIGHT).as_float().unwrap_or(0.0)).sum()
    }

    /// Brings the totals up to date for a thing that has just arrived, or is about to leave.
    pub(super) fn update_loads(&mut self, slot: Slot, arrived: bool) {
        let mut loads = std::mem::take(&mut self.loads);
        let thing = &self.nodes[slot];
        for (depth, holder) in self.above(thing).enumerate() {
            if !arrived {
                // Subtracting a large weight would not give back the small ones exactly.
                loads.remove(&holder.entity);
            } else if let Some(load) = loads.get_mut(&holder.entity) {
                load.count += usize::from(depth == 0 && !thing.has(Flag::Worn));
                load.weight += self.whole_weight(thing.entity);
            }
        }
        self.loads = loads;
    }
}
