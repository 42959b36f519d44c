//! Notes where the light may have changed, so that the end of a transaction need look at no one else.

use super::World;
use crate::base::Slot;
use crate::rules::{Flag, Flags};

/// The properties that decide whether a place is lit, and how far a light reaches.
pub(super) const LIGHTING: Flags =
    Flags::of(&[Flag::Dark, Flag::Light, Flag::Switchable, Flag::Active, Flag::Open, Flag::Transparent]);

impl World {
    /// The light may have changed for anyone in the entity's room.
    pub(super) fn relight_room(&mut self, slot: Slot) {
        if !self.present.is_empty() {
            let entity = self.nodes[slot].entity;
            self.relit.extend(self.room(entity));
            if !self.rules.shared.is_empty() {
                let shared = [entity].into_iter().chain(self.holders(entity)).find(|&it| self.is_shared(it));
                self.relit.extend(shared.map(|shared| self.players_around(shared)).unwrap_or_default());
            }
        }
    }

    #[inline]
    pub(super) fn carries_light(&self, slot: Slot) -> bool {
        let node = &self.nodes[slot];
        node.has(Flag::Light) || node.tracked().iter().any(|&inner| self.has(inner, Flag::Light))
    }
}
