//! Questions that wait for a player's answer. Like timers, they are data.
//!
//! A player has a list of them, of which one at a time is open. The rest wait to be put, or have been passed over and
//! can still be answered.

mod asked;
mod question;

pub(crate) use asked::{Asked, State, has_questions, questions};
pub use question::{Answers, Lapse, Question};

use super::{Game, is_drafting};
use crate::base::{Entity, Fault, Key, Note, Outcome, Value};
use crate::rules::Kind;
use crate::text::Message;

/// The player has not been shown their room yet, since a modal question came first.
const UNSHOWN: Note<bool> = Note::new("$unshown");
/// For each player. With more, the one that matters least is dropped.
const MAX_QUESTIONS: usize = 16;

impl Game {
    /// Has `asker` wait for an answer from a player. If they have another question before them, this one waits.
    pub fn ask<'a>(
        &mut self,
        asker: Entity,
        player: Entity,
        question: impl Into<Question<'a>>,
    ) -> Result<(), Fault> {
        if self.kind(player) != Some(Kind::Player) {
            return Ok(());
        }
        let (new, mut all) =
            (self.checked_question(asker, player, question.into())?, questions(self, player));
        all.retain(|old| !new.replaces(old));
        if all.len() >= MAX_QUESTIONS {
            let least = all.iter().rposition(|old| old.state == State::Passed);
            let least = least.or(all.iter().rposition(|old| !old.is_modal));
            let full =
                || Fault::new(format!("a player can have only {MAX_QUESTIONS} modal questions at once"));
            all.remove(least.ok_or_else(full)?);
        }
        let holds_it_up = |old: &Asked| match old.state {
            _ if !old.can_be_answered(self, player) => false,
            State::Open => old.is_modal || !new.is_modal,
            _ => old.is_modal && !new.is_modal,
        };
        if !all.iter().any(holds_it_up) {
            return self.put_to(player, new, all, false);
        }
        all.push(new);
        asked::store(self, player, &all)
    }

    /// Takes back the questions that `asker` has for a player, and says whether there were any.
    pub fn withdraw(&mut self, asker: Entity, player: Entity) -> Result<bool, Fault> {
        let had_any = self.drop_questions(player, |question| question.asker == asker)?;
        // Their own command may go on to ask something else, and brings on what waits when it is over.
        if had_any && self.reader != Some(player) {
            self.isolate(|game| game.update_questions(player, None));
        }
        Ok(had_any)
    }

    /// Shows a player whose connection has come back where they are, and puts again a question that they must answer.
    /// Connecting does this itself.
    pub fn resume_questions(&mut self, player: Entity) -> Outcome {
        self.set_questions_aside(player)?;
        self.show_first_room(player)
    }

    /// Says whether there were any.
    pub(super) fn drop_questions(
        &mut self,
        player: Entity,
        is_unwanted: impl Fn(&Asked) -> bool,
    ) -> Result<bool, Fault> {
        let mut all = questions(self, player);
        if !all.iter().any(&is_unwanted) {
            return Ok(false);
        }
        all.retain(|question| !is_unwanted(question));
        asked::store(self, player, &all).map(|()| true)
    }

    /// The player has typed something else than an answer: a command if `is_command`, and otherwise nonsense.
    pub(super) fn pass_over_question(&mut self, player: Entity, is_command: bool) -> Result<(), Fault> {
        self.restate_open_question(player, |open| {
            (is_command || open.lapse == Some(Lapse::Line)).then_some(State::Passed)
        })
    }

    /// One who has come back cannot see what they were asked.
    pub(super) fn set_questions_aside(&mut self, player: Entity) -> Result<(), Fault> {
        self.restate_open_question(player, |open| {
            Some(if open.is_modal || open.takes_any_line() { State::Waiting } else { State::Passed })
        })
    }

    /// Tells the player once more what they must answer.
    pub(super) fn repeat_question(&mut self, player: Entity, question: &Asked) -> Result<(), Fault> {
        self.tell_question(player, question, false)
    }

    /// Shows where a player begins or goes on, as soon as no modal question stands in the way.
    pub(super) fn show_first_room(&mut self, player: Entity) -> Outcome {
        if questions(self, player).iter().any(|question| question.is_modal) {
            self.set_note(player, UNSHOWN, true)?;
        } else {
            self.set_note(player, UNSHOWN, None)?;
            self.isolate(|game| game.show_room(player));
        }
        self.update_questions(player, None)
    }

    /// [Updates](Self::update_questions) the player's questions, in a transaction of its own.
    #[inline]
    pub(crate) fn settle_questions(&mut self, player: Entity) {
        if has_questions(self, player) {
            self.settle_questions_after(player, None);
        }
    }

    pub(super) fn settle_questions_after(&mut self, player: Entity, answered: Option<&Asked>) {
        let outcome = self.transaction(None, |game| game.update_questions(player, answered));
        self.report_any(&outcome);
    }

    /// Ends the questions that have lapsed, and puts the next if none is open.
    pub(super) fn update_questions(&mut self, player: Entity, answered: Option<&Asked>) -> Outcome {
        self.lapse_questions(player, false)?;
        if !self.is_playing(player) || is_drafting(self, player) {
            return Ok(());
        }
        let is_modal = |question: &Asked| question.is_modal && question.can_be_answered(self, player);
        if self.has_note(player, UNSHOWN) && !questions(self, player).iter().any(is_modal) {
            self.set_note(player, UNSHOWN, None)?;
            self.isolate(|game| game.show_room(player));
        }
        let mut all = questions(self, player);
        let live = || all.iter().enumerate().filter(|(_, question)| question.can_be_answered(self, player));
        let is_next = |question: &Asked| match question.state {
            State::Waiting => true,
            // The same answer again would go to this one, so the player must know of it.
            _ => answered.is_some_and(|answered| answered.shares_an_answer(question)),
        };
        let next = live().filter(|(_, question)| is_next(question));
        let next = next.min_by_key(|(_, question)| (!question.is_modal, question.state == State::Passed));
        match next.filter(|_| live().all(|(_, question)| question.state != State::Open)) {
            Some((index, _)) => Ok(self.put_to(player, all.remove(index), all, true)?),
            None => Ok(()),
        }
    }

    /// Ends those whose time is up, or would be if the player had left.
    pub(super) fn lapse_questions(&mut self, player: Entity, is_leaving: bool) -> Result<(), Fault> {
        let is_over =
            |question: &Asked| is_leaving && question.lapse.is_some() || question.is_over(self, player);
        let (over, rest): (Vec<_>, Vec<_>) = questions(self, player).into_iter().partition(is_over);
        if !over.is_empty() {
            asked::store(self, player, &rest)?;
        }
        for Asked { asker, lapsed, .. } in over {
            if let Some(method) = lapsed.filter(|method| self.exists(asker) && self.has_method(asker, method))
            {
                self.isolate(|game| game.call_for_effect(asker, &method, &[player.into()]));
            }
        }
        Ok(())
    }

    fn restate_open_question(
        &mut self,
        player: Entity,
        restate: impl FnOnce(&Asked) -> Option<State>,
    ) -> Result<(), Fault> {
        let mut all = questions(self, player);
        let Some(open) = all.iter_mut().find(|question| question.state == State::Open) else { return Ok(()) };
        let Some(state) = restate(open) else { return Ok(()) };
        open.state = state;
        asked::store(self, player, &all)
    }

    /// Makes it the open one, ahead of the `others`.
    fn put_to(
        &mut self,
        player: Entity,
        question: Asked,
        mut others: Vec<Asked>,
        is_late: bool,
    ) -> Result<(), Fault> {
        for other in others.iter_mut().filter(|other| other.state == State::Open) {
            other.state = if other.can_be_answered(self, player) { State::Waiting } else { State::Passed };
        }
        self.tell_question(player, &question, is_late)?;
        others.insert(0, Asked { state: State::Open, ..question });
        asked::store(self, player, &others)
    }

    fn tell_question(&mut self, player: Entity, question: &Asked, is_late: bool) -> Result<(), Fault> {
        let asker = question.asker;
        if let Some(text) = &question.text {
            self.tell(player, Message::new(text).with("self", asker).with("actor", player))?;
        } else if is_late {
            let is_named = asker != player
                && self.kind(asker).is_some_and(Kind::is_person)
                && question.is_near(self, player);
            let key = if is_named { "engine.asker_waits" } else { "engine.question_waits" };
            self.hint(player, Message::key(key).with("asker", asker))?;
        }
        match &question.shown_answers(&self.rules)[..] {
            [] => Ok(()),
            answers => self.hint(player, Message::key("engine.answers").with("answers", answers)),
        }
    }

    fn checked_question(
        &mut self,
        asker: Entity,
        player: Entity,
        question: Question<'_>,
    ) -> Result<Asked, Fault> {
        let Question { answers, text, is_modal, is_anywhere, lapse, lapsed } = question;
        let takes = match answers {
            Answers::Any(method) => method.into(),
            Answers::OneOf([]) => return Err(Fault::new("a question needs at least one answer")),
            Answers::OneOf(all) => {
                Value::Table(all.iter().map(|&(words, method)| (Key::from(words), method)).collect())
            }
        };
        let mut methods = takes.with_entries().filter_map(Value::as_str).chain(lapsed);
        methods.try_for_each(|method| self.check_method(asker, method))?;
        drop(methods);
        if is_modal && lapse == Some(Lapse::Line) {
            return Err(Fault::new("a modal question takes no other line, so none can make it lapse"));
        }
        if lapsed.is_some() && lapse.is_none() {
            return Err(Fault::new("`lapsed` needs a `lapse`, which is \"leave\" or \"line\""));
        }
        if let Some(text) = text {
            // A slip must show now, and not when the question has waited.
            self.format(Some(player), Message::new(text).with("self", asker).with("actor", player))?;
        }
        let mut asked = Asked {
            asker,
            takes,
            text: text.map(Into::into),
            is_modal,
            needs_asker: false,
            lapse,
            lapsed: lapsed.map(Into::into),
            room: lapse.and(self.room(player)),
            state: State::Waiting,
        };
        // Nobody can walk away from these two sorts.
        let is_pressing = lapse.is_none() && (is_modal || asked.takes_any_line());
        asked.needs_asker = !is_anywhere && !is_pressing && asked.is_near(self, player);
        Ok(asked)
    }
}
