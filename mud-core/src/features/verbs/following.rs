//! `follow`, `unfollow` and `shake_off`, and going after a leader.

use crate::text::style;
use crate::{Act, Action, Entity, Flag, Game, Halt, Kind, Message, Outcome, Str, Value};

const FOLLOWING: &str = Flag::Following.name();
/// Each follower's move is part of their leader's, and actions nest only so deep. Past this, the rest go afterwards.
const LONGEST_NESTED: usize = 8;

pub(super) fn follow(act: &mut Act<'_>) -> Outcome {
    let (actor, leader) = (act.actor(), act.entity("to")?);
    let refusal = match () {
        () if leader == actor => return act.perform(Action::new(actor, "unfollow")),
        () if !act.kind(leader).is_some_and(Kind::is_person) => "follow.not_person",
        () if act.get(actor, FOLLOWING) == leader.into() => "follow.already",
        () => {
            act.set(actor, FOLLOWING, leader)?;
            return act.tell(Message::key("follow.done"));
        }
    };
    act.refuse(Message::key(refusal))
}

pub(super) fn unfollow(act: &mut Act<'_>) -> Outcome {
    let actor = act.actor();
    let Some(leader) = act.get(actor, FOLLOWING).as_entity().filter(|&leader| act.exists(leader)) else {
        return act.refuse(Message::key("unfollow.nobody"));
    };
    act.set(actor, FOLLOWING, Value::Nil)?;
    act.tell(Message::key("unfollow.done").with("to", leader))
}

/// With nobody named, it is each follower in the room, so it also works in the dark.
pub(super) fn shake_off(act: &mut Act<'_>) -> Outcome {
    let actor = act.actor();
    let Some(follower) = act.slot("to").as_entity() else {
        let followers = Vec::from_iter(act.followers(act.here()?, actor));
        if followers.is_empty() {
            return act.refuse(Message::key("shake_off.nobody"));
        }
        return followers
            .into_iter()
            .try_for_each(|to| act.perform(Action::new(actor, "shake_off").with("to", to)));
    };
    if act.get(follower, FOLLOWING) != actor.into() {
        return act.refuse(Message::key("shake_off.not_following"));
    }
    act.set(follower, FOLLOWING, Value::Nil)?;
    act.tell(Message::key("shake_off.done"))
}

/// Has the actor's followers go the same way. A ring of followers ends, since nobody follows while leading.
pub(super) fn lead(act: &mut Act<'_>, followers: Vec<Entity>, from: Entity, direction: &Str) -> Outcome {
    let leader = act.actor();
    if act.procession.leaders.len() >= LONGEST_NESTED {
        let tail = followers.into_iter().map(|follower| (follower, leader, from, direction.clone()));
        act.procession.waiting.extend(tail);
        return Ok(());
    }
    act.procession.leaders.push(leader);
    let mut outcome = followers
        .into_iter()
        .try_for_each(|follower| go_after(act, follower, leader, from, direction.clone()));
    while act.procession.leaders.len() == 1
        && let Some((follower, leader, from, direction)) = act.procession.waiting.pop_front()
    {
        outcome = outcome.and_then(|()| go_after(act, follower, leader, from, direction));
    }
    act.procession.leaders.pop();
    outcome
}

/// A follower who cannot come is left behind, and does not hold up the leader.
fn go_after(game: &mut Game, follower: Entity, leader: Entity, from: Entity, direction: Str) -> Outcome {
    let is_free = !game.has(follower, Flag::Ended) && !game.procession.leaders.contains(&follower);
    if game.room(follower) != Some(from) || !game.exists(follower) || !is_free {
        return Ok(());
    }
    if game.kind(leader) == Some(Kind::Player) && !game.may_approach(follower, leader) {
        game.set(follower, FOLLOWING, Value::Nil)?;
        return Ok(
            game.hint(follower, Message::key("unfollow.done").with("actor", follower).with("to", leader))?
        );
    }
    let waiting = game.procession.waiting.len();
    let outcome = game.on_behalf_of(follower, |game| {
        game.hint(follower, Message::key("follow.moving").with("to", leader))?;
        game.perform(Action::new(follower, "go").with("direction", direction))
    });
    match outcome {
        Err(Halt::Refused(why)) => {
            game.procession.waiting.truncate(waiting);
            let message = Message::key("follow.cannot").with("to", leader).with("text", &*why);
            Ok(game.deliver_one(follower, &message.style(style::REFUSAL))?)
        }
        Err(Halt::Stopped) => Ok(()),
        other => other,
    }
}
