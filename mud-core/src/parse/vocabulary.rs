//! The words that a thing answers to.

use super::Meaning;
use super::words::{Phrase, Word, Words, phrase};
use crate::world::{Flags, Node};
use crate::{Str, Table, Value, World};

/// Beyond a thing's own words, a name may hold a door's direction, which in Chinese is several.
const SPARE_WORDS: usize = 3;

/// How well typed words name something.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    /// Some are only the beginnings of its words.
    Prefix,
    Words,
    /// They are the whole of its name, or of an alias.
    Whole,
}

#[derive(Clone, Default)]
pub(crate) struct Vocabulary {
    names: Vec<Phrase>,
    /// Of the names and adjectives.
    words: Vec<Str>,
    /// Those that only its plurals have.
    plurals: Vec<Str>,
}

impl Vocabulary {
    /// How well the words fit, and whether they ask for several. `also` is one more word that it answers to.
    #[inline]
    pub fn fit(&self, typed: &[&str], also: impl Fn(&str) -> bool) -> Option<(Fit, bool)> {
        // So the work goes by the thing's own words, and not by the length of the line.
        if typed.len() > self.words.len() + self.plurals.len() + SPARE_WORDS {
            return None;
        }
        let (mut fit, mut plural) = (Fit::Words, false);
        for &word in typed {
            if self.words.iter().any(|known| known == word) || also(word) {
                continue;
            }
            if self.plurals.iter().any(|known| known == word) {
                plural = true;
            } else if self.words.iter().any(|known| known.starts_with(word)) {
                fit = Fit::Prefix;
            } else {
                return None;
            }
        }
        let whole = |name: &Phrase| {
            name.len() == typed.len() && name.iter().zip(typed).all(|(known, word)| known == word)
        };
        Some((if self.names.iter().any(whole) { Fit::Whole } else { fit }, plural))
    }
}

impl World {
    #[inline]
    pub(super) fn vocabulary<'a>(&'a self, node: &'a Node) -> &'a Vocabulary {
        let gather = || Box::new(self.gather_vocabulary(node));
        match node.flags.are(Flags::RENAMED) {
            true => node.vocabulary.get_or_init(gather),
            false => self.rules[node.def].vocabulary.get_or_init(gather),
        }
    }

    fn gather_vocabulary(&self, node: &Node) -> Vocabulary {
        let property = |name| self.prop_of(node, name);
        let mut vocabulary = self.vocabulary_of(self.name_of(node), &self.plural_of(node), property);
        vocabulary.plurals.retain(|_| node.kind != crate::Kind::Player);
        vocabulary
    }

    /// How well typed words name something that need not exist, such as a ware or a spell, whose `name`, `aliases`,
    /// `adjectives` and `plural` are in a table: 3 for a whole name, 2 for whole words, 1 for beginnings, else 0.
    pub fn match_name(&self, typed: &str, names: &Table) -> u8 {
        let name = names.field("name").as_str().unwrap_or_default();
        let guess = || self.rules.catalogue.grammar.plural(name);
        let plural = names.field("plural").as_str().map_or_else(guess, String::from);
        let vocabulary = self.vocabulary_of(name, &plural, |field| names.field(field));
        let words: Vec<Word> = Words::new(typed).collect();
        let fit = |skipped: usize| {
            let typed: Vec<_> = words[skipped..].iter().map(|word| &*word.text).collect();
            vocabulary
                .fit(&typed, |_| false)
                .filter(|_| !typed.is_empty())
                .map_or(0, |(fit, _)| fit as u8 + 1)
        };
        fit(0).max(fit(self.rules.lexicon.length(&words, Meaning::Article)))
    }

    fn vocabulary_of<'a>(
        &self,
        name: &'a str,
        plural: &str,
        property: impl Fn(&'a str) -> &'a Value,
    ) -> Vocabulary {
        let texts = |name| {
            let value = property(name);
            value
                .as_table()
                .into_iter()
                .flat_map(|list| list.values())
                .chain([value])
                .filter_map(Value::as_str)
        };
        let names: Vec<_> = [name].into_iter().chain(texts("aliases")).map(phrase).collect();
        let words: Vec<_> = names.iter().cloned().chain(texts("adjectives").map(phrase)).flatten().collect();
        let plurals =
            texts("aliases").map(|alias| self.rules.catalogue.grammar.plural(alias)).chain([plural.into()]);
        let plurals = plurals.flat_map(|plural| phrase(&plural)).filter(|word| !words.contains(word));
        Vocabulary { plurals: plurals.collect(), names, words }
    }
}
