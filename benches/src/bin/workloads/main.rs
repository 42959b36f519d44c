//! Runs the floor and each workload over TCP in turn, and prints the server's CPU time per command.

mod tinymux;

use std::path::{Path, PathBuf};

use clap::Parser;
use mud_benches::grid;
use mud_benches::server::{Result, Server, here, program, scratch};

#[derive(Clone, Copy)]
enum Host {
    Floor,
    /// A square of rooms with this side.
    Grid(usize),
    Hooks,
    Frames,
    TinyMux,
}

struct Workload {
    name: &'static str,
    host: Host,
    profile: &'static str,
    saves: bool,
}

const fn workload(name: &'static str, host: Host, profile: &'static str, saves: bool) -> Workload {
    Workload { name, host, profile, saves }
}

const WORKLOADS: [Workload; 10] = [
    workload("floor", Host::Floor, "floor", false),
    workload("grid", Host::Grid(32), "grid", true),
    workload("grid, not saving", Host::Grid(32), "grid", false),
    workload("grid with Lua", Host::Hooks, "grid", true),
    workload("crowd", Host::Grid(32), "crowd", true),
    workload("1,000 entities", Host::Grid(22), "grid", true),
    workload("1,000,000 entities", Host::Grid(708), "grid", true),
    workload("frames", Host::Frames, "frames", true),
    workload("TinyMUX, grid", Host::TinyMux, "tinymux-grid", false),
    workload("TinyMUX, crowd", Host::TinyMux, "tinymux-crowd", false),
];

/// Measures `mud serve` on loopback. Build it first: cargo build --release --workspace
#[derive(Parser)]
struct Args {
    /// Runs of each workload; the median is shown
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u8).range(1..=15))]
    rounds: u8,
    /// Length of each run
    #[arg(long, default_value_t = 3)]
    seconds: u16,
    /// Also run TinyMUX, from this folder that Debian's package was unpacked into
    #[arg(long, value_name = "FOLDER")]
    tinymux: Option<PathBuf>,
    /// Run only the floor and workloads whose name has one of these in it
    only: Vec<String>,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let is_wanted = |workload: &&Workload| match workload.host {
        Host::Floor => true,
        Host::TinyMux if args.tinymux.is_none() => false,
        _ => args.only.is_empty() || args.only.iter().any(|only| workload.name.contains(only)),
    };
    let workloads: Vec<_> = WORKLOADS.iter().filter(is_wanted).collect();
    let mut runs = vec![Vec::new(); workloads.len()];
    // Rounds take turns, so that a noisy spell falls on all alike.
    for _ in 0..args.rounds {
        for (workload, runs) in workloads.iter().zip(&mut runs) {
            let folder = scratch()?;
            let server = start(workload, folder.path(), &args)?;
            runs.push(server.load(workload.profile, &format!("--seconds {}", args.seconds))?);
        }
    }
    let sorted = |runs: &[serde_json::Value], field: &str| {
        let mut figures: Vec<_> = runs.iter().map(|run| run[field].as_f64().unwrap_or(f64::NAN)).collect();
        figures.sort_by(f64::total_cmp);
        figures
    };
    let (middle, last) = (usize::from(args.rounds) / 2, usize::from(args.rounds) - 1);
    let floor = sorted(&runs[0], "cpu_us_per_command")[middle];
    println!("| Workload | CPU per command, µs | Least to most | × floor | Commands a second | p99, ms |");
    println!("|---|---|---|---|---|---|");
    for (Workload { name, .. }, runs) in workloads.iter().zip(&runs) {
        let [cpu, rate, p99] =
            ["cpu_us_per_command", "commands_per_s", "p99_us"].map(|field| sorted(runs, field));
        println!(
            "| {name} | {:.1} | {:.1} to {:.1} | {:.2} | {:.0} | {:.1} |",
            cpu[middle],
            cpu[0],
            cpu[last],
            cpu[middle] / floor,
            rate[middle],
            p99[middle] / 1000.0
        );
    }
    Ok(())
}

fn start(workload: &Workload, folder: &Path, args: &Args) -> Result<Server> {
    let copy = |from: &str, to: &str| std::fs::copy(here(from), folder.join(to));
    let square =
        |side| std::fs::write(folder.join("grid.lua"), grid(side).file("grid.lua").unwrap_or_default());
    let mut mud = program("mud")?;
    mud.arg("serve").arg(folder).arg("--guests").args((!workload.saves).then_some("--no-save"));
    copy("worlds/grid/world.toml", "world.toml")?;
    match workload.host {
        Host::Floor => return Server::start("--port", &mut program("floor")?),
        Host::TinyMux => return tinymux::start(args.tinymux.as_deref().ok_or("no TinyMUX")?, folder),
        Host::Frames => {
            copy("../examples/minirpg/minirpg.lua", "minirpg.lua")?;
            return Server::start("--frame-port", mud.args(["--port", "0"]));
        }
        Host::Hooks => copy("worlds/hooks.lua", "hooks.lua").and(square(32))?,
        Host::Grid(side) => square(side)?,
    }
    Server::start("--port", &mut mud)
}
