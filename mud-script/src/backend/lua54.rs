//! Lua 5.4. A table is made read-only by moving its entries to another, which only its metatable knows.

use std::borrow::Cow;

use mlua::chunk::ChunkMode;
use mlua::{Function, HookTriggers, Lua, LuaOptions, StdLib, Table, VmState};

use crate::bridge::Exports;
use crate::errors::{self, raise};
use crate::sandbox::spend;

pub const SETUP: &str = include_str!("lua54.lua");
pub const LIBRARY: StdLib = StdLib::NONE;
/// In a sealed table's metatable, the table that has its entries.
const CONTENTS: &str = "contents";
/// In the registry: each sealed table by the table that has its entries, and the metamethods that they all have.
const SEALED: &str = "mud.sealed";
const GUARDS: &str = "mud.guards";
/// A step of Luau's is a call or a turn of a loop, which is about this many instructions.
const INSTRUCTIONS_TO_A_STEP: u32 = 8;
const STEPS_TO_A_COUNT: u32 = 16;

/// Syntax of Luau that Lua 5.4 lacks, and what to write.
pub const FOREIGN_SYNTAX: &[(&[&str], &str)] = &[
    (&["+=", "-=", "*=", "..="], "in Lua 5.4 there is no += or its like; write x = x + 1"),
    (&["continue"], "in Lua 5.4 there is no `continue`; use `goto`"),
    (&["`"], "in Lua 5.4 there is no text in backticks; use string.format"),
];

pub fn syntax() -> full_moon::LuaVersion {
    full_moon::LuaVersion::lua54()
}

pub fn compile(name: &str, code: &str) -> mlua::Result<Vec<u8>> {
    let lua = Lua::new_with(StdLib::NONE, LuaOptions::new())?;
    Ok(lua.load(code).set_mode(ChunkMode::Text).set_name(format!("={name}")).into_function()?.dump(false))
}

pub fn count_steps(lua: &Lua) -> mlua::Result<()> {
    lua.set_global_hook(
        HookTriggers::new().every_nth_instruction(INSTRUCTIONS_TO_A_STEP * STEPS_TO_A_COUNT),
        |lua, _| {
            let spent = spend(STEPS_TO_A_COUNT.into());
            spent.map(|()| VmState::Continue).map_err(|fault| raise(fault.at(errors::known_caller(lua), "")))
        },
    )
}

/// Starts the count afresh unless Lua is running, or where a budget ends would depend on earlier commands.
pub fn begin_call(lua: &Lua) -> mlua::Result<()> {
    lua.inspect_stack(0, |_| Ok(())).unwrap_or_else(|| count_steps(lua))
}

/// What `lua54.lua` needs from Rust.
pub fn install(native: &Exports<'_>) -> mlua::Result<()> {
    let sealed = native.lua.create_table()?;
    native.lua.set_named_registry_value(SEALED, &sealed)?;
    native.add("sealed_as", move |_, entries: Table| sealed.raw_get::<Option<Table>>(entries))?;
    native.add("contents", |_, table: Table| Ok(contents(&table).into_owned()))?;
    native.add("metatable_of", |_, table: Table| Ok(table.metatable()))?;
    native.add("address", |_, value: mlua::Value| Ok(value.to_pointer().addr()))?;
    native.add("guard_with", |lua, (write, length): (Function, Function)| {
        lua.set_named_registry_value(
            GUARDS,
            lua.create_table_from([("__newindex", write), ("__len", length)])?,
        )
    })
}

/// Makes a table read-only, and returns its metatable.
pub fn seal(lua: &Lua, table: &Table) -> mlua::Result<Option<Table>> {
    let meta = table.metatable();
    let kind = meta.as_ref().and_then(|meta| meta.raw_get::<mlua::LuaString>("__metatable").ok());
    match kind {
        // The engine's own have no entries to guard.
        Some(kind) if kind == "action" || kind == "stored" => return Ok(None),
        Some(kind) if kind == "sealed" => {
            return Ok(contents(table).metatable().and_then(|meta| sealed(lua).ok()?.raw_get(meta).ok()));
        }
        _ => {}
    }
    let (entries, guard) = (lua.create_table()?, lua.create_table()?);
    copy(table, &entries)?;
    table.clear()?;
    guard.raw_set("__metatable", "sealed")?;
    guard.raw_set(CONTENTS, &entries)?;
    table.set_metatable(Some(guard.clone()))?;
    sealed(lua)?.raw_set(&entries, table)?;

    // Lua finds metamethods only among a table's own entries.
    if let Some(meta) = &meta {
        seal(lua, meta)?;
        contents(meta).for_each(|key: mlua::Value, method: mlua::Value| match guard.raw_get(&key)? {
            mlua::Value::Nil => guard.raw_set(key, method),
            _ => Ok(()),
        })?;
        entries.set_metatable(Some(contents(meta).into_owned()))?;
    }
    if lua.type_metatable::<mlua::LuaString>().as_ref() == Some(table) {
        lua.set_type_metatable::<mlua::LuaString>(Some(entries.clone()));
    }
    copy(&lua.named_registry_value(GUARDS)?, &guard)?;
    guard.raw_set("__index", entries).map(|()| meta)
}

pub fn is_sealed(table: &Table) -> bool {
    matches!(contents(table), Cow::Owned(_))
}

/// The table that has this one's entries and metatable.
pub fn contents(table: &Table) -> Cow<'_, Table> {
    let guard = table
        .metatable()
        .filter(|guard| guard.raw_get::<mlua::LuaString>("__metatable").is_ok_and(|kind| kind == "sealed"));
    guard.and_then(|guard| guard.raw_get(CONTENTS).ok()).map_or(Cow::Borrowed(table), Cow::Owned)
}

fn sealed(lua: &Lua) -> mlua::Result<Table> {
    lua.named_registry_value(SEALED)
}

fn copy(from: &Table, to: &Table) -> mlua::Result<()> {
    from.for_each(|key: mlua::Value, value: mlua::Value| to.raw_set(key, value))
}

/// Nothing can stop a pattern that backtracks, so players' code cannot be run. A save from Luau may still have jobs.
#[cfg(feature = "bots")]
#[derive(Default)]
pub struct Bots {}

#[cfg(feature = "bots")]
impl mud_core::bots::Runner for Bots {
    fn run(&self, job: &mud_core::bots::Job) -> mud_core::bots::Verdict {
        use mud_core::bots::{Cause, Trouble};
        job.verdict(Err(Trouble::new(Cause::Error, "players' code cannot be run on Lua 5.4")), String::new())
    }
}
