//! The one output queue.

use std::ops::Range;

#[cfg(feature = "bots")]
use super::Job;
use super::output::{Output, Recipient};
use crate::base::{Action, Entity, Fault, Str, Value};
use crate::text::{Buffer, BufferMark};

/// An [`Output`] that owns what it holds.
pub(crate) enum Item {
    Text(Entity, Range<usize>),
    View(Entity, Range<usize>),
    Keys(Entity, bool),
    Bell(Entity),
    Data(Entity, Box<(Str, Value)>),
    Frame(Box<(Recipient, u32, String)>),
    Left(Entity),
    HostAction(Box<Action>),
    #[cfg(feature = "bots")]
    Job(Box<Job>),
}

/// A text in which hidden things went unnamed, and how it would read with their names.
pub(crate) struct Veiled {
    pub reader: Entity,
    pub things: Vec<Entity>,
    pub sent: Range<usize>,
    pub named: Range<usize>,
}

#[derive(Default)]
pub(crate) struct Outbox {
    pub buffer: Buffer,
    items: Vec<Item>,
    /// Those of this transaction.
    pub veiled: Vec<Veiled>,
    /// Outlives a rollback, which is when it is most wanted.
    log: Vec<Result<String, Fault>>,
    taken: bool,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct OutboxMark {
    buffer: BufferMark,
    items: usize,
}

impl Outbox {
    /// Forgets what the host has taken. Call it before writing.
    #[inline]
    pub fn begin(&mut self) {
        if std::mem::take(&mut self.taken) {
            self.buffer.clear();
            self.items.clear();
            self.log.clear();
        }
    }

    #[inline]
    pub fn mark(&self) -> OutboxMark {
        OutboxMark { buffer: self.buffer.mark(), items: self.items.len() }
    }

    #[inline]
    pub fn rollback(&mut self, mark: OutboxMark) {
        self.buffer.rollback(mark.buffer);
        self.items.truncate(mark.items);
        if !self.veiled.is_empty() {
            let end = self.buffer.since(mark.buffer).end;
            self.veiled.retain(|veiled| veiled.named.end <= end);
        }
    }

    /// Gives each reader the text with the names in it, if they may now know them all.
    #[cold]
    pub fn unveil(&mut self, knows: impl Fn(Entity, Entity) -> bool) {
        let found = self.veiled.drain(..).filter(|it| it.things.iter().all(|&thing| knows(it.reader, thing)));
        let mut named: foldhash::HashMap<_, _> = found.map(|it| (it.sent, it.named)).collect();
        for item in self.items.iter_mut().rev() {
            match item {
                _ if named.is_empty() => break,
                Item::Text(_, runs) | Item::View(_, runs) if let Some(text) = named.remove(runs) => {
                    *runs = text
                }
                _ => {}
            }
        }
    }

    /// Takes back what the test picks of all that has been sent to players since the mark. Says whether there was any.
    pub fn withhold(&mut self, mark: OutboxMark, picks: impl Fn(Entity, &Item, &Buffer) -> bool) -> bool {
        let is_picked = |item: &mut Item| match *item {
            Item::Text(to, _) | Item::View(to, _) | Item::Data(to, _) | Item::Bell(to) => {
                picks(to, item, &self.buffer)
            }
            _ => false,
        };
        self.items.extract_if(mark.items.., is_picked).count() > 0
    }

    #[inline]
    pub fn send(&mut self, to: Entity, runs: Range<usize>) {
        if !runs.is_empty() {
            self.items.push(Item::Text(to, runs));
        }
    }

    pub fn push(&mut self, item: Item) {
        self.items.push(item);
    }

    pub fn frame(&mut self, to: Recipient, id: u32, json: String) {
        self.items.push(Item::Frame((to, id, json).into()));
    }

    /// Makes a view of any text that has been sent since the mark.
    pub fn make_view(&mut self, mark: OutboxMark) {
        for item in &mut self.items[mark.items..] {
            if let Item::Text(to, runs) = item {
                *item = Item::View(*to, runs.clone());
            }
        }
    }

    #[cfg(feature = "bots")]
    pub fn jobs(&self) -> impl Iterator<Item = &Job> {
        self.items.iter().filter_map(|item| if let Item::Job(job) = item { Some(&**job) } else { None })
    }

    pub fn log(&mut self, entry: Result<String, Fault>) {
        self.log.push(entry);
    }

    /// Whether the same people were told the same things between the marks as since the second.
    pub fn repeats(&self, first: OutboxMark, second: OutboxMark) -> bool {
        let (earlier, later) = (&self.items[first.items..second.items], &self.items[second.items..]);
        let same = |pair: (&Item, &Item)| match pair {
            (Item::Text(one, a), Item::Text(other, b)) => {
                one == other && self.buffer.text(a.clone()).as_str() == self.buffer.text(b.clone()).as_str()
            }
            _ => false,
        };
        earlier.len() == later.len() && earlier.iter().zip(later).all(same)
    }

    /// Adds printable text to the end of everything told between the marks.
    pub fn add_to_each(&mut self, first: OutboxMark, second: OutboxMark, suffix: &str) {
        for item in &mut self.items[first.items..second.items] {
            if let Item::Text(_, runs) = item {
                *runs = self.buffer.copy_with(runs.clone(), suffix);
            }
        }
    }

    /// Puts another outbox's content after this one's.
    pub fn append(&mut self, mut later: Self) {
        self.begin();
        let by = self.buffer.append(later.buffer);

        for item in &mut later.items {
            if let Item::Text(_, runs) | Item::View(_, runs) = item {
                *runs = runs.start + by..runs.end + by;
            }
        }
        self.items.extend(later.items);
        self.log.extend(later.log);
    }

    #[inline]
    pub fn take(&mut self) -> impl Iterator<Item = Output<'_>> {
        self.begin();
        self.taken = true;
        let log = self.log.iter().map(|entry| entry.as_deref().map_or_else(Output::Fault, Output::Log));
        let text = |runs: &Range<usize>| self.buffer.text(runs.clone());
        log.chain(self.items.iter().map(move |item| match item {
            Item::Text(to, runs) => Output::Text { to: *to, text: text(runs) },
            Item::View(to, runs) => Output::Text { to: *to, text: text(runs).into_view() },
            Item::Data(to, data) => Output::Data { to: *to, package: &data.0, value: &data.1 },
            &Item::Keys(to, any) => Output::Keys { to, any },
            Item::Bell(player) => Output::Bell(*player),
            Item::Frame(frame) => Output::Frame { to: frame.0, id: frame.1, json: &frame.2 },
            #[cfg(feature = "bots")]
            Item::Job(job) => Output::Job(job),
            Item::Left(player) => Output::Left(*player),
            Item::HostAction(action) => Output::HostAction(action),
        }))
    }
}
