//! The one output queue.

use std::fmt;
use std::ops::Range;

use super::{Theme, printable};
use crate::{Action, Entity, Fault, Str};

/// Something for the host to pass on.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Output<'a> {
    /// A line or more for one player.
    Text {
        /// The reader.
        to: Entity,
        /// What they read, without a final line end.
        text: Text<'a>,
    },
    /// The player has left the game; close their connection once what came before has been sent.
    Left(Entity),
    /// An action that only the host can carry out; see [`Act::request`](crate::Act::request).
    Request(&'a Action),
    /// What a script printed, or a notice for whoever runs the game.
    Log(&'a str),
    /// A script failed and was undone.
    Fault(&'a Fault),
}

/// Styled text. It holds no control characters but tabs and line ends.
#[derive(Debug, Clone, Copy)]
pub struct Text<'a> {
    all: &'a str,
    runs: &'a [Run],
}

/// A stretch of text in one style.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Span<'a> {
    /// The text.
    pub text: &'a str,
    /// The name of its [style](crate::style).
    pub style: &'a str,
}

#[derive(Debug)]
struct Run {
    range: Range<usize>,
    style: Str,
}

impl<'a> Text<'a> {
    /// Without its styles.
    #[inline]
    pub fn as_str(&self) -> &'a str {
        self.runs
            .first()
            .zip(self.runs.last())
            .map_or("", |(first, last)| &self.all[first.range.start..last.range.end])
    }

    /// With its styles.
    pub fn spans(&self) -> impl Iterator<Item = Span<'a>> + use<'a> {
        let all = self.all;
        self.runs.iter().map(move |run| Span { text: &all[run.range.clone()], style: &run.style })
    }

    /// With the escape codes that colour it on a terminal.
    pub fn ansi(&self, theme: &'a Theme) -> impl fmt::Display + use<'a> {
        let text = *self;
        fmt::from_fn(move |f| {
            text.spans().try_for_each(|span| {
                let style = theme.get(span.style).unwrap_or_default();
                write!(f, "{style}{}{style:#}", span.text)
            })
        })
    }
}

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

enum Item {
    Text(Entity, Range<usize>),
    Left(Entity),
    Request(Box<Action>),
}

/// All text lies in one buffer, so a rollback is a truncation and a broadcast is written once.
#[derive(Default)]
pub(crate) struct Outbox {
    pub(super) text: String,
    runs: Vec<Run>,
    /// The first run of the text being written.
    open: usize,
    items: Vec<Item>,
    /// Outlives a rollback, which is when it is most wanted.
    log: Vec<Result<String, Fault>>,
    taken: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct OutboxMark {
    text: usize,
    runs: usize,
    items: usize,
}

impl Outbox {
    /// Forgets what the host has taken. Call it before writing.
    #[inline]
    pub fn begin(&mut self) {
        if std::mem::take(&mut self.taken) {
            self.rollback(OutboxMark { text: 0, runs: 0, items: 0 });
            self.log.clear();
        }
    }

    #[inline]
    pub fn mark(&self) -> OutboxMark {
        OutboxMark { text: self.text.len(), runs: self.runs.len(), items: self.items.len() }
    }

    #[inline]
    pub fn rollback(&mut self, mark: OutboxMark) {
        self.text.truncate(mark.text);
        self.runs.truncate(mark.runs);
        self.items.truncate(mark.items);
        self.open = mark.runs;
    }

    #[inline]
    pub(super) fn write(&mut self, text: &str) {
        self.text.push_str(text);
    }

    /// Ends the stretch written since `start`, first making it safe to show.
    #[inline]
    pub(super) fn end_span(&mut self, start: usize, style: &str) {
        if let std::borrow::Cow::Owned(clean) = printable(&self.text[start..]) {
            self.text.replace_range(start.., &clean);
        }
        if self.text.len() > start {
            self.runs.push(Run { range: start..self.text.len(), style: style.into() });
        }
    }

    /// Ends the text being written, and returns it for [`Outbox::send`].
    #[inline]
    pub(super) fn finish(&mut self) -> Range<usize> {
        std::mem::replace(&mut self.open, self.runs.len())..self.runs.len()
    }

    #[inline]
    pub fn text(&self, runs: Range<usize>) -> Text<'_> {
        Text { all: &self.text, runs: &self.runs[runs] }
    }

    #[inline]
    pub fn send(&mut self, to: Entity, runs: Range<usize>) {
        if !runs.is_empty() {
            self.items.push(Item::Text(to, runs));
        }
    }

    pub fn left(&mut self, player: Entity) {
        self.items.push(Item::Left(player));
    }

    pub fn request(&mut self, action: Action) {
        self.items.push(Item::Request(Box::new(action)));
    }

    pub fn log(&mut self, entry: Result<String, Fault>) {
        self.log.push(entry);
    }

    /// Puts another outbox's content after this one's.
    pub fn append(&mut self, later: Self) {
        self.begin();
        let (text, runs) = (self.text.len(), self.runs.len());
        let shift = |range: Range<usize>, by| range.start + by..range.end + by;
        self.text.push_str(&later.text);
        self.runs.extend(later.runs.into_iter().map(|run| Run { range: shift(run.range, text), ..run }));
        self.items.extend(later.items.into_iter().map(|item| match item {
            Item::Text(to, range) => Item::Text(to, shift(range, runs)),
            other => other,
        }));
        self.log.extend(later.log);
        self.open = self.runs.len();
    }

    #[inline]
    pub fn take(&mut self) -> impl Iterator<Item = Output<'_>> {
        self.begin();
        self.taken = true;
        let log = self.log.iter().map(|entry| entry.as_deref().map_or_else(Output::Fault, Output::Log));
        log.chain(self.items.iter().map(|item| match item {
            Item::Text(to, runs) => Output::Text { to: *to, text: self.text(runs.clone()) },
            Item::Left(player) => Output::Left(*player),
            Item::Request(action) => Output::Request(action),
        }))
    }
}
