//! The health check and Prometheus metrics, on a port and threads of their own.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Weak, mpsc};
use std::time::{Duration, Instant};

use foldhash::HashMap;
use mud_core::Str;
use prometheus_client::metrics::counter::{ConstCounter, Counter};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use crate::http::{RequestHead, refusal};
use crate::server::Event;
use crate::{Error, Result, Server};

/// How long the game has to answer before it is called unwell, and a scraper to ask.
const PATIENCE: Duration = Duration::from_secs(2);
/// Past this many connections, the oldest is closed, so that idle ones keep nobody out.
const MOST_OPEN: usize = 32;
const SLOWEST_SHOWN: usize = 10;

#[derive(Default)]
struct Cost {
    total: Duration,
    longest: Duration,
}

pub struct Metrics {
    address: SocketAddr,
    is_over: Arc<AtomicBool>,
    admitted: u64,
    turned_away: u64,
    pub wrong_passwords: u64,
    /// By action or timer.
    costs: HashMap<Str, Cost>,
    latency: Histogram,
    save_lag: Histogram,
    /// When each command began whose reply is held, and how many of those wait only for the commit under way.
    commands: Vec<Instant>,
    sealed: usize,
    /// When the oldest change was made that has not been handed to the saver, and the oldest that has.
    unsaved: Option<Instant>,
    saving: Option<Instant>,
}

impl Metrics {
    pub fn serve(address: SocketAddr, ask: Arc<dyn Fn(Event) + Send + Sync>) -> Result<Self> {
        let listener = TcpListener::bind(address).map_err(|error| Error::Listen(address, error))?;
        let (address, is_over) = (listener.local_addr()?, Arc::new(AtomicBool::new(false)));
        let over = Arc::clone(&is_over);
        std::thread::Builder::new().name("metrics".into()).spawn(move || {
            let mut open = VecDeque::new();
            for stream in listener.incoming().take_while(|_| !over.load(Ordering::Relaxed)) {
                match stream {
                    Ok(stream) => start_answering(stream, &mut open, Arc::clone(&ask)),
                    // Most likely there are no file descriptors to spare.
                    Err(_) => std::thread::sleep(PATIENCE / 10),
                }
            }
        })?;
        tracing::info!("Metrics are at http://{address}/metrics");
        let seconds = || Histogram::new(exponential_buckets(0.000_125, 2.0, 15));
        Ok(Self {
            address,
            is_over,
            admitted: 0,
            turned_away: 0,
            wrong_passwords: 0,
            costs: HashMap::default(),
            latency: seconds(),
            save_lag: seconds(),
            commands: Vec::new(),
            sealed: 0,
            unsaved: None,
            saving: None,
        })
    }

    pub fn connected(&mut self, admitted: bool) {
        *if admitted { &mut self.admitted } else { &mut self.turned_away } += 1;
    }

    /// Records the time that an action or a timer's method has taken.
    pub fn ran(&mut self, name: &Str, began: Instant) {
        let (cost, took) = (self.costs.entry(name.clone()).or_default(), began.elapsed());
        (cost.total, cost.longest) = (cost.total + took, cost.longest.max(took));
    }

    /// Likewise for a command, whose reply is now held.
    pub fn ran_command(&mut self, name: &Str, began: Instant) {
        self.ran(name, began);
        self.commands.push(began);
    }

    pub fn has_unsaved(&mut self) {
        self.unsaved.get_or_insert_with(Instant::now);
    }

    /// All changes have been handed to the saver, so all replies so far wait only for that.
    pub fn sealed(&mut self) {
        (self.sealed, self.saving) = (self.commands.len(), self.saving.or(self.unsaved.take()));
    }

    pub fn released(&mut self) {
        let now = Instant::now();
        let sealed = self.commands.drain(..std::mem::take(&mut self.sealed));
        sealed.for_each(|began| self.latency.observe((now - began).as_secs_f64()));
        if let Some(changed) = self.saving.take() {
            self.save_lag.observe((now - changed).as_secs_f64());
        }
    }
}

/// Ends the thread, which is waiting for a connection.
impl Drop for Metrics {
    fn drop(&mut self) {
        self.is_over.store(true, Ordering::Relaxed);
        let _ = TcpStream::connect_timeout(&self.address, PATIENCE);
    }
}

fn start_answering(
    stream: TcpStream,
    open: &mut VecDeque<Weak<TcpStream>>,
    ask: Arc<dyn Fn(Event) + Send + Sync>,
) {
    open.retain(|stream| stream.strong_count() > 0);
    if open.len() >= MOST_OPEN
        && let Some(oldest) = open.pop_front().and_then(|oldest| oldest.upgrade())
    {
        let _ = oldest.shutdown(Shutdown::Both);
    }
    let stream = Arc::new(stream);
    open.push_back(Arc::downgrade(&stream));
    // Without a thread to spare, the connection is closed.
    let _ = std::thread::Builder::new().name("metrics".into()).spawn(move || answer(&stream, &*ask));
}

fn answer(mut stream: &TcpStream, ask: &dyn Fn(Event)) -> io::Result<()> {
    stream.set_read_timeout(Some(PATIENCE)).and(stream.set_write_timeout(Some(PATIENCE)))?;
    let (mut head, mut buffer, began) = (Vec::new(), [0; 1024], Instant::now());
    let request = loop {
        match stream.read(&mut buffer)? {
            count @ 1.. if began.elapsed() < PATIENCE => head.extend_from_slice(&buffer[..count]),
            _ => return Ok(()),
        }
        match RequestHead::parse(&head) {
            Ok(Some((request, _))) => break request,
            Ok(None) => {}
            Err(refusal) => return stream.write_all(&refusal),
        }
    };
    // Health is the game's own thread answering, which it cannot while it is stuck or once saving has failed.
    let (reply, replies) = mpsc::channel();
    ask(Event::Scrape(reply));
    stream.write_all(&match (request.path, replies.recv_timeout(PATIENCE)) {
        ("/health", Ok(_)) => request.answer("text/plain", "ok\n"),
        ("/metrics", Ok(text)) => request.answer("application/openmetrics-text; version=1.0.0", &text),
        ("/health" | "/metrics", Err(_)) => refusal("503 Service Unavailable"),
        _ => refusal("404 Not Found"),
    })
}

impl Server {
    pub(crate) fn scrape(&self) -> String {
        type By<M> = Family<[(&'static str, String); 1], M>;
        let Some(metrics) = &self.metrics else { return String::new() };
        let (stats, mut registry) = (self.host.engine().stats(), Registry::with_prefix("mud"));
        for (name, help, value) in [
            ("connections", "Open connections", self.clients.count() as i64),
            ("players", "Players in the game", self.host.world().players().count() as i64),
            ("start_time_seconds", "When the server started", self.started as i64),
        ] {
            registry.register(name, help, ConstGauge::new(value));
        }
        for (name, help, value) in [
            ("connections_admitted", "Connections that were greeted", metrics.admitted),
            ("connections_refused", "Connections that were told of a limit", metrics.turned_away),
            ("wrong_passwords", "Logins that failed", metrics.wrong_passwords),
            ("commands", "Commands that players typed", stats.commands),
            ("room_changes", "Moves of a player into a room", stats.room_changes),
            ("faults", "Scripts that failed", stats.faults),
        ] {
            registry.register(name, help, ConstCounter::new(value));
        }
        let refusals = By::<Counter>::default();
        for (verb, &count) in &stats.refusals {
            refusals.get_or_create(&[("verb", label(verb))]).inc_by(count);
        }
        registry.register("refusals", "Commands that were refused", refusals);
        for (name, help, histogram) in [
            ("latency_seconds", "From starting a command to sending its reply", &metrics.latency),
            ("save_lag_seconds", "From a commit's oldest change to the disk", &metrics.save_lag),
        ] {
            registry.register(name, help, histogram.clone());
        }

        let (totals, longest) =
            (By::<Counter<f64, AtomicU64>>::default(), By::<Gauge<f64, AtomicU64>>::default());
        let mut costs: Vec<_> = metrics.costs.iter().collect();
        costs.sort_by_key(|(_, cost)| std::cmp::Reverse(cost.longest));
        for (rank, (name, cost)) in costs.into_iter().enumerate() {
            let labels = [("script", label(name))];
            totals.get_or_create(&labels).inc_by(cost.total.as_secs_f64());
            if rank < SLOWEST_SHOWN {
                longest.get_or_create(&labels).set(cost.longest.as_secs_f64());
            }
        }
        registry.register("script_seconds", "Time spent in each action and timer, with its hooks", totals);
        registry.register("slowest_script_seconds", "The longest single runs", longest);
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &registry).map_or(String::new(), |()| text)
    }
}

/// The encoder writes labels as they are.
fn label(name: &str) -> String {
    if name.is_empty() { "(none)".into() } else { name.replace(['"', '\\', '\n'], "_") }
}
