//! The save file: one SQLite database.
//!
//! Rewriting an entity's row costs more than most commands do. So a commit appends one row to a journal, and
//! now and then the journal is folded into the entities' rows.

mod files;
mod rows;
mod schema;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::{Change, Changes, Header, Record, Snapshot};
use crate::text::fold;
use crate::{Entity, Role, Str};
use rows::{Rows, Tally};

/// The size that the journal may reach before it is folded.
const FOLD_BYTES: usize = 256 << 10;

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
    #[error("is damaged, cut short or edited by hand: {0}; restore it from a backup")]
    Damaged(String),
    /// It lacks commits that were acknowledged before the game was last killed. The path is the lock's.
    #[error("lacks its latest changes: its -wal file is missing or damaged, or it has been replaced; to go on without them, delete {}", .0.display())]
    Behind(PathBuf),
    /// It was deleted or moved while the game ran.
    #[error("is no longer there")]
    Gone,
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

/// The one row that vouches for all the others, so that a missing or outdated row is noticed.
#[derive(Clone, Serialize, Deserialize)]
struct Summary {
    header: Header,
    commits: u64,
    records: Tally,
    journal: Tally,
    accounts: Tally,
}

/// An open save, which no other process can open. It starts no thread: call it from one that may wait for the disk.
pub struct SaveFile {
    path: PathBuf,
    connection: Connection,
    summary: Summary,
    /// What the journal holds.
    unfolded: Vec<Change>,
    unfolded_bytes: usize,
    /// Rises to the size of the largest record, so that rewriting it never costs more than the journal did.
    fold_bytes: usize,
    account_rows: HashMap<String, u64>,
    failed: bool,
    /// Dropped last.
    lock: Option<files::Lock>,
}

impl SaveFile {
    /// Opens and checks the save of `blank`'s world, first making it from `blank` if there is none.
    pub fn open(path: &Path, blank: &Snapshot) -> Result<(Self, Saved), SaveError> {
        naming(path, || {
            let mut lock = files::Lock::take(path)?;
            if !path.try_exists()? {
                Self::write_new(path, blank)?;
                lock.clear()?;
            }
            let (mut file, saved) = Self::load(path, |connection| schema::upgrade(connection, path))?;
            if saved.snapshot.header.world != blank.header.world {
                return Err(Trouble::OtherWorld(saved.snapshot.header.world, blank.header.world.clone()));
            }
            if lock.commits() > file.summary.commits {
                return Err(Trouble::Behind(lock.path().into()));
            }
            schema::start_writing(&file.connection)?;
            file.lock = Some(lock);
            Ok((file, saved))
        })
    }

    /// Reads and checks a save, which may be in use, without changing it.
    pub fn read(path: &Path) -> Result<Saved, SaveError> {
        naming(path, || Ok(Self::load(path, schema::upgrade_in_memory)?.1))
    }

    /// Writes a snapshot as a save of its own. Whatever was there is replaced whole or not at all.
    pub fn write(path: &Path, snapshot: &Snapshot) -> Result<(), SaveError> {
        naming(path, || files::Lock::take(path).and_then(|_lock| Self::write_new(path, snapshot)))
    }

    /// Copies a save, which may be in use, to a file that does not exist yet, and checks the copy.
    pub fn backup(path: &Path, to: &Path) -> Result<(), SaveError> {
        let connection = naming(path, || schema::connect(path))?;
        let copy = naming(to, || files::beside(to))?;
        // What is wrong with the copy was wrong with the original.
        naming(path, || {
            files::copy(&connection, &copy).and_then(|()| Self::load(&copy, schema::upgrade_in_memory))
        })?;
        naming(to, || files::keep_new(copy, to))
    }

    /// Renames a save, so that the next [`open`](Self::open) starts over. Returns its new name, if there was one.
    pub fn set_aside(path: &Path) -> Result<Option<PathBuf>, SaveError> {
        naming(path, || {
            let _lock = files::Lock::take(path)?;
            // This folds in the log of a crash, so that the backup is one file. A damaged save is moved as it is.
            let _ =
                Self::load(path, |_| Ok(())).and_then(|(file, _)| schema::start_writing(&file.connection));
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

    fn write_commit(
        &mut self,
        Changes { header, changes }: Changes,
        accounts: &[Account],
    ) -> Result<(), Trouble> {
        self.connection.prepare_cached("BEGIN IMMEDIATE")?.execute([])?;
        self.summary.header = header;
        self.summary.commits += 1;
        if !changes.is_empty() {
            let entry = rows::encode(&changes)?;
            self.unfolded.extend(changes);
            self.unfolded_bytes += entry.len();
            if self.unfolded_bytes > self.fold_bytes {
                self.fold()?;
            } else {
                let journal = &mut self.summary.journal;
                Rows::JOURNAL.put(&self.connection, journal.count + 1, entry, journal)?;
            }
        }
        for account in accounts {
            let tally = &mut self.summary.accounts;
            let row = *self.account_rows.entry(fold(&account.name).into_owned()).or_insert(tally.count + 1);
            Rows::ACCOUNTS.take::<Account>(&self.connection, row, tally)?;
            Rows::ACCOUNTS.put(&self.connection, row, rows::encode(account)?, tally)?;
        }
        Rows::SUMMARY.put(&self.connection, 1, rows::encode(&self.summary)?, &mut Tally::default())?;
        self.connection.prepare_cached("COMMIT")?.execute([])?;
        // SQLite goes on writing to a file that has been deleted.
        if !self.path.try_exists()? {
            return Err(Trouble::Gone);
        }
        self.lock.as_mut().map_or(Ok(()), |lock| lock.note(self.summary.commits))
    }

    fn fold(&mut self) -> Result<(), Trouble> {
        let (mut records, mut touched) = (BTreeMap::new(), HashMap::default());
        let tally = &mut self.summary.records;
        for change in std::mem::take(&mut self.unfolded) {
            let entity = change.entity();
            if touched.insert(entity, ()).is_none() {
                records.extend(
                    Rows::RECORDS.take(&self.connection, entity.id(), tally)?.map(|record| (entity, record)),
                );
            }
            change.apply(&mut records);
        }
        (self.unfolded_bytes, self.fold_bytes) = (0, FOLD_BYTES);
        for (entity, record) in &records {
            let data = rows::encode(record)?;
            self.fold_bytes = self.fold_bytes.max(data.len());
            Rows::RECORDS.put(&self.connection, entity.id(), data, tally)?;
        }
        for entity in touched.keys().filter(|entity| !records.contains_key(entity)) {
            Rows::RECORDS.delete(&self.connection, entity.id())?;
        }
        self.summary.journal = Tally::default();
        Ok(self.connection.execute_batch("DELETE FROM journal")?)
    }

    fn load(
        path: &Path,
        upgrade: impl FnOnce(&mut Connection) -> Result<(), Trouble>,
    ) -> Result<(Self, Saved), Trouble> {
        let mut connection = schema::connect(path)?;
        upgrade(&mut connection)?;
        let reading = connection.transaction()?;
        schema::check(&reading)?;
        let summary: Option<Summary> = Rows::SUMMARY.take(&reading, 1, &mut Tally::default())?;
        let summary = summary.ok_or_else(|| Trouble::Damaged("its summary is missing".into()))?;
        let (records, _) = Rows::RECORDS.all::<Record>(&reading, summary.records)?;
        let (journal, unfolded_bytes) = Rows::JOURNAL.all::<Vec<Change>>(&reading, summary.journal)?;
        let (accounts, _) = Rows::ACCOUNTS.all::<Account>(&reading, summary.accounts)?;
        drop(reading);

        let records = records.into_iter().filter_map(|(id, record)| Some((Entity::from_id(id)?, record)));
        let mut snapshot = Snapshot::new(summary.header.clone(), records.collect());
        let unfolded: Vec<_> = journal.into_iter().flat_map(|(_, changes)| changes).collect();
        snapshot.apply(Changes { header: summary.header.clone(), changes: unfolded.clone() });
        let account_rows =
            accounts.iter().map(|(row, account)| (fold(&account.name).into_owned(), *row)).collect();
        let accounts = accounts.into_iter().map(|(_, account)| account).collect();
        let (path, fold_bytes) = (path.into(), FOLD_BYTES);
        let file = Self {
            path,
            connection,
            summary,
            unfolded,
            unfolded_bytes,
            fold_bytes,
            account_rows,
            failed: false,
            lock: None,
        };
        Ok((file, Saved { snapshot, accounts }))
    }

    fn write_new(path: &Path, snapshot: &Snapshot) -> Result<(), Trouble> {
        files::replace(path, |new| {
            let mut connection = schema::create(new)?;
            let writing = connection.transaction()?;
            let (header, none) = (snapshot.header.clone(), Tally::default());
            let mut summary = Summary { header, commits: 0, records: none, journal: none, accounts: none };
            for (entity, record) in &snapshot.records {
                Rows::RECORDS.put(&writing, entity.id(), rows::encode(record)?, &mut summary.records)?;
            }
            Rows::SUMMARY.put(&writing, 1, rows::encode(&summary)?, &mut Tally::default())?;
            Ok(writing.commit()?)
        })
    }
}

/// After a clean stop the file is whole by itself, and may be swapped for a backup.
impl Drop for SaveFile {
    fn drop(&mut self) {
        if let Some(lock) = self.lock.as_mut().filter(|_| !self.failed) {
            let _ = lock.clear();
        }
    }
}

fn naming<T>(path: &Path, body: impl FnOnce() -> Result<T, Trouble>) -> Result<T, SaveError> {
    body().map_err(|trouble| SaveError { path: path.into(), trouble })
}

impl From<rusqlite::Error> for Trouble {
    fn from(error: rusqlite::Error) -> Self {
        use rusqlite::ErrorCode::{DatabaseBusy, DatabaseCorrupt, NotADatabase};
        match error.sqlite_error_code() {
            Some(DatabaseCorrupt) => Self::Damaged(error.to_string()),
            Some(NotADatabase) => Self::NotASave,
            Some(DatabaseBusy) => Self::InUse,
            _ => Self::Sqlite(error),
        }
    }
}
