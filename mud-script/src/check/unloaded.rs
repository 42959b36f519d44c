//! What a file would have declared or used, had it loaded, is not reported as unknown or unused.

use foldhash::HashSet;
use mud_core::internal::Lookup;
use mud_core::{Kind, Problem, Rules};

use crate::Source;
use crate::source::area_of;

pub struct Unloaded<'a> {
    /// The files with a mistake in the reading, which may have cost them a declaration.
    flawed: Vec<&'a str>,
    /// Those that did not run to their end, and their words.
    pub texts: Vec<&'a str>,
    pub words: HashSet<&'a str>,
}

impl<'a> Unloaded<'a> {
    pub fn of<'b>(
        source: &'a Source,
        mistakes: impl Iterator<Item = &'b Problem>,
        unfinished: &[String],
    ) -> Self {
        let flawed: HashSet<_> =
            mistakes.filter_map(|problem| Some(problem.origin.as_ref()?.file.as_str())).collect();
        let texts: Vec<_> = unfinished.iter().filter_map(|file| source.file(file)).collect();
        let words =
            texts.iter().flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_')).collect();
        let flawed = flawed.into_iter().filter_map(|file| source.file(file)).chain(texts.clone()).collect();
        Self { flawed, texts, words }
    }

    /// Whether a problem is about an id whose declaration was lost.
    pub fn explains(&self, problem: &Problem, rules: Option<&Rules>) -> bool {
        if problem.origin.is_none() && rules.is_none() {
            // There is no room.
            return !self.texts.is_empty();
        }
        let area = problem.origin.as_ref().and_then(|origin| area_of(&origin.file));
        problem
            .word()
            .is_some_and(|id| self.declares(id) && rules.is_none_or(|rules| rules.resolve(id, area).is_err()))
    }

    pub fn is_any_flawed(&self) -> bool {
        !self.flawed.is_empty()
    }

    pub fn declares(&self, id: &str) -> bool {
        let id = id.rsplit(':').next().unwrap_or(id);
        let written = [format!("\"{id}\""), format!("'{id}'"), format!(".{id}]")];
        let follows_a_kind = |before: &str| {
            let before = before.trim_end_matches([' ', '(']);
            Kind::DECLARED.into_iter().map(Kind::word).chain(["command"]).any(|kind| before.ends_with(kind))
        };
        // The slip may be in the word before it, as in `rom "hall" {`.
        let has_fields = |after: &str| after.trim_start_matches([' ', ')', ',', '(']).starts_with('{');
        self.flawed.iter().any(|text| {
            let mut places = written.iter().flat_map(|id| text.match_indices(id));
            places.any(|(at, id)| {
                follows_a_kind(&text[..at]) || self.texts.contains(text) && has_fields(&text[at + id.len()..])
            })
        })
    }
}
