//! Lets time pass.

use std::time::Duration;

use super::copies::CLOSE;
use super::stock::STOCK;
use super::travel::ROUTE;
use crate::world::{MAX_FAULTS, Timer};
use crate::{Entity, Fault, Game, Halt, Str};

/// What firing a timer costs against the cap on one `advance`, beside its script's steps.
const FIRING_STEPS: u64 = 100;

impl Game {
    /// Fires what falls due, but stops after about one command's worth of steps, so that players get a turn.
    #[inline]
    pub(crate) fn advance(&mut self, elapsed: Duration) {
        let time = self.now().saturating_add(elapsed);
        let mut steps = 0;
        while steps < self.rules.limits.steps
            && let Some((entity, method, timer)) = self.pop_timer(time)
        {
            // The pop is committed first, or a timer that fails would be due again at once.
            self.world.commit();
            self.fire(entity, &method, &timer);
            steps += FIRING_STEPS + self.budget.steps_used();
        }
        self.set_clock(time);
    }

    fn fire(&mut self, entity: Entity, method: &Str, timer: &Timer) {
        self.stats.last = method.clone();
        let outcome = self.transaction(None, |game| match method.as_str() {
            CLOSE => game.deeper(|game| game.close_if_empty(entity)),
            ROUTE => game.deeper(|game| game.travel_on(entity, &timer.args)),
            _ if method.starts_with(STOCK) => game.deeper(|game| game.restock(entity, method)),
            _ => game.call(entity, method, &timer.args).map(drop),
        });
        let faults = if let Err(Halt::Fault(fault)) = outcome {
            self.report(fault);
            timer.faults + 1
        } else {
            0
        };
        if let Some(next) =
            self.timer(entity, method).filter(|next| next.order == timer.order && next.faults != faults)
        {
            let next = Timer { faults, ..next.clone() };
            self.set_timer(entity, method.clone(), Some(next));
            self.world.commit();
        }
        if faults == MAX_FAULTS {
            let id = self.definition(entity).map_or("", |id| id);
            let notice = format!(
                "the timer \"{method}\" of \"{id}\" failed {MAX_FAULTS} times in a row, and is paused until the world is edited"
            );
            self.outbox.log(Err(Fault::new(notice)));
        }
    }
}
