//! The world together with its rules' reactions: what game code is handed.

mod act;
mod candidates;
mod carrying;
mod clock;
mod consent;
mod error;
mod frames;
mod grids;
mod input;
#[cfg(feature = "bots")]
mod job;
mod keys;
mod menu;
mod outbox;
mod output;
mod pipeline;
mod presence;
mod probe;
mod prompts;
mod reach;
mod rehearsal;
pub(crate) mod scenery;
mod sight;
mod stock;
mod story;
mod telling;
mod things;
mod turns;

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

pub use act::Act;
pub use error::Error;
pub(crate) use frames::{CLIENTS, LAST_CLIENT, has_client};
pub use frames::{clients, newest_client};
pub(crate) use grids::{CORNER, corner_note};
pub use input::{MAX_COMMANDS, Typed, ends_draft, find_command, has_sound_draft, is_drafting};
pub(crate) use input::{Memories, Portion, aliases, awaiting_draft, draft, open_questions};
#[cfg(feature = "bots")]
pub use job::{Answer, Cause, Job, Limits, Runner, Trouble, Verdict};
pub use keys::{key_line, keys};
pub use menu::{Filter, Menu};
#[cfg(feature = "bots")]
pub(crate) use outbox::Item;
pub use output::{Output, Recipient};
pub use presence::check_name;
pub(crate) use probe::Probe;
pub(crate) use prompts::questions;
pub use prompts::{Answers, Lapse, Question};
pub(crate) use stock::STOCK;
pub(crate) use things::GONE;

use crate::base::{Action, Call, Entity, Fault, Function, Halt, Outcome, Role, Run, Str, Value, printable};
use crate::text::{Message, style};
use crate::world::{Mark, World, check_components};
use outbox::{Outbox, OutboxMark};

/// Hooks in one command that may overrun the budget and have it refilled for the next.
const FORGIVEN: u8 = 4;

/// Setting up a world may take this many commands' worth of budget at a time.
const SETUP_SCALE: u64 = 100;

/// A game in the middle of a transaction. It dereferences to the [`World`], and adds all that runs hooks or
/// tells players.
#[derive(derive_more::Debug)]
#[debug("Game {{ .. }}")]
pub struct Game {
    pub(crate) world: World,
    pub(crate) outbox: Outbox,
    /// Whose command is running, and so who reads a refusal.
    pub(crate) reader: Option<Entity>,
    pub(crate) memories: Memories,
    /// A player who is coming back into a room that they have seen, while that move is told.
    pub(crate) returning: Option<(Entity, Entity)>,
    forgiven: u8,
    is_trying: bool,
    /// Counts the actions that needed no consent. One of those waives it for any action that it is part of.
    waivers: u32,
    /// Those who are going after a leader now.
    pub(crate) procession: Procession,
    pub(crate) stats: Stats,
    pub(crate) probe: Option<Box<probe::Probe>>,
}

/// A line of followers on the move.
#[derive(Default)]
pub(crate) struct Procession {
    /// Those who are waiting for their followers to come, the first leader first.
    pub leaders: Vec<Entity>,
    /// The tail of a long line: each follower, their leader, the room that they must still be in, and the way.
    pub waiting: std::collections::VecDeque<(Entity, Entity, Entity, Str)>,
}

/// Counts of what has happened since the engine was made, for a host's metrics. They are not saved.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Stats {
    /// Commands that players typed.
    pub commands: u64,
    /// Of those, how many were refused, by action; under `""` for those that were not understood.
    pub refusals: BTreeMap<Str, u64>,
    /// Moves of a player into a room.
    pub room_changes: u64,
    /// Scripts that failed.
    pub faults: u64,
    /// The action or the timer's method that ran last, to say what was slow.
    pub last: Str,
}

impl Game {
    pub(crate) fn new(world: World) -> Self {
        Self {
            world,
            outbox: Default::default(),
            reader: None,
            memories: Default::default(),
            returning: None,
            forgiven: 0,
            is_trying: false,
            waivers: 0,
            procession: Default::default(),
            stats: Default::default(),
            probe: None,
        }
    }

    /// Runs `body` in a savepoint: if it is refused, fails or panics, all that it changed or told is undone.
    pub fn attempt<T>(&mut self, body: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        let mark = self.savepoint();
        let outcome = self.undoing_a_panic(mark, |game| game.deeper(body));
        self.settle(mark, &outcome);
        outcome
    }

    /// Like [`Game::attempt`], with any refusal worded for someone else than the player whose command it is.
    pub(crate) fn on_behalf_of<T>(
        &mut self,
        reader: Entity,
        body: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        let outer = self.reader.replace(reader);
        let outcome = self.attempt(body);
        self.reader = outer;
        outcome
    }

    /// Calls one of an entity's methods. It is a fault for a script's to return what is not plain data.
    pub fn call(&mut self, entity: Entity, method: &str, args: &[Value]) -> Outcome<Value> {
        self.call_by(Function::evaluate, entity, method, args)
    }

    /// Calls a method whose result is not wanted, and so may be anything.
    pub(crate) fn call_for_effect(&mut self, entity: Entity, method: &str, args: &[Value]) -> Outcome {
        self.call_by(Function::run, entity, method, args).map(drop)
    }

    fn call_by(&mut self, run: Run, entity: Entity, method: &str, args: &[Value]) -> Outcome<Value> {
        self.check_method(entity, method)?;
        let Value::Function(function) = self.get(entity, method) else { return Ok(Value::Nil) };
        self.invoke_by(run, &function, Call { this: Some(entity), action: None, args })
    }

    /// Runs a function, within the budget.
    pub fn invoke(&mut self, function: &Function, call: Call<'_>) -> Outcome<Value> {
        self.invoke_by(Function::run, function, call)
    }

    #[inline]
    pub(crate) fn invoke_by(&mut self, run: Run, function: &Function, call: Call<'_>) -> Outcome<Value> {
        if self.probe.is_some() {
            return self.invoke_probed(run, function, call);
        }
        self.deeper(|game| run(function, game, call))
    }

    /// Writes a line to the host's log. A rollback does not take it back.
    pub fn log(&mut self, line: &str) -> Result<(), Fault> {
        self.budget.output(line.len() + 64)?;
        self.outbox.log(Ok(printable(line).into_owned()));
        Ok(())
    }

    /// Runs `body` and commits, unless it is refused, fails or panics. `reader` is told why.
    pub(crate) fn transaction<T>(
        &mut self,
        reader: Option<Entity>,
        body: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        self.outbox.begin();
        (self.reader, self.forgiven) = (reader, 0);
        let mark = self.savepoint();
        let outcome = self.undoing_a_panic(mark, |game| game.checked(body));
        self.settle(mark, &outcome);
        let told = match (&outcome, reader) {
            (Err(Halt::Refused(reason)), Some(reader)) => {
                self.tell(reader, Message::plain(reason).style(style::REFUSAL))
            }
            (Err(Halt::Fault(fault)), Some(reader)) => {
                self.report(fault.clone());
                let detail = (self.role(reader) >= Role::Builder).then(|| format!("{fault:#}"));
                self.tell(reader, Message::key("engine.fault").style(style::ALERT))
                    .and(self.hint(reader, Message::plain(&detail.unwrap_or_default())))
            }
            _ => Ok(()),
        };
        told.unwrap_or_else(|fault| self.report(fault));
        if !self.world.vacated.is_empty() || self.find_changes_of_light() {
            let closing = self.savepoint();
            let closed = self.undoing_a_panic(mark, |game| {
                game.handle_vacated_copies();
                game.set_up(Self::tell_changes_of_light)?;
                check_components(game).map_err(Halt::Fault)
            });
            self.settle(closing, &closed);
            self.report_any(&closed);
        }
        self.unveil();
        self.world.commit();
        outcome
    }

    #[cold]
    fn handle_vacated_copies(&mut self) {
        while let Some(copy) = self.world.vacated.pop() {
            for handler in &Arc::clone(&self.rules).extensions.vacated {
                // The command may have used up its budget, and a large copy needs one of its own.
                let outcome = self.set_up(|game| game.attempt(|game| handler(game, copy)));
                self.report_any(&outcome);
            }
        }
    }

    /// Runs `body` with a budget that is large enough to set a world up.
    pub(crate) fn set_up(&mut self, body: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        self.deeper(|game| {
            game.budget.refill(SETUP_SCALE);
            body(game)
        })
    }

    /// Runs a hook whose failure must not undo what set it off.
    pub(crate) fn isolate<T>(&mut self, body: impl FnOnce(&mut Self) -> Outcome<T>) {
        if self.budget.is_spent() {
            return;
        }
        if let Err(Halt::Fault(fault)) = self.attempt(body) {
            if self.budget.is_spent() && self.forgiven < FORGIVEN {
                self.forgiven += 1;
                self.budget.refill(1);
            }
            self.report(fault);
        }
    }

    pub(crate) fn report(&mut self, fault: Fault) {
        self.stats.faults += 1;
        self.outbox.log(Err(fault));
    }

    /// Reports the outcome, if it is a fault.
    pub(crate) fn report_any<T>(&mut self, outcome: &Outcome<T>) {
        if let Err(Halt::Fault(fault)) = outcome {
            self.report(fault.clone());
        }
    }

    /// Counts `body` as one level of nesting. The outermost gets a fresh budget.
    #[inline]
    pub(crate) fn deeper<T>(&mut self, body: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        /// Leaves the level even if the body panics.
        struct Level<'a>(&'a mut Game);

        impl Drop for Level<'_> {
            #[inline]
            fn drop(&mut self) {
                self.0.budget.depth -= 1;
            }
        }

        self.budget.enter()?;
        let level = Level(self);
        body(level.0)
    }

    /// Fails what would otherwise stand, if it has left a component that could not be saved.
    #[inline]
    fn checked<T>(&mut self, body: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        let outcome = body(self);
        if stands(&outcome) {
            check_components(self)?;
        }
        outcome
    }

    /// The panic goes on to the host, which may catch it and use the game again.
    #[inline]
    fn undoing_a_panic<T>(&mut self, mark: (Mark, OutboxMark), body: impl FnOnce(&mut Self) -> T) -> T {
        catch_unwind(AssertUnwindSafe(|| body(self))).unwrap_or_else(|panic| {
            self.roll_back(mark);
            self.procession = Procession::default();
            resume_unwind(panic)
        })
    }

    #[inline]
    fn savepoint(&self) -> (Mark, OutboxMark) {
        (self.world.mark(), self.outbox.mark())
    }

    #[inline]
    fn settle<T>(&mut self, mark: (Mark, OutboxMark), outcome: &Outcome<T>) {
        if !stands(outcome) {
            self.roll_back(mark);
        }
    }

    fn roll_back(&mut self, (world, outbox): (Mark, OutboxMark)) {
        self.world.rollback(world);
        self.outbox.rollback(outbox);
    }
}

/// Whether what was done is kept.
#[inline]
fn stands<T>(outcome: &Outcome<T>) -> bool {
    matches!(outcome, Ok(_) | Err(Halt::Stopped))
}

impl Deref for Game {
    type Target = World;

    #[inline]
    fn deref(&self) -> &World {
        &self.world
    }
}

impl DerefMut for Game {
    #[inline]
    fn deref_mut(&mut self) -> &mut World {
        &mut self.world
    }
}
