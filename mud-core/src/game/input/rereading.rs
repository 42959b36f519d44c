//! A second look at a command that the ordinary reading has missed, or may have misread. The line is reworded in
//! each likely way, and read again.

use super::rewording::joint;
use crate::base::{Entity, Line, Str, words};
use crate::game::Game;
use crate::game::scenery::{Scenery, is_one_of, known_exits};
use crate::parse::{
    Division, EFFORT, Failure, Parser, Pronouns, Reading, Supply, fit_name, is_claimed, starts_a_command,
};
use crate::rules::{Kind, Rephrasing, Rules, SlotKind};

/// How many rewordings may be made one after another, and how many in all.
const DEPTH: usize = 4;
const TRIES: usize = 32;

type Parsed = Result<Reading, Failure>;

/// A command's text, and what has been made of it.
pub(super) struct Reread {
    pub text: String,
    pub parsed: Parsed,
    /// The commands that have been split from its end, the next one last.
    pub rest: Vec<String>,
}

pub(super) struct Rereader<'a> {
    pub game: &'a mut Game,
    pub player: Entity,
    picks: &'a [Entity],
    effort: &'a mut usize,
    scenery: Option<Scenery>,
    tried: Vec<String>,
}

/// Whether a second look may change anything. Most lines stop here.
#[inline]
pub(super) fn is_in_doubt(rules: &Rules, line: &Line<'_>, parsed: &Parsed) -> bool {
    match parsed {
        Ok(_) if line.words.len() < 3 => false,
        Ok(reading) if reading.action.name() == "say" => is_said_to_someone(rules, line),
        Ok(reading) => {
            reading.several.is_some()
                || (line.words.len() > 3 || !reading.rank.likely) && has_topic(rules, reading)
        }
        Err(failure) => !matches!(failure, Failure::TooHard),
    }
}

#[inline]
fn is_said_to_someone(rules: &Rules, line: &Line<'_>) -> bool {
    line.words.iter().any(|word| word.text == rules.commands.rephrasings.to)
}

#[inline]
fn has_topic(rules: &Rules, reading: &Reading) -> bool {
    rules.commands.verbs[reading.command].slots.iter().any(|slot| slot.kind == SlotKind::Topic)
}

impl Game {
    /// Whether a line that starts like no ordinary command is understood on a second look.
    pub(super) fn is_understood_loosely(&mut self, player: Entity, line: &Line<'_>) -> bool {
        starts_a_command(&self.rules, &line.words)
            && self.reread(player, line, Err(Failure::Unknown), &[], &mut { EFFORT }).parsed.is_ok()
    }

    #[cold]
    pub(super) fn reread(
        &mut self,
        player: Entity,
        line: &Line<'_>,
        parsed: Parsed,
        picks: &[Entity],
        effort: &mut usize,
    ) -> Reread {
        let mut reader = Rereader { game: self, player, picks, effort, scenery: None, tried: Vec::new() };
        let mut best = reader.improve(line, parsed, DEPTH);
        if let Ok(reading) = &best.parsed
            && reading.action.name() == "oops"
            && reader.game.rules.commands.verbs[reading.command].is_spare()
            && let Some((before, after)) = reader.game.memories.of(&reader.game.world, player).slip.clone()
        {
            let word = reading.action.slot("topic").as_str().unwrap_or_default();
            best = reader.understand(&[&before, word, &after].concat(), DEPTH);
        }
        best
    }
}

impl Rereader<'_> {
    /// Each way in which the line fits a rephrasing.
    pub fn fits(&mut self, line: &Line<'_>, rephrasing: &Rephrasing) -> Vec<Division> {
        let (world, memory, supply) = (&self.game.world, &Pronouns::default(), Supply::default());
        Parser { world, actor: self.player, line, memory, picks: &[], effort: self.effort, supply }
            .fits(rephrasing)
    }

    fn read(&mut self, line: &Line<'_>, parse: fn(&mut Parser<'_>) -> Parsed) -> Parsed {
        self.game.read_by(self.player, line, self.picks, self.effort, parse)
    }

    pub fn scenery(&mut self) -> (&Scenery, &Game) {
        (self.scenery.get_or_insert_with(|| Scenery::around(self.game, self.player)), self.game)
    }

    fn understand(&mut self, text: &str, depth: usize) -> Reread {
        let line = Line::new(text);
        let parsed = self.read(&line, |parser| parser.parse());
        self.improve(&line, parsed, depth)
    }

    fn improve(&mut self, line: &Line<'_>, parsed: Parsed, depth: usize) -> Reread {
        let as_typed = |parsed| Reread { text: line.text.into(), parsed, rest: Vec::new() };
        let (mut best, is_claimed) = (as_typed(parsed), is_claimed(self.game, self.player, &line.words));
        // What lacks a noun has been understood so far, and its one name must not be cut in two.
        let is_missed =
            |best: &Reread| best.parsed.as_ref().is_err_and(|why| !matches!(why, Failure::Missing(_)));
        // What was meant for a player must not go to another whose name is like theirs, or be said aloud.
        let absent = match &best.parsed {
            Err(Failure::Words("parse.absent", words)) => Some(line.span(words.clone())),
            _ => None,
        };
        if absent.is_some_and(|name| self.game.player_named(name).is_some()) {
            return best;
        }
        if is_missed(&best) && !is_claimed {
            let spare = self.read(line, |parser| parser.parse_spare());
            let to = spare.as_ref().ok().and_then(|reading| reading.action.slot("to").as_entity());
            if absent.is_none() || to.is_none_or(|to| self.game.kind(to) != Some(Kind::Player)) {
                self.keep_better(&mut best, as_typed(spare));
            }
        }
        if is_missed(&best) && absent.is_none() {
            let crowded = self.read(line, |parser| parser.parse_without_preposition());
            self.keep_better(&mut best, as_typed(crowded));
        }
        let at_fault = match &best.parsed {
            Ok(reading) if let Some(better) = self.settle(line, reading, depth) => return better,
            // As in "buy lamp please", the topic is none of the command's candidates.
            Ok(reading) if !reading.rank.likely && has_topic(&self.game.rules, reading) => 0..0,
            Ok(reading)
                if !reading.rank.likely && self.game.rules.commands.verbs[reading.command].is_spare() =>
            {
                0..0
            }
            Ok(_) => return best,
            Err(Failure::Words("parse.unseen", words)) => words.clone(),
            Err(_) => 0..0,
        };
        if depth == 0 {
            return best;
        }
        for text in self.renamings(line, at_fault.clone()) {
            let other = self.understand(&text, 0);
            // What is wrong with a name is said of the name that was typed.
            if !matches!(other.parsed, Err(Failure::Words(..))) {
                self.keep_better(&mut best, other);
            }
        }
        if best.parsed.is_ok() && !at_fault.is_empty() {
            return best;
        }
        let split = joint(self.game, self.player, line).map(|(first, rest)| (first.into(), Some(rest)));
        let others = self.rewordings(line, is_claimed).into_iter().map(|text| (text, None));
        for (text, rest) in split.into_iter().chain(others) {
            if self.tried.len() < TRIES && !self.tried.contains(&text) {
                self.tried.push(text.clone());
                let mut other = self.understand(&text, depth - 1);
                other.rest.splice(..0, rest.map(String::from));
                self.keep_better(&mut best, other);
            }
            if best.parsed.as_ref().is_ok_and(|reading| reading.rank.likely) {
                break;
            }
        }
        best
    }

    fn keep_better(&self, best: &mut Reread, other: Reread) {
        let merit = |parsed: &Parsed| match parsed {
            Err(Failure::Unknown | Failure::TooHard) => (0, 0),
            Err(Failure::Usage(_)) => (1, 0),
            // The fewer words are at fault, the more have been understood.
            Err(Failure::Words("parse.unseen", words)) => (2, usize::MAX - words.len()),
            Err(Failure::Words(..)) => (2, usize::MAX - 1),
            Err(Failure::Closed(_) | Failure::Missing(_)) => (3, 0),
            // A bare "enter" is "go in" only where there is such a way.
            Ok(reading) if self.leads_nowhere(reading) => (3, 0),
            Ok(reading) => (4, usize::from(reading.rank.likely)),
        };
        if merit(&other.parsed) > merit(&best.parsed) {
            *best = other;
        }
    }

    fn leads_nowhere(&self, reading: &Reading) -> bool {
        let way = reading.action.slot("direction").as_str().filter(|_| reading.action.name() == "go");
        way.is_some_and(|way| known_exits(self.game, self.player).iter().all(|exit| exit.direction != way))
    }

    /// What was more likely meant, by a line that does have a reading.
    fn settle(&mut self, line: &Line<'_>, reading: &Reading, depth: usize) -> Option<Reread> {
        let rules = self.game.rules.clone();
        let as_typed = |parsed| Some(Reread { text: line.text.into(), parsed, rest: Vec::new() });
        if reading.action.name() == "say" {
            let addressed = is_said_to_someone(&rules, line)
                .then(|| self.read(line, |parser| parser.parse_spare()))?
                .ok()?;
            return self.is_meant_for_them(line, &addressed).then(|| as_typed(Ok(addressed)))?;
        }
        if self.is_all_of_one_holder(line, reading) {
            return match self.read(line, |parser| parser.parse_without_preposition()) {
                Err(Failure::Unknown) => as_typed(Err(Failure::Words("parse.nothing_at_all", 0..0))),
                parsed => as_typed(parsed),
            };
        }
        let is_a_list = reading.several.is_some() || !reading.rank.likely && has_topic(&rules, reading);
        let (first, rest) =
            (is_a_list || has_topic(&rules, reading)).then(|| joint(self.game, self.player, line))??;
        // A topic may well be "north and south", so only a whole command ends one.
        let next = Line::new(rest);
        if depth == 0
            || !is_a_list && (next.words.len() < 2 || self.understand(rest, depth - 1).parsed.is_err())
        {
            return None;
        }
        let mut first = self.understand(first, depth - 1);
        first.rest.insert(0, rest.into());
        Some(first)
    }

    /// "say hello to bob" is meant for Bob, and "say go to bob" or "say I gave it to bob" is not.
    fn is_meant_for_them(&self, line: &Line<'_>, reading: &Reading) -> bool {
        let (rules, text) = (&self.game.rules, reading.action.slot("text").as_str().unwrap_or_default());
        let said = Line::new(text);
        line.words[1].text == rules.commands.rephrasings.to
            || text.starts_with(['"', '“'])
            || said.words.len() <= 2 && is_one_of(self.game, "words.greetings", &words(text))
            || said.words.len() == 1 && !starts_a_command(rules, &said.words)
    }

    /// "get all corpse" is for what is in the corpse, as "get all corpses" and "get all.corpse" are not.
    fn is_all_of_one_holder(&self, line: &Line<'_>, reading: &Reading) -> bool {
        let (world, Some((_, things))) = (&self.game.world, &reading.several) else { return false };
        let [_, all, name @ ..] = &line.words[..] else { return false };
        let typed: Vec<_> = name.iter().map(|word| Str::as_str(&word.text)).collect();
        let is_one_holder = |&thing: &Entity| {
            let holder = world.node(thing).filter(|node| node.kind == Kind::Container);
            holder
                .and_then(|node| fit_name(world, self.player, node, &typed))
                .is_some_and(|(_, plural)| !plural)
        };
        reading.action.name() == "take"
            && world.rules.message("words.all_from").split('|').any(|word| word == all.text)
            && !name.is_empty()
            && things.iter().all(is_one_holder)
    }
}
