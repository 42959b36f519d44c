//! The administrators' `lua` command. What it runs has the same sandbox and limits as any script.

use mlua::{Lua, MultiValue};
use mud_core::text::printable;
use mud_core::{Command, Message, Role};

use super::{Handle, context, from_lua, function};
use crate::backend;
use crate::errors::{mistake, raise};
use crate::load::scopes::PARSER_STACK;

pub fn command(lua: &Lua) -> mlua::Result<Command> {
    let effect = function::wrap(lua, &lua.create_function(run)?)?;
    Ok(Command::new("build_lua").standard().role(Role::Admin).hooks(false).function(effect))
}

fn run(lua: &Lua, (): ()) -> mlua::Result<()> {
    let (me, here, text) = context::with(|context| {
        let act = context.act()?;
        Ok((act.actor(), act.here().map_err(raise)?, act.text("text").map_err(raise)?))
    })?;
    let compile =
        |start| backend::compile("lua", &format!("local me, here = ... {start}{}", printable(&text)));
    let bytecode = stacker::grow(PARSER_STACK, || compile("return ").or_else(|_| compile("")));
    let bytecode = bytecode.map_err(|error| mistake(error.to_string()))?;
    let results: MultiValue =
        backend::from_bytecode(lua, "lua", &bytecode)?.call((Handle(me), Handle(here)))?;
    let show = |result: &mlua::Value| match from_lua(lua, result) {
        Ok(value) => context::with_game(|game| Ok(game.show(&value))),
        Err(_) => Ok(result.type_name().into()),
    };
    let text = results.iter().map(show).collect::<mlua::Result<Vec<_>>>()?.join(", ");
    let reply = if results.is_empty() { Message::key("build_lua.done") } else { Message::plain(&text) };
    context::with(|context| context.act()?.reply(reply).map_err(raise))
}
