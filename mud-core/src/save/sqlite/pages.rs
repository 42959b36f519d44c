//! Finds the rows of a damaged database without SQLite, which gives up at the first page that it cannot follow.
//!
//! The layout is described at <https://sqlite.org/fileformat2.html>. Nothing here is trusted: each row has a checksum.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{fs, io};

use super::log::{self, FRAME_HEADER};

const USUAL_SIZE: usize = 4096;
/// The first byte of a page that only leads to others.
const INTERIOR: u8 = 5;

/// The latest version of each page, by its number.
pub struct Pages {
    pages: BTreeMap<u32, Vec<u8>>,
    size: usize,
}

impl Pages {
    pub fn read(save: &Path) -> io::Result<Self> {
        let file = fs::read(save)?;
        let size =
            short(&file, 16).filter(|&size| size >= 512 && size.is_power_of_two()).unwrap_or(USUAL_SIZE);
        let mut pages: BTreeMap<_, _> = (1..).zip(file.chunks(size).map(Vec::from)).collect();
        if log::belongs_to(save)? {
            let log = fs::read(log::path_of(save))?;
            let frames = log.get(log::HEADER..).unwrap_or_default().chunks_exact(FRAME_HEADER + size);
            // Frames of an earlier log have neither of its two salts. Checksums are left to the rows.
            let is_current = |frame: &&[u8]| frame[8..12] == log[16..20] || frame[12..16] == log[20..24];
            let frames: Vec<_> = frames.filter(is_current).collect();
            let committed =
                frames.iter().rposition(|frame| word(frame, 4) != Some(0)).map_or(0, |last| last + 1);
            let page = |frame: &&[u8]| Some((word(frame, 0)?, frame[FRAME_HEADER..].into()));
            pages.extend(frames[..committed].iter().filter_map(page));
        }
        Ok(Self { pages, size })
    }

    fn page(&self, number: u32) -> &[u8] {
        self.pages.get(&number).map_or(&[], |page| page)
    }

    /// The pages that can be reached from a table's root.
    pub fn under(&self, root: u32) -> BTreeSet<u32> {
        let (mut reached, mut next) = (BTreeSet::new(), vec![root]);
        while let Some(number) = next.pop() {
            let page = self.page(number);
            if reached.insert(number) && page.first() == Some(&INTERIOR) {
                next.extend(cells(page, 12).filter_map(|cell| word(cell, 0)).chain(word(page, 8)));
            }
        }
        reached
    }

    /// All but the free pages, which may hold rows that are out of date.
    pub fn in_use(&self) -> BTreeSet<u32> {
        let mut used: BTreeSet<_> = self.pages.keys().copied().collect();
        let mut next = word(self.page(1), 32);
        while let Some(list) = next.filter(|list| used.remove(list)).map(|list| self.page(list)) {
            for free in (0..word(list, 4).unwrap_or(0) as usize).map_while(|index| word(list, 8 + 4 * index))
            {
                used.remove(&free);
            }
            next = word(list, 0);
        }
        used
    }

    /// Whatever looks like one of our rows in these pages: its id and its data.
    pub fn rows(&self, pages: &BTreeSet<u32>) -> impl Iterator<Item = (u64, Vec<u8>)> {
        pages.iter().flat_map(|&number| cells(self.page(number), 8)).filter_map(|cell| self.row(cell))
    }

    fn row(&self, mut cell: &[u8]) -> Option<(u64, Vec<u8>)> {
        let (length, id) = (usize::try_from(varint(&mut cell)?).ok()?, varint(&mut cell)?);
        // Its header gives its own size, no value for the id, and a blob's length.
        let mut types = cell;
        let (header, id_type, blob_type) = (varint(&mut types)?, varint(&mut types)?, varint(&mut types)?);
        if id_type != 0 || header.checked_add(blob_type.checked_sub(12)? / 2)? != length as u64 {
            return None;
        }
        let (most, least) = (self.size - 35, (self.size - 12) * 32 / 255 - 23);
        let here = match length <= most {
            true => length,
            false => {
                Some(least + (length - least) % (self.size - 4)).filter(|&fits| fits <= most).unwrap_or(least)
            }
        };
        let (mut data, mut next) = (cell.get(header as usize..here)?.to_vec(), word(cell, here));
        let wanted =
            Some(length - header as usize).filter(|&wanted| wanted / self.size < self.pages.len())?;
        while data.len() < wanted {
            let overflow = self.page(next?);
            data.extend(overflow.get(4..self.size)?);
            next = word(overflow, 0);
        }
        data.truncate(wanted);
        Some((id, data))
    }
}

/// Each cell of a page, to the page's end.
fn cells(page: &[u8], header: usize) -> impl Iterator<Item = &[u8]> {
    let starts = (0..short(page, 3).unwrap_or(0)).map_while(move |index| short(page, header + 2 * index));
    starts.filter_map(|start| page.get(start..))
}

fn short(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u16::from_be_bytes(*bytes.get(at..)?.first_chunk()?).into())
}

fn word(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?))
}

fn varint(bytes: &mut &[u8]) -> Option<u64> {
    let mut value = 0;
    for _ in 0..8 {
        let byte = *bytes.split_off_first()?;
        value = value << 7 | u64::from(byte & 0x7f);
        if byte < 0x80 {
            return Some(value);
        }
    }
    Some(value << 8 | u64::from(*bytes.split_off_first()?))
}
