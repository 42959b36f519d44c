//! An engine-neutral load generator for MUD servers on 127.0.0.1. See docs/performance.md.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::error::Error;
use std::fs;
use std::io::{ErrorKind, Read, Write};
use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::process::{self, ExitCode};
use std::time::{Duration, Instant};

use clap::{Parser, value_parser};
use mio::net::TcpStream;
use mio::{Events, Interest, Poll, Token};
use mud_core::wire::Frames;
use serde::Deserialize;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// How often pending steps are checked against their timeout.
const SWEEP: Duration = Duration::from_millis(100);
/// Bytes of unmatched text kept for error messages.
const TAIL: usize = 200;
/// Errors printed in full; later ones are only counted.
const ERRORS_SHOWN: u64 = 10;
/// Microseconds per clock tick in /proc (USER_HZ is 100).
const TICK_US: u64 = 10_000;

/// Drives a MUD server on 127.0.0.1 with scripted clients and prints one JSON line.
#[derive(Parser)]
#[command(version)]
struct Args {
    /// TOML file with the `login` and `cycle` steps
    #[arg(long)]
    profile: PathBuf,
    /// Server port on 127.0.0.1
    #[arg(long, default_value_t = 4000)]
    port: u16,
    /// Clients that run the cycle
    #[arg(long, default_value_t = 100, value_parser = value_parser!(u32).range(1..=20_000))]
    clients: u32,
    /// Extra clients that log in and then only read
    #[arg(long, default_value_t = 0, value_parser = value_parser!(u32).range(..=20_000))]
    idle: u32,
    /// Length of the measured phase
    #[arg(long, default_value_t = 10, value_parser = value_parser!(u64).range(1..=600))]
    seconds: u64,
    /// Unmeasured load before the measured phase
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u64).range(..=600))]
    warmup_seconds: u64,
    /// Pause between a reply and the next command (0 = closed loop)
    #[arg(long, default_value_t = 0, value_parser = value_parser!(u64).range(..=60_000))]
    think_ms: u64,
    /// Clients that may be logging in at the same time
    #[arg(long, default_value_t = 16, value_parser = value_parser!(u32).range(1..))]
    login_concurrency: u32,
    /// Time allowed for one step
    #[arg(long, default_value_t = 10_000, value_parser = value_parser!(u64).range(1..=120_000))]
    timeout_ms: u64,
    /// Time allowed for all logins together
    #[arg(long, default_value_t = 300, value_parser = value_parser!(u64).range(1..=1800))]
    login_seconds: u64,
    /// Server process to read CPU time and RSS from; may repeat, figures are summed
    #[arg(long)]
    pid: Vec<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Profile {
    #[serde(default)]
    login: Vec<Step>,
    cycle: Vec<Step>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Step {
    /// A step without a line to send only waits, for a greeting for example.
    send: Option<String>,
    /// Sends it as a frame with this id.
    frame: Option<u32>,
    expect: String,
    /// The digits that follow what is expected fill `{kept}` in the later steps.
    #[serde(default)]
    keep: bool,
}

impl Profile {
    fn parse(text: &str) -> Result<Self> {
        let profile: Self = toml::from_str(text)?;
        let mut steps = profile.login.iter().chain(&profile.cycle);
        if steps.any(|step| step.expect.is_empty()) {
            return Err("every step needs a non-empty `expect`".into());
        }
        if profile.cycle.is_empty() || profile.cycle.iter().any(|step| step.send.is_none()) {
            return Err("`cycle` needs at least one step, and each needs a `send`".into());
        }
        Ok(profile)
    }

    /// The login steps and then the cycle, filled in for client `n`.
    fn script(&self, n: usize) -> Vec<Step> {
        let (number, name) = (n.to_string(), name(n));
        let fill = |text: &str| text.replace("{n}", &number).replace("{name}", &name);
        let steps = self.login.iter().chain(&self.cycle);
        steps
            .map(|step| Step { send: step.send.as_deref().map(fill), expect: fill(&step.expect), ..*step })
            .collect()
    }
}

/// Botaaaa, Botaaab, ...: the width is fixed so that no name is a prefix of another.
fn name(n: usize) -> String {
    let letter = |place| char::from(b'a' + (n / 26usize.pow(place) % 26) as u8);
    "Bot".chars().chain((0..4).rev().map(letter)).collect()
}

/// Removes telnet commands from a byte stream. Negotiations are never answered.
#[derive(Clone, Copy)]
enum Telnet {
    Text,
    Command,
    Option,
    Sub,
    SubCommand,
}

impl Telnet {
    const IAC: u8 = 255;
    const DONT: u8 = 254;
    const WILL: u8 = 251;
    const SB: u8 = 250;
    const SE: u8 = 240;

    fn strip(&mut self, input: &[u8], text: &mut Vec<u8>) {
        if matches!(self, Self::Text) && !input.contains(&Self::IAC) {
            return text.extend_from_slice(input);
        }
        for &byte in input {
            *self = match (*self, byte) {
                (Self::Text, Self::IAC) => Self::Command,
                (Self::Text, _) | (Self::Command, Self::IAC) => {
                    text.push(byte);
                    Self::Text
                }
                (Self::Command, Self::WILL..=Self::DONT) => Self::Option,
                (Self::Command, Self::SB) => Self::Sub,
                (Self::Command | Self::Option, _) | (Self::SubCommand, Self::SE) => Self::Text,
                (Self::Sub, Self::IAC) => Self::SubCommand,
                (Self::Sub | Self::SubCommand, _) => Self::Sub,
            };
        }
    }
}

/// Consumes `text` through the first `wanted`. Without a match, keeps enough
/// of the end for a match that the next read completes.
fn consume(text: &mut Vec<u8>, wanted: &[u8]) -> bool {
    let mut windows = text.windows(wanted.len());
    let found = windows.position(|window| window[0] == wanted[0] && window == wanted);
    let stale = text.len().saturating_sub(wanted.len().max(TAIL));
    text.drain(..found.map_or(stale, |at| at + wanted.len()));
    found.is_some()
}

/// Latencies in microseconds, in buckets less than 1% wide.
#[derive(Default)]
struct Histogram {
    buckets: Vec<u64>,
    count: u64,
    max: u64,
}

impl Histogram {
    fn record(&mut self, us: u64) {
        let shift = (us | 128).ilog2() - 7;
        let index = shift as usize * 128 + (us >> shift) as usize;
        if index >= self.buckets.len() {
            self.buckets.resize(index + 1, 0);
        }
        self.buckets[index] += 1;
        self.count += 1;
        self.max = self.max.max(us);
    }

    fn percentile(&self, percent: u64) -> u64 {
        let rank = (self.count * percent).div_ceil(100);
        let mut seen = 0;
        let index = self.buckets.iter().position(|count| {
            seen += count;
            seen >= rank
        });
        let index = index.unwrap_or(0) as u64;
        let shift = (index / 128).saturating_sub(1);
        (index - shift * 128) << shift
    }
}

/// CPU time (all threads) and resident memory, summed over some processes.
#[derive(Default)]
struct Usage {
    user_us: u64,
    sys_us: u64,
    rss_kib: u64,
}

impl Usage {
    fn read(pids: &[u32]) -> Result<Self> {
        let mut usage = Self::default();
        for pid in pids {
            let read = |file| {
                let path = format!("/proc/{pid}/{file}");
                fs::read_to_string(&path).map_err(|error| format!("{path}: {error}"))
            };
            let field = |text: Option<&str>, index| -> Result<u64> {
                let word = text.and_then(|text| text.split_whitespace().nth(index));
                Ok(word.ok_or(format!("no usage for pid {pid}"))?.parse()?)
            };
            let (stat, status) = (read("stat")?, read("status")?);
            // The command name, in parentheses, may itself contain spaces.
            let after_name = stat.rsplit(')').next();
            usage.user_us += field(after_name, 11)? * TICK_US;
            usage.sys_us += field(after_name, 12)? * TICK_US;
            usage.rss_kib += field(status.split("VmRSS:").nth(1), 0)?;
        }
        Ok(usage)
    }
}

struct Client {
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

struct Load<'a> {
    args: &'a Args,
    profile: Profile,
    poll: Poll,
    buffer: Vec<u8>,
    clients: Vec<Client>,
    timers: BinaryHeap<Reverse<(Instant, usize)>>,
    /// Clients that are part of the way through their login or cycle.
    busy: usize,
    /// While false, clients stop when they reach the start of the cycle.
    cycling: bool,
    latency: Histogram,
    bytes: u64,
    errors: u64,
}

impl Load<'_> {
    fn connect(&mut self) -> Result<()> {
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
    fn run(&mut self, limit: Duration, done: impl Fn(&mut Self) -> Result<bool>) -> Result<bool> {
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

fn measure(args: &Args) -> Result<bool> {
    let profile = fs::read_to_string(&args.profile)
        .map_err(Into::into)
        .and_then(|text| Profile::parse(&text))
        .map_err(|error| format!("{}: {error}", args.profile.display()))?;
    Usage::read(&args.pid)?;
    let mut load = Load {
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
    };

    let start = Instant::now();
    let total = (args.clients + args.idle) as usize;
    let logged_in = load.run(Duration::from_secs(args.login_seconds), |load| {
        while load.clients.len() < total && load.busy < args.login_concurrency as usize {
            load.connect()?;
        }
        Ok(load.busy == 0 || load.errors > 0)
    })?;
    if !logged_in || load.errors > 0 {
        return Err("not every client logged in".into());
    }
    let login_seconds = start.elapsed().as_secs_f64();

    // First commands are spread over one think time, so that they do not come in waves.
    let (start, think) = (Instant::now(), Duration::from_millis(args.think_ms));
    let first = |n| Reverse((start + think * n / args.clients, n as usize));
    load.timers.extend((0..args.clients).map(first));
    (load.busy, load.cycling) = (args.clients as usize, true);
    let all_stopped = |load: &mut Load| Ok(load.busy == 0);
    load.run(Duration::from_secs(args.warmup_seconds), all_stopped)?;

    (load.latency, load.bytes) = (Histogram::default(), 0);
    let sample = || -> Result<_> { Ok((Usage::read(&args.pid)?, Usage::read(&[process::id()])?)) };
    let (before, own_before) = sample()?;
    let start = Instant::now();
    load.run(Duration::from_secs(args.seconds), all_stopped)?;
    let seconds = start.elapsed().as_secs_f64();
    let (after, own_after) = sample()?;
    let (latency, bytes) = (std::mem::take(&mut load.latency), load.bytes);

    // Finishing the cycle exposes stuck steps and leaves the world as it was found.
    load.cycling = false;
    let steps = load.profile.cycle.len() as u32;
    let limit = think + (Duration::from_millis(args.timeout_ms) + SWEEP) * steps;
    if !load.run(limit, all_stopped)? || latency.count == 0 {
        eprintln!("no command was measured, or a cycle was left unfinished");
        load.errors += 1;
    }

    let per_command = |total: u64| match latency.count {
        0 => "null".to_string(),
        count => format!("{:.2}", total as f64 / count as f64),
    };
    let server = |value: String| match args.pid.len() {
        0 => "null".to_string(),
        _ => value,
    };
    let user = after.user_us.saturating_sub(before.user_us);
    let sys = after.sys_us.saturating_sub(before.sys_us);
    let own = own_after.user_us + own_after.sys_us - own_before.user_us - own_before.sys_us;
    let rate = latency.count as f64 / seconds;
    let fields = [
        ("clients", args.clients.to_string()),
        ("idle", args.idle.to_string()),
        ("think_ms", args.think_ms.to_string()),
        ("seconds", format!("{seconds:.2}")),
        ("commands", latency.count.to_string()),
        ("commands_per_s", format!("{rate:.1}")),
        ("p50_us", latency.percentile(50).to_string()),
        ("p99_us", latency.percentile(99).to_string()),
        ("max_us", latency.max.to_string()),
        ("cpu_us_per_command", server(per_command(user + sys))),
        ("user_us_per_command", server(per_command(user))),
        ("sys_us_per_command", server(per_command(sys))),
        ("rss_kib", server(after.rss_kib.to_string())),
        ("bytes_per_command", per_command(bytes)),
        ("generator_us_per_command", per_command(own)),
        ("login_seconds", format!("{login_seconds:.3}")),
        ("errors", load.errors.to_string()),
    ];
    let fields = fields.map(|(key, value)| format!("\"{key}\":{value}"));
    println!("{{{}}}", fields.join(","));
    Ok(load.errors == 0)
}

fn main() -> ExitCode {
    match measure(&Args::parse()) {
        Ok(true) => return ExitCode::SUCCESS,
        Ok(false) => {}
        Err(error) => eprintln!("mudload: {error}"),
    }
    ExitCode::FAILURE
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_match_spans_reads_and_telnet_commands() {
        let stream = b"pe\xff\xfb\x01b\xff\xfa\xc9x\xff\xffy\xff\xf0b\xff\xf9le\xff\xff";
        for size in 1..=stream.len() {
            let (mut telnet, mut text, mut matches) = (Telnet::Text, Vec::new(), 0);
            for read in stream.chunks(size) {
                telnet.strip(read, &mut text);
                matches += u32::from(consume(&mut text, b"pebble"));
            }
            assert_eq!((matches, text), (1, vec![255]));
        }
    }

    #[test]
    fn percentiles_are_within_one_percent() {
        let mut latency = Histogram::default();
        (1..=100_000).for_each(|us| latency.record(us));
        assert!((49_500..=50_000).contains(&latency.percentile(50)));
        assert!((98_010..=99_000).contains(&latency.percentile(99)));
    }

    #[test]
    fn placeholders_are_filled() {
        let profile = Profile::parse(r#"cycle = [{ send = "{name} {n}", expect = "x" }]"#);
        let script = profile.unwrap().script(27);
        assert_eq!(script[0].send.as_deref(), Some("Botaabb 27"));
    }

    #[test]
    fn steps_that_prove_nothing_are_refused() {
        assert!(Profile::parse("cycle = []").is_err());
        assert!(Profile::parse(r#"cycle = [{ send = "look", expect = "" }]"#).is_err());
        assert!(Profile::parse(r#"cycle = [{ expect = "x" }]"#).is_err());
    }
}
