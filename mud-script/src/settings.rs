//! `world.toml`.

use std::collections::BTreeMap;

use mud_core::internal::Scripting;
use mud_core::{Limits, Origin, Problem, Problems, RulesBuilder};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::Source;

/// The file at the top of a world that holds its settings.
pub(crate) const SETTINGS_FILE: &str = "world.toml";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    id: Option<String>,
    name: Option<String>,
    language: Option<String>,
    styles: BTreeMap<String, String>,
    limits: Option<Limits>,
    #[cfg(feature = "bots")]
    bots: Option<mud_core::bots::Limits>,
    #[cfg(not(feature = "bots"))]
    bots: IgnoredAny,
    messages: BTreeMap<String, Messages>,
    /// The host's.
    #[serde(rename = "server")]
    _server: IgnoredAny,
}

/// `"take.done" = ".."` and `take.done = ".."` mean the same.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a message must be text, as in take.done = \"Got it.\"")]
enum Messages {
    One(String),
    Section(BTreeMap<String, String>),
}

impl Source {
    /// Reads `world.toml` as any type, for a host with settings of its own under `[server]`.
    pub fn settings<T: DeserializeOwned>(&self) -> Result<T, Problems> {
        let text = self.file(SETTINGS_FILE).unwrap_or_default();
        toml::from_str(text).map_err(|error| {
            let before = text.get(..error.span().map_or(0, |span| span.start)).unwrap_or_default();
            let origin = Origin { file: SETTINGS_FILE.into(), line: before.split('\n').count() as u32 };
            Problems::from(Problem::new(error.message(), Some(origin))).quoting(|file| self.file(file))
        })
    }

    pub(crate) fn apply_settings(&self, rules: &mut RulesBuilder) -> Result<(), Problems> {
        let settings: Settings = self.settings()?;
        rules.id(settings.id.as_ref().unwrap_or(&self.name)).fingerprint(self.fingerprint());
        if let Some(name) = &settings.name {
            rules.name(name);
        }
        if let Some(limits) = settings.limits {
            *rules.limits() = limits;
        }
        #[cfg(feature = "bots")]
        if let Some(limits) = settings.bots {
            mud_core::bots::settings(rules).limits = limits;
        }
        let origin = Origin { file: SETTINGS_FILE.into(), line: 1 };
        if let Some(language) = &settings.language {
            rules.language(language, Some(origin.clone()));
        }
        for (name, look) in &settings.styles {
            rules.style(name, look, Some(origin.clone()));
        }
        for (key, messages) in settings.messages {
            let mut add = |key: &str, text: &str| _ = rules.message_at(key, text, origin.clone());
            match messages {
                Messages::One(text) => add(&key, &text),
                Messages::Section(all) => {
                    all.iter().for_each(|(name, text)| add(&format!("{key}.{name}"), text))
                }
            }
        }
        Ok(())
    }
}
