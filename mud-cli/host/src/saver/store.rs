//! Keeps a game on the disk, whatever is done to its files.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use mud_core::save::{HostRow, SaveError, SaveFile, Saved, Snapshot, Trouble};

use super::Batch;
use super::backups::{Backups, Reason};
use crate::{Error, Options};

/// Deleting or copying a folder takes a moment, and writing into it meanwhile would make that fail.
const SETTLE: Duration = Duration::from_millis(50);
/// How long the game stays at the fallback path after it has failed to go back to a folder that is there.
const RETRY: Duration = Duration::from_secs(30);

/// What the game's thread, the saving thread and the monitor share.
pub struct Store {
    /// Absolute, since the working folder may be moved too.
    home: PathBuf,
    options: Options,
    pub backups: Option<Backups>,
    state: Mutex<State>,
    /// The game must be written out again. It is set with `state` locked, and read without waiting for a commit.
    is_alarmed: AtomicBool,
}

#[derive(Default)]
struct State {
    /// `None` once it has been lost.
    file: Option<SaveFile>,
    /// Every version of each, the latest last.
    rows: Vec<HostRow>,
    /// While the game is at the fallback path: when it may next try to go home.
    away_until: Option<Instant>,
    /// Why it was lost, until that has been reported.
    loss: Option<SaveError>,
    is_backed_up: bool,
}

/// The key of a message to show at start-up, and the file that it is about.
pub type StartMessage = (&'static str, PathBuf);

impl Store {
    pub fn open(
        path: &Path,
        options: &Options,
        blank: &Snapshot,
    ) -> crate::Result<(Self, Saved, Vec<StartMessage>)> {
        let backups = match (!options.no_backups).then(|| Backups::open(path, options.backups.as_deref())) {
            // Where there is no room for them there is none for the save, which says so better.
            Some(Err(error)) if options.backups.is_none() && !error.is::<SaveError>() => {
                path.exists().then(|| options.warn(&format!("There will be no backups: {error:#}")));
                None
            }
            other => other
                .transpose()
                .map_err(|error| error.downcast::<SaveError>().map_or_else(Error::Other, Error::from))?,
        };
        let store = Self {
            home: std::path::absolute(path).map_err(anyhow::Error::from)?,
            options: options.clone(),
            backups,
            state: Mutex::default(),
            is_alarmed: false.into(),
        };
        store.leave_fallback_at_start()?;
        let mut messages = Vec::new();
        if options.start_over {
            messages.extend(SaveFile::set_aside(path)?.map(|old| ("play.starting_over", old)));
        }
        let is_new = !path.exists();
        let (file, saved) = SaveFile::open(path, blank).map_err(|error| store.with_advice(error))?;
        messages.push((if is_new { "play.saving" } else { "play.continuing" }, path.into()));
        messages.extend(options.seed.filter(|_| !is_new).map(|_| ("play.seed_unused", path.into())));
        let earlier = store.backups.as_ref().filter(|_| is_new).map(Backups::end_game).transpose()?.flatten();
        if let Some(earlier) = earlier.filter(|_| !options.start_over) {
            let (earlier, path) = (quoted(&earlier), quoted(path));
            options.warn(&format!(
                "The save was missing, so this is a new game. To go back to the last one, stop and run:\n  mud restore {earlier} {path}"
            ));
        }
        *store.state() =
            State { file: Some(file), rows: saved.host_rows.clone(), is_backed_up: true, ..State::default() };
        Ok((store, saved, messages))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// If the file has been lost, this only raises the alarm.
    pub fn commit(&self, (changes, rows): Batch) -> Result<(), SaveError> {
        let mut state = self.state();
        state.rows.extend_from_slice(&rows);
        state.is_backed_up = false;
        match state.file.as_mut().map(|file| file.commit(changes, &rows)) {
            Some(Err(error)) if error.trouble.needs_new_file() => self.lose(&mut state, error),
            other => other.unwrap_or(Ok(()))?,
        }
        Ok(())
    }

    /// Raises the alarm if the save has been disturbed, or if the game can leave the fallback path.
    pub fn inspect(&self) {
        let mut state = self.state();
        if let Some(Err(error)) = state.file.as_mut().map(SaveFile::check) {
            self.lose(&mut state, error);
        } else if state.away_until.is_some_and(|until| until <= Instant::now()) && self.has_folder() {
            self.is_alarmed.store(true, Ordering::Release);
        }
    }

    fn lose(&self, state: &mut State, error: SaveError) {
        (state.file, state.loss) = (None, Some(error));
        self.is_alarmed.store(true, Ordering::Release);
    }

    fn has_folder(&self) -> bool {
        self.home.parent().is_some_and(Path::is_dir)
    }

    /// Whether nothing may be shown until [`Self::rewrite`] has been called.
    #[inline]
    pub fn is_alarmed(&self) -> bool {
        self.is_alarmed.load(Ordering::Acquire)
    }

    /// Writes the whole game out again, at home if it can and else at the fallback path. Says whether it did.
    pub fn rewrite(&self, snapshot: &Snapshot) -> Result<bool> {
        std::thread::sleep(SETTLE);
        let mut state = self.state();
        self.is_alarmed.store(false, Ordering::Release);
        if let Some(error) = state.loss.take() {
            self.options.warn(&format!("Writing the game out again, because {error}."));
        }
        let at_home = SaveFile::create(&self.home, snapshot, &state.rows);
        let was_away = state.away_until.take().is_some();
        let error = match at_home {
            Ok((file, aside)) => {
                state.file = Some(file);
                self.report_return(&format!("The whole game is in {} again.", self.home.display()), aside);
                self.empty_fallback();
                return Ok(true);
            }
            Err(error) => error,
        };
        let waits = was_away && self.has_folder();
        state.away_until = Some(Instant::now() + if waits { RETRY } else { Duration::ZERO });
        if state.file.is_some() {
            return Ok(false);
        }
        let in_fallback = self.backups.as_ref().and_then(|backups| {
            backups.make_folder().ok()?;
            Some((backups.fallback(), SaveFile::create(&backups.fallback(), snapshot, &state.rows).ok()?.0))
        });
        let Some((fallback, file)) = in_fallback else { return Err(self.with_latest(error, "").into()) };
        state.file = Some(file);
        self.options.warn(&format!("Saving to {} for now, because {error}.", fallback.display()));
        Ok(true)
    }

    /// The last game ended at the fallback path. It goes home, unless someone has put a whole save there since.
    fn leave_fallback_at_start(&self) -> Result<()> {
        let Some(backups) = self.backups.as_ref().filter(|backups| backups.fallback().exists()) else {
            return Ok(());
        };
        let fallback = backups.fallback();
        let mut log = self.home.clone().into_os_string();
        log.push("-wal");
        if self.home.exists() && !Path::new(&log).exists() {
            let kept = backups.make(&fallback, Reason::EarlierGame, |to| SaveFile::backup(&fallback, to))?;
            let kept = kept.display();
            self.options.warn(&format!("The game that lost its folder is not this one. It is now {kept}."));
        } else {
            let aside = SaveFile::restore(&fallback, &self.home)?;
            self.report_return("The game that lost its folder is back in it.", aside);
        }
        self.empty_fallback();
        Ok(())
    }

    /// Says that the game is home again, and where anything that was in its way has gone.
    fn report_return(&self, text: &str, aside: Option<PathBuf>) {
        let aside = aside.map(|aside| format!(" What was there is now {}.", aside.display()));
        self.options.warn(&format!("{text}{}", aside.unwrap_or_default()));
    }

    fn empty_fallback(&self) {
        let Some(fallback) = self.backups.as_ref().map(Backups::fallback) else { return };
        for ending in ["save", "save-wal", "save-shm", "save-lock"] {
            let _ = fs::remove_file(fallback.with_extension(ending));
        }
    }

    pub fn is_backed_up(&self) -> bool {
        self.state().is_backed_up
    }

    /// Commits go on meanwhile, unless the save has moved with its folder. It reads the whole save, and raises the alarm
    /// if that is damaged.
    pub fn back_up(&self, reason: Reason) -> Result<Option<PathBuf>> {
        let Some(backups) = &self.backups else { return Ok(None) };
        let save = {
            let mut state = self.state();
            state.is_backed_up = true;
            if state.away_until.is_some() { backups.fallback() } else { self.home.clone() }
        };
        let copy = |to: &Path| {
            if !save.exists()
                && let Some(file) = &self.state().file
            {
                return file.backup_to(to);
            }
            SaveFile::backup(&save, to)
        };
        backups.make(&save, reason, copy).map(Some).map_err(|error| {
            let (mut state, words) = (self.state(), anyhow!("{error:#}"));
            state.is_backed_up = false;
            if let Some(error) = error.downcast::<SaveError>().ok().filter(may_be_damage) {
                self.lose(&mut state, error);
            }
            words
        })
    }

    /// Backs up what has been committed before a migration can reach it. One that fails leaves the backups as they were.
    pub fn migrate(&self, migration: impl FnOnce() -> crate::Result<()>) -> crate::Result<()> {
        let backup = self.back_up(Reason::Migration);
        let backup = backup.context("a migration must wait until the save can be backed up")?;
        let result = migration();
        let Some((backup, backups)) = backup.zip(self.backups.as_ref()) else { return result };
        let tidied = if result.is_ok() {
            self.options
                .warn(&format!("The game as it was before the migration is in {}.", backup.display()));
            backups.prune(Reason::Migration, &backup)
        } else {
            fs::remove_file(backup)
        };
        if let Err(error) = tidied {
            self.options.warn(&format!("A backup that is not needed could not be deleted: {error}"));
        }
        result
    }

    /// Leaves the save whole by itself.
    pub fn close(&self) {
        self.state().file = None;
    }

    pub fn warn_of_backup(&self, error: &anyhow::Error) {
        self.options.warn(&format!("No backup was made: {error:#}"));
    }

    fn with_advice(&self, error: SaveError) -> Error {
        if !may_be_damage(&error) {
            return error.into();
        }
        let (save, to) = (quoted(&error.path), quoted(&error.path.with_added_extension("salvaged")));
        let doubt =
            if error.trouble.is_damage() { "" } else { "If no later mud has had it, it is damaged. " };
        let salvage = format!(
            "\n{doubt}To keep all that is still sound:\n  mud salvage {save} {to}\n  mud restore {to} {save}"
        );
        self.with_latest(error, &salvage)
    }

    fn with_latest(&self, error: SaveError, more: &str) -> Error {
        let latest = self.backups.as_ref().and_then(Backups::latest).map(|latest| {
            let (latest, save) = (quoted(&latest), quoted(&error.path));
            format!("\nTo go back to the latest backup:\n  mud restore {latest} {save}")
        });
        Error::Save(error, latest.unwrap_or_default() + more)
    }
}

/// No checksum covers the number of the format.
fn may_be_damage(error: &SaveError) -> bool {
    error.trouble.is_damage() || matches!(error.trouble, Trouble::NewerFormat(_))
}

/// As a shell would take it.
fn quoted(path: &Path) -> String {
    let path = path.to_string_lossy();
    shlex::try_quote(&path).unwrap_or_default().into_owned()
}
