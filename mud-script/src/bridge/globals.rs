//! The global functions that look at the game or change it.

use mlua::{Lua, Variadic};

use super::convert::{Handle, Slots, Text};
use super::entity::list;
use super::frame::{self, Frame};
use super::resolve;
use crate::errors::raise;
use crate::load;

pub fn install(lua: &Lua) -> mlua::Result<()> {
    let globals = lua.globals();
    globals.set(
        "the",
        lua.create_function(|lua, id: Text| {
            frame::with(|Frame { game, .. }| {
                Ok(game.the(&resolve(lua, game.rules(), &id)?).map_err(raise)?.map(Handle))
            })
        })?,
    )?;
    globals.set(
        "spawn",
        lua.create_function(|lua, (id, holder): (Text, Option<Handle>)| {
            frame::with(|Frame { game, .. }| {
                let id = resolve(lua, game.rules(), &id)?;
                game.spawn(&id, holder.map(|Handle(holder)| holder)).map(Handle).map_err(raise)
            })
        })?,
    )?;
    globals.set(
        "refuse",
        lua.create_function(|_, (reason, slots): (Text, Slots)| {
            slots.fill(&reason, |message| {
                frame::with(|frame| frame.narrate(message, |game, message| game.refuse::<()>(message)))
            })
        })?,
    )?;
    globals.set(
        "players",
        lua.create_function(|lua, ()| {
            frame::with(|Frame { game, .. }| list(lua, game, game.players().collect(), None))
        })?,
    )?;
    globals.set(
        "instances",
        lua.create_function(|lua, id: Text| {
            frame::with(|Frame { game, .. }| {
                let id = resolve(lua, game.rules(), &id)?;
                list(lua, game, game.entities(), Some(&id))
            })
        })?,
    )?;
    globals.set(
        "award",
        lua.create_function(|_, (Handle(player), points, deed): (Handle, i64, Option<Text>)| {
            frame::with(|frame| frame.game.award(player, points, deed.as_deref()).map_err(raise))
        })?,
    )?;
    globals.set(
        "ending",
        lua.create_function(|_, (Handle(player), words): (Handle, Text)| {
            frame::with(|frame| frame.game.end_story(player, &words).map_err(raise))
        })?,
    )?;
    globals.set(
        "role",
        lua.create_function(|_, Handle(player)| frame::with(|frame| Ok(frame.game.role(player).word())))?,
    )?;
    globals.set(
        "in_the_dark",
        lua.create_function(|_, Handle(viewer)| frame::with(|frame| Ok(frame.game.is_in_the_dark(viewer))))?,
    )?;
    globals.set(
        "columns",
        lua.create_function(|_, rows: Vec<Vec<Text>>| {
            let rows: Vec<Vec<_>> =
                rows.into_iter().map(|row| row.into_iter().map(|Text(cell)| cell).collect()).collect();
            // Every cell is padded to its column's widest.
            let (cells, widest) = (
                rows.iter().map(|row| row.len() + 1).sum::<usize>(),
                rows.iter().flatten().map(|cell| cell.len()).max(),
            );
            crate::sandbox::spend((cells * (32 + widest.unwrap_or(0)) / 32) as u64).map_err(raise)?;
            Ok(mud_core::columns(&rows))
        })?,
    )?;
    globals
        .set("now", lua.create_function(|_, ()| frame::with(|frame| Ok(frame.game.now().as_secs_f64())))?)?;
    globals
        .set("verbatim", lua.create_function(|_, text: Text| Ok(mud_core::verbatim(&text).into_owned()))?)?;
    globals.set(
        "print",
        lua.create_function(|lua, values: Variadic<mlua::Value>| {
            let tostring: mlua::Function = lua.globals().raw_get("tostring")?;
            let words = values
                .iter()
                .map(|value| tostring.call::<Text>(value).map(|text| text.0))
                .collect::<mlua::Result<Vec<_>>>()?;
            let line = words.join("\t");
            match load::is_loading() {
                true => load::print(&line),
                false => frame::with(|frame| frame.game.log(&line).map_err(raise)),
            }
        })?,
    )
}
