//! The one output queue.

use std::ops::Range;

use super::output::Run;
use super::{Link, Output, Text, printable};
use crate::bots::Job;
use crate::requests::Recipient;
use crate::{Action, Entity, Fault, Str, Value};

enum Item {
    Text(Entity, Range<usize>),
    View(Entity, Range<usize>),
    Keys(Entity, bool),
    Bell(Entity),
    Data(Entity, Box<(Str, Value)>),
    Frame(Box<(Recipient, u32, String)>),
    Left(Entity),
    Request(Box<Action>),
    Job(Box<Job>),
}

/// All text lies in one buffer, so a rollback is a truncation and a broadcast is written once.
#[derive(Default)]
pub(crate) struct Outbox {
    /// Only what is known to be printable may be pushed to it directly.
    pub(super) text: String,
    runs: Vec<Run>,
    links: Vec<(Range<usize>, Link)>,
    items: Vec<Item>,
    /// Outlives a rollback, which is when it is most wanted.
    log: Vec<Result<String, Fault>>,
    taken: bool,
    /// How many runs the host has taken before these.
    runs_taken: u64,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct OutboxMark {
    text: usize,
    runs: usize,
    links: usize,
    items: usize,
}

impl Outbox {
    /// Forgets what the host has taken. Call it before writing.
    #[inline]
    pub fn begin(&mut self) {
        if std::mem::take(&mut self.taken) {
            self.runs_taken += self.runs.len() as u64;
            self.rollback(OutboxMark::default());
            self.log.clear();
        }
    }

    #[inline]
    pub fn mark(&self) -> OutboxMark {
        OutboxMark {
            text: self.text.len(),
            runs: self.runs.len(),
            links: self.links.len(),
            items: self.items.len(),
        }
    }

    #[inline]
    pub fn rollback(&mut self, mark: OutboxMark) {
        self.text.truncate(mark.text);
        self.runs.truncate(mark.runs);
        self.links.truncate(mark.links);
        self.items.truncate(mark.items);
    }

    #[inline]
    pub(super) fn write(&mut self, text: &str) {
        self.text.push_str(&printable(text));
    }

    #[inline]
    pub(super) fn write_link(&mut self, text: &str, link: Link) {
        let start = self.text.len();
        self.write(text);
        self.links.push((start..self.text.len(), link));
    }

    /// Gives a style to what has been written since the last call.
    #[inline]
    pub(super) fn end_run(&mut self, style: &str) {
        let start = self.runs.last().map_or(0, |run| run.range.end);
        if self.text.len() > start {
            self.runs.push(Run { range: start..self.text.len(), style: style.into() });
        }
    }

    /// The text written since the mark, for [`Outbox::send`].
    #[inline]
    pub(super) fn since(&self, mark: OutboxMark) -> Range<usize> {
        mark.runs..self.runs.len()
    }

    #[inline]
    pub fn text(&self, runs: Range<usize>) -> Text<'_> {
        let serial = self.runs_taken + runs.start as u64;
        Text { all: &self.text, runs: &self.runs[runs], links: &self.links, is_view: false, serial }
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    #[inline]
    pub fn send(&mut self, to: Entity, runs: Range<usize>) {
        if !runs.is_empty() {
            self.items.push(Item::Text(to, runs));
        }
    }

    pub fn send_data(&mut self, to: Entity, package: Str, value: Value) {
        self.items.push(Item::Data(to, Box::new((package, value))));
    }

    /// Makes a view of any text that has been sent since the mark.
    pub fn make_view(&mut self, mark: OutboxMark) {
        for item in &mut self.items[mark.items..] {
            if let Item::Text(to, runs) = item {
                *item = Item::View(*to, runs.clone());
            }
        }
    }

    pub fn keys(&mut self, player: Entity, any: bool) {
        self.items.push(Item::Keys(player, any));
    }

    pub fn bell(&mut self, player: Entity) {
        self.items.push(Item::Bell(player));
    }

    pub fn send_frame(&mut self, to: Recipient, id: u32, json: String) {
        self.items.push(Item::Frame(Box::new((to, id, json))));
    }

    pub fn send_job(&mut self, job: Job) {
        self.items.push(Item::Job(Box::new(job)));
    }

    pub fn jobs(&self) -> impl Iterator<Item = &Job> {
        self.items.iter().filter_map(|item| if let Item::Job(job) = item { Some(&**job) } else { None })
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

    /// Whether the same people were told the same things between the marks as since the second.
    pub fn repeats(&self, first: OutboxMark, second: OutboxMark) -> bool {
        let (earlier, later) = (&self.items[first.items..second.items], &self.items[second.items..]);
        let same = |pair: (&Item, &Item)| match pair {
            (Item::Text(one, a), Item::Text(other, b)) => {
                one == other && self.text(a.clone()).as_str() == self.text(b.clone()).as_str()
            }
            _ => false,
        };
        earlier.len() == later.len() && earlier.iter().zip(later).all(same)
    }

    /// Adds printable text to the end of everything told between the marks.
    pub fn add_to_each(&mut self, first: OutboxMark, second: OutboxMark, suffix: &str) {
        for index in first.items..second.items {
            let Item::Text(to, runs) = &self.items[index] else { continue };
            let (to, runs, mark) = (*to, runs.clone(), self.mark());
            for run in runs {
                let Run { range, style } = &self.runs[run];
                let style = style.clone();
                self.text.extend_from_within(range.clone());
                self.end_run(&style);
            }
            self.text.push_str(suffix);
            self.end_run(crate::text::style::HINT);
            self.items[index] = Item::Text(to, self.since(mark));
        }
    }

    /// Puts another outbox's content after this one's.
    pub fn append(&mut self, later: Self) {
        self.begin();
        let (text, runs) = (self.text.len(), self.runs.len());
        let shift = |range: Range<usize>, by| range.start + by..range.end + by;
        self.text.push_str(&later.text);
        self.runs.extend(later.runs.into_iter().map(|run| Run { range: shift(run.range, text), ..run }));
        self.links.extend(later.links.into_iter().map(|(range, link)| (shift(range, text), link)));
        self.items.extend(later.items.into_iter().map(|item| match item {
            Item::Text(to, range) => Item::Text(to, shift(range, runs)),
            Item::View(to, range) => Item::View(to, shift(range, runs)),
            other => other,
        }));
        self.log.extend(later.log);
    }

    #[inline]
    pub fn take(&mut self) -> impl Iterator<Item = Output<'_>> {
        self.begin();
        self.taken = true;
        let log = self.log.iter().map(|entry| entry.as_deref().map_or_else(Output::Fault, Output::Log));
        log.chain(self.items.iter().map(|item| match item {
            Item::Text(to, runs) => Output::Text { to: *to, text: self.text(runs.clone()) },
            Item::Data(to, data) => Output::Data { to: *to, package: &data.0, value: &data.1 },
            Item::View(to, runs) => {
                Output::Text { to: *to, text: Text { is_view: true, ..self.text(runs.clone()) } }
            }
            &Item::Keys(to, any) => Output::Keys { to, any },
            Item::Bell(player) => Output::Bell(*player),
            Item::Frame(frame) => Output::Frame { to: frame.0, id: frame.1, json: &frame.2 },
            Item::Job(job) => Output::Job(job),
            Item::Left(player) => Output::Left(*player),
            Item::Request(action) => Output::Request(action),
        }))
    }
}
