//! A world's topics of help.

use foldhash::HashMap;

use super::{Problems, Rules};
use crate::base::{Origin, Str, fold};

#[derive(Default)]
pub(crate) struct Help {
    /// Names and text, sorted.
    topics: Vec<(Str, Str)>,
    /// The first topic that has each name, folded.
    by_name: HashMap<Str, usize>,
}

impl Help {
    pub(super) fn new(mut topics: Vec<(Str, Str, Origin)>, problems: &mut Problems) -> Self {
        topics.sort_by(|a, b| a.0.cmp(&b.0));
        for pair in topics.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
            let message = format!("the help on \"{}\" is already at {}", pair[0].0, pair[0].2);
            problems.add(message, &pair[1].2, "");
        }
        let mut by_name = HashMap::default();
        for (index, (names, ..)) in topics.iter().enumerate().rev() {
            by_name.extend(names.split('|').map(|name| (fold(name).as_ref().into(), index)));
        }
        Self { topics: topics.into_iter().map(|(names, text, _)| (names, text)).collect(), by_name }
    }
}

impl Rules {
    /// Each topic of help: its names, with `|` between them, and its template.
    pub(crate) fn help_topics(&self) -> impl ExactSizeIterator<Item = (&str, &str)> {
        self.help.topics.iter().map(|(names, text)| (names.as_str(), text.as_str()))
    }

    /// The template of the topic that has this name, in any case.
    pub(crate) fn help_on(&self, name: &str) -> Option<&str> {
        self.help.by_name.get(&*fold(name)).map(|&index| self.help.topics[index].1.as_str())
    }
}
