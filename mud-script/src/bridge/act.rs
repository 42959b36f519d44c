//! `act`. There is one per VM, and it always stands for the action of the innermost call.

use mlua::{Function, Lua, Table};
use mud_core::{Act, Action, Halt, Message, Outcome, Value};

use super::convert::{Slots, Text, from_lua, to_lua};
use super::frame;
use crate::backend::{Quick, Reply, with_short_cut};
use crate::errors::{mistake, raise};

/// The methods that an action has in Lua.
pub const METHODS: [&str; 4] = ["tell", "reply", "stop", "default"];

pub fn object(lua: &Lua) -> mlua::Result<Table> {
    let methods = lua.create_table_from(METHODS.into_iter().zip([
        with_short_cut(lua, telling(lua, |act, message| act.tell(message))?, None, quick_tell)?,
        telling(lua, |act, message| act.reply(message))?,
        telling(lua, |act, message| act.stop(message))?,
        lua.create_function(|_, ()| frame::with(|frame| frame.act()?.default().map_err(raise)))?,
    ]))?;
    let known = methods.clone();
    let index = lua.create_function(move |lua, (_, name): (mlua::Value, Text)| {
        if METHODS.contains(&&*name) {
            return known.get(&*name);
        }
        to_lua(lua, &frame::with(|frame| Ok(field(frame.act()?.action(), &name)))?)
    })?;
    let meta = lua.create_table()?;
    meta.set("__metatable", "action")?;
    meta.set("__index", with_short_cut(lua, index, Some(methods), quick_index)?)?;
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
    crate::backend::seal(lua, &act)?;
    Ok(act)
}

/// If this fails part of the way, so does the usual one, and that undoes both.
fn quick_tell(_: &Lua, args: [Quick<'_>; 3]) -> Option<Reply> {
    let [Quick::Table(_), Quick::Text(template), Quick::Nil] = args else { return None };
    frame::try_with(|frame| frame.act().ok()?.tell(template).ok().map(|()| Reply::NOTHING))?
}

#[inline]
fn quick_index(_: &Lua, args: [Quick<'_>; 2]) -> Option<Reply> {
    match args {
        [_, Quick::Text(name)] if !METHODS.contains(&name) => {
            frame::try_with(|frame| Some(Reply::Data(field(frame.action?, name))))?
        }
        _ => None,
    }
}

fn field(action: &Action, name: &str) -> Value {
    match name {
        "actor" => action.actor().into(),
        "action" => action.name().into(),
        slot => action.slot(slot).clone(),
    }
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
