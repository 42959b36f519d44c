//! What someone can see and touch.

use crate::base::Entity;
use crate::rules::{Flag, Kind};
use crate::world::{Node, World};

/// What can be seen in a place or on a person, given light: its contents, theirs where they show, and its doors.
pub fn in_view(world: &World, holder: Entity) -> impl Iterator<Item = Entity> {
    shown_inside(world, holder).map(|node| node.entity).chain(world.doors(holder))
}

/// As far as the viewer can see: their room, or the closed container that they are in.
pub fn surroundings(world: &World, viewer: Entity) -> Option<Entity> {
    enclosure(world, viewer, Node::is_see_through).map(|node| node.entity)
}

/// Whether the viewer has no light to see by.
#[inline]
pub fn is_in_the_dark(world: &World, viewer: Entity) -> bool {
    enclosure(world, viewer, Node::is_see_through).is_some_and(|place| is_dark(world, place))
}

/// Whether the actor can touch the thing where it is.
pub fn can_reach(world: &World, actor: Entity, thing: Entity) -> bool {
    barrier(world, actor, thing).is_none()
}

/// What keeps the actor from touching the thing: something closed, or the thing itself if it is elsewhere.
pub(crate) fn barrier(world: &World, actor: Entity, thing: Entity) -> Option<Entity> {
    let Some(limit) = enclosure(world, actor, Node::is_open) else { return Some(thing) };
    let Some(node) = world.node(thing).filter(|node| !node.dead) else { return Some(thing) };
    let mut closed = None;
    for holder in world.above(node) {
        if holder.entity == actor || holder.entity == limit.entity {
            return closed;
        }
        closed = Some(holder.entity).filter(|_| !holder.is_open()).or(closed);
    }
    let touching = thing == limit.entity || world.sides(thing).any(|side| side == limit.entity);
    (!touching).then(|| {
        if limit.kind != Kind::Room && world.room(thing) == world.room(actor) { limit.entity } else { thing }
    })
}

#[inline]
pub(super) fn shown_inside(world: &World, holder: Entity) -> impl Iterator<Item = &Node> {
    let inside = world.walk(holder, |node| node.is_see_through() && !node.has(Flag::Hidden));
    inside.filter(|node| !node.has(Flag::Hidden))
}

#[inline]
pub(crate) fn enclosure(world: &World, entity: Entity, passes: fn(&Node) -> bool) -> Option<&Node> {
    world.above(world.node(entity)?).find(|node| node.kind == Kind::Room || !passes(node))
}

#[inline]
pub(crate) fn is_dark(world: &World, place: &Node) -> bool {
    (place.kind != Kind::Room || place.has(Flag::Dark)) && lacks_light(world, place)
}

fn lacks_light(world: &World, place: &Node) -> bool {
    let shines =
        |light: &Node| light.has(Flag::Light) && (light.has(Flag::Active) || !light.has(Flag::Switchable));
    let shows = |light: &Node| {
        let mut around = world.above(light).take_while(|holder| holder.entity != place.entity);
        around.all(|holder| holder.kind.is_person() || holder.is_see_through())
    };
    !shines(place) && !world.tracked(place.entity).any(|light| shines(light) && shows(light))
}
