//! What belongs to a whole area.

use super::{Converter, Definitions};
use crate::data::Fields;
use crate::model::{Area, Schedule};

impl Converter<'_> {
    /// When the area resets, and a template that holds what is known of it.
    pub(super) fn header(&mut self, mut area: Area) -> Definitions {
        let (mut schedule, mut about) = (Fields::default(), Fields::default());
        match area.schedule {
            Schedule::Never => schedule.set("when", "never"),
            Schedule::WhenEmpty(minutes) => {
                schedule.set("every", format!("{}m", minutes.max(1))).set("when", "empty")
            }
            Schedule::Always(minutes) => schedule.set("every", format!("{}m", minutes.max(1))),
        };
        about
            .set("template", true)
            .maybe("name", &*mud_core::text::verbatim(&self.wording.plain(&area.name)));
        about.maybe("credits", area.credits);
        about.maybe("vnums", area.vnums.map_or(Vec::new(), |range| vec![*range.start(), *range.end()]));
        for sort in ["triggers", "quests", "mob_programs"] {
            let programs = area.programs.extract_if(.., |program| program.sort == sort);
            let mut by_vnum = std::collections::BTreeMap::new();
            for program in programs {
                if by_vnum.insert(program.vnum, program.fields).is_some() {
                    self.report.warn(
                        &area.id,
                        format!("two {sort} have the vnum {}; the first is left out", program.vnum),
                    );
                }
            }
            let entries = by_vnum.into_iter().map(|(vnum, fields)| (vnum.to_string().into(), fields.into()));
            area.kept.maybe(sort, Fields(entries.collect()));
        }
        self.report.keep(area.kept, &mut about);
        let mut heading = String::from("area.");
        let _ = toml_writer::TomlWrite::key(&mut heading, &*area.id);
        vec![(heading, schedule), ("room.about".into(), about)]
    }
}
