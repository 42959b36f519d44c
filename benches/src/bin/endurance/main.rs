//! A long, mixed run on an imported world, which fails if anything is lost, goes wrong or keeps growing.

mod audit;
mod player;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::{Duration, Instant};

use clap::Parser;
use mud_benches::server::{Result, Server, command, program, scratch};
use player::{DEEDS, Player};
use rustix::process::{Pid, Resource, Rlimit, Signal, getrlimit, kill_process, setrlimit};

const LUA: &str = include_str!("../../../worlds/endurance/endurance.lua");
/// Each has an edit and a reload in its middle, and ends with a row of figures.
const PERIODS: u32 = 20;
/// The server is killed after these, which leaves one process most of the run.
const KILLS: [u32; 3] = [1, 3, 19];
/// The highest figure in the second of these may be this much above the highest in the first.
const EARLY: std::ops::Range<usize> = 5..12;
const LATE: std::ops::Range<usize> = 12..19;
const GROWTH: f64 = 1.05;

/// Plays an imported world on loopback, with saving on. Build it first: cargo build --release --workspace
#[derive(Parser)]
struct Args {
    /// The area files, such as tbaMUD's lib/world
    areas: PathBuf,
    /// The server, if not that of this build
    #[arg(long)]
    mud: Option<PathBuf>,
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u16).range(1..=5000))]
    players: u16,
    /// From when all have made their accounts
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=600))]
    minutes: u32,
    /// Of the players' choices
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Keep the world, its save and the log
    #[arg(long)]
    keep: bool,
}

/// What the players and the host share.
#[derive(Default)]
struct Run {
    /// How many kills came before this server, and its port.
    serving: Mutex<Option<(usize, u16)>>,
    is_over: AtomicBool,
    accounts: AtomicUsize,
    /// The latest edit that a player has seen.
    edition: AtomicUsize,
    latencies: Mutex<Vec<Duration>>,
    counts: Mutex<BTreeMap<&'static str, usize>>,
    failures: Mutex<Vec<String>>,
}

impl Run {
    fn count(&self, what: &'static str) {
        *self.counts.lock().unwrap().entry(what).or_default() += 1;
    }

    fn fail(&self, why: String) {
        self.failures.lock().unwrap().push(why);
    }
}

fn main() -> Result<()> {
    let (args, maximum) = (Args::parse(), getrlimit(Resource::Nofile).maximum);
    setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum })?;
    let (mut folder, run) = (scratch()?, Run::default());
    if args.keep {
        folder.disable_cleanup(true);
        eprintln!("The files are in {}", folder.path().display());
    }
    let host = Host { args: &args, run: &run, folder: folder.path() };
    host.import()?;
    std::thread::scope(|scope| {
        for number in 0..args.players.into() {
            let player = Player::new(&run, number, args.seed);
            scope.spawn(move || player.play());
        }
        host.serve().unwrap_or_else(|error| run.fail(error.to_string()));
        run.is_over.store(true, Relaxed);
    });

    let log = fs::read_to_string(host.path("log"))?;
    let troubles = log.lines().filter(|line| !line.contains(" INFO "));
    troubles.for_each(|line| run.fail(format!("the log says: {line}")));
    let counts = run.counts.lock().unwrap();
    println!("\n{}", Vec::from_iter(counts.iter().map(|(what, count)| format!("{count} {what}"))).join(", "));
    let undone = DEEDS.into_iter().filter(|(_, deed)| !counts.contains_key(deed));
    undone.for_each(|(_, deed)| run.fail(format!("there were no {deed}")));
    let failures = run.failures.lock().unwrap();
    failures.iter().take(20).for_each(|failure| eprintln!("{failure}"));
    if failures.is_empty() { Ok(()) } else { Err(format!("{} checks failed", failures.len()).into()) }
}

struct Host<'a> {
    args: &'a Args,
    run: &'a Run,
    folder: &'a Path,
}

impl Host<'_> {
    fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    fn mud(&self) -> Result<Command> {
        self.args.mud.as_ref().map_or_else(|| program("mud"), |path| Ok(command(path)))
    }

    fn import(&self) -> Result<()> {
        let import = self.mud()?.arg("import").arg(&self.args.areas).arg(self.path("world")).output()?;
        if !import.status.success() {
            return Err(String::from_utf8_lossy(&import.stderr).into());
        }
        let (path, most) = (self.path("world/world.toml"), u32::from(self.args.players) * 2);
        let limits = format!("\n[server]\nmax_connections = {most}\nconnections_per_address = 0\n");
        fs::write(&path, fs::read_to_string(&path)? + &limits)?;
        self.edit(0)
    }

    fn edit(&self, edition: u32) -> Result<()> {
        let lua = LUA.replace("EDITION = 0", &format!("EDITION = {edition}"));
        Ok(fs::write(self.path("world/endurance.lua"), lua)?)
    }

    fn start(&self, life: usize) -> Result<Server> {
        let log = File::options().create(true).append(true).open(self.path("log"))?;
        let mut mud = self.mud()?;
        mud.arg("serve").arg(self.path("world")).arg("--no-web");
        let server = Server::start_logging("--port", &mut mud, Stdio::from(log))?;
        *self.run.serving.lock().unwrap() = Some((life, server.port));
        Ok(server)
    }

    /// Waits, unless a player has found something wrong.
    fn wait(&self, is_done: impl Fn() -> bool) -> Result<()> {
        while !is_done() {
            std::thread::sleep(Duration::from_millis(20));
            if !self.run.failures.lock().unwrap().is_empty() {
                *self.run.serving.lock().unwrap() = None;
                return Err("the run was cut short".into());
            }
        }
        Ok(())
    }

    fn serve(&self) -> Result<()> {
        let (players, mut server) = (usize::from(self.args.players), self.start(0)?);
        self.wait(|| self.run.accounts.load(Relaxed) == players)?;
        self.run.latencies.lock().unwrap().clear();
        let (began, length) = (Instant::now(), Duration::from_secs(60) * self.args.minutes / PERIODS);
        let mut sizes = Vec::new();
        println!(
            "| Minute | Memory, MiB | Save, MiB | Entities | Corpses | Timers | Commands | p50, p99, longest, ms | |"
        );
        println!("|---|---|---|---|---|---|---|---|---|");
        for period in 1..=PERIODS {
            self.wait(|| began.elapsed() >= length * period - length / 2)?;
            self.edit(period)?;
            kill_process(Pid::from_child(&server.process), Signal::HUP)?;
            self.wait(|| began.elapsed() >= length * period)?;
            let (size, row) = self.measure(&server)?;
            sizes.push(size);
            let kill = KILLS.iter().position(|&after| after == period);
            println!(
                "| {:.1} | {row} | {} |",
                began.elapsed().as_secs_f64() / 60.0,
                kill.map_or("", |_| "Killed")
            );
            if let Some(kill) = kill {
                *self.run.serving.lock().unwrap() = None;
                drop(server);
                server = self.start(kill + 1)?;
            }
        }
        let deadline = Instant::now() + Duration::from_secs(60);
        self.wait(|| self.run.edition.load(Relaxed) == PERIODS as usize || Instant::now() > deadline)?;
        if Instant::now() > deadline {
            return Err("nobody saw the last edit".into());
        }
        *self.run.serving.lock().unwrap() = None;
        kill_process(Pid::from_child(&server.process), Signal::TERM)?;
        if !server.process.wait()?.success() {
            return Err("the server did not stop cleanly".into());
        }
        audit::audit(&self.path("world/serve.save"), players)?;
        for (index, what) in ["memory", "the save"].into_iter().enumerate() {
            let [early, late] =
                [EARLY, LATE].map(|span| sizes[span].iter().map(|size| size[index]).fold(0.0, f64::max));
            if late > early * GROWTH {
                self.run.fail(format!("{what} grew from {early:.1} MiB to {late:.1} MiB"));
            }
        }
        Ok(())
    }

    /// The sizes of the process and of the save with its log, and all the figures as cells of a table.
    fn measure(&self, server: &Server) -> Result<([f64; 2], String)> {
        let memory = mud_benches::process::resident_kib(server.process.id())? / 1024.0;
        let bytes = |name| fs::metadata(self.path(name)).map_or(0, |file| file.len());
        let save = (bytes("world/serve.save") + bytes("world/serve.save-wal")) as f64 / f64::from(1 << 20);
        let mut latencies = std::mem::take(&mut *self.run.latencies.lock().unwrap());
        latencies.sort();
        let [p50, p99, longest] = [50, 99, 100].map(|percent| {
            let rank = latencies.len().saturating_sub(1) * percent / 100;
            latencies.get(rank).map_or(f64::NAN, |latency| latency.as_secs_f64() * 1000.0)
        });
        let audit::Census { entities, corpses, timers } =
            audit::audit(&self.path("world/serve.save"), self.args.players.into())?;
        let row = format!(
            "{memory:.1} | {save:.1} | {entities} | {corpses} | {timers} | {} | {p50:.1}, {p99:.1}, {longest:.0}",
            latencies.len()
        );
        Ok(([memory, save], row))
    }
}
