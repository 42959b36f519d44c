//! From a typed line to the commands that it holds, each run as a transaction of its own.

mod aliases;
mod drafts;
mod explain;
mod memory;
mod preview;
mod questions;
mod several;
mod speech;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub(crate) use aliases::aliases;
pub(crate) use drafts::{awaiting_draft, draft};
pub use drafts::{ends_draft, has_sound_draft, is_drafting};
pub(crate) use memory::Memories;
pub use preview::{Typed, find_command};

use super::Game;
use crate::base::{Entity, Halt, Line, Outcome, Str, Value};
use crate::parse::{EFFORT, Failure, Parser, Reading, first_command, speedwalk};
use crate::perception::{is_in_the_dark, surroundings};
use crate::rules::{Flag, Rules};
use crate::text::Message;
use aliases::expand_alias;
use memory::Question;

/// The commands that one line may run, with its aliases and speed-walks spelt out.
pub const MAX_COMMANDS: usize = 50;

/// What is left of a line.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct Turn {
    player: Entity,
    /// Texts still to run, the next one last.
    waiting: Vec<String>,
    commands_left: usize,
    effort: usize,
}

/// How much of a line to run at once.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Portion {
    Line,
    Command,
}

impl Game {
    /// The line has been made verbatim. It ends at the first command that is not done.
    pub(crate) fn input(&mut self, player: Entity, text: &str, portion: Portion) {
        let rules = Arc::clone(&self.rules);
        let mut turn = Turn { player, waiting: Vec::new(), commands_left: MAX_COMMANDS, effort: EFFORT };
        let memory = self.memories.of(&self.world, player);
        memory.rest = None;
        let question = memory.question.take();
        let answered = question.and_then(|question| self.answer_question(&rules, &mut turn, *question, text));
        if answered.unwrap_or_else(|| self.run_text(&rules, &mut turn, text)).is_ok() {
            self.run_rest(&rules, turn, if portion == Portion::Line { 0 } else { MAX_COMMANDS });
        }
    }

    pub(crate) fn continue_input(&mut self, player: Entity) {
        if self.is_playing(player)
            && let Some(turn) = self.memories.of(&self.world, player).rest.take()
        {
            let commands_left = turn.commands_left;
            self.run_rest(&Arc::clone(&self.rules), *turn, commands_left);
        }
    }

    /// Runs what is waiting. Once fewer commands are left to it than `pause_below`, it keeps the rest for later.
    #[inline]
    fn run_rest(&mut self, rules: &Rules, mut turn: Turn, pause_below: usize) {
        let player = turn.player;
        while !turn.waiting.is_empty() && self.is_playing(player) {
            if turn.commands_left < pause_below {
                self.memories.of(&self.world, player).rest = Some(Box::new(turn));
                return;
            }
            if turn.waiting.pop().is_some_and(|text| self.run_text(rules, &mut turn, &text).is_err()) {
                return;
            }
        }
    }

    /// Runs the first command of the text, and leaves the rest waiting.
    fn run_text(&mut self, rules: &Rules, turn: &mut Turn, text: &str) -> Outcome {
        let (line, rest) = first_command(rules, text, || self.role(turn.player));
        let player = turn.player;
        if turn.commands_left == 0 {
            return self.turn_down(player, Message::key("parse.too_many").with("text", MAX_COMMANDS));
        }
        let answer = self.take_answer(player, line.text, text);
        if !rest.is_empty() && answer.as_ref().is_none_or(|answer| !answer.took_all) {
            turn.waiting.push(rest.into());
        }
        if let Some(answer) = answer {
            turn.commands_left -= 1;
            return self.pass_answer(player, answer.asker, &answer.method, answer.text.into());
        }
        if let Some((expanded, took_all)) = expand_alias(self, player, &line, text) {
            turn.waiting.pop_if(|_| took_all && !rest.is_empty());
            turn.waiting.push(expanded);
        } else if !line.text.is_empty() {
            return self.run_line(rules, turn, &line, &[]);
        }
        // Aliases and empty commands cost a little too, or a line that ran nothing could go on for ever.
        turn.effort = turn.effort.saturating_sub(50 + text.len() / 16);
        if turn.effort == 0 { self.explain(player, &line, Failure::TooHard) } else { Ok(()) }
    }

    fn run_line(&mut self, rules: &Rules, turn: &mut Turn, line: &Line<'_>, picks: &[Entity]) -> Outcome {
        let (player, world) = (turn.player, &self.world);
        let memory = self.memories.of(world, player);
        let parsed =
            Parser { world, actor: player, line, memory: &memory.pronouns, picks, effort: &mut turn.effort }
                .parse();
        let mut ask = |question| {
            let waiting = std::mem::take(&mut turn.waiting);
            memory.question = Some(Box::new(Question { waiting, picks: picks.into(), ..question }));
        };
        match parsed {
            Ok(Reading { tie, .. }) if !tie.is_empty() => {
                ask(Question { before: line.text.into(), choices: tie.clone(), ..Question::default() });
                self.ask_which(player, &tie)
            }
            // The line is read afresh, and by now may fit only something that the player did not choose.
            Ok(reading) if !picks.iter().all(|&pick| reading.has(world, pick)) => {
                self.turn_down(player, Message::key("parse.choice_gone"))
            }
            Ok(reading) if reading.action.name() == "again" && !memory.last.is_empty() => {
                let (last, picks) = (memory.last.clone(), memory.last_picks.clone());
                self.run_line(rules, turn, &Line::new(&last), &picks)
            }
            Ok(reading) => {
                memory.remember(world, &reading, line.text, picks);
                turn.commands_left -= 1;
                self.carry_out_reading(rules, reading)
            }
            Err(Failure::Missing(gap)) => {
                let (before, after) = (gap.before.clone(), gap.after.clone());
                let (wants_way, wants_text) = (gap.wants_way, gap.wants_text);
                ask(Question { before, after, wants_way, wants_text, ..Question::default() });
                self.explain(player, line, Failure::Missing(gap))
            }
            Err(Failure::Unknown) if let Some(steps) = speedwalk(rules, &line.words) => {
                let total = steps.iter().map(|&(count, _)| count).fold(0, usize::saturating_add);
                if total > turn.commands_left {
                    return self.turn_down(player, Message::key("parse.too_many").with("text", MAX_COMMANDS));
                }
                for (count, way) in steps.into_iter().rev() {
                    turn.waiting.extend(vec![way.to_string(); count]);
                }
                Ok(())
            }
            Err(failure) => {
                memory.last.clear();
                let is_a_number = matches!(failure, Failure::Unknown) && line.text.parse::<i64>().is_ok();
                let answers = self.open_answers(player);
                let answers: Vec<_> = answers.iter().map(Str::as_str).collect();
                if !is_a_number || answers.is_empty() {
                    return self.explain(player, line, failure);
                }
                self.turn_down(player, Message::key("engine.no_answer").with("answers", &answers[..]))
            }
        }
    }

    fn carry_out_reading(&mut self, rules: &Rules, reading: Reading) -> Outcome {
        let Reading { command, action, several, .. } = reading;
        let (player, verb) = (action.actor(), &rules.commands.verbs[command]);
        self.stats.last = verb.name.clone();
        if self.has(player, Flag::Busy) && !verb.skips_hooks {
            // On its own, so that they stop even if the command is refused.
            self.transaction(Some(player), |game| {
                rules.extensions.interrupted.iter().try_for_each(|handler| handler(game, player))
            })?;
        }
        let is_traced = self.has(player, Flag::Tracing);
        if is_traced {
            self.start_trace(&action);
        }
        let outcome = self.counted(player, |game| {
            if game.has(player, Flag::Ended) && !verb.skips_hooks {
                return game.refuse(Message::key("ending.over"));
            }
            let before = (game.holder(player), is_in_the_dark(game, player));
            match several {
                Some((slot, things)) => {
                    game.deeper(|game| game.run_each(command, &action, &slot, &things))?
                }
                None => game.run(rules, command, action)?,
            }
            if before == (game.holder(player), !is_in_the_dark(game, player)) {
                game.show_change_of_light(player)?;
            }
            Ok(())
        });
        if is_traced {
            self.end_trace(player, &outcome);
        }
        outcome
    }

    /// Tells all who share the player's light, or their darkness.
    fn show_change_of_light(&mut self, player: Entity) -> Outcome {
        let mut readers = surroundings(self, player).map(|place| self.listeners(place)).unwrap_or_default();
        // One who has just come out of a dark box brings no news to those who were outside.
        readers.retain(|&mut reader| reader == player || self.holder(reader) == self.holder(player));
        readers.into_iter().try_for_each(|reader| self.show_light(reader))
    }

    /// Calls the method that has waited for a player's answer or draft, as a command of theirs.
    fn pass_answer(&mut self, player: Entity, asker: Entity, method: &str, answer: Value) -> Outcome {
        self.stats.last = method.into();
        self.counted(player, |game| game.call_for_effect(asker, method, &[player.into(), answer]))
    }

    /// Refuses a command that was not understood.
    fn turn_down(&mut self, player: Entity, reason: Message<'_>) -> Outcome {
        self.stats.last.clear();
        self.counted(player, |game| game.refuse(reason.with("actor", player)))
    }

    #[inline]
    fn counted(&mut self, player: Entity, body: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        self.stats.commands += 1;
        let outcome = self.transaction(Some(player), body);
        if let Err(Halt::Refused(_)) = outcome {
            *self.stats.refusals.entry(self.stats.last.clone()).or_default() += 1;
        }
        outcome
    }
}
