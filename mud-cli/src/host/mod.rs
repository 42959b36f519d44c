//! What local play and hosting share: an engine with a clock, a save, a recording and files to reload.

mod board;
mod bots;
mod clock;
mod log;
mod notices;
mod recording;
mod saver;
mod step;
mod world;

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use mud_core::save::{Account, Changes, Snapshot};
use mud_core::{Engine, Entity, Message, Output, World};

pub use board::Board;
pub use log::Log;
pub use notices::{Notice, Notify, Signals, watch};
pub use recording::{Entry, Reader, Referee};
pub use saver::Backups;
pub use step::Step;
pub use world::{HeldBack, Hold, Purpose, WorldFiles, built_in_world, default_save};

use crate::GameOptions;
use bots::{Dispatch, Pool};
use clock::Clock;
use recording::Recorder;
use saver::{Batch, Saver, Store};

/// Takes the engine's output.
pub trait Sink {
    fn take(&mut self, output: Output<'_>);
}

/// Tells whoever runs the program, if they are still there.
pub fn note(text: &str) {
    Log::line(text);
}

/// Tells whoever runs the program of trouble that the game has got over: in the log, if there is one.
pub fn warn(text: &str) {
    let text = mud_core::text::printable(text);
    match tracing::enabled!(tracing::Level::ERROR) {
        true => tracing::warn!("{text}"),
        false => note(&text),
    }
}

/// Hands freed memory back to the system. Loading a world takes several times what it keeps.
pub fn release_memory() {
    #[cfg(feature = "mimalloc")]
    mimalloc::collect(true);
}

/// A message of the catalogue, with its `{text}` filled in.
pub fn worded(world: &World, key: &str, text: &str) -> String {
    world.words(Message::key(key).with("text", text)).unwrap_or_else(|fault| fault.to_string())
}

pub struct Host {
    pub engine: Engine,
    pub files: WorldFiles,
    pub save_path: Option<PathBuf>,
    saver: Option<Saver>,
    bots: Pool,
    recorder: Option<Recorder>,
    /// Taken from the engine, and not yet handed to the saver.
    unsaved: Option<Changes>,
    unsaved_accounts: Vec<Account>,
    clock: Clock,
}

/// What a game started from.
pub struct Opened {
    pub accounts: Vec<Account>,
    /// For local play, which rebuilds earlier moments from it.
    pub snapshot: Option<Snapshot>,
    /// To say at start-up.
    pub notes: Vec<String>,
}

impl Host {
    pub fn open(options: &GameOptions, purpose: Purpose, notify: Notify) -> Result<(Self, Opened)> {
        Self::with_files(WorldFiles::read(options.world.as_deref(), purpose)?, options, notify)
    }

    pub fn with_files(
        mut files: WorldFiles,
        options: &GameOptions,
        notify: Notify,
    ) -> Result<(Self, Opened)> {
        let purpose = files.purpose;
        let rules = files.load()?;
        let blank = Snapshot::blank(&rules, options.seed.unwrap_or_else(|| RandomState::new().hash_one(0)));
        let save_path = match &options.save {
            _ if options.no_save => None,
            Some(path) => Some(path.clone()),
            None => Some(default_save(options.world.as_deref(), purpose)?),
        };
        if let Some(path) = options.record.as_ref().filter(|path| path.exists()) {
            bail!("cannot start a new recording at {}: it already exists", path.display());
        }
        let (store, snapshot, accounts, notes) = match &save_path {
            None => (None, blank, Vec::new(), Vec::new()),
            Some(path) => {
                let (store, saved, notes) = Store::open(path, options, &blank)?;
                (Some(store), saved.snapshot, saved.accounts, notes)
            }
        };
        let kept = (purpose == Purpose::Play || options.record.is_some()).then(|| snapshot.clone());
        let migrates = !snapshot.migrations_due(&rules).is_empty();
        let engine = match store.is_some() || purpose == Purpose::Play {
            true => Engine::restore_saving(rules, snapshot),
            false => Engine::restore(rules, snapshot),
        };
        let mut host = Self::around(engine.context("the world could not start")?, files, notify.clone());
        if let Some((path, snapshot)) = options.record.as_ref().zip(kept.as_ref()) {
            host.recorder = Some(Recorder::create(path, &host.files, snapshot, &mut host.engine)?);
        }
        (host.saver, host.save_path) =
            (store.map(|store| Saver::start(store, notify)).transpose()?, save_path);
        migrates.then(|| host.migrate(|_| Ok(()))).transpose()?;
        release_memory();
        let notes = notes
            .iter()
            .map(|(key, path)| worded(host.engine.world(), key, &path.to_string_lossy()))
            .collect();
        Ok((host, Opened { accounts, snapshot: kept, notes }))
    }

    /// A host that neither saves nor records.
    pub fn around(engine: Engine, files: WorldFiles, notify: Notify) -> Self {
        Self {
            engine,
            files,
            save_path: None,
            saver: None,
            bots: Pool::new(notify),
            recorder: None,
            unsaved: None,
            unsaved_accounts: Vec::new(),
            clock: Clock::start(),
        }
    }

    /// The one way to change the game, so that a recording misses nothing. `joined` hears of a player who
    /// connects before the sink gets their first output.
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
        if matches!(step, Step::Rewind(_)) {
            self.bots.clear();
        }
        self.pass_on(step, player, sink);
        Ok(())
    }

    /// Records a step that has been applied, and hands out its output.
    fn pass_on(&mut self, step: Step<'_>, player: Option<Entity>, sink: &mut impl Sink) {
        let sink = &mut Dispatch(&self.bots, sink);
        match &mut self.recorder {
            Some(recorder) => recorder.record(step, player, &mut self.engine, sink),
            None => self.engine.output().for_each(|output| sink.take(output)),
        }
    }

    pub fn apply(&mut self, step: Step<'_>, sink: &mut impl Sink) -> Result<()> {
        self.apply_with(step, sink, |_, _| {})
    }

    /// Gives the game some of what bots have answered. If more is waiting, another [`Notice::Judged`] follows.
    pub fn take_verdicts(&mut self, sink: &mut impl Sink) -> Result<()> {
        self.bots
            .take_verdicts()
            .into_iter()
            .try_for_each(|verdict| self.apply(Step::Verdict(verdict.into()), sink))
    }

    pub fn awaits_bots(&self) -> bool {
        self.bots.is_busy()
    }

    /// Takes out everyone but `keep`: at a stop, and at the start after a crash.
    pub fn disconnect_all(&mut self, keep: Option<Entity>, sink: &mut impl Sink) -> Result<()> {
        while let Some(player) = { self.engine.world().players().find(|&player| Some(player) != keep) } {
            self.apply(Step::Suspend(player), sink)?;
        }
        while let Some(client) = { self.engine.world().clients().next() } {
            self.apply(Step::Close(client), sink)?;
        }
        Ok(())
    }

    /// Takes up the edit that has been loading, if it is ready.
    pub fn finish_reload(&mut self, sink: &mut impl Sink) -> Option<Result<()>> {
        let edit = self.files.finish_loading(&self.engine)?;
        let result = edit.and_then(|(source, impact)| {
            let reload = |host: &mut Self| host.apply(Step::Reload(source), sink);
            if impact.migrations.is_empty() { reload(self) } else { self.migrate(reload) }
        });
        release_memory();
        Some(result)
    }

    /// Backs up the save before a migration can reach it. One that fails leaves the backups as they were.
    fn migrate(&mut self, migration: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let backup = self.saver.as_ref().map(Saver::back_up_before_migration).transpose()?.flatten();
        let result = migration(self);
        if let Some((backup, saver)) = backup.zip(self.saver.as_ref()) {
            saver.settle_backup(&backup, result.is_ok());
        }
        result
    }

    pub fn backups_folder(&self) -> Option<&Path> {
        self.saver.as_ref()?.backups_folder()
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

    pub fn save_account(&mut self, account: Account) {
        self.unsaved_accounts.extend(self.saver.is_some().then_some(account));
    }

    /// Whether there are changes that the saver has not been given.
    pub fn has_unsaved(&self) -> bool {
        self.saver.as_ref().is_some_and(|saver| {
            self.engine.has_changes()
                || self.unsaved.is_some()
                || !self.unsaved_accounts.is_empty()
                || saver.is_alarmed()
        })
    }

    /// Whether the saver is writing.
    pub fn is_saving(&self) -> bool {
        self.saver.as_ref().is_some_and(Saver::is_busy)
    }

    /// Hands all changes to the saver, which must be idle. It sends [`Notice::Saved`] when it has finished.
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
        Some((self.unsaved.take()?, std::mem::take(&mut self.unsaved_accounts)))
    }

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
