//! Does one action to several things in turn, as one command.

use std::sync::Arc;

use crate::base::{Action, Entity, Halt, Outcome};
use crate::game::{Game, OutboxMark};
use crate::parse::{Chosen, is_handle, with_candidates};
use crate::rules::CommandId;
use crate::text::{Message, style};

impl Game {
    /// One that is refused does not stop the rest. It counts as stopped if none was done.
    pub(super) fn run_each(
        &mut self,
        command: CommandId,
        action: &Action,
        slot: &str,
        things: &[Entity],
        chosen: &[Chosen],
    ) -> Outcome {
        let (rules, player, mut any_done) = (Arc::clone(&self.rules), action.actor(), false);
        // The output of the last action that read differently, and how many have read like it.
        let mut last = (self.outbox.mark(), self.outbox.mark(), 0);
        for &thing in things {
            if !(self.exists(thing) || is_handle(thing)) || !self.is_playing(player) {
                continue;
            }
            let start = self.outbox.mark();
            match self.run(&rules, command, with_candidates(action.clone().with(slot, thing), chosen)) {
                Ok(()) => any_done = true,
                Err(Halt::Stopped) => {}
                Err(Halt::Refused(why)) => {
                    let key =
                        if why.contains(self.name(thing)) { "parse.refused" } else { "parse.refused_for" };
                    let message = Message::key(key).with("item", thing).with("text", &*why);
                    self.tell(player, message.style(style::REFUSAL))?;
                }
                Err(fault) => return Err(fault),
            }
            if last.2 > 0 && self.outbox.repeats(last.0, start) {
                self.outbox.rollback(start);
                last.2 += 1;
            } else {
                self.count_repeats(last)?;
                last = (start, self.outbox.mark(), 1);
            }
        }
        self.count_repeats(last)?;
        if any_done { Ok(()) } else { Err(Halt::Stopped) }
    }

    fn count_repeats(&mut self, (start, end, count): (OutboxMark, OutboxMark, usize)) -> Outcome {
        if count > 1 {
            let suffix = self.format(None, Message::key("parse.times").with("count", count))?;
            self.outbox.add_to_each(start, end, &suffix);
        }
        Ok(())
    }
}
