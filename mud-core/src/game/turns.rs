//! Turns: what happens after a player's command, in a game that need have no clock.

use std::panic::resume_unwind;

use super::Game;
use crate::base::Entity;
use crate::rules::{Event, Flag};

impl Game {
    /// Runs the handlers for a turn, and then the timers that count it. Those that were set after the world's order
    /// stood at `began` were set in this turn, which is not one of theirs.
    #[inline]
    pub(crate) fn end_turn(&mut self, player: Entity, began: u64) {
        if self.rules.handlers(Event::Turn).next().is_some() && self.is_playing(player) {
            let _ = self.transaction(None, |game| {
                game.raise(Event::Turn, player, &[]);
                Ok(())
            });
        }
        if self.counts_turns() {
            self.count_turn(player, began);
        }
    }

    fn count_turn(&mut self, player: Entity, began: u64) {
        for order in self.timers_in_turns() {
            if !self.is_playing(player) || self.has(player, Flag::Ended) {
                return;
            }
            let due = self.count_down(order, player, began);
            // As with the clock, a timer that fails is not due again at once.
            self.world.commit();
            if let Some((entity, name, timer)) = due {
                self.fire(entity, &name, &timer).unwrap_or_else(|panic| resume_unwind(panic));
            }
        }
    }
}
