//! The one converter between Lua's values and the engine's.

use std::borrow::Cow;

use mlua::{Error, IntoLua, Lua, Result};
use mud_core::script::MAX_NESTING;
use mud_core::{Fault, Key, Table, Value};

use super::{Handle, function, proxies};
use crate::backend::contents;
use crate::errors::raise;
#[cfg(feature = "luau")]
use crate::raw::tables::{self, Slot};
use crate::sandbox::spend;

/// Copying this many bytes costs one step, which bounds what a script can pile up outside its own memory.
pub const BYTES_PER_STEP: usize = 32;
/// Steps are paid in batches of about this many.
const STEPS_ON_CREDIT: usize = 256;
/// What a key or a value counts as in plain data, beside its text.
const SLOT_BYTES: usize = 8;

/// What a copy out of Lua may hold, and how its size is limited.
#[derive(Clone, Copy)]
pub enum Allow {
    /// All that a world can store, paid for in steps.
    Storable,
    /// No functions or stored tables, and only this many bytes and levels of tables.
    #[allow(dead_code, reason = "it is for bots, which not every build can run")]
    PlainData { bytes: usize, levels: usize },
}

/// Why a value cannot be copied, in words for a world's author.
#[derive(Debug, thiserror::Error)]
pub enum Unfit {
    #[error("this text is not valid UTF-8; was it cut inside a letter?")]
    Text,
    #[error("a stored table cannot hold itself, be a key, or nest more than {MAX_NESTING} deep")]
    Depth,
    #[error("{}", .0.message())]
    Key(Fault),
    #[error("a {0} cannot be stored")]
    Type(&'static str),
    #[error("this is too large")]
    Size,
}

/// Copies a value out of a world's Lua. It must not be called while the context is borrowed.
pub fn from_lua(lua: &Lua, value: &mlua::Value) -> Result<Value> {
    from_lua_with(lua, value, Allow::Storable, 0)
}

/// Likewise, for a value that will be `depth` tables deep. It runs no Lua code.
#[inline]
pub fn from_lua_with(lua: &Lua, value: &mlua::Value, allow: Allow, depth: usize) -> Result<Value> {
    let mut reader = Reader::new(lua, allow);
    let copy = reader.value(value, depth);
    reader.pay()?;
    copy
}

/// Copies a declaration's entries, in the order of their keys. Each is a value in its own right.
pub fn entries_from_lua(lua: &Lua, table: &mlua::Table) -> Result<Vec<(Key, Value)>> {
    let mut reader = Reader::new(lua, Allow::Storable);
    let read = reader.read_entries(table, 0);
    reader.pay().and(read)?;
    reader.entries.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
    Ok(reader.entries)
}

struct Reader<'a> {
    lua: &'a Lua,
    allow: Allow,
    /// The steps that are not yet paid for, or the bytes of plain data.
    cost: usize,
    /// Those read so far, of each table that is being copied.
    entries: Vec<(Key, Value)>,
}

impl<'a> Reader<'a> {
    fn new(lua: &'a Lua, allow: Allow) -> Self {
        let cost = if let Allow::PlainData { .. } = allow { SLOT_BYTES } else { 0 };
        Self { lua, allow, cost, entries: Vec::new() }
    }

    fn value(&mut self, value: &mlua::Value, depth: usize) -> Result<Value> {
        let is_storable = matches!(self.allow, Allow::Storable);
        Ok(match value {
            mlua::Value::Nil => Value::Nil,
            mlua::Value::Boolean(flag) => Value::Bool(*flag),
            mlua::Value::Integer(number) => Value::Int(*number),
            mlua::Value::Number(number) => Value::Float(*number),
            mlua::Value::String(text) => {
                let bytes = text.as_bytes();
                self.count(0, bytes.len())?;
                str::from_utf8(&bytes).map_err(|_| Error::external(Unfit::Text))?.into()
            }
            mlua::Value::LightUserData(_) if is_storable => Handle::of(value).into(),
            mlua::Value::Function(code) if is_storable => function::wrap(self.lua, code)?.into(),
            mlua::Value::Table(table) if is_storable && contents(table).has_metatable() => {
                let stored = proxies::value_of(self.lua, table)?;
                self.count_stored(&stored, depth)?;
                stored
            }
            mlua::Value::Table(table) => {
                self.table(depth, |this, depth| this.read_entries(&contents(table), depth))?
            }
            other => return Err(Error::external(Unfit::Type(other.type_name()))),
        })
    }

    /// Makes a table of the entries that `read` adds.
    fn table(&mut self, depth: usize, read: impl FnOnce(&mut Self, usize) -> Result<()>) -> Result<Value> {
        let first = self.entries.len();
        read(self, self.deeper(depth)?)?;
        Ok(self.entries.drain(first..).collect::<Table>().into())
    }

    fn read_entries(&mut self, table: &mlua::Table, depth: usize) -> Result<()> {
        self.entries.reserve(16);
        #[cfg(feature = "luau")]
        if crate::backend::fast::is_on() {
            return Slot::with(self.lua, table, |table| self.read_stack(table, depth));
        }
        table.for_each(|key, value| self.entry([&key, &value], depth, Self::value))
    }

    /// The fast path of [`Self::read_entries`].
    #[cfg(feature = "luau")]
    fn read_stack(&mut self, table: Slot<'_>, depth: usize) -> Result<()> {
        // Passed by name, `slot` is not inlined, which makes a large world slower to load.
        table.for_each(|entry| {
            self.entry(
                entry,
                depth,
                #[inline(always)]
                |this, slot, depth| this.slot(slot, depth),
            )
        })
    }

    #[cfg(feature = "luau")]
    #[inline(always)]
    fn slot(&mut self, slot: Slot<'_>, depth: usize) -> Result<Value> {
        let borrowed = slot.read();
        if let crate::backend::fast::Borrowed::Text(text) = borrowed {
            return self.count(0, text.len()).map(|()| text.into());
        }
        match borrowed.to_value() {
            Some(value) => Ok(value),
            None if slot.is_plain_table() => self.table(depth, |this, depth| this.read_stack(slot, depth)),
            None => self.value(&slot.to_mlua()?, depth),
        }
    }

    #[inline(always)]
    fn entry<T>(
        &mut self,
        [key, value]: [T; 2],
        depth: usize,
        read: impl Fn(&mut Self, T, usize) -> Result<Value>,
    ) -> Result<()> {
        self.count(2, 0)?;
        let key = read(self, key, if let Allow::Storable = self.allow { MAX_NESTING } else { depth })?;
        let entry =
            (Key::try_from(key).map_err(|why| Error::external(Unfit::Key(why)))?, read(self, value, depth)?);
        self.entries.push(entry);
        Ok(())
    }

    /// A stored table is shared and not copied, but it counts all the same.
    fn count_stored(&mut self, value: &Value, depth: usize) -> Result<()> {
        let Value::Table(table) = value else { return Ok(()) };
        let depth = self.deeper(depth)?;
        table.values().try_for_each(|value| self.count(1, 0).and_then(|()| self.count_stored(value, depth)))
    }

    fn deeper(&self, depth: usize) -> Result<usize> {
        let levels = if let Allow::PlainData { levels, .. } = self.allow { levels } else { MAX_NESTING };
        if depth < levels { Ok(depth + 1) } else { Err(Error::external(Unfit::Depth)) }
    }

    /// Counts keys or values, and bytes of text.
    #[inline(always)]
    fn count(&mut self, slots: usize, text: usize) -> Result<()> {
        let (cost, most) = match self.allow {
            Allow::Storable => (slots + text / BYTES_PER_STEP, STEPS_ON_CREDIT),
            Allow::PlainData { bytes, .. } => (slots * SLOT_BYTES + text, bytes),
        };
        self.cost += cost;
        if self.cost > most { self.pay() } else { Ok(()) }
    }

    #[inline]
    fn pay(&mut self) -> Result<()> {
        match self.allow {
            Allow::Storable if self.cost > 0 => spend(std::mem::take(&mut self.cost) as u64).map_err(raise),
            Allow::PlainData { bytes, .. } if self.cost > bytes => Err(Error::external(Unfit::Size)),
            _ => Ok(()),
        }
    }
}

/// Copies a value into Lua. A table becomes a plain one, with no tie to the world.
pub fn to_lua(lua: &Lua, value: &Value) -> Result<mlua::Value> {
    to_lua_with(lua, value, |text| text.into())
}

/// Likewise, with each text changed by `form`, keys too.
pub fn to_lua_with(
    lua: &Lua,
    value: &Value,
    form: impl Fn(&str) -> Cow<'_, str> + Copy,
) -> Result<mlua::Value> {
    match value {
        Value::Nil => Ok(mlua::Value::Nil),
        Value::Bool(flag) => Ok(mlua::Value::Boolean(*flag)),
        Value::Int(number) => Ok(mlua::Value::Integer(*number)),
        Value::Float(number) => Ok(mlua::Value::Number(*number)),
        Value::Text(text) => (*form(text)).into_lua(lua),
        Value::Entity(entity) => Handle(*entity).into_lua(lua),
        Value::Function(code) => function::unwrap(lua, code).map(mlua::Value::Function),
        Value::Table(table) => {
            #[cfg(feature = "luau")]
            if crate::backend::fast::is_on()
                && let Some(copy) = tables::create(lua, table, |text| std::ptr::eq(&*form(text), text))?
            {
                return Ok(mlua::Value::Table(copy));
            }
            let copy = lua.create_table()?;
            for (key, value) in table.iter() {
                copy.raw_set(to_lua_with(lua, &key.clone().into(), form)?, to_lua_with(lua, value, form)?)?;
            }
            Ok(mlua::Value::Table(copy))
        }
    }
}
