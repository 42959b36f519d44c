//! Whose turn it is to be read and run.

use std::time::{Duration, Instant};

use mio::event::Event;
use mud_core::wire::Lines;

use super::{Client, ClientId, Clients, Parting, State, find};

/// A client may run ahead of its rate by this much, so that a pasted page goes at once.
const BURST: Duration = Duration::from_secs(5);

impl Clients {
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

    /// Gives the client a turn, if it has anything to do.
    #[inline]
    pub fn queue(&mut self, id: ClientId) {
        let Some(client) = find(&mut self.all, id) else { return };
        if !client.ready && (client.readable || client.ended || client.has_input()) && client.may_run() {
            client.ready = true;
            self.ready.push_back(id);
        }
    }

    /// Reads all before any is run, because a system call between two commands slows the second.
    pub fn read_ready(&mut self) {
        for &id in &self.ready {
            if let Some(client) = find(&mut self.all, id).filter(|client| client.state != State::Closing) {
                client.read(&mut self.buffer[..]);
            }
        }
    }

    /// Starts the next turn, and lends out the client's lines.
    pub fn begin_turn(&mut self) -> Option<(ClientId, Lines)> {
        let id = self.ready.pop_front()?;
        let client = find(&mut self.all, id)?;
        client.ready = false;
        if client.state == State::Closing {
            return None;
        }
        Some((id, std::mem::take(&mut client.lines)))
    }

    /// If the client has input and may have it run now, charges for that and returns the client.
    #[inline]
    pub fn admit(&mut self, id: ClientId, lines: &Lines, now: Instant) -> Option<&mut Client> {
        let client = find(&mut self.all, id)
            .filter(|client| (lines.waiting() > 0 || client.has_input()) && client.may_run())?;
        if let Some(cost) = self.command_cost {
            if client.paid_until > now + BURST {
                client.throttled = true;
                self.throttled.push(id);
                return None;
            }
            client.paid_until = client.paid_until.max(now) + cost;
        }
        Some(client)
    }

    /// Gives back what the line that was last admitted was charged.
    pub fn refund(&mut self, id: ClientId) {
        if let Some((client, cost)) = find(&mut self.all, id).zip(self.command_cost) {
            client.paid_until -= cost;
        }
    }

    pub fn end_turn(&mut self, id: ClientId, lines: Lines) {
        let Some(client) = find(&mut self.all, id) else { return };
        client.lines = lines;
        match client.ended && !client.has_input() && client.may_run() {
            true => self.close(id, Parting::UntilLater),
            false => self.queue(id),
        }
        // Its protocol may have answered something.
        self.hold(id);
    }
}
