//! The global functions that look at the game or change it.

use mlua::{Lua, Variadic};
use mud_core::{Exit, Flag, Kind, Str, Value};

use super::convert::{Handle, Slots, Text, from_lua};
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
            frame::with(|frame| Ok(super::space::the(lua, &frame, &id)?.map(Handle)))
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
                let all = game.instances(&id).map_err(raise)?;
                list(lua, game, all, None)
            })
        })?,
    )?;
    globals.set(
        "count_instances",
        lua.create_function(|lua, id: Text| {
            frame::with(|Frame { game, .. }| {
                let id = resolve(lua, game.rules(), &id)?;
                game.count_instances(&id).map_err(raise)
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
        "people",
        lua.create_function(|lua, (Handle(place), id): (Handle, Option<Text>)| {
            frame::with(|Frame { game, .. }| {
                let id = id.map(|id| resolve(lua, game.rules(), &id)).transpose()?;
                let all =
                    game.in_view(place).filter(|&one| game.kind(one).is_some_and(Kind::is_person)).collect();
                list(lua, game, all, id.as_deref())
            })
        })?,
    )?;
    globals.set(
        "start_room",
        lua.create_function(|_, ()| frame::with(|frame| Ok(Handle(frame.game.start()))))?,
    )?;
    globals.set(
        "with_self",
        lua.create_function(|_, (this, function, args): (Handle, mlua::Function, mlua::MultiValue)| {
            frame::with(|frame| {
                Frame { this: Some(this.0), ..frame }.lend(|| function.call::<mlua::MultiValue>((this, args)))
            })
        })?,
    )?;
    globals.set(
        "is_guest",
        lua.create_function(|_, Handle(player)| frame::with(|frame| Ok(frame.game.is_guest(player))))?,
    )?;
    globals.set(
        "is_outfitted",
        lua.create_function(|_, Handle(who)| frame::with(|frame| Ok(frame.game.is_outfitted(who))))?,
    )?;
    globals.set(
        "has_ended",
        lua.create_function(|_, Handle(player)| {
            frame::with(|frame| Ok(frame.game.has(player, Flag::Ended)))
        })?,
    )?;
    globals.set(
        "check_room",
        lua.create_function(|_, (Handle(thing), Handle(holder))| {
            frame::with(|frame| frame.game.check_room(thing, holder).map_err(raise))
        })?,
    )?;
    globals.set(
        "ways_out",
        lua.create_function(|lua, Handle(room)| {
            frame::with(|Frame { game, .. }| {
                let is_clear =
                    |exit: &Exit<'_>| !exit.hidden && exit.door.is_none_or(|door| game.is_open(door));
                let (directions, rooms) = (lua.create_table()?, lua.create_table()?);
                for exit in game.exits(room).filter(is_clear) {
                    directions.raw_push(exit.direction)?;
                    rooms.raw_push(Handle(exit.to))?;
                }
                Ok((directions, rooms))
            })
        })?,
    )?;
    globals.set(
        "seconds",
        lua.create_function(|lua, delay: mlua::Value| {
            super::convert::to_lua(lua, &from_lua(lua, &delay)?.to_duration().map_err(raise)?.into())
        })?,
    )?;
    globals.set(
        "in_the_dark",
        lua.create_function(|_, Handle(viewer)| frame::with(|frame| Ok(frame.game.is_in_the_dark(viewer))))?,
    )?;
    globals.set(
        "columns",
        lua.create_function(|lua, rows: mlua::Value| {
            let text = |cell: &Value| {
                cell.as_str().map(Str::from).or_else(|| cell.as_float().map(|_| cell.to_string().into()))
            };
            let row = |row: &Value| row.as_table()?.values().map(text).collect::<Option<Vec<_>>>();
            let rows: Option<Vec<_>> =
                from_lua(lua, &rows)?.as_table().and_then(|rows| rows.values().map(row).collect());
            let rows = rows.ok_or_else(|| {
                crate::errors::mistake("`columns` takes a list of rows, each a list of texts or numbers")
            })?;
            // Every cell is padded to its column's widest.
            let (cells, widest) = (
                rows.iter().map(|row| row.len() + 1).sum::<usize>(),
                rows.iter().flatten().map(|cell| cell.len()).max(),
            );
            crate::sandbox::spend((cells * (32 + widest.unwrap_or(0)) / 32) as u64).map_err(raise)?;
            Ok(mud_core::text::columns(&rows))
        })?,
    )?;
    globals
        .set("now", lua.create_function(|_, ()| frame::with(|frame| Ok(frame.game.now().as_secs_f64())))?)?;
    globals.set(
        "verbatim",
        lua.create_function(|_, text: Text| Ok(mud_core::text::verbatim(&text).into_owned()))?,
    )?;
    globals.set(
        "print",
        lua.create_function(|lua, values: Variadic<mlua::Value>| {
            let tostring: mlua::Function = lua.globals().get("tostring")?;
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
