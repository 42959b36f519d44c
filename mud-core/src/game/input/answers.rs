//! What a typed line means to the questions that the world has asked.

use super::aliases::expand_alias;
use super::preview::{action_of, verbs_of};
use crate::base::{Entity, Halt, Line, Outcome, Str, Value, fold};
use crate::game::Game;
use crate::game::prompts::{Asked, State, has_questions, questions};
use crate::parse::{Failure, Reading, patterns_for};
use crate::rules::{Kind, Rules, Verb};
use crate::text::Message;
use crate::world::World;

pub(super) struct Answer {
    pub question: Asked,
    method: Str,
    text: Str,
}

/// Whether this is a word for a command that players cannot do without, such as `quit`.
pub(super) fn is_vital(verb: &Verb, word: &str) -> bool {
    verb.skips_hooks && verb.words.iter().any(|known| known == word)
}

/// Whether `line`, which starts with `command`, is only such a word, and so is kept from whatever takes every line.
pub(super) fn is_only_vital(rules: &Rules, command: &Line<'_>, line: &str) -> bool {
    patterns_for(rules, &command.words).any(|(verb, _)| verb.name != "again" && is_vital(verb, &fold(line)))
}

/// The questions that would take an answer now, in the order that they are tried.
pub(crate) fn open_questions(world: &World, player: Entity) -> Vec<Asked> {
    let mut all = questions(world, player);
    all.retain(|question| question.state != State::Waiting && question.can_be_answered(world, player));
    if let Some(last) = all.iter().position(|question| question.is_modal || question.takes_any_line()) {
        all.truncate(last + 1);
    }
    all
}

/// What `line`, or the `command` that it starts with, answers.
#[inline]
pub(super) fn find_answer(world: &World, player: Entity, command: &Line<'_>, line: &str) -> Option<Answer> {
    if !has_questions(world, player) {
        return None;
    }
    open_questions(world, player)
        .into_iter()
        .find_map(|question| answer_to(world, player, question, command, line))
}

fn answer_to(
    world: &World,
    player: Entity,
    question: Asked,
    command: &Line<'_>,
    line: &str,
) -> Option<Answer> {
    let rules = &world.rules;
    let (text, method) = match question.takes.as_str() {
        Some(_) if is_only_vital(rules, command, line) => return None,
        Some(method) => (line.into(), method),
        None => {
            let says = patterns_for(rules, &command.words).filter(|(verb, _)| verb.name == "say");
            let said = says.filter_map(|(_, pattern)| pattern.verb_in(&command.words)).max();
            let said = said.map(|length| command.typed(length..command.words.len()));
            // The world's commands and the player's aliases keep their words. Once the player has turned to something
            // else, so do the rest, and "n" is north again.
            let is_loose = || {
                !verbs_of(world, player, command).any(Verb::is_the_worlds)
                    && expand_alias(world, player, command, command.text).is_none()
                    && (question.state == State::Open || action_of(world, player, command).is_none())
            };
            (question.find(command.text).or_else(|| question.find(said?)))
                .or_else(|| question.find_alike(rules, said?))
                .or_else(|| question.find_alike(rules, command.text).filter(|_| is_loose()))?
        }
    };
    Some(Answer { method: method.into(), text, question })
}

impl Game {
    /// What would answer the first of the player's open questions.
    pub(crate) fn open_answers(&self, player: Entity) -> Vec<Str> {
        let first = open_questions(self, player).into_iter().next();
        first.iter().flat_map(|question| question.shown_answers(&self.rules)).map(Str::from).collect()
    }

    /// What would answer any of them, the latest first.
    pub(crate) fn all_open_answers(&self, player: Entity) -> Vec<Str> {
        let mut all = Vec::new();
        for question in open_questions(self, player) {
            // A bare number means nothing on a menu, once the person who listed the choices has been left behind.
            let is_at_hand = question.is_near(self, player) || self.kind(question.asker) != Some(Kind::Npc);
            let new: Vec<_> = question
                .shown_answers(&self.rules)
                .into_iter()
                .map(Str::from)
                .filter(|answer| !all.contains(answer) && (is_at_hand || answer.parse::<u32>().is_err()))
                .collect();
            all.extend(new);
        }
        all
    }

    /// Gives one of those to its method, as part of an action.
    pub(crate) fn give_answer(&mut self, player: Entity, text: &str) -> Outcome {
        let answer = find_answer(self, player, &Line::new(text), text);
        let Some(Answer { question, method, text }) =
            answer.filter(|answer| self.has_method(answer.question.asker, &answer.method))
        else {
            return self.refuse(Message::key("engine.question_gone"));
        };
        self.drop_questions(player, |other| *other == question)?;
        self.call_for_effect(question.asker, &method, &[player.into(), Value::Text(text)])?;
        self.update_questions(player, Some(&question))
    }

    /// Gives an answer to its method. `None` if an edit has removed that, and then the line is an ordinary command.
    pub(super) fn take_answer(&mut self, player: Entity, answer: Answer) -> Option<Outcome> {
        let Answer { question, method, text } = answer;
        let (asker, is_awaited) = (question.asker, self.has_method(question.asker, &method));
        let close = |game: &mut Self| game.drop_questions(player, |other| *other == question);
        // A modal question is closed along with the answer, so a refusal leaves it open. Any other is used up.
        if !(is_awaited && question.is_modal) {
            let closed = self.transaction(None, |game| {
                if !is_awaited {
                    game.hint(player, Message::key("engine.question_gone"))?;
                }
                Ok(close(game)?)
            });
            closed.ok()?;
        }
        let outcome = is_awaited.then(|| {
            self.stats.last = method.clone();
            self.counted(player, |game| {
                if question.is_modal {
                    close(game)?;
                }
                let words = if question.takes_any_line() { &text } else { "" };
                game.with_words(player, words, |game| {
                    game.call_for_effect(asker, &method, &[player.into(), Value::Text(text.clone())])
                })
            })
        });
        if matches!(outcome, Some(Err(ref halt)) if question.is_modal && *halt != Halt::Stopped) {
            let _ = self.transaction(None, |game| Ok(game.repeat_question(player, &question)?));
        }
        self.settle_questions_after(player, Some(&question));
        outcome
    }

    /// Lets the player's questions know of a command that answers none of them. Returns its outcome, if it goes no
    /// further.
    pub(super) fn heed_questions(
        &mut self,
        player: Entity,
        command: &Line<'_>,
        parsed: &Result<Reading, Failure>,
    ) -> Option<Outcome> {
        if parsed.as_ref().is_ok_and(|reading| self.rules.commands.verbs[reading.command].skips_hooks) {
            return None;
        }
        let open = open_questions(self, player);
        if let Some(modal) = open.iter().find(|question| question.is_modal) {
            let outcome = self.turn_down(player, Message::key("engine.answer_first"));
            let _ = self.transaction(None, |game| Ok(game.repeat_question(player, modal)?));
            return Some(outcome);
        }
        let is_command = matches!(parsed, Ok(_) | Err(Failure::Missing(_)));
        let passed = self.transaction(None, |game| {
            game.pass_over_question(player, is_command)?;
            Ok(game.lapse_questions(player, false)?)
        });
        self.report_any(&passed);
        if !matches!(parsed, Err(Failure::Unknown)) {
            return None;
        }
        let is_too_far = |question: Asked| {
            question.state != State::Waiting
                && question.needs_asker
                && !question.is_near(self, player)
                && answer_to(self, player, question, command, command.text).is_some()
        };
        if questions(self, player).into_iter().any(is_too_far) {
            return Some(self.turn_down(player, Message::key("engine.asker_away")));
        }
        let answers = self.open_answers(player);
        let answers: Vec<_> = answers.iter().map(Str::as_str).collect();
        (!answers.is_empty() && command.text.parse::<i64>().is_ok())
            .then(|| self.turn_down(player, Message::key("engine.no_answer").with("answers", &answers[..])))
    }

    /// Whether the player has a modal question before them.
    pub(crate) fn must_answer(&self, player: Entity) -> bool {
        open_questions(self, player).iter().any(|question| question.is_modal)
    }

    /// Refuses what a host does for a player who has a modal question to answer first.
    pub(crate) fn require_answers(&mut self, player: Entity, action: &str) -> Outcome {
        let commands = &self.rules.commands;
        let has_hooks = || commands.find(action).is_some_and(|command| !commands.verbs[command].skips_hooks);
        if self.must_answer(player) && has_hooks() {
            return self.refuse(Message::key("engine.answer_first"));
        }
        Ok(())
    }
}
