//! Finishes the word that a player is typing.

use std::collections::BTreeSet;

use super::Engine;
use crate::base::{Entity, Line, MAX_LINE, Value, fold, printable};
use crate::game::{Filter, aliases};
use crate::parse::{first_command, patterns_for};
use crate::perception::{commands, details, is_in_the_dark, scope};
use crate::rules::{SlotKind, Token, Verb};

const MOST: usize = 100;
/// No name is looked for that starts further back than this many words.
const LONGEST_NAME: usize = 12;

impl Engine {
    /// The lines that a player's unfinished one might become, by finishing its last word or name. They have only what
    /// the player can know of: commands, exits, things in sight and a command's candidates. Where some of those would
    /// work and others would be refused, they have only the first sort.
    ///
    /// ```
    /// # use mud_core::{Definition, Engine, Rules};
    /// # let rules = Rules::builder().define(Definition::room("hall"))
    /// #     .define(Definition::item("lamp").name("brass lamp").at("hall")).build()?;
    /// # let mut engine = Engine::new(rules, 0)?;
    /// # let player = engine.connect("Alice")?;
    /// assert_eq!(engine.completions(player, "take br"), ["take brass lamp"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn completions(&mut self, player: Entity, line: &str) -> Vec<String> {
        if !self.game.is_playing(player) || line.len() > MAX_LINE {
            return Vec::new();
        }
        let (rules, role) = (self.game.rules.clone(), self.game.role(player));
        let mut command = line.trim_start();
        while let (_, rest) = first_command(&rules, command, || role)
            && !rest.is_empty()
        {
            command = rest;
        }
        let (at, words) = (line.len() - command.len(), Line::new(command).words);
        let mut verbs = Vec::<&Verb>::new();
        for (verb, _) in patterns_for(&rules, &words).filter(|(verb, _)| verb.role() <= role) {
            verbs.extend(verbs.iter().all(|known| known.name != verb.name).then_some(verb));
        }
        let mut starts: Vec<_> = words.iter().skip(1).map(|word| at + word.start).collect();
        starts.drain(..starts.len().saturating_sub(LONGEST_NAME));
        // A language without spaces is ready for a noun as soon as it has a verb.
        let is_between_words = command.ends_with(char::is_whitespace)
            || !verbs.is_empty() && rules.catalogue.grammar.space.is_empty();
        starts.extend((is_between_words && !words.is_empty()).then_some(line.len()));
        let mut lines = finish(line, &[at], &self.first_words(player), false);
        if !starts.is_empty() {
            let likely = self.likely_names(player, &verbs);
            let mut nouns = finish(line, &starts, &likely, true);
            if nouns.is_empty() {
                nouns = finish(line, &starts, &self.other_names(player, &verbs), true);
            }
            if nouns.is_empty() || starts.last() < Some(&line.len()) && starts.len() > 1 {
                nouns.extend(finish(line, &starts[starts.len() - 1..], &joining_words(&verbs), false));
            }
            lines.extend(nouns);
        }
        lines.into_iter().take(MOST).collect()
    }

    fn first_words(&self, player: Entity) -> Vec<String> {
        let game = &self.game;
        let verbs = commands(game, player).flat_map(|command| command.words());
        let words = verbs.chain(aliases(game, player).map(|(name, _)| name)).map(String::from);
        words
            .chain(self.exit_names(player))
            .chain(game.open_answers(player).iter().map(String::from))
            .collect()
    }

    fn exit_names(&self, player: Entity) -> impl Iterator<Item = String> {
        let room = self.game.room(player).filter(|_| !is_in_the_dark(&self.game, player));
        let exits = room.into_iter().flat_map(|room| self.game.exits(room)).filter(|exit| !exit.hidden);
        exits.map(|exit| self.game.rules.direction_label(exit.direction).into())
    }

    /// What fills the slots of the commands' actions that are on offer, and their candidates.
    fn likely_names(&mut self, player: Entity, verbs: &[&Verb]) -> Vec<String> {
        if verbs.is_empty() {
            return Vec::new();
        }
        let filter = verbs.iter().fold(Filter::new(), |filter, verb| filter.verb(&verb.name));
        let (mut things, mut names) = (BTreeSet::new(), Vec::new());
        for offer in self.game.list_offers(player, &filter, false).offers {
            let slots =
                verbs.iter().filter(|verb| verb.name == offer.action.name()).flat_map(|verb| &verb.slots);
            for (slot, verb) in slots.map(|slot| (slot, &offer.action)) {
                match (verb.slot(&slot.name), &slot.kind) {
                    (&Value::Entity(thing), _) => drop(things.insert(thing)),
                    (Value::Text(way), SlotKind::Direction) => {
                        names.push(self.game.rules.direction_label(way).into())
                    }
                    (Value::Text(text), _) if verbs.iter().all(|verb| verb.sources.is_empty()) => {
                        names.push(text.into())
                    }
                    _ => {}
                }
            }
        }
        for verb in verbs.iter().filter(|verb| !verb.sources.is_empty()) {
            let candidates = self.candidates(player, &verb.name).into_iter();
            names.extend(candidates.filter(|one| one.in_menus).map(|one| one.name.into()));
        }
        things.remove(&player);
        names.extend(things.into_iter().map(|thing| self.name_for(player, thing)));
        names
    }

    fn other_names(&mut self, player: Entity, verbs: &[&Verb]) -> Vec<String> {
        let game = &self.game;
        let takes = |kind: SlotKind| verbs.iter().flat_map(|verb| &verb.slots).any(|slot| slot.kind == kind);
        let mut things: Vec<_> = scope(game, player).into_iter().map(|node| node.entity).collect();
        things.extend(game.players().filter(|_| takes(SlotKind::Player)));
        let details = details(game, player).filter(|_| takes(SlotKind::Detail));
        let mut names: Vec<_> = details.flat_map(|names| names.split('|')).map(String::from).collect();
        names.extend(self.exit_names(player).filter(|_| takes(SlotKind::Direction)));
        if verbs.iter().any(|verb| verb.name == "help") {
            let topics = game.rules.help_topics().flat_map(|(names, _)| names.split('|'));
            return topics.map(String::from).chain(self.first_words(player)).collect();
        }
        names.extend(
            things.into_iter().filter(|&thing| thing != player).map(|thing| self.name_for(player, thing)),
        );
        names
    }

    /// What a viewer calls a thing or person, without an article.
    pub fn name_for(&mut self, viewer: Entity, thing: Entity) -> String {
        self.game.read_only(viewer, |game| game.typed_name(viewer, thing))
    }
}

/// The words of the commands' patterns that come after the first, such as "about".
fn joining_words(verbs: &[&Verb]) -> Vec<String> {
    let tokens = verbs.iter().flat_map(|verb| &verb.patterns).flat_map(|pattern| &pattern.tokens[1..]);
    tokens.filter(|token| matches!(token, Token::Words(_))).map(Token::usual_words).collect()
}

/// The line with each name that can go on from the first of the `starts` at which any can. With `by_any_word`, "la"
/// goes on to the "lamp" of "brass lamp".
fn finish(line: &str, starts: &[usize], names: &[String], by_any_word: bool) -> BTreeSet<String> {
    let finished = |&start: &usize| {
        let (before, begun) = (&line[..start], fold(&line[start..]));
        let ends = names.iter().filter_map(|name| {
            let later = Line::new(name)
                .words
                .into_iter()
                .map(|word| word.start)
                .filter(|_| by_any_word && !begun.is_empty());
            [0].into_iter().chain(later).map(|at| &name[at..]).find(|end| fold(end).starts_with(&*begun))
        });
        let ends = ends.map(|end| printable(end).replace('\n', " "));
        ends.map(|end| [before, &end].concat()).collect::<BTreeSet<_>>()
    };
    let mut lines = starts.iter().map(finished).find(|lines| !lines.is_empty()).unwrap_or_default();
    lines.remove(line);
    lines
}
