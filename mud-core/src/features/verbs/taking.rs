//! `take`, `drop`, `put` and `give`.

use super::going::open_first;
use super::looking::{is_stood_on, on_or_in};
use crate::{Act, Action, Entity, Flag, Halt, Kind, Message, Outcome};

pub(super) fn take(act: &mut Act<'_>) -> Outcome {
    let (actor, item) = (act.actor(), act.entity("item")?);
    let refusal = match (act.kind(item), act.holder(item)) {
        _ if item == actor || act.holds(item, actor) => "take.self",
        (_, Some(holder)) if holder == actor => "take.already",
        (Some(Kind::Npc | Kind::Player), _) => "take.person",
        (Some(Kind::Door | Kind::Room), _) => "take.fixed",
        _ if act.players_in(item).next().is_some() => "take.occupied",
        (_, Some(holder)) => {
            let key = if act.kind(holder) == Some(Kind::Room) { "take.done" } else { "take.from" };
            return hand_over(act, item, actor, Message::key(key).with("from", holder));
        }
        _ => "take.fixed",
    };
    act.refuse(Message::key(refusal))
}

pub(super) fn drop(act: &mut Act<'_>) -> Outcome {
    let (actor, item) = (act.actor(), act.entity("item")?);
    // From a seat, things fall past it.
    let holders = act.holders(actor);
    let floor = { holders }.find(|&holder| !is_stood_on(act, holder)).map_or_else(|| act.here(), Ok)?;
    hand_over(act, item, floor, Message::key("drop.done"))
}

pub(super) fn put(act: &mut Act<'_>) -> Outcome {
    let (actor, item, to) = (act.actor(), act.entity("item")?, act.entity("to")?);
    let refusal = match act.kind(to) {
        Some(Kind::Room) => return act.perform(Action::new(actor, "drop").with("item", item)),
        _ if act.holder(item) == Some(to) && to != actor => "put.already",
        kind if kind == Some(Kind::Container) || act.has(to, Flag::Supporter) => {
            open_first(act, to)?;
            return hand_over(act, item, to, Message::key(on_or_in(act, to, "put.on", "put.done")));
        }
        _ => "put.not_container",
    };
    act.refuse(Message::key(refusal))
}

pub(super) fn give(act: &mut Act<'_>) -> Outcome {
    let (item, to) = (act.entity("item")?, act.entity("to")?);
    let refusal = match act.kind(to) {
        _ if to == act.actor() => "take.already",
        Some(Kind::Npc | Kind::Player) => return hand_over(act, item, to, Message::key("give.done")),
        _ => "give.not_person",
    };
    act.refuse(Message::key(refusal))
}

#[inline]
fn hand_over(act: &mut Act<'_>, item: Entity, holder: Entity, message: Message<'_>) -> Outcome {
    let actor = act.actor();
    if act.has(item, Flag::Fixed) || act.has(item, Flag::Scenery) {
        return act.refuse(Message::key("take.fixed"));
    }
    if holder != actor {
        free_first(act, item)?;
    }
    act.require_room(item, holder)?;
    // Told first, so that it comes before whatever the holder's hooks say.
    act.tell(message)?;
    act.move_to(item, holder)
}

/// Takes a thing out of its bag, or off, as an action of its own, so that its hooks have their say.
#[inline]
fn free_first(act: &mut Act<'_>, item: Entity) -> Outcome {
    let actor = act.actor();
    let in_use = |act: &Act<'_>| act.has(item, Flag::Worn) || act.has(item, Flag::Wielded);
    match act.holder(item) == Some(actor) {
        false => act.first(actor, "take", item)?,
        true if in_use(act) => act.first(actor, "remove", item)?,
        true => return Ok(()),
    }
    if act.holder(item) == Some(actor) && !in_use(act) { Ok(()) } else { Err(Halt::Stopped) }
}
