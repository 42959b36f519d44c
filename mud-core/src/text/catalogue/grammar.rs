//! The catalogue's small words, taken out once because every name needs them.

use super::Catalogue;
use crate::Str;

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

grammar!(the, a, an, some, space, possessive, comma, and, or, none, someone, something, counter, plurals;
    "grammar" numbers, "pronouns" you, "pronouns" he, "pronouns" she, "pronouns" it, "pronouns" they);

impl Grammar {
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
            () if ends(&["s", "x", "z", "ch", "sh"]) => (0, "es"),
            () if ends(&["knife", "wife"]) => (2, "ves"),
            () if ends(&["lf", "loaf", "leaf", "thief", "arf"]) => (1, "ves"),
            () if ends(&["man"]) && !ends(&["human", "shaman", "talisman"]) => (2, "en"),
            () => (0, "s"),
        };
        [&head[..head.len() - cut], ending, tail].concat()
    }
}
