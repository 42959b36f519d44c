//! The words that a thing answers to.

use crate::base::{Phrase, Str};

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
    pub(crate) names: Vec<Phrase>,
    /// Of the names and adjectives.
    pub(crate) words: Vec<Str>,
    /// Those that only its plurals have.
    pub(crate) plurals: Vec<Str>,
}

impl Vocabulary {
    /// How well the words fit, and whether they ask for several. `also` is one more word that it answers to.
    #[inline(always)]
    pub fn fit(&self, typed: &[&str], also: impl Fn(&str) -> bool) -> Option<(Fit, bool)> {
        // So the work goes by the thing's own words, and not by the length of the line.
        if typed.len() > self.words.len() + self.plurals.len() + SPARE_WORDS {
            return None;
        }
        // Most words differ in their first byte, which saves a call.
        let starts =
            |known: &str, word: &str| word.is_empty() || known.as_bytes().first() == word.as_bytes().first();
        let (mut fit, mut plural) = (Fit::Words, false);
        for &word in typed {
            if self.words.iter().any(|known| starts(known, word) && known == word) || also(word) {
                continue;
            }
            if self.plurals.iter().any(|known| known == word) {
                plural = true;
            } else if self.words.iter().any(|known| starts(known, word) && known.starts_with(word)) {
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
