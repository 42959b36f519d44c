//! The connections: who is on each, and by when it must move on.

mod output;
mod turns;

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, VecDeque};
use std::net::IpAddr;
use std::time::{Duration, Instant};

use foldhash::HashMap;
use mio::Token;
use mud_core::{Action, Entity, Str, World};
use slab::Slab;

use super::client::{Client, ClientId, State};
use super::codec::{CloseReason, Codec, Styling};
use super::network_of;
use super::rates::RateLimiter;
use super::renderings::Renderings;
use super::script_log::ScriptLog;
use super::socket::Socket;
use crate::settings::Settings;
use turns::Meter;

const READ_BYTES: usize = 4096;
/// The time allowed for a handshake, or to ask for a page.
const ARRIVAL: Duration = Duration::from_secs(10);

/// [`Self::configure`] makes it ready.
#[derive(Default)]
pub struct Clients {
    pub styling: Styling,
    renderings: Renderings,
    all: Slab<Client>,
    serial: u64,
    /// How many are logging in or playing.
    admitted: usize,
    players: HashMap<Entity, ClientId>,
    numbers: HashMap<mud_core::requests::Client, ClientId>,
    networks: HashMap<IpAddr, usize>,
    deadlines: BTreeSet<(Instant, ClientId)>,
    /// Those with something to read or run, in turn.
    pub ready: VecDeque<ClientId>,
    pub throttled: Vec<ClientId>,
    /// Those with output that has not been released.
    held: Vec<ClientId>,
    /// Those who have been shown text, and are owed a prompt or data after it.
    owed_prompt: Vec<ClientId>,
    /// Players whose connection has gone, and the names that they logged in under.
    pub dropped: Vec<(Entity, Str)>,
    /// Framed clients that have gone.
    pub closed: Vec<mud_core::requests::Client>,
    /// What the engine has asked the server to do.
    pub host_actions: VecDeque<Action>,
    max_backlog: usize,
    /// `None` if clients' rates have no limit.
    limiter: Option<RateLimiter>,
    meter: Meter,
    log: ScriptLog,
    buffer: Vec<u8>,
}

#[inline]
fn find(all: &mut Slab<Client>, id: ClientId) -> Option<&mut Client> {
    all.get_mut(id.slot).filter(|client| client.id == id)
}

impl Clients {
    pub fn configure(&mut self, world: &World, settings: &Settings) {
        self.styling = Styling::of(world);
        self.buffer.resize(READ_BYTES, 0);
        self.max_backlog = settings.max_backlog.size();
        self.set_rate(settings.commands_per_second.get().map(|rate| Duration::from_secs(1) / rate));
    }

    /// What the next client's socket must be registered as.
    pub(super) fn next_token(&self) -> Token {
        Token(self.all.vacant_key())
    }

    pub(super) fn add(&mut self, socket: Box<dyn Socket>, codec: Box<dyn Codec>, address: IpAddr) {
        self.serial += 1;
        let id = ClientId { slot: self.all.vacant_key(), serial: self.serial };
        *self.networks.entry(network_of(address)).or_default() += 1;
        let now = self.meter.now;
        self.all.vacant_entry().insert(Client::new(id, socket, codec, address, now)).notice_opening();
        self.queue(id);
        self.set_deadline(id, Some(now + ARRIVAL));
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn count_admitted(&self) -> usize {
        self.admitted
    }

    pub fn count_from(&self, address: IpAddr) -> usize {
        self.networks.get(&network_of(address)).copied().unwrap_or(0)
    }

    pub fn ids(&self) -> Vec<ClientId> {
        self.all.iter().map(|(_, client)| client.id).collect()
    }

    #[inline]
    pub fn of(&self, player: Entity) -> Option<ClientId> {
        self.players.get(&player).copied()
    }

    /// A client that is not closing. To send it anything, use [`Self::with`].
    #[inline]
    pub fn get(&mut self, id: ClientId) -> Option<&mut Client> {
        find(&mut self.all, id).filter(|client| client.state != State::Closing)
    }

    /// Likewise one that is playing, and whom.
    #[inline]
    pub fn playing(&mut self, id: ClientId) -> Option<(&mut Client, Entity)> {
        let client = find(&mut self.all, id)?;
        client.player().map(|player| (client, player))
    }

    /// Lets `act` send things to a client that is not closing.
    #[inline]
    pub fn with<T>(&mut self, id: ClientId, act: impl FnOnce(&mut Client) -> T) -> Option<T> {
        let client = find(&mut self.all, id).filter(|client| client.state != State::Closing)?;
        let before = client.backlog();
        let result = act(client);
        self.meter.sent(client, client.backlog() - before);
        self.hold(id);
        Some(result)
    }

    pub fn set_state(&mut self, id: ClientId, state: State) {
        let Some(client) = find(&mut self.all, id) else { return };
        let weight = |state| usize::from(matches!(state, State::LoggingIn | State::Playing(_)));
        self.admitted = self.admitted + weight(state) - weight(client.state);
        if let State::Playing(player) = std::mem::replace(&mut client.state, state) {
            self.players.remove(&player);
            self.dropped.push((player, client.session.name.clone()));
        }
        if let State::Playing(player) = state {
            self.players.insert(player, id);
        }
        if let Some(number) = client.session.number.take_if(|_| state == State::Closing) {
            self.numbers.remove(&number);
            self.closed.push(number);
        }
        self.set_deadline(id, None);
    }

    pub fn set_number(&mut self, id: ClientId, number: mud_core::requests::Client) {
        match self.get(id) {
            Some(client) => client.session.number = Some(number),
            None => return self.closed.push(number),
        }
        self.numbers.insert(number, id);
    }

    pub fn set_address(&mut self, id: ClientId, address: IpAddr) {
        let Some(client) = find(&mut self.all, id) else { return };
        let old = std::mem::replace(&mut client.address, address);
        if let Some(limiter) = &self.limiter {
            limiter.arrive(network_of(address), &mut client.budget, self.meter.now);
        }
        *self.networks.entry(network_of(address)).or_default() += 1;
        self.forget_address(old);
    }

    /// Closes the connection once it has been sent what it is owed.
    pub fn close(&mut self, id: ClientId, reason: CloseReason) {
        if self.with(id, |client| client.close(reason)).is_some() {
            self.set_state(id, State::Closing);
        }
    }

    // Deadlines

    /// Sets by when the client must have left the state that it is in.
    pub fn set_deadline(&mut self, id: ClientId, deadline: Option<Instant>) {
        let Some(client) = find(&mut self.all, id) else { return };
        if let Some(old) = std::mem::replace(&mut client.deadline, deadline) {
            self.deadlines.remove(&(old, id));
        }
        self.deadlines.extend(deadline.map(|deadline| (deadline, id)));
    }

    pub fn next_deadline(&self) -> Option<Instant> {
        self.deadlines.first().map(|&(deadline, _)| deadline)
    }

    /// Drops those that are late in arriving or leaving, and returns one that is late in logging in.
    pub fn next_overdue(&mut self) -> Option<ClientId> {
        loop {
            let &(_, id) = self.deadlines.first().filter(|&&(deadline, _)| deadline <= self.meter.now)?;
            self.set_deadline(id, None);
            match self.all[id.slot].state {
                State::LoggingIn => return Some(id),
                _ => self.remove(id),
            }
        }
    }

    fn remove(&mut self, id: ClientId) {
        self.set_state(id, State::Closing);
        let mut client = self.all.remove(id.slot);
        client.socket.end();
        // Closing with input unread would reset the connection, and could take the last output with it.
        for _ in 0..16 {
            if !client.socket.read(&mut self.buffer).is_ok_and(|count| count > 0) {
                break;
            }
        }
        self.forget_address(client.address);
        if let Some(limiter) = &mut self.limiter {
            limiter.leave(network_of(client.address), &client.budget, self.meter.now);
        }
        tracing::debug!(client = id.serial, "Closed");
    }

    fn forget_address(&mut self, address: IpAddr) {
        if let Entry::Occupied(mut count) = self.networks.entry(network_of(address)) {
            *count.get_mut() -= 1;
            if *count.get() == 0 {
                count.remove();
            }
        }
    }
}
