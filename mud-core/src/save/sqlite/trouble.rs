//! What can be wrong with a save.

use std::path::PathBuf;

use crate::base::Str;

/// Why a save could not be used. The file is as it was.
#[derive(Debug, thiserror::Error)]
#[error("the save {} {trouble}", path.display())]
pub struct SaveError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong.
    pub trouble: Trouble,
}

/// What is wrong with a save.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Trouble {
    /// Another process has it open.
    #[error("is in use by another process")]
    InUse,
    /// It is some other kind of file.
    #[error("is not a mud save, or its start is damaged")]
    NotASave,
    /// It is not as it was written.
    #[error("is damaged, cut short or edited by hand: {0}")]
    Damaged(String),
    /// It lacks commits that were acknowledged before the game was last killed. The path is the lock's.
    #[error("lacks its latest changes: its -wal file is missing or damaged; to go on without them, delete {}", .0.display())]
    Behind(PathBuf),
    /// It was deleted or moved while the game ran.
    #[error("is no longer there")]
    Gone,
    /// While the game ran, another file was put in its place, or another program wrote to it.
    #[error("was replaced or written to by something else")]
    Replaced,
    /// It was to be a new file.
    #[error("already exists; choose another name")]
    Exists,
    /// A later release wrote it.
    #[error("has format {0}, which is newer than this program; upgrade mud to open it")]
    NewerFormat(u32),
    /// It belongs to the first of these worlds, not the second.
    #[error(
        "belongs to another world: \"{0}\", not \"{1}\"; if the world was only renamed, put id = \"{0}\" in its world.toml"
    )]
    OtherWorld(Str, Str),
    /// The system refused.
    #[error("cannot be used: {0}")]
    Io(#[from] std::io::Error),
    /// SQLite failed, as it does when the disk is full.
    #[error("cannot be used: {0}")]
    Sqlite(rusqlite::Error),
}

impl Trouble {
    /// Whether the file is not as it was written, so that a backup or [`salvage`](super::SaveFile::salvage) would help.
    pub fn is_damage(&self) -> bool {
        matches!(self, Self::NotASave | Self::Damaged(_) | Self::Behind(_))
    }

    /// Whether a commit failed for the file's sake, not the disk's. [`create`](super::SaveFile::create) then saves the game.
    pub fn needs_new_file(&self) -> bool {
        self.is_damage() || matches!(self, Self::Gone | Self::Replaced | Self::InUse)
    }
}

impl From<rusqlite::Error> for Trouble {
    fn from(error: rusqlite::Error) -> Self {
        use rusqlite::ErrorCode::{DatabaseBusy, DatabaseCorrupt, NotADatabase};
        match error.sqlite_error_code() {
            Some(DatabaseCorrupt) => Self::Damaged(error.to_string()),
            Some(NotADatabase) => Self::NotASave,
            Some(DatabaseBusy) => Self::InUse,
            // SQLite has no code of its own for a wrong schema format in the header.
            _ if error.to_string().starts_with("unsupported file format") => Self::Damaged(error.to_string()),
            _ => Self::Sqlite(error),
        }
    }
}
