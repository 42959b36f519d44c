//! What goes into the four tables, and when.
//!
//! Rewriting an entity's record costs more than most commands do. So a commit appends one row to a journal, and
//! now and then the journal is folded into the records.

use std::collections::BTreeMap;

use foldhash::HashMap;
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::rows::{self, Decode, Rows, Tally};
use super::{HostRow, Saved, Trouble, schema};
use crate::base::{Entity, fold};
use crate::save::{Changes, Snapshot};
use crate::world::{Change, Header, Record};

/// The size that the journal may reach before it is folded.
const FOLD_BYTES: usize = 256 << 10;
/// How many neighbouring ids share a row. A row costs several times what a record in it does.
pub const IDS_IN_A_ROW: u64 = 16;

pub fn row_of(entity: Entity) -> u64 {
    entity.id() / IDS_IN_A_ROW
}

/// The one row that vouches for the others, so that a missing or outdated row is noticed.
///
/// A usual commit leaves it alone, which halves what is written. The journal's later rows are then known by their
/// ids, which are the numbers of their commits, and the last of them by the lock.
#[derive(Serialize, Deserialize)]
pub struct Summary {
    pub header: Header,
    pub commits: u64,
    pub records: Tally,
    pub journal: Tally,
    pub host_rows: Tally,
}

pub struct Tables {
    pub connection: Connection,
    /// As of the last commit.
    summary: Summary,
    /// What the journal holds.
    unfolded: Vec<Change>,
    unfolded_bytes: usize,
    /// Rises to the size of the largest row, so that rewriting it never costs more than the journal did.
    fold_bytes: usize,
    host_row_ids: HashMap<String, u64>,
}

impl Tables {
    /// Writes a game into empty tables. Of two host rows with one key, the later counts.
    pub fn fill(connection: Connection, snapshot: &Snapshot, host_rows: &[HostRow]) -> Result<(), Trouble> {
        let (header, none) = (snapshot.header.clone(), Tally::default());
        let mut summary = Summary { header, commits: 0, records: none, journal: none, host_rows: none };
        connection.execute_batch("BEGIN")?;
        let records = Vec::from_iter(&snapshot.records);
        for row in records.chunk_by(|one, other| row_of(*one.0) == row_of(*other.0)) {
            Rows::RECORDS.put(&connection, row_of(*row[0].0), rows::encode(&row)?, &mut summary.records)?;
        }
        Self::new(connection, summary).finish_writing(host_rows)
    }

    fn new(connection: Connection, summary: Summary) -> Self {
        Self {
            connection,
            summary,
            unfolded: Vec::new(),
            unfolded_bytes: 0,
            fold_bytes: FOLD_BYTES,
            host_row_ids: HashMap::default(),
        }
    }

    /// Reads and checks every row.
    pub fn read(connection: Connection) -> Result<(Self, Saved), Trouble> {
        let (tables, records, host_rows) = Self::read_as::<Vec<(Entity, Record)>>(connection)?;
        let header = tables.summary.header.clone();
        let mut snapshot = Snapshot::new(header.clone(), records.into_iter().flatten().collect());
        snapshot.apply(Changes { header, changes: tables.unfolded.clone() });
        Ok((tables, Saved { snapshot, host_rows }))
    }

    /// Checks every row, without holding the game in memory.
    pub fn check(connection: Connection) -> Result<Self, Trouble> {
        Ok(Self::read_as::<()>(connection)?.0)
    }

    fn read_as<R: Decode>(mut connection: Connection) -> Result<(Self, Vec<R>, Vec<HostRow>), Trouble> {
        let reading = connection.transaction()?;
        schema::check(&reading)?;
        let summary: Option<Summary> = Rows::SUMMARY.take(&reading, 1, &mut Tally::default())?;
        let mut summary = summary.ok_or_else(|| Trouble::Damaged("its summary is missing".into()))?;
        let (records, _) = Rows::RECORDS.all::<R>(&reading, &mut summary.records, None)?;
        let (host_rows, _) = Rows::HOST.all::<HostRow>(&reading, &mut summary.host_rows, None)?;
        let (journal, unfolded_bytes) =
            Rows::JOURNAL.all::<Changes>(&reading, &mut summary.journal, Some(summary.commits))?;
        drop(reading);

        let host_row_ids = host_rows.iter().map(|(id, row)| (fold(&row.key).into_owned(), *id)).collect();
        let mut tables = Self { unfolded_bytes, host_row_ids, ..Self::new(connection, summary) };
        for (commit, Changes { header, changes }) in journal {
            (tables.summary.commits, tables.summary.header) = (commit, header);
            tables.unfolded.extend(changes);
        }
        let host_rows = host_rows.into_iter().map(|(_, row)| row).collect();
        Ok((tables, records.into_iter().map(|(_, row)| row).collect(), host_rows))
    }

    pub fn commits(&self) -> u64 {
        self.summary.commits
    }

    /// Whether the last commit folded the journal.
    pub fn has_folded(&self) -> bool {
        self.unfolded_bytes == 0
    }

    pub fn commit(&mut self, changes: Changes, host_rows: &[HostRow]) -> Result<(), Trouble> {
        // A change takes two bytes or more, so very many need not be encoded to find that they will not fit.
        let room = self.fold_bytes.saturating_sub(self.unfolded_bytes);
        let entry = (changes.changes.len() * 2 <= room).then(|| rows::encode(&changes)).transpose()?;
        let mut entry = entry.filter(|entry| entry.len() <= room);
        self.summary.commits += 1;
        self.summary.header = changes.header;
        match self.unfolded.is_empty() {
            true => self.unfolded = changes.changes,
            false => self.unfolded.extend(changes.changes),
        }
        if let Some(entry) = entry.take_if(|_| host_rows.is_empty()) {
            return self.append(entry);
        }
        self.connection.execute_batch("BEGIN IMMEDIATE")?;
        match entry {
            Some(entry) => self.append(entry)?,
            None => self.fold()?,
        }
        self.finish_writing(host_rows)
    }

    fn finish_writing(&mut self, host_rows: &[HostRow]) -> Result<(), Trouble> {
        host_rows.iter().try_for_each(|row| self.write_host_row(row))?;
        self.write_summary()?;
        Ok(self.connection.execute_batch("COMMIT")?)
    }

    pub fn write_summary(&self) -> Result<(), Trouble> {
        Rows::SUMMARY.put(&self.connection, 1, rows::encode(&self.summary)?, &mut Tally::default())
    }

    fn append(&mut self, entry: Vec<u8>) -> Result<(), Trouble> {
        self.unfolded_bytes += entry.len();
        Rows::JOURNAL.put(&self.connection, self.summary.commits, entry, &mut self.summary.journal)
    }

    fn write_host_row(&mut self, row: &HostRow) -> Result<(), Trouble> {
        let tally = &mut self.summary.host_rows;
        let id = *self.host_row_ids.entry(fold(&row.key).into_owned()).or_insert(tally.count + 1);
        Rows::HOST.take::<HostRow>(&self.connection, id, tally)?;
        Rows::HOST.put(&self.connection, id, row.encode()?, tally)
    }

    fn fold(&mut self) -> Result<(), Trouble> {
        let (mut changes, tally) = (std::mem::take(&mut self.unfolded), &mut self.summary.records);
        // The sort is stable, and a change concerns only its own record.
        changes.sort_by_cached_key(|change| row_of(change.entity()));
        (self.unfolded_bytes, self.fold_bytes) = (0, FOLD_BYTES);
        let mut changes = changes.into_iter().peekable();
        while let Some(row) = changes.peek().map(|change| row_of(change.entity())) {
            let mut records: BTreeMap<_, _> =
                Rows::RECORDS.take(&self.connection, row, tally)?.unwrap_or_default();
            while let Some(change) = changes.next_if(|change| row_of(change.entity()) == row) {
                change.apply(&mut records);
            }
            if records.is_empty() {
                Rows::RECORDS.delete(&self.connection, row)?;
                continue;
            }
            let data = rows::encode(&records)?;
            self.fold_bytes = self.fold_bytes.max(data.len());
            Rows::RECORDS.put(&self.connection, row, data, tally)?;
        }
        self.summary.journal = Tally::default();
        Ok(self.connection.execute_batch("DELETE FROM journal")?)
    }
}
