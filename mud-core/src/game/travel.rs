//! Walking a route, a step at a time. It is a note and a timer, so it goes on after a reload or restart.

use std::time::Duration;

use crate::space::{Goal, Search};
use crate::text::style;
use crate::world::Node;
use crate::{Action, Entity, Fault, Flag, Game, Halt, Kind, Message, Outcome, Str, Value, World};

/// The note that holds the directions, with spaces between them; and the timer for the next step.
pub(super) const ROUTE: &str = Flag::Travelling.name();
/// The time for a step that costs 1, unless the walker has a `pace`.
const PACE: Duration = Duration::from_millis(400);
/// The steps of budget that finding a route may take: enough to cross a million cells, in about 20 ms.
const PATIENCE: u64 = 520_000;

/// Where someone wants to go.
#[derive(Debug, Clone, Copy)]
pub enum Destination<'a> {
    /// A room or cell, or where a thing is.
    Place(Entity),
    /// The nearest room or tile that these words name.
    Named(&'a str),
}

impl Game {
    /// Sets someone walking by the cheapest way, and takes the first step. It is refused if they know no way there.
    /// They stop when a step is refused, when they are moved, or when they type another command.
    pub fn travel(&mut self, walker: Entity, destination: Destination<'_>) -> Outcome {
        let here = self.room(walker).ok_or_else(|| Fault::new("the traveller is not in the game"))?;
        let typed = if let Destination::Named(name) = destination { name } else { "" };
        let is_named = self.namer(typed);
        let goal = match destination {
            Destination::Named(_) => Goal::Any(&is_named),
            Destination::Place(place) => Goal::Place(self.room(place).unwrap_or(place)),
        };
        let mut search = Search::new(goal, Some(walker));
        (search.is_wary, search.patience) = (self.kind(walker) == Some(Kind::Player), PATIENCE);
        let key = match search.cheapest(self, here)? {
            Some(way) if !way.is_empty() => {
                self.set_note(walker, ROUTE, way.join(" "))?;
                return self.step(walker, 0);
            }
            Some(_) => "travel.here",
            None if search.has_given_up() => "travel.far",
            None => "travel.unknown",
        };
        self.refuse(Message::key(key).with("actor", walker))
    }

    /// Stops someone travelling, and says whether they were.
    pub fn halt(&mut self, walker: Entity) -> Result<bool, Fault> {
        let was_travelling = self.has(walker, Flag::Travelling);
        if was_travelling {
            self.cancel(walker, ROUTE);
            self.set_note(walker, ROUTE, Value::Nil)?;
        }
        Ok(was_travelling)
    }

    /// A whole name is preferred to part of one, however much further away it is.
    fn namer(&self, typed: &str) -> impl Fn(&World, &Node) -> bool + use<> {
        let articles = self.rules.message("words.articles").split('|').map(Str::from).collect::<Vec<_>>();
        let words_of = move |name: &str| {
            crate::text::words(name).into_iter().filter(|word| !articles.contains(word)).collect::<Vec<_>>()
        };
        let wanted = words_of(typed);
        // Splitting every name into words would take ten times as long as the search.
        let longest = wanted.iter().max_by_key(|word| word.len()).cloned().unwrap_or_default();
        let may_hold = move |name: &str| {
            let (name, word) = (name.as_bytes(), longest.as_bytes());
            !word.is_empty()
                && (!name.is_ascii() || name.windows(word.len()).any(|part| part.eq_ignore_ascii_case(word)))
        };
        let places = self.rules.defs.iter().filter(|def| def.kind == Kind::Room);
        let names = self.rules.place_names.get_or_init(|| places.map(|def| words_of(&def.name)).collect());
        let is_whole = names.contains(&wanted);
        move |world, node| {
            let aliases =
                world.prop_of(node, "aliases").as_table().into_iter().flat_map(|list| list.values());
            let mut names = [world.name_of(node)].into_iter().chain(aliases.filter_map(Value::as_str));
            names.any(|name| {
                may_hold(name) && {
                    let words = words_of(name);
                    if is_whole { words == wanted } else { wanted.iter().all(|word| words.contains(word)) }
                }
            })
        }
    }

    /// Runs the timer. Its arguments are how much of the route is done, and where that should have led.
    pub(super) fn travel_on(&mut self, walker: Entity, args: &[Value]) -> Outcome {
        let done = args.first().and_then(Value::as_int).unwrap_or(0) as usize;
        let is_on_course =
            args.get(1).and_then(Value::as_entity) == self.room(walker) && !self.has(walker, Flag::Ended);
        let why = match is_on_course.then(|| self.on_behalf_of(walker, |game| game.step(walker, done))) {
            Some(Ok(())) => return Ok(()),
            Some(Err(Halt::Refused(why))) => why,
            Some(Err(Halt::Fault(fault))) => {
                self.report(fault);
                String::new()
            }
            Some(Err(Halt::Stopped)) | None => String::new(),
        };
        self.tell(walker, Message::plain(&why).style(style::REFUSAL))?;
        self.interrupt(walker)
    }

    /// Stops someone travelling, and tells them.
    pub(crate) fn interrupt(&mut self, walker: Entity) -> Outcome {
        if self.halt(walker)? {
            self.deliver_one(
                walker,
                &Message::key("travel.stopped").with("actor", walker).style(style::HINT),
            )?;
        }
        Ok(())
    }

    fn step(&mut self, walker: Entity, done: usize) -> Outcome {
        let route = self.note(walker, ROUTE).clone();
        let left = route.as_str().and_then(|route| route.get(done..)).unwrap_or_default();
        let (direction, rest) = left.split_once(' ').unwrap_or((left, ""));
        let exit =
            self.room(walker).and_then(|here| self.exit(here, direction)).map(|exit| (exit.to, exit.door));
        if let Some((_, Some(door))) = exit
            && self.has(door, Flag::Locked)
            && self.key_to(walker, door).is_some()
        {
            self.must(Action::new(walker, "unlock").with("item", door))?;
        }
        match self.must(Action::new(walker, "go").with("direction", direction)) {
            Ok(()) | Err(Halt::Stopped) => {}
            Err(other) => return Err(other),
        }
        // A hook may have halted them, or sent them elsewhere.
        let here = self.room(walker).filter(|&here| Some(here) == exit.map(|(to, _)| to));
        match here {
            _ if !self.exists(walker) || *self.note(walker, ROUTE) != route => Ok(()),
            None => self.interrupt(walker),
            Some(_) if rest.is_empty() => {
                self.halt(walker)?;
                Ok(self.deliver_one(
                    walker,
                    &Message::key("travel.arrived").with("actor", walker).style(style::HINT),
                )?)
            }
            Some(here) => {
                let pace = Some(self.get(walker, "pace"))
                    .filter(|pace| !pace.is_nil())
                    .map_or(Ok(PACE), |pace| pace.to_duration())?;
                let done = (done + direction.len() + 1) as i64;
                let delay = pace.saturating_mul(self.cost(here));
                Ok(self.start_timer(walker, delay, false, ROUTE, &[done.into(), here.into()])?)
            }
        }
    }
}
