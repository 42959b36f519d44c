//! Socials.

use super::{Converter, Definitions};
use crate::data::Fields;
use crate::model::{Area, DIRECTIONS, Social};
use crate::text::gesture;

impl Converter<'_> {
    pub(super) fn socials(&mut self, area: &mut Area) -> Definitions {
        let (mut all, mut leftovers) = (Definitions::new(), Fields::default());
        for social in std::mem::take(&mut area.socials) {
            let (verb, fields) = (social.name.to_lowercase(), self.social(&social));
            let is_word = verb.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
            let why = match () {
                () if !is_word || verb.is_empty() => "is not a word",
                () if fields.0.is_empty() => "has no messages",
                () if self.verbs.contains(&verb) || DIRECTIONS.contains(&&*verb) => "is also a command",
                () if !self.social_names.insert(verb.clone()) => "is already a social",
                () => {
                    if !social.kept.0.is_empty() {
                        leftovers.0.push((verb.clone().into(), social.kept.into()));
                    }
                    all.push((format!("social.{verb}"), fields));
                    continue;
                }
            };
            self.report.warn(&social.place, format!("\"{verb}\" {why}, so this social is only kept as data"));
            let mut kept = Fields::default();
            kept.set("name", social.name).0.extend(fields.0.into_iter().chain(social.kept.0));
            self.kept.push("socials", kept);
        }
        self.kept.maybe("parts_of_socials", leftovers);
        all
    }

    fn social(&mut self, social: &Social) -> Fields {
        let mut fields = Fields::default();
        for (name, messages) in
            [("alone", &social.alone[..]), ("at", &social.at), ("at_self", &social.at_self)]
        {
            let mut form = Fields::default();
            for (reader, message) in ["actor", "others", "to"].into_iter().zip(messages) {
                let target = if name == "at" { "to" } else { "actor" };
                form.maybe(reader, gesture(&self.wording.template(message), target));
            }
            fields.maybe(name, form);
        }
        fields
    }
}
