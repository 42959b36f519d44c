//! The global functions that read what the world declares.

use mlua::{Lua, Table};
use mud_core::internal::Lookup;

use super::{Data, Exports, Text, context, to_lua, with_game, with_id};
use crate::errors::mistake;

pub fn install(globals: &Exports<'_>) -> mlua::Result<()> {
    globals.add("defined", |lua, (Text(id), Text(property))| {
        with_id(lua, &id, |game, id| Ok(Data(game.rules().defined(id, &property)?.clone())))
    })?;
    globals.add("definitions", |lua, Text(property)| {
        context::with(|context| {
            lua.create_sequence_from(context.game.rules().definitions_with(&property).map(|id| id.as_str()))
        })
    })?;
    // A VM serves one set of rules, so each registry need be copied only once.
    let copies = globals.lua.create_table()?;
    globals.add("declared", move |lua, Text(word)| {
        if !copies.contains_key(&*word)? {
            let entries = with_game(|game| Ok(game.rules().entries(&word).cloned()))?;
            let entries = entries.ok_or_else(|| mistake(format!("there is no registry \"{word}\"")))?;
            let ids = mud_core::Table::list(entries.iter().map(|(id, _)| id.clone()));
            let copy = to_lua(lua, &mud_core::Table::list([entries, ids]).into())?;
            freeze(lua, &copy).and_then(|()| copies.raw_set(&*word, copy))?;
        }
        let copy: Table = copies.raw_get(&*word)?;
        Ok((copy.get::<Table>(1)?, copy.get::<Table>(2)?))
    })
}

fn freeze(lua: &Lua, value: &mlua::Value) -> mlua::Result<()> {
    let Some(table) = value.as_table() else { return Ok(()) };
    table.for_each(|_: mlua::Value, inner: mlua::Value| freeze(lua, &inner))?;
    crate::backend::seal(lua, table).map(drop)
}
