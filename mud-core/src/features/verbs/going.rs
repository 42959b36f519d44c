//! `go`, `enter` and `exit`.

use smallvec::SmallVec;

use super::following::lead;
use super::looking::on_or_in;
use super::riding::Ride;
use crate::base::words;
use crate::features::copies::private_destination;
use crate::features::ways::{destination, require_entry, require_exit};
use crate::game::scenery::{Scenery, is_one_of, known_exits};
use crate::perception::{is_concealed, is_in_the_dark};
use crate::rules::Lookup;
use crate::{Act, Action, Entity, Flag, Game, Halt, Message, Outcome, Str};

pub(super) fn go(act: &mut Act<'_>) -> Outcome {
    let (actor, from) = (act.actor(), act.here()?);
    let direction = act.rules().exit_name(&act.text("direction")?)?;
    let exit = act.exit(from, &direction).map(|exit| (exit.to, exit.door, exit.is_computed));
    let seat = act.holder(actor).filter(|&holder| holder != from);
    let (allow, message, is_private) = act.passage(from, &direction).map_or((None, None, false), |passage| {
        (passage.allow.clone(), passage.message.clone(), passage.private)
    });
    require_exit(act, from, &direction, allow)?;
    let (to, door, is_computed) = match (exit, seat) {
        (_, Some(_)) if direction == "out" => return stand(act),
        (Some(exit), _) if exit.1.is_none_or(|door| !act.has(door, Flag::Hidden)) => exit,
        (None, _) if let Some(message) = &message => return act.refuse(message.as_str()),
        _ => return act.refuse(Message::key("go.no_exit")),
    };
    let to = match () {
        () if is_computed => destination(act, actor, from, &direction)?,
        () if is_private => private_destination(act, actor, from, &direction)?,
        () => Some(to),
    };
    let Some(to) = to else { return act.refuse(Message::key("go.no_exit")) };
    require_entry(act, to)?;
    let vehicle = seat.and_then(|_| act.vehicle_of(actor));
    if seat.is_some() && vehicle.is_none() {
        climb_out_to(act, from)?;
    }
    let vehicle = vehicle.or(Some(actor).filter(|&actor| act.is_ridable(actor)));
    let ride = vehicle.map(|vehicle| Ride { vehicle, from, to, direction: &direction, door });
    ride.iter().try_for_each(|ride| ride.require_all(act))?;
    if let Some(door) = door {
        act.require_use(door)?;
        open_first(act, door)?;
    }
    if let Some(message) = &message {
        act.reply(message.as_str())?;
    }
    let followers = Vec::from_iter(act.followers(from, actor));
    depart(act, from, &direction, ride.as_ref())?;
    match ride {
        Some(ride) => ride.go(act, |game, riders| announce(game, actor, from, to, riders))?,
        None => act.move_and(actor, to, |game| {
            announce(game, actor, from, to, &[])?;
            game.show_room(actor)
        })?,
    }
    if followers.is_empty() { Ok(()) } else { lead(act, followers, from, &direction) }
}

pub(super) fn enter(act: &mut Act<'_>) -> Outcome {
    let (actor, item, room) = (act.actor(), act.entity("item")?, act.here()?);
    let way = act.exits(room).find(|exit| exit.door == Some(item)).map(|exit| Str::from(exit.direction));
    if let Some(way) = way {
        return act.perform(Action::new(actor, "go").with("direction", way));
    }
    if let Some(way) = way_through(act, item) {
        return act.perform(Action::new(actor, "go").with("direction", way));
    }
    let refusal = match () {
        () if act.holder(actor) == Some(item) => on_or_in(act, item, "enter.already_on", "enter.already_in"),
        () if act.holds(actor, item) => "enter.carried",
        () if !act.has(item, Flag::Enterable) || item == actor => "enter.cannot",
        () => {
            climb_out_to(act, item)?;
            open_first(act, item)?;
            act.require_room(actor, item)?;
            act.tell(Message::key(on_or_in(act, item, "enter.on", "enter.in")))?;
            return act.move_to(actor, item);
        }
    };
    act.refuse(Message::key(refusal))
}

/// The exit that a hut or a stair stands for, unless it was only to be sat on.
fn way_through(act: &mut Act<'_>, item: Entity) -> Option<Str> {
    let (actor, name) = (act.actor(), Str::from(act.name(item)));
    let is_sitting = act.verb().is_some_and(|verb| {
        act.rules().message("enter.sitting").split('|').any(|word| verb.starts_with(word))
    });
    let is_a_way = ["words.stairs", "words.buildings"].iter().any(|list| is_one_of(act, list, &words(&name)));
    let is_fixed = act.has(item, Flag::Scenery) || act.has(item, Flag::Fixed);
    if !is_a_way || !is_fixed || is_sitting || act.has(item, Flag::Enterable) {
        return None;
    }
    Scenery::around(act, actor).way_to(act, &name)
}

/// `exit` with nothing named. Like [`stand`], it names the seat, so that the seat's hooks run.
pub(super) fn leave(act: &mut Act<'_>) -> Outcome {
    let (actor, room) = (act.actor(), act.here()?);
    if act.holder(actor) == Some(room) && act.exit(room, "out").is_some() {
        return act.perform(Action::new(actor, "go").with("direction", "out"));
    }
    if let ([only], true) = (&known_exits(act, actor)[..], act.holder(actor) == Some(room)) {
        let go = Action::new(actor, "go").with("direction", only.direction);
        return act.perform(go);
    }
    stand(act)
}

pub(super) fn stand(act: &mut Act<'_>) -> Outcome {
    let (actor, room) = (act.actor(), act.here()?);
    match act.holder(actor).filter(|&holder| holder != room) {
        Some(seat) => act.perform(Action::new(actor, "exit").with("item", seat)),
        None => act.refuse(Message::key("exit.nothing")),
    }
}

pub(super) fn exit(act: &mut Act<'_>) -> Outcome {
    let (actor, seat) = (act.actor(), act.entity("item")?);
    let is_seated = act.holder(actor) == Some(seat) && seat != act.here()?;
    let Some(outside) = act.holder(seat).filter(|_| is_seated) else {
        return act.refuse(Message::key("exit.not_there"));
    };
    open_first(act, seat)?;
    act.tell(Message::key(on_or_in(act, seat, "exit.off", "exit.out")))?;
    act.move_to(actor, outside)
}

/// Leaves each seat or container that the goal is not inside.
fn climb_out_to(act: &mut Act<'_>, goal: Entity) -> Outcome {
    let (actor, room) = (act.actor(), act.here()?);
    while let Some(seat) =
        act.holder(actor).filter(|&seat| seat != room && seat != goal && !act.holds(seat, goal))
    {
        act.first(actor, "exit", seat)?;
        if act.holder(actor) == Some(seat) || act.room(actor) != Some(room) {
            return Err(Halt::Stopped);
        }
    }
    Ok(())
}

/// Opens a door or container that is in the way.
pub(super) fn open_first(act: &mut Act<'_>, item: Entity) -> Outcome {
    let actor = act.actor();
    if !act.is_open(item) {
        act.first(actor, "open", item)?;
    }
    // A hook may have done something else instead.
    if act.is_open(item) { Ok(()) } else { Err(Halt::Stopped) }
}

/// The other players in a room, less those from whom the walker is hidden.
#[inline]
pub(super) fn watchers(game: &Game, room: Entity, walker: Entity) -> SmallVec<[Entity; 8]> {
    if game.node(room).is_none_or(|room| room.tracked().iter().all(|&other| other == walker)) {
        return SmallVec::new();
    }
    let mut players = game.listeners(room);
    let hidden = game.node(walker).filter(|node| is_concealed(game, None, node));
    players.retain(|&mut player| {
        player != walker && !hidden.is_some_and(|node| is_concealed(game, Some(player), node))
    });
    players
}

/// Nobody reads the word of a hidden exit. In the dark one hears which way, but does not learn of a rope or ladder.
fn depart(act: &mut Act<'_>, from: Entity, direction: &str, ride: Option<&Ride<'_>>) -> Outcome {
    let mut watchers = watchers(act, from, act.actor());
    if watchers.is_empty() {
        return Ok(());
    }
    let (is_compass, label) =
        (act.rules().is_compass(direction), Str::from(act.rules().direction_label(direction)));
    let with_vehicle =
        |message| ride.iter().fold(message, |message: Message<'_>, ride| message.with("item", ride.vehicle));
    let is_secret = act.exit(from, direction).is_some_and(|exit| exit.hidden);
    if is_secret || !is_compass {
        let unseeing = Vec::from_iter(
            watchers.iter().copied().filter(|&player| is_secret || is_in_the_dark(act, player)),
        );
        watchers.retain(|player| unseeing.binary_search(player).is_err());
        let key = ride.and_then(|ride| ride.departure(act, false)).unwrap_or("go.leaves_unseen");
        act.tell_each(&unseeing, with_vehicle(Message::key(key)))?;
    }
    let key = if is_compass { "go.leaves" } else { "go.leaves_by" };
    let key = ride.and_then(|ride| ride.departure(act, true)).unwrap_or(key);
    act.tell_each(&watchers, with_vehicle(Message::key(key)).with("direction", &label))
}

/// Told after the move, so that the others see by any light that is brought.
fn announce(game: &mut Game, actor: Entity, from: Entity, to: Entity, riders: &[Entity]) -> Outcome {
    let mut waiting = watchers(game, to, actor);
    waiting.retain(|player| !riders.contains(player));
    if waiting.is_empty() {
        return Ok(());
    }
    let back = game
        .exits(to)
        .find(|exit| exit.to == from && !exit.hidden && game.rules().is_compass(exit.direction));
    let key = match back.map(|exit| exit.direction) {
        None | Some("in" | "out") => "go.arrives",
        Some("up") => "go.arrives_down",
        Some("down") => "go.arrives_up",
        Some(_) => "go.arrives_from",
    };
    let label = Str::from(back.map_or("", |exit| game.rules().direction_label(exit.direction)));
    Ok(game.tell_each(&waiting, Message::key(key).with("actor", actor).with("direction", &label))?)
}
