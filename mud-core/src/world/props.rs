//! Dynamic properties. An entity stores only those that differ from its definition.

use serde::{Deserialize, Serialize};

use super::journal::Undo;
use super::{Entity, Node, Slot, World};
use crate::save::Change;
use crate::value::{MAX_NESTING, NIL};
use crate::{Fault, Key, Str, Table, Value};

/// What an entry costs in memory, roughly, beside its text.
const ENTRY_BYTES: usize = 64;

/// Values by name, sorted. Names that start with `$` are the engine's own.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Props(Vec<(Str, Value)>);

impl Props {
    #[inline]
    pub fn get(&self, name: &str) -> Option<&Value> {
        // Most keys differ in length, which makes scanning a few quicker than ordering them.
        if self.0.len() <= 12 {
            return self.0.iter().find(|(key, _)| key.as_bytes() == name.as_bytes()).map(|(_, value)| value);
        }
        self.find(name).ok().map(|index| &self.0[index].1)
    }

    pub fn iter(&self) -> impl Iterator<Item = &(Str, Value)> {
        self.0.iter()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&Str, &mut Value)> {
        self.0.iter_mut().map(|(name, value)| (&*name, value))
    }

    /// Sets or clears one stored entry and returns what was there. Writes, undos and saved changes all end here.
    pub fn put(&mut self, name: &Str, path: &[Key], value: Option<Value>) -> Option<Value> {
        let found = self.find(name);
        let Some((last, outer)) = path.split_last() else {
            return match (found, value) {
                (Ok(index), Some(value)) => Some(std::mem::replace(&mut self.0[index].1, value)),
                (Ok(index), None) => Some(self.0.remove(index).1),
                (Err(index), Some(value)) => {
                    self.0.reserve_exact(if self.0.len() < 8 { 1 } else { 0 });
                    self.0.insert(index, (name.clone(), value));
                    None
                }
                (Err(_), None) => None,
            };
        };
        fn table(value: &mut Value) -> Option<&mut Table> {
            if let Value::Table(table) = value { Some(table) } else { None }
        }
        let root = table(&mut self.0[found.ok()?].1)?;
        outer.iter().try_fold(root, |outer, key| table(outer.own_mut(key)?))?.put(last, value)
    }

    fn find(&self, name: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|(key, _)| key.as_str().cmp(name))
    }
}

impl World {
    /// A property or component of an entity: its own value, else its definition's, else nil.
    pub fn get(&self, entity: Entity, name: &str) -> Value {
        self.get_at(entity, name, &[])
    }

    /// An entry of a table-valued property, found by following `path`.
    pub fn get_at(&self, entity: Entity, name: &str, path: &[Key]) -> Value {
        if let Some(value) = self.is_spatial(entity).then(|| self.spatial_property(entity, name)).flatten() {
            return value;
        }
        match self.column_named(name).filter(|_| self.slots.get(entity).is_some()) {
            Some(column) => self.component_value(column, entity).at(path).clone(),
            None => self.prop(entity, name).at(path).clone(),
        }
    }

    /// The names of the properties and components that play has set.
    pub(crate) fn own_properties(&self, entity: Entity) -> Vec<Str> {
        let Some(slot) = self.slots.get(entity) else { return Vec::new() };
        let components =
            self.columns.iter().filter(|column| column.own_value(slot).is_some()).map(|column| column.name());
        self.nodes[slot]
            .props
            .iter()
            .map(|(name, _)| name)
            .filter(|name| !name.starts_with('$'))
            .chain(components)
            .cloned()
            .collect()
    }

    /// Whether a property is anything but nil or false.
    pub fn flag(&self, entity: Entity, name: &str) -> bool {
        self.get(entity, name).is_true()
    }

    /// The entity's name, without an article.
    pub fn name(&self, entity: Entity) -> &str {
        self.node(entity).map_or("", |node| self.name_of(node))
    }

    /// Sets a property or component.
    pub fn set(&mut self, entity: Entity, name: &str, value: impl Into<Value>) -> Result<(), Fault> {
        self.set_at(entity, name, &[], value)
    }

    /// Sets an entry of a table-valued property. The tables along `path` must exist.
    pub fn set_at(
        &mut self,
        entity: Entity,
        name: &str,
        path: &[Key],
        value: impl Into<Value>,
    ) -> Result<(), Fault> {
        if name.starts_with('$') {
            return Err(Fault::new(format!(
                "\"{name}\" cannot be set: names that start with $ are the engine's"
            )));
        }
        let value = value.into();
        let spatial =
            self.is_spatial(entity).then(|| self.set_spatial_property(entity, name, &value)).flatten();
        spatial.unwrap_or_else(|| self.store(entity, name, path, value))
    }

    fn store(&mut self, entity: Entity, name: &str, path: &[Key], value: Value) -> Result<(), Fault> {
        let slot = self.living(entity)?;
        let key_bytes = |key: &Key| if let Key::Text(text) = key { text.len() } else { 0 };
        self.budget.store(name.len() + path.iter().map(key_bytes).sum::<usize>())?;
        let value = self.storable(value, path.len())?;
        if let Some(column) = self.column_named(name) {
            return self.set_component_value(column, slot, path, value);
        }
        let (depth, value) = self.difference(slot, name, path, value)?;
        self.write(slot, name, &path[..depth], value);
        Ok(())
    }

    #[inline]
    pub(crate) fn prop(&self, entity: Entity, name: &str) -> &Value {
        self.node(entity).map_or(&NIL, |node| self.prop_of(node, name))
    }

    #[inline]
    pub(crate) fn prop_of<'a>(&'a self, node: &'a Node, name: &str) -> &'a Value {
        node.props.get(name).unwrap_or_else(|| self.rules.default(node.def, name))
    }

    #[inline]
    pub(crate) fn name_of<'a>(&'a self, node: &'a Node) -> &'a str {
        let own = node.flags.are(super::Flags::RENAMED).then(|| node.props.get("name")?.as_str()).flatten();
        own.unwrap_or(&self.rules[node.def].name)
    }

    /// A note: a property that scripts cannot see, for the engine's or a library's own state. Its name starts with `$`.
    #[inline]
    pub fn note(&self, entity: Entity, name: &str) -> &Value {
        self.node(entity).and_then(|node| node.props.get(name)).unwrap_or(&NIL)
    }

    /// Sets a note; nil removes it. It rolls back and saves like any property.
    pub fn set_note(&mut self, entity: Entity, name: &str, value: impl Into<Value>) -> Result<(), Fault> {
        self.set_note_at(entity, name, &[], value)
    }

    /// Sets an entry of a note that is a table, at the cost of that entry alone.
    pub fn set_note_at(
        &mut self,
        entity: Entity,
        name: &str,
        path: &[Key],
        value: impl Into<Value>,
    ) -> Result<(), Fault> {
        if !name.starts_with('$') {
            return Err(Fault::new(format!("a note's name starts with $, and \"{name}\" does not")));
        }
        // The engine must be able to keep its notes after a script has used up the budget.
        let depth = std::mem::take(&mut self.budget.depth);
        let stored = self.store(entity, name, path, value.into());
        self.budget.depth = depth;
        stored
    }

    /// Sets an entry of a note, and makes that table if need be.
    pub(crate) fn set_entry(
        &mut self,
        entity: Entity,
        name: &str,
        key: Key,
        value: Value,
    ) -> Result<(), Fault> {
        if self.note(entity, name).is_nil() {
            self.set_note(entity, name, Table::new())?;
        }
        self.set_note_at(entity, name, &[key], value)
    }

    fn write(&mut self, slot: Slot, name: &str, path: &[Key], value: Option<Value>) {
        let (node, name) = (&mut self.nodes[slot], Str::from(name));
        let old = node.props.put(&name, path, value.clone());
        if !matches!(old, Some(Value::Table(_))) && old == value {
            return;
        }
        let entity = node.entity;
        self.changed(slot, &name, path);
        self.announce_change(entity, &name);
        self.journal.note(|| Change::Set { entity, name: name.clone(), path: path.into(), value });
        self.journal.undo.push(Undo::Set { slot, name, path: path.into(), old });
    }

    /// Works out what to store for a write, and how far along its path: `None` where the definition says the
    /// same, and patches for the tables that so far were only the definition's.
    fn difference(
        &mut self,
        slot: Slot,
        name: &str,
        path: &[Key],
        value: Value,
    ) -> Result<(usize, Option<Value>), Fault> {
        let node = &self.nodes[slot];
        let (current, default) = (self.prop_of(node, name), self.rules.default(node.def, name));
        // A table is always stored: whoever assigns one means all of it, whatever the definition comes to say.
        let differs = |default: &Value| value.as_table().is_some() || value != *default;
        let Some((_, outer)) = path.split_last() else {
            return Ok((0, differs(default).then_some(value)));
        };
        let Some(table) = current.at(outer).as_table() else {
            return Err(Fault::new(format!("\"{name}\" has no table there to change")));
        };
        let (mut own, mut depth) = (node.props.get(name), 0);
        while let (Some(Value::Table(table)), Some(key)) = (own, path.get(depth)) {
            (own, depth) = (table.own().get(key), depth + 1);
        }
        if depth == path.len() && !table.is_patch() {
            return Ok((depth, Some(value).filter(|value| !value.is_nil())));
        }
        // Positions mean nothing once the definition's list is edited, so a list is stored whole.
        if let Some(list) = path.iter().position(|key| matches!(key, Key::Int(_))) {
            let current = current.clone();
            let whole = self.storable(current.at(&path[..list]).clone(), list)?.with(&path[list..], value);
            return Ok(wrap(&current, path, depth.min(list), list, whole));
        }
        if depth == path.len() && !differs(default.at(path)) {
            return Ok((depth, None));
        }
        Ok(wrap(current, path, depth, path.len(), value))
    }

    /// Checks a value against the limits, and cuts it loose from any definition.
    pub(crate) fn storable(&mut self, value: Value, depth: usize) -> Result<Value, Fault> {
        self.budget.store(ENTRY_BYTES + value.as_str().map_or(0, str::len))?;
        match value {
            Value::Function(_) => Err(Fault::new(
                "a function cannot be stored, because it could not be saved; \
                 make it a method of the definition and store its name",
            )),
            Value::Table(_) if depth >= MAX_NESTING => {
                Err(Fault::new(format!("stored tables may nest {MAX_NESTING} deep")))
            }
            Value::Table(table) => {
                let entry = |(key, value): (&Key, &Value)| {
                    self.storable(key.clone().into(), depth)?;
                    Ok((key.clone(), self.storable(value.clone(), depth + 1)?))
                };
                table.iter().map(entry).collect::<Result<Table, _>>().map(Value::Table)
            }
            other => Ok(other),
        }
    }
}

/// Wraps the value for `path[..end]` in patches, so that it can be stored at `path[..depth]`.
fn wrap(current: &Value, path: &[Key], depth: usize, end: usize, value: Value) -> (usize, Option<Value>) {
    let patched = (depth..end).rev().fold(value, |inner, level| {
        let base = current.at(&path[..level]).as_table().cloned().unwrap_or_default();
        Table::patch(base, path[level].clone(), inner).into()
    });
    (depth, Some(patched))
}
