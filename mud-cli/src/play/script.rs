//! Writes what was played as a transcript.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use mud_core::{Engine, Rules, printable, transcript};
use mud_script::{Loader, Source};

pub struct Script {
    path: PathBuf,
    opening: String,
    /// Each command with the wait before it, and whether `undo` would take it back.
    turns: Vec<(String, bool)>,
    /// The game's time at the last command.
    time: Duration,
    /// A transcript is of one game, so it ends at a restart.
    pub is_over: bool,
}

impl Script {
    pub fn new(path: &Path, seed: u64, name: &str, builds: bool) -> Self {
        let role = if builds { format!("@role {name} admin\n") } else { String::new() };
        Self {
            path: path.into(),
            opening: format!("@seed {seed}\n@connect {name}\n{role}"),
            turns: Vec::new(),
            time: Duration::ZERO,
            is_over: false,
        }
    }

    /// `had_timers` says whether time could have mattered since the last command.
    pub fn add(&mut self, engine: &Engine, line: &str, had_timers: bool) {
        let now = engine.world().now();
        let waited = now.saturating_sub(std::mem::replace(&mut self.time, now)).as_millis();
        let wait = if had_timers && waited > 0 { format!("@wait {waited}ms\n") } else { String::new() };
        self.turns.push((format!("{wait}> {}\n", printable(line)), engine.has_changes()));
    }

    pub fn undo(&mut self, engine: &Engine) {
        self.turns.truncate(self.turns.iter().rposition(|&(_, changed)| changed).unwrap_or(0));
        self.time = engine.world().now();
    }

    /// The replies are those of the world as it now is, so that the test passes.
    pub fn write(self, source: &Source) -> Result<()> {
        let rules = Arc::new(Loader::default().load(source, &mut Rules::builder())?);
        let steps = self.turns.into_iter().fold(self.opening, |steps, (turn, _)| steps + &turn);
        let text = transcript::update(&steps, || Arc::clone(&rules));
        let folder = self.path.parent().map_or(Ok(()), std::fs::create_dir_all);
        let written = folder.and_then(|()| File::create_new(&self.path)?.write_all(text.as_bytes()));
        written.with_context(|| format!("cannot write {}", self.path.display()))
    }
}
