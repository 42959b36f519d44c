//! Locking, replacing and copying, so that a crash at any moment leaves a whole save.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use rusqlite::Connection;
use tempfile::TempPath;

use super::Trouble;

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    // SQLite follows links too.
    let mut name = path.canonicalize().unwrap_or_else(|_| path.into()).into_os_string();
    name.push(suffix);
    name.into()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// SQLite's write-ahead log, which holds the latest commits until a clean stop.
pub fn log_of(path: &Path) -> PathBuf {
    with_suffix(path, "-wal")
}

pub fn starts_like_a_database(path: &Path) -> io::Result<bool> {
    let mut start = Vec::new();
    File::open(path)?.take(6).read_to_end(&mut start)?;
    Ok(b"SQLite".starts_with(&start))
}

/// A file of its own, because locking the database would shut out `backup`.
///
/// It also holds the number of the last commit. SQLite takes a damaged or missing log for the end of the commits,
/// and without that number nobody would know that there had been more.
pub struct Lock(File, PathBuf);

impl Lock {
    pub fn take(save: &Path) -> Result<Self, Trouble> {
        let path = with_suffix(save, "-lock");
        let file = File::options().create(true).truncate(false).read(true).write(true).open(&path)?;
        match file.try_lock() {
            Ok(()) => Ok(Self(file, path)),
            Err(TryLockError::WouldBlock) => Err(Trouble::InUse),
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }

    pub fn path(&self) -> &Path {
        &self.1
    }

    pub fn commits(&mut self) -> u64 {
        let mut bytes = [0; 8];
        self.0.rewind().and_then(|()| self.0.read_exact(&mut bytes)).map_or(0, |()| u64::from_le_bytes(bytes))
    }

    /// It is not synced: after a power cut it may be behind the save, but never ahead.
    pub fn note(&mut self, commits: u64) -> Result<(), Trouble> {
        Ok(self.0.rewind().and_then(|()| self.0.write_all(&commits.to_le_bytes()))?)
    }

    pub fn clear(&mut self) -> Result<(), Trouble> {
        Ok(self.0.set_len(0).and_then(|()| self.0.sync_all())?)
    }
}

/// An empty file, which only its owner can read, that can be renamed to `path`.
pub fn beside(path: &Path) -> Result<TempPath, Trouble> {
    Ok(tempfile::Builder::new().prefix(".mud").tempfile_in(folder_of(path))?.into_temp_path())
}

pub fn replace(path: &Path, write: impl FnOnce(&Path) -> Result<(), Trouble>) -> Result<(), Trouble> {
    let new = beside(path)?;
    write(&new)?;
    // SQLite would apply an older save's log to the new one.
    if log_of(path).exists() {
        fs::rename(log_of(path), with_suffix(path, "-wal.orphan"))?;
    }
    durably(new, path, |new| new.persist(path))
}

pub fn keep_new(new: TempPath, path: &Path) -> Result<(), Trouble> {
    durably(new, path, |new| new.persist_noclobber(path))
}

fn durably(
    new: TempPath,
    path: &Path,
    rename: impl FnOnce(TempPath) -> Result<(), tempfile::PathPersistError>,
) -> Result<(), Trouble> {
    File::options().write(true).open(&new)?.sync_all()?;
    rename(new).map_err(|error| error.error)?;
    if cfg!(unix) {
        File::open(folder_of(path))?.sync_all()?;
    }
    Ok(())
}

/// Copies one moment of a database into an empty file.
pub fn copy(connection: &Connection, to: &Path) -> Result<(), Trouble> {
    connection.execute("VACUUM INTO ?1", [std::path::absolute(to)?.to_string_lossy()])?;
    Ok(())
}

pub fn keep_copy(connection: &Connection, path: &Path) -> Result<(), Trouble> {
    let new = beside(path)?;
    copy(connection, &new)?;
    keep_new(new, &unused_backup_name(path))
}

pub fn set_aside(path: &Path) -> Result<Option<PathBuf>, Trouble> {
    if !path.try_exists()? {
        return Ok(None);
    }
    let (backup, log) = (unused_backup_name(path), log_of(path));
    // Copied before and removed after, so that the save is never parted from its log.
    let has_log = log.exists() && fs::copy(&log, log_of(&backup)).map(|_| true)?;
    fs::rename(path.canonicalize()?, &backup)?;
    if has_log {
        fs::remove_file(log)?;
    }
    Ok(Some(backup))
}

fn unused_backup_name(path: &Path) -> PathBuf {
    (1..)
        .map(|number| with_suffix(path, &format!(".{number}.bak")))
        .find(|name| !name.exists())
        .unwrap_or_default()
}
