//! The small words that the parser itself knows.

use foldhash::HashMap;

use super::catalogue::Catalogue;
use crate::base::{Phrase, Str, Word, phrase};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Meaning {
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
    Number(usize),
    Ordinal(usize),
    /// Makes the number after it an ordinal: 第.
    Nth,
    /// Stands between a number and a name: "of the", 个.
    Counter,
    /// "the red one"
    One,
}

#[derive(Default)]
pub(crate) struct Lexicon {
    /// By first word, the longest first.
    phrases: HashMap<Str, Vec<(Phrase, Meaning)>>,
    ordinal_endings: Vec<Str>,
}

impl Lexicon {
    pub fn new(catalogue: &Catalogue) -> Self {
        use Meaning::{
            All, And, Article, Counter, Except, Her, Here, Him, In, It, Me, My, Nth, Number, Ordinal, Them,
            Then, Within,
        };
        let list = |name: &str| catalogue.text(&format!("words.{name}")).split('|');
        let simple = [
            ("articles", Article),
            ("my", My),
            ("all", All),
            ("except", Except),
            ("and", And),
            ("then", Then),
            ("in", In),
            ("within", Within),
            ("it", It),
            ("them", Them),
            ("him", Him),
            ("her", Her),
            ("me", Me),
            ("here", Here),
            ("nth", Nth),
            ("counters", Counter),
            ("one", Meaning::One),
        ];
        let simple =
            simple.into_iter().flat_map(|(name, meaning)| list(name).map(move |word| (word, meaning)));
        let numbered = [("numbers", Number as fn(_) -> _), ("ordinals", Ordinal)].into_iter().flat_map(
            |(name, meaning)| {
                list(name).zip(1..).flat_map(move |(words, number)| {
                    words.split('/').map(move |word| (word, meaning(number)))
                })
            },
        );
        let mut phrases = HashMap::<_, Vec<(Phrase, _)>>::default();
        for (phrase, meaning) in simple.chain(numbered).map(|(text, meaning)| (phrase(text), meaning)) {
            if let Some(first) = phrase.first() {
                phrases.entry(first.clone()).or_default().push((phrase, meaning));
            }
        }
        phrases
            .values_mut()
            .for_each(|phrases| phrases.sort_by_key(|(phrase, _)| std::cmp::Reverse(phrase.len())));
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
        Some((
            if let (Meaning::Number(number), 1..) = (number, nth) {
                Meaning::Ordinal(number)
            } else {
                number
            },
            length,
        ))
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
