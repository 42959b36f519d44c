//! Fits a line to each pattern in each way, and ranks the results.

use std::ops::Range;

use super::nouns::{Found, Things};
use super::{Division, Failure, Parser, Reading};
use crate::base::{Action, Str, Value, Word, fold};
use crate::perception::{Within, detail, offers, scope};
use crate::rules::{CommandId, Pattern, PatternIndex, SlotKind, SlotSpec, Token, Verb};
use crate::text::{Fit, Meaning};

/// Compared in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank {
    /// No name was only begun.
    pub whole_words: bool,
    /// Each thing is of the sort that its slot wants.
    pub likely: bool,
    /// A room's or thing's command, then the world's, then a standard one.
    nearness: u8,
    /// Words that are the pattern's own, or the whole of a name.
    exact: usize,
}

impl<'a> Parser<'a> {
    pub fn parse(&mut self) -> Result<Reading, Failure> {
        let commands = &self.world.rules.commands;
        self.parse_among(&commands.by_word, [&commands.wordless, &commands.catch_alls])
    }

    pub(super) fn parse_among(
        &mut self,
        by_word: &PatternIndex,
        [wordless, catch_alls]: [&[(CommandId, usize)]; 2],
    ) -> Result<Reading, Failure> {
        let commands = &self.world.rules.commands;
        let first = self.line.words.first().filter(|word| !word.quoted);
        let first = first.and_then(|word| by_word.get(&*word.text));
        let offers = offers(self.world, self.actor);
        let worded = first.map_or(&[][..], Vec::as_slice);
        let (mut best, mut failure, mut most_words) = (None::<Reading>, None, (0, 0, false));
        for patterns in [worded, wordless, catch_alls] {
            for &(command, index) in patterns.iter().filter(|&&(command, _)| offers(&commands.verbs[command]))
            {
                let Pattern { tokens, fixed, .. } = &commands.verbs[command].patterns[index];
                self.divide(tokens, 0, &mut Division::new(), &mut |parser, division| {
                    // In "climb tree" it is the tree that is not there, more than the exit. In "buy third ring" it is
                    // the ring, more than a number.
                    let merit = |why: &Failure| {
                        let in_slots = division.iter().map(Range::len).sum::<usize>();
                        (
                            *fixed,
                            usize::MAX - in_slots,
                            !matches!(why, Failure::Words("go.no_exit" | "parse.number", _)),
                        )
                    };
                    match parser.read(command, tokens, division) {
                        Ok(new) if best.as_ref().is_none_or(|best| new.rank > best.rank) => best = Some(new),
                        Err(Failure::Unknown) => {}
                        // The pattern with the most words of its own has understood the most.
                        Err(why) if *fixed > 0 && merit(&why) > most_words => {
                            (most_words, failure) = (merit(&why), Some(why))
                        }
                        _ => {}
                    }
                });
            }
            // What was cut short may have missed the right reading.
            if *self.effort == 0 {
                return Err(Failure::TooHard);
            }
            if let Some(reading) = best {
                return Ok(reading);
            }
        }
        let offered: Vec<_> =
            worded.iter().copied().filter(|&(command, _)| offers(&commands.verbs[command])).collect();
        let starts = |&&(command, index): &&(CommandId, usize)| {
            commands.verbs[command].patterns[index].starts(&self.line.words)
        };
        let usage = offered.iter().find(starts).map(|&(command, _)| Failure::Usage(command));
        Err(match self.find_gap(&offered) {
            Some(gap @ (Failure::Missing(_) | Failure::TooHard)) => gap,
            partial => failure.or(partial).or(usage).unwrap_or(Failure::Unknown),
        })
    }

    /// Calls `found` with each way that the words from `at` fit the tokens.
    pub(super) fn divide(
        &mut self,
        tokens: &[Token],
        at: usize,
        division: &mut Division,
        found: &mut dyn FnMut(&mut Self, &Division),
    ) {
        let (words, count) = (&self.line.words[at..], self.line.words.len());
        *self.effort = self.effort.saturating_sub(1);
        let Some((token, rest)) = tokens.split_first().filter(|_| *self.effort > 0) else {
            return if tokens.is_empty() && words.is_empty() {
                found(self, division)
            };
        };
        let slot = match token {
            Token::Words(choices) => {
                for phrase in choices.iter().filter(|phrase| Word::lead(words, phrase)) {
                    self.divide(rest, at + phrase.len(), division, found);
                }
                return;
            }
            Token::Slot(slot) => slot,
        };
        let space = || self.line.unbroken(at);
        let (shortest, longest) = match slot.kind {
            // Text may be all punctuation, which makes no words.
            SlotKind::Text if !self.line.typed(at..at).is_empty() => (at, count),
            _ if words.is_empty() => return,
            // Nothing but a space can show where a word ends and another slot starts.
            SlotKind::Word if matches!(rest, [Token::Slot(_), ..]) => (space(), space()),
            SlotKind::Direction | SlotKind::Number | SlotKind::Word | SlotKind::Player => (at + 1, space()),
            _ => (at + 1, count),
        };
        let is_addressee = slot.kind == SlotKind::Player
            || matches!(rest, [.., Token::Slot(last)] if last.kind == SlotKind::Text && slot.is_for_people());
        for end in if rest.is_empty() { count } else { shortest }..=longest {
            if is_addressee && self.line.cuts_a_name(at, end) {
                continue;
            }
            division.push(at..end);
            self.divide(rest, end, division, found);
            division.pop();
        }
    }

    pub(super) fn read(
        &mut self,
        command: CommandId,
        tokens: &[Token],
        division: &Division,
    ) -> Result<Reading, Failure> {
        let verb = &self.world.rules.commands.verbs[command];
        let exact = self.line.words.len() - division.iter().map(Range::len).sum::<usize>();
        let mut rank = Rank { whole_words: true, likely: true, nearness: verb.nearness(), exact };
        let action = Action::named(self.actor, verb.name.clone());
        let mut reading = Reading {
            command,
            action,
            several: None,
            tie: Vec::new(),
            chosen: Vec::new(),
            is_sure: false,
            rank,
        };
        let mut twins = Things::new();
        // A slot that is inside another must wait for it, and so must one whose candidates may depend on another.
        let is_inner = |slot: &SlotSpec| {
            matches!(slot.kind, SlotKind::In(_)) || slot.has_candidates && !slot.kind.is_thing()
        };
        for inner in [false, true] {
            let slots = Pattern::slots_of(tokens).zip(division);
            for (slot, words) in slots.filter(|(slot, _)| inner == is_inner(slot)) {
                if slot.has_candidates && !slot.kind.is_thing() {
                    self.candidate_slot(slot, words.clone(), tokens, &mut reading, &mut rank)?;
                } else if !slot.kind.is_thing() {
                    let value = self.word_slot(slot, words.clone())?;
                    reading.action.fill(slot.name.clone(), value);
                    rank.exact += if slot.kind == SlotKind::Player { words.len() } else { 0 };
                } else if reading.tie.is_empty() || !inner {
                    let mut found = self.thing_or_candidate(slot, &mut reading, words.clone());
                    // "take the rock from the box" means whichever box holds it.
                    while let (Err(_), SlotKind::In(holder)) = (&found, &slot.kind)
                        && let Some(twin) = twins.pop()
                    {
                        reading.action.set(holder, twin);
                        found = self.thing_or_candidate(slot, &mut reading, words.clone());
                    }
                    let mut found = found?;
                    twins = std::mem::take(&mut found.twins);
                    // With no word between two names, "give brass key" must not be read as two things.
                    if slot.is_crowded && !found.likely {
                        return Err(Failure::Unknown);
                    }
                    rank.whole_words &= found.fit > Fit::Prefix;
                    rank.likely &= found.likely;
                    rank.exact += if found.fit == Fit::Whole { words.len() } else { 0 };
                    take_in(&mut reading, verb, slot, found)
                        .ok_or_else(|| Failure::Words("parse.only_one", words.clone()))?;
                }
            }
        }
        // "put all in the bag" does not mean the bag.
        if let Some((slot, things)) = &mut reading.several {
            for (_, value) in reading.action.slots().filter(|(other, _)| other != slot) {
                things.retain(|&thing| value.as_entity() != Some(thing));
            }
            if things.is_empty() {
                return Err(Failure::Words("parse.nothing_at_all", 0..0));
            }
        }
        reading.is_sure = rank.whole_words && rank.likely && reading.several.is_none();
        reading.rank = rank;
        Ok(reading)
    }

    /// Words that name no candidate go in the slot as they are: a hook may want them, and otherwise the action says why not.
    fn candidate_slot(
        &mut self,
        slot: &SlotSpec,
        words: Range<usize>,
        tokens: &[Token],
        reading: &mut Reading,
        rank: &mut Rank,
    ) -> Result<(), Failure> {
        let find = |parser: &mut Self, _: &Action| parser.phrase(slot, Within::Sight, words.clone());
        let found = if words.is_empty() {
            Err(Failure::Words("parse.unseen", 0..0))
        } else {
            self.supplied_slot(slot, reading, words.clone(), find)
        };
        match found {
            Ok(found) => {
                rank.whole_words &= found.fit > Fit::Prefix;
                // So a name that starts with a number wins over a pattern that would take that for a count.
                rank.exact += words.len() * (1 + usize::from(found.fit == Fit::Whole));
                let verb = &self.world.rules.commands.verbs[reading.command];
                take_in(reading, verb, slot, found).ok_or(Failure::Words("parse.only_one", words))
            }
            Err(Failure::Words(key, part))
                if !["parse.too_few", "parse.how_many"].contains(&key) && tokens[0].slot().is_none() =>
            {
                let unknown = if part.start > words.start { part } else { words };
                reading.action.fill(slot.name.clone(), self.line.span(unknown).into());
                reading.chosen.clear();
                (rank.whole_words, rank.likely) = (false, false);
                Ok(())
            }
            Err(failure) => Err(failure),
        }
    }

    #[inline]
    fn thing_or_candidate(
        &mut self,
        slot: &SlotSpec,
        reading: &mut Reading,
        words: Range<usize>,
    ) -> Result<Found, Failure> {
        match slot.has_candidates {
            true => self.supplied_slot(slot, reading, words.clone(), |parser, action| {
                parser.thing_slot(slot, action, words)
            }),
            false => self.thing_slot(slot, &reading.action, words),
        }
    }

    fn thing_slot(
        &mut self,
        slot: &SlotSpec,
        action: &Action,
        words: Range<usize>,
    ) -> Result<Found, Failure> {
        let holder =
            if let SlotKind::In(holder) = &slot.kind { action.slot(holder).as_entity() } else { None };
        let Some(holder) = holder else { return self.phrase(slot, Within::Sight, words) };
        if holder == self.actor || self.world.is_see_through(holder) {
            self.phrase(slot, Within::Holder(holder), words)
        } else if self.world.kind(holder).is_some_and(|kind| kind.is_person()) {
            Err(Failure::Words("parse.not_yours", words))
        } else {
            Err(Failure::Closed(holder))
        }
    }

    fn word_slot(&mut self, slot: &SlotSpec, words: Range<usize>) -> Result<Value, Failure> {
        let (world, span) = (self.world, self.line.span(words.clone()));
        let (lexicon, typed) = (&world.rules.lexicon, &self.line.words[words.clone()]);
        let (value, why) = match slot.kind {
            SlotKind::Text | SlotKind::Word => return Ok(self.line.typed(words).into()),
            SlotKind::Topic => return Ok(span.into()),
            SlotKind::Number => {
                let spelt = match lexicon.find(typed, |_| true).filter(|&(_, length)| length == typed.len()) {
                    Some((Meaning::Number(number), _)) => i32::try_from(number).ok(),
                    _ => None,
                };
                (spelt.or_else(|| fold(span).parse().ok()).map(Value::from), "parse.number")
            }
            SlotKind::Direction => {
                let word = fold(span);
                let named = || Some(world.exit(world.room(self.actor)?, &word)?.direction);
                (world.rules.directions.compass(&word).or_else(named).map(Value::from), "go.no_exit")
            }
            SlotKind::Player => {
                let is_me = lexicon.length(typed, Meaning::Me) == typed.len();
                let player = if is_me { Some(self.actor) } else { world.player_named(span) };
                (player.filter(|&player| world.is_playing(player)).map(Value::from), "parse.absent")
            }
            _ => {
                self.look_up(scope(world, self.actor).len(), words.len())?;
                (detail(world, self.actor, span).map(|_| Str::from(span).into()), "parse.unseen")
            }
        };
        value.ok_or(Failure::Words(why, words))
    }
}

/// Fails if several things were named for a slot that takes one.
fn take_in(reading: &mut Reading, verb: &Verb, slot: &SlotSpec, found: Found) -> Option<()> {
    reading.action.fill(slot.name.clone(), (*found.things.first()?).into());
    if found.is_tie() && reading.tie.is_empty() {
        reading.tie = found.things.into_vec();
    } else if found.several {
        let has_candidates = |name: &Str| verb.sources.iter().any(|source| source.slot == *name);
        let first = verb.slots.iter().find(|slot| slot.kind.is_thing() || has_candidates(&slot.name));
        let takes_several = first.is_some_and(|first| first.name == slot.name);
        if takes_several {
            reading.several = Some((slot.name.clone(), found.things.into_vec()));
        } else if found.things.len() > 1 {
            return None;
        }
    }
    Some(())
}
