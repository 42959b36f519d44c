//! Every word that the engine says or understands, by key.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::template;
use crate::{Str, did_you_mean};

static ENGLISH: LazyLock<Catalogue> = LazyLock::new(|| {
    let sections: HashMap<String, HashMap<String, Str>> =
        toml::from_str(concat!(include_str!("en.toml"), include_str!("hosting.en.toml")))
            .expect("the catalogue is valid TOML");
    let entries = sections.into_iter().flat_map(|(section, entries)| {
        entries.into_iter().map(move |(name, text)| (ecow::eco_format!("{section}.{name}"), text))
    });
    Catalogue(entries.collect())
});

#[derive(Clone)]
pub(crate) struct Catalogue(HashMap<Str, Str>);

impl Catalogue {
    pub fn english() -> Self {
        ENGLISH.clone()
    }

    #[inline]
    pub fn get(&self, key: &str) -> Result<&Str, String> {
        self.0.get(key).ok_or_else(|| {
            format!("there is no message \"{key}\"{}", did_you_mean(key, self.0.keys().map(Str::as_str)))
        })
    }

    /// For keys that the engine is known to have.
    #[inline]
    pub fn text(&self, key: &str) -> &str {
        self.0.get(key).map_or("", Str::as_str)
    }

    pub fn reword(&mut self, key: &str, text: Str) -> Result<(), String> {
        let standard_slots = ["actor", "item", "from", "to", "with", "direction", "topic", "text"];
        let slots: Vec<_> = template::slots(ENGLISH.get(key)?).chain(standard_slots).collect();
        template::check(&text, &slots)?;
        self.0.insert(key.into(), text);
        Ok(())
    }
}
