//! Reading and writing an entity's properties.

mod methods;
mod shadowed;

use mlua::{LightUserData, Lua};
use mud_core::{Entity, Value, World};

use methods::is_method;
pub(super) use methods::try_to;
pub use methods::{METHODS, with_option};

use super::proxies::{self, Place};
use super::{Exports, Handle, Text, context, with_game};
use crate::backend::fast::{self, Borrowed, Reply};
use crate::errors::mistake;

/// What every entity has, beside its properties and methods.
pub const FIELDS: [&str; 5] = ["room", "holder", "exists", "definition", "exits"];

#[inline]
fn field(world: &World, entity: Entity, name: &str) -> Value {
    match name {
        "room" => world.room(entity).into(),
        "holder" => world.holder(entity).into(),
        "exists" => world.exists(entity).into(),
        "definition" => world.definition(entity).cloned().into(),
        "exits" => mud_core::Table::new().into(),
        _ if name.starts_with('$') => Value::Nil,
        _ if is_method(name) => shadowed::field(world, entity, name),
        _ => world.get(entity, name),
    }
}

/// Whether a world's field would take the place of something that every entity has. Data leaves a method callable.
pub fn is_taken(name: &str, value: &Value) -> bool {
    FIELDS.contains(&name) && name != "exits" || is_method(name) && matches!(value, Value::Function(_))
}

pub fn install(lua: &Lua) -> mlua::Result<()> {
    let methods = super::methods::create(lua, METHODS)?;
    let known = methods.clone();
    let get = lua.create_function(move |lua, (Handle(entity), Text(name))| {
        let value = with_game(|game| Ok(field(game, entity, &name)))?;
        if value.is_nil() && is_method(&name) {
            return known.get(&*name);
        }
        proxies::show(lua, value, || place_of(entity, &name))
    })?;
    let meta = Exports::new(lua)?;
    meta.table.set("__metatable", "entity")?;
    meta.table.set("__index", fast::function(lua, get, Some(methods.clone()), fast_get)?)?;
    meta.table.set("__newindex", fast::function(lua, lua.create_function(set)?, None, fast_set)?)?;
    meta.add("__tostring", |lua, entity| Ok(as_text(lua, entity)?.to_string()))?;
    meta.add("__concat", |lua, (left, right)| Ok([&*as_text(lua, left)?, &*as_text(lua, right)?].concat()))?;
    lua.set_type_metatable::<LightUserData>(Some(meta.table.clone()));
    let proxy_meta = super::shared(lua).proxy_meta.clone();
    shadowed::install(lua, methods, [meta.table, proxy_meta])
}

fn as_text(lua: &Lua, value: mlua::Value) -> mlua::Result<Text> {
    match Handle::of(&value) {
        Some(entity) => with_game(|game| Ok(Text(game.name(entity).into()))),
        None => lua.unpack(value),
    }
}

fn place_of(entity: Entity, field: &str) -> Place {
    if field == "exits" { Place::Exits(entity) } else { Place::Property(entity, field.into()) }
}

#[inline]
fn fast_get(lua: &Lua, args: [Borrowed<'_>; 2]) -> Option<Reply> {
    let [Borrowed::Entity(entity), Borrowed::Text(name)] = args else { return None };
    let value = context::try_with(|context| field(context.game, entity, name))
        .filter(|value| !(value.is_nil() && is_method(name)))?;
    proxies::reply(lua, value, || place_of(entity, name))
}

fn set(lua: &Lua, (Handle(entity), name, value): (Handle, Text, mlua::Value)) -> mlua::Result<()> {
    match &*name {
        name @ ("room" | "holder") => Err(mistake(format!("`{name}` cannot be set; use move_to"))),
        name @ ("exists" | "definition") => Err(mistake(format!("`{name}` is built in, and cannot be set"))),
        name => proxies::write(lua, place_of(entity, name), &value),
    }
}

#[inline]
fn fast_set(_: &Lua, args: [Borrowed<'_>; 3]) -> Option<Reply> {
    let [Borrowed::Entity(entity), Borrowed::Text(name), value] = args else { return None };
    let value = value.to_value()?;
    let is_plain = !FIELDS.contains(&name) && !proxies::has_proxy(entity, name);
    context::try_with(|context| {
        (is_plain && context.game.set(entity, name, value).is_ok()).then_some(Reply::NOTHING)
    })?
}
