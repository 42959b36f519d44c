//! What bots cost: for each move, many at once, and at their worst.

use std::collections::{BTreeMap, VecDeque};
use std::io::{BufRead, BufReader, Write};
use std::net::Shutdown;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use clap::{Parser, ValueEnum};
use mud_benches::guests::{host, latency, visit};
use mud_benches::server::{Result, Server};
use mud_core::save::Snapshot;
use mud_core::{Engine, Output};
use mud_script::Source;

const MATCHES: usize = 200;
const BYSTANDERS: &str = "--clients 100 --think-ms 100 --seconds 10";
const PIT: &str = r#"
local matchmaking, bots = use "matchmaking", use "bots"
use "snake"
room "pit" {
  begin = function()
    matchmaking.begin({ label = "a", source = bots.examples.searcher }, { label = "b", source = bots.examples.searcher })
  end,
}
"#;

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    Moves,
    Matches,
    Runaways,
}

/// Measures bots, in process and on loopback, with saving on. Build it first: cargo build --release --workspace
#[derive(Parser)]
struct Args {
    /// Run only this part
    only: Option<Part>,
}

fn main() -> Result<()> {
    println!("| Measure | Result |\n|---|---|");
    let run = |part| match part {
        Part::Moves => moves(),
        Part::Matches => matches(),
        Part::Runaways => runaways(),
    };
    Args::parse().only.map_or_else(|| Part::value_variants().iter().copied().try_for_each(run), run)
}

fn timed<T>(total: &mut Duration, body: impl FnOnce() -> T) -> T {
    let began = Instant::now();
    let result = body();
    *total += began.elapsed();
    result
}

/// Plays whole games between searching bots, and hands each position to a bot that does nothing as well.
fn moves() -> Result<()> {
    let rules = Source::new("pit").with("pit.lua", PIT).load()?;
    let blank = Snapshot::blank(&rules, 1);
    let (mut engine, mut jobs, mut count) = (Engine::restore_saving(rules, blank)?, VecDeque::new(), 0);
    let [mut game, mut idle, mut fresh, mut thinking] = [Duration::ZERO; 4];
    for _ in 0..100 {
        timed(&mut game, || engine.transact(|game| game.call(game.start(), "begin", &[])))?;
        loop {
            timed(&mut game, || {
                let job = |output| if let Output::Job(job) = output { Some(job.clone()) } else { None };
                jobs.extend(engine.output().filter_map(job));
                engine.take_changes()
            });
            let Some(mut job) = jobs.pop_front() else { break };
            let verdict = timed(&mut thinking, || job.run());
            job.source = "function next_move() return 0 end".into();
            timed(&mut idle, || job.run());
            if count % 100 == 0 {
                job.source.push_str(&format!(" -- {count}"));
                timed(&mut fresh, || job.run());
            }
            timed(&mut game, || {
                engine.judge(&verdict);
                drop(job);
            });
            count += 1;
        }
    }
    for (what, total) in [
        ("A move, in the game: the snake's rules, the view, the job and its verdict", game),
        ("A move, on a worker: the view in, a bot that does nothing, the answer out", idle),
        ("The overhead of a move, which is both", game + idle),
        ("A bot's first move, on a worker, with its new VM", fresh * 100),
        ("A move of `searcher`, on a worker", thinking),
    ] {
        println!("| {what} | {:.0} µs |", total.as_secs_f64() * 1e6 / f64::from(count));
    }
    Ok(())
}

#[derive(Default)]
struct Seen {
    /// The time from each picture of a match to the next.
    gaps: Vec<Duration>,
    /// How long each player was in each match, and how it ended.
    matches: Vec<(Duration, String)>,
}

/// Has each guest type these lines, and the last again after each match, while bystanders measure their latency.
fn compete(
    server: &Server,
    scripts: &[String],
    watching: bool,
) -> Result<(serde_json::Value, Seen, Duration)> {
    let login = |number| visit(server, &format!("login duellist{number}"));
    let (streams, seen) =
        ((0..scripts.len()).map(login).collect::<Result<Vec<_>>>()?, Mutex::new(Seen::default()));
    let play = |mut stream: &std::net::TcpStream, script: &str| -> Option<()> {
        writeln!(stream, "{script}").ok()?;
        let (mut began, mut drawn) = (None, None);
        for line in BufReader::new(stream).split(b'\n').map_while(std::io::Result::ok) {
            let Some(line) = line.strip_prefix(b"Match ").map(String::from_utf8_lossy) else { continue };
            let now = Instant::now();
            if line.contains(" begins.") {
                (began, drawn) = (Some(now), None);
                stream.write_all(if watching { b"" } else { b"unwatch\n" }).ok()?;
            } else if line.contains(", turn ") {
                seen.lock().ok()?.gaps.extend(drawn.replace(now).map(|last| now - last));
            } else {
                seen.lock().ok()?.matches.push((now - began.take()?, line.into()));
                writeln!(stream, "{}", script.lines().last()?).ok()?;
            }
        }
        seen.lock().ok()?.matches.push((began?.elapsed(), String::new()));
        Some(())
    };
    let began = Instant::now();
    let figures = std::thread::scope(|scope| {
        for (stream, script) in streams.iter().zip(scripts) {
            scope.spawn(move || play(stream, script));
        }
        let figures = server.load("stroll", BYSTANDERS);
        streams.iter().for_each(|stream| drop(stream.shutdown(Shutdown::Both)));
        figures
    });
    Ok((figures?, seen.into_inner().map_err(|_| "a client failed")?, began.elapsed()))
}

fn arena() -> Result<(Server, tempfile::TempDir)> {
    host(32, "use 'snake' use 'matchmaking' { window = 1000 }")
}

fn matches() -> Result<()> {
    println!(
        "| 100 players acting ten times a second | {} |",
        latency(&arena()?.0.load("stroll", BYSTANDERS)?)
    );
    for (watching, how) in [(true, "watched by both owners"), (false, "at full speed")] {
        let (server, _folder) = arena()?;
        let (figures, mut seen, took) =
            compete(&server, &vec!["duel searcher".into(); 2 * MATCHES], watching)?;
        let live = seen.matches.iter().map(|(length, _)| length.as_secs_f64()).sum::<f64>()
            / 2.0
            / took.as_secs_f64();
        let number = |field: &str| figures[field].as_f64().unwrap_or(f64::NAN);
        let (cores, mib) =
            (number("cpu_us_per_command") * number("commands_per_s") / 1e6, number("rss_kib") / 1024.0);
        println!("| The same beside {MATCHES} matches of `searcher`, {how} | {} |", latency(&figures));
        println!(
            "| Matches under way, on average; the server's cores and memory | {live:.0}; {cores:.2}; {mib:.0} MiB |"
        );
        seen.gaps.sort();
        let gap = |percent| seen.gaps.get(seen.gaps.len() * percent / 100).map_or(0, Duration::as_millis);
        if watching {
            println!("| From turn to turn | p50 {} ms, p99 {} ms |", gap(50), gap(99));
        }
    }
    Ok(())
}

fn runaways() -> Result<()> {
    let all: BTreeMap<String, BTreeMap<String, String>> =
        toml::from_str(include_str!("../../../mud-script/tests/runaways.toml"))?;
    // The rest need a source that is longer than a line.
    let bodies = all.values().flat_map(BTreeMap::values).filter(|body| !body.contains("<<"));
    let script =
        |body| format!("bot write mine\nfunction next_move() {body} end\n.\npractise first_safe with mine");
    let scripts: Vec<_> = bodies.map(|body| script(body.as_str())).collect();
    let (figures, ..) = compete(&arena()?.0, &vec![script("return 2"); scripts.len()], true)?;
    println!(
        "| 100 players acting ten times a second, beside {} bots that crash at once and start again | {} |",
        scripts.len(),
        latency(&figures)
    );
    let (server, _folder) = arena()?;
    let (figures, seen, _) = compete(&server, &scripts, true)?;
    let ended = || seen.matches.iter().filter(|(_, end)| !end.is_empty());
    let lost = ended().filter(|(_, end)| end.contains("first_safe beat")).count();
    println!(
        "| The same while {} runaway bots keep every worker busy | {} |",
        scripts.len(),
        latency(&figures)
    );
    println!("| Matches that they lost meanwhile | {lost} of {} |", ended().count());
    Ok(())
}
