//! `mud duel`.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::io::{Write, stdout};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use mud_core::text::printable;
use mud_core::{Engine, Output, Table, Value};
use mud_script::Source;
use serde::Serialize;

use super::counted;
use crate::log::inform;

#[derive(clap::Args)]
pub struct Options {
    /// The first bot's .lua file, or a shipped bot: first_safe or searcher
    a: PathBuf,
    /// The second bot's
    b: PathBuf,
    /// How many games to play, each on a new board
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
    /// Seed the boards and the bots' dice [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Print each game as a line of JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Played<'a> {
    winner: &'a str,
    reason: &'a str,
    turns: i64,
}

pub fn duel(options: &Options) -> Result<()> {
    let seed = options.seed.unwrap_or_else(|| RandomState::new().hash_one(0) % 1_000_000);
    let mut engine =
        Engine::new(Source::new("duel").with("duel.lua", include_str!("duel.lua")).load()?, seed)?;
    let entrants = [entrant(&mut engine, "a", &options.a)?, entrant(&mut engine, "b", &options.b)?];
    let mut score = [("a", 0), ("b", 0), ("draw", 0)];
    for game in 1..=options.games {
        let number = call(&mut engine, "begin", &entrants)?;
        run_jobs(&mut engine)?;
        let result = call(&mut engine, "result", &[number])?;
        let field = |name: &str| result.at(&[name.into()]);
        let played = Played {
            winner: field("winner").as_str().unwrap_or_default(),
            reason: field("reason").as_str().unwrap_or_default(),
            turns: field("turns").as_int().unwrap_or_default(),
        };
        score.iter_mut().filter(|(side, _)| *side == played.winner).for_each(|(_, count)| *count += 1);
        if options.json {
            writeln!(stdout(), "{}", serde_json::to_string(&played)?)?;
        } else {
            let outcome =
                if played.winner == "draw" { "a draw".into() } else { format!("{} wins", played.winner) };
            let turns = counted(played.turns as usize, "turn");
            writeln!(stdout(), "Game {game}: {outcome} after {turns}; {}.", played.reason)?;
        }
    }
    if !options.json {
        let ([a, b, drawn], [first, second]) =
            (score.map(|(_, count)| count), [&options.a, &options.b].map(|path| path.display()));
        let total =
            format!("a ({first}) won {a}, b ({second}) won {b}, and {drawn} drawn. The seed was {seed}.");
        writeln!(stdout(), "{}", printable(&total))?;
    }
    Ok(())
}

fn call(engine: &mut Engine, method: &str, args: &[Value]) -> Result<Value> {
    Ok(engine.transact(|game| game.call(game.start(), method, args))?)
}

fn entrant(engine: &mut Engine, label: &str, path: &Path) -> Result<Value> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let source = match call(engine, "shipped", &[(*path.to_string_lossy()).into()])? {
        shipped if !shipped.is_nil() && !path.is_file() => shipped,
        _ if path.extension().is_none_or(|extension| !extension.eq_ignore_ascii_case("lua")) => {
            bail!("{} is neither a .lua file nor a shipped bot: first_safe or searcher", path.display())
        }
        _ => Source::read(path)?
            .file(&name)
            .with_context(|| format!("{} is not a file", path.display()))?
            .into(),
    };
    Ok(Table::from_iter([("label", label.into()), ("source", source)]).into())
}

/// Runs bots until none is asked any more. What they print, and their errors, go to standard error.
fn run_jobs(engine: &mut Engine) -> Result<()> {
    let mut jobs = VecDeque::new();
    loop {
        for output in engine.output() {
            match output {
                Output::Job(job) => jobs.push_back(job.clone()),
                Output::Log(line) => inform(line),
                Output::Fault(fault) => bail!("{fault:#}"),
                _ => {}
            }
        }
        let Some(job) = jobs.pop_front() else { return Ok(()) };
        engine.judge(&job.run());
    }
}
