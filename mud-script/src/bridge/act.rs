//! `act`. There is one per VM, and it always stands for the action of the innermost call.

use mlua::{Function, IntoLua, Lua, LuaString, Table};
use mud_core::{Act, Halt, Message, Outcome, Value};

use super::convert::{Slots, Text, from_lua, to_lua};
use super::frame;
use crate::errors::{mistake, raise};

pub fn object(lua: &Lua) -> mlua::Result<Table> {
    let methods = [
        ("tell", telling(lua, |act, message| act.tell(message))?),
        ("reply", telling(lua, |act, message| act.reply(message))?),
        ("stop", telling(lua, |act, message| act.stop(message))?),
        ("default", lua.create_function(|_, ()| frame::with(|frame| frame.act()?.default().map_err(raise)))?),
    ];
    let meta = lua.create_table()?;
    meta.set("__metatable", "action")?;
    meta.set(
        "__index",
        lua.create_function(move |lua, (_, name): (mlua::Value, LuaString)| {
            let name = name.to_str()?;
            if let Some((_, method)) = methods.iter().find(|(known, _)| *known == &*name) {
                return method.into_lua(lua);
            }
            let value = frame::with(|frame| {
                let mut act = frame.act()?;
                Ok(match &*name {
                    "actor" => act.actor().into(),
                    "action" => Value::from(act.action().name()),
                    slot => act.slot(slot).clone(),
                })
            })?;
            to_lua(lua, &value)
        })?,
    )?;
    meta.set(
        "__newindex",
        lua.create_function(|lua, (_, slot, value): (mlua::Value, Text, mlua::Value)| {
            if ["actor", "action"].contains(&&*slot) {
                return Err(mistake(format!(
                    "act.{} cannot be changed; use `must` to start another action",
                    &*slot
                )));
            }
            let value = from_lua(lua, &value)?;
            frame::with(|frame| frame.act().map(|mut act| act.action().set(&slot, value)))
        })?,
    )?;
    let act = lua.create_table()?;
    act.set_metatable(Some(meta))?;
    act.set_readonly(true);
    Ok(act)
}

fn telling(lua: &Lua, tell: fn(&mut Act<'_>, Message<'_>) -> Outcome) -> mlua::Result<Function> {
    lua.create_function(move |_, (act, template, slots): (mlua::Value, Option<Text>, Slots)| {
        if !act.is_table() {
            return Err(mistake("call act's methods with a colon, as in act:tell \"...\""));
        }
        let template = template.as_deref().unwrap_or_default();
        slots.fill(template, |message| {
            frame::with(|frame| tell(&mut frame.act()?, message).map_err(|halt: Halt| raise(halt)))
        })
    })
}
