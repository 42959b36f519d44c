//! `take`, `drop`, `put` and `give`.

use crate::{Act, Entity, Kind, Message, Outcome};

pub(super) fn take(act: &mut Act<'_>) -> Outcome {
    let (actor, item) = (act.actor(), act.entity("item")?);
    let refusal = match (act.kind(item), act.holder(item)) {
        _ if item == actor || act.holds(item, actor) => "take.self",
        (_, Some(holder)) if holder == actor => "take.already",
        (Some(Kind::Npc | Kind::Player), _) => "take.person",
        (_, Some(holder)) if !act.flag(item, "fixed") => {
            let key = if act.kind(holder) == Some(Kind::Room) { "take.done" } else { "take.from" };
            return hand_over(act, item, actor, Message::key(key).with("from", holder));
        }
        _ => "take.fixed",
    };
    act.refuse(Message::key(refusal))
}

pub(super) fn drop(act: &mut Act<'_>) -> Outcome {
    let (item, room) = (act.entity("item")?, act.here()?);
    hand_over(act, item, room, Message::key("drop.done"))
}

pub(super) fn put(act: &mut Act<'_>) -> Outcome {
    let (item, to) = (act.entity("item")?, act.entity("to")?);
    let refusal = match act.kind(to) {
        Some(Kind::Container) if !act.is_open(to) => "put.closed",
        Some(Kind::Container) if act.holder(item) == Some(to) => "put.already",
        Some(Kind::Container) => return hand_over(act, item, to, Message::key("put.done")),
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

fn hand_over(act: &mut Act<'_>, item: Entity, holder: Entity, message: Message<'_>) -> Outcome {
    if act.flag(item, "fixed") {
        return act.refuse(Message::key("take.fixed"));
    }
    // Told first, so that it comes before whatever the holder's hooks say.
    act.tell(message)?;
    act.move_to(item, holder)
}
