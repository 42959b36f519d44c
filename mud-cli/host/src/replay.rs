//! Plays a recording again.

use anyhow::Context;
use foldhash::HashMap;
use mud_core::{Engine, Entity};

use crate::recording::{Entry, RecordedWatchdog, Steps, drain};
use crate::{Host, Notify, Recording, Result, Sink, Step, WorldFiles};

/// A recorded game that is being played again, a step at a time.
#[derive(derive_more::Debug)]
#[debug("Replay")]
pub struct Replay {
    engine: Engine,
    files: WorldFiles,
    steps: Steps,
    as_edited: bool,
    swap_stops: Box<dyn Fn(Vec<u64>) -> Vec<u64>>,
    /// An edited world may make more or fewer things, and so give its players other ids.
    ids: HashMap<Entity, Entity>,
}

impl Replay {
    /// `files` are those of the recording, or else `as_edited` says to try its steps on a world that has changed.
    pub fn new(recording: Recording, mut files: WorldFiles, as_edited: bool) -> Result<Self> {
        let mut engine = Engine::restore_saving(files.load()?, recording.snapshot)?;
        let watchdog = engine.world().rules().watchdog().filter(|_| as_edited);
        let swap_stops = Box::new(RecordedWatchdog::install(&mut engine, watchdog));
        Ok(Self { engine, files, steps: recording.steps, as_edited, swap_stops, ids: HashMap::default() })
    }

    /// Applies the next step, if there is one, and says whether players read what they first did. Before the sink gets
    /// the output, `applied` hears of the step and of any player whom it connected.
    pub fn step<S: Sink>(
        &mut self,
        sink: &mut S,
        applied: impl FnOnce(&mut S, &Step<'_>, Option<Entity>),
    ) -> Result<Option<bool>> {
        let Some(entry) = self.steps.next() else { return Ok(None) };
        let Entry { mut step, player, digest, stopped } = entry?;
        if self.as_edited && matches!(step, Step::Reload(_)) {
            return Ok(Some(true));
        }
        (self.swap_stops)(if self.as_edited { Vec::new() } else { stopped });
        if let Some(player) = step.player_mut() {
            *player = self.ids.get(player).copied().unwrap_or(*player);
        }
        let joined = step.apply(&mut self.engine, &mut self.files);
        let joined = joined.with_context(|| format!("step {} cannot be replayed", self.steps.number))?;
        self.ids.extend(player.zip(joined));
        applied(sink, &step, joined);
        let is_same = drain(&mut self.engine, sink) == digest;
        self.engine.take_changes();
        Ok(Some(is_same))
    }

    /// Goes on from here as a live game, which is not saved.
    pub fn into_host(mut self, notify: Notify) -> Host {
        self.engine.set_watchdog(self.engine.world().rules().watchdog());
        #[cfg(feature = "bots")]
        self.engine.interrupt_jobs();
        Host::around(self.engine, self.files, notify)
    }
}
