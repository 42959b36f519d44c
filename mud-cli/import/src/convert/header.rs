//! What belongs to a whole area.

use super::{Converter, Definitions};
use crate::data::Fields;
use crate::model::{Area, Program, Schedule};

impl Converter<'_> {
    /// When the area resets, and a template that holds what is known of it.
    pub(super) fn header(&mut self, mut area: Area) -> Definitions {
        let every = |minutes: i64| Fields::default().with("every", format!("{}m", minutes.max(1)));
        let schedule = match area.schedule {
            Schedule::Never => Fields::default().with("when", "never"),
            Schedule::WhenEmpty(minutes) => every(minutes).with("when", "empty"),
            Schedule::Always(minutes) => every(minutes),
        };
        let mut about = Fields::default().with("template", true);
        about.maybe("name", &*mud_core::text::verbatim(&self.wording.plain(&area.name)));
        about.maybe("credits", area.credits);
        about.maybe("vnums", area.vnums.map_or(Vec::new(), |range| vec![*range.start(), *range.end()]));
        for sort in ["triggers", "quests", "mob_programs"] {
            let mut by_vnum = std::collections::BTreeMap::new();
            for Program { vnum, fields, .. } in area.programs.extract_if(.., |program| program.sort == sort) {
                if by_vnum.insert(vnum, fields).is_some() {
                    let why = format!("two {sort} have the vnum {vnum}; the first is left out");
                    self.report.warn(&area.id, why);
                }
            }
            let entries = by_vnum.into_iter().map(|(vnum, fields)| (vnum.to_string().into(), fields.into()));
            self.kept.maybe(sort, Fields(entries.collect()));
        }
        let mut heading = String::from("area.");
        let _ = toml_writer::TomlWrite::key(&mut heading, &*area.id);
        vec![(heading, schedule), ("room.about".into(), self.finish(about))]
    }
}
