//! All the text that is waiting to be read. It lies in one string, so a rollback is a truncation and a broadcast is
//! written once.

use std::ops::Range;

use super::styled::{Link, Run, Text};
use super::theme::style;
use crate::base::{Entity, printable};

#[derive(Default)]
pub(crate) struct Buffer {
    /// Only what is known to be printable may be pushed to it directly.
    pub text: String,
    runs: Vec<Run>,
    links: Vec<(Range<usize>, Link)>,
    /// The hidden things whose names have been kept back, until the writer takes this list.
    pub veiled: Vec<Entity>,
    /// How many runs have been cleared away before these.
    runs_taken: u64,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct BufferMark {
    text: usize,
    runs: usize,
    links: usize,
}

impl Buffer {
    #[inline]
    pub fn mark(&self) -> BufferMark {
        BufferMark { text: self.text.len(), runs: self.runs.len(), links: self.links.len() }
    }

    #[inline]
    pub fn rollback(&mut self, mark: BufferMark) {
        self.text.truncate(mark.text);
        self.runs.truncate(mark.runs);
        self.links.truncate(mark.links);
    }

    #[inline]
    pub fn clear(&mut self) {
        self.runs_taken += self.runs.len() as u64;
        self.rollback(BufferMark::default());
    }

    /// The runs that have been written since the mark.
    #[inline]
    pub fn since(&self, mark: BufferMark) -> Range<usize> {
        mark.runs..self.runs.len()
    }

    #[inline]
    pub fn write(&mut self, text: &str) {
        self.text.push_str(&printable(text));
    }

    #[inline]
    pub fn write_link(&mut self, text: &str, link: Link) {
        let start = self.text.len();
        self.write(text);
        self.links.push((start..self.text.len(), link));
    }

    /// Gives a style to what has been written since the last call.
    #[inline]
    pub fn end_run(&mut self, style: &str) {
        let start = self.runs.last().map_or(0, |run| run.range.end);
        if self.text.len() > start {
            self.runs.push(Run { range: start..self.text.len(), style: style.into() });
        }
    }

    #[inline]
    pub fn text(&self, runs: Range<usize>) -> Text<'_> {
        let serial = self.runs_taken + runs.start as u64;
        Text { all: &self.text, runs: &self.runs[runs], links: &self.links, is_view: false, serial }
    }

    /// Writes the runs again with printable text after them, and returns the copy.
    pub fn copy_with(&mut self, runs: Range<usize>, suffix: &str) -> Range<usize> {
        let mark = self.mark();
        for run in runs {
            let Run { range, style } = &self.runs[run];
            let style = style.clone();
            self.text.extend_from_within(range.clone());
            self.end_run(&style);
        }
        self.text.push_str(suffix);
        self.end_run(style::HINT);
        self.since(mark)
    }

    /// Puts another's text after this one's, and returns how far that has moved its runs.
    pub fn append(&mut self, later: Self) -> usize {
        let (text, runs) = (self.text.len(), self.runs.len());
        let shift = |range: Range<usize>| range.start + text..range.end + text;
        self.text.push_str(&later.text);
        self.runs.extend(later.runs.into_iter().map(|run| Run { range: shift(run.range), ..run }));
        self.links.extend(later.links.into_iter().map(|(range, link)| (shift(range), link)));
        runs
    }
}
