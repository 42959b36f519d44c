//! Numbered messages in a note: a channel's history, a mailbox or a board.

use crate::world::{Sanctions, Suspect};
use crate::{Act, Entity, Fault, Game, Key, Message, Note, Outcome, Role, Str, Table, Value, World};

/// How much of a message a list shows.
const PREVIEW: usize = 50;

pub struct Posts {
    pub owner: Entity,
    pub note: Note<Table, Str>,
}

pub struct Entry {
    pub number: i64,
    pub author: Entity,
    /// Kept, because a guest's entity is not.
    pub name: Str,
    pub text: Str,
    pub is_new: bool,
    /// The author's, for as long as that lasts.
    suspect: Option<Suspect>,
}

/// How many entries there may be.
#[derive(Clone, Copy)]
pub struct Capacity {
    pub all: usize,
    /// From one author, so that they cannot fill it.
    pub each: usize,
    /// From all guests together, who can be as many as they like.
    pub guests: usize,
}

impl Entry {
    fn is_by_a_guest(&self, game: &Game) -> bool {
        !game.exists(self.author) || game.is_guest(self.author)
    }

    /// Shows the actor its line in a list.
    pub fn list(&self, act: &mut Act<'_>, key: &str) -> Outcome {
        let start = match self.text.char_indices().nth(PREVIEW) {
            Some((end, _)) => format!("{}...", &self.text[..end]),
            None => self.text.to_string(),
        };
        act.reply(
            Message::key(key).with("number", self.number).with("name", &self.name).with("text", &*start),
        )
    }
}

impl Posts {
    /// Oldest first.
    pub fn entries(&self, world: &World) -> Vec<Entry> {
        let entry = |(key, value): (&Key, &Value)| {
            let (&Key::Int(number), fields) = (key, value.as_table()?) else { return None };
            let text = |field| fields.field(field).as_str().map(Str::from);
            let (author, is_new) = (fields.field("author").as_entity()?, fields.field("new").is_true());
            let suspect = Suspect::read(world, fields.field("trace"));
            Some(Entry { number, author, name: text("name")?, text: text("text")?, is_new, suspect })
        };
        world.note_entries(self.owner, self.note.clone()).filter_map(entry).collect()
    }

    /// Those whose authors the reader does not ignore.
    pub fn entries_for(&self, world: &World, reader: Entity) -> Vec<Entry> {
        let is_ignored = |entry: &Entry| {
            let is_covered = |suspect| Sanctions::ignored_by(reader).covers(world, suspect);
            world.ignores(reader, entry.author) || entry.suspect.iter().any(is_covered)
        };
        self.entries(world).into_iter().filter(|entry| !is_ignored(entry)).collect()
    }

    /// The entry in the slot `number`, or else a refusal by this key.
    pub fn numbered(&self, act: &mut Act<'_>, refusal: &str) -> Outcome<Entry> {
        match self.entries(act).into_iter().find(|entry| Some(entry.number) == act.slot("number").as_int()) {
            Some(entry) => Ok(entry),
            None => act.refuse(Message::key(refusal)),
        }
    }

    /// Whether it takes another entry by this author.
    pub fn has_room(&self, game: &Game, author: Entity, capacity: Capacity) -> bool {
        let (entries, suspect) = (self.entries(game), Suspect::of(game, author));
        let count = |test: &dyn Fn(&Entry) -> bool| entries.iter().filter(|entry| test(entry)).count();
        let is_alike = |entry: &Entry| entry.suspect.as_ref().is_some_and(|other| other.matches(&suspect));
        let has_share = if game.is_guest(author) {
            // An earlier guest with their name or address may have been they.
            let may_be_theirs =
                |entry: &Entry| entry.author < author && entry.is_by_a_guest(game) && is_alike(entry);
            count(&|entry| entry.author == author || may_be_theirs(entry)) < capacity.each
                && count(&|entry| entry.is_by_a_guest(game)) < capacity.guests
        } else {
            game.role(author) > Role::Player
                || count(&|entry| !entry.is_by_a_guest(game) && is_alike(entry)) < 2 * capacity.each
        };
        has_share && entries.len() < capacity.all && count(&|entry| entry.author == author) < capacity.each
    }

    /// The oldest entry by a guest who has gone, if it is no longer recent.
    pub fn abandoned(&self, world: &World) -> Option<Entry> {
        self.entries(world).into_iter().find(|entry| !world.exists(entry.author) && entry.suspect.is_none())
    }

    /// Returns the entry's number.
    pub fn add(&self, world: &mut World, author: Entity, text: &str) -> Result<i64, Fault> {
        let number = self.numbers(world).last().unwrap_or(0) + 1;
        let fields: [(&str, Value); 5] = [
            ("author", author.into()),
            ("name", world.name(author).into()),
            ("text", text.into()),
            ("new", true.into()),
            ("trace", Value::from_serde(&Suspect::of(world, author))?),
        ];
        world.set_note_entry(self.owner, self.note.clone(), number, Table::from_iter(fields))?;
        Ok(number)
    }

    /// Removes all but the newest entries.
    pub fn trim(&self, world: &mut World, kept: usize) -> Result<(), Fault> {
        let numbers: Vec<_> = self.numbers(world).collect();
        let mut old = numbers.into_iter().rev().skip(kept);
        old.try_for_each(|number| {
            world.set_note_at(self.owner, self.note.clone(), &[Key::Int(number)], Value::Nil)
        })
    }

    fn numbers<'w>(&self, world: &'w World) -> impl Iterator<Item = i64> + use<'w> {
        let all = world.note_entries(self.owner, self.note.clone());
        all.filter_map(|(key, _)| if let Key::Int(number) = key { Some(*number) } else { None })
    }

    pub fn mark_read(&self, world: &mut World, entry: &Entry) -> Result<(), Fault> {
        world.set_note_at(self.owner, self.note.clone(), &[Key::Int(entry.number), "new".into()], Value::Nil)
    }

    pub fn remove(&self, world: &mut World, entry: &Entry) -> Result<(), Fault> {
        world.set_note_at(self.owner, self.note.clone(), &[Key::Int(entry.number)], Value::Nil)
    }
}
