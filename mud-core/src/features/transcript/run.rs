//! Plays a transcript's steps.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::Arc;
use std::time::Duration;

use super::{Mode, typed};
use crate::game::{Probe, Recipient};
use crate::rules::{Client, RESERVED};
use crate::{Engine, Entity, Error, Fault, Output, Role, Rules, Snapshot, Value};

#[derive(Default)]
pub(super) struct Run {
    /// Every fault so far.
    pub faults: Vec<Fault>,
    /// It counts what is reached.
    pub is_probed: bool,
    seed: u64,
    game: Option<(Engine, Snapshot)>,
    names: BTreeMap<Entity, String>,
    clients: BTreeMap<Client, String>,
    current: Option<Entity>,
}

/// Starts the reply to a step that is wrongly written, which no transcript can expect.
pub(super) const MISWRITTEN: &str = "[error] in the transcript:";

/// In one step, so that bots which are asked for ever cannot hang a test.
#[cfg(feature = "bots")]
const MOST_JOBS: usize = 10_000;

type Failure = Box<dyn std::error::Error>;

fn new_game(rules: Arc<Rules>, seed: u64, is_probed: bool) -> Result<(Engine, Snapshot), Error> {
    let blank = Snapshot::blank(&rules, seed);
    Ok((Engine::open(rules, blank.clone(), true, is_probed.then(Probe::kept))?, blank))
}

impl Run {
    /// One whose game has begun, and counts what is reached.
    pub fn probed(rules: Arc<Rules>, seed: u64) -> Result<Self, Error> {
        Ok(Self { game: Some(new_game(rules, seed, true)?), ..Self::default() })
    }

    /// It goes on from this moment, and can only be played straight.
    pub fn fork(&self) -> Self {
        Self {
            game: self.game.as_ref().map(|(engine, saved)| (engine.fork(), saved.clone())),
            names: self.names.clone(),
            clients: self.clients.clone(),
            faults: Vec::new(),
            ..*self
        }
    }

    pub fn engine(&self) -> &Engine {
        &self.game.as_ref().expect("the game has begun").0
    }

    pub fn engine_mut(&mut self) -> &mut Engine {
        &mut self.game.as_mut().expect("the game has begun").0
    }

    pub fn probe(&mut self) -> Option<&mut Probe> {
        self.game.as_mut()?.0.game.probe.as_deref_mut()
    }

    /// Takes a step in a game that has begun, straight.
    pub fn play(&mut self, step: &str) -> String {
        let rules = Arc::clone(self.engine().world().rules());
        self.step(step, Mode::Straight, &mut || Arc::clone(&rules))
    }

    pub fn step(&mut self, step: &str, mode: Mode, load: &mut dyn FnMut() -> Arc<Rules>) -> String {
        let (mut got, mut game) = (String::new(), self.game.take());
        if let Err(error) = self.try_step(&mut game, step, mode, load, &mut got) {
            // The engine's own refusals, such as a name that is taken, are a thing to test.
            let _ = writeln!(got, "{} {error}", if error.is::<Error>() { "[error]" } else { MISWRITTEN });
        }
        self.game = game;
        got
    }

    fn try_step(
        &mut self,
        game: &mut Option<(Engine, Snapshot)>,
        step: &str,
        mode: Mode,
        load: &mut dyn FnMut() -> Arc<Rules>,
        got: &mut String,
    ) -> Result<(), Failure> {
        let (directive, rest) =
            step.split_once(' ').map_or((step, ""), |(directive, rest)| (directive, rest.trim()));
        let (engine, saved) = match game {
            None if directive == "@seed" => {
                self.seed = rest.parse()?;
                return Ok(());
            }
            Some(game) => game,
            game => game.insert(new_game(load(), self.seed, self.is_probed)?),
        };
        let named = |engine: &Engine, name| {
            engine.player_named(name).ok_or_else(|| format!("{name} has not connected"))
        };
        match (directive, typed(step)) {
            ("@connect" | "@guest", _) => {
                let player =
                    if directive == "@guest" { engine.connect_guest(rest) } else { engine.connect(rest) }?;
                self.names.insert(player, rest.into());
                self.current = Some(player);
            }
            ("@role", _) => {
                let (name, role) = rest.split_once(' ').unwrap_or_default();
                let player = named(engine, name)?;
                let role = Role::named(role.trim()).ok_or("a role is player, builder or admin")?;
                engine.transact(|game| Ok(game.set_role(player, role)?))?;
            }
            ("@send", _) => {
                let mut parts = rest.splitn(3, ' ');
                let (name, id) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
                let id = id.parse().map_err(|_| "write `@send NAME ID JSON`, with a number for the id")?;
                let client = client_named(&self.clients, name).map_or_else(|| engine.open_client(), Ok)?;
                self.clients.insert(client, name.into());
                engine.request(client, engine.player_named(name), id, parts.next().unwrap_or_default());
            }
            ("@close", _) => {
                let client = client_named(&self.clients, rest).ok_or(format!("{rest} has sent nothing"))?;
                self.clients.remove(&client);
                engine.close_client(client)?;
            }
            ("@disconnect", _) => engine.disconnect(named(engine, rest)?)?,
            ("@suspend", _) => engine.suspend(named(engine, rest)?)?,
            ("@wait", _) => {
                self.wait(engine, rest.parse::<f64>().map_or(rest.into(), Value::from).to_duration()?, got)?
            }
            (_, Some((name, line))) => {
                self.current = if name.is_empty() { self.current } else { Some(named(engine, name)?) };
                engine
                    .input(self.current.ok_or("nobody has connected; start with `@connect Alice`")?, line)?;
            }
            _ => Err(
                "expected `Name> command`, @connect, @guest, @role, @disconnect, @suspend, @wait, @send, @close, or @seed before them all",
            )?,
        }
        self.settle(engine, got)?;
        match mode {
            Mode::Straight => return Ok(()),
            Mode::Reloading => engine.reload(load())?,
            Mode::Restarting => {
                engine.flush();
                saved.apply(engine.take_changes().ok_or("the engine is not saving")?);
                *engine = Engine::restore_saving(load(), saved.clone())?;
            }
        }
        self.settle(engine, got)
    }

    /// Goes from timer to timer, so that none is put off for there being too many.
    fn wait(&mut self, engine: &mut Engine, mut left: Duration, got: &mut String) -> Result<(), Failure> {
        while let Some(deadline) = engine.next_deadline().filter(|&deadline| deadline <= left) {
            engine.advance(deadline);
            left -= deadline;
            self.settle(engine, got)?;
        }
        engine.advance(left);
        Ok(())
    }

    /// Writes down the output, and runs the bots that it asks for. Here they take no time.
    #[cfg(feature = "bots")]
    fn settle(&mut self, engine: &mut Engine, got: &mut String) -> Result<(), Failure> {
        let mut jobs = std::collections::VecDeque::new();
        for _ in 0..MOST_JOBS {
            for output in engine.output() {
                match output {
                    Output::Job(job) => jobs.push_back(job.clone()),
                    other => self.write(other, got),
                }
            }
            let Some(job) = jobs.pop_front() else { return Ok(()) };
            engine.judge(&job.run());
        }
        Err(format!("bots were asked {MOST_JOBS} times with no timer between").into())
    }

    #[cfg(not(feature = "bots"))]
    fn settle(&mut self, engine: &mut Engine, got: &mut String) -> Result<(), Failure> {
        engine.output().for_each(|output| self.write(output, got));
        Ok(())
    }

    fn write(&mut self, output: Output<'_>, got: &mut String) {
        let Self { faults, names, clients, current, .. } = self;
        let label_for = |to| names.get(&to).filter(|_| Some(to) != *current).map(String::as_str);
        let (label, text) = match output {
            Output::Text { to, text } => (label_for(to), text.to_string()),
            Output::Frame { to, id, json } => {
                let name = match to {
                    Recipient::Client(client) => clients.get(&client),
                    Recipient::Player(player) => names.get(&player),
                };
                let id = if id == RESERVED { "error".into() } else { id.to_string() };
                (name.map(String::as_str), format!("{id} {json}"))
            }
            Output::Log(line) => (Some("log"), line.into()),
            Output::Fault(fault) => {
                faults.push(fault.clone());
                (Some("log"), fault.to_string())
            }
            Output::Bell(to) => (label_for(to), "[bell]".into()),
            #[cfg(feature = "bots")]
            Output::Job(_) => return,
            Output::Left(_) | Output::HostAction(_) | Output::Data { .. } | Output::Keys { .. } => return,
        };
        for line in text.lines().map(str::trim_end).filter(|line| !line.is_empty()) {
            let _ = match label {
                Some(label) => writeln!(got, "[{label}] {line}"),
                // A backslash keeps a line of output from being read as anything else.
                None if line.starts_with(['#', '@', '\\']) || line == "..." || typed(line).is_some() => {
                    writeln!(got, "\\{line}")
                }
                None => writeln!(got, "{line}"),
            };
        }
    }
}

fn client_named(clients: &BTreeMap<Client, String>, name: &str) -> Option<Client> {
    clients.iter().find(|(_, known)| *known == name).map(|(&client, _)| client)
}
