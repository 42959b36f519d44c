//! What someone can see and touch.

use super::{Entity, Flag, Node, World};
use crate::Kind;

impl Node {
    /// Whether one can reach what it holds.
    #[inline]
    pub fn is_open(&self) -> bool {
        match self.kind {
            Kind::Room | Kind::Grid | Kind::Item => true,
            Kind::Container | Kind::Door => self.has(Flag::Open),
            Kind::Npc | Kind::Player => false,
        }
    }

    #[inline]
    pub fn is_see_through(&self) -> bool {
        self.is_open() || self.has(Flag::Transparent)
    }
}

impl World {
    /// Whether one can reach into the entity: it is not a person, and not closed.
    pub fn is_open(&self, entity: Entity) -> bool {
        self.node(entity).is_some_and(Node::is_open)
    }

    /// Whether one can see into the entity.
    pub fn is_see_through(&self, entity: Entity) -> bool {
        self.node(entity).is_some_and(Node::is_see_through)
    }

    /// What can be seen in a place or on a person, given light: its contents, theirs where they show, and its doors.
    pub fn in_view(&self, holder: Entity) -> impl Iterator<Item = Entity> {
        self.nodes_in_view(holder).map(|node| node.entity)
    }

    /// The doors of a room that are not hidden.
    pub fn doors(&self, room: Entity) -> impl Iterator<Item = Entity> {
        let exits = self.def(room).map_or(&[][..], |def| &def.exits);
        exits
            .iter()
            .filter_map(move |exit| self.instance_near(room, exit.door()?))
            .filter(|&door| !self.has(door, Flag::Hidden))
    }

    /// As far as the viewer can see: their room, or the closed container that they are in.
    pub fn surroundings(&self, viewer: Entity) -> Option<Entity> {
        self.enclosure(viewer, Node::is_see_through).map(|node| node.entity)
    }

    /// Whether the viewer has no light to see by.
    #[inline]
    pub fn is_in_the_dark(&self, viewer: Entity) -> bool {
        self.enclosure(viewer, Node::is_see_through).is_some_and(|place| self.is_dark(place))
    }

    /// Whether the actor can touch the thing where it is.
    pub fn can_reach(&self, actor: Entity, thing: Entity) -> bool {
        self.barrier(actor, thing).is_none()
    }

    /// What keeps the actor from touching the thing: something closed, or the thing itself if it is elsewhere.
    pub(crate) fn barrier(&self, actor: Entity, thing: Entity) -> Option<Entity> {
        let (Some(limit), Some(node)) =
            (self.enclosure(actor, Node::is_open), self.node(thing).filter(|node| !node.dead))
        else {
            return Some(thing);
        };
        let mut closed = None;
        for holder in self.above(node) {
            if holder.entity == actor || holder.entity == limit.entity {
                return closed;
            }
            closed = Some(holder.entity).filter(|_| !holder.is_open()).or(closed);
        }
        let touching = thing == limit.entity || self.sides(thing).any(|side| side == limit.entity);
        (!touching).then(|| {
            if limit.kind != Kind::Room && self.room(thing) == self.room(actor) {
                limit.entity
            } else {
                thing
            }
        })
    }

    pub(crate) fn nodes_in_view(&self, holder: Entity) -> impl Iterator<Item = &Node> {
        let inside = self.walk(holder, |node| node.is_see_through() && !node.has(Flag::Hidden));
        inside
            .filter(|node| !node.has(Flag::Hidden))
            .chain(self.doors(holder).filter_map(|door| self.node(door)))
    }

    #[inline]
    pub(crate) fn enclosure(&self, entity: Entity, passes: fn(&Node) -> bool) -> Option<&Node> {
        self.above(self.node(entity)?).find(|node| node.kind == Kind::Room || !passes(node))
    }

    #[inline]
    pub(crate) fn is_dark(&self, place: &Node) -> bool {
        (place.kind != Kind::Room || place.has(Flag::Dark)) && self.lacks_light(place)
    }

    fn lacks_light(&self, place: &Node) -> bool {
        let shines = |light: &Node| {
            light.has(Flag::Light) && (light.has(Flag::Active) || !light.has(Flag::Switchable))
        };
        let shows = |light: &Node| {
            let mut around = self.above(light).take_while(|holder| holder.entity != place.entity);
            around.all(|holder| holder.kind.is_person() || holder.is_see_through())
        };
        !shines(place) && !self.notables(place.entity).any(|light| shines(light) && shows(light))
    }
}
