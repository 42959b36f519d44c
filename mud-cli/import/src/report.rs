//! What an import has to say: how much it read, what it only kept, and what it left out.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use mud_core::text::printable;

use super::data::{Data, Fields};
use super::model::{Area, Format};
use crate::counted;

/// The kept fields that are counted by their entries, and the names that players know them by.
const LISTS: [(&str, &str); 14] = [
    ("triggers", "DG trigger"),
    ("attached_triggers", "trigger attachment"),
    ("quests", "quest"),
    ("mob_programs", "mob program"),
    ("attached_programs", "program attachment"),
    ("special_procedures", "special procedure"),
    ("unknown_sections", "unknown section"),
    ("flags", "flag"),
    ("resets", "reset"),
    ("helps", "staff help"),
    ("socials", "social"),
    ("exits", "exit"),
    ("shops", "shop"),
    ("extra_fields", "extra field"),
];

fn is_list(field: &str) -> bool {
    LISTS.iter().any(|(list, _)| *list == field)
}

/// What an import has read, kept only as data, and left out. `Display` gives a summary.
#[derive(Debug, Default)]
pub struct Report {
    /// Each names a file and a line.
    pub warnings: Vec<String>,
    format: Format,
    /// Of the records in the files.
    counts: Vec<(usize, &'static str)>,
    pub(crate) exits_to_nowhere: usize,
    pub(crate) exits_to_absent_rooms: usize,
    pub(crate) unreachable_rooms: usize,
    kept: BTreeMap<String, usize>,
}

impl Report {
    pub(crate) fn warn(&mut self, place: &dyn Display, message: impl Display) {
        self.warnings.push(printable(&format!("{place}: {message}")).into_owned());
    }

    pub(crate) fn count(&mut self, areas: &[Area]) {
        self.format = areas.iter().map(|area| area.format).max().unwrap_or_default();
        let total = |count: fn(&Area) -> usize| areas.iter().map(count).sum();
        self.counts = vec![
            (total(|area| area.rooms.len()), "room"),
            (total(|area| area.rooms.iter().map(|room| room.exits.len()).sum()), "exit"),
            (total(|area| area.mobs.len()), "mob"),
            (total(|area| area.objects.len()), "object"),
            (total(|area| area.shops.len()), "shop"),
            (total(|area| area.resets.len()), "reset"),
            (total(|area| area.helps.len()), "help"),
            (total(|area| area.socials.len()), "social"),
        ];
    }

    /// Counts what has no counterpart, and puts it on its definition.
    pub(crate) fn keep(&mut self, kept: Fields, definition: &mut Fields) {
        for (name, value) in &kept.0 {
            let count = match value {
                Data::List(list) if is_list(name) => list.len(),
                Data::Table(table) if is_list(name) => table.0.len(),
                _ => 1,
            };
            *self.kept.entry(name.to_string()).or_default() += count;
        }
        definition.maybe("original", kept);
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = self.counts.iter().map(|&(count, noun)| counted(count, noun));
        writeln!(f, "Read as {}: {}.", self.format.name(), Vec::from_iter(counts).join(", "))?;
        if self.exits_to_nowhere + self.exits_to_absent_rooms > 0 {
            writeln!(
                f,
                "Exits that cannot be walked: {} to nowhere, {} to rooms that are not in these files.",
                self.exits_to_nowhere, self.exits_to_absent_rooms
            )?;
        }
        if self.unreachable_rooms > 0 {
            writeln!(
                f,
                "Rooms that cannot be walked to from the start: {}. Add exits to them, or try another --start.",
                self.unreachable_rooms
            )?;
        }
        let named = LISTS.iter().filter_map(|(name, noun)| Some(counted(*self.kept.get(*name)?, noun)));
        let others = self.kept.iter().filter(|(name, _)| !is_list(name));
        let others = others.map(|(name, count)| format!("{name} {count}"));
        for (heading, entries) in [
            ("With no counterpart, and kept as data under `original`", Vec::from_iter(named)),
            ("Other fields kept under `original`", Vec::from_iter(others)),
        ] {
            if !entries.is_empty() {
                writeln!(f, "{heading}: {}.", entries.join(", "))?;
            }
        }
        Ok(())
    }
}
