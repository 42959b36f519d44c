//! Makes a sound game of all that a damaged save still holds.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU64;
use std::path::Path;

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use super::pages::Pages;
use super::rows::{self, Decode, Rows, Tally};
use super::tables::{IDS_IN_A_ROW, Summary, row_of};
use super::{HostRow, Saved, Trouble, lock};
use crate::base::{Entity, fold};
use crate::rules::WORLD;
use crate::save::{Changes, Snapshot};
use crate::world::{Header, Record};

/// Lost entities may still be referred to, so new ones are numbered this far above any that was found.
const ID_MARGIN: u64 = 1 << 20;

/// What came of [`SaveFile::salvage`](super::SaveFile::salvage).
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Salvaged {
    /// How many entities were kept.
    pub entities: usize,
    /// How many host rows were kept.
    pub host_rows: usize,
    /// How many rows had one wrong bit, which their checksums pointed to.
    pub mended: usize,
    /// What was lost.
    pub lost: Vec<Loss>,
}

/// Something that a damaged save no longer holds.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Loss {
    /// A part of the game, in a sentence.
    Game(String),
    /// So many host rows.
    HostRows(u64),
    /// The entities, if there were any, that were named by the keys of host rows. It lists those keys.
    Namesakes(String),
}

/// The sound rows of one table.
struct Found<T> {
    /// Each with its checksum, and whether it was mended.
    rows: BTreeMap<u64, (T, u32, bool)>,
    /// The ids of those that were there, but not sound.
    broken: BTreeSet<u64>,
}

impl<T: Decode> Found<T> {
    fn among(pages: &Pages, numbers: &BTreeSet<u32>, fits: &impl Fn(u64, &T) -> bool) -> Self {
        let mut found = Self { rows: BTreeMap::new(), broken: BTreeSet::new() };
        for (id, mut row) in pages.rows(numbers) {
            let was_mended = rows::mend(id, &mut row);
            match rows::decode(id, &row).filter(|(value, _)| fits(id, value)) {
                Some((value, checksum)) => drop(found.rows.insert(id, (value, checksum, was_mended))),
                None => drop(found.broken.insert(id)),
            }
        }
        found
    }

    /// Follows the table's own pages and, if those do not add up to the tally, looks through all the others.
    fn of(pages: &Pages, table: &Rows, tally: Option<Tally>, fits: impl Fn(u64, &T) -> bool) -> Self {
        let reached = Self::among(pages, &pages.under(table.root), &fits);
        if Some(reached.tally()) == tally {
            return reached;
        }
        let mut numbers = pages.in_use();
        numbers.remove(&Rows::SUMMARY.root);
        let mut all = Self::among(pages, &numbers, &fits);
        if Some(all.tally()) != tally {
            all.rows.extend(reached.rows);
        }
        all.broken = reached.broken.into_iter().filter(|id| !all.rows.contains_key(id)).collect();
        all
    }

    fn tally(&self) -> Tally {
        let mut tally = Tally::default();
        self.rows.values().for_each(|&(_, checksum, _)| tally.add(checksum));
        tally
    }

    /// How many rows are missing or out of date.
    fn missing(&self, tally: Option<Tally>) -> u64 {
        match tally {
            Some(tally) if tally == self.tally() => 0,
            Some(tally) => tally.count.saturating_sub(self.rows.len() as u64).max(1),
            None => self.broken.len() as u64,
        }
    }

    fn into_values(self, report: &mut Salvaged) -> impl Iterator<Item = T> + use<T> {
        report.mended += self.rows.values().filter(|&&(.., was_mended)| was_mended).count();
        self.rows.into_values().map(|(value, ..)| value)
    }
}

pub fn salvage(path: &Path) -> Result<(Saved, Salvaged), Trouble> {
    let (pages, mut report) = (Pages::read(path)?, Salvaged::default());
    let summary = Found::<Summary>::among(&pages, &[Rows::SUMMARY.root].into(), &|id, _| id == 1);
    let summary = summary.into_values(&mut report).next();
    let summary = summary.as_ref();
    let folded = summary.map(|summary| summary.commits.saturating_sub(summary.journal.count));
    let tallies = [summary.map(|summary| summary.records), summary.map(|summary| summary.host_rows)];

    let records = Found::of(&pages, &Rows::RECORDS, tallies[0], |id, row: &Vec<(Entity, Record)>| {
        !row.is_empty() && row.iter().all(|&(entity, _)| row_of(entity) == id)
    });
    let host_rows = Found::<HostRow>::of(&pages, &Rows::HOST, tallies[1], |_, row| !is_the_engines(row));
    let journal = Found::<Changes>::of(&pages, &Rows::JOURNAL, None, |id, _| id > folded.unwrap_or(0));
    if summary.is_none() && records.rows.is_empty() && host_rows.rows.is_empty() && journal.rows.is_empty() {
        return Err(Trouble::NotASave);
    }

    if summary.is_none() {
        report.lost.push(Loss::Game("The summary, so other losses may have gone unnoticed.".into()));
    }
    if let missing @ 1.. = records.missing(tallies[0]) {
        let ids = records.broken.iter().map(|row| row.wrapping_mul(IDS_IN_A_ROW));
        let ids = list(ids.map(|first| format!("{first} to {}", first.saturating_add(IDS_IN_A_ROW - 1))));
        let which = if ids.is_empty() { ids } else { format!(", among them those numbered {ids}") };
        report
            .lost
            .push(Loss::Game(format!("Up to {} entities{which}.", missing.saturating_mul(IDS_IN_A_ROW))));
    }
    if let missing @ 1.. = host_rows.missing(tallies[1]) {
        report.lost.push(Loss::HostRows(missing));
    }
    let known = journal.rows.keys().chain(&journal.broken).copied();
    let first = folded.or(known.clone().min().map(|first| first.saturating_sub(1))).unwrap_or(0);
    let last = journal.rows.keys().copied().chain(summary.map(|summary| summary.commits));
    let last = last.chain(known.filter(|&id| journal.rows.contains_key(&id.wrapping_sub(1))));
    let span = last.chain(lock::commits_made(path)).max().unwrap_or(0).saturating_sub(first);
    if let missing @ 1.. = span.saturating_sub(journal.rows.len() as u64) {
        report.lost.push(Loss::Game(format!(
            "The changes of {missing} of the last {span} commits. What those made, moved or destroyed is as it was before."
        )));
    }

    let records = records.into_values(&mut report).flatten().collect();
    let host_rows = host_rows.into_values(&mut report).collect();
    let header = summary.map_or_else(|| guess_header(&records), |summary| summary.header.clone());
    let mut saved = Saved { snapshot: Snapshot::new(header, records), host_rows };
    journal.into_values(&mut report).for_each(|changes| saved.snapshot.apply(changes));
    if !report.lost.is_empty() {
        repair(&mut saved, &mut report.lost);
    }
    (report.entities, report.host_rows) = (saved.snapshot.records.len(), saved.host_rows.len());
    Ok((saved, report))
}

/// A row from a stray page may be of any table, and most would pass for a key and some bytes.
fn is_the_engines(row: &HostRow) -> bool {
    let data = row.encode().unwrap_or_default();
    <Vec<(Entity, Record)>>::decode(&data).is_some()
        || Changes::decode(&data).is_some()
        || Summary::decode(&data).is_some()
}

/// It names no world, so the first to open the save takes it.
fn guess_header(records: &BTreeMap<Entity, Record>) -> Header {
    let timers = || records.values().flat_map(|record| &record.timers).map(|(_, timer)| timer);
    let orders = records.values().map(|record| record.place.order).chain(timers().map(|timer| timer.order));
    let next_order = orders.max().unwrap_or(0) + 1;
    Header {
        world: "".into(),
        fingerprint: 0,
        now: timers().filter(|timer| !timer.paused).map(|timer| timer.due).min().unwrap_or(0),
        rng: Pcg64Mcg::seed_from_u64(next_order),
        next_id: NonZeroU64::MIN,
        next_order,
    }
}

/// Makes what is left fit together, and says what the losses come to.
fn repair(Saved { snapshot, host_rows }: &mut Saved, lost: &mut Vec<Loss>) {
    let Snapshot { header, records, .. } = snapshot;
    records.entry(Entity::WORLD).or_insert_with(|| {
        lost.push(Loss::Game("The world's own `state`. Its start-up code will run again.".into()));
        Record::new(WORLD.into(), false)
    });
    let highest = records.keys().rfind(|entity| !entity.is_cell()).map_or(0, |entity| entity.id());
    header.next_id = header.next_id.max(NonZeroU64::MIN.saturating_add(highest + ID_MARGIN));

    // A lost move can leave two things inside each other.
    let mut reached_from = BTreeMap::new();
    for first in Vec::from_iter(records.keys().copied()) {
        let mut next = Some(first);
        while let Some((entity, record)) = next.and_then(|entity| Some((entity, records.get_mut(&entity)?))) {
            next = match reached_from.insert(entity, first) {
                None => record.place.holder,
                Some(from) if from == first => record.place.holder.take().and(None),
                Some(_) => None,
            };
        }
    }

    let is_lost = |holder: Entity| !holder.is_cell() && !records.contains_key(&holder);
    let unheld = records.values().filter(|record| record.place.holder.is_some_and(is_lost));
    let unheld = list(unheld.map(|record| format!("\"{}\"", record.definition)));
    if !unheld.is_empty() {
        lost.push(Loss::Game(format!(
            "The places of these, which go back to their `at` or to the start: {unheld}."
        )));
    }
    let names: BTreeSet<_> =
        records.values().filter_map(|record| Some(fold(record.props.get("name")?.as_str()?))).collect();
    let without = host_rows.iter().filter(|row| !names.contains(&fold(&row.key)));
    let without = list(without.map(|row| row.key.clone()));
    if !without.is_empty() {
        lost.push(Loss::Namesakes(without));
    }
}

fn list(mut items: impl Iterator<Item = String>) -> String {
    let shown = Vec::from_iter(items.by_ref().take(20)).join(", ");
    match items.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
