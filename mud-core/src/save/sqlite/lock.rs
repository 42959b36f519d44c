//! The lock that keeps a second game out of a save.

use std::fs::{File, TryLockError};
use std::io::{ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};

use super::{Trouble, files, identity, log};

/// A file of its own, because locking the database would shut out `backup`.
///
/// It also holds the number and generation of the last commit. SQLite takes a damaged or missing log for the end of
/// the commits, and without that number nobody would know that there had been more.
pub struct Lock(File, PathBuf);

impl Lock {
    pub fn take(save: &Path) -> Result<Self, Trouble> {
        // The log is locked too, in case this file has been deleted.
        match log::is_in_use(save) {
            true => Err(Trouble::InUse),
            false => Self::at(std::path::absolute(path_of(save))?),
        }
    }

    fn at(path: PathBuf) -> Result<Self, Trouble> {
        let file = File::options().create(true).truncate(false).read(true).write(true).open(&path)?;
        match file.try_lock() {
            Ok(()) => Ok(Self(file, path)),
            Err(TryLockError::WouldBlock) => Err(Trouble::InUse),
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }

    /// Takes it anew if its file has been deleted or replaced, and says whether it did.
    pub fn keep(&mut self) -> Result<bool, Trouble> {
        if identity::is_at(&self.0, &self.1)? {
            return Ok(false);
        }
        match Self::at(self.1.clone()) {
            // The folder has been moved. The lock on the log still keeps others out.
            Err(Trouble::Io(error)) if error.kind() == ErrorKind::NotFound => Ok(false),
            other => other.map(|lock| *self = lock).map(|()| true),
        }
    }

    /// It is not synced: after a power cut it may be behind the save, but never ahead.
    pub fn note(&mut self, commits: u64, generation: i32) -> Result<(), Trouble> {
        let bytes = [&commits.to_le_bytes()[..], &generation.to_le_bytes()].concat();
        Ok(self.0.rewind().and_then(|()| self.0.write_all(&bytes))?)
    }

    pub fn clear(&mut self) -> Result<(), Trouble> {
        Ok(self.0.set_len(0)?)
    }
}

pub fn path_of(save: &Path) -> PathBuf {
    files::with_suffix(save, "-lock")
}

/// How many commits the last game made to this very file before it was killed.
pub fn commits_made(save: &Path) -> Option<u64> {
    let bytes = log::start_of(&File::open(path_of(save)).ok()?).ok()?;
    let (commits, rest) = bytes.split_first_chunk()?;
    let generation = rest.first_chunk().copied().map(i32::from_le_bytes);
    log::is_under(save, generation).ok()??.then_some(u64::from_le_bytes(*commits))
}
