//! Finds and counts the instances of a definition without looking through the world.

use std::collections::BTreeSet;

use super::World;
use crate::base::{Entity, Fault};
use crate::rules::{DefId, Rules};

/// Each living entity under its definition and each of that one's ancestors. It is made when it is first asked for, so
/// a world that never asks pays nothing.
pub(super) struct Instances {
    listed: BTreeSet<(usize, Entity)>,
    /// By definition.
    counts: Vec<usize>,
}

impl Instances {
    pub fn update(&mut self, rules: &Rules, entity: Entity, def: DefId, lives: bool) {
        let own = Some(def).filter(|_| !entity.is_cell());
        for def in std::iter::successors(own, |&def| rules[def].parent).map(DefId::index) {
            match lives {
                true => self.counts[def] += usize::from(self.listed.insert((def, entity))),
                false => self.counts[def] -= usize::from(self.listed.remove(&(def, entity))),
            }
        }
    }
}

impl World {
    /// All that descend from a definition, oldest first. Cells are left out.
    pub fn instances(&self, id: &str) -> Result<Vec<Entity>, Fault> {
        let def = self.rules.lookup(id)?.index();
        let listed = self.all_instances().listed.range((def, Entity::WORLD)..(def + 1, Entity::WORLD));
        Ok(listed.map(|&(_, entity)| entity).collect())
    }

    /// How many [`instances`](Self::instances) there are, without listing them.
    pub fn count_instances(&self, id: &str) -> Result<usize, Fault> {
        let def = self.rules.lookup(id)?.index();
        Ok(self.all_instances().counts[def])
    }

    fn all_instances(&self) -> &Instances {
        self.instances.get_or_init(|| {
            let mut all = Instances { listed: BTreeSet::new(), counts: vec![0; self.rules.defs.len()] };
            self.nodes.values().for_each(|node| all.update(&self.rules, node.entity, node.def, !node.dead));
            all
        })
    }
}
