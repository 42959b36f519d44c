//! The global functions that read what the world declares.

use mlua::{Lua, Table};
use mud_core::Value;

use super::convert::{Text, to_lua};
use super::frame::{self, Frame};
use super::resolve;
use crate::errors::{mistake, raise};

pub fn install(lua: &Lua) -> mlua::Result<()> {
    let globals = lua.globals();
    globals.set(
        "defined",
        lua.create_function(|lua, (id, property): (Text, Text)| {
            frame::with(|Frame { game, .. }| {
                let rules = game.rules();
                to_lua(lua, rules.defined(&resolve(lua, rules, &id)?, &property).map_err(raise)?)
            })
        })?,
    )?;
    globals.set(
        "definitions",
        lua.create_function(|lua, property: Text| {
            frame::with(|Frame { game, .. }| {
                lua.create_sequence_from(game.rules().definitions_with(&property).map(|id| id.as_str()))
            })
        })?,
    )?;
    // A VM serves one set of rules, so each registry need be copied only once.
    let copies = lua.create_table()?;
    globals.set(
        "declared",
        lua.create_function(move |lua, word: Text| {
            if !copies.contains_key(&*word)? {
                copies.raw_set(&*word, copy_registry(lua, &word)?)?;
            }
            let copy: Table = copies.raw_get(&*word)?;
            Ok((copy.get::<Table>(1)?, copy.get::<Table>(2)?))
        })?,
    )
}

/// A list of two: the entries, and their ids.
fn copy_registry(lua: &Lua, word: &str) -> mlua::Result<mlua::Value> {
    let entries = frame::with(|frame| Ok(frame.game.rules().entries(word).cloned()))?;
    let entries = entries.ok_or_else(|| mistake(format!("there is no registry \"{word}\"")))?;
    let ids = mud_core::Table::list(entries.iter().map(|(id, _)| Value::from(id.clone())));
    let copy = to_lua(lua, &mud_core::Table::list([entries, ids]).into())?;
    freeze(lua, &copy).map(|()| copy)
}

fn freeze(lua: &Lua, value: &mlua::Value) -> mlua::Result<()> {
    let Some(table) = value.as_table() else { return Ok(()) };
    table.for_each(|_: mlua::Value, inner: mlua::Value| freeze(lua, &inner))?;
    crate::backend::seal(lua, table).map(drop)
}
