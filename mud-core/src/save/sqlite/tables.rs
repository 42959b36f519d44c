//! What goes into the four tables, and when.
//!
//! Rewriting an entity's record costs more than most commands do. So a commit appends one row to a journal, and
//! now and then the journal is folded into the records.

use std::collections::BTreeMap;

use foldhash::HashMap;
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::rows::{self, Rows, Tally};
use super::{Account, Saved, Trouble, schema};
use crate::Entity;
use crate::save::{Change, Changes, Header, Record, Snapshot};
use crate::text::fold;

/// The size that the journal may reach before it is folded.
const FOLD_BYTES: usize = 256 << 10;
/// How many neighbouring ids share a row. A row costs several times what a record in it does.
const IDS_IN_A_ROW: u64 = 16;

fn row_of(entity: Entity) -> u64 {
    entity.id() / IDS_IN_A_ROW
}

/// The one row that vouches for the others, so that a missing or outdated row is noticed.
///
/// A usual commit leaves it alone, which halves what is written. The journal's later rows are then known by their
/// ids, which are the numbers of their commits, and the last of them by the lock.
#[derive(Serialize, Deserialize)]
struct Summary {
    header: Header,
    commits: u64,
    records: Tally,
    journal: Tally,
    accounts: Tally,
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
    account_rows: HashMap<String, u64>,
}

impl Tables {
    /// Writes a snapshot into empty tables.
    pub fn fill(mut connection: Connection, snapshot: &Snapshot) -> Result<(), Trouble> {
        let writing = connection.transaction()?;
        let (header, none) = (snapshot.header.clone(), Tally::default());
        let mut summary = Summary { header, commits: 0, records: none, journal: none, accounts: none };
        for row in Vec::from_iter(&snapshot.records).chunk_by(|one, other| row_of(*one.0) == row_of(*other.0))
        {
            Rows::RECORDS.put(&writing, row_of(*row[0].0), rows::encode(&row)?, &mut summary.records)?;
        }
        Rows::SUMMARY.put(&writing, 1, rows::encode(&summary)?, &mut Tally::default())?;
        Ok(writing.commit()?)
    }

    /// Reads and checks every row.
    pub fn read(mut connection: Connection) -> Result<(Self, Saved), Trouble> {
        let reading = connection.transaction()?;
        schema::check(&reading)?;
        let summary: Option<Summary> = Rows::SUMMARY.take(&reading, 1, &mut Tally::default())?;
        let mut summary = summary.ok_or_else(|| Trouble::Damaged("its summary is missing".into()))?;
        let (records, _) =
            Rows::RECORDS.all::<Vec<(Entity, Record)>>(&reading, &mut summary.records, None)?;
        let (accounts, _) = Rows::ACCOUNTS.all::<Account>(&reading, &mut summary.accounts, None)?;
        let (journal, unfolded_bytes) =
            Rows::JOURNAL.all::<Changes>(&reading, &mut summary.journal, Some(summary.commits))?;
        drop(reading);

        let mut unfolded = Vec::new();
        for (commit, Changes { header, changes }) in journal {
            (summary.commits, summary.header) = (commit, header);
            unfolded.extend(changes);
        }
        let records = records.into_iter().flat_map(|(_, row)| row);
        let mut snapshot = Snapshot::new(summary.header.clone(), records.collect());
        snapshot.apply(Changes { header: summary.header.clone(), changes: unfolded.clone() });
        let account_rows =
            accounts.iter().map(|(row, account)| (fold(&account.name).into_owned(), *row)).collect();
        let accounts = accounts.into_iter().map(|(_, account)| account).collect();
        let tables =
            Self { connection, summary, unfolded, unfolded_bytes, fold_bytes: FOLD_BYTES, account_rows };
        Ok((tables, Saved { snapshot, accounts }))
    }

    pub fn commits(&self) -> u64 {
        self.summary.commits
    }

    pub fn commit(&mut self, changes: Changes, accounts: &[Account]) -> Result<(), Trouble> {
        // A change takes two bytes or more, so very many need not be encoded to find that they will not fit.
        let room = self.fold_bytes.saturating_sub(self.unfolded_bytes);
        let entry = (changes.changes.len() * 2 <= room).then(|| rows::encode(&changes)).transpose()?;
        let entry = entry.filter(|entry| entry.len() <= room);
        self.summary.commits += 1;
        self.summary.header = changes.header;
        match self.unfolded.is_empty() {
            true => self.unfolded = changes.changes,
            false => self.unfolded.extend(changes.changes),
        }
        match entry {
            Some(entry) if accounts.is_empty() => self.append(entry),
            _ => {
                self.connection.execute_batch("BEGIN IMMEDIATE")?;
                match entry {
                    Some(entry) => self.append(entry),
                    None => self.fold(),
                }?;
                accounts.iter().try_for_each(|account| self.write_account(account))?;
                self.write_summary()?;
                Ok(self.connection.execute_batch("COMMIT")?)
            }
        }
    }

    pub fn write_summary(&self) -> Result<(), Trouble> {
        Rows::SUMMARY.put(&self.connection, 1, rows::encode(&self.summary)?, &mut Tally::default())
    }

    fn append(&mut self, entry: Vec<u8>) -> Result<(), Trouble> {
        self.unfolded_bytes += entry.len();
        Rows::JOURNAL.put(&self.connection, self.summary.commits, entry, &mut self.summary.journal)
    }

    fn write_account(&mut self, account: &Account) -> Result<(), Trouble> {
        let tally = &mut self.summary.accounts;
        let row = *self.account_rows.entry(fold(&account.name).into_owned()).or_insert(tally.count + 1);
        Rows::ACCOUNTS.take::<Account>(&self.connection, row, tally)?;
        Rows::ACCOUNTS.put(&self.connection, row, rows::encode(account)?, tally)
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
