//! Each holder lists the few entities inside it that every action may concern: players, witnesses, followers and
//! lights. So an action costs the same in a room full of other things.

use smallvec::SmallVec;

use super::{Entity, Flag, Flags, Node, Slot, World};
use crate::Kind;

/// Sorted, so that the order does not depend on how the world came to be as it is.
pub(super) type Notables = Option<Box<SmallVec<[Entity; 2]>>>;

impl Node {
    #[inline]
    pub(super) fn is_notable(&self) -> bool {
        self.kind == Kind::Player
            || self.flags.are(Flags::WITNESS)
            || self.has(Flag::Light)
            || self.has(Flag::Following)
    }

    #[inline]
    pub fn notables(&self) -> &[Entity] {
        self.notables.as_deref().map_or(&[], |notables| notables)
    }
}

impl World {
    /// Adds an entity and what it holds to the lists of all that hold it, or takes them off.
    #[inline]
    pub(super) fn note_all_above(&mut self, slot: Slot, add: bool) {
        let node = &self.nodes[slot];
        match (node.is_notable().then_some(node.entity), node.notables()) {
            (None, []) => {}
            (Some(own), []) => self.note_above(slot, &[own], add),
            (own, inside) => {
                self.note_above(slot, &own.iter().chain(inside).copied().collect::<Vec<_>>(), add)
            }
        }
    }

    pub(super) fn note_above(&mut self, mut slot: Slot, entities: &[Entity], add: bool) {
        while let Some(holder) = self.nodes[slot].links.holder {
            let notables = self.nodes[holder].notables.get_or_insert_default();
            for entity in entities {
                match (notables.binary_search(entity), add) {
                    (Err(index), true) => notables.insert(index, *entity),
                    (Ok(index), false) => drop(notables.remove(index)),
                    _ => {}
                }
            }
            slot = holder;
        }
    }

    /// The notable entities inside a holder, however deep, oldest first.
    #[inline]
    pub(crate) fn notables(&self, holder: Entity) -> impl Iterator<Item = &Node> {
        self.node(holder).map_or(&[][..], Node::notables).iter().filter_map(|&entity| self.node(entity))
    }

    /// Those in a place who are following `leader`.
    pub fn followers(&self, place: Entity, leader: Entity) -> impl Iterator<Item = Entity> {
        let follows = move |node: &&Node| {
            node.has(Flag::Following) && self.prop_of(node, "following").as_entity() == Some(leader)
        };
        self.notables(place).filter(follows).map(|node| node.entity)
    }
}
