//! `look`, `examine` and `inventory`.

use smallvec::SmallVec;

use crate::{Act, Entity, Fault, Kind, Message, Outcome, Value, style};

type List = SmallVec<[Entity; 8]>;

pub(super) fn look(act: &mut Act<'_>) -> Outcome {
    let (actor, room) = (act.actor(), act.here()?);
    act.reply(Message::key("look.title").with("room", room).style(style::TITLE))?;
    describe(act, room)?;
    let (mut people, mut things) = (List::new(), List::new());
    for thing in act.contents(room).filter(|&thing| thing != actor).chain(act.doors(room)) {
        if act.kind(thing).is_some_and(Kind::is_person) { &mut people } else { &mut things }.push(thing);
    }
    for (key, list) in [("look.things", things), ("look.people", people)] {
        if !list.is_empty() {
            act.reply(Message::key(key).with("things", &list[..]))?;
        }
    }
    act.reply(Message::key("look.exits").with("exits", crate::Arg::Exits(room)).style(style::EXITS))
}

pub(super) fn examine(act: &mut Act<'_>) -> Outcome {
    let item = act.entity("item")?;
    let described = describe(act, item)?;
    match act.kind(item) {
        Some(Kind::Door) if act.is_open(item) => act.reply(Message::key("examine.open")),
        Some(Kind::Door | Kind::Container) if !act.is_open(item) => act.reply(Message::key("examine.closed")),
        Some(Kind::Container) if act.contents(item).next().is_none() => {
            act.reply(Message::key("examine.empty"))
        }
        Some(Kind::Container | Kind::Item) if act.contents(item).next().is_some() => list_contents(act, item),
        _ if described => Ok(()),
        _ => act.reply(Message::key("examine.nothing")),
    }
}

pub(super) fn inventory(act: &mut Act<'_>) -> Outcome {
    let things: List = act.contents(act.actor()).collect();
    let key = if things.is_empty() { "inventory.empty" } else { "inventory.things" };
    act.reply(Message::key(key).with("things", &things[..]))?;
    let holders: List = act
        .in_view(act.actor())
        .filter(|&thing| act.contents(thing).next().is_some() && act.is_open(thing))
        .collect();
    holders.into_iter().try_for_each(|holder| list_contents(act, holder))
}

pub(super) fn list_contents(act: &mut Act<'_>, holder: Entity) -> Outcome {
    let things: List = act.contents(holder).collect();
    act.reply(Message::key("examine.contents").with("holder", holder).with("things", &things[..]))
}

/// Shows an entity's `desc`, and says whether it had one.
fn describe(act: &mut Act<'_>, entity: Entity) -> Outcome<bool> {
    let desc = match act.get(entity, "desc") {
        Value::Function(_) => {
            let viewer = act.actor();
            act.call(entity, "desc", &[viewer.into()])?
        }
        desc => desc,
    };
    match desc {
        Value::Text(text) => act.reply(Message::new(&text).with("self", entity)).map(|()| true),
        Value::Nil | Value::Bool(false) => Ok(false),
        other => {
            Err(Fault::new(format!("the `desc` of \"{}\" must give text, not {other}", act.name(entity)))
                .into())
        }
    }
}
