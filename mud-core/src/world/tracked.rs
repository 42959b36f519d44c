//! Each holder lists the few entities inside it that every action may concern: players, witnesses, followers,
//! guards and lights. So an action costs the same in a room full of other things.

use smallvec::SmallVec;

use super::{Node, World};
use crate::base::{Entity, Slot};
use crate::rules::{Flag, Flags, Kind};

/// Sorted, so that the order does not depend on how the world came to be as it is.
pub(super) type Tracked = Option<Box<SmallVec<[Entity; 2]>>>;

impl Node {
    #[inline]
    pub(super) fn is_tracked(&self) -> bool {
        const TRACKED: Flags = Flags::WITNESS.and(Flags::of(&[Flag::Light, Flag::Following, Flag::Guards]));
        self.kind == Kind::Player || self.flags.are(TRACKED)
    }

    #[inline]
    pub fn tracked(&self) -> &[Entity] {
        self.tracked.as_deref().map_or(&[], |tracked| tracked)
    }
}

impl World {
    /// Adds an entity and what it holds to the lists of all that hold it, or takes them off.
    #[inline]
    pub(super) fn track_all_above(&mut self, slot: Slot, add: bool) {
        let node = &self.nodes[slot];
        match (node.is_tracked().then_some(node.entity), node.tracked()) {
            (None, []) => {}
            (Some(own), []) => self.track_above(slot, &[own], add),
            (own, inside) => {
                self.track_above(slot, &own.iter().chain(inside).copied().collect::<Vec<_>>(), add)
            }
        }
    }

    pub(super) fn track_above(&mut self, mut slot: Slot, entities: &[Entity], add: bool) {
        while let Some(holder) = self.nodes[slot].links.holder {
            let tracked = self.nodes[holder].tracked.get_or_insert_default();
            for entity in entities {
                match (tracked.binary_search(entity), add) {
                    (Err(index), true) => tracked.insert(index, *entity),
                    (Ok(index), false) => drop(tracked.remove(index)),
                    _ => {}
                }
            }
            slot = holder;
        }
    }

    /// The tracked entities inside a holder, however deep, oldest first.
    #[inline]
    pub(crate) fn tracked(&self, holder: Entity) -> impl Iterator<Item = &Node> {
        self.node(holder).map_or(&[][..], Node::tracked).iter().filter_map(|&entity| self.node(entity))
    }

    /// The players in a place, on both sides of a door, or in all the rooms that share a thing, oldest first.
    #[inline]
    pub fn listeners(&self, place: Entity) -> SmallVec<[Entity; 8]> {
        let mut players = SmallVec::new();
        let mut add = |place| {
            let inside = self.tracked(place).filter(|node| node.kind == Kind::Player);
            inside.for_each(|node| players.push(node.entity));
        };
        match self.kind(place) {
            Some(Kind::Door) => self.sides(place).for_each(add),
            Some(Kind::Grid) => self.made_cells(place).for_each(add),
            _ if self.is_shared(place) => return self.players_around(place).into(),
            _ => add(place),
        }
        players
    }

    /// Those in a place who are following `leader`.
    pub(crate) fn followers(&self, place: Entity, leader: Entity) -> impl Iterator<Item = Entity> {
        let follows = move |node: &&Node| {
            node.has(Flag::Following) && self.prop_of(node, "following").as_entity() == Some(leader)
        };
        self.tracked(place).filter(follows).map(|node| node.entity)
    }
}
