//! The host itself.

mod clock;
mod questions;

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, anyhow};
use mud_core::perception::plain_text;
use mud_core::requests::clients;
use mud_core::save::{Changes, HostRow, Snapshot};
use mud_core::{Engine, Entity, Message, Output, World};
use mud_script::Source;

pub use questions::Choice;

use crate::recording::{Recorder, drain};
use crate::saver::{Batch, Saver, Store};
use crate::{Hold, Notify, Result, Step, WorldFiles};

/// Takes the engine's output.
pub trait Sink {
    /// Takes one piece.
    fn send(&mut self, output: Output<'_>);
}

/// With the feature `mimalloc`, hands freed memory back. Starting a game takes several times what it keeps.
pub fn release_memory() {
    #[cfg(feature = "mimalloc")]
    mimalloc::collect(true);
}

/// A message of the catalogue, with its `{text}` filled in.
pub fn message_text(world: &World, key: &str, text: &str) -> String {
    plain_text(world, Message::key(key).with("text", text)).unwrap_or_else(|fault| fault.to_string())
}

/// Where a game's state goes. By default it goes nowhere.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// The save, which is made if there is none.
    pub save: Option<PathBuf>,
    /// Starts a new game, and keeps the old save beside it.
    pub start_over: bool,
    /// Where backups go, if not among the user's data.
    pub backups: Option<PathBuf>,
    /// Makes no backups.
    pub no_backups: bool,
    /// Seeds the dice of a new game, which are otherwise random.
    pub seed: Option<u64>,
    /// A new file to record the game to.
    pub record: Option<PathBuf>,
    /// Gives [`Opened::snapshot`] and [`Host::peek_changes`], from which any earlier moment can be rebuilt.
    pub keep_history: bool,
    /// Hears of trouble that the game has got over, in place of `tracing`.
    pub on_warning: Option<fn(&str)>,
}

impl Options {
    pub(crate) fn warn(&self, text: &str) {
        let text = mud_core::text::printable(text);
        self.on_warning.map_or_else(|| tracing::warn!("{text}"), |warn| warn(&text));
    }
}

/// An engine with a clock, a save, a recording and files to reload.
#[derive(derive_more::Debug)]
#[debug("Host")]
pub struct Host {
    engine: Engine,
    files: WorldFiles,
    notify: Notify,
    watcher: Option<Box<dyn Send>>,
    saver: Option<Saver>,
    #[cfg(feature = "bots")]
    bots: crate::bots::Pool,
    recorder: Option<Recorder>,
    /// Taken from the engine, and not yet handed to the saver.
    unsaved: Option<Changes>,
    unsaved_rows: Vec<HostRow>,
    /// The time that the game has been brought up to.
    ticked: Instant,
    /// When timers were last cut short, if they were at the last tick.
    cut: Option<Instant>,
}

/// What a game started from.
#[derive(Debug)]
pub struct Opened {
    /// Those that [`Host::save_row`] has kept.
    pub rows: Vec<HostRow>,
    /// The game as it was saved, if [`Options::keep_history`] asks for that.
    pub snapshot: Option<Snapshot>,
    /// What to say at start-up.
    pub messages: Vec<String>,
}

impl Host {
    /// Loads a world, and starts or continues its game.
    pub fn open(mut files: WorldFiles, options: &Options, notify: Notify) -> Result<(Self, Opened)> {
        let rules = files.load()?;
        let blank = Snapshot::blank(&rules, options.seed.unwrap_or_else(|| RandomState::new().hash_one(0)));
        if let Some(path) = options.record.as_ref().filter(|path| path.exists()) {
            Err(anyhow!("cannot start a new recording at {}: it already exists", path.display()))?;
        }
        let (store, snapshot, rows, messages) = match &options.save {
            None => (None, blank, Vec::new(), Vec::new()),
            Some(path) => {
                let (store, saved, messages) = Store::open(path, options, &blank)?;
                (Some(store), saved.snapshot, saved.host_rows, messages)
            }
        };
        let kept = (options.keep_history || options.record.is_some()).then(|| snapshot.clone());
        let migrates = !snapshot.migrations_due(&rules).is_empty();
        let engine = match store.is_some() || options.keep_history {
            true => Engine::restore_saving(rules, snapshot),
            false => Engine::restore(rules, snapshot),
        };
        let mut host = Self::around(engine.context("the world could not start")?, files, notify.clone());
        if let Some((path, snapshot)) = options.record.as_ref().zip(kept.as_ref()) {
            host.recorder = Some(Recorder::create(path, options, &host.files, snapshot, &mut host.engine)?);
        }
        host.saver = store.map(|store| Saver::start(store, notify)).transpose()?;
        if migrates {
            host.migrate(|_| Ok(()))?;
        }
        let word = |(key, path): (_, PathBuf)| message_text(host.world(), key, &path.to_string_lossy());
        let messages = messages.into_iter().map(word).collect();
        Ok((host, Opened { rows, snapshot: kept.filter(|_| options.keep_history), messages }))
    }

    /// A host that neither saves nor records.
    pub(crate) fn around(engine: Engine, files: WorldFiles, notify: Notify) -> Self {
        Self {
            engine,
            files,
            watcher: None,
            saver: None,
            #[cfg(feature = "bots")]
            bots: crate::bots::Pool::new(notify.clone()),
            notify,
            recorder: None,
            unsaved: None,
            unsaved_rows: Vec::new(),
            ticked: Instant::now(),
            cut: None,
        }
    }

    /// The engine, to read. Only a [`Step`] changes it, so that a recording misses nothing.
    #[inline]
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// The engine's world.
    #[inline]
    pub fn world(&self) -> &World {
        self.engine.world()
    }

    /// The files that are running.
    pub fn files(&self) -> &WorldFiles {
        &self.files
    }

    /// Does something to the game, and hands out the output.
    #[inline]
    pub fn apply(&mut self, step: Step<'_>, sink: &mut impl Sink) -> Result<()> {
        self.apply_with(step, sink, |_, _| {})
    }

    /// Likewise, and `joined` hears of a player who connects before the sink gets their first output.
    pub fn apply_with<S: Sink>(
        &mut self,
        step: Step<'_>,
        sink: &mut S,
        joined: impl FnOnce(&mut S, Entity),
    ) -> Result<()> {
        let player = step.apply(&mut self.engine, &mut self.files)?;
        if let Some(player) = player {
            joined(sink, player);
        }
        #[cfg(feature = "bots")]
        if matches!(step, Step::Rewind(_)) {
            self.bots.clear();
        }
        self.pass_on(step, player, sink);
        Ok(())
    }

    /// Records a step that has been applied, and hands out its output.
    fn pass_on(&mut self, step: Step<'_>, player: Option<Entity>, sink: &mut impl Sink) {
        #[cfg(feature = "bots")]
        let sink = &mut crate::bots::Dispatch(&self.bots, sink);
        match &mut self.recorder {
            Some(recorder) => recorder.record(step, player, drain(&mut self.engine, sink)),
            None => self.engine.output().for_each(|output| sink.send(output)),
        }
    }

    /// Gives the game some of what bots have answered. If more is waiting, another notice follows.
    #[cfg_attr(not(feature = "bots"), expect(unused_variables))]
    pub fn take_verdicts(&mut self, sink: &mut impl Sink) -> Result<()> {
        #[cfg(feature = "bots")]
        for verdict in self.bots.take_verdicts() {
            self.apply(Step::Verdict(verdict.into()), sink)?;
        }
        Ok(())
    }

    /// Whether a bot has yet to answer.
    pub fn awaits_bots(&self) -> bool {
        #[cfg(feature = "bots")]
        return self.bots.is_busy();
        #[cfg(not(feature = "bots"))]
        false
    }

    /// Takes out everyone but `keep`: at a stop, and at the start after a crash.
    pub fn disconnect_all(&mut self, keep: Option<Entity>, sink: &mut impl Sink) -> Result<()> {
        while let Some(player) = { self.engine.world().players().find(|&player| Some(player) != keep) } {
            self.apply(Step::Suspend(player), sink)?;
        }
        while let Some(client) = { clients(self.engine.world()).next() } {
            self.apply(Step::Close(client), sink)?;
        }
        Ok(())
    }

    /// Sends [`Notice::Edited`](crate::Notice::Edited) whenever the world's files change.
    pub fn watch(&mut self) -> Result<()> {
        if let Some(path) = &self.files.path {
            self.watcher = Some(Box::new(crate::notices::watch(path, self.notify.clone())?));
        }
        Ok(())
    }

    /// Starts to load an edit on another thread, in place of any that is under way, and says whether it differs from
    /// what is running. If it does, [`Notice::Loaded`](crate::Notice::Loaded) follows.
    pub fn start_reload(&mut self, source: Source, hold: Hold) -> Result<bool> {
        self.files.start_loading(source, hold, self.notify.clone())
    }

    /// Applies the edit that has been loading, if it is ready.
    pub fn finish_reload(&mut self, sink: &mut impl Sink) -> Option<Result<()>> {
        let edit = self.files.finish_loading(&self.engine)?;
        let result = edit.and_then(|(source, impact)| {
            let reload = |host: &mut Self| host.apply(Step::Reload(source), sink);
            if impact.migrations.is_empty() { reload(self) } else { self.migrate(reload) }
        });
        release_memory();
        Some(result)
    }

    fn migrate(&mut self, migration: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        match self.saver.as_ref().map(|saver| saver.store.clone()) {
            Some(store) => store.migrate(|| migration(self)),
            None => migration(self),
        }
    }

    /// Where the save's backups are, if it has any.
    pub fn backups_folder(&self) -> Option<&Path> {
        Some(&self.saver.as_ref()?.store.backups.as_ref()?.folder)
    }

    /// The engine's changes since the last call. They are still saved.
    pub fn peek_changes(&mut self) -> Option<Changes> {
        let worth_saving = self.engine.has_changes();
        let changes = self.engine.take_changes()?;
        if worth_saving && self.saver.is_some() {
            self.keep_for_saving(changes.clone());
        }
        Some(changes)
    }

    /// Keeps a row of the host's own. It is saved in the same commit as the game's changes.
    pub fn save_row(&mut self, row: HostRow) {
        self.unsaved_rows.extend(self.saver.is_some().then_some(row));
    }

    /// Whether there are changes that the saver has not been given.
    #[inline]
    pub fn has_unsaved(&self) -> bool {
        self.saver.as_ref().is_some_and(|saver| {
            self.engine.has_changes()
                || self.unsaved.is_some()
                || !self.unsaved_rows.is_empty()
                || saver.store.is_alarmed()
        })
    }

    /// Whether the saver is writing.
    #[inline]
    pub fn is_saving(&self) -> bool {
        self.saver.as_ref().is_some_and(Saver::is_busy)
    }

    /// Hands all changes to the saver, which must be idle. [`Notice::Saved`](crate::Notice::Saved) follows.
    pub fn start_saving(&mut self) {
        if let Some((batch, saver)) = self.take_batch().zip(self.saver.as_mut()) {
            saver.send(batch);
        }
    }

    /// Waits for the saver. After an error, nothing more may be shown to anyone.
    pub fn finish_saving(&mut self) -> Result<()> {
        self.saver.as_mut().map_or(Ok(()), |saver| saver.wait(&mut self.engine))
    }

    /// Saves everything, the clock included, and waits.
    pub fn save_now(&mut self) -> Result<()> {
        self.flush_recording();
        self.finish_saving()?;
        let work = self.take_batch().zip(self.saver.as_mut());
        work.map_or(Ok(()), |(batch, saver)| saver.commit(batch, &mut self.engine))
    }

    /// Backs up the save and closes it, after the last [`Self::save_now`].
    pub fn close(&mut self) -> Result<()> {
        self.saver.take().map_or(Ok(()), |saver| saver.close(&mut self.engine))
    }

    fn take_batch(&mut self) -> Option<Batch> {
        let changes = self.engine.take_changes().filter(|_| self.saver.is_some())?;
        self.keep_for_saving(changes);
        Some((self.unsaved.take()?, std::mem::take(&mut self.unsaved_rows)))
    }

    /// Writes out the steps that have been recorded.
    #[inline]
    pub fn flush_recording(&mut self) {
        self.recorder.iter_mut().for_each(Recorder::flush);
    }

    fn keep_for_saving(&mut self, changes: Changes) {
        match &mut self.unsaved {
            Some(unsaved) => unsaved.append(changes),
            None => self.unsaved = Some(changes),
        }
    }
}
