//! The connections: whose turn it is, and what each may be sent yet.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, VecDeque};
use std::net::IpAddr;
use std::time::{Duration, Instant};

use foldhash::HashMap;
use mio::Token;
use mio::event::Event;
use mud_core::wire::Lines;
use mud_core::{Action, Entity, Output, Str, World};
use slab::Slab;

use super::client::{Client, ClientId, State};
use super::link::{Link, Parting, Styling};
use super::network_of;
use super::socket::Socket;
use crate::host::Sink;
use crate::serve::data;
use crate::serve::settings::Settings;

/// A client may run ahead of its rate by this much, so that a pasted page goes at once.
const BURST: Duration = Duration::from_secs(5);
/// How long a connection that is being closed has to read the rest of its output.
const LINGER: Duration = Duration::from_secs(10);

pub struct Clients {
    pub styling: Styling,
    all: Slab<Client>,
    serial: u64,
    /// How many are logging in or playing.
    admitted: usize,
    players: HashMap<Entity, ClientId>,
    networks: HashMap<IpAddr, usize>,
    deadlines: BTreeSet<(Instant, ClientId)>,
    /// Those with something to read or run, in turn.
    pub ready: VecDeque<ClientId>,
    pub throttled: Vec<ClientId>,
    /// Those with output that has not been released.
    held: Vec<ClientId>,
    /// Those who have been shown text, and are owed a prompt or data after it.
    touched: Vec<ClientId>,
    /// Players whose connection has gone, and the names that they logged in under.
    pub dropped: Vec<(Entity, Str)>,
    /// What the engine has asked the server to do.
    pub requests: VecDeque<Action>,
    max_backlog: usize,
    command_cost: Option<Duration>,
    buffer: Box<[u8; 4096]>,
}

#[inline]
fn find(all: &mut Slab<Client>, id: ClientId) -> Option<&mut Client> {
    all.get_mut(id.slot).filter(|client| client.id == id)
}

impl Clients {
    pub fn new(world: &World) -> Self {
        Self {
            styling: Styling::of(world),
            all: Slab::new(),
            serial: 0,
            admitted: 0,
            players: HashMap::default(),
            networks: HashMap::default(),
            deadlines: BTreeSet::new(),
            ready: VecDeque::new(),
            throttled: Vec::new(),
            held: Vec::new(),
            touched: Vec::new(),
            dropped: Vec::new(),
            requests: VecDeque::new(),
            max_backlog: usize::MAX,
            command_cost: None,
            buffer: Box::new([0; 4096]),
        }
    }

    pub fn configure(&mut self, world: &World, settings: &Settings) {
        self.styling = Styling::of(world);
        self.max_backlog = settings.max_backlog.size();
        self.command_cost = settings.commands_per_second.get().map(|rate| Duration::from_secs(1) / rate);
    }

    /// What the next client's socket must be registered as.
    pub(super) fn next_token(&self) -> Token {
        Token(self.all.vacant_key())
    }

    pub(super) fn add(
        &mut self,
        socket: Box<dyn Socket>,
        link: Box<dyn Link>,
        address: IpAddr,
        now: Instant,
    ) -> ClientId {
        self.serial += 1;
        let id = ClientId { slot: self.all.vacant_key(), serial: self.serial };
        *self.networks.entry(network_of(address)).or_default() += 1;
        self.all.vacant_entry().insert(Client::new(id, socket, link, address, now)).notice_opening();
        self.queue(id);
        id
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

    /// Lets `act` send things to a client that is not closing.
    #[inline]
    pub fn with<T>(&mut self, id: ClientId, act: impl FnOnce(&mut Client) -> T) -> Option<T> {
        let result = act(self.get(id)?);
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
        self.set_deadline(id, None);
    }

    pub fn set_address(&mut self, id: ClientId, address: IpAddr) {
        let Some(client) = find(&mut self.all, id) else { return };
        let old = std::mem::replace(&mut client.address, address);
        *self.networks.entry(network_of(address)).or_default() += 1;
        self.forget_address(old);
    }

    /// Closes the connection once it has been sent what it is owed.
    pub fn close(&mut self, id: ClientId, parting: Parting) {
        if self.with(id, |client| client.close(parting)).is_some() {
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
    pub fn next_overdue(&mut self, now: Instant) -> Option<ClientId> {
        loop {
            let &(_, id) = self.deadlines.first().filter(|&&(deadline, _)| deadline <= now)?;
            self.set_deadline(id, None);
            match self.all[id.slot].state {
                State::LoggingIn => return Some(id),
                _ => self.remove(id),
            }
        }
    }

    // Reading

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

    /// Starts the next turn: reads, and lends out the client's lines.
    pub fn begin_turn(&mut self) -> Option<(ClientId, Lines)> {
        let id = self.ready.pop_front()?;
        let client = find(&mut self.all, id)?;
        client.ready = false;
        if client.state == State::Closing {
            return None;
        }
        client.read(&mut self.buffer[..]);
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

    // Writing

    pub fn next_touched(&mut self) -> Option<ClientId> {
        loop {
            let id = self.touched.pop()?;
            if self.get(id).is_some_and(|client| std::mem::take(&mut client.touched)) {
                return Some(id);
            }
        }
    }

    pub fn are_all_waiting(&self) -> bool {
        self.held.len() >= self.all.len()
    }

    /// Notes that all output so far depends on nothing but the commit under way.
    pub fn seal(&mut self) {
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
    }

    #[inline]
    fn hold(&mut self, id: ClientId) {
        let Some(client) = find(&mut self.all, id) else { return };
        if client.backlog() > self.max_backlog {
            tracing::info!(client = id.serial, "Dropped for not reading its output");
            self.remove(id);
        } else if !std::mem::replace(&mut client.held, true) {
            self.held.push(id);
        }
    }

    fn write(&mut self, id: ClientId) {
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

    fn remove(&mut self, id: ClientId) {
        self.set_state(id, State::Closing);
        let mut client = self.all.remove(id.slot);
        client.socket.end();
        // Closing with input unread would reset the connection, and could take the last output with it.
        for _ in 0..16 {
            if !client.socket.read(&mut self.buffer[..]).is_ok_and(|count| count > 0) {
                break;
            }
        }
        self.forget_address(client.address);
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

impl Sink for Clients {
    #[inline]
    fn take(&mut self, output: Output<'_>) {
        match output {
            Output::Text { to, text } => {
                let Some(client) = self.of(to).and_then(|id| find(&mut self.all, id)) else { return };
                let id = client.id;
                client.show(text, &self.styling);
                if client.session.feed.is_some() {
                    data::relay_speech(client, text);
                }
                if client.session.follows_text() && !std::mem::replace(&mut client.touched, true) {
                    self.touched.push(id);
                }
                self.hold(id);
            }
            Output::Data { to, package, value } => {
                self.of(to).and_then(|id| self.with(id, |client| data::relay(client, package, value)));
            }
            Output::Left(player) => {
                let Some(id) = self.of(player) else { return };
                self.with(id, |client| client.data("Core.Goodbye", ""));
                self.close(id, Parting::Goodbye);
            }
            Output::Request(action) => self.requests.push_back(action.clone()),
            Output::Log(line) => tracing::info!("{line}"),
            Output::Fault(fault) => tracing::error!("{fault:#}"),
            _ => {}
        }
    }
}
