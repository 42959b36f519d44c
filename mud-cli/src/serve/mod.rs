//! `mud serve`: one thread runs the game and every socket, with one read and one write for each command.

mod clients;
mod login;
mod passwords;
mod settings;

use std::collections::VecDeque;
use std::io::ErrorKind;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use foldhash::HashMap;
use mio::net::TcpListener;
use mio::{Events, Interest, Poll, Token, Waker};
use mud_core::Message;
use mud_core::save::Account;

use crate::ServeOptions;
use crate::args::describe;
use crate::host::{Host, Notice, Notify, Purpose, Signals, Step, watch};
use clients::{ClientId, Clients, State};
use passwords::{Passwords, Verdict};
use settings::Settings;

const LISTENER: Token = Token(usize::MAX - 1);
const WAKER: Token = Token(usize::MAX - 2);
/// Lines that one client may run before the next has a turn.
const TURN: usize = 8;
/// A commit costs as much as dozens of commands, so under load they are this far apart, unless everyone is waiting.
const COMMIT_GAP: Duration = Duration::from_millis(2);
/// How often clients who are over their rate or their time are looked at.
const PATROL: Duration = Duration::from_millis(50);

enum Event {
    Notice(Notice),
    Checked(Verdict),
}

struct Server {
    host: Host,
    settings: Settings,
    guests: bool,
    clients: Clients,
    /// By folded name.
    accounts: HashMap<String, Account>,
    passwords: Passwords,
    listener: TcpListener,
    /// Accepting failed, most likely for want of file descriptors, and must be tried again.
    must_accept: bool,
    /// Those who have yet to log in, by when they must.
    deadlines: VecDeque<(Instant, ClientId)>,
    committed: Instant,
    patrolled: Instant,
}

/// Hosts a game until SIGINT or SIGTERM.
pub fn serve(options: &ServeOptions) -> Result<()> {
    let mut poll = Poll::new()?;
    let (events, inbox) = channel();
    let waker = Waker::new(poll.registry(), WAKER)?;
    let send = Arc::new(move |event| drop(events.send(event).map(|()| waker.wake())));
    let notify: Notify = Arc::new({
        let send = Arc::clone(&send);
        move |notice| send(Event::Notice(notice))
    });
    let _signals = Signals::catch(Notice::Reload, Arc::clone(&notify))?;
    let address = SocketAddr::new(options.bind, options.port);
    let mut listener = TcpListener::bind(address).with_context(|| format!("cannot listen on {address}"))?;
    poll.registry().register(&mut listener, LISTENER, Interest::READABLE)?;

    let (host, opened) = Host::open(&options.game, Purpose::Serve, Arc::clone(&notify))?;
    opened.notes.iter().for_each(|note| tracing::info!("{note}"));
    let _watcher =
        host.files.path.as_deref().filter(|_| options.watch).map(|world| watch(world, notify)).transpose()?;
    let mut server = Server {
        settings: Settings::of(&host.files.source)?,
        host,
        guests: options.guests,
        clients: Clients::new(poll.registry().try_clone()?),
        accounts: opened
            .accounts
            .into_iter()
            .map(|account| (mud_core::fold(&account.name).into_owned(), account))
            .collect(),
        passwords: Passwords::start(move |verdict| send(Event::Checked(verdict)))?,
        listener,
        must_accept: false,
        deadlines: VecDeque::new(),
        committed: Instant::now(),
        patrolled: Instant::now(),
    };
    drop(opened.snapshot);
    server.host.disconnect_all(None, &mut server.clients)?;
    tracing::info!("Listening on {}", server.listener.local_addr()?);
    server.run(&mut poll, &inbox)?;
    server.stop()
}

impl Server {
    fn run(&mut self, poll: &mut Poll, inbox: &Receiver<Event>) -> Result<()> {
        let mut events = Events::with_capacity(1024);
        loop {
            self.release()?;
            match poll.poll(&mut events, self.idle_time()) {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                other => other?,
            }
            let now = Instant::now();
            self.host.tick(now, &mut self.clients)?;
            for event in &events {
                match event.token() {
                    LISTENER => self.accept(now),
                    WAKER => {}
                    _ => self.clients.wake(event),
                }
            }
            for event in inbox.try_iter() {
                match event {
                    Event::Notice(Notice::Saved) => {
                        self.host.finish_saving()?;
                        self.clients.release_sealed();
                        self.committed = now;
                    }
                    Event::Notice(Notice::Reload) => self.reload(),
                    Event::Notice(Notice::Stop) => return Ok(()),
                    Event::Checked(verdict) => self.finish_login(verdict),
                }
            }
            if now >= self.patrolled + PATROL {
                self.patrol(now);
            }
            for _ in 0..self.clients.ready.len() {
                self.take_turn(now)?;
            }
        }
    }

    /// Lets out the output whose causes are on the disk, and starts a commit for the rest when one is due.
    fn release(&mut self) -> Result<()> {
        while let Some(player) = self.clients.dropped.pop() {
            if self.host.engine.world().holder(player).is_some() && self.clients.of(player).is_none() {
                self.host.apply(Step::Disconnect(player), &mut self.clients)?;
            }
        }
        self.host.flush_recording()?;
        if self.commit_wait() == Some(Duration::ZERO) {
            self.host.start_saving();
        }
        if !self.host.has_unsaved() {
            self.clients.seal();
            if !self.host.is_saving() {
                self.clients.release_sealed();
            }
        }
        Ok(())
    }

    fn commit_wait(&self) -> Option<Duration> {
        (self.host.has_unsaved() && !self.host.is_saving()).then(|| match self.clients.are_all_waiting() {
            true => Duration::ZERO,
            false => COMMIT_GAP.saturating_sub(self.committed.elapsed()),
        })
    }

    fn idle_time(&self) -> Option<Duration> {
        let busy = !self.clients.ready.is_empty() || !self.clients.dropped.is_empty();
        let patrol = (self.must_accept || !self.clients.throttled.is_empty()).then_some(PATROL);
        let login = self
            .deadlines
            .front()
            .map(|&(deadline, _)| deadline.saturating_duration_since(Instant::now()).max(PATROL));
        [busy.then_some(Duration::ZERO), self.commit_wait(), self.host.idle_time(), patrol, login]
            .into_iter()
            .flatten()
            .min()
    }

    fn take_turn(&mut self, now: Instant) -> Result<()> {
        let Some(id) = self.clients.next_ready() else { return Ok(()) };
        let mut lines = self.clients.receive(id);
        for _ in 0..TURN {
            let Some(state) = self.clients.admit(id, &lines, self.settings.commands_per_second, now) else {
                break;
            };
            let Some(line) = lines.next_line() else { break };
            match state {
                State::Playing(player) => self.host.apply(Step::typed(player, line), &mut self.clients)?,
                _ => self.login(id, line),
            }
        }
        self.clients.end_turn(id, lines);
        Ok(())
    }

    fn accept(&mut self, now: Instant) {
        loop {
            let (stream, address) = match self.listener.accept() {
                Ok(accepted) => accepted,
                Err(error) => {
                    let failed = error.kind() != ErrorKind::WouldBlock;
                    if failed && !self.must_accept {
                        tracing::warn!("cannot accept connections for now: {error}");
                    }
                    self.must_accept = failed;
                    return;
                }
            };
            let refusal = self.settings.refusal(self.clients.count(), self.clients.count_from(address.ip()));
            let Ok(id) = self.clients.add(stream, address.ip(), now) else { continue };
            match refusal {
                Some(key) => self.dismiss(id, key),
                None => {
                    self.deadlines.push_back((now + login::TIME_LIMIT, id));
                    self.greet(id);
                }
            }
        }
    }

    fn patrol(&mut self, now: Instant) {
        self.patrolled = now;
        self.clients.unthrottle();
        if self.must_accept {
            self.accept(now);
        }
        while let Some((_, id)) = self.deadlines.pop_front_if(|&mut (deadline, _)| deadline <= now) {
            if matches!(self.clients.state(id), Some(State::LoggingIn { .. })) {
                self.dismiss(id, "login.too_slow");
            }
        }
    }

    fn reload(&mut self) {
        let settings = self
            .host
            .files
            .read_again()
            .and_then(|source| Settings::of(&source))
            .map_err(anyhow::Error::from);
        match settings.and_then(|settings| Ok((self.host.reload(&mut self.clients)?, settings))) {
            Ok((changed, settings)) => {
                self.settings = settings;
                tracing::info!(
                    "{}",
                    if changed { "Reloaded." } else { "The world's files have not changed." }
                );
            }
            Err(error) => {
                tracing::error!("The edit was not taken; the game goes on as it was.\n{}", describe(&error))
            }
        }
    }

    fn stop(&mut self) -> Result<()> {
        for id in self.clients.ids() {
            self.dismiss(id, "login.stopping");
        }
        self.host.disconnect_all(None, &mut self.clients)?;
        self.host.save_now()?;
        self.clients.seal();
        self.clients.release_sealed();
        tracing::info!("Stopped.");
        Ok(())
    }

    /// Sends a message of the catalogue, whose `{text}` is the world's name.
    fn say(&mut self, id: ClientId, key: &str) {
        let world = self.host.engine.world();
        let text = world.words(Message::key(key).with("text", world.rules().name()));
        self.clients.send(id, &text.unwrap_or_else(|fault| fault.to_string()));
    }

    fn dismiss(&mut self, id: ClientId, key: &str) {
        self.say(id, key);
        self.clients.close(id);
    }
}
