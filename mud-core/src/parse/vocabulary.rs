//! The words that a thing answers to.

use super::words::{Phrase, phrase};
use crate::world::{Flags, Node};
use crate::{Str, Value, World};

/// How well typed words name something.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    /// Some are only the beginnings of its words.
    Prefix,
    Words,
    /// They are the whole of its name, or of an alias.
    Whole,
}

#[derive(Default)]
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
        let kept =
            if node.flags.are(Flags::RENAMED) { &node.vocabulary } else { &self.rules[node.def].vocabulary };
        kept.get_or_init(|| Box::new(self.gather_vocabulary(node)))
    }

    fn gather_vocabulary(&self, node: &Node) -> Vocabulary {
        let texts = |property| {
            let value = self.prop_of(node, property);
            value
                .as_table()
                .into_iter()
                .flat_map(|list| list.values())
                .chain([value])
                .filter_map(Value::as_str)
        };
        let names: Vec<_> = [self.name_of(node)].into_iter().chain(texts("aliases")).map(phrase).collect();
        let words: Vec<_> = names.iter().cloned().chain(texts("adjectives").map(phrase)).flatten().collect();
        let plurals = texts("aliases")
            .map(|alias| self.rules.catalogue.grammar.plural(alias))
            .chain([self.plural_of(node)]);
        let plurals = plurals
            .flat_map(|plural| phrase(&plural))
            .filter(|word| !words.contains(word) && node.kind != crate::Kind::Player);
        Vocabulary { plurals: plurals.collect(), names, words }
    }
}
