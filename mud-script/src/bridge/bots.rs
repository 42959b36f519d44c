//! The methods by which an entity is given a bot and asks it, and by which a player writes one.

use mlua::{Function, Lua};

use super::convert::{Handle, Text, from_lua};
use super::frame;
use crate::errors::raise;

pub fn give_bot(lua: &Lua) -> mlua::Result<Function> {
    lua.create_function(|_, (Handle(entity), source, owner): (Handle, Option<Text>, Option<Handle>)| {
        let owner = owner.map(|Handle(owner)| owner);
        frame::with(|frame| match source.is_none() || crate::backend::RUNS_BOTS {
            true => frame.game.give_bot(entity, source.as_deref(), owner).map_err(raise),
            false => frame.game.refuse(mud_core::Message::key("engine.no_bots")).map_err(raise),
        })
    })
}

pub fn ask_bot(lua: &Lua) -> mlua::Result<Function> {
    lua.create_function(
        |lua, (Handle(entity), function, input, method): (Handle, Option<Text>, mlua::Value, Text)| {
            let input = from_lua(lua, &input)?;
            frame::with(|frame| {
                frame.game.ask_bot(entity, function.as_deref(), input, &method).map_err(raise)
            })
        },
    )
}

pub fn ask_lines(lua: &Lua) -> mlua::Result<Function> {
    lua.create_function(|_, (Handle(asker), Handle(player), method): (Handle, Handle, Text)| {
        frame::with(|frame| frame.game.ask_lines(asker, player, &method).map_err(raise))
    })
}
