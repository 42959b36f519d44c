//! Built-in methods that a world has shadowed with a field of the same name.
//!
//! `tower.keys` then reads the field, and `tower:keys()` must still reach the method, since modules count on it. Lua
//! looks both up alike, so it is the attempt to call the field's value that leads on to the method.

use std::cell::Cell;

use mlua::{Function, Lua, MultiValue, Table};
use mud_core::{Entity, Value, World};

use super::METHODS;
use crate::bridge::Handle;
use crate::errors::mistake;
use crate::sandbox::PRELUDE;

thread_local! {
    /// Tells apart two shadowed methods whose fields have one value.
    static LAST_READ: Cell<Option<&'static str>> = const { Cell::new(None) };
}

fn names() -> impl Iterator<Item = &'static str> {
    METHODS.iter().map(|method| method.name)
}

/// The entity's field with the name of this method.
#[inline]
pub fn field(world: &World, entity: Entity, method: &str) -> Value {
    let value = world.get(entity, method);
    if !value.is_nil() {
        LAST_READ.set(names().find(|&name| name == method));
    }
    value
}

/// Makes all that a field can hold callable. `metatables` are those of entities and of stored tables.
pub fn install(lua: &Lua, methods: Table, metatables: [Table; 2]) -> mlua::Result<()> {
    let read = lua.load("local entity, name = ... return entity[name]");
    let read = read.set_name(format!("={PRELUDE}")).into_function()?;
    let call =
        lua.create_function(move |_, (value, this, mut args): (mlua::Value, mlua::Value, MultiValue)| {
            for name in LAST_READ.take().into_iter().chain(names()).filter(|_| Handle::of(&this).is_some()) {
                if read.call::<mlua::Value>((&this, name))? == value {
                    args.push_front(this.clone());
                    return methods.get::<Function>(name)?.call::<MultiValue>(args);
                }
            }
            let kind = if value.is_integer() { "number" } else { value.type_name() };
            Err(mistake(format!("attempt to call a {kind} value")))
        })?;
    let plain = lua.create_table_from([("__metatable", false)])?;
    lua.set_type_metatable::<bool>(Some(plain.clone()));
    lua.set_type_metatable::<mlua::Number>(Some(plain.clone()));
    let mut all = metatables.into_iter().chain([plain]).chain(lua.type_metatable::<mlua::LuaString>());
    all.try_for_each(|meta| meta.raw_set("__call", &call))
}
