//! Helps, and the credits.

use super::{Converter, Definitions};
use crate::data::Fields;
use crate::model::Area;
use crate::text::Wording;

/// The staff start above this level in CircleMUD, and higher still in Merc and ROM.
const MOST_PUBLIC_LEVEL: i64 = 30;

pub fn credits(areas: &[Area]) -> String {
    let mut text = String::from(
        "These areas are the work of their builders, and stay under the licences that came with them.\n\n",
    );
    for area in areas.iter().filter(|area| !area.name.is_empty() || !area.credits.is_empty()) {
        let wording = Wording { codes: area.codes, ..Wording::default() };
        // Braces at the start hold the levels that the area is for.
        let levels =
            area.credits.find('}').filter(|_| area.credits.starts_with('{')).map_or(0, |end| end + 1);
        let (levels, builders) = area.credits.split_at(levels);
        let builders = format!("{} {}", Wording::default().plain(levels), wording.plain(builders));
        let parts = [wording.plain(&area.name), builders];
        let parts = Vec::from_iter(parts.iter().map(|part| part.trim()).filter(|part| !part.is_empty()));
        text += &format!("- {}\n", parts.join(": "));
    }
    text
}

impl Converter<'_> {
    /// Every player can read every topic, so those for staff are only kept.
    pub(super) fn helps(&mut self, area: &mut Area) -> Definitions {
        let mut topics = Fields::default();
        for help in std::mem::take(&mut area.helps) {
            let keywords = self.keywords(&help.keywords);
            if help.level > MOST_PUBLIC_LEVEL || keywords.is_empty() {
                let kept = Fields::default().with("keywords", help.keywords).with("level", help.level);
                self.kept.push("helps", kept.with("text", help.text));
                continue;
            }
            self.place = help.place;
            self.warn_of_bars([&help.keywords]);
            // What is said of a command of the old server must not hide what is said of ours.
            let names = keywords
                .iter()
                .map(|name| if self.verbs.contains(name) { format!("old {name}") } else { name.clone() });
            let mut names = Vec::from_iter(names.filter(|name| self.help_names.insert(name.clone())));
            if names.is_empty() {
                let name = format!("{} {}", keywords[0], self.help_names.len());
                self.warn(format!("other helps have all of this one's keywords, so it is \"{name}\""));
                self.help_names.insert(name.clone());
                names.push(name);
            }
            topics.0.push((names.join("|").into(), self.wording.template(&help.text).into()));
        }
        Vec::from_iter((!topics.0.is_empty()).then(|| ("help".into(), topics)))
    }
}
