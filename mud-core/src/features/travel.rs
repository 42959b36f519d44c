//! Walking a route, a step at a time. It is a note and a timer, so it goes on after a reload or restart.

use foldhash::HashSet;
use std::sync::OnceLock;
use std::time::Duration;

use crate::base::words;
use crate::features::paths::{Goal, Search, cost, key_to};
use crate::text::style;
use crate::world::Node;
use crate::{
    Action, Entity, Fault, Flag, Game, Halt, Kind, Message, Note, Outcome, RulesBuilder, Str, Table, Value,
    World,
};

/// The note that holds the directions, with spaces between them; and the timer for the next step.
const ROUTE: Note<Str> = Note::new(Flag::Busy.name());
/// The time for a step that costs 1, unless the walker has a `pace`.
const PACE: Duration = Duration::from_millis(400);
/// The steps of budget that finding a route may take: enough to cross a million cells, in about 20 ms.
const MAX_SEARCH: u64 = 520_000;

/// Where someone wants to go.
#[derive(Debug, Clone, Copy)]
pub enum Destination<'a> {
    /// A room or cell, or where a thing is.
    Place(Entity),
    /// The nearest room or tile that these words name.
    Named(&'a str),
}

/// The words of each room's name, found when they are first needed.
#[derive(Default)]
struct PlaceNames(OnceLock<HashSet<Vec<Str>>>);

pub(super) fn add_to(rules: &mut RulesBuilder) {
    let extensions = rules.extensions();
    extensions.data_mut::<PlaceNames>();
    extensions.timers.push((ROUTE.name(), travel_on));
    extensions.interrupted.push(|game, walker| end(game, walker, "travel.stopped"));
    extensions.leaving.push(|game, player| Ok(stop_travelling(game, player).map(drop)?));
}

/// Sets someone walking by the cheapest way, and takes the first step. It is refused if they know no way there.
/// They stop when a step is refused, when they are moved, or when they type another command.
pub fn travel(game: &mut Game, walker: Entity, destination: Destination<'_>) -> Outcome {
    let here = game.room(walker).ok_or_else(|| Fault::new("the traveller is not in the game"))?;
    let typed = if let Destination::Named(name) = destination { name } else { "" };
    let is_named = namer(game, typed);
    let goal = match destination {
        Destination::Named(_) => Goal::Any(&is_named),
        Destination::Place(place) => Goal::Place(game.room(place).unwrap_or(place)),
    };
    let mut search = Search::new(goal, Some(walker));
    (search.avoids_uncharted, search.max_steps) = (game.kind(walker) == Some(Kind::Player), MAX_SEARCH);
    let key = match search.cheapest(game, here)? {
        Some(way) if !way.is_empty() => {
            game.set_note(walker, ROUTE, Str::from(way.join(" ")))?;
            return take_step(game, walker, 0);
        }
        Some(_) => "travel.here",
        None if search.has_given_up() => "travel.far",
        None => "travel.unknown",
    };
    game.refuse(Message::key(key).with("actor", walker))
}

/// Stops someone travelling, and says whether they were.
pub fn stop_travelling(game: &mut Game, walker: Entity) -> Result<bool, Fault> {
    let was_travelling = game.has(walker, Flag::Busy);
    if was_travelling {
        game.cancel(walker, ROUTE.name());
        game.set_note(walker, ROUTE, None)?;
    }
    Ok(was_travelling)
}

/// A whole name is preferred to part of one, however much further away it is.
fn namer(game: &Game, typed: &str) -> impl Fn(&World, &Node) -> bool + use<> {
    let articles = game.rules.message("words.articles").split('|').map(Str::from).collect::<Vec<_>>();
    let words_of =
        move |name: &str| words(name).into_iter().filter(|word| !articles.contains(word)).collect::<Vec<_>>();
    let wanted = words_of(typed);
    // Splitting every name into words would take ten times as long as the search.
    let longest = wanted.iter().max_by_key(|word| word.len()).cloned().unwrap_or_default();
    let may_hold = move |name: &str| {
        let (name, word) = (name.as_bytes(), longest.as_bytes());
        !word.is_empty()
            && (!name.is_ascii() || name.windows(word.len()).any(|part| part.eq_ignore_ascii_case(word)))
    };
    let places = game.rules.defs.iter().filter(|def| def.kind == Kind::Room);
    let PlaceNames(names) = game.rules.extensions.data();
    let names = names.get_or_init(|| places.map(|def| words_of(&def.name)).collect());
    let is_whole = names.contains(&wanted);
    move |world, node| {
        let aliases = world.prop_of(node, "aliases").as_table().into_iter().flat_map(Table::values);
        let names = [world.name_of(node)].into_iter().chain(aliases.filter_map(Value::as_str));
        let mut names = names.filter(|name| may_hold(name)).map(&words_of);
        names
            .any(|name| if is_whole { name == wanted } else { wanted.iter().all(|word| name.contains(word)) })
    }
}

/// Runs the timer. Its arguments are how much of the route is done, and where that should have led.
fn travel_on(game: &mut Game, walker: Entity, args: &[Value]) -> Outcome {
    let done = args.first().and_then(Value::as_int).unwrap_or(0) as usize;
    let is_on_course =
        args.get(1).and_then(Value::as_entity) == game.room(walker) && !game.has(walker, Flag::Ended);
    let why = match is_on_course.then(|| game.on_behalf_of(walker, |game| take_step(game, walker, done))) {
        Some(Ok(())) => return Ok(()),
        Some(Err(Halt::Refused(why))) => why.to_string(),
        Some(Err(Halt::Fault(fault))) => {
            game.report(fault);
            String::new()
        }
        Some(Err(Halt::Stopped)) | None => String::new(),
    };
    game.tell(walker, Message::plain(&why).style(style::REFUSAL))?;
    end(game, walker, "travel.stopped")
}

/// Stops someone travelling, and tells them.
fn end(game: &mut Game, walker: Entity, key: &str) -> Outcome {
    if stop_travelling(game, walker)? {
        game.deliver_one(walker, &Message::key(key).with("actor", walker).style(style::HINT))?;
    }
    Ok(())
}

fn take_step(game: &mut Game, walker: Entity, done: usize) -> Outcome {
    if game.must_answer(walker) {
        return end(game, walker, "travel.stopped");
    }
    let route = game.note(walker, ROUTE).cloned();
    let left = route.as_ref().and_then(|route| route.get(done..)).unwrap_or_default();
    let (direction, rest) = left.split_once(' ').unwrap_or((left, ""));
    let exit = game.room(walker).and_then(|here| game.exit(here, direction)).map(|exit| (exit.to, exit.door));
    if let Some((_, Some(door))) = exit
        && game.has(door, Flag::Locked)
        && key_to(game, walker, door).is_some()
    {
        game.perform(Action::new(walker, "unlock").with("item", door))?;
    }
    match game.perform(Action::new(walker, "go").with("direction", direction)) {
        Ok(()) | Err(Halt::Stopped) => {}
        Err(other) => return Err(other),
    }
    // A hook may have halted them, or sent them elsewhere.
    let here = game.room(walker).filter(|&here| Some(here) == exit.map(|(to, _)| to));
    match here {
        _ if !game.exists(walker) || game.note(walker, ROUTE) != route.as_ref() => Ok(()),
        None => end(game, walker, "travel.stopped"),
        Some(_) if rest.is_empty() => end(game, walker, "travel.arrived"),
        Some(here) => {
            let pace = game.get(walker, "pace");
            let pace = if pace.is_nil() { PACE } else { pace.to_duration()? };
            let done = (done + direction.len() + 1) as i64;
            let delay = pace.saturating_mul(cost(game, here));
            Ok(game.start_timer(walker, delay, false, ROUTE.name(), &[done.into(), here.into()])?)
        }
    }
}
