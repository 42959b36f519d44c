//! `mud serve`: one thread runs the game and every socket, with one read and one write for each command.

mod accounts;
mod bans;
mod chains;
mod commands;
mod data;
mod frames;
#[cfg(any(feature = "metrics", feature = "web"))]
mod http;
mod input;
mod keys;
#[cfg(feature = "metrics")]
mod metrics;
mod net;
mod pager;
mod presence;
mod reloading;
mod requests;
mod rounds;
mod session;
mod settings;
mod words;

use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Instant, SystemTime};

use anyhow::Result;
use mio::{Poll, Token, Waker};

pub use accounts::account;
pub(crate) use commands::add_commands;

use crate::ServeOptions;
use crate::host::{Host, Notice, Notify, Purpose, Signals, watch, worded};
use accounts::{Accounts, Verdict};
use net::{ClientId, Clients, Listeners, Parting};
use presence::Presence;
pub(crate) use settings::Settings;
use words::Keywords;

const WAKER: Token = Token(usize::MAX - 2);

/// What other threads tell the game's.
enum Event {
    Notice(Notice),
    Checked(Verdict),
    /// Asks for the metrics as text.
    #[cfg(feature = "metrics")]
    Scrape(std::sync::mpsc::Sender<String>),
}

/// A game that is being hosted. [`serve`] is the short way to use one.
///
/// ```
/// use mud_cli::{GameOptions, ServeOptions, Server};
///
/// let game = GameOptions { no_save: true, ..GameOptions::default() };
/// let server = Server::open(&ServeOptions { game, port: 0, ..ServeOptions::default() })?;
/// println!("telnet is on {}", server.address());
/// let stop = server.stopper();
/// std::thread::spawn(stop);
/// server.run()?;
/// # Ok::<(), anyhow::Error>(())
/// ```
pub struct Server {
    host: Host,
    settings: Settings,
    keywords: Keywords,
    guests: bool,
    poll: Poll,
    inbox: Receiver<Event>,
    notify: Notify,
    listeners: Listeners,
    clients: Clients,
    accounts: Accounts,
    presence: Presence,
    /// The players whose clients take data, in the order in which they are next brought up to date.
    watchers: VecDeque<ClientId>,
    /// How many of those may have missed a change.
    stale_watchers: usize,
    #[cfg(feature = "metrics")]
    metrics: Option<metrics::Metrics>,
    started: SystemTime,
    /// When the last commit ended, how many commands had run when it began, and whether it was of many.
    committed: Instant,
    commands_committed: u64,
    is_busy: bool,
    /// The admins who are waiting to hear how a reload went.
    reloaders: Vec<ClientId>,
    patrolled: Instant,
    _watcher: Option<Box<dyn Send>>,
}

/// Hosts a game until SIGINT or SIGTERM. SIGHUP reloads it.
pub fn serve(options: &ServeOptions) -> Result<()> {
    let held = Signals::hold()?;
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        // The usual soft limit of 1,024 files is about as many connections. If it cannot be raised, it is lived with.
        let maximum = getrlimit(Resource::Nofile).maximum;
        let _ = setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum });
    }
    let server = Server::open(options)?;
    let _signals = Signals::catch(held, Notice::Reload, Arc::clone(&server.notify))?;
    server.run()
}

impl std::fmt::Debug for Server {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Server").finish_non_exhaustive()
    }
}

impl Server {
    /// Loads the world and its save, and opens the ports. It leaves the process's signals and limits alone.
    pub fn open(options: &ServeOptions) -> Result<Self> {
        let poll = Poll::new()?;
        let (events, inbox) = channel();
        let waker = Waker::new(poll.registry(), WAKER)?;
        let send = Arc::new(move |event| drop(events.send(event).map(|()| waker.wake())));
        let notify: Notify = Arc::new({
            let send = Arc::clone(&send);
            move |notice| send(Event::Notice(notice))
        });
        anyhow::ensure!(
            cfg!(feature = "web") || options.web_port.is_none(),
            "this mud was built without the web client"
        );
        anyhow::ensure!(
            cfg!(feature = "metrics") || options.metrics_port.is_none(),
            "this mud was built without metrics"
        );
        // The ports come first, so that one that is taken leaves the save and the recording untouched.
        let files = crate::host::WorldFiles::read(options.game.world.as_deref(), Purpose::Serve)?;
        let settings = Settings::of(&files.source)?;
        let listeners =
            Listeners::open(poll.registry().try_clone()?, options, &settings, folder(files.path.as_deref()))?;
        #[cfg(feature = "metrics")]
        let metrics = options
            .metrics_port
            .map(|port| metrics::Metrics::serve((settings.metrics_bind, port).into(), send.clone()));
        #[cfg(feature = "metrics")]
        let metrics = metrics.transpose()?;

        let (host, opened) = Host::with_files(files, &options.game, Arc::clone(&notify))?;
        opened.notes.iter().for_each(|note| tracing::info!("{note}"));
        host.backups_folder().inspect(|folder| tracing::info!("Backups are in {}.", folder.display()));
        let watcher = host
            .files
            .path
            .as_deref()
            .filter(|_| options.watch)
            .map(|world| watch(world, Arc::clone(&notify)));
        let mut server = Self {
            _watcher: watcher.transpose()?.map(|watcher| Box::new(watcher) as _),
            clients: Clients::new(host.engine.world()),
            host,
            settings,
            keywords: Keywords::default(),
            guests: options.guests,
            poll,
            inbox,
            notify,
            listeners,
            accounts: Accounts::start(opened.accounts, move |verdict| send(Event::Checked(verdict)))?,
            presence: Presence::default(),
            watchers: VecDeque::new(),
            stale_watchers: 0,
            #[cfg(feature = "metrics")]
            metrics,
            started: SystemTime::now(),
            committed: Instant::now(),
            commands_committed: 0,
            is_busy: false,
            reloaders: Vec::new(),
            patrolled: Instant::now(),
        };
        server.configure();
        server.host.disconnect_all(None, &mut server.clients)?;
        server.host.save_now()?;
        crate::host::release_memory();
        Ok(server)
    }

    /// Where telnet is served.
    pub fn address(&self) -> std::net::SocketAddr {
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
        self.play_rounds()?;
        for id in self.clients.ids() {
            self.part(id, "login.stopping", "", Parting::UntilLater);
        }
        self.host.disconnect_all(None, &mut self.clients)?;
        self.host.save_now()?;
        self.clients.seal();
        self.clients.release_sealed();
        self.host.close()?;
        tracing::info!("Stopped.");
        Ok(())
    }

    /// Takes up the settings and the catalogue.
    fn configure(&mut self) {
        self.keywords = Keywords::of(self.host.engine.world());
        self.clients.configure(self.host.engine.world(), &self.settings);
    }

    /// Sends a message of the catalogue.
    fn say(&mut self, id: ClientId, key: &str, text: &str) {
        let words = worded(self.host.engine.world(), key, text);
        self.clients.with(id, |client| client.say(&words));
    }

    /// Says why, and hangs up.
    fn dismiss(&mut self, id: ClientId, key: &str, text: &str) {
        self.part(id, key, text, Parting::Goodbye);
    }

    fn part(&mut self, id: ClientId, key: &str, text: &str, parting: Parting) {
        let words = worded(self.host.engine.world(), key, text);
        self.clients.with(id, |client| {
            if !frames::answer_login(client, Err(&words)) {
                client.say(&words);
            }
            client.data("Core.Goodbye", &serde_json::json!(words).to_string());
        });
        self.clients.close(id, parting);
    }
}

/// Where the paths in a world's settings start from. Only a folder has settings.
fn folder(world: Option<&Path>) -> &Path {
    world.unwrap_or(Path::new("."))
}
