//! The small words that the parser itself knows.

use foldhash::HashMap;
use strum::{EnumIter, IntoEnumIterator, IntoStaticStr};

use super::catalogue::Catalogue;
use crate::base::{Phrase, Str, Word, phrase};

/// Each is also a key in the catalogue's `words`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumIter, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Meaning {
    #[strum(serialize = "articles")]
    Article,
    My,
    All,
    Except,
    And,
    Then,
    /// "the ship in the bottle"
    In,
    /// The same, with the holder first: 瓶里的船.
    Within,
    It,
    Them,
    Him,
    Her,
    Me,
    Here,
    /// Makes the number after it an ordinal: 第.
    Nth,
    /// Stands between a number and a name: "of the", 个.
    #[strum(serialize = "counters")]
    Counter,
    /// "the red one"
    One,
    #[strum(serialize = "numbers")]
    Number(usize),
    #[strum(serialize = "ordinals")]
    Ordinal(usize),
}

#[derive(Default)]
pub(crate) struct Lexicon {
    /// By first word, the longest first.
    phrases: HashMap<Str, Vec<(Phrase, Meaning)>>,
    ordinal_endings: Vec<Str>,
}

impl Lexicon {
    pub fn new(catalogue: &Catalogue) -> Self {
        let list = |name: &str| catalogue.text(&format!("words.{name}")).split('|');
        let mut phrases = HashMap::<_, Vec<(Phrase, _)>>::default();
        let mut add = |text, meaning| {
            let phrase = phrase(text);
            if let Some(first) = phrase.first() {
                phrases.entry(first.clone()).or_default().push((phrase, meaning));
            }
        };
        for meaning in Meaning::iter() {
            for (text, n) in list(meaning.into()).zip(1..) {
                match meaning {
                    Meaning::Number(_) => text.split('/').for_each(|word| add(word, Meaning::Number(n))),
                    Meaning::Ordinal(_) => text.split('/').for_each(|word| add(word, Meaning::Ordinal(n))),
                    _ => add(text, meaning),
                }
            }
        }
        for phrases in phrases.values_mut() {
            phrases.sort_by_key(|(phrase, _)| std::cmp::Reverse(phrase.len()));
        }
        Self { phrases, ordinal_endings: list("ordinal_endings").map(Str::from).collect() }
    }

    /// What the words start with, if it is `wanted`, and how many words that is.
    #[inline]
    pub fn find(&self, words: &[Word], wanted: impl Fn(Meaning) -> bool) -> Option<(Meaning, usize)> {
        let first = words.first().filter(|word| !word.quoted)?;
        if first.text.starts_with(|c: char| c.is_ascii_digit()) {
            return self.digits(&first.text).filter(|&meaning| wanted(meaning)).map(|meaning| (meaning, 1));
        }
        let mut phrases = self.phrases.get(&*first.text)?.iter();
        phrases
            .find(|(phrase, meaning)| wanted(*meaning) && Word::lead(words, phrase))
            .map(|(phrase, meaning)| (*meaning, phrase.len()))
    }

    /// How many words at the start have this meaning; 0 if none.
    #[inline]
    pub fn length(&self, words: &[Word], meaning: Meaning) -> usize {
        self.find(words, |other| other == meaning).map_or(0, |(_, length)| length)
    }

    /// A count or an ordinal at the start, with any words that go with it.
    pub fn number(&self, words: &[Word]) -> Option<(Meaning, usize)> {
        let nth = self.length(words, Meaning::Nth);
        let (number, length) =
            self.find(&words[nth..], |meaning| matches!(meaning, Meaning::Number(_) | Meaning::Ordinal(_)))?;
        let length = nth + length + self.length(&words[nth + length..], Meaning::Counter);
        match number {
            Meaning::Number(number) if nth > 0 => Some((Meaning::Ordinal(number), length)),
            _ => Some((number, length)),
        }
    }

    fn digits(&self, word: &str) -> Option<Meaning> {
        let (digits, ending) =
            word.split_at(word.bytes().position(|byte| !byte.is_ascii_digit()).unwrap_or(word.len()));
        let number = digits.parse().unwrap_or(usize::MAX);
        match ending {
            "" => Some(Meaning::Number(number)),
            _ => self.ordinal_endings.iter().any(|known| known == ending).then_some(Meaning::Ordinal(number)),
        }
    }
}
