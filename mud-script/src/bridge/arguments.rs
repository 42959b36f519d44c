//! The types in which Rust's functions take arguments from Lua, and give results.

use std::ops::Deref;

use mlua::{FromLua, FromLuaMulti, IntoLua, LightUserData, Lua, MultiValue};
use mud_core::text::Arg;
use mud_core::{Entity, Game, Halt, Key, Message, Str, Value};

use super::convert::BYTES_PER_STEP;
use super::{Context, context, from_lua, to_lua};
use crate::errors::{mistake, raise};
use crate::sandbox::spend;

/// Any value that the engine can hold, copied.
pub struct Data(pub Value);

impl FromLua for Data {
    fn from_lua(value: mlua::Value, lua: &Lua) -> mlua::Result<Self> {
        from_lua(lua, &value).map(Self)
    }
}

impl IntoLua for Data {
    fn into_lua(self, lua: &Lua) -> mlua::Result<mlua::Value> {
        to_lua(lua, &self.0)
    }
}

/// All the remaining arguments, copied.
pub struct Rest(pub Vec<Value>);

impl FromLuaMulti for Rest {
    fn from_lua_multi(values: MultiValue, lua: &Lua) -> mlua::Result<Self> {
        values.iter().map(|value| from_lua(lua, value)).collect::<Result<_, _>>().map(Self)
    }
}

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
        let advice = "write the \"id\" to get one, and call its methods with a colon";
        Self::of(&value).map(Self).ok_or_else(|| match value {
            mlua::Value::String(_) => mistake(format!("expected an entity, not text; {advice}")),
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
                spend((1 + bytes.len() / BYTES_PER_STEP) as u64).map_err(raise)?;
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

    /// Likewise, where the template may also name `{self}` and the slots of any action under way.
    pub fn narrate<T, E: Into<Halt>>(
        &self,
        template: &str,
        send: impl FnOnce(&mut Game, Message<'_>) -> Result<T, E>,
    ) -> mlua::Result<T> {
        self.fill(template, |message| {
            context::with(|Context { game, action, this }| {
                let message = action.as_deref().into_iter().fold(message, Message::about);
                let message = this.into_iter().fold(message, |message, this| message.with("self", this));
                send(game, message).map_err(raise)
            })
        })
    }
}
