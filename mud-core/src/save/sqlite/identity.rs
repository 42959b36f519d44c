//! Tells whether the files at a save's path are still the ones that are open, as they were last left.
//!
//! SQLite goes on writing to a file that has been deleted, swapped or copied over.

use std::fs::{File, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use super::files::{folder_of, if_there};
use super::{Trouble, log};

/// Drop it after the connection, since closing any handle to a file drops SQLite's locks on it.
pub struct Identity {
    save: Held,
    log: Held,
    index: Held,
    /// The one that the log is in, wherever that is moved to.
    #[cfg(unix)]
    folder: File,
}

struct Held {
    path: PathBuf,
    file: File,
    seen: Metadata,
}

impl Identity {
    /// Also locks the log.
    pub fn of(save: &Path) -> Result<Self, Trouble> {
        let identity = Self {
            save: Held::open(save.into())?,
            log: Held::open(log::path_of(save))?,
            index: Held::open(log::index_of(save))?,
            #[cfg(unix)]
            folder: File::open(folder_of(&log::path_of(save)))?,
        };
        // Elsewhere a lock would shut out SQLite itself.
        if cfg!(unix) {
            identity.log.file.lock()?;
        }
        Ok(identity)
    }

    /// Before a write: nobody else has written.
    pub fn check(&self) -> Result<(), Trouble> {
        [&self.save, &self.log].into_iter().try_for_each(Held::check)
    }

    /// Other programs could not read the save safely without the index.
    pub fn check_index(&self) -> Result<(), Trouble> {
        self.index.metadata().map(drop)
    }

    /// After a write to the log: it went where the next start will look.
    pub fn wrote_log(&mut self) -> Result<(), Trouble> {
        self.log.seen = self.log.metadata()?;
        self.save.check()
    }

    pub fn wrote_both(&mut self) -> Result<(), Trouble> {
        self.save.seen = self.save.metadata()?;
        self.wrote_log()
    }

    /// Once the save is whole by itself. SQLite misses the log if the folder has been moved.
    #[cfg(unix)]
    pub fn remove_log(&self) {
        for name in [&self.log, &self.index].into_iter().filter_map(|held| held.path.file_name()) {
            let _ = rustix::fs::unlinkat(&self.folder, name, rustix::fs::AtFlags::empty());
        }
    }
}

impl Held {
    fn open(path: PathBuf) -> io::Result<Self> {
        let file = File::open(&path)?;
        Ok(Self { path: std::path::absolute(path)?, seen: file.metadata()?, file })
    }

    fn metadata(&self) -> Result<Metadata, Trouble> {
        match found(&self.file, &self.path)? {
            None => Err(Trouble::Gone),
            Some(now) if !is_same_file(&now, &self.seen) => Err(Trouble::Replaced),
            Some(now) => Ok(now),
        }
    }

    fn check(&self) -> Result<(), Trouble> {
        let stamp = |file: &Metadata| (file.len(), file.modified().ok());
        (stamp(&self.metadata()?) == stamp(&self.seen)).then_some(()).ok_or(Trouble::Replaced)
    }
}

pub fn is_at(file: &File, path: &Path) -> io::Result<bool> {
    let held = file.metadata()?;
    Ok(found(file, path)?.is_some_and(|now| is_same_file(&now, &held)))
}

/// What is at the path. A file that has moved with its whole folder still counts, until another folder takes its place.
fn found(file: &File, path: &Path) -> io::Result<Option<Metadata>> {
    match if_there(path.metadata())? {
        None if !folder_of(path).exists() => Ok(Some(file.metadata()?).filter(has_a_name)),
        other => Ok(other),
    }
}

#[cfg(unix)]
fn is_same_file(one: &Metadata, other: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    (one.dev(), one.ino()) == (other.dev(), other.ino())
}

#[cfg(unix)]
fn has_a_name(file: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(file) > 0
}

/// Windows lets nobody delete or replace a file that SQLite has open.
#[cfg(not(unix))]
fn is_same_file(_: &Metadata, _: &Metadata) -> bool {
    true
}

#[cfg(not(unix))]
fn has_a_name(_: &Metadata) -> bool {
    true
}
