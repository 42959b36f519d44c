//! The save file: one SQLite database.

mod files;
mod rows;
mod schema;
mod tables;
mod trouble;

use std::path::{Path, PathBuf};

use rusqlite::Connection;
use serde::{Deserialize, Serialize};

pub use trouble::{SaveError, Trouble};

use super::{Changes, Snapshot};
use crate::Role;
use tables::Tables;

/// What a player logs in with. It is kept beside the world, and is in no snapshot.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Account {
    /// The player's name.
    pub name: String,
    /// A hash of the password.
    pub hash: String,
    /// What the player is given when they log in.
    pub role: Role,
}

/// What a save file holds.
#[derive(Debug)]
pub struct Saved {
    /// The game.
    pub snapshot: Snapshot,
    /// In the order that they were made.
    pub accounts: Vec<Account>,
}

/// An open save, which no other process can open. It starts no thread: call it from one that may wait for the disk.
pub struct SaveFile {
    path: PathBuf,
    tables: Tables,
    failed: bool,
    /// Dropped last.
    lock: files::Lock,
}

impl SaveFile {
    /// Opens and checks the save of `blank`'s world, first making it from `blank` if there is none.
    pub fn open(path: &Path, blank: &Snapshot) -> Result<(Self, Saved), SaveError> {
        naming(path, || {
            let mut lock = files::Lock::take(path)?;
            if !path.try_exists()? {
                write_new(path, blank)?;
                lock.clear()?;
            }
            let (tables, saved) = load(path, |connection| schema::upgrade(connection, path))?;
            if saved.snapshot.header.world != blank.header.world {
                return Err(Trouble::OtherWorld(saved.snapshot.header.world, blank.header.world.clone()));
            }
            if lock.commits() > tables.commits() {
                return Err(Trouble::Behind(lock.path().into()));
            }
            schema::start_writing(&tables.connection)?;
            Ok((Self { path: path.into(), tables, failed: false, lock }, saved))
        })
    }

    /// Reads and checks a save, which may be in use, without changing it.
    pub fn read(path: &Path) -> Result<Saved, SaveError> {
        naming(path, || Ok(load(path, schema::upgrade_in_memory)?.1))
    }

    /// Writes a snapshot as a save of its own. Whatever was there is replaced whole or not at all.
    pub fn write(path: &Path, snapshot: &Snapshot) -> Result<(), SaveError> {
        naming(path, || files::Lock::take(path).and_then(|_lock| write_new(path, snapshot)))
    }

    /// Copies a save, which may be in use, to a file that does not exist yet, and checks the copy.
    pub fn backup(path: &Path, to: &Path) -> Result<(), SaveError> {
        let connection = naming(path, || schema::connect(path))?;
        let copy = naming(to, || files::beside(to))?;
        // What is wrong with the copy was wrong with the original.
        naming(path, || {
            files::copy(&connection, &copy)?;
            load(&copy, schema::upgrade_in_memory)?.0.write_summary()
        })?;
        naming(to, || files::keep_new(copy, to))
    }

    /// Renames a save, so that the next [`open`](Self::open) starts over. Returns its new name, if there was one.
    pub fn set_aside(path: &Path) -> Result<Option<PathBuf>, SaveError> {
        naming(path, || {
            let _lock = files::Lock::take(path)?;
            // This folds in the log of a crash, so that the backup is one file. A damaged save is moved as it is.
            let _ = load(path, |_| Ok(())).and_then(|(tables, _)| schema::start_writing(&tables.connection));
            files::set_aside(path)
        })
    }

    /// Writes changes and new or changed accounts, all or none, and returns once they are on the disk.
    /// After a failure it accepts nothing more, because what follows would build on what was lost.
    pub fn commit(&mut self, changes: Changes, accounts: &[Account]) -> Result<(), SaveError> {
        let result = match std::mem::replace(&mut self.failed, true) {
            true => Err(std::io::Error::other("an earlier write failed").into()),
            false => self.write_commit(changes, accounts),
        };
        self.failed = result.is_err();
        naming(&self.path, || result)
    }

    fn write_commit(&mut self, changes: Changes, accounts: &[Account]) -> Result<(), Trouble> {
        self.tables.commit(changes, accounts)?;
        // SQLite goes on writing to a file that has been deleted.
        if !self.path.try_exists()? {
            return Err(Trouble::Gone);
        }
        self.lock.note(self.tables.commits())
    }
}

/// After a clean stop the file is whole by itself, and may be swapped for a backup.
impl Drop for SaveFile {
    fn drop(&mut self) {
        if !self.failed {
            let _ = self.tables.write_summary().and_then(|()| self.lock.clear());
        }
    }
}

fn load(
    path: &Path,
    upgrade: impl FnOnce(&mut Connection) -> Result<(), Trouble>,
) -> Result<(Tables, Saved), Trouble> {
    let mut connection = schema::connect(path)?;
    upgrade(&mut connection)?;
    Tables::read(connection)
}

fn write_new(path: &Path, snapshot: &Snapshot) -> Result<(), Trouble> {
    files::replace(path, |new| Tables::fill(schema::create(new)?, snapshot))
}

fn naming<T>(path: &Path, body: impl FnOnce() -> Result<T, Trouble>) -> Result<T, SaveError> {
    body().map_err(|trouble| SaveError { path: path.into(), trouble })
}
