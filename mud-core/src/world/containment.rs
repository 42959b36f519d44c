//! What is inside what. Contents are a linked list, so a move costs the same in a room of any size.

use std::iter::successors;

use serde::{Deserialize, Serialize};

use super::journal::Undo;
use super::{Entity, Node, Slot, World};
use crate::save::Change;
use crate::{Fault, Flag, Kind};

/// Where an entity is, as a save holds it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Place {
    pub holder: Option<Entity>,
    pub order: u64,
    /// It has not moved since it was made, so it follows an edit to its `at`.
    pub original: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Links {
    pub holder: Option<Slot>,
    first: Option<Slot>,
    last: Option<Slot>,
    previous: Option<Slot>,
    next: Option<Slot>,
    order: u64,
    original: bool,
}

impl World {
    /// What the entity is directly in. Rooms, doors and absent players have no holder.
    #[inline]
    pub fn holder(&self, entity: Entity) -> Option<Entity> {
        Some(self.nodes[self.node(entity)?.links.holder?].entity)
    }

    /// The room that the entity is in, however deep. A room is in itself, a grid in its entrance, and a door in one of its two.
    pub fn room(&self, entity: Entity) -> Option<Entity> {
        let outermost = self.outermost(entity)?;
        match outermost.kind {
            // An empty cell has only a stand-in for a node.
            Kind::Room if entity.is_cell() => Some(entity),
            Kind::Room => Some(outermost.entity),
            Kind::Grid => Some(self.entrance(outermost.entity)),
            Kind::Door => self.sides(outermost.entity).next(),
            _ => None,
        }
    }

    /// What is directly inside, in order of arrival.
    pub fn contents(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        self.children(entity).map(|node| node.entity)
    }

    /// Everything inside, however deep, each holder before what it holds.
    pub fn descendants(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        self.walk(entity, |_| true).map(|node| node.entity)
    }

    /// Whether `thing` is inside `holder`, however deep.
    pub fn holds(&self, holder: Entity, thing: Entity) -> bool {
        self.node(thing).is_some_and(|node| self.above(node).any(|node| node.entity == holder))
    }

    pub(crate) fn children(&self, entity: Entity) -> impl Iterator<Item = &Node> {
        let at = |slot: Option<Slot>| slot.map(|slot| &self.nodes[slot]);
        successors(self.node(entity).and_then(|node| at(node.links.first)), move |node| at(node.links.next))
    }

    #[inline]
    fn outermost(&self, entity: Entity) -> Option<&Node> {
        self.node(entity).map(|node| self.above(node).last().unwrap_or(node))
    }

    /// The node's holder, and so on.
    #[inline]
    pub(crate) fn above<'a>(&'a self, mut node: &'a Node) -> impl Iterator<Item = &'a Node> {
        std::iter::from_fn(move || {
            node = &self.nodes[node.links.holder?];
            Some(node)
        })
    }

    /// Descendants, looking only into those that `enter` accepts. It needs no stack, so depth has no limit.
    pub(crate) fn walk(&self, root: Entity, enter: impl Fn(&Node) -> bool) -> impl Iterator<Item = &Node> {
        successors(self.children(root).next(), move |&node| {
            if let Some(first) = node.links.first.filter(|_| enter(node)) {
                return Some(&self.nodes[first]);
            }
            let up = successors(Some(node), |node| node.links.holder.map(|slot| &self.nodes[slot]));
            up.take_while(|node| node.entity != root)
                .find_map(|node| node.links.next)
                .map(|slot| &self.nodes[slot])
        })
    }

    /// Whether the entity is an absent player, or carried by one.
    pub(crate) fn is_away(&self, entity: Entity) -> bool {
        self.outermost(entity).is_some_and(|node| node.kind == Kind::Player)
    }

    pub(crate) fn place(&self, node: &Node) -> Place {
        let Links { holder, order, original, .. } = node.links;
        Place { holder: holder.map(|slot| self.nodes[slot].entity), order, original }
    }

    /// Moves without hooks. The caller has made sure that nothing ends up inside itself.
    pub(crate) fn put(
        &mut self,
        entity: Entity,
        holder: Option<Entity>,
        original: bool,
    ) -> Result<(), Fault> {
        let slot = self.living(entity)?;
        holder.map(|holder| self.living(holder)).transpose()?;
        if self.has_copies {
            self.track_move(entity, holder)?;
        }
        // Nobody goes on wearing or wielding what they no longer hold.
        for flag in [Flag::Worn, Flag::Wielded] {
            if !original && self.nodes[slot].has(flag) && self.holder(entity) != holder {
                self.set(entity, flag.name(), false)?;
            }
        }
        let was_away = !self.timers.is_empty() && self.is_away(entity);
        let place = Place { holder, order: self.order(), original };
        if self.events.is_some() && self.holder(entity) != holder {
            self.announce(|world| super::WorldEvent::Moved {
                entity,
                from: world.holder(entity),
                to: holder,
            });
        }
        self.relink(slot, place);
        self.journal.note(|| Change::Move(entity, place));
        if !self.timers.is_empty() && was_away != self.is_away(entity) {
            self.pause_within(entity, !was_away);
        }
        Ok(())
    }

    pub(super) fn relink(&mut self, slot: Slot, place: Place) {
        self.journal.undo.push(Undo::Moved(slot, self.nodes[slot].links));
        self.unlink(slot);
        self.append(slot, place);
    }

    pub(super) fn append(&mut self, slot: Slot, Place { holder, order, original }: Place) {
        let holder = holder.and_then(|holder| self.slots.get(holder));
        let previous = holder.and_then(|holder| self.nodes[holder].links.last);
        self.link(slot, Links { holder, previous, order, original, ..Links::default() });
    }

    pub(super) fn move_back(&mut self, slot: Slot, links: Links) {
        self.unlink(slot);
        self.link(slot, links);
    }

    fn unlink(&mut self, slot: Slot) {
        let Links { holder: Some(holder), previous, next, .. } = self.nodes[slot].links else { return };
        self.note_all_above(slot, false);
        self.join(holder, previous, next);
    }

    fn link(&mut self, slot: Slot, links: Links) {
        let node = &mut self.nodes[slot];
        let was_placed = node.links.holder.is_some();
        node.links = Links { first: node.links.first, last: node.links.last, ..links };
        match (node.kind, was_placed, links.holder.is_some()) {
            (Kind::Player, false, true) => drop(self.present.insert(node.entity)),
            (Kind::Player, true, false) => drop(self.present.remove(&node.entity)),
            _ => {}
        }
        if let Some(holder) = links.holder {
            self.join(holder, links.previous, Some(slot));
            self.join(holder, Some(slot), links.next);
            self.note_all_above(slot, true);
        }
    }

    /// Makes two of a holder's contents neighbours; `None` is that end of the list.
    fn join(&mut self, holder: Slot, before: Option<Slot>, after: Option<Slot>) {
        match before {
            Some(before) => self.nodes[before].links.next = after,
            None => self.nodes[holder].links.first = after,
        }
        match after {
            Some(after) => self.nodes[after].links.previous = before,
            None => self.nodes[holder].links.last = before,
        }
    }
}
