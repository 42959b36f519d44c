//! What passes between the engine and whoever runs a bot.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::{Entity, MAX_DRAFT, Str, Value};

/// What a bot may use in one job, and how many jobs a host takes on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// Calls, and turns of loops.
    pub steps: u64,
    /// From when the job starts.
    pub milliseconds: u64,
    /// Bytes of its VM.
    pub memory: usize,
    /// Bytes of its source.
    pub source: usize,
    /// Bytes that it prints, and likewise of its answer.
    pub output: usize,
    /// Bytes of its `memory` table.
    pub remembered: usize,
    /// Jobs that run at once; 0 leaves it to the host.
    pub workers: usize,
    /// Jobs that may wait.
    pub queue: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            steps: 20_000_000,
            milliseconds: 2000,
            memory: 16 << 20,
            source: MAX_DRAFT,
            output: 4 << 10,
            remembered: 16 << 10,
            workers: 0,
            queue: 4096,
        }
    }
}

/// A language's side of running bots.
pub trait Runner: Send + Sync {
    /// Runs a job to its end or to a limit, on this thread.
    fn run(&self, job: &Job) -> Verdict;

    /// Frees whatever it keeps to make the next jobs quick.
    fn rest(&self) {}
}

/// One call of a bot. Run it on any thread, and pass the verdict to [`Engine::judge`](crate::Engine::judge).
#[derive(Clone)]
#[non_exhaustive]
pub struct Job {
    /// Whose bot it is. An entity's later job takes the place of an earlier one.
    pub entity: Entity,
    /// Whose share of the host's time it uses.
    pub owner: Entity,
    /// As the world holds it; [`printable`](crate::text::printable) gives it as it was written.
    pub source: Str,
    /// The global function to call. With none, only the source's top level runs.
    pub function: Option<Str>,
    /// That function's argument.
    pub input: Value,
    /// What the last job that went well left in `memory`.
    pub memory: Value,
    /// For its dice.
    pub seed: u32,
    /// What it may use.
    pub limits: Limits,
    /// What can run it.
    pub runner: Arc<dyn Runner>,
    pub(crate) ticket: i64,
}

impl Job {
    /// Runs it here and now.
    pub fn run(&self) -> Verdict {
        self.runner.run(self)
    }

    /// The verdict for this job.
    pub fn verdict(&self, outcome: Result<Answer, Trouble>, printed: String) -> Verdict {
        Verdict { entity: self.entity, ticket: self.ticket, outcome, printed }
    }
}

impl fmt::Debug for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Job")
            .field("entity", &self.entity)
            .field("function", &self.function)
            .finish_non_exhaustive()
    }
}

/// What came of a job. It is input to the game, so a replay needs it and not the bot.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub(crate) entity: Entity,
    pub(crate) ticket: i64,
    /// The bot's answer, or why there is none.
    pub outcome: Result<Answer, Trouble>,
    /// What it printed on the way.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub printed: String,
}

/// What a bot hands back.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    /// What its function returned.
    pub value: Value,
    /// Its `memory`, or nil if that is empty.
    pub memory: Value,
}

/// Why a bot gave no answer.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trouble {
    /// Which way it failed.
    pub cause: Cause,
    /// For the bot's author.
    pub message: String,
    /// Where in its source.
    pub line: Option<u32>,
}

impl Trouble {
    /// Trouble at no line.
    pub fn new(cause: Cause, message: impl Into<String>) -> Self {
        Self { cause, message: message.into(), line: None }
    }
}

/// The ways in which a job fails.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Cause {
    /// A mistake in its code.
    Error,
    /// It took too many steps.
    Steps,
    /// It took too long.
    Time,
    /// Its VM grew too large.
    Memory,
    /// Its source, output, answer or `memory` table is too large.
    Size,
    /// The host's queue was full. The bot is not at fault.
    Busy,
    /// The game was stopped before the verdict came. The bot is not at fault.
    Interrupted,
}

impl Cause {
    /// What scripts know it as.
    pub fn word(self) -> &'static str {
        ["error", "steps", "time", "memory", "size", "busy", "interrupted"][self as usize]
    }
}
