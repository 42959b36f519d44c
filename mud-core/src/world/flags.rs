//! Keeps up the bits and caches that follow from an entity's properties.

use super::light::LIGHTING;
use super::{Node, World};
use crate::base::{Entity, Key, Slot};
use crate::rules::{Flag, Flags, Kind};

#[inline]
fn is_a_name(property: &str) -> bool {
    matches!(property, "name" | "aliases" | "adjectives" | "plural")
}

impl Node {
    #[inline]
    pub fn has(&self, flag: Flag) -> bool {
        self.flags.has(flag)
    }
}

impl World {
    /// Whether a standard property is anything but nil or false.
    #[inline(always)]
    pub fn has(&self, entity: Entity, flag: Flag) -> bool {
        self.node(entity).is_some_and(|node| node.has(flag))
    }

    /// Whether any entity has ever had the flag.
    #[inline(always)]
    pub(crate) fn has_ever(&self, flag: Flag) -> bool {
        self.flags_ever.has(flag)
    }

    /// Keeps up what is derived from properties, after one has changed.
    #[inline]
    pub(super) fn changed(&mut self, slot: Slot, property: &str, path: &[Key]) {
        let Node { kind, entity, .. } = self.nodes[slot];
        if kind == Kind::Grid || entity.is_cell() {
            self.space_changed(entity, property, path);
        }
        if [super::loads::WEIGHT, Flag::Worn.name(), Flag::Modified.name()].contains(&property) {
            self.loads.clear();
        }
        let flag = Flag::named(property);
        if flag.is_some() || is_a_name(property) {
            self.derive(slot);
        }
        if flag.is_some_and(|flag| LIGHTING.has(flag)) {
            self.relight_room(slot);
        }
    }

    pub(super) fn derive(&mut self, slot: Slot) {
        let node = &mut self.nodes[slot];
        let was_tracked = node.is_tracked();
        node.flags = self.rules[node.def].flags.under(&node.props);
        if node.props.iter().any(|(name, _)| is_a_name(name)) {
            node.flags = node.flags.and(Flags::RENAMED);
        }
        node.vocabulary.take();
        self.flags_ever = self.flags_ever.and(node.flags);
        if was_tracked != node.is_tracked() {
            let entity = node.entity;
            self.track_above(slot, &[entity], !was_tracked);
        }
    }
}
