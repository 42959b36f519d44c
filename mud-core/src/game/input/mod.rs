//! From a typed line to the commands that it holds, each run as a transaction of its own.

mod aliases;
mod answers;
mod drafts;
mod explain;
mod hooks;
mod memory;
mod preview;
mod questions;
mod reading;
mod rereading;
mod rewording;
mod several;
mod speech;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub(crate) use aliases::aliases;
pub(crate) use answers::open_questions;
pub(crate) use drafts::{awaiting_draft, draft};
pub use drafts::{ends_draft, has_sound_draft, is_drafting};
pub(crate) use memory::Memories;
pub use preview::{Typed, find_command};

use super::Game;
use super::prompts::has_questions;
use crate::base::{Action, Entity, Halt, Line, Outcome, Str};
use crate::parse::{EFFORT, Failure, Reading, first_command, speedwalk, with_candidates};
use crate::rules::{Flag, Rules};
use crate::text::Message;
use aliases::expand_alias;
use answers::find_answer;
use hooks::Verdict;
use memory::Question;

/// The commands that one line may run, with its aliases and speed-walks spelt out.
pub const MAX_COMMANDS: usize = 50;

/// What is left of a line.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct Chain {
    player: Entity,
    /// Texts still to run, the next one last.
    waiting: Vec<String>,
    commands_left: usize,
    effort: usize,
    /// The command is what a hook gave for one that was not understood, and so is not offered to the hooks again.
    #[serde(skip)]
    is_retrying: bool,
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
        let mut chain = Chain {
            player,
            waiting: Vec::new(),
            commands_left: MAX_COMMANDS,
            effort: EFFORT,
            is_retrying: false,
        };
        let memory = self.memories.of(&self.world, player);
        memory.rest = None;
        let question = memory.question.take();
        self.settle_questions(player);
        let changed;
        let text = match self.offer_line(&rules, player, text) {
            Verdict::Passed => text,
            Verdict::Changed(text) => {
                changed = text;
                &changed
            }
            Verdict::Taken(_) => return self.settle_questions(player),
        };
        let answered =
            question.and_then(|question| self.answer_question(&rules, &mut chain, *question, text));
        let outcome = answered.unwrap_or_else(|| self.run_text(&rules, &mut chain, text));
        self.settle_questions(player);
        if outcome.is_ok() {
            self.run_rest(&rules, chain, if portion == Portion::Line { 0 } else { MAX_COMMANDS });
        }
    }

    pub(crate) fn continue_input(&mut self, player: Entity) {
        if self.is_playing(player)
            && let Some(chain) = self.memories.of(&self.world, player).rest.take()
        {
            let commands_left = chain.commands_left;
            self.run_rest(&Arc::clone(&self.rules), *chain, commands_left);
        }
    }

    /// Runs what is waiting. Once fewer commands are left to it than `pause_below`, it keeps the rest for later.
    #[inline]
    fn run_rest(&mut self, rules: &Rules, mut chain: Chain, pause_below: usize) {
        let player = chain.player;
        while !chain.waiting.is_empty() && self.is_playing(player) {
            if chain.commands_left < pause_below {
                self.memories.of(&self.world, player).rest = Some(Box::new(chain));
                return;
            }
            let is_halted =
                chain.waiting.pop().is_some_and(|text| self.run_text(rules, &mut chain, &text).is_err());
            self.settle_questions(player);
            if is_halted {
                return;
            }
        }
    }

    /// Runs the first command of the text, and leaves the rest waiting.
    fn run_text(&mut self, rules: &Rules, chain: &mut Chain, text: &str) -> Outcome {
        let (line, rest) = first_command(rules, text, || self.role(chain.player));
        let player = chain.player;
        if chain.commands_left == 0 {
            return self.turn_down(player, Message::key("parse.too_many").with("text", MAX_COMMANDS));
        }
        let answer = find_answer(self, player, &line, text);
        let took_all = answer.as_ref().is_some_and(|answer| answer.question.takes_any_line());
        let answered = answer.and_then(|answer| self.take_answer(player, answer));
        if !(rest.is_empty() || took_all && answered.is_some()) {
            chain.waiting.push(rest.into());
        }
        if let Some(outcome) = answered {
            chain.commands_left -= 1;
            return outcome;
        }
        if let Some((expanded, took_all)) = expand_alias(self, player, &line, text) {
            chain.waiting.pop_if(|_| took_all && !rest.is_empty());
            chain.waiting.push(expanded);
        } else if !line.text.is_empty() {
            return self.run_line(rules, chain, &line, &[]);
        }
        // Aliases and empty commands cost a little too, or a line that ran nothing could go on for ever.
        chain.effort = chain.effort.saturating_sub(50 + text.len() / 16);
        if chain.effort == 0 { self.explain(player, &line, Failure::TooHard) } else { Ok(()) }
    }

    fn run_line(&mut self, rules: &Rules, chain: &mut Chain, line: &Line<'_>, picks: &[Entity]) -> Outcome {
        let mut parsed = self.read_line(chain.player, line, picks, &mut chain.effort);
        let player = chain.player;
        let (text, reworded);
        let mut line = line;
        if rereading::is_in_doubt(rules, line, &parsed) {
            let better = self.reread(player, line, parsed, picks, &mut chain.effort);
            chain.waiting.extend(better.rest);
            (text, parsed) = (better.text, better.parsed);
            reworded = Line::new(&text);
            line = &reworded;
        }
        let is_a_walk = matches!(parsed, Err(Failure::Unknown)) && speedwalk(rules, &line.words).is_some();
        if has_questions(self, player)
            && !is_a_walk
            && let Some(outcome) = self.heed_questions(player, line, &parsed)
        {
            return outcome;
        }
        let (world, memory) = (&self.world, self.memories.of(&self.world, player));
        let mut ask = |question| {
            let waiting = std::mem::take(&mut chain.waiting);
            memory.question = Some(Box::new(Question { waiting, picks: picks.into(), ..question }));
        };
        match parsed {
            Ok(Reading { tie, chosen, .. }) if !tie.is_empty() => {
                let names: Vec<_> = chosen.iter().map(Into::into).collect();
                ask(Question {
                    before: line.text.into(),
                    choices: tie.clone(),
                    names: names.clone(),
                    ..Question::default()
                });
                self.ask_which(player, &tie, &names)
            }
            // The line is read afresh, and by now may fit only something that the player did not choose.
            Ok(reading) if !picks.iter().all(|&pick| reading.has(world, pick)) => {
                self.turn_down(player, Message::key("parse.choice_gone"))
            }
            Ok(reading) if reading.action.name() == "again" && !memory.last.is_empty() => {
                let (last, picks) = (memory.last.clone(), memory.last_picks.clone());
                self.run_line(rules, chain, &Line::new(&last), &picks)
            }
            Ok(reading) => {
                memory.remember(world, &reading, line.text, picks);
                chain.commands_left -= 1;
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
                if total > chain.commands_left {
                    return self.turn_down(player, Message::key("parse.too_many").with("text", MAX_COMMANDS));
                }
                for (count, way) in steps.into_iter().rev() {
                    // In full, so that a question on the way does not take "n" for a no.
                    let way = way.to_string();
                    let way = rules.directions.compass(&way).map_or(&*way, |way| rules.direction_label(way));
                    chain.waiting.extend(vec![way.to_owned(); count]);
                }
                Ok(())
            }
            Err(failure) => {
                memory.last.clear();
                let verdict = if chain.is_retrying {
                    Verdict::Passed
                } else {
                    self.offer_unknown(player, line, &failure)
                };
                chain.commands_left -= usize::from(!matches!(verdict, Verdict::Passed));
                match verdict {
                    Verdict::Passed => self.explain(player, line, failure),
                    Verdict::Taken(outcome) => outcome,
                    Verdict::Changed(text) => {
                        chain.is_retrying = true;
                        let outcome = self.run_text(rules, chain, &text);
                        chain.is_retrying = false;
                        outcome
                    }
                }
            }
        }
    }

    fn carry_out_reading(&mut self, rules: &Rules, reading: Reading) -> Outcome {
        let Reading { command, mut action, several, chosen, .. } = reading;
        action.is_typed = true;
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
        let (is_a_turn, began) = (!verb.skips_hooks && !self.has(player, Flag::Ended), self.last_order());
        let outcome = self.counted(player, |game| match several {
            Some((slot, things)) if !game.has(player, Flag::Ended) => {
                game.deeper(|game| game.run_each(command, &action, &slot, &things, &chosen))
            }
            _ => game.run(rules, command, with_candidates(action, &chosen)),
        });
        if is_traced {
            self.end_trace(player, &outcome);
        }
        if outcome.is_ok() && verb.sources.iter().any(|source| !source.is_open) {
            self.remember_gains(player, began);
        }
        if is_a_turn && !matches!(outcome, Err(Halt::Fault(_))) {
            self.end_turn(player, began);
        }
        outcome
    }

    /// The verb of a typed action, or its first word if its pattern starts with a slot.
    pub(super) fn typed_verb(&self, action: &Action) -> Option<Str> {
        let line = Line::new(self.memories.last_command(action.actor()).filter(|_| action.is_typed)?);
        let patterns = self.rules.commands.verbs[action.command].patterns.iter();
        let length = patterns.filter_map(|pattern| pattern.verb_in(&line.words)).max();
        let words = line.words.get(..length.unwrap_or_else(|| line.unbroken(0)))?;
        Some(words.iter().map(|word| &*word.text).collect::<String>().into())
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
