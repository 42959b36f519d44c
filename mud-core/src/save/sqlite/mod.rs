//! The save file: one SQLite database.

mod files;
mod identity;
mod lock;
mod log;
mod pages;
mod rows;
mod salvage;
mod schema;
mod tables;
mod trouble;

use std::path::{Path, PathBuf};

use rusqlite::Connection;
use rusqlite::config::DbConfig;

pub use salvage::{Loss, Salvaged};
pub use trouble::{SaveError, Trouble};

use super::{Changes, Snapshot};
use files::Draft;
use identity::Identity;
use lock::Lock;
use tables::Tables;

/// The log is copied into the file after this many commits, which is a few megabytes, and after each fold.
const COMMITS_IN_A_LOG: u64 = 512;

/// Something that a host keeps beside the game, such as a player's account. It is in no snapshot.
#[derive(derive_more::Debug, Clone, PartialEq, Eq)]
#[debug("HostRow {{ .. }}")]
pub struct HostRow {
    /// A later row replaces one with the same key, whatever its case.
    pub key: String,
    /// Whatever the host likes.
    pub data: Vec<u8>,
}

/// What a save file holds.
#[derive(Debug)]
pub struct Saved {
    /// The game.
    pub snapshot: Snapshot,
    /// In the order that they were made.
    pub host_rows: Vec<HostRow>,
}

/// An open save, which no other process can open. It starts no thread: call it from one that may wait for the disk.
#[derive(derive_more::Debug)]
#[debug("SaveFile {{ .. }}")]
pub struct SaveFile {
    path: PathBuf,
    tables: Tables,
    generation: i32,
    failed: bool,
    /// These two are dropped after the connection.
    identity: Identity,
    lock: Lock,
}

impl SaveFile {
    /// Opens and checks the save of `blank`'s world, first making it from `blank` if there is none.
    pub fn open(path: &Path, blank: &Snapshot) -> Result<(Self, Saved), SaveError> {
        with_path(path, || {
            let lock = Lock::take(path)?;
            if !path.try_exists()? {
                write_draft(path, blank, &[])?.replace()?;
            } else if log::path_of(path).exists() && !log::belongs_to(path)? {
                // The file was put here after a crash. If it will not do, all stays as it is.
                adopt(&mut read(path)?.snapshot, blank)?;
                std::fs::rename(log::path_of(path), files::with_suffix(path, "-wal.orphan"))?;
                log::remove(path)?;
            }
            let commits_made = lock::commits_made(path);
            let mut connection = schema::connect(path)?;
            schema::upgrade(&mut connection, path)?;
            let (tables, mut saved) = Tables::read(connection)?;
            adopt(&mut saved.snapshot, blank)?;
            if commits_made > Some(tables.commits()) {
                return Err(Trouble::Behind(lock::path_of(path)));
            }
            Ok((Self::start(path, tables, lock)?, saved))
        })
    }

    /// Writes a game out as a new save, and opens that. Returns the name under which it kept what was there before.
    ///
    /// This is how a running game goes on when [its file has been lost](Trouble::needs_new_file): drop the old
    /// `SaveFile`, pass a fresh snapshot with every host row, and throw away the changes that it already holds.
    pub fn create(
        path: &Path,
        snapshot: &Snapshot,
        host_rows: &[HostRow],
    ) -> Result<(Self, Option<PathBuf>), SaveError> {
        with_path(path, || {
            let lock = Lock::take(path)?;
            let (draft, aside) = (write_draft(path, snapshot, host_rows)?, files::keep_aside(path)?);
            draft.replace()?;
            Ok((Self::start(path, Tables::check(schema::connect(path)?)?, lock)?, aside))
        })
    }

    fn start(path: &Path, mut tables: Tables, mut lock: Lock) -> Result<Self, Trouble> {
        let generation = match log::start(&tables.connection) {
            // Some other program is reading it, and can keep the old file.
            Err(Trouble::InUse) => {
                Draft::of(path)?.copy(&tables.connection)?.replace()?;
                tables.connection = schema::connect(path)?;
                log::start(&tables.connection)?
            }
            other => other?,
        };
        // By the time that it is closed, the files at the path may be another game's.
        tables.connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        lock.note(tables.commits(), generation)?;
        Ok(Self { path: path.into(), tables, generation, failed: false, identity: Identity::of(path)?, lock })
    }

    /// Reads and checks a save, which may be in use, without changing it.
    pub fn read(path: &Path) -> Result<Saved, SaveError> {
        with_path(path, || read(path))
    }

    /// Writes a snapshot as a save of its own. Whatever was there is replaced whole or not at all.
    pub fn write(path: &Path, snapshot: &Snapshot) -> Result<(), SaveError> {
        with_path(path, || Lock::take(path).and_then(|_lock| write_draft(path, snapshot, &[])?.replace()))
    }

    /// Copies a save, which may be in use, to a file that does not exist yet, and checks both.
    pub fn backup(path: &Path, to: &Path) -> Result<(), SaveError> {
        let copy = checked_copy(path, to)?;
        with_path(to, || copy.keep_new())
    }

    /// Likewise copies this save, even if it has moved with its folder.
    pub fn backup_to(&self, to: &Path) -> Result<(), SaveError> {
        let copy = checked_copy_of(&self.tables.connection, &self.path, to)?;
        with_path(to, || copy.keep_new())
    }

    /// Checks a backup, and copies it in place of a save that is not in use. Returns the name under which it kept that.
    pub fn restore(backup: &Path, path: &Path) -> Result<Option<PathBuf>, SaveError> {
        let copy = checked_copy(backup, path)?;
        with_path(path, || {
            let (_lock, aside) = (Lock::take(path)?, files::keep_aside(path)?);
            copy.replace().map(|()| aside)
        })
    }

    /// Writes all that a damaged save still holds to a file that does not exist yet, and says what was lost.
    pub fn salvage(path: &Path, to: &Path) -> Result<Salvaged, SaveError> {
        let (saved, report) = with_path(path, || salvage::salvage(path))?;
        with_path(to, || write_draft(to, &saved.snapshot, &saved.host_rows)?.keep_new().map(|()| report))
    }

    /// Renames a save, so that the next [`open`](Self::open) starts over. Returns its new name, if there was one.
    pub fn set_aside(path: &Path) -> Result<Option<PathBuf>, SaveError> {
        with_path(path, || {
            let (_lock, aside) = (Lock::take(path)?, files::keep_aside(path)?);
            files::remove(path)?;
            // This folds in the log of a crash, so that it is one file. A damaged save stays as it is.
            if let Some(aside) = aside.as_deref().filter(|aside| log::path_of(aside).exists()) {
                let _ = checked_copy(aside, aside).map(Draft::replace);
            }
            Ok(aside)
        })
    }

    /// Writes changes and new or changed host rows, all or none, and returns once they are on the disk, in the file
    /// that is at the save's path. After a failure it accepts nothing more, because what follows would build on what
    /// was lost.
    pub fn commit(&mut self, changes: Changes, host_rows: &[HostRow]) -> Result<(), SaveError> {
        let result = match std::mem::replace(&mut self.failed, true) {
            true => Err(std::io::Error::other("an earlier write failed").into()),
            false => self.write_commit(changes, host_rows),
        };
        self.failed = result.is_err();
        with_path(&self.path, || result)
    }

    fn write_commit(&mut self, changes: Changes, host_rows: &[HostRow]) -> Result<(), Trouble> {
        self.identity.check()?;
        self.tables.commit(changes, host_rows)?;
        self.identity.wrote_log()?;
        if self.tables.has_folded() || self.tables.commits().is_multiple_of(COMMITS_IN_A_LOG) {
            self.generation = log::renew(&self.tables.connection)?.unwrap_or(self.generation);
            self.identity.wrote_both()?;
        }
        self.lock.note(self.tables.commits(), self.generation)
    }

    /// Makes sure that the save has not been deleted, replaced or written to, as each commit does too, and makes its
    /// lock file again if that has gone. It is quick: call it a few times a second.
    pub fn check(&mut self) -> Result<(), SaveError> {
        let mut check = || {
            self.identity.check().and_then(|()| self.identity.check_index())?;
            match self.lock.keep()? {
                true => self.lock.note(self.tables.commits(), self.generation),
                false => Ok(()),
            }
        };
        check().map_err(|trouble| SaveError { path: self.path.clone(), trouble })
    }

    fn close(&mut self) -> Result<(), Trouble> {
        self.identity.check()?;
        self.tables.write_summary()?;
        match log::finish(&self.tables.connection) {
            // Some other program has it open, and can keep the old file.
            Err(Trouble::InUse) => Draft::of(&self.path)?.copy(&self.tables.connection)?.replace()?,
            other => other?,
        }
        #[cfg(unix)]
        self.identity.remove_log();
        self.lock.clear()
    }
}

/// After a clean stop the file is whole by itself, and may be swapped for a backup.
impl Drop for SaveFile {
    fn drop(&mut self) {
        if !self.failed {
            let _ = self.close();
        }
    }
}

fn read(path: &Path) -> Result<Saved, Trouble> {
    let mut connection = schema::connect_to_read(path)?;
    schema::upgrade_in_memory(&mut connection)?;
    Ok(Tables::read(connection)?.1)
}

/// Refuses the save of another world. One that was salvaged may not know its own.
fn adopt(Snapshot { header, .. }: &mut Snapshot, blank: &Snapshot) -> Result<(), Trouble> {
    match std::mem::replace(&mut header.world, blank.header.world.clone()) {
        saved if saved.is_empty() || saved == header.world => Ok(()),
        saved => Err(Trouble::OtherWorld(saved, header.world.clone())),
    }
}

fn write_draft(path: &Path, snapshot: &Snapshot, host_rows: &[HostRow]) -> Result<Draft, Trouble> {
    let draft = Draft::of(path)?;
    Tables::fill(schema::create(draft.path())?, snapshot, host_rows).map(|()| draft)
}

fn checked_copy(path: &Path, to: &Path) -> Result<Draft, SaveError> {
    checked_copy_of(&with_path(path, || schema::connect_to_read(path))?, path, to)
}

fn checked_copy_of(connection: &Connection, path: &Path, to: &Path) -> Result<Draft, SaveError> {
    let draft = with_path(to, || Draft::of(to))?;
    // What is wrong with the copy was wrong with the original.
    with_path(path, || {
        schema::check_pages(connection)?;
        let draft = draft.copy(connection)?;
        let mut copy = schema::connect(draft.path())?;
        schema::upgrade_in_memory(&mut copy)?;
        Tables::check(copy)?.write_summary().map(|()| draft)
    })
}

fn with_path<T>(path: &Path, body: impl FnOnce() -> Result<T, Trouble>) -> Result<T, SaveError> {
    body().map_err(|trouble| SaveError { path: path.into(), trouble })
}
