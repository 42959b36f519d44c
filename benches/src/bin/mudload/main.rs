//! An engine-neutral load generator for MUD servers on 127.0.0.1. See docs/performance.md.

mod figures;
mod load;
mod profile;
mod replies;

use std::cmp::Reverse;
use std::fs;
use std::path::PathBuf;
use std::process::{self, ExitCode};
use std::time::{Duration, Instant};

use clap::{Parser, value_parser};
use figures::{Histogram, Usage};
use load::{Load, SWEEP};
use mud_benches::server::Result;
use profile::Profile;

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

fn measure(args: &Args) -> Result<bool> {
    let profile = fs::read_to_string(&args.profile)
        .map_err(Into::into)
        .and_then(|text| Profile::parse(&text))
        .map_err(|error| format!("{}: {error}", args.profile.display()))?;
    Usage::read(&args.pid)?;
    let mut load = Load::new(args, profile)?;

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
