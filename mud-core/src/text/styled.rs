//! Text as a player gets it, with styles and links.

use std::ops::Range;

use crate::base::{Entity, Str};

/// Styled text. It holds no control characters but tabs and line ends.
#[derive(Debug, Clone, Copy, derive_more::Display)]
#[display("{}", self.as_str())]
pub struct Text<'a> {
    pub(super) all: &'a str,
    pub(super) runs: &'a [Run],
    pub(super) links: &'a [(Range<usize>, Link)],
    pub(super) is_view: bool,
    pub(super) serial: u64,
}

/// A stretch of text in one style.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Span<'a> {
    /// The text.
    pub text: &'a str,
    /// The name of its [style](crate::text::style).
    pub style: &'a str,
    /// What it names, for a client where text can be clicked.
    pub link: Option<Link>,
}

/// What a [`Span`] names.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Link {
    /// A thing or person. The text is its name, without an article.
    Thing(Entity),
    /// An exit. Typing the text goes that way.
    Exit,
}

#[derive(Debug)]
pub(super) struct Run {
    pub range: Range<usize>,
    pub style: Str,
}

impl<'a> Text<'a> {
    /// Without its styles.
    #[inline]
    pub fn as_str(&self) -> &'a str {
        let (Some(first), Some(last)) = (self.runs.first(), self.runs.last()) else { return "" };
        &self.all[first.range.start..last.range.end]
    }

    /// Whether it is a picture from [`Game::draw`](crate::Game::draw), which may take the place of the last.
    #[inline]
    pub fn is_view(&self) -> bool {
        self.is_view
    }

    /// A number that the readers of one broadcast share, and no other text of this engine has, so that a host need
    /// render it only once.
    #[inline]
    pub fn serial(&self) -> u64 {
        self.serial
    }

    /// With its styles and links.
    pub fn spans(&self) -> impl Iterator<Item = Span<'a>> + use<'a> {
        let Self { all, runs, links, .. } = *self;
        let spans = runs.iter().flat_map(move |run| {
            let first = links.partition_point(|(link, _)| link.start < run.range.start);
            let inside = links[first..].iter().take_while(|(link, _)| link.end <= run.range.end);
            let end = (run.range.end..run.range.end, None);
            let mut at = run.range.start;
            let span = move |range: Range<usize>, link| Span { text: &all[range], style: &run.style, link };
            inside.map(|(range, link)| (range.clone(), Some(*link))).chain([end]).flat_map(
                move |(range, link)| {
                    let before = std::mem::replace(&mut at, range.end)..range.start;
                    [span(before, None), span(range, link)]
                },
            )
        });
        spans.filter(|span| !span.text.is_empty())
    }

    pub(crate) fn into_view(self) -> Self {
        Self { is_view: true, ..self }
    }

    /// Each stretch of text and its style.
    pub(super) fn stretches(&self) -> impl Iterator<Item = (&str, &str)> {
        self.runs.iter().map(|run| (&self.all[run.range.clone()], run.style.as_str()))
    }
}
