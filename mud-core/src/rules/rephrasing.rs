//! The catalogue's other ways to say things: `grab|snatch = take`, and the verbs that may be shortened.

use foldhash::HashMap;

use super::pattern::Pattern;
use super::{Problem, Problems};
use crate::base::{Str, Word};
use crate::text::Catalogue;

/// Words that are typed, and the command that they stand for.
pub(crate) struct Rephrasing {
    /// Each slot takes any words.
    pub pattern: Pattern,
    /// With the pattern's slots in angle brackets.
    pub meaning: Str,
}

#[derive(Default)]
pub(crate) struct Rephrasings {
    /// By first word, in the catalogue's order. Those that start with a slot are under `""`.
    by_word: HashMap<Str, Vec<Rephrasing>>,
    shortened: Vec<Str>,
    /// The word in "say hello to bob".
    pub to: Str,
}

impl Rephrasings {
    pub(super) fn new(catalogue: &Catalogue, problems: &mut Problems) -> Self {
        let mut all = Self { to: catalogue.text("words.to").into(), ..Self::default() };
        for (key, text) in catalogue.section("rephrase.") {
            for line in text.lines().filter(|line| !line.trim().is_empty()) {
                if let Err(why) = all.add(line) {
                    problems.push(Problem::new(format!("message \"{key}\", in \"{line}\": {why}"), None));
                }
            }
        }
        let lists = catalogue.section("shorten.").into_iter().flat_map(|(_, words)| words.split('|'));
        all.shortened = lists.filter(|word| !word.is_empty()).map(Str::from).collect();
        all
    }

    fn add(&mut self, line: &str) -> Result<(), String> {
        let (typed, meaning) = line.split_once(" = ").ok_or("expected a pattern, ` = ` and a command")?;
        // With no slot it stands for the start of a command, and whatever follows is kept.
        let (typed, meaning) = match typed.contains('<') {
            true => (typed.to_owned(), meaning.to_owned()),
            false => (format!("{typed} [<rest>]"), format!("{meaning} <rest>")),
        };
        for pattern in Pattern::compile(&typed.replace('>', ":topic>"))? {
            let mut firsts: Vec<Str> = match pattern.first_words() {
                Some(choices) => choices.iter().map(|phrase| phrase[0].clone()).collect(),
                None => vec![Str::new()],
            };
            firsts.sort_unstable();
            firsts.dedup();
            for first in firsts {
                let rephrasing = Rephrasing { pattern: pattern.clone(), meaning: meaning.as_str().into() };
                self.by_word.entry(first).or_default().push(rephrasing);
            }
        }
        Ok(())
    }

    /// Those whose own words the line starts with.
    pub fn starting<'a>(&'a self, words: &[Word]) -> impl Iterator<Item = &'a Rephrasing> {
        let all = words.first().and_then(|word| self.by_word.get(&*word.text));
        all.into_iter().flatten().filter(move |rephrasing| rephrasing.pattern.starts(words))
    }

    /// Those that start with a slot.
    pub fn wordless(&self) -> &[Rephrasing] {
        self.by_word.get("").map_or(&[], Vec::as_slice)
    }

    /// The verbs that this word may be short for, the likeliest first.
    pub fn completions<'a>(&'a self, word: &'a str) -> impl Iterator<Item = &'a str> {
        let is_short_for =
            move |verb: &&str| word.len() > 1 && verb.len() > word.len() && verb.starts_with(word);
        self.shortened.iter().map(Str::as_str).filter(is_short_for)
    }
}
