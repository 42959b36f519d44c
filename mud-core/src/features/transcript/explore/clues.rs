//! Words and numbers that are worth typing where a command takes any.

use crate::Str;

/// Of each sort.
const MOST: usize = 100;
const LONGEST_PHRASE: usize = 4;
/// A line of source with one of these may test what was typed.
const TESTS: [&str; 5] = ["==", "~=", "find", "match", "local "];

#[derive(Default)]
pub(super) struct Clues {
    /// What the source compares something with, and what the game has quoted or spelt in capitals.
    pub likely: Vec<Str>,
    /// The source's other numbers and short strings.
    pub others: Vec<Str>,
    heard: usize,
}

impl Clues {
    pub fn read_source(&mut self, source: &str) {
        for line in source.lines() {
            let is_test = TESTS.iter().any(|test| line.contains(test));
            let list = if is_test { &mut self.likely } else { &mut self.others };
            for clue in quoted(line, &['"', '\'']).chain(words(line).filter(|word| is_number(word))) {
                add(list, clue, MOST + if is_test { self.heard } else { 0 });
            }
        }
    }

    pub fn read_output(&mut self, text: &str) {
        // Smaller numbers are mostly health, prices and the like.
        let stands_out = |word: &&str| {
            word.len() > 2 && word.bytes().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit())
        };
        for clue in quoted(text, &['"', '“', '”']).chain(words(text).filter(stands_out)) {
            if self.heard < MOST {
                self.heard += usize::from(add(&mut self.likely, clue, usize::MAX));
            }
        }
    }
}

pub(super) fn is_number(word: &str) -> bool {
    word.parse::<u32>().is_ok()
}

fn add(list: &mut Vec<Str>, clue: &str, most: usize) -> bool {
    let is_new = list.len() < most && !list.iter().any(|known| known == clue);
    list.extend(is_new.then(|| clue.into()));
    is_new
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric())
}

fn quoted<'a>(text: &'a str, marks: &'a [char]) -> impl Iterator<Item = &'a str> {
    let is_plain = |phrase: &&str| {
        (1..=LONGEST_PHRASE).contains(&phrase.split_whitespace().count())
            && phrase.chars().all(|c| c.is_alphanumeric() || " -".contains(c))
    };
    text.split(marks)
        .skip(1)
        .step_by(2)
        .map(|phrase| phrase.trim_matches(|c: char| !c.is_alphanumeric()))
        .filter(is_plain)
}
