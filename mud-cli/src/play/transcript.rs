//! Writes what was played as a transcript.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use mud_core::text::printable;
use mud_core::{Engine, transcript};
use mud_script::{Loader, Source};

#[derive(Default)]
pub struct TranscriptWriter {
    path: PathBuf,
    opening: String,
    /// Each command with the wait before it, and whether `undo` would take it back.
    turns: Vec<(String, bool)>,
    /// The game's time at the last command.
    time: Duration,
    /// Whether a timer was running then. If not, the wait since cannot matter.
    had_timers: bool,
    /// A transcript is of one game, so it ends at a restart.
    pub is_over: bool,
}

impl TranscriptWriter {
    pub fn new(path: &Path, engine: &Engine, seed: u64, name: &str, builds: bool) -> Self {
        let role = if builds { format!("@role {name} admin\n") } else { String::new() };
        let opening = format!("@seed {seed}\n@connect {name}\n{role}");
        Self { path: path.into(), opening, had_timers: engine.next_deadline().is_some(), ..Self::default() }
    }

    pub fn add(&mut self, engine: &Engine, line: &str) {
        let waited = engine.world().now().saturating_sub(self.time).as_millis();
        let wait = if self.had_timers && waited > 0 { format!("@wait {waited}ms\n") } else { String::new() };
        self.turns.push((format!("{wait}> {}\n", printable(line)), engine.has_changes()));
        self.catch_up(engine);
    }

    pub fn undo(&mut self, engine: &Engine) {
        self.turns.truncate(self.turns.iter().rposition(|&(_, changed)| changed).unwrap_or(0));
        self.catch_up(engine);
    }

    fn catch_up(&mut self, engine: &Engine) {
        (self.time, self.had_timers) = (engine.world().now(), engine.next_deadline().is_some());
    }

    /// The replies are those of the world as it now is, so that the test passes.
    pub fn write(self, source: &Source) -> Result<()> {
        let rules = Arc::new(Loader::default().load(source, &mut crate::world::PLAIN.rules())?);
        let steps = self.turns.into_iter().fold(self.opening, |steps, (turn, _)| steps + &turn);
        let text = transcript::update(&steps, || Arc::clone(&rules));
        let folder = self.path.parent().map_or(Ok(()), std::fs::create_dir_all);
        let written = folder.and_then(|()| File::create_new(&self.path)?.write_all(text.as_bytes()));
        written.with_context(|| format!("cannot write {}", self.path.display()))
    }
}
