//! Looking along a way out, and going back.

use super::looking::need_light;
use super::trying::pass_to;
use crate::features::travel::{Destination, travel};
use crate::game::scenery::known_exits;
use crate::perception::{has_seen, way_to};
use crate::rules::Lookup;
use crate::{Act, Action, Kind, Message, Outcome, Str};

/// A room is named only to one who has been there.
pub(super) fn look_toward(act: &mut Act<'_>) -> Outcome {
    let (actor, direction) = (act.actor(), act.text("direction")?);
    let direction = act.rules().exit_name(&direction)?;
    let label = Str::from(act.rules().direction_label(&direction));
    let exits = known_exits(act, actor);
    let exit = exits
        .iter()
        .find(|exit| exit.direction == direction)
        .map(|exit| (Some(exit.to).filter(|_| !exit.is_computed), exit.door));
    // A secret exit's name must get the same reply as any other word.
    if exit.is_none() && !act.rules().is_compass(&direction) {
        return act.refuse(Message::key("parse.unseen").with("words", &direction));
    }
    need_light(act)?;
    let message = match exit {
        Some((_, Some(door))) if !act.is_open(door) => Message::key("examine.closed").with("item", door),
        Some((Some(to), _)) if has_seen(act, actor, to) => Message::key("look_toward.known").with("to", to),
        Some(_) => Message::key("look_toward.unknown"),
        None => Message::key("look_toward.nothing"),
    };
    act.reply(message.with("direction", &label))
}

pub(super) fn look_through(act: &mut Act<'_>) -> Outcome {
    let (actor, item) = (act.actor(), act.entity("item")?);
    match way_to(act, actor, item).filter(|_| act.kind(item) == Some(Kind::Door)).map(Str::from) {
        Some(way) => {
            act.action().set("direction", way);
            look_toward(act)
        }
        None => pass_to(act, "examine"),
    }
}

/// One can feel one's way back in the dark.
pub(super) fn go_back(act: &mut Act<'_>) -> Outcome {
    let (actor, here) = (act.actor(), act.here()?);
    let Some(before) = act.previous_room(actor) else { return act.refuse(Message::key("go_back.nowhere")) };
    let exit = act.exits(here).find(|exit| exit.to == before && !exit.hidden);
    match exit.map(|exit| Str::from(exit.direction)) {
        Some(way) => act.perform(Action::new(actor, "go").with("direction", way)),
        None => travel(act, actor, Destination::Place(before)),
    }
}
