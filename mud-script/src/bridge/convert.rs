//! Values, from either side to the other.

use std::ops::Deref;

use mlua::{FromLua, IntoLua, LightUserData, Lua};
use mud_core::text::Arg;
use mud_core::{Entity, Key, MAX_NESTING, Message, Str, Table, Value};

use super::{function, views};
use crate::backend::{contents, copy_in, copy_out};
use crate::errors::{mistake, raise};
use crate::sandbox::spend;

/// Copying this many bytes costs one step, which bounds what a script can pile up outside its own memory.
const BYTES_PER_STEP: usize = 32;

/// An entity in Lua: a light userdata that holds its id. It costs no allocation, equals every other handle to the
/// same entity, and hashes alike in every run, so `pairs` over entity keys repeats.
#[derive(Clone, Copy)]
pub struct Handle(pub Entity);

impl Handle {
    pub fn of(value: &mlua::Value) -> Option<Entity> {
        Entity::from_id(value.as_light_userdata()?.0.addr() as u64)
    }
}

impl IntoLua for Handle {
    fn into_lua(self, _: &Lua) -> mlua::Result<mlua::Value> {
        Ok(mlua::Value::LightUserData(LightUserData(std::ptr::without_provenance_mut(self.0.id() as usize))))
    }
}

impl FromLua for Handle {
    fn from_lua(value: mlua::Value, _: &Lua) -> mlua::Result<Self> {
        Self::of(&value).map(Self).ok_or_else(|| match value {
            mlua::Value::String(_) => {
                mistake("expected an entity, not text; write the \"id\" to get one, and call its methods with a colon")
            }
            other => mistake(format!("expected an entity, not {}", other.type_name())),
        })
    }
}

/// An argument that must be text.
pub struct Text(pub Str);

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl FromLua for Text {
    fn from_lua(value: mlua::Value, _: &Lua) -> mlua::Result<Self> {
        match value {
            mlua::Value::String(text) => {
                let bytes = text.as_bytes();
                charge(1 + bytes.len() / BYTES_PER_STEP)?;
                Ok(Self(String::from_utf8_lossy(&bytes).as_ref().into()))
            }
            mlua::Value::Integer(_) | mlua::Value::Number(_) => Ok(Self(value.to_string()?.into())),
            other => Err(mistake(format!("expected text, not {}", other.type_name()))),
        }
    }
}

/// An optional table of named values: an action's slots, or a template's.
pub struct Slots(pub Vec<(Str, Value)>);

impl FromLua for Slots {
    fn from_lua(value: mlua::Value, lua: &Lua) -> mlua::Result<Self> {
        let named = |(key, value): (&Key, &Value)| {
            if let Key::Text(name) = key { Some((name.clone(), value.clone())) } else { None }
        };
        let slots = match from_lua(lua, &value)? {
            Value::Nil => Some(Vec::new()),
            other => other.as_table().and_then(|table| table.iter().map(named).collect()),
        };
        slots.map(Self).ok_or_else(|| mistake("expected a table of named slots, such as { item = lamp }"))
    }
}

impl Slots {
    /// Passes `body` the template with these slots filled. A list of entities reads as "a lamp and two keys".
    pub fn fill<T>(&self, template: &str, body: impl FnOnce(Message<'_>) -> T) -> T {
        let entities =
            |value: &Value| value.as_table()?.values().map(Value::as_entity).collect::<Option<Vec<_>>>();
        let lists: Vec<_> = self.0.iter().map(|(_, value)| entities(value)).collect();
        let args = self.0.iter().zip(&lists).filter_map(|((name, value), list)| {
            Some((name, list.as_deref().map(Arg::Things).or(Arg::of(value))?))
        });
        body(args.fold(Message::new(template), |message, (name, arg)| message.with(name, arg)))
    }
}

fn charge(steps: usize) -> mlua::Result<()> {
    if steps == 0 { Ok(()) } else { spend(steps as u64).map_err(raise) }
}

/// Copies a Lua value. It must not be called while the frame is taken.
pub fn from_lua(lua: &Lua, value: &mlua::Value) -> mlua::Result<Value> {
    from_lua_at(lua, value, 0)
}

/// Likewise, for a value that will be `depth` tables deep.
pub fn from_lua_at(lua: &Lua, value: &mlua::Value, depth: usize) -> mlua::Result<Value> {
    Ok(match value {
        mlua::Value::Nil => Value::Nil,
        mlua::Value::Boolean(flag) => Value::Bool(*flag),
        mlua::Value::Integer(number) => Value::Int(*number),
        mlua::Value::Number(number) => Value::Float(*number),
        mlua::Value::LightUserData(_) => Handle::of(value).into(),
        mlua::Value::String(text) => {
            let text = text
                .to_str()
                .map_err(|_| mistake("this text is not valid UTF-8; was it cut inside a letter?"))?;
            charge(text.len() / BYTES_PER_STEP)?;
            (*text).into()
        }
        mlua::Value::Function(code) => function::wrap(lua, code)?.into(),
        mlua::Value::Table(table) if contents(table).has_metatable() => {
            let stored = views::value_of(lua, table)?;
            measure(&stored, depth)?;
            stored
        }
        mlua::Value::Table(table) => {
            check_depth(depth)?;
            let table = &*contents(table);
            if let Some(copy) = plain_copy(lua, table, MAX_NESTING - depth)? {
                return Ok(copy.into());
            }
            let mut copy = Table::new();
            table.for_each(|key: mlua::Value, value: mlua::Value| {
                charge(2)?;
                let key = Key::try_from(from_lua_at(lua, &key, MAX_NESTING)?).map_err(raise)?;
                copy.insert(key, from_lua_at(lua, &value, depth + 1)?);
                Ok(())
            })?;
            copy.into()
        }
        other => return Err(mistake(format!("a {} cannot be stored", other.type_name()))),
    })
}

/// The quick way to copy a table, if it is small, at most `levels` deep, and holds only data.
pub fn plain_copy(lua: &Lua, table: &mlua::Table, levels: usize) -> mlua::Result<Option<Table>> {
    let mut steps = 0;
    let copy = copy_out(lua, table, levels, |bytes| steps += 1 + bytes / BYTES_PER_STEP)?;
    copy.map(|copy| charge(steps).map(|()| copy)).transpose()
}

fn check_depth(depth: usize) -> mlua::Result<()> {
    match depth < MAX_NESTING {
        true => Ok(()),
        false => Err(mistake(format!(
            "a stored table cannot hold itself, be a key, or nest more than {MAX_NESTING} deep"
        ))),
    }
}

fn measure(value: &Value, depth: usize) -> mlua::Result<()> {
    let Value::Table(table) = value else { return Ok(()) };
    check_depth(depth)?;
    table.values().try_for_each(|value| charge(1).and_then(|()| measure(value, depth + 1)))
}

/// Copies a value into Lua. A table becomes a plain one, with no tie to the world.
pub fn to_lua(lua: &Lua, value: &Value) -> mlua::Result<mlua::Value> {
    match value {
        Value::Nil => Ok(mlua::Value::Nil),
        Value::Bool(flag) => Ok(mlua::Value::Boolean(*flag)),
        Value::Int(number) => Ok(mlua::Value::Integer(*number)),
        Value::Float(number) => Ok(mlua::Value::Number(*number)),
        Value::Text(text) => text.as_str().into_lua(lua),
        Value::Entity(entity) => Handle(*entity).into_lua(lua),
        Value::Function(code) => function::unwrap(lua, code).map(mlua::Value::Function),
        Value::Table(table) => {
            if let Some(copy) = copy_in(lua, value)? {
                return Ok(copy);
            }
            let copy = lua.create_table()?;
            for (key, value) in table.iter() {
                copy.raw_set(to_lua(lua, &key.clone().into())?, to_lua(lua, value)?)?;
            }
            Ok(mlua::Value::Table(copy))
        }
    }
}
