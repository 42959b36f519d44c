//! SQLite's write-ahead log, and how to tell which file it belongs to.
//!
//! SQLite applies any log to whatever file lies beside it, which would undo or wreck a backup that was copied over a
//! crashed game. So a save that no game is writing is not in write-ahead mode, and then no log belongs to it. While
//! one is writing, each log begins by raising the file's *generation*, which is kept as SQLite's schema version. A log
//! belongs to a file of the generation before its own or, once it has been copied in, of its own.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::Connection;

use super::Trouble;
use super::files::{if_there, with_suffix};

/// The sizes of the log's header, and of the header before each page in it.
pub const HEADER: usize = 32;
pub const FRAME_HEADER: usize = 24;
/// How long to wait for another program to let go of the database.
pub const BUSY_TIMEOUT: Duration = Duration::from_secs(1);

pub fn path_of(save: &Path) -> PathBuf {
    with_suffix(save, "-wal")
}

/// SQLite's index of the log.
pub fn index_of(save: &Path) -> PathBuf {
    with_suffix(save, "-shm")
}

/// Whether commits of this generation, or of an unknown one, were made on top of this file. `None` if it does not
/// start as a database does.
///
/// Closing any handle to a file drops SQLite's locks on it, so this is not for a save that this process is writing.
pub fn is_under(save: &Path, generation: Option<i32>) -> io::Result<Option<bool>> {
    let page = start_of(&File::open(save)?)?;
    Ok(generation_of(&page).map(|own| {
        // It was closed cleanly, or has never been written to by a game.
        let is_whole = page[18..20] == [1, 1];
        !is_whole && generation.is_none_or(|later| matches!(later.wrapping_sub(own), 0 | 1))
    }))
}

fn generation_of(first_page: &[u8]) -> Option<i32> {
    let generation = i32::from_be_bytes(*first_page.get(40..)?.first_chunk()?);
    first_page.starts_with(b"SQLite format 3\0").then_some(generation)
}

pub fn start_of(file: &File) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    file.take(100).read_to_end(&mut start)?;
    Ok(start)
}

/// Whether there is a log, and it was written over this very file. In doubt, it was.
pub fn belongs_to(save: &Path) -> io::Result<bool> {
    let Some(log) = if_there(File::open(path_of(save)))? else { return Ok(false) };
    if is_held(&log) {
        return Ok(true);
    }
    let generation = start_of(&log)?.get(HEADER + FRAME_HEADER..).and_then(generation_of);
    Ok(is_under(save, generation)?.unwrap_or(true))
}

/// Whether a running game has the log, which it locks.
pub fn is_in_use(save: &Path) -> bool {
    File::open(path_of(save)).is_ok_and(|log| is_held(&log))
}

fn is_held(log: &File) -> bool {
    matches!(
        log.try_lock_shared().and_then(|()| log.unlock().map_err(TryLockError::Error)),
        Err(TryLockError::WouldBlock)
    )
}

pub fn remove(save: &Path) -> io::Result<()> {
    [path_of(save), index_of(save)].iter().try_for_each(|path| if_there(fs::remove_file(path)).map(drop))
}

/// Puts a database into write-ahead mode, and returns its log's generation.
pub fn start(connection: &Connection) -> Result<i32, Trouble> {
    let is_whole =
        connection.pragma_query_value(None, "journal_mode", |row| row.get::<_, String>(0))? != "wal";
    connection.execute_batch(
        "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA wal_autocheckpoint = 0; PRAGMA journal_size_limit = 8000000",
    )?;
    if is_whole {
        // Changing the mode writes a few bytes of one sector, which needs no journal.
        connection.execute_batch("PRAGMA journal_mode = MEMORY; PRAGMA journal_mode = WAL")?;
        return raise_generation(connection);
    }
    // Twice, so that the new log does not fit a copy of the file as it was found.
    renew(connection)?;
    renew(connection)?.ok_or(Trouble::InUse)
}

/// Copies the log into the file and begins the next, unless someone is reading it. Returns the new generation.
pub fn renew(connection: &Connection) -> Result<Option<i32>, Trouble> {
    connection.busy_timeout(Duration::ZERO)?;
    let is_read = connection.query_row("PRAGMA wal_checkpoint(RESTART)", [], |row| row.get::<_, bool>(0));
    connection.busy_timeout(BUSY_TIMEOUT)?;
    (!is_read?).then(|| raise_generation(connection)).transpose()
}

fn raise_generation(connection: &Connection) -> Result<i32, Trouble> {
    let next =
        connection.pragma_query_value(None, "schema_version", |row| row.get::<_, i32>(0))?.wrapping_add(1);
    connection.pragma_update(None, "schema_version", next)?;
    Ok(next)
}

/// Copies the log into the file, and marks that as whole. It is in use if anyone else has it open.
pub fn finish(connection: &Connection) -> Result<(), Trouble> {
    connection.busy_timeout(Duration::ZERO)?;
    Ok(connection.execute_batch("PRAGMA journal_mode = MEMORY")?)
}
