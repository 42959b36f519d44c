//! The other things that a line which was not understood might mean.

use std::ops::Range;

use super::rereading::Rereader;
use crate::base::{Entity, Line, Str, Value, Word, fold, words};
use crate::game::scenery::{bare_words, is_one_of, known_exits, names_here};
use crate::parse::{fit_name, starts_a_command, takes_text};
use crate::perception::{commands, detail, scope};
use crate::rules::{Kind, Pattern, Rephrasing};
use crate::text::{Fit, Meaning};
use crate::world::{Node, World};

/// No name that is worth mending has more words.
const MAX_NAME: usize = 8;

impl Rereader<'_> {
    /// The line with other names in place of the words that named nothing.
    pub(super) fn renamings(&mut self, line: &Line<'_>, words: Range<usize>) -> Vec<String> {
        if !(1..=MAX_NAME).contains(&words.len()) {
            return Vec::new();
        }
        let (start, end) = (line.words[words.start].start, line.words[words.end - 1].end);
        let names = self.other_names(line.span(words));
        names.iter().map(|name| [&line.text[..start], name, &line.text[end..]].concat()).collect()
    }

    /// The line in the catalogue's other ways, the likeliest first.
    pub(super) fn rewordings(&mut self, line: &Line<'_>, is_claimed: bool) -> Vec<String> {
        let (rules, mut all) = (self.game.rules.clone(), Vec::new());
        let rephrasings = &rules.commands.rephrasings;
        let Some(first) = line.words.first() else {
            let again =
                rules.commands.find("again").and_then(|again| rules.commands.verbs[again].words.first());
            let is_again = fold(line.text) == rules.message("again.mark");
            return Vec::from_iter(again.filter(|_| is_again).map(Str::to_string));
        };
        let worded = rephrasings.starting(&line.words).filter(|_| !is_claimed);
        for rephrasing in worded.chain(rephrasings.wordless()) {
            for division in self.fits(line, rephrasing) {
                all.extend(self.spell_out(rephrasing, line, &division));
            }
        }
        let mut verbs = rephrasings.completions(&first.text).peekable();
        if verbs.peek().is_some() && self.may_be_short(line) {
            all.extend(verbs.map(|verb| [verb, &line.text[first.end..]].concat()));
        }
        all
    }

    /// A word that means something is not short for anything, and one that begins a world's verb may be meant for that.
    fn may_be_short(&self, line: &Line<'_>) -> bool {
        let (rules, word) = (&self.game.rules, &*line.words[0].text);
        let own = commands(self.game, self.player).filter(|command| command.verb.has_own_patterns);
        let is_listed =
            |verb: &str| rules.commands.rephrasings.completions(word).any(|listed| listed == verb);
        !rules.commands.by_word.contains_key(word)
            && !rules.commands.spare_by_word.contains_key(word)
            && rules.directions.compass(word).is_none()
            && !is_one_of(self.game, "words.never_short", &[word.into()])
            && own.flat_map(|command| command.words()).all(|verb| !verb.starts_with(word) || is_listed(verb))
    }

    /// The meaning with its slots filled, unless their words are not of the sort that the slots' names ask for.
    fn spell_out(
        &mut self,
        rephrasing: &Rephrasing,
        line: &Line<'_>,
        division: &[Range<usize>],
    ) -> Option<String> {
        let (player, mut filled) = (self.player, Vec::new());
        for (slot, words) in Pattern::slots_of(&rephrasing.pattern.tokens).zip(division) {
            let name = line.span(words.clone());
            let text = match slot.name.as_str() {
                "way" | "here" | "scenery" if words.len() > MAX_NAME => return None,
                "direction" => self.game.rules.directions.compass(&fold(name))?.into(),
                "way" => {
                    let (scenery, game) = self.scenery();
                    scenery.way_to(game, name)?
                }
                "here" => names_here(self.game, player, name).then(|| name.into())?,
                "scenery" => {
                    let (scenery, game) = self.scenery();
                    let is_there = scenery.has(game, name)
                        || is_one_of(game, "words.stairs", &bare_words(game, name))
                        || names_a_thing(game, player, &line.words[words.clone()]);
                    is_there.then(|| name.into())?
                }
                _ => Str::from(line.typed(words.clone())),
            };
            filled.push((slot.name.as_str(), text));
        }
        if rephrasing.meaning.contains("<listener>") {
            let mut people = scope(self.game, player).into_iter().filter(|node| node.kind == Kind::Npc);
            let only = people.next().filter(|_| people.next().is_none())?;
            filled.push(("listener", self.game.name_of(only).into()));
        }
        // The parts between angle brackets are every other one.
        let parts = rephrasing.meaning.split(['<', '>']).enumerate().map(|(index, part)| match index % 2 {
            0 => part,
            _ => filled.iter().find(|(name, _)| *name == part).map_or("", |(_, text)| text),
        });
        Some(parts.collect::<String>().trim().into())
    }

    /// What else may be meant by words that name nothing: what holds that liquid, several of that, or the same with
    /// fewer of the words that a description has for it.
    fn other_names(&mut self, name: &str) -> Vec<String> {
        let player = self.player;
        let (scenery, game) = self.scenery();
        let (world, typed) = (&game.world, bare_words(game, name));
        let (things, grammar) = (scope(world, player), &world.rules.catalogue.grammar);
        let fit = |node: &Node, typed: &[Str]| {
            fit_name(world, player, node, &Vec::from_iter(typed.iter().map(Str::as_str))).map(|(fit, _)| fit)
        };
        // What stands there comes before what is carried, so that a flask is not filled from itself.
        let sources = things.iter().rev().filter(|node| holds_liquid(world, node, &typed));
        let mut names: Vec<_> = sources.map(|node| world.name_of(node).to_owned()).collect();
        let plural = words(&grammar.plural(&typed.join(&grammar.space)));
        if plural != typed && things.iter().any(|node| fit(node, &plural) > Some(Fit::Prefix)) {
            names.push(plural.join(&grammar.space));
        }
        let describers: Vec<_> = scenery.mentioning(world, name).collect();
        let is_meant = |short: &&[Str]| {
            let is_it = |node: &&Node| match fit(node, short) {
                Some(Fit::Words) => describers.contains(&node.entity),
                fit => fit == Some(Fit::Whole),
            };
            things.iter().any(is_it) || detail(world, player, &short.join(" ")).is_some()
        };
        let shorter = (1..typed.len()).map(|start| &typed[start..]).filter(|_| !describers.is_empty());
        names.extend({ shorter }.find(is_meant).map(|short| short.join(&grammar.space)));
        names
    }
}

/// A source that never runs dry is of water, unless it says otherwise.
fn holds_liquid(world: &World, node: &Node, typed: &[Str]) -> bool {
    let liquid = match (world.prop_of(node, "drinkable"), world.prop_of(node, "liquid").as_str()) {
        (Value::Nil | Value::Bool(false) | Value::Int(..=0), _) => return false,
        (_, Some(liquid)) => liquid,
        (Value::Bool(true), None) => world.rules.message("words.water"),
        _ => return false,
    };
    let known = words(liquid);
    !typed.is_empty() && typed.iter().all(|word| known.contains(word))
}

pub(super) fn names_a_thing(world: &World, player: Entity, words: &[Word]) -> bool {
    let words = &words[world.rules.lexicon.length(words, Meaning::Article)..];
    let typed: Vec<_> = words.iter().map(|word| &*word.text).collect();
    let is_named = |node| fit_name(world, player, node, &typed).is_some_and(|(fit, _)| fit > Fit::Prefix);
    (1..=MAX_NAME).contains(&typed.len()) && scope(world, player).into_iter().any(is_named)
}

/// The first command and the rest, where "and", a comma or a full stop with no space comes before another command.
pub(super) fn joint<'a>(world: &World, player: Entity, line: &Line<'a>) -> Option<(&'a str, &'a str)> {
    let (rules, words, text) = (&world.rules, &line.words, line.text);
    let ands = |at: usize| rules.lexicon.length(&words[at..], Meaning::And);
    let is_command = |text: &str| {
        let next = Line::new(text);
        let is_end = |&at: &usize| rules.lexicon.length(&next.words[at..], Meaning::And) > 0;
        let part = 0..(1..next.words.len()).find(is_end).unwrap_or(next.words.len());
        let way = fold(next.span(part.clone()).split('.').next().unwrap_or_default());
        let is_way = rules.directions.compass(&way).is_some()
            || known_exits(world, player).iter().any(|exit| exit.direction == way);
        (is_way || starts_a_command(rules, &next.words) || starts_a_command(rules, &Line::new(&way).words))
            && !names_a_thing(world, player, &next.words[part])
    };
    let at_word = |(at, word): (usize, &Word)| {
        if at > 0 && ands(at) > 0 {
            let next = std::iter::successors(Some(at), |&at| Some(at + ands(at)).filter(|&next| next > at))
                .last()?;
            return Some((words[at - 1].end, words.get(next)?.start));
        }
        // In "2.box" and "all.coin" it is part of the name.
        let (before, _) = text[word.start..word.end].split_once('.').filter(|_| !word.quoted)?;
        let is_a_count = |meaning| matches!(meaning, Meaning::All | Meaning::Number(_));
        let is_counted = rules.lexicon.find(&Line::new(before).words, is_a_count).is_some();
        let stop = word.start + before.len();
        let is_way = rules.directions.compass(&fold(&text[stop + 1..word.end])).is_some();
        (!is_counted || is_way).then_some((stop, stop + 1))
    };
    let mut joints = words.iter().enumerate().filter_map(at_word).take(2 * MAX_NAME);
    let (end, start) = joints.find(|&(_, start)| is_command(&text[start..]))?;
    let is_spoken = takes_text(rules, words, world.role(player));
    (!is_spoken).then(|| (&text[..end], &text[start..]))
}
