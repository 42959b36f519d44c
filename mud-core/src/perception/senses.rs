//! What someone can see and touch.

use crate::base::Entity;
use crate::rules::{Flag, Kind};
use crate::world::{Node, World};

/// What can be seen in a place or on a person, given light: its contents, theirs where they show, and its doors.
pub fn in_view(world: &World, holder: Entity) -> impl Iterator<Item = Entity> {
    shown_inside(world, holder).chain(shown_beside(world, holder)).map(|node| node.entity)
}

/// A room's fixtures, and what shows inside them.
#[inline]
pub(super) fn shown_beside(world: &World, room: Entity) -> impl Iterator<Item = &Node> {
    world.fixtures(room).filter_map(|fixture| world.node(fixture)).flat_map(|fixture| {
        let inside = fixture.is_see_through().then(|| shown_inside(world, fixture.entity));
        [fixture].into_iter().chain(inside.into_iter().flatten())
    })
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

/// Whether the viewer can see the thing now: it is in their light or in their hands, and neither hidden nor shut away.
/// What others wear and wield can be seen.
pub fn can_see(world: &World, viewer: Entity, thing: Entity) -> bool {
    let Some(node) = world.node(thing).filter(|node| !node.dead) else { return false };
    let Some(place) = enclosure(world, viewer, Node::is_see_through) else { return false };
    if is_concealed(world, Some(viewer), node) {
        return false;
    }
    let mut inner = node;
    for holder in world.above_from(node, place) {
        if holder.entity == viewer {
            return true;
        } else if holder.entity == place.entity {
            return thing == viewer || !is_dark(world, place);
        } else if !(holder.is_see_through() || inner.has(Flag::Worn) || inner.has(Flag::Wielded)) {
            return false;
        }
        inner = holder;
    }
    (thing == place.entity || world.sides(thing).any(|side| side == place.entity)) && !is_dark(world, place)
}

/// Whether the thing is hidden, or inside something that is. Nobody is hidden from themselves, nor is what they are in.
#[inline]
pub(crate) fn is_concealed(world: &World, viewer: Option<Entity>, node: &Node) -> bool {
    let conceals = |node: &Node| {
        let is_known = |viewer| viewer == node.entity || world.holds(node.entity, viewer);
        node.has(Flag::Hidden) && node.kind != Kind::Room && !viewer.is_some_and(is_known)
    };
    world.has_ever(Flag::Hidden) && (conceals(node) || world.above(node).any(conceals))
}

/// Whether the viewer may be told what the thing is. In the dark one knows only what one carries or is in, and those who
/// are elsewhere, since they are known by other means.
pub fn can_name(world: &World, viewer: Entity, thing: Entity) -> bool {
    world.node(thing).is_none_or(|node| {
        !(is_concealed(world, Some(viewer), node)
            || is_in_the_dark(world, viewer) && needs_light(world, viewer, node))
    })
}

pub(super) fn needs_light(world: &World, viewer: Entity, node: &Node) -> bool {
    let thing = node.entity;
    let is_here =
        node.kind == Kind::Door || world.room(viewer).is_some_and(|room| world.is_in_room(thing, room));
    is_here && thing != viewer && !world.holds(viewer, thing) && !world.holds(thing, viewer)
}

/// Whether what is in another cell shows from the viewer's: it is lit, or they have a light to lend it.
pub(crate) fn is_lit_from(world: &World, here: Entity, cell: Entity) -> bool {
    let lacks =
        |cell, test: fn(&World, &Node) -> bool| world.node(cell).is_some_and(|node| test(world, node));
    !(lacks(cell, is_dark) && lacks(here, lacks_light))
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
    for holder in world.above_from(node, limit) {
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
    let lights = |shared: Entity| {
        let inside = world.tracked(shared).filter(|light| {
            world.above(light).all(|holder| holder.kind == Kind::Room || holder.is_see_through())
        });
        world.node(shared).into_iter().chain(inside).any(shines)
    };
    !shines(place)
        && !world.tracked(place.entity).any(|light| shines(light) && shows(light))
        && !world.shared_in(place.entity).into_iter().any(lights)
}
