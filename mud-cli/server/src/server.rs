//! Opens and closes the server.

use std::collections::VecDeque;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Instant, SystemTime};

use mio::{Poll, Token, Waker};
use mud_host::{Host, Notice, Notify, Signals, Step, WorldFiles, message_text};

use crate::accounts::{Accounts, JobResult};
use crate::net::{ClientId, Clients, CloseReason, Listeners};
use crate::presence::Presence;
use crate::settings::Settings;
use crate::words::Keywords;
use crate::{Result, frames};

pub const WAKER: Token = Token(usize::MAX - 2);

/// What other threads tell the game's.
pub enum Event {
    Notice(Notice),
    Password(JobResult),
    /// Asks for the metrics as text.
    #[cfg(feature = "metrics")]
    Scrape(std::sync::mpsc::Sender<String>),
}

/// How to serve. The rest is under `[server]` in the world's `world.toml`.
#[derive(Debug, Clone)]
pub struct Options {
    /// Where the game's state goes.
    pub host: mud_host::Options,
    /// The address to listen on, which is loopback by default.
    pub bind: IpAddr,
    /// Telnet's port; 0 picks a free one.
    pub port: u16,
    /// The web client's port, if not the next one up.
    pub web_port: Option<u16>,
    /// Does not serve the web client.
    pub no_web: bool,
    /// A port for framed messages.
    pub frame_port: Option<u16>,
    /// A port for `/health` and `/metrics`.
    pub metrics_port: Option<u16>,
    /// Lets people in without an account.
    pub guests: bool,
    /// Reloads when the world's files change.
    pub watch: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            host: mud_host::Options::default(),
            bind: Ipv4Addr::LOCALHOST.into(),
            port: 4000,
            web_port: None,
            no_web: false,
            frame_port: None,
            metrics_port: None,
            guests: false,
            watch: false,
        }
    }
}

/// Why a server could not start or go on. [`mud_host::describe`] words it for a user.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The world or its save cannot be used.
    #[error(transparent)]
    Host(#[from] mud_host::Error),
    /// A port cannot be opened.
    #[error("cannot listen on {0}")]
    Listen(SocketAddr, #[source] std::io::Error),
    /// The system refused something else.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// A setting, a certificate, a name or a password will not do.
    #[error(transparent)]
    Invalid(#[from] anyhow::Error),
}

/// A game that is being hosted.
#[derive(derive_more::Debug)]
#[debug("Server")]
pub struct Server {
    pub(crate) host: Host,
    pub(crate) settings: Settings,
    pub(crate) keywords: Keywords,
    pub(crate) guests: bool,
    pub(crate) poll: Poll,
    pub(crate) inbox: Receiver<Event>,
    pub(crate) notify: Notify,
    pub(crate) listeners: Listeners,
    pub(crate) clients: Clients,
    pub(crate) accounts: Accounts,
    pub(crate) presence: Presence,
    /// The players whose clients take data, in the order in which they are next brought up to date.
    pub(crate) subscribers: VecDeque<ClientId>,
    /// How many of those may have missed a change.
    pub(crate) stale_subscribers: usize,
    #[cfg(feature = "metrics")]
    pub(crate) metrics: Option<crate::metrics::Metrics>,
    /// In seconds since 1970.
    pub(crate) started: u64,
    /// When this round began.
    pub(crate) now: Instant,
    /// When the last commit ended, how many commands had run when it began, and whether it was of many.
    pub(crate) committed: Instant,
    pub(crate) commands_committed: u64,
    pub(crate) is_busy: bool,
    /// The admins who are waiting to hear how a reload went.
    pub(crate) reloaders: Vec<ClientId>,
    pub(crate) last_housekeeping: Instant,
}

/// Opens a server, and runs it until SIGINT or SIGTERM. SIGHUP reloads it, even one that comes while it opens.
pub fn serve<E: From<Error>>(open: impl FnOnce() -> Result<Server, E>) -> Result<(), E> {
    let held = Signals::hold().map_err(Error::Io)?;
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        // The usual soft limit of 1,024 files is about as many connections. If it cannot be raised, it is lived with.
        let maximum = getrlimit(Resource::Nofile).maximum;
        let _ = setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum });
    }
    let server = open()?;
    let _signals = Signals::catch(held, Notice::Reload, Arc::clone(&server.notify)).map_err(Error::Io)?;
    Ok(server.run()?)
}

impl Server {
    /// Loads the world and its save, and opens the ports. It leaves the process's signals and limits alone.
    pub fn open(files: WorldFiles, options: &Options) -> Result<Self> {
        let poll = Poll::new()?;
        let (events, inbox) = channel();
        let waker = Waker::new(poll.registry(), WAKER)?;
        let send = Arc::new(move |event| drop(events.send(event).map(|()| waker.wake())));
        let notify: Notify = Arc::new({
            let send = Arc::clone(&send);
            move |notice| send(Event::Notice(notice))
        });
        if options.web_port.is_some() && !cfg!(feature = "web") {
            Err(anyhow::anyhow!("this mud was built without the web client"))?;
        }
        if options.metrics_port.is_some() && !cfg!(feature = "metrics") {
            Err(anyhow::anyhow!("this mud was built without metrics"))?;
        }
        // The ports come first, so that one that is taken leaves the save and the recording untouched.
        let settings = Settings::of(&files.source).map_err(mud_host::Error::from)?;
        let listeners = Listeners::open(poll.registry().try_clone()?, options, &settings, &files)?;
        #[cfg(feature = "metrics")]
        let metrics = match options.metrics_port {
            Some(port) => {
                Some(crate::metrics::Metrics::serve((settings.metrics_bind, port).into(), send.clone())?)
            }
            None => None,
        };

        let (mut host, opened) = Host::open(files, &options.host, Arc::clone(&notify))?;
        opened.messages.iter().for_each(|message| tracing::info!("{message}"));
        host.backups_folder().inspect(|folder| tracing::info!("Backups are in {}.", folder.display()));
        if options.watch {
            host.watch()?;
        }
        let mut server = Self {
            clients: Clients::default(),
            host,
            settings,
            keywords: Keywords::default(),
            guests: options.guests,
            poll,
            inbox,
            notify,
            listeners,
            accounts: Accounts::start(&opened.rows, move |result| send(Event::Password(result)))?,
            presence: Presence::default(),
            subscribers: VecDeque::new(),
            stale_subscribers: 0,
            #[cfg(feature = "metrics")]
            metrics,
            started: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs(),
            now: Instant::now(),
            committed: Instant::now(),
            commands_committed: 0,
            is_busy: false,
            reloaders: Vec::new(),
            last_housekeeping: Instant::now(),
        };
        server.configure();
        server.host.disconnect_all(None, &mut server.clients)?;
        server.host.save_now()?;
        mud_host::release_memory();
        Ok(server)
    }

    /// Where telnet is served.
    pub fn address(&self) -> SocketAddr {
        self.listeners.address()
    }

    /// A function that stops the server, from any thread.
    pub fn stopper(&self) -> impl Fn() + Send + Sync + use<> {
        let notify = Arc::clone(&self.notify);
        move || notify(Notice::Stop)
    }

    /// Serves until it is stopped, then tells the players and saves.
    pub fn run(mut self) -> Result<()> {
        tracing::info!("Listening on {}", self.address());
        self.run_rounds()?;
        for id in self.clients.ids() {
            self.close(id, "login.stopping", "", CloseReason::TryLater);
        }
        self.host.disconnect_all(None, &mut self.clients)?;
        self.host.save_now()?;
        self.clients.seal();
        self.clients.release_sealed();
        self.host.close()?;
        tracing::info!("Stopped.");
        Ok(())
    }

    /// Applies the settings and the catalogue.
    pub(crate) fn configure(&mut self) {
        self.keywords = Keywords::of(self.host.world());
        self.clients.configure(self.host.world(), &self.settings);
    }

    /// Does something to the game, and holds its output for the clients.
    #[inline]
    pub(crate) fn apply(&mut self, step: Step<'_>) -> Result<()> {
        self.mark_data_stale();
        Ok(self.host.apply(step, &mut self.clients)?)
    }

    /// Sends a message of the catalogue.
    pub(crate) fn say(&mut self, id: ClientId, key: &str, text: &str) {
        let words = message_text(self.host.world(), key, text);
        self.clients.with(id, |client| client.say(&words));
    }

    /// Says why, and hangs up.
    pub(crate) fn dismiss(&mut self, id: ClientId, key: &str, text: &str) {
        self.close(id, key, text, CloseReason::Goodbye);
    }

    pub(crate) fn close(&mut self, id: ClientId, key: &str, text: &str, reason: CloseReason) {
        let words = self.say_why(id, key, text);
        self.clients.with(id, |client| client.data("Core.Goodbye", &serde_json::json!(words).to_string()));
        self.clients.close(id, reason);
    }

    /// Like [`Self::say`], but as the answer to a login frame if one is owed. Returns the words.
    pub(crate) fn say_why(&mut self, id: ClientId, key: &str, text: &str) -> String {
        let words = message_text(self.host.world(), key, text);
        self.clients
            .with(id, |client| (!frames::answer_login(client, Err(&words))).then(|| client.say(&words)));
        words
    }
}
