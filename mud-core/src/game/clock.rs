//! Lets time pass.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::Duration;

use super::Game;
use super::stock::STOCK;
use crate::base::{Entity, Fault, Halt, Str, printable};
use crate::world::{MAX_FAULTS, Timer};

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
            && let Some((entity, method, timer)) = self.pop_timer(time)
        {
            // The pop is committed first, or a timer that fails would be due again at once.
            self.world.commit();
            let def = self.def_id(entity);
            if let Err(panic) = catch_unwind(AssertUnwindSafe(|| self.fire(entity, &method, &timer))) {
                // The host may go on, and one timer must not then hold up the clock or the rest.
                self.count_faults(entity, &method, &timer, timer.faults + 1);
                self.set_clock(time);
                resume_unwind(panic);
            }
            let cost = FIRING_STEPS + self.budget.steps_used();
            def.into_iter().for_each(|def| self.record_timer_cost(def, &method, cost));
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

    fn fire(&mut self, entity: Entity, method: &Str, timer: &Timer) {
        self.stats.last = method.clone();
        let outcome = self.transaction(None, |game| {
            match game.rules.extensions.timers.iter().find(|(name, _)| *method == *name) {
                Some(&(_, handler)) => game.deeper(|game| handler(game, entity, &timer.args)),
                None if STOCK.suffix(method).is_some() => game.deeper(|game| game.restock(entity, method)),
                None => game.call_for_effect(entity, method, &timer.args),
            }
        });
        let faults = if let Err(Halt::Fault(fault)) = outcome {
            self.report(fault);
            timer.faults + 1
        } else {
            0
        };
        self.count_faults(entity, method, timer, faults);
    }

    /// Keeps count of a timer's faults in a row.
    fn count_faults(&mut self, entity: Entity, method: &Str, timer: &Timer, faults: u8) {
        let next = self.timer(entity, method).filter(|next| next.order == timer.order);
        if let Some(next) = next.filter(|next| next.faults != faults).cloned() {
            self.set_timer(entity, method.clone(), Some(Timer { faults, ..next }));
            self.world.commit();
        }
        if faults == MAX_FAULTS {
            let id = self.id(entity);
            let notice = format!(
                "the timer \"{method}\" of \"{id}\" failed {MAX_FAULTS} times in a row, and is paused until the world is edited"
            );
            self.outbox.log(Err(Fault::new(notice)));
        }
    }
}
