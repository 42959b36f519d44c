//! What an import has to say: how much it read, what it only kept, and what it left out.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use mud_core::printable;

use super::data::{Data, Fields};
use super::model::{Area, Format};

/// The kept fields that are counted by their entries, and the names that players know them by.
const LISTS: [(&str, &str); 14] = [
    ("triggers", "DG triggers"),
    ("attached_triggers", "uses of DG triggers"),
    ("quests", "quests"),
    ("mob_programs", "mob programs"),
    ("attached_programs", "uses of mob programs"),
    ("special_procedures", "special procedures"),
    ("unknown_sections", "unknown sections"),
    ("flags", "flags"),
    ("resets", "resets"),
    ("helps", "helps for staff"),
    ("socials", "socials"),
    ("exits", "exits"),
    ("shops", "shops"),
    ("extra_fields", "extra fields"),
];

#[derive(Default)]
pub struct Report {
    pub warnings: Vec<String>,
    format: Format,
    /// Of the records in the files.
    counts: Vec<(usize, &'static str)>,
    pub exits_to_nowhere: usize,
    pub exits_to_absent_rooms: usize,
    kept: BTreeMap<String, usize>,
}

impl Report {
    pub fn warn(&mut self, place: &dyn Display, message: impl Display) {
        self.warnings.push(printable(&format!("{place}: {message}")).into_owned());
    }

    pub fn count(&mut self, areas: &[Area]) {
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
    pub fn keep(&mut self, kept: Fields, definition: &mut Fields) {
        for (name, value) in &kept.0 {
            let count = match value {
                _ if LISTS.iter().all(|(list, _)| list != name) => 1,
                Data::List(list) => list.len(),
                Data::Table(table) => table.0.len(),
                _ => 1,
            };
            *self.kept.entry(name.to_string()).or_default() += count;
        }
        definition.note("original", kept);
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let paragraph = |f: &mut fmt::Formatter<'_>, text: String| {
            writeln!(f, "{}", textwrap::fill(&text, textwrap::Options::new(100).subsequent_indent("  ")))
        };
        let counts = self.counts.iter().map(|&(count, noun)| crate::tools::counted(count, noun));
        writeln!(f, "Read as {}: {}.", self.format.name(), Vec::from_iter(counts).join(", "))?;
        if self.exits_to_nowhere + self.exits_to_absent_rooms > 0 {
            writeln!(
                f,
                "Exits that cannot be walked: {} to nowhere, {} to rooms that are not in these files.",
                self.exits_to_nowhere, self.exits_to_absent_rooms
            )?;
        }
        let lists = LISTS.iter().filter_map(|(name, noun)| Some((*noun, self.kept.get(*name)?)));
        let others = self.kept.iter().filter(|(name, _)| LISTS.iter().all(|(list, _)| list != name));
        let all = lists.chain(others.map(|(name, count)| (name.as_str(), count)));
        let mut lines = Vec::from_iter(all.map(|(name, count)| format!("{name} {count}")));
        let others = lines
            .split_off(self.kept.keys().filter(|name| LISTS.iter().any(|(list, _)| list == name)).count());
        if !lines.is_empty() {
            paragraph(
                f,
                format!("With no counterpart, and kept as data under `original`: {}.", lines.join(", ")),
            )?;
        }
        if !others.is_empty() {
            paragraph(f, format!("Other fields kept under `original`: {}.", others.join(", ")))?;
        }
        Ok(())
    }
}
