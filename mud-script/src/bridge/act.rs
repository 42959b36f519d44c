//! `act`. There is one per VM, and it always stands for the action of the innermost call.

use mlua::{Lua, Table};
use mud_core::internal::slots_of;
use mud_core::{Act, Action, Message, Outcome, Value};

use super::methods::{self, methods};
use super::{Data, Exports, Slots, Text, context, to_lua};
use crate::backend::fast::{self, Borrowed, Reply};
use crate::errors::{mistake, raise};

/// What every action has, beside its slots and methods.
pub const FIELDS: [&str; 2] = ["actor", "action"];

/// The word that was typed, in an action that has no slot of this name.
pub const VERB: &str = "verb";

methods! {
    /// The methods that an action has in Lua.
    "tell", Template, |_, args| send(args, |act, message| act.tell(message)), fast: fast_tell;
    "reply", Template, |_, args| send(args, |act, message| act.reply(message));
    "stop", Template, |_, args| send(args, |act, message| act.stop(message));
    "default", Other, |_, ()| context::with(|context| context.act()?.default().map_err(raise));
}

pub fn object(lua: &Lua) -> mlua::Result<Table> {
    let methods = methods::create(lua, METHODS)?;
    let known = methods.clone();
    let get = lua.create_function(move |lua, (_, name): (mlua::Value, Text)| {
        if is_method(&name) {
            return known.get(&*name);
        }
        to_lua(lua, &context::with(|context| Ok(slot_or_verb(&mut context.act()?, &name)))?)
    })?;
    let meta = Exports::new(lua)?;
    meta.table.set("__metatable", "action")?;
    meta.table.set("__index", fast::function(lua, get, Some(methods), fast_get)?)?;
    meta.add("__newindex", set)?;
    let act = lua.create_table()?;
    act.set_metatable(Some(meta.table))?;
    crate::backend::seal(lua, &act)?;
    Ok(act)
}

fn slot_or_verb(act: &mut Act<'_>, name: &str) -> Value {
    let value = field(act.action(), name);
    let action = act.action().name().to_owned();
    let is_a_slot = || slots_of(act.rules(), &action).is_ok_and(|slots| slots.contains(&VERB));
    if name == VERB && value.is_nil() && !is_a_slot() { act.verb().into() } else { value }
}

fn field(action: &Action, name: &str) -> Value {
    match name {
        "actor" => action.actor().into(),
        "action" => action.name().into(),
        slot => action.slot(slot).clone(),
    }
}

#[inline]
fn fast_get(_: &Lua, args: [Borrowed<'_>; 2]) -> Option<Reply> {
    match args {
        [_, Borrowed::Text(name)] if !is_method(name) && name != VERB => {
            context::try_with(|context| Some(Reply::Data(field(context.action?, name))))?
        }
        _ => None,
    }
}

fn set(lua: &Lua, (_, Text(slot), value): (mlua::Value, Text, mlua::Value)) -> mlua::Result<()> {
    if FIELDS.contains(&&*slot) {
        return Err(mistake(format!("act.{slot} cannot be changed; use `must` to start another action")));
    }
    let Data(value) = lua.unpack(value)?;
    context::with(|context| context.act().map(|mut act| act.action().set(&slot, value)))
}

fn send(
    (act, template, slots): (mlua::Value, Option<Text>, Slots),
    send: fn(&mut Act<'_>, Message<'_>) -> Outcome,
) -> mlua::Result<()> {
    if !act.is_table() {
        return Err(mistake("call act's methods with a colon, as in act:tell \"...\""));
    }
    let template = template.as_deref().unwrap_or_default();
    slots.fill(template, |message| context::with(|context| send(&mut context.act()?, message).map_err(raise)))
}

/// If this fails part of the way, so does the general function, and that undoes both.
fn fast_tell(_: &Lua, args: [Borrowed<'_>; 3]) -> Option<Reply> {
    let [Borrowed::Table(_), Borrowed::Text(template), Borrowed::Nil] = args else { return None };
    context::try_with(|context| context.act().ok()?.tell(template).ok().map(|()| Reply::NOTHING))?
}
