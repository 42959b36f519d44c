//! The clients, each with one step in flight.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::io::{ErrorKind, Read, Write};
use std::net::Ipv4Addr;
use std::time::{Duration, Instant};

use mio::net::TcpStream;
use mio::{Events, Interest, Poll, Token};
use mud_benches::server::Result;
use mud_core::wire::Frames;

use crate::Args;
use crate::figures::Histogram;
use crate::profile::{Profile, Step};
use crate::replies::{Telnet, consume};

/// How often pending steps are checked against their timeout.
pub const SWEEP: Duration = Duration::from_millis(100);
/// Errors printed in full; later ones are only counted.
const ERRORS_SHOWN: u64 = 10;

pub struct Client {
    /// `None` once the client has failed.
    stream: Option<TcpStream>,
    script: Vec<Step>,
    step: usize,
    /// When the current step began; `None` between steps.
    since: Option<Instant>,
    telnet: Telnet,
    text: Vec<u8>,
    unsent: Vec<u8>,
}

pub struct Load<'a> {
    args: &'a Args,
    pub profile: Profile,
    poll: Poll,
    buffer: Vec<u8>,
    pub clients: Vec<Client>,
    pub timers: BinaryHeap<Reverse<(Instant, usize)>>,
    /// Clients that are part of the way through their login or cycle.
    pub busy: usize,
    /// While false, clients stop when they reach the start of the cycle.
    pub cycling: bool,
    pub latency: Histogram,
    pub bytes: u64,
    pub errors: u64,
}

impl<'a> Load<'a> {
    pub fn new(args: &'a Args, profile: Profile) -> Result<Self> {
        Ok(Self {
            args,
            profile,
            poll: Poll::new()?,
            buffer: vec![0; 64 * 1024],
            clients: Vec::new(),
            timers: BinaryHeap::new(),
            busy: 0,
            cycling: false,
            latency: Histogram::default(),
            bytes: 0,
            errors: 0,
        })
    }

    pub fn connect(&mut self) -> Result<()> {
        let n = self.clients.len();
        let address = (Ipv4Addr::LOCALHOST, self.args.port).into();
        let timeout = Duration::from_millis(self.args.timeout_ms);
        let stream = std::net::TcpStream::connect_timeout(&address, timeout)
            .map_err(|error| format!("client {n}: connecting to {address}: {error}"))?;
        stream.set_nodelay(true)?;
        stream.set_nonblocking(true)?;
        let mut stream = TcpStream::from_std(stream);
        let both = Interest::READABLE | Interest::WRITABLE;
        self.poll.registry().register(&mut stream, Token(n), both)?;
        self.clients.push(Client {
            stream: Some(stream),
            script: self.profile.script(n),
            step: 0,
            since: None,
            telnet: Telnet::Text,
            text: Vec::new(),
            unsent: Vec::new(),
        });
        self.busy += 1;
        self.begin_step(n);
        Ok(())
    }

    fn begin_step(&mut self, n: usize) {
        let client = &mut self.clients[n];
        if client.stream.is_none() {
            return;
        }
        if client.step == self.profile.login.len() && !self.cycling {
            self.busy -= 1;
            return;
        }
        client.since = Some(Instant::now());
        if let Some(line) = &client.script[client.step].send {
            // Text that came before the command cannot be its reply.
            client.text.clear();
            match client.script[client.step].frame {
                Some(id) => Frames::write(id, line.as_bytes(), &mut client.unsent),
                None => client.unsent.extend([line.as_bytes(), b"\r\n"].into_iter().flatten()),
            }
            self.flush(n);
        } else {
            self.check_reply(n);
        }
    }

    fn flush(&mut self, n: usize) {
        let client = &mut self.clients[n];
        while let (Some(stream), false) = (&mut client.stream, client.unsent.is_empty()) {
            match stream.write(&client.unsent) {
                Ok(written) => drop(client.unsent.drain(..written)),
                Err(error) if error.kind() == ErrorKind::WouldBlock => return,
                Err(error) => return self.fail(n, &error.to_string()),
            }
        }
    }

    fn receive(&mut self, n: usize, closing: bool) {
        let client = &mut self.clients[n];
        while let Some(stream) = &mut client.stream {
            match stream.read(&mut self.buffer) {
                Ok(0) => return self.fail(n, "closed by the server"),
                Ok(read) => {
                    self.bytes += read as u64;
                    client.telnet.strip(&self.buffer[..read], &mut client.text);
                    // A short read has emptied the socket.
                    if read < self.buffer.len() && !closing {
                        break;
                    }
                }
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                Err(error) => return self.fail(n, &error.to_string()),
            }
        }
        self.check_reply(n);
    }

    fn check_reply(&mut self, n: usize) {
        let client = &mut self.clients[n];
        let Some(since) = client.since else {
            return client.text.clear();
        };
        let wanted = client.script[client.step].expect.as_bytes();
        if !consume(&mut client.text, wanted) {
            return;
        }
        if client.script[client.step].keep {
            let digits = client.text.iter().take_while(|byte| byte.is_ascii_digit());
            let kept: String = digits.map(|&digit| char::from(digit)).collect();
            for line in client.script.iter_mut().filter_map(|step| step.send.as_mut()) {
                *line = line.replace("{kept}", &kept);
            }
        }
        let (now, cycle_start) = (Instant::now(), self.profile.login.len());
        self.latency.record((now - since).as_micros() as u64);
        client.since = None;
        client.step += 1;
        if client.step == client.script.len() {
            client.step = cycle_start;
        }
        if self.cycling && self.args.think_ms > 0 {
            let due = now + Duration::from_millis(self.args.think_ms);
            self.timers.push(Reverse((due, n)));
        } else {
            self.begin_step(n);
        }
    }

    fn fail(&mut self, n: usize, why: &str) {
        let client = &mut self.clients[n];
        let step = &client.script[client.step];
        self.errors += 1;
        if self.errors <= ERRORS_SHOWN {
            let (send, expect) = (step.send.as_deref().unwrap_or(""), &step.expect);
            let text = String::from_utf8_lossy(&client.text);
            eprintln!("client {n}: {why} at {send:?}, expecting {expect:?}; last text {text:?}");
        }
        let thinking = self.timers.iter().any(|timer| timer.0.1 == n);
        if client.since.take().is_some() || thinking {
            self.busy -= 1;
        }
        client.stream = None;
    }

    /// Serves sockets and timers until `done` (true) or for `limit` (false).
    pub fn run(&mut self, limit: Duration, done: impl Fn(&mut Self) -> Result<bool>) -> Result<bool> {
        let mut events = Events::with_capacity(1024);
        let timeout = Duration::from_millis(self.args.timeout_ms);
        let mut sweep = Instant::now();
        let end = sweep + limit;
        loop {
            let now = Instant::now();
            while let Some(&Reverse((due, n))) = self.timers.peek()
                && due <= now
            {
                self.timers.pop();
                self.begin_step(n);
            }
            if now >= sweep {
                sweep = now + SWEEP;
                for n in 0..self.clients.len() {
                    if self.clients[n].since.is_some_and(|at| now - at > timeout) {
                        self.fail(n, "timed out");
                    }
                }
            }
            let finished = done(self)?;
            if finished || now >= end {
                return Ok(finished);
            }
            let timer = self.timers.peek().map_or(end, |timer| timer.0.0);
            let wait = timer.min(sweep).min(end) - now;
            match self.poll.poll(&mut events, Some(wait)) {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                other => other?,
            }
            for event in &events {
                self.flush(event.token().0);
                if event.is_readable() || event.is_error() {
                    self.receive(event.token().0, event.is_read_closed());
                }
            }
        }
    }
}
