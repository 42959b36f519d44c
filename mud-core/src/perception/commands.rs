//! Which commands someone has, where they are.

use super::scope::scope;
use crate::base::{Entity, Role};
use crate::rules::{CommandInfo, Verb};
use crate::world::World;

/// The commands that the actor has here and now, but for those that are hidden.
pub fn commands(world: &World, actor: Entity) -> impl Iterator<Item = CommandInfo<'_>> {
    let offers = offers(world, actor);
    world.rules.commands().filter(move |command| !command.is_hidden() && offers(command.verb))
}

/// Tells whether the actor has a command here and now. It looks around once, however often it is asked.
#[inline]
pub(crate) fn offers(world: &World, actor: Entity) -> impl Fn(&Verb) -> bool {
    let ids = std::cell::LazyCell::new(move || {
        let defs = around(world, actor).filter_map(|entity| world.node(entity));
        foldhash::HashSet::from_iter(defs.flat_map(|node| world.rules.lineage(node.def)).map(|def| &def.id))
    });
    move |verb| {
        has_role(world, actor, verb)
            && (verb.owners.is_empty() || verb.owners.iter().any(|id| ids.contains(id)))
    }
}

#[inline]
pub(crate) fn has_role(world: &World, actor: Entity, verb: &Verb) -> bool {
    verb.role() == Role::Player || verb.role() <= world.role(actor)
}

/// The thing in sight, or else the room, that a command belongs to.
pub(crate) fn owner(world: &World, actor: Entity, verb: &Verb) -> Option<Entity> {
    around(world, actor).find(|&entity| verb.owners.iter().any(|id| world.is(entity, id)))
}

fn around(world: &World, actor: Entity) -> impl Iterator<Item = Entity> {
    scope(world, actor).into_iter().map(|node| node.entity).chain(world.room(actor))
}
