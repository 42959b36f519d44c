//! Keeps new players from names that pass for the staff's or an NPC's.

use foldhash::HashSet;
use mud_core::World;
use mud_core::internal::{built_npc_names, defined_npc_names};
use unicode_normalization::char::is_combining_mark;

use super::names::looks;
use crate::words::choices;

/// Each is held as its [`outlines`].
pub struct Reserved {
    staff_names: HashSet<String>,
    staff_tags: HashSet<String>,
    staff_titles: HashSet<String>,
    npcs: HashSet<String>,
}

/// How a name looks at a glance: without accents or punctuation, and with digits as the letters that they stand in for.
pub fn outlines(name: &str) -> [String; 2] {
    let letter = |c| match c {
        'i' | '1' => 'l',
        '0' => 'o',
        '3' => 'e',
        '4' => 'a',
        '5' => 's',
        '7' => 't',
        other => other,
    };
    looks(name).map(|look| {
        look.chars().filter(|&c| c.is_alphanumeric() && !is_combining_mark(c)).map(letter).collect()
    })
}

/// The outlines that a new name could be taken for: "Maud1" passes for "Maud".
pub fn likenesses(name: &str) -> Vec<String> {
    [name, without_number(name)].into_iter().flat_map(outlines).collect()
}

/// The parts of "The_BigGM2" are "The", "Big" and "GM".
fn parts(name: &str) -> impl Iterator<Item = &str> {
    let letters: Vec<_> = name.char_indices().collect();
    let starts_a_part = |index: usize| {
        let is = |index: usize, test: fn(char) -> bool| letters.get(index).is_some_and(|&(_, c)| test(c));
        letters[index - 1].1.is_ascii() != letters[index].1.is_ascii()
            || is(index, char::is_uppercase)
                && (is(index - 1, char::is_lowercase) || is(index + 1, char::is_lowercase))
    };
    let cuts = (1..letters.len()).filter(|&index| starts_a_part(index)).map(|index| letters[index].0);
    let cuts: Vec<_> = [0].into_iter().chain(cuts).chain([name.len()]).collect();
    (1..cuts.len())
        .flat_map(move |index| name[cuts[index - 1]..cuts[index]].split(['-', '_']))
        .map(without_number)
}

fn without_number(name: &str) -> &str {
    name.trim_end_matches(|c: char| !c.is_alphabetic())
}

/// "Sister Anwen" is also known as "Anwen".
fn npc_outlines(name: &str) -> impl Iterator<Item = String> {
    let proper = name.split_whitespace().filter(|word| word.starts_with(char::is_uppercase));
    let bare = ["a ", "an ", "the "].into_iter().filter_map(|article| name.strip_prefix(article));
    proper.chain(bare).chain([name]).flat_map(outlines)
}

impl Reserved {
    pub fn of(world: &World) -> Self {
        let list = |key| {
            choices(world, key)
                .iter()
                .flat_map(|word| outlines(word))
                .filter(|word| !word.is_empty())
                .collect()
        };
        Self {
            staff_names: list("login.staff_names"),
            staff_tags: list("login.staff_tags"),
            staff_titles: list("login.staff_titles"),
            npcs: defined_npc_names(world.rules()).flat_map(npc_outlines).collect(),
        }
    }

    pub fn is_staff(&self, name: &str) -> bool {
        let is_tag =
            |outline: &String| self.staff_tags.contains(outline) || self.staff_titles.contains(outline);
        let has_title = |outline: &String| {
            self.staff_titles.iter().any(|title| outline.starts_with(title) || outline.ends_with(title))
        };
        let mut whole = likenesses(name).into_iter();
        whole.any(|outline| self.staff_names.contains(&outline) || is_tag(&outline) || has_title(&outline))
            || parts(name).chain(name.split(['-', '_'])).flat_map(outlines).any(|outline| is_tag(&outline))
    }

    pub fn is_npc(&self, world: &World, name: &str) -> bool {
        let outlines = likenesses(name);
        outlines.iter().any(|outline| self.npcs.contains(outline))
            || built_npc_names(world).flat_map(npc_outlines).any(|built| outlines.contains(&built))
    }
}
