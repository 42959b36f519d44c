//! Lets time pass.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::Duration;

use super::Game;
use super::stock::STOCK;
use crate::base::{Entity, Fault, Halt, Str, printable};
use crate::world::{MAX_FAULTS, Timer, method_of};

/// What firing a timer costs against the cap on one `advance`, beside its script's steps.
const FIRING_STEPS: u64 = 100;

impl Game {
    /// Fires what falls due, but stops after about one command's worth of steps, so that players get a turn.
    #[inline]
    pub(crate) fn advance(&mut self, elapsed: Duration, mut go_on: impl FnMut() -> bool) {
        let time = self.now().saturating_add(elapsed);
        // A host that lets no more time pass is catching up, and gets every beat in its order.
        if !elapsed.is_zero()
            && let Some(warning) = self.set_late_timers_aside()
        {
            self.warn(&warning);
        }
        let mut steps = 0;
        while steps < self.rules.limits.steps
            && let Some((entity, name, timer)) = self.pop_timer(time)
        {
            // The pop is committed first, or a timer that fails would be due again at once.
            self.world.commit();
            let def = self.def_id(entity);
            if let Err(panic) = self.fire(entity, &name, &timer) {
                // The host may go on, and one timer must not then hold up the clock or the rest.
                self.set_clock(time);
                resume_unwind(panic);
            }
            let cost = FIRING_STEPS + self.budget.steps_used();
            def.into_iter().for_each(|def| self.record_timer_cost(def, &name, cost));
            steps += cost;
            if !go_on() {
                break;
            }
        }
        self.set_clock(time);
        while let Some(warning) = self.capacity_warning() {
            self.warn(&warning);
        }
    }

    #[cold]
    fn warn(&mut self, warning: &str) {
        self.outbox.begin();
        self.outbox.log(Ok(format!("Warning: {}", printable(warning))));
    }

    /// Runs a timer that is due. A panic counts as one of its faults, and is for the caller to pass on.
    pub(super) fn fire(&mut self, entity: Entity, name: &Str, timer: &Timer) -> std::thread::Result<()> {
        let fired = catch_unwind(AssertUnwindSafe(|| self.call_timer(entity, method_of(name), timer)));
        self.count_faults(entity, name, timer, if matches!(fired, Ok(true)) { 0 } else { timer.faults + 1 });
        fired.map(drop)
    }

    /// Says whether it ran without a fault.
    fn call_timer(&mut self, entity: Entity, method: &str, timer: &Timer) -> bool {
        self.stats.last = method.into();
        let outcome = self.transaction(None, |game| {
            match game.rules.extensions.timers.iter().find(|(name, _)| method == *name) {
                Some(&(_, handler)) => game.deeper(|game| handler(game, entity, &timer.args)),
                None if STOCK.suffix(method).is_some() => game.deeper(|game| game.restock(entity, method)),
                None => game.call_for_effect(entity, method, &timer.args),
            }
        });
        self.report_any(&outcome);
        !matches!(outcome, Err(Halt::Fault(_)))
    }

    /// Keeps count of a timer's faults in a row.
    fn count_faults(&mut self, entity: Entity, name: &Str, timer: &Timer, faults: u8) {
        let next = self.timer(entity, name).filter(|next| next.order == timer.order);
        if let Some(next) = next.filter(|next| next.faults != faults).cloned() {
            self.set_timer(entity, name.clone(), Some(Timer { faults, ..next }));
            self.world.commit();
        }
        if faults == MAX_FAULTS {
            let (id, method) = (self.id(entity), method_of(name));
            let notice = format!(
                "the timer \"{method}\" of \"{id}\" failed {MAX_FAULTS} times in a row, and is paused until the world is edited"
            );
            self.outbox.log(Err(Fault::new(notice)));
        }
    }
}
