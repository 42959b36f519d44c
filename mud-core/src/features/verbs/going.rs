//! `go`, `enter`, `exit` and `follow`.

use smallvec::SmallVec;

use super::looking::on_or_in;
use crate::features::copies::private_destination;
use crate::perception::is_in_the_dark;
use crate::rules::Lookup;
use crate::text::style;
use crate::{Act, Action, Entity, Flag, Game, Halt, Kind, Message, Outcome, Str, Value};

pub(super) fn go(act: &mut Act<'_>) -> Outcome {
    let (actor, from) = (act.actor(), act.here()?);
    let direction = act.rules().exit_name(&act.text("direction")?)?;
    let exit = act.exit(from, &direction).map(|exit| (exit.to, exit.door));
    let seat = act.holder(actor).filter(|&holder| holder != from);
    let (allow, message, is_private) = act.passage(from, &direction).map_or((None, None, false), |passage| {
        (passage.allow.clone(), passage.message.clone(), passage.private)
    });
    if let Some(allow) = &allow {
        act.require(allow, from)?;
    }
    let (to, door) = match (exit, seat) {
        (_, Some(_)) if direction == "out" => return stand(act),
        (Some((to, door)), _) if door.is_none_or(|door| !act.has(door, Flag::Hidden)) => (to, door),
        (None, _) if let Some(message) = &message => return act.refuse(message.as_str()),
        _ => return act.refuse(Message::key("go.no_exit")),
    };
    let Some(to) = (if is_private { private_destination(act, actor, from, &direction)? } else { Some(to) })
    else {
        return act.refuse(Message::key("go.no_exit"));
    };
    act.require_use(to)?;
    if seat.is_some() {
        climb_out_to(act, from)?;
    }
    if let Some(door) = door {
        act.require_use(door)?;
        open_first(act, door)?;
    }
    if let Some(message) = &message {
        act.reply(message.as_str())?;
    }
    let (followers, mut left_behind) = (Vec::from_iter(act.followers(from, actor)), act.listeners(from));
    left_behind.retain(|&mut player| player != actor);
    if !left_behind.is_empty() {
        let label = Str::from(act.rules().direction_label(&direction));
        let key = if act.rules().is_compass(&direction) { "go.leaves" } else { "go.leaves_by" };
        act.tell_each(&left_behind, Message::key(key).with("direction", &label))?;
    }
    // Any light that the actor carries goes with them.
    let mut others = act.listeners(to);
    others.extend(left_behind);
    let before: SmallVec<[_; 8]> = others.iter().map(|&other| is_in_the_dark(act, other)).collect();
    act.move_and(actor, to, |game| arrive(game, actor, from, to))?;
    for (other, was_dark) in others.into_iter().zip(before).filter(|&(other, _)| other != actor) {
        if act.is_playing(other) && is_in_the_dark(act, other) != was_dark {
            act.show_light(other)?;
        }
    }
    followers.into_iter().try_for_each(|follower| lead(act, follower, from, &direction))
}

pub(super) fn enter(act: &mut Act<'_>) -> Outcome {
    let (actor, item, room) = (act.actor(), act.entity("item")?, act.here()?);
    let way = act.exits(room).find(|exit| exit.door == Some(item)).map(|exit| Str::from(exit.direction));
    if let Some(way) = way {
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

/// `exit` with nothing named. Like [`stand`], it names the seat, so that the seat's hooks run.
pub(super) fn leave(act: &mut Act<'_>) -> Outcome {
    let (actor, room) = (act.actor(), act.here()?);
    if act.holder(actor) == Some(room) && act.exit(room, "out").is_some() {
        return act.perform(Action::new(actor, "go").with("direction", "out"));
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

pub(super) fn follow(act: &mut Act<'_>) -> Outcome {
    let (actor, leader) = (act.actor(), act.entity("to")?);
    let refusal = match () {
        () if leader == actor => return act.perform(Action::new(actor, "unfollow")),
        () if !act.kind(leader).is_some_and(Kind::is_person) => "follow.not_person",
        () if act.get(actor, "following") == leader.into() => "follow.already",
        () => {
            act.set(actor, "following", leader)?;
            return act.tell(Message::key("follow.done"));
        }
    };
    act.refuse(Message::key(refusal))
}

pub(super) fn unfollow(act: &mut Act<'_>) -> Outcome {
    let actor = act.actor();
    let Some(leader) = act.get(actor, "following").as_entity().filter(|&leader| act.exists(leader)) else {
        return act.refuse(Message::key("unfollow.nobody"));
    };
    act.set(actor, "following", Value::Nil)?;
    act.tell(Message::key("unfollow.done").with("to", leader))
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

/// Told after the move, so that the others see by any light that is brought.
fn arrive(game: &mut Game, actor: Entity, from: Entity, to: Entity) -> Outcome {
    let mut waiting = game.listeners(to);
    waiting.retain(|&mut player| player != actor);
    if waiting.is_empty() {
        return game.show_room(actor);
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
    game.tell_each(&waiting, Message::key(key).with("actor", actor).with("direction", &label))?;
    game.show_room(actor)
}

/// A follower who cannot come is left behind, and does not hold up the leader.
fn lead(act: &mut Act<'_>, follower: Entity, from: Entity, direction: &Str) -> Outcome {
    if act.room(follower) != Some(from) || !act.exists(follower) || act.has(follower, Flag::Ended) {
        return Ok(());
    }
    let leader = act.actor();
    let outcome = act.on_behalf_of(follower, |game| {
        game.hint(follower, Message::key("follow.moving").with("to", leader))?;
        game.perform(Action::new(follower, "go").with("direction", direction.clone()))
    });
    match outcome {
        Err(Halt::Refused(why)) => act.tell_to(
            follower,
            Message::key("follow.cannot").with("to", leader).with("text", &*why).style(style::REFUSAL),
        ),
        Err(Halt::Stopped) => Ok(()),
        other => other,
    }
}
