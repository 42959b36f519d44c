//! Dynamic properties. An entity stores only those that differ from its definition.

use super::capacity::{ENTRY_BYTES, Resource, entry_bytes, key_bytes};
use super::journal::Undo;
use super::record::Change;
use super::{Node, World};
use crate::base::{Entity, Fault, Key, MAX_NESTING, NIL, Slot, Str, Table, Value};
use crate::rules::Flag;

/// One of 32 bits, the same for the same name.
#[inline(always)]
pub(super) fn name_bit(name: &str) -> u32 {
    let last = name.as_bytes().last().map_or(0, |&byte| usize::from(byte));
    1 << ((name.len() * 5 + last) % 32)
}

impl Node {
    #[inline(always)]
    fn own(&self, name: &str) -> Option<&Value> {
        if self.name_bits & name_bit(name) == 0 { None } else { self.search(name) }
    }

    fn search(&self, name: &str) -> Option<&Value> {
        self.props.get(name)
    }
}

impl World {
    /// A property or component of an entity: its own value, else its definition's, else nil; with any
    /// [modifiers](Self::set_modifiers) added.
    #[inline]
    pub fn get(&self, entity: Entity, name: &str) -> Value {
        self.get_at(entity, name, &[])
    }

    /// An entry of a table-valued property, found by following `path`.
    #[inline]
    pub fn get_at(&self, entity: Entity, name: &str, path: &[Key]) -> Value {
        if let Some(value) = self.is_spatial(entity).then(|| self.spatial_property(entity, name)).flatten() {
            return value;
        }
        match self.column_named(name).and_then(|column| Some((column, self.slots.get(entity)?))) {
            Some((column, slot)) => self.columns[column].value(slot).at(path).clone(),
            None => match self.node(entity) {
                Some(node) if node.has(Flag::Modified) && path.is_empty() => {
                    self.with_modifiers(entity, name, self.prop_of(node, name))
                }
                Some(node) => self.prop_of(node, name).at(path).clone(),
                None => Value::Nil,
            },
        }
    }

    /// The names of the properties and components that play has set.
    pub(crate) fn own_properties(&self, entity: Entity) -> Vec<Str> {
        let Some(slot) = self.slots.get(entity) else { return Vec::new() };
        let columns = self.columns.iter().filter(|column| column.own_value(slot).is_some());
        let props = self.nodes[slot].props.iter().map(|(name, _)| name).filter(|name| !name.starts_with('$'));
        props.chain(columns.map(|column| column.name())).cloned().collect()
    }

    /// Whether play has set one of the entity's properties to the other entity.
    pub(crate) fn refers_to(&self, entity: Entity, other: Entity) -> bool {
        self.node(entity)
            .is_some_and(|node| node.props.iter().any(|(_, value)| value.as_entity() == Some(other)))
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
    #[inline]
    pub fn set(&mut self, entity: Entity, name: &str, value: impl Into<Value>) -> Result<(), Fault> {
        self.set_at(entity, name, &[], value)
    }

    /// Sets an entry of a table-valued property. The tables along `path` must exist.
    #[inline]
    pub fn set_at(
        &mut self,
        entity: Entity,
        name: &str,
        path: &[Key],
        value: impl Into<Value>,
    ) -> Result<(), Fault> {
        if name.starts_with('$') {
            let why = format!("\"{name}\" cannot be set: names that start with $ are the engine's");
            return Err(Fault::new(why));
        }
        let mut value = value.into();
        if self.has_ever(Flag::Modified) && path.is_empty() && self.has(entity, Flag::Modified) {
            value = self.without_modifiers(entity, name, value);
        }
        if self.is_spatial(entity)
            && let Some(result) = self.set_spatial_property(entity, name, &value)
        {
            return result;
        }
        let before = self.capacity.property_bytes;
        self.store(entity, name, path, &value)?;
        self.check_growth(before, entity, name)
    }

    /// Fails if the data has grown since it was `before`, and may not.
    #[inline]
    pub(super) fn check_growth(&mut self, before: u64, entity: Entity, name: &str) -> Result<(), Fault> {
        if self.capacity.property_bytes <= before {
            return Ok(());
        }
        self.def_id(entity).map_or(Ok(()), |def| self.check_capacity(Resource::Data, 0, def, name))
    }

    pub(super) fn store(
        &mut self,
        entity: Entity,
        name: &str,
        path: &[Key],
        value: &Value,
    ) -> Result<(), Fault> {
        let slot = self.living(entity)?;
        self.budget.store(name.len() + path.iter().map(key_bytes).sum::<u64>() as usize)?;
        let copy = self.storable_copy(value, path.len())?;
        let value = copy.as_ref().unwrap_or(value);
        if let Some(column) = self.column_named(name) {
            return self.set_component_value(column, slot, path, value.clone());
        }
        if path.is_empty() {
            let is_own = differs(value, self.rules.default_of(self.nodes[slot].def, name));
            self.write(slot, name, &[], is_own.then_some(value));
        } else {
            let (depth, value) = self.difference(slot, name, path, value.clone())?;
            self.write(slot, name, &path[..depth], value.as_ref());
        }
        Ok(())
    }

    /// What play has set, whatever the definition says.
    #[inline(always)]
    pub(crate) fn own(&self, entity: Entity, name: &str) -> &Value {
        self.node(entity).and_then(|node| node.own(name)).unwrap_or(&NIL)
    }

    #[inline]
    pub(crate) fn prop(&self, entity: Entity, name: &str) -> &Value {
        self.node(entity).map_or(&NIL, |node| self.prop_of(node, name))
    }

    #[inline]
    pub(crate) fn prop_of<'a>(&'a self, node: &'a Node, name: &str) -> &'a Value {
        node.own(name).unwrap_or_else(|| self.rules.default_of(node.def, name))
    }

    #[inline]
    pub(crate) fn name_of<'a>(&'a self, node: &'a Node) -> &'a str {
        let own = node.flags.are(super::Flags::RENAMED).then(|| node.props.get("name")?.as_str()).flatten();
        own.unwrap_or(&self.rules[node.def].name)
    }

    #[inline(always)]
    fn write(&mut self, slot: Slot, name: &str, path: &[Key], value: Option<&Value>) {
        let (node, name) = (&mut self.nodes[slot], Str::from(name));
        node.name_bits |= name_bit(&name);
        let old = node.props.put(&name, path, value.cloned());
        if !matches!(old, Some(Value::Table(_))) && old.as_ref() == value {
            return;
        }
        let entity = node.entity;
        self.capacity.replace(entry_bytes(&name, path, old.as_ref()), entry_bytes(&name, path, value));
        self.changed(slot, &name, path);
        self.announce_change(entity, &name);
        let set = || Change::Set { entity, name: name.clone(), path: path.into(), value: value.cloned() };
        self.journal.record(set);
        self.journal.undo.push(Undo::Set { slot, name, path: path.into(), old });
    }

    /// Works out what to store for a write to an entry, and how far along its path: `None` where the definition says the
    /// same, and patches for the tables that so far were only the definition's.
    fn difference(
        &mut self,
        slot: Slot,
        name: &str,
        path: &[Key],
        value: Value,
    ) -> Result<(usize, Option<Value>), Fault> {
        let node = &self.nodes[slot];
        let (current, default) = (self.prop_of(node, name), self.rules.default_of(node.def, name));
        let Some(table) = current.at(&path[..path.len() - 1]).as_table() else {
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
        if depth == path.len() && !differs(&value, default.at(path)) {
            return Ok((depth, None));
        }
        Ok(wrap(current, path, depth, path.len(), value))
    }

    /// Checks a value against the limits, and cuts it loose from any definition.
    pub(crate) fn storable(&mut self, value: Value, depth: usize) -> Result<Value, Fault> {
        Ok(self.storable_copy(&value, depth)?.unwrap_or(value))
    }

    /// `None` if it can be stored as it is.
    #[inline(always)]
    fn storable_copy(&mut self, value: &Value, depth: usize) -> Result<Option<Value>, Fault> {
        self.budget.store(ENTRY_BYTES + value.as_str().map_or(0, str::len))?;
        match value {
            Value::Function(_) => Err(Fault::new(
                "a function cannot be stored, because it could not be saved; \
                 make it a method of the definition and store its name",
            )),
            Value::Table(table) => Ok(Some(self.storable_table(table, depth)?.into())),
            _ => Ok(None),
        }
    }

    fn storable_table(&mut self, table: &Table, depth: usize) -> Result<Table, Fault> {
        if depth >= MAX_NESTING {
            return Err(Fault::new(format!("stored tables may nest {MAX_NESTING} deep")));
        }
        let entry = |(key, value): (&Key, &Value)| {
            self.storable(key.clone().into(), depth)?;
            Ok((key.clone(), self.storable(value.clone(), depth + 1)?))
        };
        table.iter().map(entry).collect()
    }
}

/// A table always does: whoever assigns one means all of it, whatever the definition comes to say.
#[inline]
fn differs(value: &Value, default: &Value) -> bool {
    value.as_table().is_some() || value != default
}

/// Wraps the value for `path[..end]` in patches, so that it can be stored at `path[..depth]`.
fn wrap(current: &Value, path: &[Key], depth: usize, end: usize, value: Value) -> (usize, Option<Value>) {
    let patched = (depth..end).rev().fold(value, |inner, level| {
        let base = current.at(&path[..level]).as_table().cloned().unwrap_or_default();
        Table::patch(base, path[level].clone(), inner).into()
    });
    (depth, Some(patched))
}
