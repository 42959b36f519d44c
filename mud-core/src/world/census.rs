//! Finds the instances of a definition without looking through the world.

use std::collections::BTreeSet;

use super::{Entity, World};
use crate::Fault;
use crate::rules::DefId;

/// Each entity under its definition and each of that one's ancestors. It is made when it is first asked for, so a
/// world that never asks pays nothing.
pub(super) type Census = Option<BTreeSet<(usize, Entity)>>;

impl World {
    /// All that descend from a definition, oldest first. Cells are left out.
    pub fn instances(&mut self, id: &str) -> Result<Vec<Entity>, Fault> {
        let def = self.rules.lookup(id)?.index();
        if self.census.is_none() {
            self.census = Some(BTreeSet::new());
            let all: Vec<_> = self.nodes.values().map(|node| (node.entity, node.def)).collect();
            all.into_iter().for_each(|(entity, def)| self.count_in(entity, def, true));
        }
        let listed = self
            .census
            .iter()
            .flat_map(|census| census.range((def, Entity::WORLD)..(def + 1, Entity::WORLD)));
        Ok(listed.map(|&(_, entity)| entity).filter(|&entity| self.exists(entity)).collect())
    }

    #[inline]
    pub(super) fn count_in(&mut self, entity: Entity, def: DefId, add: bool) {
        let Some(census) = self.census.as_mut().filter(|_| !entity.is_cell()) else { return };
        for def in std::iter::successors(Some(def), |&def| self.rules[def].parent) {
            if add {
                census.insert((def.index(), entity))
            } else {
                census.remove(&(def.index(), entity))
            };
        }
    }
}
