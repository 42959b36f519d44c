//! Runs game code and takes it all back: to see whether an action would work, and to read views and candidates.

use std::mem::{replace, take};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

use super::Game;
use crate::base::{Action, Call, Entity, Function, Outcome, Value};

impl Game {
    /// Performs an action and takes it all back.
    pub(crate) fn rehearse(&mut self, action: Action) -> Outcome {
        self.read_only(action.actor(), |game| game.checked(|game| game.perform(action)))
    }

    /// Runs `body`, which leaves no trace: not in the world, the dice, the output, the log or the counts.
    pub(crate) fn read_only<T>(&mut self, reader: Entity, body: impl FnOnce(&mut Self) -> T) -> T {
        let kept = (take(&mut self.outbox), take(&mut self.stats), take(&mut self.memories));
        let more = (take(&mut self.probe), self.is_trying, self.waivers);
        let pending = (take(&mut self.world.vacated), take(&mut self.world.relit));
        let outer = (self.reader.replace(reader), replace(&mut self.forgiven, 0));
        let result = catch_unwind(AssertUnwindSafe(|| self.undone(body)));
        (self.outbox, self.stats, self.memories) = kept;
        (self.probe, self.is_trying, self.waivers) = more;
        (self.world.vacated, self.world.relit) = pending;
        (self.reader, self.forgiven) = outer;
        result.unwrap_or_else(|panic| resume_unwind(panic))
    }

    /// Within [`read_only`](Self::read_only), keeps one piece of code from affecting the next.
    #[inline]
    pub(super) fn undone<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let (mark, put_back) = (self.savepoint(), self.world.counters());
        let result = catch_unwind(AssertUnwindSafe(|| body(self)));
        self.roll_back(mark);
        put_back(&mut self.world);
        result.unwrap_or_else(|panic| resume_unwind(panic))
    }

    /// Whether an action is only being tried, for a [menu](crate::Engine::menu). Code that reaches outside the game should
    /// then return [`Halt::Stopped`](crate::Halt::Stopped), which leaves the action on the menu.
    pub fn is_trying(&self) -> bool {
        self.is_trying
    }

    /// What a view shows to `viewer`. It gets `args` too, and whatever it changes is taken back.
    pub fn view(&mut self, viewer: Entity, name: &str, args: &[Value]) -> Outcome<Value> {
        let rules = Arc::clone(&self.rules);
        let view = rules.views.lookup(name)?;
        self.living(viewer)?;
        let args = [&[viewer.into()], args].concat();
        self.read_only(viewer, |game| game.evaluate(view, &args))
    }

    /// Calls a function for its result.
    pub(crate) fn evaluate(&mut self, function: &Function, args: &[Value]) -> Outcome<Value> {
        self.invoke_by(Function::evaluate, function, Call { args, ..Call::default() })
    }
}
