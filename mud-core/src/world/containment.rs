//! What is inside what. Contents are a linked list, so a move costs the same in a room of any size.

use std::iter::successors;

use serde::{Deserialize, Serialize};

use super::journal::Undo;
use super::record::Change;
use super::{Node, World, WorldEvent};
use crate::base::{Entity, Fault, Slot};
use crate::rules::{Flag, Flags, Kind};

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
    /// For the first in its holder, the last.
    previous: Option<Slot>,
    next: Option<Slot>,
    order: u64,
}

/// Where an entity is: enough to put it back, once all later changes have been undone.
#[derive(Clone, Copy)]
pub(super) struct Position {
    pub holder: Option<Slot>,
    next: Option<Slot>,
    order: u64,
    original: bool,
}

impl Node {
    /// Whether one can reach what it holds.
    #[inline]
    pub fn is_open(&self) -> bool {
        match self.kind {
            Kind::Room | Kind::Grid | Kind::Item => true,
            Kind::Container | Kind::Door => self.has(Flag::Open),
            Kind::Npc => self.flags.are(Flags::RIDABLE),
            Kind::Player => false,
        }
    }

    #[inline]
    pub fn is_see_through(&self) -> bool {
        self.is_open() || self.has(Flag::Transparent)
    }
}

impl World {
    /// Whether one can reach into the entity: it is not closed, nor a person other than a mount.
    pub fn is_open(&self, entity: Entity) -> bool {
        self.node(entity).is_some_and(Node::is_open)
    }

    pub(crate) fn is_ridable(&self, entity: Entity) -> bool {
        self.node(entity).is_some_and(|node| node.flags.are(Flags::RIDABLE))
    }

    /// The vehicle or mount that goes where this rider does. It must not be shut in, or carried.
    #[inline]
    pub fn vehicle_of(&self, rider: Entity) -> Option<Entity> {
        let mut holders = self.above(self.node(rider)?);
        let vehicle = holders.find(|holder| holder.flags.are(Flags::RIDABLE) || !holder.is_open())?;
        (vehicle.flags.are(Flags::RIDABLE) && holders.all(Node::is_open)).then_some(vehicle.entity)
    }

    /// Whether one can see into the entity.
    pub(crate) fn is_see_through(&self, entity: Entity) -> bool {
        self.node(entity).is_some_and(Node::is_see_through)
    }

    /// What the entity is directly in. Rooms, doors and absent players have no holder.
    #[inline]
    pub fn holder(&self, entity: Entity) -> Option<Entity> {
        Some(self.nodes[self.node(entity)?.links.holder?].entity)
    }

    /// Its holder, that one's holder, and so on.
    pub(crate) fn holders(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        successors(self.holder(entity), |&inner| self.holder(inner))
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
    #[inline]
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

    #[inline(always)]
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
            let next = up.take_while(|node| node.entity != root).find_map(|node| node.links.next)?;
            Some(&self.nodes[next])
        })
    }

    /// Whether the entity is an absent player, or carried by one.
    pub(crate) fn is_away(&self, entity: Entity) -> bool {
        self.outermost(entity).is_some_and(|node| node.kind == Kind::Player)
    }

    pub(crate) fn place(&self, node: &Node) -> Place {
        let Links { holder, order, .. } = node.links;
        Place { holder: holder.map(|slot| self.nodes[slot].entity), order, original: node.original }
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
        if self.has_ever(Flag::Copied) {
            self.track_move(entity, holder)?;
        }
        // Nobody goes on wearing or wielding what they no longer hold.
        for flag in [Flag::Worn, Flag::Wielded] {
            if !original && self.nodes[slot].has(flag) && self.holder(entity) != holder {
                self.set(entity, flag.name(), false)?;
            }
        }
        let was_away = (self.timers.count() > 0).then(|| self.is_away(entity));
        let place = Place { holder, order: self.order(), original };
        if self.events.is_some() && self.holder(entity) != holder {
            self.announce(|world| WorldEvent::Moved { entity, from: world.holder(entity), to: holder });
        }
        self.relink(slot, place);
        self.journal.record(|| Change::Move(entity, place));
        if let Some(was_away) = was_away.filter(|&was_away| was_away != self.is_away(entity)) {
            self.pause_within(entity, !was_away);
        }
        Ok(())
    }

    pub(super) fn relink(&mut self, slot: Slot, place: Place) {
        let Node { links: Links { holder, next, order, .. }, original, .. } = self.nodes[slot];
        self.journal.undo.push(Undo::Moved(slot, Position { holder, next, order, original }));
        let may_relight = self.nodes[slot].is_tracked() || !self.nodes[slot].tracked().is_empty();
        let moves_light = may_relight && self.carries_light(slot);
        if moves_light {
            self.relight_room(slot);
        }
        self.unlink(slot);
        self.append(slot, place);
        if moves_light {
            self.relight_room(slot);
        } else if may_relight && !self.present.is_empty() {
            self.relit.push(self.nodes[slot].entity);
        }
    }

    pub(super) fn append(&mut self, slot: Slot, Place { holder, order, original }: Place) {
        let holder = holder.and_then(|holder| self.slots.get(holder));
        self.link(slot, Position { holder, next: None, order, original });
    }

    pub(super) fn move_back(&mut self, slot: Slot, position: Position) {
        self.unlink(slot);
        self.link(slot, position);
    }

    fn unlink(&mut self, slot: Slot) {
        let Links { holder, previous, next, .. } = self.nodes[slot].links;
        let (Some(holder), Some(previous)) = (holder, previous) else { return };
        self.track_all_above(slot, false);
        if !self.loads.is_empty() {
            self.update_loads(slot, false);
        }
        match self.nodes[holder].links.first == Some(slot) {
            true => self.nodes[holder].links.first = next,
            false => self.nodes[previous].links.next = next,
        }
        if let Some(after) = next.or(self.nodes[holder].links.first) {
            self.nodes[after].links.previous = Some(previous);
        }
    }

    fn link(&mut self, slot: Slot, Position { holder, next, order, original }: Position) {
        let node = &mut self.nodes[slot];
        match (node.kind, node.links.holder.is_some(), holder.is_some()) {
            (Kind::Player, false, true) => drop(self.present.insert(node.entity)),
            (Kind::Player, true, false) => drop(self.present.remove(&node.entity)),
            _ => {}
        }
        node.links = Links { holder, first: node.links.first, previous: Some(slot), next, order };
        node.original = original;
        let Some(holder) = holder else { return };
        let first = self.nodes[holder].links.first;
        let previous = self.nodes[next.or(first).unwrap_or(slot)].links.previous.replace(slot);
        self.nodes[slot].links.previous = previous;
        match previous.filter(|_| next != first) {
            Some(previous) => self.nodes[previous].links.next = Some(slot),
            None => self.nodes[holder].links.first = Some(slot),
        }
        self.track_all_above(slot, true);
        if !self.loads.is_empty() {
            self.update_loads(slot, true);
        }
    }
}
