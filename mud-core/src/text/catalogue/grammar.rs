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

/// A plural that no rule gives.
fn irregular(word: &str) -> Option<&str> {
    Some(match word {
        "mouse" => "mice",
        "dormouse" => "dormice",
        "louse" => "lice",
        "woodlouse" => "woodlice",
        "goose" => "geese",
        "ox" => "oxen",
        "person" => "people",
        "staff" => "staves",
        "hoof" => "hooves",
        "sheaf" => "sheaves",
        "life" => "lives",
        "cactus" => "cacti",
        "fungus" => "fungi",
        "larva" => "larvae",
        "echo" => "echoes",
        "torpedo" => "torpedoes",
        "volcano" => "volcanoes",
        "mosquito" => "mosquitoes",
        "domino" => "dominoes",
        "quiz" => "quizzes",
        "stomach" => "stomachs",
        "monarch" => "monarchs",
        "patriarch" => "patriarchs",
        "matriarch" => "matriarchs",
        "loch" => "lochs",
        "gulf" => "gulfs",
        "german" => "germans",
        "roman" => "romans",
        "ottoman" => "ottomans",
        "caiman" => "caimans",
        "sheep" | "deer" | "reindeer" | "moose" | "swine" | "bison" | "salmon" | "trout" | "cod"
        | "series" | "species" => word,
        _ => return None,
    })
}

impl Grammar {
    /// A guess from the spelling: "an apple", "an hourglass", "a unicorn", "an 8-ball", "an npc".
    #[inline]
    pub fn indefinite(&self, name: &str) -> &str {
        let is_plain = |byte: &u8| byte.is_ascii_lowercase() && !b"aeiouh".contains(byte);
        let has_vowel = match name.as_bytes() {
            [first, b'a' | b'e' | b'i' | b'o' | b'u', ..] if is_plain(first) => false,
            _ => starts_with_a_vowel_sound(name),
        };
        if has_vowel { &self.an } else { &self.a }
    }

    /// Whether two words are alike, or one is the plural of the other.
    pub fn is_same_noun(&self, one: &str, other: &str) -> bool {
        one == other
            || one.chars().next() == other.chars().next()
                && (self.plural(one) == other || self.plural(other) == one)
    }

    /// A guess: "flasks of oil", "boxes", "berries", "knives".
    pub fn plural(&self, name: &str) -> String {
        if self.plurals != "english" || !name.ends_with(|c: char| c.is_ascii()) {
            return name.into();
        }
        let after_head = memchr::memchr_iter(b' ', name.as_bytes())
            .find(|&at| [" of ", " in ", " with "].iter().any(|word| name[at..].starts_with(word)));
        let (head, tail) = name.split_at(after_head.unwrap_or(name.len()));
        let last = head.rsplit([' ', '-']).next().unwrap_or(head);
        if let Some(plural) = irregular(last) {
            return [&head[..head.len() - last.len()], plural, tail].concat();
        }
        let ends = |endings: &[&str]| endings.iter().any(|ending| head.ends_with(ending));
        let (cut, ending) = match () {
            () if ends(&["fish", "craft", "folk"]) => (0, ""),
            () if ends(&["child"]) => (0, "ren"),
            () if ends(&["y"]) && !ends(&["ay", "ey", "oy", "uy"]) => (1, "ies"),
            () if ends(&["s", "x", "z", "ch", "sh", "ato", "hero"]) => (0, "es"),
            () if ends(&["knife", "wife"]) => (2, "ves"),
            () if ends(&["lf", "loaf", "leaf", "thief", "arf"]) => (1, "ves"),
            () if ends(&["man"]) && !ends(&["human", "shaman", "talisman"]) => (2, "en"),
            () if last == "die" => (1, "ce"),
            () if ends(&["tooth"]) => (4, "eeth"),
            () if ends(&["foot"]) => (3, "eet"),
            () => (0, "s"),
        };
        [&head[..head.len() - cut], ending, tail].concat()
    }
}

fn starts_with_a_vowel_sound(name: &str) -> bool {
    let word = name.as_bytes().split(|byte| !byte.is_ascii_alphanumeric()).next().unwrap_or_default();
    let Some(first) = word.first().map(u8::to_ascii_lowercase) else { return false };
    let starts = |starts: &[&str]| {
        starts.iter().any(|start| {
            word.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start.as_bytes()))
        })
    };
    let has_vowels = word.iter().any(|byte| b"aeiouy".contains(&byte.to_ascii_lowercase()));
    let is_spelt_out =
        !has_vowels || word.len() <= 3 && word.iter().all(u8::is_ascii_uppercase) || word.len() == 1;
    match first {
        b'8' => true,
        // Eleven and eighteen, and their thousands.
        b'0'..=b'9' => {
            starts(&["11", "18"]) && word.iter().take_while(|byte| byte.is_ascii_digit()).count() % 3 == 2
        }
        _ if is_spelt_out => b"aefhilmnorsx".contains(&first),
        b'h' => starts(&["hour", "heir", "honest", "hono"]),
        b'e' => !starts(&["eu", "ewe"]),
        b'o' => !word.eq_ignore_ascii_case(b"one") && !starts(&["once", "ouija"]),
        b'u' => {
            starts(&["unid", "unim", "unin"])
                || !starts(&["uni", "use", "usu", "ute", "uti", "uto", "uku", "ura", "uri", "ubi"])
        }
        _ => matches!(first, b'a' | b'i'),
    }
}
