//! Things that are in several rooms at once, such as a river or the sky. One of those rooms holds such a thing, and the
//! others have it as they have a door.

use super::{Node, World};
use crate::base::Entity;
use crate::rules::{DefId, Flag, Kind};

impl World {
    /// What is in a room without being held by it, and is not hidden: its doors, and the things that it shares with
    /// other rooms.
    #[inline]
    pub fn fixtures(&self, room: Entity) -> impl Iterator<Item = Entity> {
        let shared = self.shared_in(room).into_iter().filter(|&thing| !self.has(thing, Flag::Hidden));
        self.doors(room).chain(shared)
    }

    /// The things that another room holds, and this one has too.
    #[inline]
    pub(crate) fn shared_in(&self, room: Entity) -> Vec<Entity> {
        if self.rules.shared.is_empty() { Vec::new() } else { self.find_shared_in(room) }
    }

    fn find_shared_in(&self, room: Entity) -> Vec<Entity> {
        let defs = self.def_id(room).into_iter().flat_map(|def| self.rules.shared_in(def));
        let mut things = Vec::from_iter(defs.filter_map(|def| self.instance_near(room, def)));
        things.retain(|&thing| self.holder(thing) != Some(room) && self.is_shared(thing));
        things.sort_unstable();
        things.dedup();
        things
    }

    /// Whether the thing is in several rooms, as it is while it lies in any of them.
    #[inline]
    pub(crate) fn is_shared(&self, thing: Entity) -> bool {
        let lies_in = |(thing, holder): (DefId, DefId)| self.rules.shared_in(holder).any(|def| def == thing);
        !self.rules.shared.is_empty()
            && self.def_id(thing).zip(self.holder(thing).and_then(|it| self.def_id(it))).is_some_and(lies_in)
    }

    /// Whether the thing is in the room, or inside something that is, although another room holds it. A door is beside
    /// both of its rooms.
    pub(crate) fn is_beside(&self, thing: Entity, room: Entity) -> bool {
        self.sides(thing).any(|side| side == room)
            || self.shared_in(room).into_iter().any(|shared| shared == thing || self.holds(shared, thing))
    }

    /// Whether the thing is in the room in any way.
    pub(crate) fn is_in_room(&self, thing: Entity, room: Entity) -> bool {
        self.room(thing) == Some(room) || self.is_beside(thing, room)
    }

    /// All that hold the entity, as seen from `place`: it stands in for the room that holds something which it shares.
    #[inline]
    pub(crate) fn above_from<'a>(
        &'a self,
        node: &'a Node,
        place: &'a Node,
    ) -> impl Iterator<Item = &'a Node> {
        let may_be_shared = !self.rules.shared.is_empty();
        self.above(node).map(move |holder| {
            let is_shared =
                may_be_shared && holder.kind == Kind::Room && self.is_beside(node.entity, place.entity);
            if is_shared { place } else { holder }
        })
    }

    /// The players in any of the rooms that have a shared thing, oldest first.
    #[cold]
    pub(crate) fn players_around(&self, thing: Entity) -> Vec<Entity> {
        let is_near = |&player: &Entity| self.room(player).is_some_and(|room| self.is_in_room(thing, room));
        let mut players = Vec::from_iter(self.players().filter(is_near));
        players.sort_unstable();
        players
    }
}
