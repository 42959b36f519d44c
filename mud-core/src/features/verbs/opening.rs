//! `open`, `close`, `lock` and `unlock`.

use super::looking::list_contents;
use crate::features::paths::{fits, key_to};
use crate::{Act, Action, Entity, Kind, Message, Outcome, Value};

pub(super) fn open(act: &mut Act<'_>) -> Outcome {
    let (actor, item) = (act.actor(), act.entity("item")?);
    if let Some(key) = act.slot("with").as_entity().filter(|_| act.flag(item, "locked")) {
        act.perform(Action::new(actor, "unlock").with("item", item).with("with", key))?;
    }
    let refusal = match () {
        () if !is_openable(act, item) => "open.cannot",
        () if act.is_open(item) => "open.already",
        () if act.flag(item, "locked") => "open.locked",
        () => {
            act.set(item, "open", true)?;
            narrate(act, item, Message::key("open.done"), "open.other_side")?;
            // What shows through it anyway is no news.
            return if act.flag(item, "transparent") { Ok(()) } else { list_contents(act, item).map(drop) };
        }
    };
    act.refuse(Message::key(refusal))
}

pub(super) fn close(act: &mut Act<'_>) -> Outcome {
    let item = act.entity("item")?;
    let refusal = match () {
        () if !is_openable(act, item) => "close.cannot",
        () if !act.is_open(item) => "close.already",
        () => {
            act.set(item, "open", false)?;
            return narrate(act, item, Message::key("close.done"), "close.other_side");
        }
    };
    act.refuse(Message::key(refusal))
}

pub(super) fn lock(act: &mut Act<'_>) -> Outcome {
    let item = act.entity("item")?;
    let refusal = match () {
        () if act.flag(item, "locked") => "lock.already",
        () if act.get(item, "key").is_nil() => "lock.cannot",
        () if act.flag(item, "open") => "lock.open",
        () => return turn_key(act, item, true, "lock.done"),
    };
    act.refuse(Message::key(refusal))
}

pub(super) fn unlock(act: &mut Act<'_>) -> Outcome {
    let item = act.entity("item")?;
    match act.flag(item, "locked") {
        true => turn_key(act, item, false, "unlock.done"),
        false => act.refuse(Message::key("unlock.already")),
    }
}

fn turn_key(act: &mut Act<'_>, item: Entity, locked: bool, done: &str) -> Outcome {
    let key = match act.slot("with").as_entity() {
        Some(key) => fits(act, key, item).then_some(key).ok_or("unlock.wrong_key"),
        None => key_to(act, act.actor(), item).ok_or("unlock.no_key"),
    };
    let key = key.or_else(|refusal| act.refuse(Message::key(refusal)))?;
    act.action().set("with", key);
    act.set(item, "locked", locked)?;
    narrate(act, item, Message::key(done), "lock.other_side")
}

fn is_openable(act: &Act<'_>, item: Entity) -> bool {
    matches!(act.kind(item), Some(Kind::Door | Kind::Container))
        && act.get(item, "openable") != Value::Bool(false)
}

/// Tells the room and, for a door, the room behind it.
fn narrate(act: &mut Act<'_>, item: Entity, message: Message<'_>, other_side: &str) -> Outcome {
    act.tell(message)?;
    let here = act.here()?;
    let behind = act.sides(item).find(|&side| side != here);
    behind.map_or(Ok(()), |room| act.tell_to(room, Message::key(other_side)))
}
