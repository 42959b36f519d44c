//! What players try on anything. Each has a reply that changes nothing, for a world's hooks to improve on.

use smallvec::SmallVec;

use crate::features::paths::fits;
use crate::perception::scope;
use crate::rules::Trigger;
use crate::{Act, Action, Entity, Flag, Kind, Message, Outcome, Phase};

/// These are done, and nothing comes of it.
pub(super) const HANDLING: [&str; 10] =
    ["push", "pull", "move", "turn", "touch", "knock", "ring", "rub", "shake", "pet"];
/// These have one reply each.
pub(super) const GESTURES: [&str; 17] = [
    "listen",
    "smell",
    "taste",
    "jump",
    "pray",
    "sleep",
    "sing",
    "swim",
    "throw",
    "break",
    "kick",
    "cut",
    "burn",
    "tie",
    "kiss",
    "look_under",
    "look_behind",
];

/// `name` is the verb's in the catalogue, which its action no longer has if a world has taken that.
pub(super) fn handle(act: &mut Act<'_>, name: &str) -> Outcome {
    let Some(item) = act.slot("item").as_entity() else { return gesture(act, name) };
    spare_people(act, name)?;
    let key = format!("{name}.done");
    if has_sequel(act, item) {
        return act.reply(Message::key(&key));
    }
    let actor = act.actor();
    let done = act.format(Some(actor), Message::key(&key).with("actor", actor).with("item", item))?;
    act.reply(Message::key("trying.nothing").with("text", &*done))
}

pub(super) fn gesture(act: &mut Act<'_>, name: &str) -> Outcome {
    spare_people(act, name)?;
    let alone = format!("{name}.alone");
    let is_alone = act.slot("item").is_nil() && !act.rules().message(&alone).is_empty();
    act.reply(Message::key(&if is_alone { alone } else { format!("{name}.done") }))
}

fn spare_people(act: &mut Act<'_>, name: &str) -> Outcome {
    let item = act.slot("item").as_entity().filter(|&item| item != act.actor());
    let is_person = item.is_some_and(|item| act.kind(item).is_some_and(Kind::is_person));
    if is_person && !["listen", "smell", "look_behind", "pet"].contains(&name) {
        return act.refuse(Message::key("take.person"));
    }
    Ok(())
}

/// Whether the thing or the room has an `after` hook for this very action, which will say what comes of it.
fn has_sequel(act: &mut Act<'_>, item: Entity) -> bool {
    let (rules, mut due) = (act.rules().clone(), SmallVec::new());
    let trigger = Trigger::Action(Phase::After, act.action().command, None);
    for entity in [item].into_iter().chain(act.room(act.actor())) {
        act.add_hooks(&mut due, &rules, entity, |other| *other == trigger);
    }
    !due.is_empty()
}

/// Does what a thing is for.
pub(super) fn use_thing(act: &mut Act<'_>) -> Outcome {
    let (actor, item) = (act.actor(), act.entity("item")?);
    let on = |name, thing| Action::new(actor, name).with("item", thing);
    let turn_key =
        |lock| on(if act.has(lock, Flag::Locked) { "unlock" } else { "lock" }, lock).with("with", item);
    let is_locked_by_it = |&lock: &Entity| act.has(lock, Flag::Locked) && fits(act, item, lock);
    let action = match act.slot("to").as_entity().filter(|&to| to != actor) {
        Some(to) if fits(act, item, to) => turn_key(to),
        Some(to) if act.has(to, Flag::Locked) => turn_key(to),
        Some(to) if act.kind(to) == Some(Kind::Container) || act.has(to, Flag::Supporter) => {
            on("put", item).with("to", to)
        }
        Some(_) => return act.refuse(Message::key("use.how_on")),
        None if let Some(lock) = scope(act, actor).iter().map(|node| node.entity).find(is_locked_by_it) => {
            turn_key(lock)
        }
        None if let Some(name) = purpose(act, item) => on(name, item),
        None => return act.refuse(Message::key("use.how")),
    };
    act.perform(action)
}

fn purpose(act: &Act<'_>, item: Entity) -> Option<&'static str> {
    let is_shut = matches!(act.kind(item), Some(Kind::Door | Kind::Container)) && !act.is_open(item);
    let purposes = [
        ("switch_off", act.has(item, Flag::Switchable) && act.has(item, Flag::Active)),
        ("switch_on", act.has(item, Flag::Switchable)),
        ("eat", act.flag(item, "edible")),
        ("drink", act.flag(item, "drinkable")),
        ("wear", act.flag(item, "wearable")),
        ("wield", act.flag(item, "wieldable")),
        ("unlock", act.has(item, Flag::Locked)),
        ("open", is_shut),
        ("enter", act.kind(item) == Some(Kind::Door) || act.has(item, Flag::Enterable)),
        ("read", act.flag(item, "text")),
    ];
    purposes.into_iter().find(|&(_, applies)| applies).map(|(name, _)| name)
}

/// For a verb that does as another does, unless it is hooked.
pub(super) fn pass_to(act: &mut Act<'_>, name: &str) -> Outcome {
    let (actor, item) = (act.actor(), act.entity("item")?);
    act.perform(Action::new(actor, name).with("item", item))
}

pub(super) fn search(act: &mut Act<'_>) -> Outcome {
    if act.slot("item").is_nil() { gesture(act, "search") } else { pass_to(act, "examine") }
}

pub(super) fn show(act: &mut Act<'_>) -> Outcome {
    let to = act.entity("to")?;
    if !act.kind(to).is_some_and(Kind::is_person) {
        return act.refuse(Message::key("show.not_person"));
    }
    act.speak(&act.onlookers()?, Message::key("show.done"))
}
