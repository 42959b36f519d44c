//! The world's hooks on what is typed: on each line, and on a command that was not understood.

use std::sync::Arc;

use super::answers::{find_answer, is_only_vital, open_questions};
use super::preview::verbs_of;
use crate::base::{Call, Entity, Fault, Line, MAX_LINE, Outcome, Role, Value, printable, verbatim};
use crate::game::Game;
use crate::parse::{Failure, first_command};
use crate::rules::{Event, Flag, Rules};

/// What the handlers have made of some text.
pub(super) enum Verdict {
    Passed,
    /// This is to be read in its place.
    Changed(String),
    Taken(Outcome),
}

impl Game {
    #[inline]
    pub(super) fn offer_line(&mut self, rules: &Rules, player: Entity, text: &str) -> Verdict {
        if rules.handlers(Event::Line).next().is_none() {
            return Verdict::Passed;
        }
        let (command, _) = first_command(rules, text, || self.role(player));
        // A broken hook must not lock out those who could mend it.
        let is_a_repair =
            verbs_of(self, player, &command).any(|verb| verb.skips_hooks && verb.role() > Role::Player);
        if is_a_repair
            || is_only_vital(rules, &command, text)
            || find_answer(self, player, &command, text).is_some()
            || open_questions(self, player).iter().any(|question| question.is_modal)
        {
            return Verdict::Passed;
        }
        self.offer(Event::Line, player, text, None)
    }

    pub(super) fn offer_unknown(&mut self, player: Entity, line: &Line<'_>, failure: &Failure) -> Verdict {
        let why = match failure {
            _ if self.rules.handlers(Event::Unknown).next().is_none() => return Verdict::Passed,
            Failure::Missing(_) | Failure::TooHard => return Verdict::Passed,
            Failure::Unknown => "verb",
            Failure::Usage(_) => "usage",
            _ => "noun",
        };
        self.offer(Event::Unknown, player, line.text, Some(why))
    }

    /// Runs the handlers as a command of the player's, each with the text as the last has left it.
    fn offer(&mut self, event: Event, player: Entity, text: &str, why: Option<&str>) -> Verdict {
        if self.has(player, Flag::Ended) {
            return Verdict::Passed;
        }
        let rules = Arc::clone(&self.rules);
        self.stats.last = <&str>::from(event).into();
        let verdict = self.transaction(Some(player), |game| {
            let mut changed = None::<String>;
            for handler in rules.handlers(event) {
                let args = [Some(changed.as_deref().unwrap_or(text)), why];
                let args: Vec<_> = args.into_iter().flatten().map(Value::from).collect();
                let call = Call { this: Some(player), action: None, args: &args };
                match game.with_words(player, text, |game| game.invoke(handler, call))? {
                    Value::Text(text) if text.len() > MAX_LINE => {
                        let fault = Fault::new(format!("a line may have up to {MAX_LINE} bytes"));
                        return Err(fault.at(handler.origin(), "").into());
                    }
                    Value::Text(text) => changed = Some(verbatim(&printable(&text)).trim().into()),
                    result if result.is_true() || !game.is_playing(player) => {
                        game.pass_over_question(player, false)?;
                        return Ok(Verdict::Taken(Ok(())));
                    }
                    _ => {}
                }
            }
            Ok(changed.filter(|_| game.is_playing(player)).map_or(Verdict::Passed, Verdict::Changed))
        });
        let verdict = verdict.unwrap_or_else(|halt| Verdict::Taken(Err(halt)));
        self.stats.commands += u64::from(matches!(verdict, Verdict::Taken(_)));
        verdict
    }
}
