//! `map`, `travel` and `stop`.

use crate::features::sketch::{View, sketch};
use crate::features::travel::{Destination, stop_travelling, travel};
use crate::perception::{has_seen, is_in_the_dark};
use crate::world::Exit;
use crate::{Act, Flag, Message, Outcome};

pub(super) fn map(act: &mut Act<'_>) -> Outcome {
    let (actor, here) = (act.actor(), act.here()?);
    if is_in_the_dark(act, actor) {
        return act.refuse(Message::key("look.dark"));
    }
    let picture = format!("{{#art}}{}{{/}}", sketch(act, actor, &View::default()).template());
    act.reply(&*picture)?;
    // For a screen reader, what lies each way.
    let way = |exit: Exit<'_>| {
        let shut = exit.door.filter(|&door| !act.has(door, Flag::Open));
        let what = shut.or(Some(exit.to).filter(|&to| !exit.is_computed && has_seen(act, actor, to)));
        (act.rules().direction_label(exit.direction).to_owned(), what)
    };
    let ways: Vec<_> = act.exits(here).filter(|exit| !exit.hidden).map(way).collect();
    act.reply(Message::key("map.from").with("room", here))?;
    ways.into_iter().try_for_each(|(way, what)| {
        let message =
            what.map_or(Message::key("map.unseen"), |what| Message::key("map.way").with("to", what));
        act.reply(message.with("direction", &*way))
    })
}

/// On a grid, two numbers name a cell.
pub(super) fn travel_to(act: &mut Act<'_>) -> Outcome {
    let (actor, here, topic) = (act.actor(), act.here()?, act.text("topic")?);
    let numbers: Option<Vec<u32>> =
        topic.split([',', '，', ' ']).filter(|part| !part.is_empty()).map(|part| part.parse().ok()).collect();
    let cell = match (numbers.as_deref(), act.position(here)) {
        (Some(&[x, y]), Some((grid, ..))) => act.cell(grid, x, y),
        _ => None,
    };
    travel(act, actor, cell.map_or(Destination::Named(&topic), Destination::Place))
}

pub(super) fn stop(act: &mut Act<'_>) -> Outcome {
    let actor = act.actor();
    match stop_travelling(act, actor)? {
        true => act.reply(Message::key("travel.stopped")),
        false => act.refuse(Message::key("halt.still")),
    }
}
