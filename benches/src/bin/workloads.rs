//! Runs the floor and each workload over TCP in turn, and prints the server's CPU time per command.

mod common;

use clap::Parser;
use common::{Result, Server, here, program, scratch};

/// A name, a profile, and whether the server saves; the floor has no say in that.
const WORKLOADS: [(&str, &str, Option<bool>); 7] = [
    ("floor", "floor", None),
    ("grid, not saving", "grid", Some(false)),
    ("grid", "grid", Some(true)),
    ("crowd, not saving", "crowd", Some(false)),
    ("crowd", "crowd", Some(true)),
    ("frames, not saving", "frames", Some(false)),
    ("frames", "frames", Some(true)),
];

/// Measures `mud serve` on loopback. Build it first: cargo build --release --workspace
#[derive(Parser)]
struct Args {
    /// Runs of each workload; the median is shown
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..=15))]
    rounds: u8,
    /// Length of each run
    #[arg(long, default_value_t = 5)]
    seconds: u16,
    /// Run only the floor and workloads whose name has this in it
    only: Option<String>,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let wanted = |name: &str| name == "floor" || args.only.as_ref().is_none_or(|only| name.contains(only));
    let workloads: Vec<_> = WORKLOADS.into_iter().filter(|(name, ..)| wanted(name)).collect();
    let mut runs = vec![Vec::new(); workloads.len()];
    // Rounds take turns, so that a noisy spell falls on all alike.
    for _ in 0..args.rounds {
        for (&(_, profile, saving), runs) in workloads.iter().zip(&mut runs) {
            runs.push(measure(profile, saving, args.seconds)?);
        }
    }
    let median = |runs: &[serde_json::Value], field: &str| {
        let mut figures: Vec<_> = runs.iter().filter_map(|run| run[field].as_f64()).collect();
        figures.sort_by(f64::total_cmp);
        figures.get(figures.len() / 2).copied().unwrap_or(f64::NAN)
    };
    let floor = median(&runs[0], "cpu_us_per_command");
    println!(
        "| Workload | CPU per command, µs | × floor | Commands a second | p99, ms | Save and log, KiB |"
    );
    println!("|---|---|---|---|---|---|");
    for ((name, ..), runs) in workloads.iter().zip(&runs) {
        let [cpu, rate, p99, kib] =
            ["cpu_us_per_command", "commands_per_s", "p99_us", "kib"].map(|field| median(runs, field));
        println!("| {name} | {cpu:.1} | {:.2} | {rate:.0} | {:.1} | {kib:.0} |", cpu / floor, p99 / 1000.0);
    }
    Ok(())
}

fn measure(profile: &str, saving: Option<bool>, seconds: u16) -> Result<serde_json::Value> {
    let folder = scratch()?;
    let mut server = program(if saving.is_some() { "mud" } else { "floor" })?;
    if let Some(saving) = saving {
        if profile == "frames" {
            std::fs::copy(here("../examples/minirpg/minirpg.lua"), folder.path().join("minirpg.lua"))?;
            std::fs::copy(here("worlds/grid/world.toml"), folder.path().join("world.toml"))?;
            server.arg("serve").arg(folder.path()).args(["--port", "0"]);
        } else {
            server.arg("serve").arg(here("worlds/grid")).arg("--guests");
        }
        if saving {
            server.arg("--save").arg(folder.path().join("grid.save"))
        } else {
            server.arg("--no-save")
        };
    }
    let server = Server::start(if profile == "frames" { "--frame-port" } else { "--port" }, &mut server)?;
    let mut figures = server.load(profile, &format!("--seconds {seconds}"))?;
    let bytes = folder.path().read_dir()?.map(|file| Ok(file?.metadata()?.len())).sum::<Result<u64>>()?;
    figures["kib"] = (bytes / 1024).into();
    Ok(figures)
}
