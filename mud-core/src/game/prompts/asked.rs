//! A question as it is kept, and what answers it.

use super::Lapse;
use crate::base::{Entity, Fault, Key, Note, Str, Table, Value, Words, fold};
use crate::rules::{Flag, Rules};
use crate::world::World;

/// The player's first question: its asker, what it takes, and its options by name. The rest are a list in `others`.
const PROMPT: Note<Table> = Note::new(Flag::Asked.name());

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum State {
    /// It is the last thing that the player was asked, and they have done nothing since.
    Open,
    /// It is to be put when none is open, and takes no answer until then.
    Waiting,
    /// The player has done something else. It still takes an answer, but holds up no other question.
    Passed,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Asked {
    pub asker: Entity,
    /// A method by each answer, or the one that takes any line.
    pub takes: Value,
    pub text: Option<Str>,
    pub is_modal: bool,
    /// It can be answered only near its asker.
    pub needs_asker: bool,
    pub lapse: Option<Lapse>,
    pub lapsed: Option<Str>,
    /// Where it was asked, if it lapses.
    pub room: Option<Entity>,
    pub state: State,
}

#[inline]
pub(crate) fn has_questions(world: &World, player: Entity) -> bool {
    world.has(player, Flag::Asked)
}

/// The player's questions. Those that have been put come latest first, and those that wait in their order.
pub(crate) fn questions(world: &World, player: Entity) -> Vec<Asked> {
    let first = has_questions(world, player).then(|| world.note(player, PROMPT));
    let Some(Some(first)) = first else { return Vec::new() };
    let others = first.field("others").as_table().into_iter().flat_map(Table::values);
    [first].into_iter().chain(others.filter_map(Value::as_table)).filter_map(Asked::read).collect()
}

pub(super) fn store(world: &mut World, player: Entity, all: &[Asked]) -> Result<(), Fault> {
    let stored = all.split_first().map(|(first, others)| {
        let mut table = first.to_table();
        table.insert("others", (!others.is_empty()).then(|| Table::list(others.iter().map(Asked::to_table))));
        table
    });
    world.set_note(player, PROMPT, stored)
}

impl Asked {
    fn read(table: &Table) -> Option<Self> {
        let text = |name| table.field(name).as_str();
        Some(Self {
            asker: table.get(&Key::Int(1)).as_entity()?,
            takes: table.get(&Key::Int(2)).clone(),
            text: text("text").map(Str::from),
            is_modal: table.field("modal").is_true(),
            needs_asker: table.field("near").is_true(),
            lapse: text("lapse").and_then(|word| word.parse().ok()),
            lapsed: text("lapsed").map(Str::from),
            room: table.field("room").as_entity(),
            state: text("state").and_then(|word| word.parse().ok()).unwrap_or(State::Open),
        })
    }

    fn to_table(&self) -> Table {
        let mut table = Table::list([self.asker.into(), self.takes.clone()]);
        table.insert("text", self.text.clone());
        table.insert("modal", self.is_modal.then_some(true));
        table.insert("near", self.needs_asker.then_some(true));
        table.insert("lapse", self.lapse.map(<&str>::from));
        table.insert("lapsed", self.lapsed.clone());
        table.insert("room", self.room);
        table.insert("state", (self.state != State::Open).then(|| <&str>::from(self.state)));
        table
    }

    pub fn takes_any_line(&self) -> bool {
        self.takes.as_str().is_some()
    }

    pub fn is_near(&self, world: &World, player: Entity) -> bool {
        world.room(player).is_some_and(|room| world.is_in_room(self.asker, room))
    }

    /// Whether it could take an answer, once it has been put.
    pub fn can_be_answered(&self, world: &World, player: Entity) -> bool {
        world.exists(self.asker) && (!self.needs_asker || self.is_near(world, player))
    }

    /// An asker that lies dormant may come back.
    pub fn is_over(&self, world: &World, player: Entity) -> bool {
        let has_parted = || world.room(player) != self.room || !self.can_be_answered(world, player);
        !world.exists(self.asker) && !world.is_dormant(self.asker)
            || self.lapse == Some(Lapse::Line) && self.state == State::Passed
            || self.lapse.is_some() && has_parted()
    }

    /// Whether its asker is only asking again, or has moved on from a question that would be taken for this one.
    pub fn replaces(&self, old: &Self) -> bool {
        self.asker == old.asker
            && (self.takes == old.takes && self.text == old.text
                || old.state == State::Passed && self.shares_an_answer(old))
    }

    pub fn shares_an_answer(&self, other: &Self) -> bool {
        self.answers().any(|(mine, _)| other.answers().any(|(theirs, _)| is_same(usual(mine), usual(theirs))))
    }

    /// Each answer as it was written, with its method.
    fn answers(&self) -> impl Iterator<Item = (&str, &str)> {
        let all = self.takes.as_table().into_iter().flat_map(Table::iter);
        all.filter_map(|(words, method)| words.as_str().zip(method.as_str()))
    }

    /// Lua gives them in no useful order, and "no or yes" reads oddly.
    pub fn shown_answers(&self, rules: &Rules) -> Vec<&str> {
        let mut shown: Vec<_> = self.answers().map(|(words, _)| usual(words)).collect();
        shown.sort_by_cached_key(|&word| {
            (!is_one_of(rules.message("words.yes"), word), word.parse().unwrap_or(u64::MAX), word)
        });
        shown
    }

    /// The answer that the text is, as its method gets it, and that method.
    pub fn find(&self, text: &str) -> Option<(Str, &str)> {
        self.find_by(|words| is_one_of(words, text))
    }

    /// Likewise, if the text is another way to say yes or no.
    pub fn find_alike(&self, rules: &Rules, text: &str) -> Option<(Str, &str)> {
        let [yes, no] = ["words.yes", "words.no"].map(|key| rules.message(key));
        let (own, opposite) = [(yes, no), (no, yes)].into_iter().find(|(own, _)| is_one_of(own, text))?;
        // The "n" of "n or s" is not a no.
        let is_a_pair = self.answers().any(|(words, _)| is_one_of(opposite, usual(words)));
        self.find_by(|words| is_one_of(own, usual(words)) && (is_a_pair || usual(words).len() > 1))
    }

    fn find_by(&self, fits: impl Fn(&str) -> bool) -> Option<(Str, &str)> {
        let (words, method) = self.answers().find(|(words, _)| fits(words))?;
        Some((fold(usual(words)).as_ref().into(), method))
    }
}

/// The first of several words for one answer.
fn usual(words: &str) -> &str {
    words.split('|').find(|word| !word.is_empty()).unwrap_or(words)
}

fn is_one_of(known: &str, text: &str) -> bool {
    !text.is_empty() && (known == text || known.split('|').any(|word| is_same(word, text)))
}

/// Whatever their case and punctuation.
fn is_same(one: &str, other: &str) -> bool {
    let words = |text| Words::new(text).map(|word| word.text).filter(|word| word != ",");
    if words(one).next().is_some() { words(one).eq(words(other)) } else { fold(one) == fold(other) }
}
