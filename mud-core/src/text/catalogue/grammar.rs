//! The catalogue's small words, taken out once because every name needs them.

use super::Catalogue;
use crate::base::Str;

macro_rules! grammar {
    ($($word:ident),+; $($section:literal $list:ident),+) => {
        #[derive(Clone, Default)]
        pub(crate) struct Grammar {
            $(pub $word: Str,)+
            $(pub $list: Vec<Str>,)+
        }

        impl Grammar {
            pub fn of(catalogue: &Catalogue) -> Self {
                Self {
                    $($word: catalogue.text(concat!("grammar.", stringify!($word))).into(),)+
                    $($list: catalogue.text(concat!($section, ".", stringify!($list))).split('|').map(Str::from).collect(),)+
                }
            }
        }
    };
}

grammar!(the, a, an, some, space, possessive, comma, and, or, none, someone, something, somewhere, counter, plurals;
    "grammar" numbers, "pronouns" you, "pronouns" he, "pronouns" she, "pronouns" it, "pronouns" they);

impl Grammar {
    /// A guess from the spelling: "an apple", "an hourglass", "a unicorn".
    #[inline]
    pub fn indefinite(&self, name: &str) -> &str {
        let starts = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
        let has_vowel = match name.as_bytes().first() {
            Some(b'h') => starts(&["hour", "heir", "honest", "hono"]),
            Some(b'a' | b'e' | b'i' | b'o' | b'u') => {
                !starts(&["unic", "unif", "unit", "use", "eu", "ewe", "one-"])
            }
            _ => false,
        };
        if has_vowel { &self.an } else { &self.a }
    }

    /// A guess: "flasks of oil", "boxes", "berries", "knives".
    pub fn plural(&self, name: &str) -> String {
        if self.plurals != "english" || !name.ends_with(|c: char| c.is_ascii()) {
            return name.into();
        }
        let after_head = [" of ", " in ", " with "].into_iter().filter_map(|word| name.find(word)).min();
        let (head, tail) = name.split_at(after_head.unwrap_or(name.len()));
        let ends = |endings: &[&str]| endings.iter().any(|ending| head.ends_with(ending));
        let (cut, ending) = match () {
            () if ends(&["y"]) && !ends(&["ay", "ey", "oy", "uy"]) => (1, "ies"),
            () if ends(&["s", "x", "z", "ch", "sh", "ato", "hero"]) => (0, "es"),
            () if ends(&["knife", "wife"]) => (2, "ves"),
            () if ends(&["lf", "loaf", "leaf", "thief", "arf"]) => (1, "ves"),
            () if ends(&["man"]) && !ends(&["human", "shaman", "talisman"]) => (2, "en"),
            () if ends(&["tooth"]) => (4, "eeth"),
            () if ends(&["foot"]) => (3, "eet"),
            () => (0, "s"),
        };
        [&head[..head.len() - cut], ending, tail].concat()
    }
}
