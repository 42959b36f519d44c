//! Who may go which way. `go`, and all that chooses a way for someone, ask here.

use crate::base::{Call, Fault, Function};
use crate::features::paths::key_to;
use crate::rules::Lookup;
use crate::world::{Exit, Node};
use crate::{Act, Action, Allow, Entity, Flag, Game, Halt, Kind, Message, Outcome, Str, Value, World};

const BAR_WAY: &str = "bar_way";

/// Refuses unless the room's guards, and the exit's own `allow`, let the actor leave this way.
#[inline]
pub(crate) fn require_exit(
    act: &mut Act<'_>,
    from: Entity,
    direction: &str,
    allow: Option<Allow>,
) -> Outcome {
    if act.has_ever(Flag::Guards) && guards(act, from).next().is_some() {
        let args = [act.actor().into(), direction.into()];
        for guard in Vec::from_iter(guards(act, from)) {
            act.call_for_effect(guard, BAR_WAY, &args)?;
        }
    }
    allow.map_or(Ok(()), |allow| act.require(&allow, from))
}

/// Where a computed exit takes this walker now, if anywhere. Its function may also refuse.
pub(crate) fn destination(
    game: &mut Game,
    walker: Entity,
    from: Entity,
    direction: &str,
) -> Outcome<Option<Entity>> {
    let Some(function) = game.passage(from, direction).and_then(|passage| passage.destination.clone()) else {
        return Ok(None);
    };
    let call = Call { this: Some(from), action: None, args: &[walker.into()] };
    let result = game.invoke_by(Function::evaluate, &function, call)?;
    let at_fault = |fault: Fault| fault.at(function.origin(), "");
    let place = match &result {
        Value::Nil | Value::Bool(false) => return Ok(None),
        Value::Text(id) => {
            let id = game.rules().resolve(id, game.area(from)).map_err(at_fault)?;
            // A room that has been destroyed is no destination.
            let Some(place) = game.the_near(id, from).map_err(at_fault)? else { return Ok(None) };
            Some(place)
        }
        other => other.as_entity(),
    };
    let room = place.map(|place| game.entrance(place)).filter(|&place| game.kind(place) == Some(Kind::Room));
    let why =
        || format!("the exit {direction} must lead to a room, its id or nil, not {}", game.show(&result));
    Ok(Some(room.ok_or_else(|| at_fault(Fault::new(why())))?))
}

/// Refuses unless the actor may be in the place.
#[inline]
pub(crate) fn require_entry(act: &mut Act<'_>, place: Entity) -> Outcome {
    if is_kept_out(act, act.actor(), place) {
        return act.refuse(Message::key("engine.forbidden"));
    }
    act.require_use(place)
}

/// An NPC that was put among rooms with `no_npcs` may go about them.
#[inline]
fn is_kept_out(world: &World, walker: Entity, place: Entity) -> bool {
    let is_closed = |place| world.node(place).is_some_and(|node| is_closed_to_npcs(world, node));
    world.kind(walker) == Some(Kind::Npc) && is_closed(place) && !world.room(walker).is_some_and(is_closed)
}

pub(crate) fn is_closed_to_npcs(world: &World, place: &Node) -> bool {
    world.prop_of(place, "no_npcs").is_true()
}

#[inline]
pub(crate) fn guards(world: &World, place: Entity) -> impl Iterator<Item = Entity> {
    let guards = world.tracked(place).filter(|node| node.has(Flag::Guards)).map(|node| node.entity);
    guards.filter(|&guard| world.has_method(guard, BAR_WAY))
}

/// Whether the guards, the exit and its door would let the walker by. It does not ask if the door can be opened.
pub(crate) fn may_leave(
    game: &mut Game,
    walker: Entity,
    from: Entity,
    direction: &str,
    door: Option<Entity>,
) -> Outcome<bool> {
    let allow = game.passage(from, direction).and_then(|passage| passage.allow.clone());
    let is_free = guards(game, from).next().is_none()
        && allow.is_none()
        && door.is_none_or(|door| !game.has(door, Flag::Allow));
    Ok(is_free
        || passes(game, walker, direction, |act| {
            require_exit(act, from, direction, allow)?;
            door.map_or(Ok(()), |door| act.require_use(door))
        })?)
}

pub(crate) fn may_enter(game: &mut Game, walker: Entity, place: Entity, direction: &str) -> Outcome<bool> {
    Ok(!is_kept_out(game, walker, place)
        && (!game.has(place, Flag::Allow) || passes(game, walker, direction, |act| act.require_use(place))?))
}

/// Whatever the asking changes or tells is undone.
fn passes(
    game: &mut Game,
    walker: Entity,
    direction: &str,
    test: impl FnOnce(&mut Act<'_>) -> Outcome,
) -> Outcome<bool> {
    let (mut action, mut has_passed) = (Action::new(walker, "go").with("direction", direction), false);
    let asked = game.attempt::<()>(|game| {
        match test(&mut Act::new(game, &mut action, None)) {
            Err(Halt::Fault(fault)) => return Err(fault.into()),
            outcome => has_passed = outcome.is_ok(),
        }
        Err(Halt::Refused("".into()))
    });
    if let Err(Halt::Fault(fault)) = asked { Err(fault.into()) } else { Ok(has_passed) }
}

/// The exits of a room that are neither hidden nor shut, and where they lead. With a walker, only those that they may
/// take.
pub fn ways_out(game: &mut Game, room: Entity, walker: Option<Entity>) -> Outcome<Vec<(Str, Entity)>> {
    let is_clear = |exit: &Exit<'_>| !exit.hidden && exit.door.is_none_or(|door| game.is_open(door));
    let clear = game
        .exits(room)
        .filter(is_clear)
        .map(|exit| (Str::from(exit.direction), exit.to, exit.door, exit.is_computed));
    let mut ways = Vec::new();
    for (direction, mut to, door, is_computed) in Vec::from_iter(clear) {
        if let Some(walker) = walker.filter(|_| is_computed) {
            let mut found = None;
            passes(game, walker, &direction, |act| {
                destination(act, walker, room, &direction).map(|to| found = to)
            })?;
            let Some(found) = found else { continue };
            to = found;
        }
        let may_go = |game: &mut Game, walker| -> Outcome<bool> {
            Ok(may_leave(game, walker, room, &direction, door)? && may_enter(game, walker, to, &direction)?)
        };
        if walker.map_or(Ok(true), |walker| may_go(game, walker))? {
            ways.push((direction, to));
        }
    }
    Ok(ways)
}

/// Whether someone could get through a door, by opening it or with a key that they carry.
pub(crate) fn opens(world: &World, walker: Option<Entity>, door: Entity) -> bool {
    let has_key = || walker.is_some_and(|walker| key_to(world, walker, door).is_some());
    world.is_open(door)
        || world.get(door, "openable") != Value::Bool(false) && (!world.has(door, Flag::Locked) || has_key())
}
