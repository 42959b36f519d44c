//! What the game modules cost a server: in a world that is all bustle, and in a large one where nothing is due.

use std::io::Read;
use std::time::{Duration, Instant};

use clap::Parser;
use mud_benches::process::cpu_time;
use mud_benches::server::{Result, Server, here, program, scratch};
use tempfile::TempDir;

const FIGHTS: u32 = 500;
const ROUND: Duration = Duration::from_secs(2);
/// Long enough for every wanderer to have set off, and for the save to have settled.
const WARM_UP: Duration = Duration::from_secs(13);

/// Measures `mud serve` on loopback, with saving on. Build it first: cargo build --release --workspace
#[derive(Parser)]
struct Args {
    /// Length of each measurement
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u64).range(2..=60))]
    seconds: u64,
}

fn main() -> Result<()> {
    let span = Duration::from_secs(Args::parse().seconds);
    println!("| With saving on | Share of one core |\n|---|---|");
    bustle(span)?;
    calm(span)
}

fn bustle(span: Duration) -> Result<()> {
    let (server, _folder) = host(r#"{ "wanderer" }"#)?;
    // Spread over a round, as real fights are.
    let join = |number| {
        std::thread::sleep(ROUND / FIGHTS);
        mud_benches::guests::visit(&server, &format!("login Bot{number}"))
    };
    let mut players = (0..FIGHTS).map(join).collect::<Result<Vec<_>>>()?;
    std::thread::sleep(WARM_UP);
    let mut read = || -> Result<String> {
        let mut bytes = Vec::new();
        for player in &mut players {
            player.set_nonblocking(true)?;
            // It ends with an error, once there is nothing more to read.
            let _ = player.read_to_end(&mut bytes);
        }
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    };
    read()?;
    let (share, text) = (share_of_a_core(&server, span)?, read()?);
    let rate = |words: &[&str]| {
        words.iter().map(|word| text.matches(word).count()).sum::<usize>() as f64 / span.as_secs_f64()
    };
    println!(
        "| 10,000 NPCs that wander every 10 s, and {FIGHTS} players in fights, who read {:.0} blows and {:.0} arrivals a \
         second | {share:.1}% |",
        rate(&[" slash", " miss"]),
        rate(&[" arrives"]),
    );
    Ok(())
}

fn calm(span: Duration) -> Result<()> {
    // Each room then holds nine: three sentries, with two things each.
    let (server, _folder) = host(r#"{ { "sentry", count = 3 } }"#)?;
    std::thread::sleep(Duration::from_secs(3));
    println!("| 100,000 entities with nothing due | {:.4}% |", share_of_a_core(&server, span)?);
    Ok(())
}

fn host(stock: &str) -> Result<(Server, TempDir)> {
    let (folder, lua) = (scratch()?, std::fs::read_to_string(here("worlds/bustle/bustle.lua"))?);
    std::fs::write(folder.path().join("bustle.lua"), lua.replace(r#"{ "wanderer" }"#, stock))?;
    std::fs::copy(here("worlds/grid/world.toml"), folder.path().join("world.toml"))?;
    Ok((Server::start("--port", program("mud")?.arg("serve").arg(folder.path()).arg("--guests"))?, folder))
}

/// As a percentage, over all the server's threads.
fn share_of_a_core(server: &Server, span: Duration) -> Result<f64> {
    let (before, start) = (cpu_time(server.process.id())?, Instant::now());
    std::thread::sleep(span);
    Ok((cpu_time(server.process.id())? - before).div_duration_f64(start.elapsed()) * 100.0)
}
