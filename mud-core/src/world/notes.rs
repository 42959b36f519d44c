//! Reads and writes [`Note`]s.

use super::World;
use crate::base::{Entity, Fault, Key, NIL, Note, NoteValue, Table, Value};

impl World {
    /// One of an entity's notes.
    #[inline(always)]
    pub fn note<T: NoteValue>(&self, entity: Entity, note: Note<T, impl AsRef<str>>) -> Option<T::Ref<'_>> {
        T::read(self.own(entity, note.as_str()))
    }

    /// Sets a note, or with `None` removes it.
    pub fn set_note<T: NoteValue>(
        &mut self,
        entity: Entity,
        note: Note<T, impl AsRef<str>>,
        value: impl Into<Option<T>>,
    ) -> Result<(), Fault> {
        self.store_note(entity, note.as_str(), &[], &value.into().map_or(Value::Nil, Into::into))
    }

    #[inline(always)]
    pub(crate) fn has_note<T>(&self, entity: Entity, note: Note<T, impl AsRef<str>>) -> bool {
        self.own(entity, note.as_str()).is_true()
    }

    /// All that have a note, oldest first. It goes through the whole world.
    pub(crate) fn with_note<T>(&self, note: Note<T>) -> Vec<Entity> {
        self.entities_where(|node| node.props.get(note.name()).is_some())
    }

    #[inline]
    pub(crate) fn note_entry(
        &self,
        entity: Entity,
        note: Note<Table, impl AsRef<str>>,
        key: impl Into<Key>,
    ) -> &Value {
        self.note(entity, note).map_or(&NIL, |table| table.get(&key.into()))
    }

    pub(crate) fn note_entries<N: AsRef<str>>(
        &self,
        entity: Entity,
        note: Note<Table, N>,
    ) -> impl Iterator<Item = (&Key, &Value)> {
        self.note(entity, note).into_iter().flat_map(Table::iter)
    }

    /// Sets an entry, at the cost of that entry alone, and makes the table if need be.
    pub(crate) fn set_note_entry(
        &mut self,
        entity: Entity,
        note: Note<Table, impl AsRef<str>>,
        key: impl Into<Key>,
        value: impl Into<Value>,
    ) -> Result<(), Fault> {
        if self.own(entity, note.as_str()).is_nil() {
            self.store_note(entity, note.as_str(), &[], &Table::new().into())?;
        }
        self.set_note_at(entity, note, &[key.into()], value)
    }

    /// Sets an entry deeper inside. The tables along `path` must exist.
    pub(crate) fn set_note_at(
        &mut self,
        entity: Entity,
        note: Note<Table, impl AsRef<str>>,
        path: &[Key],
        value: impl Into<Value>,
    ) -> Result<(), Fault> {
        self.store_note(entity, note.as_str(), path, &value.into())
    }

    fn store_note(&mut self, entity: Entity, name: &str, path: &[Key], value: &Value) -> Result<(), Fault> {
        // The engine must be able to keep its notes after a script has used up the budget.
        let (depth, before) = (std::mem::take(&mut self.budget.depth), self.capacity.property_bytes);
        let stored = self.store(entity, name, path, value);
        self.budget.depth = depth;
        stored.and_then(|()| self.check_growth(before, entity, name))
    }
}
