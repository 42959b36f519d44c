//! `look`, `examine`, `read` and `inventory`.

use foldhash::HashMap;
use smallvec::SmallVec;

use crate::base::Call;
use crate::perception::{detail, in_view, is_in_the_dark, surroundings};
use crate::rules::Verb;
use crate::text::{Arg, style};
use crate::{Act, Entity, Fault, Flag, Kind, Message, Note, Outcome, Str, Value};

/// The player wants no description on coming back to a room.
const BRIEF: Note<bool> = Note::new("$brief");

type List = SmallVec<[Entity; 8]>;

pub(super) fn look(act: &mut Act<'_>) -> Outcome {
    let commands = &act.rules().commands;
    let is_hooked = |&id: &_| {
        let verb: &Verb = &commands.verbs[id];
        verb.is_a_display() && verb.hooked.contains(&true)
    };
    match commands.find("show_room").filter(is_hooked) {
        Some(command) => {
            let (actor, room) = (act.actor(), act.here()?);
            act.run_display(command, actor, room)
        }
        None => show_room(act),
    }
}

pub(super) fn show_room(act: &mut Act<'_>) -> Outcome {
    let actor = act.actor();
    let place = surroundings(act, actor).map_or_else(|| act.here(), Ok)?;
    if is_in_the_dark(act, actor) {
        act.reply(Message::key("look.dark_title").style(style::TITLE))?;
        return act.reply(Message::key("look.dark"));
    }
    act.reply(Message::key("look.title").with("room", place).style(style::TITLE))?;
    if act.returning != Some((actor, place)) || !act.has_note(actor, BRIEF) {
        show(act, place, "desc")?;
    }
    let seat = act.holder(actor).filter(|&holder| holder != place);
    if let Some(seat) = seat {
        act.reply(Message::key(on_or_in(act, seat, "look.on", "look.in")).with("item", seat))?;
    }
    let (mut people, mut things, mut holds_more) = (List::new(), List::new(), false);
    for thing in act.contents(place).chain(act.fixtures(place)).filter(|&thing| thing != actor) {
        holds_more = holds_more || shows_contents(act, thing);
        // What one rides has been named already.
        if is_listed(act, thing) && !(Some(thing) == seat && act.is_ridable(thing)) {
            if act.kind(thing).is_some_and(Kind::is_person) { &mut people } else { &mut things }.push(thing);
        }
    }
    list_present(act, things, "look.things")?;
    if holds_more {
        list_all_within(act, place)?;
    }
    list_present(act, people, "look.people")?;
    list_exits(act, place)
}

pub(super) fn set_brief(act: &mut Act<'_>, is_brief: bool) -> Outcome {
    let actor = act.actor();
    act.set_note(actor, BRIEF, is_brief.then_some(true))?;
    act.reply(Message::key(if is_brief { "brief.done" } else { "verbose.done" }))
}

/// Those with a `here` get that sentence, once for all that share it. The rest are named in one.
#[inline]
fn list_present(act: &mut Act<'_>, mut things: List, key: &str) -> Outcome {
    if things.iter().any(|&thing| act.has(thing, Flag::Here)) {
        let (mut sentences, mut seen) = (Vec::new(), HashMap::default());
        for thing in std::mem::take(&mut things) {
            let here = act.get(thing, "here");
            let Some(text) = description(act, thing, here)? else {
                things.push(thing);
                continue;
            };
            let index = *seen.entry((text.clone(), Str::from(act.name(thing)))).or_insert(sentences.len());
            match sentences.get_mut(index) {
                Some((_, _, count)) => *count += 1,
                None => sentences.push((thing, text, 1)),
            }
        }
        for (thing, mut text, count) in sentences {
            if count > 1 {
                text.push_str(&act.format(None, Message::key("parse.times").with("count", count))?);
            }
            act.reply(Message::new(&text).with("self", thing))?;
        }
    }
    if things.is_empty() { Ok(()) } else { act.reply(Message::key(key).with("things", &things[..])) }
}

pub(super) fn examine(act: &mut Act<'_>) -> Outcome {
    let (actor, item) = (act.actor(), act.entity("item")?);
    if act.kind(item) == Some(Kind::Room) {
        return act.show_room(actor);
    }
    need_light(act)?;
    let mut said = show(act, item, "desc")?;
    let is_empty = !act.contents(item).any(|thing| is_listed(act, thing));
    let state = match act.kind(item) {
        Some(Kind::Door) if act.is_open(item) => Some("examine.open"),
        Some(Kind::Door | Kind::Container) if !act.is_open(item) => Some("examine.closed"),
        Some(Kind::Container) if is_empty => Some("examine.empty"),
        _ => None,
    };
    let switch = act
        .has(item, Flag::Switchable)
        .then(|| if act.has(item, Flag::Active) { "examine.on" } else { "examine.off" });
    for key in [state, switch].into_iter().flatten() {
        said = act.reply(Message::key(key)).map(|()| true)?;
    }
    said |= list_contents(act, item)? | list_gear(act, item)?;
    if said || act.slot("has_more").is_true() { Ok(()) } else { act.reply(Message::key("examine.nothing")) }
}

pub(super) fn examine_detail(act: &mut Act<'_>) -> Outcome {
    let topic = act.text("topic")?;
    let Some((owner, key)) = detail(act, act.actor(), &topic).map(|(owner, key)| (owner, Str::from(key)))
    else {
        return act.refuse(Message::key("parse.unseen").with("words", &topic));
    };
    let detail = act.get_at(owner, "details", &[key.into()]);
    show_value(act, owner, detail).map(drop)
}

pub(super) fn exits(act: &mut Act<'_>) -> Outcome {
    need_light(act)?;
    let room = act.here()?;
    list_exits(act, room)
}

#[inline]
fn list_exits(act: &mut Act<'_>, place: Entity) -> Outcome {
    act.reply(Message::key("look.exits").with("exits", Arg::Exits(place)).style(style::EXITS))
}

pub(super) fn read(act: &mut Act<'_>) -> Outcome {
    let item = act.entity("item")?;
    need_light(act)?;
    if show(act, item, "text")? || show(act, item, "desc")? {
        Ok(())
    } else {
        act.refuse(Message::key("read.nothing"))
    }
}

pub(super) fn inventory(act: &mut Act<'_>) -> Outcome {
    let actor = act.actor();
    let is_loose = |&thing: &Entity| {
        ![Flag::Worn, Flag::Wielded, Flag::Hidden].into_iter().any(|flag| act.has(thing, flag))
    };
    let things: List = act.contents(actor).filter(is_loose).collect();
    if !things.is_empty() {
        act.reply(Message::key("inventory.things").with("things", &things[..]))?;
    }
    if !list_gear(act, actor)? && things.is_empty() {
        return act.reply(Message::key("inventory.empty"));
    }
    list_all_within(act, actor)
}

/// Says what can be seen in or on a holder, if anything, and whether there was.
pub(super) fn list_contents(act: &mut Act<'_>, holder: Entity) -> Outcome<bool> {
    let actor = act.actor();
    let things: List =
        act.contents(holder).filter(|&thing| thing != actor && is_listed(act, thing)).collect();
    let is_anothers =
        act.holder(holder).is_some_and(|it| it != actor && act.kind(it).is_some_and(Kind::is_person));
    let is_unlit = || is_in_the_dark(act, actor) && !act.holds(actor, holder);
    if things.is_empty() || !act.is_see_through(holder) || is_anothers || is_unlit() {
        return Ok(false);
    }
    let key = on_or_in(act, holder, "examine.supports", "examine.contents");
    act.reply(Message::key(key).with("holder", holder).with("things", &things[..])).map(|()| true)
}

pub(super) fn on_or_in<'k>(act: &Act<'_>, holder: Entity, on: &'k str, inside: &'k str) -> &'k str {
    if is_stood_on(act, holder) { on } else { inside }
}

/// A supporter, or a mount.
pub(super) fn is_stood_on(act: &Act<'_>, holder: Entity) -> bool {
    act.has(holder, Flag::Supporter) || act.kind(holder) == Some(Kind::Npc) && act.is_ridable(holder)
}

fn list_all_within(act: &mut Act<'_>, place: Entity) -> Outcome {
    let holders: List = in_view(act, place).filter(|&thing| shows_contents(act, thing)).collect();
    holders.into_iter().try_for_each(|holder| list_contents(act, holder).map(drop))
}

fn list_gear(act: &mut Act<'_>, person: Entity) -> Outcome<bool> {
    let mut any = false;
    for (flag, key) in [(Flag::Worn, "examine.wearing"), (Flag::Wielded, "examine.wielding")] {
        let is_shown = |&thing: &Entity| act.has(thing, flag) && !act.has(thing, Flag::Hidden);
        let things: List = act.contents(person).filter(is_shown).collect();
        if !things.is_empty() && act.kind(person).is_some_and(Kind::is_person) {
            act.reply(Message::key(key).with("item", person).with("things", &things[..]))?;
            any = true;
        }
    }
    Ok(any)
}

#[inline(always)]
fn is_listed(act: &Act<'_>, thing: Entity) -> bool {
    !act.has(thing, Flag::Scenery) && !act.has(thing, Flag::Hidden)
}

#[inline(always)]
fn shows_contents(act: &Act<'_>, thing: Entity) -> bool {
    act.contents(thing).next().is_some() && act.is_see_through(thing)
}

pub(super) fn need_light(act: &mut Act<'_>) -> Outcome {
    if is_in_the_dark(act, act.actor()) { act.refuse(Message::key("examine.dark")) } else { Ok(()) }
}

/// Shows a property that is a template, or a function of the viewer that returns one. Says whether there was any.
#[inline]
fn show(act: &mut Act<'_>, entity: Entity, property: &str) -> Outcome<bool> {
    let value = act.get(entity, property);
    show_value(act, entity, value)
}

fn show_value(act: &mut Act<'_>, entity: Entity, value: Value) -> Outcome<bool> {
    let Some(text) = description(act, entity, value)? else { return Ok(false) };
    act.reply(Message::new(&text).with("self", entity)).map(|()| true)
}

#[inline]
fn description(act: &mut Act<'_>, entity: Entity, mut value: Value) -> Outcome<Option<Str>> {
    if let Value::Function(function) = &value {
        let viewer = [act.actor().into()];
        value = act.invoke(function, Call { this: Some(entity), action: None, args: &viewer })?;
    }
    match value {
        Value::Text(text) => Ok(Some(text)),
        Value::Nil | Value::Bool(false) => Ok(None),
        other => {
            Err(Fault::new(format!("a description of \"{}\" must be text, not {other}", act.name(entity)))
                .into())
        }
    }
}
