//! Locking, replacing and copying, so that a crash at any moment leaves a whole save.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read};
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

/// The lock is a file of its own, because locking the database would shut out `backup`.
pub fn lock(path: &Path) -> Result<File, Trouble> {
    let file = File::options().create(true).append(true).open(with_suffix(path, "-lock"))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(Trouble::InUse),
        Err(TryLockError::Error(error)) => Err(error.into()),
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
