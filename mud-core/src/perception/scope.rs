//! Which things a player can mean.

use super::senses::{enclosure, is_dark, shown_beside, shown_inside};
use crate::base::{Entity, Word, Words, phrase};
use crate::rules::{Flag, Kind};
use crate::text::Meaning;
use crate::world::{Node, World};

/// Where to look.
#[derive(Clone, Copy)]
pub(crate) enum Within {
    Sight,
    Carried,
    Holder(Entity),
}

/// Calls `each` with what the actor carries and then what they see, and whether it is carried and is direct.
#[inline]
pub(crate) fn visit<'a>(
    world: &'a World,
    actor: Entity,
    within: Within,
    mut each: impl FnMut(&'a Node, bool, bool),
) {
    let mut visit = |holder, carried: bool| {
        // What lies in the cart is at hand for one who is in the cart.
        let is_at_hand = |above: &Node| {
            above.has(Flag::Supporter) || above.has(Flag::Enterable) && world.holds(above.entity, actor)
        };
        let is_direct = |above: &Node| above.entity == holder || !carried && is_at_hand(above);
        for node in shown_inside(world, holder) {
            each(node, carried, world.above(node).next().is_some_and(is_direct));
        }
    };
    let lit = enclosure(world, actor, Node::is_see_through).filter(|place| !is_dark(world, place));
    match within {
        Within::Holder(holder) if lit.is_none() && !world.holds(actor, holder) => return,
        Within::Holder(holder) => return visit(holder, false),
        Within::Carried => return visit(actor, true),
        Within::Sight => visit(actor, true),
    }
    if let Some(place) = lit {
        visit(place.entity, false);
        for node in shown_beside(world, place.entity) {
            let holder = world.above(node).next();
            each(
                node,
                false,
                holder.is_none_or(|holder| holder.kind == Kind::Room || holder.has(Flag::Supporter)),
            );
        }
    }
    // What one is in can be felt, and is not otherwise in view if it is closed.
    if let Some(holder) = world.node(actor).and_then(|actor| world.above(actor).next())
        && holder.kind != Kind::Room
        && lit.is_none_or(|place| place.entity == holder.entity)
    {
        each(holder, false, true);
    }
}

/// Everything that the actor could name.
pub(crate) fn scope(world: &World, actor: Entity) -> Vec<&Node> {
    let mut all = Vec::new();
    visit(world, actor, Within::Sight, |node, _, _| all.push(node));
    all
}

/// The way to a door from where the actor is.
pub(crate) fn way_to(world: &World, actor: Entity, door: Entity) -> Option<&str> {
    world.exits(world.room(actor)?).find(|exit| exit.door == Some(door)).map(|exit| exit.direction)
}

/// The entity, in the actor's sight, that has a detail of this name, and the detail's key.
pub fn detail<'a>(world: &'a World, actor: Entity, name: &str) -> Option<(Entity, &'a str)> {
    let lexicon = &world.rules.lexicon;
    let words: Vec<Word> = Words::new(name).collect();
    let typed = &words[lexicon.length(&words, Meaning::Article)..];
    let place = enclosure(world, actor, Node::is_see_through).filter(|place| !is_dark(world, place));
    let owners = place.into_iter().chain(scope(world, actor)).filter(|_| !typed.is_empty());
    let mut in_another_number = None;
    for node in owners {
        let keys = world.prop_of(node, "details").as_table().into_iter().flat_map(|details| details.iter());
        for key in keys.filter_map(|(key, _)| key.as_str()) {
            for name in key.split('|').map(phrase) {
                let has_all = |alike: &dyn Fn(&str, &str) -> bool| {
                    typed.iter().all(|word| name.iter().any(|known| alike(known, &word.text)))
                };
                if has_all(&|known, word| known == word) {
                    return Some((node.entity, key));
                } else if has_all(&|known, word| world.rules.catalogue.grammar.is_same_noun(known, word)) {
                    in_another_number.get_or_insert((node.entity, key));
                }
            }
        }
    }
    in_another_number
}

/// The keys of all the details in the actor's sight.
pub(crate) fn details(world: &World, actor: Entity) -> impl Iterator<Item = &str> {
    let place = enclosure(world, actor, Node::is_see_through).filter(|place| !is_dark(world, place));
    let tables = place
        .into_iter()
        .chain(scope(world, actor))
        .filter_map(|node| world.prop_of(node, "details").as_table());
    tables.flat_map(|details| details.iter().filter_map(|(key, _)| key.as_str()))
}
