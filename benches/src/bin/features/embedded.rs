//! Plays a case in this process.

use std::time::Duration;

use mud_core::requests::Client;
use mud_core::{Engine, Entity, Output, Role, Rules};
use mud_script::Source;

use crate::cases::{Case, Interface, PLAYER, expect};
use crate::timing;
use mud_benches::server::Result;

pub fn time(case: &Case, size: usize, interfaces: &[Interface]) -> Result<Vec<(Interface, Duration)>> {
    if !interfaces.contains(&Interface::Rust) {
        return Ok(Vec::new());
    }
    let (source, mut rules) = (Source::new("stage").with("stage.lua", &case.world(size)?), Rules::builder());
    mud_core::community::add_to(&mut rules);
    let mut engine = Engine::new(source.load_with(&mut rules)?, 0)?;
    for name in case.others(size) {
        engine.connect_guest(&name)?;
    }
    let (player, client) = (engine.connect(PLAYER)?, engine.open_client()?);
    engine
        .transact(|game| Ok(game.set_role(player, if case.admin { Role::Admin } else { Role::Player })?))?;
    let mut game = Game { engine, client, reply: String::new() };
    case.setup(size).iter().try_for_each(|line| game.step(player, line))?;
    let (lines, replies) = case.cycle(size);
    let mut cycle = |check: bool| {
        let player = if case.visit { game.engine.connect_guest("Visitor")? } else { player };
        for (line, part) in lines.iter().zip(&replies) {
            game.step(player, line)?;
            expect(&game.reply, check.then_some(part))?;
        }
        if case.visit {
            game.engine.disconnect(player)?;
        }
        Ok(())
    };
    // Searching a reply can cost as much as making it, so that is done before and after.
    cycle(true)?;
    let time = timing::of_call(|| cycle(false))?;
    cycle(true).map(|()| vec![(Interface::Rust, time)])
}

struct Game {
    engine: Engine,
    client: Client,
    reply: String,
}

impl Game {
    /// Takes a line, `@wait SECONDS` or `@send JSON`, and keeps what the player reads.
    fn step(&mut self, player: Entity, line: &str) -> Result<()> {
        let Self { engine, client, reply } = self;
        match line.split_once(' ') {
            Some(("@wait", seconds)) => {
                engine.advance(Duration::from_secs_f64(seconds.parse()?));
                while engine.next_deadline() == Some(Duration::ZERO) {
                    engine.advance(Duration::ZERO);
                }
            }
            Some(("@send", json)) => engine.request(*client, Some(player), 1, json),
            _ => engine.input(player, line)?,
        }
        reply.clear();
        loop {
            let mut jobs = Vec::new();
            for output in engine.output() {
                match output {
                    Output::Text { to, text } if to == player => reply.push_str(text.as_str()),
                    Output::Frame { json, .. } => reply.push_str(json),
                    Output::Job(job) => jobs.push(job.clone()),
                    Output::Fault(fault) => return Err(format!("{line}: {fault}").into()),
                    _ => {}
                }
            }
            if jobs.is_empty() {
                return Ok(());
            }
            jobs.iter().for_each(|job| engine.judge(&job.run()));
        }
    }
}
