//! Commands that lack a noun: "take", "put the coin", "put in the bag".

use super::readings::Rank;
use super::{Division, Failure, Parser, Reading, is_handle};
use crate::base::{Entity, Str, Value};
use crate::rules::{CommandId, Pattern, SlotKind, SlotSpec, Token};

/// What to ask for, and where the answer goes.
pub(crate) struct Gap {
    /// The catalogue's key for the question.
    pub question: Str,
    /// The command so far: a template, and the things that its slots `{a}`, `{b}` and so on stand for.
    pub so_far: (String, Vec<Entity>),
    /// The command with the answer left out.
    pub before: String,
    pub after: String,
    pub wants_way: bool,
    pub wants_text: bool,
}

impl Parser<'_> {
    /// The question to ask or, if the nouns that were given are at fault, why.
    pub(super) fn find_gap(&mut self, patterns: &[(CommandId, usize)]) -> Option<Failure> {
        let (mut best, mut failure) = (None::<((bool, usize, bool), Gap)>, None);
        for &(command, index) in patterns {
            let tokens = &self.world.rules.commands.verbs[command].patterns[index].tokens;
            for (gap, slot) in tokens.iter().enumerate().filter_map(|(at, token)| Some((at, token.slot()?))) {
                // The line stops short of the slot, perhaps by some words too; or it leaves out that slot alone.
                let words_before =
                    tokens[..gap].iter().rev().take_while(|token| token.slot().is_none()).count();
                // "take the coin" is whole, and must not be asked what from.
                let is_inside =
                    Pattern::slots_of(&tokens[..gap]).any(|slot| matches!(slot.kind, SlotKind::In(_)));
                let words_before = if is_inside { 0 } else { words_before };
                let short = (0..=words_before.min(gap.saturating_sub(1)))
                    .map(|unsaid| (tokens[..gap - unsaid].to_vec(), unsaid));
                let skips = matches!(tokens[gap + 1..], [Token::Words(_), .., Token::Slot(_)])
                    .then(|| ([&tokens[..gap], &tokens[gap + 1..]].concat(), 0));
                for (said, unsaid) in short.chain(skips) {
                    let (position, skipped) = (gap - unsaid, &tokens[gap - unsaid..gap]);
                    // "give stick" lacks the person, and not the thing or the number to give to a stick.
                    let doubt = |rank: Rank| (!rank.likely, unsaid, slot.kind == SlotKind::Number);
                    self.divide(&said, 0, &mut Division::new(), &mut |parser, division| match parser
                        .read(command, &said, division)
                    {
                        Ok(reading)
                            if best.as_ref().is_none_or(|&(least, _)| doubt(reading.rank) < least) =>
                        {
                            best = Some((
                                doubt(reading.rank),
                                parser.gap(&reading, slot, &said, division, skipped, position),
                            ));
                        }
                        Err(Failure::Unknown) => {}
                        Err(why) if failure.is_none() => failure = Some(why),
                        _ => {}
                    });
                }
            }
        }
        best.map(|(_, gap)| Failure::Missing(Box::new(gap))).or(failure)
    }

    /// `said` are the tokens that the line has, and the slot belongs before the one at `position`, after `unsaid`.
    fn gap(
        &self,
        reading: &Reading,
        slot: &SlotSpec,
        said: &[Token],
        division: &Division,
        unsaid: &[Token],
        position: usize,
    ) -> Gap {
        let (catalogue, text) = (&self.world.rules.catalogue, self.line.text);
        let (mut parts, mut things, mut spans) = (Vec::new(), Vec::new(), division.iter());
        // A noun that is left out in the middle goes before the word that precedes the next slot.
        let next_slot = Pattern::slots_of(&said[..position]).count();
        let words_between = said[position..].iter().take_while(|token| token.slot().is_none()).count();
        let cut = division
            .get(next_slot)
            .map_or(text.len(), |next| self.line.words[next.start.saturating_sub(words_between)].start);
        for token in said.iter().chain(unsaid) {
            let Some((slot, words)) = token.slot().and_then(|slot| Some((slot, spans.next()?))) else {
                parts.push(token.usual_words());
                continue;
            };
            let is_one = reading.several.is_none() && reading.tie.is_empty();
            match reading.action.slot(&slot.name) {
                Value::Entity(thing) if is_one && !is_handle(*thing) && things.len() < 26 => {
                    parts.push(format!("{{{}}}", char::from(b'a' + things.len() as u8)));
                    things.push(*thing);
                }
                _ => parts.push(self.line.span(words.clone()).into()),
            }
        }
        let own = ecow::eco_format!("{}.ask_{}", reading.action.name(), slot.name);
        let question = match slot.kind {
            _ if !catalogue.text(&own).is_empty() => own,
            SlotKind::Direction => "parse.ask_way".into(),
            SlotKind::Number => "parse.ask_number".into(),
            _ if slot.is_for_people() => "parse.ask_whom".into(),
            _ => "parse.ask_what".into(),
        };
        let mut before = vec![text[..cut].trim_end().to_owned()];
        before.extend(unsaid.iter().map(Token::usual_words));
        Gap {
            question,
            so_far: (parts.join(&catalogue.grammar.space), things),
            before: before.join(" "),
            after: text[cut..].into(),
            wants_way: slot.kind == SlotKind::Direction,
            wants_text: slot.kind == SlotKind::Text,
        }
    }
}
