//! From a typed line to an action.

mod nouns;
mod pattern;
mod words;

use std::ops::Range;

use smallvec::SmallVec;

pub(crate) use pattern::{Pattern, Slot, SlotKind};
pub use words::fold;

use crate::rules::CommandId;
use crate::{Action, Entity, Game, Message, Outcome, Rules, suggest};
use nouns::Failure;
use pattern::Token;
use words::Line;

pub(crate) struct Vocabulary;

/// Ways of dividing a line among a pattern's slots that are tried, in all.
const MAX_TRIES: usize = 2_000;

/// The words that each slot gets.
type Division = SmallVec<[Range<usize>; 3]>;

impl Game {
    /// Finds what a player means, or refuses with what was not understood.
    pub(crate) fn parse(&mut self, rules: &Rules, actor: Entity, text: &str) -> Outcome<(CommandId, Action)> {
        let line = Line::new(text);
        let worded =
            line.word(0).and_then(|word| rules.commands.by_word.get(word)).map_or(&[][..], Vec::as_slice);
        let (mut tries, mut best) = (MAX_TRIES, None::<(usize, Failure)>);
        for &(command, index) in worded.iter().chain(&rules.commands.wordless) {
            let verb = &rules.commands.verbs[command];
            if matches!(verb.allow, Some(crate::Allow::Role(role)) if role > self.role(actor)) {
                continue;
            }
            let pattern = &verb.patterns[index];
            let mut found = None;
            self.divide(
                actor,
                &pattern.tokens,
                &line,
                0,
                &mut Division::new(),
                &mut tries,
                &mut |division| {
                    match self.fill(Action::new(actor, &verb.name), pattern, &line, division) {
                        Ok(action) => found = Some(action),
                        // The pattern with the most fixed words has understood the most.
                        Err(failure)
                            if best.as_ref().is_none_or(|(words, _)| pattern.fixed_words() > *words) =>
                        {
                            best = Some((pattern.fixed_words(), failure));
                        }
                        Err(_) => {}
                    }
                    found.is_some()
                },
            );
            if let Some(action) = found {
                return Ok((command, action));
            }
        }
        match (best, worded.first()) {
            (Some((_, failure)), _) => self.explain(actor, &line, failure),
            (None, Some(&(command, _))) => {
                let usage = rules.commands.verbs[command]
                    .usage
                    .iter()
                    .map(|pattern| Pattern::usage(pattern))
                    .collect::<Vec<_>>();
                let usage: Vec<_> = usage.iter().map(String::as_str).collect();
                self.refuse(Message::key("parse.usage").with("usage", &usage[..]))
            }
            (None, None) => {
                let (word, known) = (
                    line.word(0).unwrap_or_default(),
                    rules.commands.by_word.keys().map(|word| word.as_str()),
                );
                let near = suggest::nearest(
                    word,
                    known.chain(rules.directions.words()).filter(|known| known.len() > 1),
                );
                let key = if near.is_some() { "parse.unknown_near" } else { "parse.unknown" };
                self.refuse(
                    Message::key(key).with("word", line.text(0..1)).with("near", near.unwrap_or_default()),
                )
            }
        }
    }

    /// Calls `found` with each way that the words from `at` fit the tokens, until it returns true.
    #[expect(clippy::too_many_arguments)]
    fn divide(
        &self,
        actor: Entity,
        tokens: &[Token],
        line: &Line<'_>,
        at: usize,
        division: &mut Division,
        tries: &mut usize,
        found: &mut dyn FnMut(&Division) -> bool,
    ) -> bool {
        *tries = tries.saturating_sub(1);
        let (Some((token, rest)), Some(word), 1..) = (tokens.split_first(), line.word(at), *tries) else {
            return tokens.is_empty() && at == line.len() && found(division);
        };
        let last = match token {
            Token::Words(words) => {
                return words.iter().any(|known| known == word)
                    && self.divide(actor, rest, line, at + 1, division, tries, found);
            }
            Token::Slot(_, SlotKind::Direction) if self.direction(actor, word).is_none() => return false,
            Token::Slot(_, SlotKind::Direction | SlotKind::Number | SlotKind::Word | SlotKind::Player) => {
                at + 1
            }
            Token::Slot(..) => line.len(),
        };
        (if rest.is_empty() { last } else { at + 1 }..=last).any(|end| {
            division.push(at..end);
            let done = self.divide(actor, rest, line, end, division, tries, found);
            division.pop();
            done
        })
    }
}
