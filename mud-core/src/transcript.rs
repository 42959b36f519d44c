//! Tests written as what players type and read.
//!
//! ```text
//! # A comment. Lines that start with @ drive the game.
//! @seed 7
//! @connect Alice
//! The Quay
//! Exits: east
//! @connect Bob
//! [Alice] Bob has entered the game.
//! ...
//! Bob> say hello
//! [Alice] Bob says, "hello"
//! You say, "hello"
//! @wait 10m
//! @disconnect Bob
//! ```
//!
//! `Name> line` is typed by that player, and `> line` by whoever typed or connected last. What that player reads
//! follows as it is; what others read has their name in brackets, and the log has `[log]`. A line of `...` stands
//! for any number of lines.

use std::collections::BTreeMap;
use std::fmt::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use crate::save::Snapshot;
use crate::{Engine, Entity, Output, Role, Rules, Value};

/// What is done to the game after each step. None of them may change what players read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Nothing.
    Straight,
    /// The rules are loaded afresh.
    Reloading,
    /// The game is started again from the changes that it has saved.
    Restarting,
}

/// Where a game first departed from its transcript.
#[derive(Clone, PartialEq, thiserror::Error)]
#[error("line {line} ({mode:?}): {step}\n--- expected\n{expected}--- got\n{got}")]
pub struct Mismatch {
    /// The line of the step, from 1.
    pub line: usize,
    /// The run that failed.
    pub mode: Mode,
    /// The step as written.
    pub step: String,
    /// What the transcript has after it.
    pub expected: String,
    /// What happened.
    pub got: String,
}

impl fmt::Debug for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

/// Runs a transcript in each [`Mode`]. `load` is called for every start and reload.
pub fn check<R: Into<Arc<Rules>>>(
    transcript: &str,
    mut load: impl FnMut() -> R,
) -> Result<(), Box<Mismatch>> {
    let steps = steps(transcript);
    let mut straight = Vec::<String>::new();
    for mode in [Mode::Straight, Mode::Reloading, Mode::Restarting] {
        let mut run = Run::default();
        for (index, step) in steps.iter().enumerate() {
            let got = run.step(step.text, mode, &mut || load().into());
            // Wildcards could hide a difference, so the later runs must match the first exactly.
            let (fits, expected) = match straight.get(index) {
                Some(first) => (*first == got, first.clone()),
                None => (step.allows(&got), step.expected.iter().map(|line| format!("{line}\n")).collect()),
            };
            if !fits {
                return Err(Box::new(Mismatch {
                    line: step.line,
                    mode,
                    step: step.text.into(),
                    expected,
                    got,
                }));
            }
            if mode == Mode::Straight {
                straight.push(got);
            }
        }
    }
    Ok(())
}

/// The transcript as it should be now. Comments stay, and so does the text after each step that still fits.
pub fn update<R: Into<Arc<Rules>>>(transcript: &str, mut load: impl FnMut() -> R) -> String {
    let mut lines: Vec<_> = transcript.lines().map(|line| format!("{line}\n")).collect();
    let mut run = Run::default();
    for step in steps(transcript) {
        let got = run.step(step.text, Mode::Straight, &mut || load().into());
        if !step.allows(&got) {
            step.expected_lines.iter().for_each(|&line| lines[line - 1].clear());
            lines[step.line - 1] = if step.text.is_empty() { got } else { format!("{}\n{got}", step.text) };
        }
    }
    lines.concat()
}

#[derive(Default)]
struct Step<'a> {
    line: usize,
    text: &'a str,
    expected: Vec<&'a str>,
    expected_lines: Vec<usize>,
}

impl Step<'_> {
    fn allows(&self, got: &str) -> bool {
        let got: Vec<_> = got.lines().collect();
        // Whether the expected lines so far can account for the first n that came, for each n.
        let mut reached: Vec<_> = (0..=got.len()).map(|count| count == 0).collect();
        for &line in &self.expected {
            let first = reached.iter().position(|&reached| reached);
            let next = |count: usize| match line {
                "..." => first.is_some_and(|first| first <= count),
                _ => count > 0 && reached[count - 1] && got[count - 1] == line,
            };
            reached = (0..=got.len()).map(next).collect();
        }
        reached[got.len()]
    }
}

fn typed(line: &str) -> Option<(&str, &str)> {
    let (name, text) = line.split_once('>')?;
    (name.is_empty() || crate::check_name(name).is_ok())
        .then(|| (name, text.strip_prefix(' ').unwrap_or(text)))
}

fn steps(transcript: &str) -> Vec<Step<'_>> {
    let mut steps = Vec::<Step<'_>>::new();
    for (line, text) in (1..).zip(transcript.trim_start_matches('\u{feff}').lines().map(str::trim_end)) {
        match steps.last_mut() {
            _ if text.is_empty() || text.starts_with('#') => {}
            Some(step) if !text.starts_with('@') && typed(text).is_none() => {
                step.expected.push(text);
                step.expected_lines.push(line);
            }
            _ => steps.push(Step { line, text, ..Step::default() }),
        }
    }
    steps
}

#[derive(Default)]
struct Run {
    seed: u64,
    game: Option<(Engine, Snapshot)>,
    names: BTreeMap<Entity, String>,
    current: Option<Entity>,
}

type Failure = Box<dyn std::error::Error>;

impl Run {
    fn step(&mut self, step: &str, mode: Mode, load: &mut dyn FnMut() -> Arc<Rules>) -> String {
        let mut got = String::new();
        if let Err(error) = self.try_step(step, mode, load, &mut got) {
            let _ = writeln!(got, "[error] {error}");
        }
        got
    }

    fn try_step(
        &mut self,
        step: &str,
        mode: Mode,
        load: &mut dyn FnMut() -> Arc<Rules>,
        got: &mut String,
    ) -> Result<(), Failure> {
        let (directive, rest) =
            step.split_once(' ').map_or((step, ""), |(directive, rest)| (directive, rest.trim()));
        let (engine, saved) = match &mut self.game {
            None if directive == "@seed" => {
                self.seed = rest.parse()?;
                return Ok(());
            }
            Some(game) => game,
            game => {
                let rules = load();
                let blank = Snapshot::blank(&rules, self.seed);
                game.insert((Engine::restore_saving(rules, blank.clone())?, blank))
            }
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
                let (player, role) = (
                    named(engine, name)?,
                    Role::named(role.trim()).ok_or("a role is player, builder or admin")?,
                );
                engine.transact(|game| Ok(game.set_role(player, role)?))?;
            }
            ("@disconnect", _) => engine.disconnect(named(engine, rest)?)?,
            ("@wait", _) => wait(engine, rest.parse::<f64>().map_or(rest.into(), Value::from).to_duration()?),
            (_, Some((name, line))) => {
                self.current = if name.is_empty() { self.current } else { Some(named(engine, name)?) };
                engine
                    .input(self.current.ok_or("nobody has connected; start with `@connect Alice`")?, line)?;
            }
            _ => Err(
                "expected `Name> command`, @connect, @guest, @role, @disconnect, @wait, or @seed before them all",
            )?,
        }
        match mode {
            Mode::Straight => {}
            Mode::Reloading => engine.reload(load())?,
            Mode::Restarting => {
                write_output(engine, &self.names, self.current, got);
                engine.flush();
                saved.apply(engine.take_changes().ok_or("the engine is not saving")?);
                *engine = Engine::restore_saving(load(), saved.clone())?;
            }
        }
        write_output(engine, &self.names, self.current, got);
        Ok(())
    }
}

/// Goes from timer to timer, so that none is put off for there being too many.
fn wait(engine: &mut Engine, mut left: Duration) {
    while let Some(deadline) = engine.next_deadline().filter(|&deadline| deadline <= left) {
        engine.advance(deadline);
        left -= deadline;
    }
    engine.advance(left);
}

fn write_output(
    engine: &mut Engine,
    names: &BTreeMap<Entity, String>,
    current: Option<Entity>,
    got: &mut String,
) {
    for output in engine.output() {
        let (label, text) = match output {
            Output::Text { to, text } => {
                (names.get(&to).filter(|_| Some(to) != current).map(String::as_str), text.to_string())
            }
            Output::Log(line) => (Some("log"), line.into()),
            Output::Fault(fault) => (Some("log"), fault.to_string()),
            Output::Left(_) | Output::Request(_) | Output::Data { .. } => continue,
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
