//! Every word that the engine says or understands, by key.

mod grammar;

use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use foldhash::HashMap;

pub(crate) use grammar::Grammar;

use super::message::{Message, Source};
use super::template::{self, Piece, Pieces};
use crate::base::{Str, did_you_mean, printable};

static ENGLISH: LazyLock<Catalogue> = LazyLock::new(|| {
    Catalogue::read(
        "en",
        concat!(include_str!("en.toml"), include_str!("phrases.en.toml"), include_str!("community.en.toml")),
    )
});
static CHINESE: LazyLock<Catalogue> = LazyLock::new(|| {
    Catalogue::read(
        "zh",
        concat!(include_str!("zh.toml"), include_str!("phrases.zh.toml"), include_str!("community.zh.toml")),
    )
});

type Entries = HashMap<Str, Entry>;

#[derive(Clone)]
struct Entry {
    text: Str,
    pieces: ecow::EcoVec<Piece<Str>>,
}

#[derive(Clone)]
pub(crate) struct Catalogue {
    entries: Entries,
    language: &'static str,
    /// What libraries have added, in English, which says what slots each entry has.
    supplied: Vec<Arc<Entries>>,
    pub grammar: Grammar,
    /// By their text, sorted. It is first wanted in play, when nothing more is reworded.
    keys: OnceLock<HashMap<Str, Vec<Str>>>,
}

impl Entry {
    fn new(text: &str) -> Result<Self, String> {
        let text = printable(text);
        let pieces = Pieces(&text).map(|piece| piece.map(Piece::kept)).collect::<Result<_, _>>()?;
        Ok(Self { text: text.as_ref().into(), pieces })
    }
}

impl Catalogue {
    pub fn english() -> Self {
        ENGLISH.clone()
    }

    pub fn of(language: &str) -> Result<Self, String> {
        match language.to_lowercase().replace('_', "-").as_str() {
            "en" => Ok(ENGLISH.clone()),
            "zh" | "zh-cn" | "zh-hans" => Ok(CHINESE.clone()),
            _ => Err(format!("there is no language \"{language}\"; there are \"en\" and \"zh\"")),
        }
    }

    fn read(language: &'static str, toml: &str) -> Self {
        let entries = read_entries(toml).expect("the catalogue is valid");
        let mut catalogue = Self {
            entries,
            language,
            supplied: Vec::new(),
            grammar: Grammar::default(),
            keys: OnceLock::new(),
        };
        catalogue.grammar = Grammar::of(&catalogue);
        catalogue
    }

    /// Adds a library's entries, if they are in this language or in English.
    pub fn supplement(&mut self, language: &str, toml: &'static str) -> Result<(), String> {
        /// Each is parsed once, since a run of transcripts loads its world after every step.
        static PARSED: LazyLock<Mutex<HashMap<&str, Arc<Entries>>>> = LazyLock::new(Mutex::default);
        if language == "en" || language == self.language {
            let mut parsed = PARSED.lock().unwrap_or_else(PoisonError::into_inner);
            let entries = parsed.get(toml).cloned().map_or_else(|| read_entries(toml).map(Arc::new), Ok)?;
            self.entries.extend(Entries::clone(&entries));
            self.supplied.extend((language == "en").then(|| entries.clone()));
            parsed.insert(toml, entries);
        }
        Ok(())
    }

    pub fn wording(&self, key: &str) -> Result<&str, String> {
        self.entry(key).map(|entry| entry.text.as_str())
    }

    #[inline]
    pub(crate) fn pieces(&self, key: &str) -> Result<&[Piece<Str>], String> {
        self.entry(key).map(|entry| &entry.pieces[..])
    }

    /// An entry as it is written, or nothing.
    #[inline]
    pub fn text(&self, key: &str) -> &str {
        self.entries.get(key).map_or("", |entry| &entry.text)
    }

    /// A message's key. Scripts pass the entry's text, and of entries that are worded alike, the action's own is taken.
    #[inline]
    pub fn key_of(&self, message: &Message<'_>) -> Option<Str> {
        let template = match message.source {
            Source::Key(key) => return Some(key.into()),
            Source::Template(template) => template,
        };
        let by_text = self.keys.get_or_init(|| {
            let mut by_text = HashMap::<Str, Vec<Str>>::default();
            self.entries
                .iter()
                .for_each(|(key, entry)| by_text.entry(entry.text.clone()).or_default().push(key.clone()));
            by_text.values_mut().for_each(|keys| keys.sort_unstable());
            // This stands for any words at all.
            by_text.remove("{text}");
            by_text
        });
        let keys = by_text.get(template).filter(|_| !template.is_empty())?;
        let is_own = |key: &&Str| key.split('.').next() == message.action.map(|action| action.name());
        keys.iter().find(is_own).or(keys.first()).cloned()
    }

    /// The entries whose keys start so, in the order of their keys, but with the world's `own` first.
    pub fn section(&self, start: &str) -> Vec<(&str, &str)> {
        let entries = self.entries.iter().filter(|(key, _)| key.starts_with(start));
        let mut entries: Vec<_> = entries.map(|(key, entry)| (key.as_str(), entry.text.as_str())).collect();
        entries.sort_unstable_by_key(|&(key, _)| (!key.ends_with(".own"), key));
        entries
    }

    /// Whether a key may be in a catalogue that has not been added: its section is unknown, and it is no slip.
    pub fn is_foreign(&self, key: &str) -> bool {
        let Some(section) = key.find('.').map(|dot| &key[..=dot]) else { return false };
        // A slip is seldom in the first letter: "save.help" is not meant for "wave.help".
        let is_meant =
            |known: &str| known.chars().next() == key.chars().next() && strsim::osa_distance(key, known) <= 1;
        !self.entries.keys().any(|known| known.starts_with(section) || is_meant(known))
    }

    pub fn reword(&mut self, key: &str, text: &str) -> Result<(), String> {
        let standard_slots = ["actor", "item", "from", "to", "with", "direction", "topic", "text"];
        let supplied = self.supplied.iter().rev().find_map(|entries| entries.get(key));
        let usual = supplied.or(ENGLISH.entries.get(key)).map_or_else(|| self.entry(key), Ok)?;
        let slots: Vec<_> = template::slots(&usual.text).chain(standard_slots).collect();
        template::check(text, &slots)?;
        self.entries.insert(key.into(), Entry::new(text)?);
        if key.starts_with("grammar.") || key.starts_with("pronouns.") {
            self.grammar = Grammar::of(self);
        }
        Ok(())
    }

    #[inline]
    fn entry(&self, key: &str) -> Result<&Entry, String> {
        let keys = self.entries.keys().map(Str::as_str);
        self.entries
            .get(key)
            .ok_or_else(|| format!("there is no message \"{key}\"{}", did_you_mean(key, keys)))
    }
}

fn read_entries(toml: &str) -> Result<Entries, String> {
    let sections: HashMap<String, HashMap<String, String>> =
        toml::from_str(toml).map_err(|error| format!("a catalogue is not valid: {error}"))?;
    let entries = sections.iter().flat_map(|(section, entries)| {
        entries.iter().map(move |(name, text)| Ok((ecow::eco_format!("{section}.{name}"), Entry::new(text)?)))
    });
    entries.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chinese_has_every_entry_with_the_same_slots_and_no_english() {
        let (mut missing, mut english) = (Vec::new(), Vec::new());
        for (key, entry) in &ENGLISH.entries {
            let Some(chinese) = CHINESE.entries.get(key) else {
                missing.push(key);
                continue;
            };
            ENGLISH.clone().reword(key, &chinese.text).unwrap();
            let shown = chinese
                .pieces
                .iter()
                .filter_map(|piece| if let Piece::Text(text) = piece { Some(text) } else { None });
            let has_words = shown
                .flat_map(|text| text.split(' '))
                .any(|word| word.bytes().filter(u8::is_ascii_lowercase).count() > 2);
            // Patterns and lists of words are typed, not shown.
            let is_shown = !key.ends_with(".patterns")
                && !key.starts_with("rephrase.")
                && !chinese.text.contains('|')
                && !entry.text.contains('|')
                && key != "grammar.plurals";
            english.extend((has_words && is_shown && !chinese.text.contains("--")).then_some(key));
        }
        assert_eq!((missing, english, CHINESE.entries.len()), (vec![], vec![], ENGLISH.entries.len()));
    }
}
