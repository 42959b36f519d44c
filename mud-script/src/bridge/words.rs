//! The global functions that read the catalogue, fill templates, lay text out and match names.

use mlua::{Lua, LuaString};
use mud_core::internal::{Lookup, match_name};
use mud_core::text::verbatim;
use mud_core::{Str, Value};

use super::{Data, Exports, Handle, Slots, Text, context, with_game};
use crate::errors::{mistake, raise};

pub fn install(globals: &Exports<'_>) -> mlua::Result<()> {
    globals.add("wording", wording)?;
    globals.add("columns", columns)?;
    globals.add("verbatim", |_, Text(text)| Ok(verbatim(&text).into_owned()))?;
    globals.add("render", |_, (template, slots, reader): (Text, Slots, Option<Handle>)| {
        let reader = reader.map(|Handle(reader)| reader);
        let text = slots.narrate(&template, |game, message| game.format(reader, message))?;
        Ok(verbatim(&text).into_owned())
    })?;
    globals.add("match_name", |_, (Text(typed), Data(names))| {
        let names =
            names.as_table().ok_or_else(|| mistake("expected a table such as { name = \"loaf\" }"))?;
        with_game(|game| Ok(match_name(game, &typed, names)))
    })
}

fn wording(lua: &Lua, (key, fallback): (Text, Option<Text>)) -> mlua::Result<LuaString> {
    context::with(|context| {
        let rules = context.game.rules();
        lua.create_string(match &fallback {
            Some(fallback) => Some(rules.message(&key)).filter(|text| !text.is_empty()).unwrap_or(fallback),
            None => rules.wording(&key).map_err(raise)?,
        })
    })
}

fn columns(_: &Lua, Data(rows): Data) -> mlua::Result<String> {
    let text = |cell: &Value| {
        cell.as_str().map(Str::from).or_else(|| cell.as_float().map(|_| cell.to_string().into()))
    };
    let row = |row: &Value| row.as_table()?.values().map(text).collect::<Option<Vec<_>>>();
    let rows: Option<Vec<_>> = rows.as_table().and_then(|rows| rows.values().map(row).collect());
    let rows =
        rows.ok_or_else(|| mistake("`columns` takes a list of rows, each a list of texts or numbers"))?;
    // Every cell is padded to its column's widest.
    let cells: usize = rows.iter().map(|row| row.len() + 1).sum();
    let widest = rows.iter().flatten().map(|cell| cell.len()).max().unwrap_or(0);
    crate::sandbox::spend((cells * (32 + widest) / 32) as u64).map_err(raise)?;
    Ok(mud_core::text::columns(&rows))
}
