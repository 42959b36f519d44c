//! What a public server must stand: many connections, a rush of logins, and people who come and go.

use std::io::Write;
use std::ops::Range;
use std::time::{Duration, Instant};

use clap::{Parser, ValueEnum};
use mud_benches::guests::{host, latency, visit};
use mud_benches::process::resident_kib;
use mud_benches::server::Result;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

const IDLE: usize = 10_000;
const VISITS: usize = 100_000;

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    Idle,
    Logins,
    Churn,
}

/// Measures `mud serve` on loopback, with saving on. Build it first: cargo build --release --workspace
#[derive(Parser)]
struct Args {
    /// Run only this part
    only: Option<Part>,
}

fn main() -> Result<()> {
    let (args, maximum) = (Args::parse(), getrlimit(Resource::Nofile).maximum);
    setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum })?;
    println!("| Measure | Result |\n|---|---|");
    let run = |part| match part {
        Part::Idle => idle(),
        Part::Logins => logins(),
        Part::Churn => churn(),
    };
    args.only.map_or_else(|| Part::value_variants().iter().copied().try_for_each(run), run)
}

/// Does each job, so many at a time.
fn together(threads: usize, jobs: Range<usize>, job: impl Fn(usize) -> Result<()> + Sync) -> Result<()> {
    std::thread::scope(|scope| {
        let (jobs, job) = (&jobs, &job);
        let start =
            |thread| scope.spawn(move || jobs.clone().skip(thread).step_by(threads).try_for_each(job));
        let running: Vec<_> = (0..threads).map(start).collect();
        running.into_iter().try_for_each(|thread| thread.join().map_err(|_| "a client failed")?)
    })
}

fn idle() -> Result<()> {
    for (side, spread) in [(150, "one to a room"), (32, "about twenty to a room")] {
        let (server, _folder) = host(side, "")?;
        let before = resident_kib(server.process.id())?;
        let figures =
            server.load("stroll", &format!("--idle {IDLE} --clients 1000 --think-ms 1000 --seconds 12"))?;
        let each = (figures["rss_kib"].as_f64().unwrap_or(f64::NAN) - before) / (IDLE + 1000) as f64;
        println!("| 1,000 of 11,000 guests acting once a second, {spread} | {} |", latency(&figures));
        // Loading the large world leaves freed memory behind, which would hide what the connections take.
        if side == 32 {
            println!("| Memory for each of them, with their character | {each:.2} KiB |");
        }
    }
    Ok(())
}

fn logins() -> Result<()> {
    let (server, _folder) = host(32, "")?;
    together(4, 0..100, |number| {
        Ok(visit(&server, &format!("create member{number} top-secret"))?.write_all(b"quit\r\n")?)
    })?;
    let play = || server.load("stroll", "--clients 100 --think-ms 100 --seconds 4 --warmup-seconds 0");
    println!("| 100 players acting ten times a second | {} |", latency(&play()?));
    let (figures, took) = std::thread::scope(|scope| {
        let rush = scope.spawn(|| {
            std::thread::sleep(Duration::from_millis(500));
            let began = Instant::now();
            together(100, 0..100, |number| {
                visit(&server, &format!("login member{number} top-secret")).map(drop)
            })
            .map(|()| began.elapsed())
        });
        (play(), rush.join())
    });
    let took = took.map_err(|_| "a login failed")??.as_secs_f64();
    println!(
        "| The same while 100 accounts log in at once, which takes {took:.1} s | {} |",
        latency(&figures?)
    );
    Ok(())
}

fn churn() -> Result<()> {
    let (server, _folder) = host(32, "")?;
    let mut done = 0;
    for count in [VISITS / 10, VISITS / 2, VISITS] {
        together(16, done..count, |number| {
            let mut stream = visit(&server, &format!("login visitor{number}"))?;
            // Half say goodbye, and half just go.
            Ok(stream.write_all(if number % 2 == 0 { b"quit\r\n" } else { b"" })?)
        })?;
        done = count;
        println!(
            "| Memory after {count} guests have come and gone | {:.1} MiB |",
            resident_kib(server.process.id())? / 1024.0
        );
    }
    Ok(())
}
