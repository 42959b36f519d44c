//! The game's output, held for each client until what caused it has been saved.

use std::time::{Duration, Instant};

use mud_core::Output;
use mud_core::requests::Recipient;
use mud_host::Sink;

use super::{Client, ClientId, Clients, CloseReason, ScriptLog, State, find};
use crate::{PinnedView, data};

/// How long a connection that is being closed has to read the rest of its output.
const LINGER: Duration = Duration::from_secs(10);

impl Clients {
    pub fn next_owed_prompt(&mut self) -> Option<ClientId> {
        loop {
            let id = self.owed_prompt.pop()?;
            if self.get(id).is_some_and(|client| std::mem::take(&mut client.owed_prompt)) {
                return Some(id);
            }
        }
    }

    pub fn are_all_waiting(&self) -> bool {
        self.held.len() >= self.all.len()
    }

    /// Records that all output so far depends on nothing but the commit under way.
    pub fn seal(&mut self) {
        self.limiter.iter_mut().for_each(|limiter| limiter.seal(self.meter.now));
        for &id in &self.held {
            find(&mut self.all, id).into_iter().for_each(Client::seal);
        }
    }

    pub fn release_sealed(&mut self) {
        let mut held = std::mem::take(&mut self.held);
        held.retain(|&id| {
            let Some(client) = find(&mut self.all, id) else { return false };
            client.held = client.release();
            let still_held = client.held;
            self.write(id);
            still_held
        });
        self.held = held;
        self.limiter.iter_mut().for_each(|limiter| limiter.release(Instant::now));
    }

    #[inline]
    pub(super) fn hold(&mut self, id: ClientId) {
        let Some(client) = find(&mut self.all, id) else { return };
        if client.backlog() > self.max_backlog {
            tracing::info!(client = id.serial, "Dropped for not reading its output");
            self.remove(id);
        } else if !std::mem::replace(&mut client.held, true) {
            self.held.push(id);
        }
    }

    pub(super) fn write(&mut self, id: ClientId) {
        let Some(client) = find(&mut self.all, id) else { return };
        let is_done = client.state == State::Closing && !client.held;
        match (client.write(), is_done) {
            (Err(_), _) | (Ok(true), true) => self.remove(id),
            (Ok(false), true) if client.deadline.is_none() => {
                self.set_deadline(id, Some(Instant::now() + LINGER))
            }
            _ => self.queue(id),
        }
    }
}

impl Sink for Clients {
    #[inline]
    fn send(&mut self, output: Output<'_>) {
        match output {
            Output::Text { to, text } => {
                let Some(client) = self.of(to).and_then(|id| find(&mut self.all, id)) else { return };
                let id = client.id;
                client.show(text, &self.styling, &mut self.renderings);
                self.meter.sent(client, text.as_str().len());
                if client.session.feed.is_some() {
                    data::relay_speech(client, text);
                }
                if client.session.follows_text() && !std::mem::replace(&mut client.owed_prompt, true) {
                    self.owed_prompt.push(id);
                }
                self.hold(id);
            }
            Output::Data { to, package, value } => {
                self.of(to).and_then(|id| self.with(id, |client| data::relay(client, package, value)));
            }
            Output::Keys { to, any } => {
                let Some(id) = self.of(to) else { return };
                let was_owed = self.with(id, |client| {
                    if !any {
                        client.with_view(PinnedView::close);
                        // A browser must put its last picture away before the text that follows it.
                        if client.telnet().is_none() && !std::mem::take(&mut client.session.keys).is_empty() {
                            client.data("Mud.Keys", "");
                        }
                    }
                    std::mem::replace(&mut client.owed_prompt, true)
                });
                self.owed_prompt.extend((was_owed == Some(false)).then_some(id));
            }
            Output::Bell(player) => drop(self.of(player).and_then(|id| self.with(id, Client::ring))),
            Output::Frame { to, id, json } => {
                let to = match to {
                    Recipient::Client(number) => self.numbers.get(&number).copied(),
                    Recipient::Player(player) => self.of(player),
                };
                to.and_then(|to| self.with(to, |client| client.frame(id, json)));
            }
            Output::Left(player) => {
                let Some(id) = self.of(player) else { return };
                self.with(id, |client| client.data("Core.Goodbye", ""));
                self.close(id, CloseReason::Goodbye);
            }
            Output::HostAction(action) => self.host_actions.push_back(action.clone()),
            Output::Log(line) => ScriptLog::line(line),
            Output::Fault(fault) => self.log.fault(fault),
            _ => {}
        }
    }
}
