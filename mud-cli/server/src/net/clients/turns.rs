//! Whose turn it is to be read and run, and the bill for each turn.

use std::time::{Duration, Instant};

use mio::event::Event;
use mud_core::wire::Lines;

use super::{Client, ClientId, Clients, CloseReason, State, find};
use crate::net::rates::{Cost, Priority, RateLimiter};

/// A client's turn ends once it has lasted this long, and so does a round's serving of those who wait.
const SLICE: Duration = Duration::from_micros(250);

/// Counts what the input that is running costs.
pub struct Meter {
    /// The time, as of the start of the round or the last charge.
    pub now: Instant,
    /// When the turn began, or the serving of those who wait.
    began: Instant,
    /// That of the client whose turn it is, when it was let in.
    priority: Priority,
    /// Whose input is running, while there are limits.
    sender: Option<ClientId>,
    cost: Cost,
    /// Counts the pieces of input.
    serial: u64,
}

impl Default for Meter {
    fn default() -> Self {
        let now = Instant::now();
        Self { now, began: now, priority: Priority::Prompt, sender: None, cost: Cost::default(), serial: 0 }
    }
}

impl Meter {
    /// Records that a client has been sent these bytes.
    #[inline]
    pub fn sent(&mut self, reader: &mut Client, bytes: usize) {
        if self.sender.is_some_and(|sender| sender != reader.id) {
            let earlier = if reader.sent.0 == self.serial { reader.sent.1 } else { 0 };
            reader.sent = (self.serial, earlier + bytes);
            self.cost.bytes = self.cost.bytes.max(earlier + bytes);
            self.cost.backlog = self.cost.backlog.max(reader.backlog());
        }
    }

    /// The time since the last reading.
    fn lap(&mut self) -> Duration {
        let before = std::mem::replace(&mut self.now, Instant::now());
        self.now.saturating_duration_since(before)
    }
}

impl Clients {
    /// Sets what one command costs, or with `None` lifts every limit on clients' rates.
    pub(super) fn set_rate(&mut self, command: Option<Duration>) {
        match (command, &mut self.limiter) {
            (Some(command), Some(limiter)) => limiter.command = command,
            (Some(command), None) => self.limiter = Some(RateLimiter::new(command, self.meter.now)),
            (None, limiter) => {
                self.ready.extend(limiter.take().into_iter().flat_map(RateLimiter::into_queue))
            }
        }
    }

    /// Whether clients are charged for their input.
    #[inline]
    pub fn are_metered(&self) -> bool {
        self.limiter.is_some()
    }

    pub fn begin_round(&mut self, now: Instant) {
        self.meter.now = now;
    }

    pub fn wake(&mut self, event: &Event) {
        let Some(client) = self.all.get_mut(event.token().0) else { return };
        client.hung_up |= event.is_read_closed() || event.is_error();
        client.readable |= event.is_readable() || client.hung_up;
        let id = client.id;
        match event.is_writable() {
            true => self.write(id),
            false => self.queue(id),
        }
    }

    pub fn unthrottle(&mut self) {
        for id in std::mem::take(&mut self.throttled) {
            find(&mut self.all, id).into_iter().for_each(|client| client.throttled = false);
            self.queue(id);
        }
    }

    /// Gives the client a turn, now or when it is due, if it has anything to do.
    #[inline]
    pub fn queue(&mut self, id: ClientId) {
        let Some(client) = find(&mut self.all, id) else { return };
        if client.ready || !(client.readable || client.ended || client.has_input()) || !client.may_run() {
            return;
        }
        match self.limiter.as_mut().map(|limiter| (client.budget.priority(self.meter.now), limiter)) {
            None | Some((Priority::Prompt, _)) => self.ready.push_back(id),
            Some((Priority::Queued | Priority::Sharing, limiter)) => {
                limiter.enqueue(id, &mut client.budget, self.meter.now)
            }
            Some((Priority::Over, _)) => {
                client.throttled = true;
                return self.throttled.push(id);
            }
        }
        client.ready = true;
    }

    /// Reads all before any is run, because a system call between two commands slows the second.
    pub fn read_ready(&mut self) {
        if self.are_metered() {
            self.meter.lap();
        }
        for index in 0..self.ready.len() {
            self.read(self.ready[index], Priority::Prompt);
        }
    }

    /// Bytes that never come to a command are charged for too.
    #[inline]
    fn read(&mut self, id: ClientId, priority: Priority) {
        let Some(client) = find(&mut self.all, id).filter(|client| client.state != State::Closing) else {
            return;
        };
        client.read(&mut self.buffer);
        if let Some(limiter) = &mut self.limiter {
            let cost = Cost { work: self.meter.lap(), ..Cost::default() };
            limiter.charge((id, &mut client.budget), priority, cost, false, self.meter.now);
        }
    }

    /// Starts the turn of the next who is ready, and lends out its lines.
    pub fn begin_turn(&mut self) -> Option<(ClientId, Lines)> {
        let id = self.ready.pop_front()?;
        (self.meter.began, self.meter.priority) = (self.meter.now, Priority::Prompt);
        self.lend_lines(id)
    }

    /// Likewise for the next of those who wait, if one is due and the round has time left. `is_first` is whether none
    /// of them has had a turn in this round, and `is_busy` whether others are being served.
    pub fn begin_awaited_turn(&mut self, is_first: bool, is_busy: bool) -> Option<(ClientId, Lines)> {
        if is_first {
            self.meter.began = self.meter.now;
        }
        while self.meter.now <= self.meter.began + SLICE {
            let (id, priority, since) = self.limiter.as_mut()?.call(is_busy || !is_first, self.meter.now)?;
            let Some(client) = find(&mut self.all, id) else { continue };
            RateLimiter::resume(&mut client.budget, priority, since, self.meter.now);
            self.meter.priority = priority;
            self.read(id, priority);
            if let Some(turn) = self.lend_lines(id) {
                return Some(turn);
            }
        }
        None
    }

    /// How long until one of those who wait is due.
    pub fn next_awaited(&self, is_busy: bool) -> Option<Duration> {
        self.limiter.as_ref()?.wait(is_busy, Instant::now())
    }

    #[inline]
    fn lend_lines(&mut self, id: ClientId) -> Option<(ClientId, Lines)> {
        let client = find(&mut self.all, id)?;
        client.ready = false;
        (client.state != State::Closing).then(|| (id, std::mem::take(&mut client.lines)))
    }

    /// If the client has input and may have it run now, starts the meter and returns the client.
    #[inline]
    pub fn admit(&mut self, id: ClientId, lines: &Lines) -> Option<&mut Client> {
        let client = find(&mut self.all, id)
            .filter(|client| (lines.waiting() > 0 || client.has_input()) && client.may_run())?;
        if self.limiter.is_some() {
            let meter = &mut self.meter;
            (meter.sender, meter.cost) = (Some(id), Cost { is_command: true, ..Cost::default() });
            meter.serial += 1;
        }
        Some(client)
    }

    /// The input that is running does not count as a command, though its cost does.
    pub fn refund(&mut self) {
        self.meter.cost.is_command = false;
    }

    /// Charges for what was admitted, and returns whether the client's turn may go on.
    #[inline]
    pub fn charge(&mut self, lines: &Lines) -> bool {
        let Some((id, limiter)) = self.meter.sender.take().zip(self.limiter.as_mut()) else { return true };
        let meter = &mut self.meter;
        // With no limit on unread output, bytes can get nobody dropped.
        let bytes = if self.max_backlog == usize::MAX { 0 } else { meter.cost.bytes };
        let cost = Cost { work: meter.lap(), bytes, ..meter.cost };
        let Some(client) = find(&mut self.all, id) else { return false };
        let has_more = lines.waiting() > 0 || client.has_input();
        limiter.charge((id, &mut client.budget), meter.priority, cost, has_more, meter.now);
        meter.priority.max(client.budget.priority(meter.now)) < Priority::Sharing
            && meter.now <= meter.began + SLICE
    }

    pub fn end_turn(&mut self, id: ClientId, lines: Lines) {
        let Some(client) = find(&mut self.all, id) else { return };
        client.lines = lines;
        match client.ended && !client.has_input() && client.may_run() {
            true => self.close(id, CloseReason::TryLater),
            false => self.queue(id),
        }
        // Its protocol may have answered something.
        self.hold(id);
    }
}
