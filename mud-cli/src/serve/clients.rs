//! The connections: whose turn it is, and what each may be sent yet.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::net::IpAddr;
use std::time::{Duration, Instant};

use foldhash::HashMap;
use mio::event::Event;
use mio::net::TcpStream;
use mio::{Interest, Registry, Token};
use mud_core::wire::{Lines, Telnet};
use mud_core::{Entity, Output};
use slab::Slab;

use crate::host::Sink;

/// With this much unsent, a client's commands wait.
const PAUSE_BYTES: usize = 64 << 10;
/// With this much, it is dropped.
const BACKLOG_BYTES: usize = 4 << 20;
/// A client may run ahead of its rate by this much, so that a pasted page goes at once.
const BURST: Duration = Duration::from_secs(5);

/// Never means a later connection that has the same slot.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ClientId {
    slot: usize,
    serial: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    LoggingIn {
        failures: u8,
    },
    /// Its lines wait while its password is checked.
    Checking {
        failures: u8,
    },
    Playing(Entity),
    /// Closes once its output has gone.
    Closing,
}

struct Client {
    id: ClientId,
    stream: TcpStream,
    address: IpAddr,
    state: State,
    telnet: Telnet,
    lines: Lines,
    out: Vec<u8>,
    /// `out` up to here may be sent.
    released: usize,
    /// `out` up to here may be sent when the commit under way is done.
    sealed: usize,
    /// When it will have paid for the commands that it has run.
    paid_until: Instant,
    /// The socket may have more.
    readable: bool,
    hung_up: bool,
    ended: bool,
    /// Which of the lists it is in.
    ready: bool,
    held: bool,
    throttled: bool,
}

pub struct Clients {
    registry: Registry,
    all: Slab<Client>,
    serial: u64,
    players: HashMap<Entity, ClientId>,
    addresses: HashMap<IpAddr, usize>,
    /// Those with something to read or run, in turn.
    pub ready: VecDeque<ClientId>,
    pub throttled: Vec<ClientId>,
    /// Those with output that has not been released.
    held: Vec<ClientId>,
    /// Players whose connection has gone, for the game to take out.
    pub dropped: Vec<Entity>,
    buffer: Box<[u8; 4096]>,
}

fn find(all: &mut Slab<Client>, id: ClientId) -> Option<&mut Client> {
    all.get_mut(id.slot).filter(|client| client.id == id)
}

impl Clients {
    pub fn new(registry: Registry) -> Self {
        Self {
            registry,
            all: Slab::new(),
            serial: 0,
            players: HashMap::default(),
            addresses: HashMap::default(),
            ready: VecDeque::new(),
            throttled: Vec::new(),
            held: Vec::new(),
            dropped: Vec::new(),
            buffer: Box::new([0; 4096]),
        }
    }

    pub fn add(&mut self, mut stream: TcpStream, address: IpAddr, now: Instant) -> io::Result<ClientId> {
        self.serial += 1;
        let id = ClientId { slot: self.all.vacant_key(), serial: self.serial };
        stream.set_nodelay(true)?;
        self.registry.register(&mut stream, Token(id.slot), Interest::READABLE | Interest::WRITABLE)?;
        *self.addresses.entry(address).or_default() += 1;
        self.all.insert(Client {
            id,
            stream,
            address,
            state: State::LoggingIn { failures: 0 },
            telnet: Telnet::default(),
            lines: Lines::default(),
            out: Vec::new(),
            released: 0,
            sealed: 0,
            paid_until: now,
            readable: false,
            hung_up: false,
            ended: false,
            ready: false,
            held: false,
            throttled: false,
        });
        Ok(id)
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn count_from(&self, address: IpAddr) -> usize {
        self.addresses.get(&address).copied().unwrap_or(0)
    }

    pub fn ids(&self) -> Vec<ClientId> {
        self.all.iter().map(|(_, client)| client.id).collect()
    }

    pub fn of(&self, player: Entity) -> Option<ClientId> {
        self.players.get(&player).copied()
    }

    pub fn state(&mut self, id: ClientId) -> Option<State> {
        find(&mut self.all, id).map(|client| client.state)
    }

    pub fn set_state(&mut self, id: ClientId, state: State) {
        let Some(client) = find(&mut self.all, id) else { return };
        if let State::Playing(player) = std::mem::replace(&mut client.state, state) {
            self.players.remove(&player);
            self.dropped.push(player);
        }
        if let State::Playing(player) = state {
            self.players.insert(player, id);
        }
        self.queue(id);
    }

    /// Closes the connection once it has been sent what it is owed.
    pub fn close(&mut self, id: ClientId) {
        self.set_state(id, State::Closing);
        self.hold(id);
    }

    // Reading

    pub fn wake(&mut self, event: &Event) {
        let Some(client) = self.all.get_mut(event.token().0) else { return };
        client.hung_up |= event.is_read_closed() || event.is_error();
        client.readable |= event.is_readable() || client.hung_up;
        let id = client.id;
        if event.is_writable() && client.released > 0 {
            self.write(id);
        }
        self.queue(id);
    }

    pub fn unthrottle(&mut self) {
        for id in std::mem::take(&mut self.throttled) {
            find(&mut self.all, id).into_iter().for_each(|client| client.throttled = false);
            self.queue(id);
        }
    }

    pub fn next_ready(&mut self) -> Option<ClientId> {
        let id = self.ready.pop_front()?;
        find(&mut self.all, id)?.ready = false;
        Some(id)
    }

    /// Lends out a client's lines, first reading more if none is waiting. What it does not read waits in the socket.
    pub fn receive(&mut self, id: ClientId) -> Lines {
        let Some(client) = find(&mut self.all, id) else { return Lines::default() };
        let (mut lines, owed) = (std::mem::take(&mut client.lines), client.out.len());
        if client.readable && lines.waiting() == 0 {
            match client.stream.read(&mut self.buffer[..]) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => client.readable = false,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Ok(count @ 1..) => {
                    client.telnet.receive(&self.buffer[..count], |text| lines.feed(text), &mut client.out);
                    // A short read has emptied the socket, which saves a call to find that out.
                    client.readable = count == self.buffer.len() || client.hung_up;
                }
                Ok(_) => {
                    lines.finish();
                    (client.readable, client.ended) = (false, true);
                }
                // Half a command from a broken link is not run.
                Err(_) => (client.readable, client.ended) = (false, true),
            }
        }
        if client.out.len() > owed {
            self.hold(id);
        }
        lines
    }

    /// If the client has a line and may run it now, charges for it and returns the client's state.
    pub fn admit(&mut self, id: ClientId, lines: &Lines, per_second: u32, now: Instant) -> Option<State> {
        let client = find(&mut self.all, id).filter(|client| lines.waiting() > 0 && client.may_run())?;
        if per_second > 0 {
            if client.paid_until > now + BURST {
                client.throttled = true;
                self.throttled.push(id);
                return None;
            }
            client.paid_until = client.paid_until.max(now) + Duration::from_secs(1) / per_second;
        }
        Some(client.state)
    }

    pub fn end_turn(&mut self, id: ClientId, lines: Lines) {
        let Some(client) = find(&mut self.all, id) else { return };
        client.lines = lines;
        match client.ended && client.lines.waiting() == 0 && client.may_run() {
            true => self.close(id),
            false => self.queue(id),
        }
    }

    fn queue(&mut self, id: ClientId) {
        let has_work = |client: &&mut Client| client.readable || client.ended || client.lines.waiting() > 0;
        if let Some(client) =
            find(&mut self.all, id).filter(|client| !client.ready && client.may_run()).filter(has_work)
        {
            client.ready = true;
            self.ready.push_back(id);
        }
    }

    // Writing

    pub fn send(&mut self, id: ClientId, text: &str) {
        let Some(client) = find(&mut self.all, id) else { return };
        Telnet::send_line(text, &mut client.out);
        match client.out.len() {
            ..BACKLOG_BYTES => self.hold(id),
            _ => self.remove(id),
        }
    }

    pub fn are_all_waiting(&self) -> bool {
        self.held.len() >= self.all.len()
    }

    /// Notes that all output so far depends on nothing but the commit under way.
    pub fn seal(&mut self) {
        for &id in &self.held {
            find(&mut self.all, id).into_iter().for_each(|client| client.sealed = client.out.len());
        }
    }

    pub fn release_sealed(&mut self) {
        let mut held = std::mem::take(&mut self.held);
        held.retain(|&id| {
            let Some(client) = find(&mut self.all, id) else { return false };
            (client.released, client.held) = (client.sealed, client.sealed < client.out.len());
            let still_held = client.held;
            self.write(id);
            still_held
        });
        held.append(&mut self.held);
        self.held = held;
    }

    fn hold(&mut self, id: ClientId) {
        if find(&mut self.all, id).is_some_and(|client| !std::mem::replace(&mut client.held, true)) {
            self.held.push(id);
        }
    }

    fn write(&mut self, id: ClientId) {
        let Some(client) = find(&mut self.all, id) else { return };
        let mut sent = 0;
        while sent < client.released {
            match client.stream.write(&client.out[sent..client.released]) {
                Ok(count) => sent += count,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                Err(_) => return self.remove(id),
            }
        }
        client.out.drain(..sent);
        (client.released, client.sealed) = (client.released - sent, client.sealed - sent);
        if client.out.is_empty() {
            client.out.shrink_to(PAUSE_BYTES);
        }
        // One that is closing gets no second chance to read.
        match client.state == State::Closing && !client.held && (client.released == 0 || !client.ended) {
            true => self.remove(id),
            false => self.queue(id),
        }
    }

    fn remove(&mut self, id: ClientId) {
        self.set_state(id, State::Closing);
        let mut client = self.all.remove(id.slot);
        // Closing with input unread would reset the connection, and could take the last output with it.
        for _ in 0..16 {
            if !client.stream.read(&mut self.buffer[..]).is_ok_and(|count| count > 0) {
                break;
            }
        }
        if let std::collections::hash_map::Entry::Occupied(mut count) = self.addresses.entry(client.address) {
            *count.get_mut() -= 1;
            if *count.get() == 0 {
                count.remove();
            }
        }
    }
}

impl Client {
    fn may_run(&self) -> bool {
        matches!(self.state, State::LoggingIn { .. } | State::Playing(_))
            && !self.throttled
            && self.out.len() < PAUSE_BYTES
    }
}

impl Sink for Clients {
    fn take(&mut self, output: Output<'_>) {
        match output {
            Output::Text { to, text } => self.of(to).into_iter().for_each(|id| self.send(id, text.as_str())),
            Output::Left(player) => self.of(player).into_iter().for_each(|id| self.close(id)),
            Output::Log(line) => tracing::info!("{line}"),
            Output::Fault(fault) => tracing::error!("{fault:#}"),
            _ => {}
        }
    }
}
