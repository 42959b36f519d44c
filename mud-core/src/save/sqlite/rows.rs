//! Rows with checksums. SQLite itself returns flipped bits without a word.

use rusqlite::Connection;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{HostRow, Trouble};

const CRC_POLYNOMIAL: u32 = 0xedb8_8320;

/// How many rows a table has, and the sum of their checksums.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub count: u64,
    sum: u32,
}

impl Tally {
    pub fn add(&mut self, checksum: u32) {
        *self = Self { count: self.count.wrapping_add(1), sum: self.sum.wrapping_add(checksum) };
    }

    fn subtract(&mut self, checksum: u32) {
        *self = Self { count: self.count.wrapping_sub(1), sum: self.sum.wrapping_sub(checksum) };
    }
}

/// One of the tables. Each row is an id and a blob: the value in postcard, then a CRC-32 of both.
pub struct Rows {
    pub name: &'static str,
    /// The number of its first page, which follows from the order in which the tables are made.
    pub root: u32,
}

pub fn encode(value: &impl Serialize) -> Result<Vec<u8>, Trouble> {
    postcard::to_stdvec(value).map_err(|error| std::io::Error::other(error).into())
}

/// What a row can hold.
pub trait Decode: Sized {
    fn decode(data: &[u8]) -> Option<Self>;
}

impl<T: DeserializeOwned> Decode for T {
    fn decode(data: &[u8]) -> Option<Self> {
        let (value, rest) = postcard::take_from_bytes(data).ok()?;
        // `()` stands for a row that is only checked.
        (rest.is_empty() || size_of::<T>() == 0).then_some(value)
    }
}

impl Decode for HostRow {
    fn decode(data: &[u8]) -> Option<Self> {
        postcard::take_from_bytes(data).ok().map(|(key, rest)| Self { key, data: rest.into() })
    }
}

impl HostRow {
    /// The key in postcard, and then the data as it is.
    pub(super) fn encode(&self) -> Result<Vec<u8>, Trouble> {
        Ok([&encode(&self.key)?[..], &self.data].concat())
    }
}

fn checksum(id: u64, data: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(id as u32 ^ (id >> 32) as u32);
    hasher.update(data);
    hasher.finalize()
}

/// A row's value and its checksum, if it is sound and holds just a `T`.
pub fn decode<T: Decode>(id: u64, row: &[u8]) -> Option<(T, u32)> {
    let (data, stored) = row.split_last_chunk().map(|(data, &stored)| (data, u32::from_le_bytes(stored)))?;
    Some((T::decode(Some(data).filter(|data| checksum(id, data) == stored)?)?, stored))
}

/// If one bit of a row is wrong, puts it right and says so. Each bit changes the checksum in a way of its own.
pub fn mend(id: u64, row: &mut [u8]) -> bool {
    let Some((data, stored)) = row.split_last_chunk_mut() else { return false };
    let difference = checksum(id, data) ^ u32::from_le_bytes(*stored);
    if difference.count_ones() <= 1 {
        *stored = checksum(id, data).to_le_bytes();
        return difference != 0;
    }
    let mut effect = 1u32;
    let wrong = (0..data.len() * 8).rfind(|_| {
        effect = (effect >> 1) ^ ((effect & 1) * CRC_POLYNOMIAL);
        effect == difference
    });
    wrong.map(|bit| data[bit / 8] ^= 1 << (bit % 8)).is_some()
}

impl Rows {
    pub const SUMMARY: Self = Self { name: "summary", root: 2 };
    pub const RECORDS: Self = Self { name: "records", root: 3 };
    pub const JOURNAL: Self = Self { name: "journal", root: 4 };
    /// Format 1 names it for what a server keeps there.
    pub const HOST: Self = Self { name: "accounts", root: 5 };
    pub const ALL: [Self; 4] = [Self::SUMMARY, Self::RECORDS, Self::JOURNAL, Self::HOST];

    pub fn put(
        &self,
        connection: &Connection,
        id: u64,
        mut data: Vec<u8>,
        tally: &mut Tally,
    ) -> Result<(), Trouble> {
        let checksum = checksum(id, &data);
        data.extend(checksum.to_le_bytes());
        let sql = format!("INSERT INTO {} VALUES (?1, ?2) ON CONFLICT DO UPDATE SET data = ?2", self.name);
        connection.prepare_cached(&sql)?.execute((id as i64, data))?;
        tally.add(checksum);
        Ok(())
    }

    /// Reads a row that is about to be replaced or deleted, and takes it out of the tally.
    pub fn take<T: Decode>(
        &self,
        connection: &Connection,
        id: u64,
        tally: &mut Tally,
    ) -> Result<Option<T>, Trouble> {
        let mut statement =
            connection.prepare_cached(&format!("SELECT data FROM {} WHERE id = ?1", self.name))?;
        let mut rows = statement.query([id as i64])?;
        let Some(row) = rows.next()? else { return Ok(None) };
        let (value, checksum) = self.decode(id, row.get_ref(0)?.as_blob().unwrap_or_default())?;
        tally.subtract(checksum);
        Ok(Some(value))
    }

    pub fn delete(&self, connection: &Connection, id: u64) -> Result<(), Trouble> {
        connection
            .prepare_cached(&format!("DELETE FROM {} WHERE id = ?1", self.name))?
            .execute([id as i64])?;
        Ok(())
    }

    /// Every row by id, and their size in bytes. They must match the tally. If that was taken at the id `last`, more
    /// may follow on from there, and are added to it.
    pub fn all<T: Decode>(
        &self,
        connection: &Connection,
        tally: &mut Tally,
        last: Option<u64>,
    ) -> Result<(Vec<(u64, T)>, usize), Trouble> {
        let mut statement = connection.prepare(&format!("SELECT id, data FROM {} ORDER BY id", self.name))?;
        let mut rows = statement.query([])?;
        let (mut values, mut found, mut bytes) = (Vec::new(), Tally::default(), 0);
        let mut next = last.and_then(|last| last.checked_add(1));
        while let Some(row) = rows.next()? {
            let (id, data) = (row.get::<_, i64>(0)? as u64, row.get_ref(1)?.as_blob().unwrap_or_default());
            let (value, checksum) = self.decode(id, data)?;
            found.add(checksum);
            if next == Some(id) {
                tally.add(checksum);
                next = id.checked_add(1);
            }
            bytes += data.len();
            values.push((id, value));
        }
        if found != *tally {
            return Err(Trouble::Damaged(format!(
                "rows of its {} are missing, added or out of date",
                self.name
            )));
        }
        Ok((values, bytes))
    }

    fn decode<T: Decode>(&self, id: u64, row: &[u8]) -> Result<(T, u32), Trouble> {
        decode(id, row)
            .ok_or_else(|| Trouble::Damaged(format!("row {id} of its {} fails its checksum", self.name)))
    }
}
