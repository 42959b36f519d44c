//! Readings that are tried only once the ordinary one has failed.

use std::ops::Range;

use super::{Division, Failure, Parser, Reading, patterns_for, starts_a_command};
use crate::base::{Entity, Line, Word, fold, phrase};
use crate::perception::offers;
use crate::rules::{CommandId, Kind, Pattern, Rephrasing, Rules, SlotKind, Token};
use crate::world::World;

/// Whether a command of the world's, here, starts with these words. They then mean nothing else.
pub(crate) fn is_claimed(world: &World, actor: Entity, words: &[Word]) -> bool {
    let offers = offers(world, actor);
    patterns_for(&world.rules, words)
        .any(|(verb, pattern)| verb.has_own_patterns && pattern.starts(words) && offers(verb))
}

impl Parser<'_> {
    /// Reads the line as one of the spare commands.
    pub fn parse_spare(&mut self) -> Result<Reading, Failure> {
        let commands = &self.world.rules.commands;
        let mut reading = self.parse_among(&commands.spare_by_word, [&commands.spare_wordless, &[]])?;
        if self.may_be_misaddressed(&reading) {
            return Err(Failure::Unknown);
        }
        // After a name and a comma, only what starts like a command is an order.
        if reading.action.name().ends_with("order")
            && !self.is_an_order(&reading)
            && let Some(say_to) = commands.find("say_to").filter(|&id| commands.verbs[id].is_spare())
        {
            (reading.command, reading.action.name) = (say_to, "say_to".into());
        }
        Ok(reading)
    }

    /// Words that were meant for an absent player must not go to someone whose name only resembles theirs.
    fn may_be_misaddressed(&self, reading: &Reading) -> bool {
        let verb = &self.world.rules.commands.verbs[reading.command];
        verb.is_spare()
            && verb.slots.iter().any(|slot| matches!(slot.kind, SlotKind::Text | SlotKind::Topic))
            && !(reading.rank.whole_words && reading.rank.likely)
    }

    fn is_an_order(&self, reading: &Reading) -> bool {
        let (rules, slot) = (&self.world.rules, |name| reading.action.slot(name));
        let said = Line::new(slot("text").as_str().unwrap_or_default());
        let is_listed = |word: &str| Word::lead(&said.words, &phrase(word));
        slot("to").as_entity().is_some_and(|to| self.world.kind(to) != Some(Kind::Player))
            && (starts_a_command(rules, &said.words) || rules.directions.compass(&fold(said.text)).is_some())
            && !said.text.ends_with(['?', '？'])
            && !rules.message("order.not_orders").split('|').any(is_listed)
    }

    /// Reads two nouns with no word between, as in "put key bag", by the patterns that have a word there.
    pub fn parse_without_preposition(&mut self) -> Result<Reading, Failure> {
        let (commands, offers) = (&self.world.rules.commands, offers(self.world, self.actor));
        let first = self.line.words.first().map_or("", |word| &word.text);
        let spare = commands
            .spare_by_word
            .get(first)
            .filter(|_| !is_claimed(self.world, self.actor, &self.line.words));
        let patterns = commands.by_word.get(first).into_iter().chain(spare).flatten();
        let (mut best, mut failure) = (None::<Reading>, Failure::Unknown);
        for &(command, index) in patterns.filter(|&&(command, _)| offers(&commands.verbs[command])) {
            let Some(tokens) =
                without_preposition(&self.world.rules, &commands.verbs[command].patterns[index])
            else {
                continue;
            };
            self.divide(&tokens, 0, &mut Division::new(), &mut |parser, division| match parser
                .read(command, &tokens, division)
            {
                Ok(new) if best.as_ref().is_none_or(|best| new.rank > best.rank) => best = Some(new),
                Err(why) if parser.blames_the_second(command, &why, division) => failure = why,
                _ => {}
            });
        }
        best.filter(|reading| !self.may_be_misaddressed(reading)).ok_or(failure)
    }

    /// Whether the first noun has been understood, so that the failure says more than that the two are no name.
    fn blames_the_second(&self, command: CommandId, failure: &Failure, division: &Division) -> bool {
        let slots = &self.world.rules.commands.verbs[command].slots;
        match failure {
            Failure::Closed(_) => true,
            Failure::Words(_, words) => {
                division.last() == Some(words) && !slots.iter().any(|slot| slot.name == "from")
            }
            _ => false,
        }
    }

    /// Each way in which the line fits a rephrasing, those with the most words of its own first.
    pub fn fits(&mut self, rephrasing: &Rephrasing) -> Vec<Division> {
        let mut all = Vec::new();
        self.divide(&rephrasing.pattern.tokens, 0, &mut Division::new(), &mut |_, division| {
            all.push(division.clone())
        });
        // 聊聊 is one verb, and not 聊 before a topic.
        all.sort_by_key(|division| division.iter().map(Range::len).sum::<usize>());
        all
    }
}

/// The pattern less the preposition before its last slot, if another slot comes before that.
fn without_preposition(rules: &Rules, pattern: &Pattern) -> Option<Vec<Token>> {
    let [before @ .., Token::Words(choices), Token::Slot(last)] = &pattern.tokens[..] else { return None };
    let is_preposition = |word: &str| choices.iter().any(|choice| choice.len() == 1 && choice[0] == word);
    if !rules.message("words.prepositions").split('|').any(is_preposition)
        || Pattern::slots_of(before).count() == 0
        || pattern.takes_text()
    {
        return None;
    }
    let mut last = last.clone();
    last.is_crowded = last.kind.is_thing();
    Some([before, &[Token::Slot(last)]].concat())
}
