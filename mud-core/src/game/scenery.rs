//! What the descriptions around someone mention: words that name no thing, and places that exits lead to.

use super::Game;
use crate::base::{Call, Entity, Line, Str, Value, fold, words};
use crate::perception::{detail, is_in_the_dark, scope, surroundings};
use crate::text::{Meaning, Piece, Pieces, style};
use crate::world::{Exit, World};

/// The most things whose descriptions are read, so that a slip in a crowd stays cheap.
const MAX_THINGS: usize = 100;
const STOPS: [char; 9] = ['.', '!', '?', ';', '\n', '。', '！', '？', '；'];

/// The descriptions that someone could read where they are.
pub(crate) struct Scenery {
    viewer: Entity,
    /// Each with what it describes, and without markup. The place's come first.
    texts: Vec<(Entity, String)>,
}

impl Scenery {
    /// Whatever a description's function does meanwhile is undone.
    pub fn around(game: &mut Game, viewer: Entity) -> Self {
        let mut texts = Vec::new();
        if !is_in_the_dark(game, viewer) {
            let things = scope(game, viewer).into_iter().map(|node| node.entity).take(MAX_THINGS);
            let owners: Vec<_> = surroundings(game, viewer).into_iter().chain(things).collect();
            game.read_only(viewer, |game| {
                for owner in owners {
                    let details = game.get(owner, "details");
                    let details =
                        details.as_table().into_iter().flat_map(|details| details.values().cloned());
                    for value in ["desc", "here"].map(|name| game.get(owner, name)).into_iter().chain(details)
                    {
                        texts.extend(read(game, owner, viewer, value).map(|text| (owner, text)));
                    }
                }
            });
        }
        Self { viewer, texts }
    }

    /// What has a description in which one sentence mentions all these words.
    pub fn mentioning<'a>(&'a self, world: &'a World, name: &str) -> impl Iterator<Item = Entity> + use<'a> {
        let name = bare_words(world, name);
        let texts = self.texts.iter();
        texts
            .filter(move |(_, text)| text.split(STOPS).any(|part| has_words(world, part, &name)))
            .map(|text| text.0)
    }

    /// Whether the words are a detail, or are mentioned.
    pub fn has(&self, world: &World, name: &str) -> bool {
        detail(world, self.viewer, name).is_some()
            || self.mentioning(world, name).next().is_some()
            || names_here(world, self.viewer, name)
    }

    /// The exit that these words stand for: a direction, the place that it leads to, or what is said to lie that way.
    pub fn way_to(&self, world: &World, name: &str) -> Option<Str> {
        if let Some(direction) = world.rules.directions.compass(&fold(name)) {
            return Some(direction.into());
        }
        let (exits, typed) = (known_exits(world, self.viewer), bare_words(world, name));
        if typed.chunks(1).all(|word| is_one_of(world, "words.joining", word)) {
            return None;
        }
        let only = |test: &dyn Fn(&Exit<'_>) -> bool| {
            let mut fitting = exits.iter().filter(|exit| test(exit));
            let first = fitting.next()?;
            fitting
                .all(|other| other.to == first.to && !other.is_computed)
                .then(|| Str::from(first.direction))
        };
        let is_way = |exit: &Exit<'_>, clause: &str| {
            let label = words(world.rules.direction_label(exit.direction));
            // These are also the commonest of small words.
            !["in", "out"].contains(&exit.direction) && has_words(world, clause, &label)
        };
        let own = self.texts.iter().filter(|(owner, _)| Some(*owner) == surroundings(world, self.viewer));
        let sentences = own.flat_map(|(_, text)| text.split(STOPS));
        let clauses = sentences.clone().flat_map(|sentence| sentence.split([',', '，']));
        let halves =
            clauses.clone().flat_map(|clause| clause.split(world.rules.catalogue.grammar.and.as_str()));
        let told_in =
            |part: &str| has_words(world, part, &typed).then(|| only(&|exit| is_way(exit, part)))?;
        let is_a = |list| is_one_of(world, list, &typed);
        let leads_to = |exit: &Exit<'_>, test: &dyn Fn(&str) -> bool| {
            !exit.is_computed && names(world, exit.to).any(test)
        };
        only(&|exit| has_words(world, exit.direction, &typed))
            .or_else(|| only(&|exit| leads_to(exit, &|name| bare_words(world, name) == typed)))
            .or_else(|| only(&|exit| is_a("words.stairs") && ["up", "down"].contains(&exit.direction)))
            .or_else(|| only(&|exit| is_a("words.stairs") && exit.direction == "up"))
            .or_else(|| only(&|exit| leads_to(exit, &|name| has_words(world, name, &typed))))
            .or_else(|| halves.chain(clauses).find_map(told_in))
            .or_else(|| {
                only(&|exit| exit.direction == "in" && is_a("words.buildings") && self.has(world, name))
            })
            .or_else(|| { sentences }.find_map(told_in))
    }
}

/// The exits that someone can see.
pub(crate) fn known_exits(world: &World, viewer: Entity) -> Vec<Exit<'_>> {
    let place = surroundings(world, viewer).filter(|_| !is_in_the_dark(world, viewer));
    place.into_iter().flat_map(|place| world.exits(place)).filter(|exit| !exit.hidden).collect()
}

/// Whether the words name the place where someone is, or are as general as "the room".
pub(crate) fn names_here(world: &World, viewer: Entity, name: &str) -> bool {
    let typed = bare_words(world, name);
    let place = surroundings(world, viewer).filter(|_| !is_in_the_dark(world, viewer));
    let is_indoors = || known_exits(world, viewer).iter().any(|exit| exit.direction == "out");
    world.rules.message("words.room").split('|').any(|known| words(known) == typed)
        || is_one_of(world, "words.buildings", &typed) && is_indoors()
        || place.is_some_and(|place| names(world, place).any(|name| has_words(world, name, &typed)))
}

/// Whether the words end in one of a list in the catalogue.
pub(crate) fn is_one_of(world: &World, list: &str, typed: &[Str]) -> bool {
    let mut known = world.rules.message(list).split('|').map(words);
    known.any(|known| !known.is_empty() && typed.ends_with(&known))
}

/// The words of a name, less any article.
pub(crate) fn bare_words(world: &World, name: &str) -> Vec<Str> {
    let line = Line::new(name);
    let article = world.rules.lexicon.length(&line.words, Meaning::Article);
    line.words[article..].iter().map(|word| word.text.clone()).collect()
}

fn names(world: &World, place: Entity) -> impl Iterator<Item = &str> {
    let aliases = world.prop(place, "aliases").with_entries().filter_map(Value::as_str);
    [world.name(place)].into_iter().chain(aliases)
}

/// In a language without spaces, where each character counts as a word, they must stand together.
fn has_words(world: &World, text: &str, typed: &[Str]) -> bool {
    let grammar = &world.rules.catalogue.grammar;
    let Some(initial) = typed.last().and_then(|word| word.chars().next()) else { return false };
    if initial.is_ascii() && !text.contains([initial, initial.to_ascii_uppercase()]) {
        return false;
    }
    let known = words(text);
    if grammar.space.is_empty() {
        return known.windows(typed.len()).any(|run| run == typed);
    }
    // "barrel-shaped" mentions a barrel, and "the miner's" a miner.
    let parts = || known.iter().flat_map(|word| word.split(['-', '\'']).chain([word.as_str()]));
    typed.iter().all(|word| word.len() > 1 && parts().any(|part| grammar.is_same_noun(part, word)))
}

/// The plain words of a description. Its hints speak of commands, and not of what is there.
fn read(game: &mut Game, owner: Entity, viewer: Entity, mut value: Value) -> Option<String> {
    if let Value::Function(function) = &value {
        value =
            game.invoke(function, Call { this: Some(owner), action: None, args: &[viewer.into()] }).ok()?;
    }
    let (mut text, mut styles) = (String::new(), Vec::new());
    for piece in Pieces(value.as_str()?).flatten() {
        match piece {
            Piece::Style(style) => styles.push(style),
            Piece::EndStyle => drop(styles.pop()),
            Piece::Text(words) if !styles.contains(&style::HINT) => text.push_str(words),
            _ => text.push(' '),
        }
    }
    Some(text)
}
