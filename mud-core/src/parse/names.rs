//! How well typed words name a thing.

use crate::base::{Entity, Table, Value, Word, Words, phrase};
use crate::perception::{plural_of, way_to};
use crate::rules::{Flags, Kind};
use crate::text::{Fit, Meaning, Vocabulary};
use crate::world::{Node, World};

#[inline]
pub(super) fn vocabulary<'a>(world: &'a World, node: &'a Node) -> &'a Vocabulary {
    let gather = || Box::new(gather_vocabulary(world, node));
    match node.flags.are(Flags::RENAMED) {
        true => node.vocabulary.get_or_init(gather),
        false => world.rules[node.def].vocabulary.get_or_init(gather),
    }
}

fn gather_vocabulary(world: &World, node: &Node) -> Vocabulary {
    let property = |name| world.prop_of(node, name);
    let mut vocabulary = vocabulary_of(world, world.name_of(node), &plural_of(world, node), property);
    vocabulary.plurals.retain(|_| node.kind != Kind::Player);
    vocabulary
}

/// How well typed words name something that need not exist, such as a ware or a spell, whose `name`, `aliases`,
/// `adjectives` and `plural` are in a table: 3 for a whole name, 2 for whole words, 1 for beginnings, else 0.
pub fn match_name(world: &World, typed: &str, names: &Table) -> u8 {
    let name = names.field("name").as_str().unwrap_or_default();
    let guess = || world.rules.catalogue.grammar.plural(name);
    let plural = names.field("plural").as_str().map_or_else(guess, String::from);
    let vocabulary = vocabulary_of(world, name, &plural, |field| names.field(field));
    let words: Vec<Word> = Words::new(typed).collect();
    let fit = |skipped: usize| {
        let typed: Vec<_> = words[skipped..].iter().map(|word| &*word.text).collect();
        vocabulary.fit(&typed, |_| false).filter(|_| !typed.is_empty()).map_or(0, |(fit, _)| fit as u8 + 1)
    };
    fit(0).max(fit(world.rules.lexicon.length(&words, Meaning::Article)))
}

fn vocabulary_of<'a>(
    world: &World,
    name: &'a str,
    plural: &str,
    property: impl Fn(&'a str) -> &'a Value,
) -> Vocabulary {
    let texts = |name| property(name).with_entries().filter_map(Value::as_str);
    vocabulary_from(world, name, plural, texts("aliases"), texts("adjectives"))
}

pub(crate) fn vocabulary_from<'a>(
    world: &World,
    name: &'a str,
    plural: &str,
    aliases: impl Iterator<Item = &'a str>,
    adjectives: impl Iterator<Item = &'a str>,
) -> Vocabulary {
    let aliases: Vec<_> = aliases.collect();
    let names: Vec<_> = [name].iter().chain(&aliases).map(|name| phrase(name)).collect();
    let words: Vec<_> = names.iter().cloned().chain(adjectives.map(phrase)).flatten().collect();
    let plurals =
        aliases.iter().map(|alias| world.rules.catalogue.grammar.plural(alias)).chain([plural.into()]);
    let plurals = plurals.flat_map(|plural| phrase(&plural)).filter(|word| !words.contains(word));
    Vocabulary { plurals: plurals.collect(), names, words }
}

/// How well the words name a thing, and whether they ask for several. A door also answers to its direction.
#[inline(always)]
pub(crate) fn fit_name(world: &World, actor: Entity, node: &Node, typed: &[&str]) -> Option<(Fit, bool)> {
    let is_its_way = |word: &str| {
        node.kind == Kind::Door
            && way_to(world, actor, node.entity).is_some_and(|way| {
                way == world.rules.directions.compass(word).unwrap_or(word)
                    || phrase(world.rules.direction_label(way)).iter().any(|known| known == word)
            })
    };
    vocabulary(world, node).fit(typed, is_its_way)
}
