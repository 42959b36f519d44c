//! The global functions that read the catalogue, fill templates and match names.

use mlua::Lua;

use super::convert::{Handle, Slots, Text, from_lua};
use super::frame;
use crate::errors::{mistake, raise};

pub fn install(lua: &Lua) -> mlua::Result<()> {
    let globals = lua.globals();
    globals.set(
        "wording",
        lua.create_function(|lua, (key, fallback): (Text, Option<Text>)| {
            frame::with(|frame| {
                let rules = frame.game.rules();
                lua.create_string(match &fallback {
                    Some(fallback) => {
                        Some(rules.message(&key)).filter(|text| !text.is_empty()).unwrap_or(fallback)
                    }
                    None => rules.wording(&key).map_err(raise)?,
                })
            })
        })?,
    )?;
    globals.set(
        "render",
        lua.create_function(|_, (template, slots, reader): (Text, Slots, Option<Handle>)| {
            let reader = reader.map(|Handle(reader)| reader);
            let text = slots.fill(&template, |message| {
                frame::with(|frame| frame.narrate(message, |game, message| game.format(reader, message)))
            })?;
            Ok(mud_core::text::verbatim(&text).into_owned())
        })?,
    )?;
    globals.set(
        "match_name",
        lua.create_function(|lua, (typed, names): (Text, mlua::Value)| {
            let names = from_lua(lua, &names)?;
            let names =
                names.as_table().ok_or_else(|| mistake("expected a table such as { name = \"loaf\" }"))?;
            frame::with(|frame| Ok(frame.game.match_name(&typed, names)))
        })?,
    )
}
