//! The words for the directions of the compass.

use foldhash::HashMap;

use crate::base::{COMPASS, Str, direction_order, fold};
use crate::text::Catalogue;

#[derive(Default)]
pub(crate) struct Directions {
    words: HashMap<Str, &'static str>,
    /// What players read, in the order of the compass.
    labels: Vec<Str>,
    /// Whether any is not the direction's own name.
    relabelled: bool,
}

impl Directions {
    pub fn new(catalogue: &Catalogue) -> Self {
        let words_for =
            |direction| catalogue.text(&format!("direction.{direction}")).split('|').map(str::trim);
        let words = COMPASS.iter().flat_map(|&direction| {
            words_for(direction).chain([direction]).map(move |word| (fold(word).as_ref().into(), direction))
        });
        let labels: [Str; 12] =
            COMPASS.map(|direction| words_for(direction).next().unwrap_or(direction).into());
        Self { words: words.collect(), relabelled: labels != COMPASS, labels: labels.into() }
    }

    /// The compass direction that a folded word stands for.
    pub fn compass(&self, word: &str) -> Option<&'static str> {
        self.words.get(word).copied()
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.words.keys().map(Str::as_str)
    }

    #[inline]
    pub fn label<'a>(&'a self, direction: &'a str) -> &'a str {
        let label = if self.relabelled { self.labels.get(direction_order(direction).0) } else { None };
        label.map_or(direction, Str::as_str)
    }

    /// What an exit is called, given how an author wrote it.
    pub fn exit_name(&self, written: &str) -> Result<Str, String> {
        if COMPASS.contains(&written) {
            return Ok(written.into());
        }
        let word = fold(written.trim());
        if word.is_empty() || word.contains(char::is_whitespace) {
            return Err(format!("an exit is named by one word, not \"{written}\""));
        }
        Ok(self.compass(&word).unwrap_or(&word).into())
    }
}
