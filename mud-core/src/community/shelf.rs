//! Numbered messages in a note: a channel's history, a mailbox or a board.

use crate::{Act, Entity, Fault, Key, Message, Outcome, Str, Table, Value, World};

/// How much of a message a list shows.
const PREVIEW: usize = 50;

pub struct Shelf {
    pub owner: Entity,
    pub note: Str,
}

pub struct Entry {
    pub number: i64,
    pub author: Entity,
    /// Kept, because a guest's entity is not.
    pub name: Str,
    pub text: Str,
    pub is_new: bool,
}

impl Entry {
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

impl Shelf {
    /// Oldest first.
    pub fn entries(&self, world: &World) -> Vec<Entry> {
        let entry = |(key, value): (&Key, &Value)| {
            let (&Key::Int(number), fields) = (key, value.as_table()?) else { return None };
            let text = |field| fields.field(field).as_str().map(Str::from);
            let (author, is_new) = (fields.field("author").as_entity()?, fields.field("new").is_true());
            Some(Entry { number, author, name: text("name")?, text: text("text")?, is_new })
        };
        world
            .note(self.owner, &self.note)
            .as_table()
            .into_iter()
            .flat_map(Table::iter)
            .filter_map(entry)
            .collect()
    }

    /// Those whose authors the reader does not ignore.
    pub fn entries_for(&self, world: &World, reader: Entity) -> Vec<Entry> {
        self.entries(world).into_iter().filter(|entry| !world.ignores(reader, entry.author)).collect()
    }

    /// The entry in the slot `number`, or else a refusal by this key.
    pub fn numbered(&self, act: &mut Act<'_>, refusal: &str) -> Outcome<Entry> {
        match self.entries(act).into_iter().find(|entry| Some(entry.number) == act.slot("number").as_int()) {
            Some(entry) => Ok(entry),
            None => act.refuse(Message::key(refusal)),
        }
    }

    /// Whether it has fewer than `most` entries, and fewer than `each` by this author.
    pub fn has_room(&self, world: &World, author: Entity, most: usize, each: usize) -> bool {
        let entries = self.entries(world);
        entries.len() < most && entries.iter().filter(|entry| entry.author == author).count() < each
    }

    /// Returns the entry's number.
    pub fn add(&self, world: &mut World, author: Entity, text: &str) -> Result<i64, Fault> {
        let last = self.entries(world).last().map(|last| last.number);
        if last.is_none() {
            world.set_note(self.owner, &self.note, Table::new())?;
        }
        let number = last.unwrap_or(0) + 1;
        let fields: [(&str, Value); 4] = [
            ("author", author.into()),
            ("name", world.name(author).into()),
            ("text", text.into()),
            ("new", true.into()),
        ];
        world.set_note_at(self.owner, &self.note, &[Key::Int(number)], Table::from_iter(fields))?;
        Ok(number)
    }

    pub fn mark_read(&self, world: &mut World, entry: &Entry) -> Result<(), Fault> {
        world.set_note_at(self.owner, &self.note, &[Key::Int(entry.number), "new".into()], Value::Nil)
    }

    pub fn remove(&self, world: &mut World, entry: &Entry) -> Result<(), Fault> {
        world.set_note_at(self.owner, &self.note, &[Key::Int(entry.number)], Value::Nil)
    }
}
