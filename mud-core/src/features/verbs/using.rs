//! Wearing, wielding, eating, drinking and switching.

use crate::{Act, Entity, Flag, Halt, Kind, Message, Outcome, Value};

pub(super) fn wear(act: &mut Act<'_>) -> Outcome {
    let (actor, item) = (act.actor(), act.entity("item")?);
    let part = act.get(item, "wearable");
    let in_the_way = |&other: &Entity| {
        act.has(other, Flag::Worn) && part.as_str().is_some() && act.get(other, "wearable") == part
    };
    let limit = part.as_str().and_then(|part| act.get_at(actor, "wear_limits", &[part.into()]).as_int());
    let other =
        act.contents(actor).filter(in_the_way).nth(limit.map_or(0, |limit| limit.max(1) as usize - 1));
    let refusal = match other {
        _ if act.has(item, Flag::Worn) => Message::key("wear.already"),
        _ if !part.is_true() => Message::key("wear.cannot"),
        Some(other) => Message::key("wear.in_the_way").with("with", other),
        None => return ready(act, item, Flag::Worn, "wear.done"),
    };
    act.refuse(refusal)
}

pub(super) fn wield(act: &mut Act<'_>) -> Outcome {
    let (actor, item) = (act.actor(), act.entity("item")?);
    let refusal = if act.has(item, Flag::Wielded) { "wield.already" } else { "wield.cannot" };
    if act.has(item, Flag::Wielded) || !act.flag(item, "wieldable") {
        return act.refuse(Message::key(refusal));
    }
    if let Some(other) = { act.contents(actor).find(|&other| act.has(other, Flag::Wielded)) } {
        act.first(actor, "remove", other)?;
        if act.has(other, Flag::Wielded) {
            return Err(Halt::Stopped);
        }
    }
    ready(act, item, Flag::Wielded, "wield.done")
}

pub(super) fn remove(act: &mut Act<'_>) -> Outcome {
    let item = act.entity("item")?;
    let (flag, key) = match () {
        () if act.has(item, Flag::Worn) => (Flag::Worn, "remove.done"),
        () if act.has(item, Flag::Wielded) => (Flag::Wielded, "remove.lowered"),
        () => return act.refuse(Message::key("remove.not_worn")),
    };
    // What is taken off on its way to the floor or to someone else need not fit in the hands.
    let actor = act.actor();
    if flag == Flag::Worn && !act.action().is_step && act.spare_room(actor) < 1.0 {
        return act.refuse(Message::key("load.hands_full").with("holder", actor));
    }
    act.set(item, flag.name(), false)?;
    act.tell(Message::key(key))
}

pub(super) fn eat(act: &mut Act<'_>) -> Outcome {
    let item = act.entity("item")?;
    if !act.flag(item, "edible") {
        return act.refuse(Message::key("eat.cannot"));
    }
    hold_first(act, item)?;
    act.tell(Message::key("eat.done"))?;
    let (inside, hand) = (Vec::from_iter(act.contents(item)), act.holder(item).unwrap_or(act.here()?));
    for (index, &thing) in inside.iter().enumerate() {
        // The first takes the place of what is eaten.
        let holder = if index > 0 && act.spare_room(hand) < 0.0 { act.here()? } else { hand };
        act.move_to(thing, holder)?;
    }
    let found = Vec::from_iter(inside.into_iter().filter(|&thing| !act.has(thing, Flag::Hidden)));
    if !found.is_empty() {
        act.reply(Message::key("eat.found").with("things", &found[..]))?;
    }
    act.destroy(item)
}

/// `drinkable` is true for a source that never runs dry, or the number of draughts left.
pub(super) fn drink(act: &mut Act<'_>) -> Outcome {
    let item = act.entity("item")?;
    match act.get(item, "drinkable") {
        Value::Nil | Value::Bool(false) => return act.refuse(Message::key("drink.cannot")),
        Value::Int(..=0) => return act.refuse(Message::key("drink.empty")),
        Value::Int(left) => act.set(item, "drinkable", left - 1)?,
        _ => {}
    }
    // Water stays in its bottle.
    if !act.holder(item).is_some_and(|holder| act.kind(holder) == Some(Kind::Container)) {
        hold_first(act, item)?;
    }
    act.tell(Message::key("drink.done"))
}

pub(super) fn switch(act: &mut Act<'_>, on: bool) -> Outcome {
    let item = act.entity("item")?;
    let done = if on { "switch_on.done" } else { "switch_off.done" };
    if !act.has(item, Flag::Switchable) {
        return act.refuse(Message::key("switch_on.cannot"));
    }
    if act.has(item, Flag::Active) == on {
        return act.refuse(Message::key(if on { "switch_on.already" } else { "switch_off.already" }));
    }
    // Told while there is light to see it by.
    if !on {
        act.tell(Message::key(done))?;
    }
    act.set(item, "active", on)?;
    if on { act.tell(Message::key(done)) } else { Ok(()) }
}

fn ready(act: &mut Act<'_>, item: Entity, flag: Flag, done: &str) -> Outcome {
    hold_first(act, item)?;
    if act.holder(item) != Some(act.actor()) {
        return act.refuse(Message::key("reach.unheld").with("thing", item));
    }
    act.set(item, flag.name(), true)?;
    act.tell(Message::key(done))
}

/// These verbs take a thing only once they know that it will do, so that "eat anvil" gets the better answer.
fn hold_first(act: &mut Act<'_>, item: Entity) -> Outcome {
    let actor = act.actor();
    if act.holder(item) == Some(actor) || act.has(item, Flag::Fixed) || act.has(item, Flag::Scenery) {
        return Ok(());
    }
    act.first(actor, "take", item)
}
