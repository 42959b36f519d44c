//! Luau, which has read-only tables and counts its own steps.

use mlua::chunk::Compiler;
use mlua::{Lua, StdLib, Table, VmState};

use super::fast;
#[cfg(feature = "bots")]
pub use crate::bots::Bots;
use crate::bridge::Exports;
use crate::errors::{self, raise};
use crate::raw::interrupts::step_directly;
use crate::sandbox::spend;

pub const SETUP: &str = include_str!("luau.lua");
pub const LIBRARY: StdLib = StdLib::BIT;

/// Syntax of Lua 5.4 that Luau lacks, and what to write.
pub const FOREIGN_SYNTAX: &[(&[&str], &str)] = &[
    (&["goto ", "::"], "in Luau there is no `goto`; use `continue`, `break` or a function"),
    (&["<const>", "<close>"], "in Luau there is no <const> or <close>; write a plain `local`"),
    (&["<<", ">>"], "in Luau there are no shift operators; use bit32.lshift and bit32.rshift"),
    (
        &[" & ", " | ", " ~ "],
        "in Luau there are no bitwise operators; use bit32.band, bit32.bor and bit32.bxor",
    ),
];

pub fn syntax() -> full_moon::LuaVersion {
    full_moon::LuaVersion::luau()
}

pub fn compile(_name: &str, code: &str) -> mlua::Result<Vec<u8>> {
    Compiler::new().compile(code)
}

pub fn count_steps(lua: &Lua) -> mlua::Result<()> {
    on_each_step(lua, || spend(1), |lua, overrun| raise(overrun.at(errors::known_caller(lua), "")))
}

/// Calls `step` at each call and each turn of a loop. If that fails, the script ends with the error from `stop`.
/// `step` must capture nothing, and once it has failed it must fail again.
pub fn on_each_step<E: 'static>(
    lua: &Lua,
    step: impl Fn() -> Result<(), E> + Copy + Send + 'static,
    stop: fn(&Lua, E) -> mlua::Error,
) -> mlua::Result<()> {
    lua.set_interrupt(move |lua| step().map(|()| VmState::Continue).map_err(|why| stop(lua, why)));
    if fast::is_on() { step_directly(lua, move || step().is_ok()) } else { Ok(()) }
}

/// Each step is counted as it is taken, so nothing is left over from the last call.
#[inline]
pub fn begin_call(_: &Lua) -> mlua::Result<()> {
    Ok(())
}

/// Makes a table read-only, and returns its metatable.
pub fn seal(_: &Lua, table: &Table) -> mlua::Result<Option<Table>> {
    table.set_readonly(true);
    Ok(table.metatable())
}

#[inline]
pub fn is_sealed(table: &Table) -> bool {
    table.is_readonly()
}

/// The table that has this one's entries and metatable.
#[inline]
pub fn contents(table: &Table) -> std::borrow::Cow<'_, Table> {
    std::borrow::Cow::Borrowed(table)
}

/// It needs nothing more from Rust.
pub fn install(_native: &Exports<'_>) -> mlua::Result<()> {
    Ok(())
}
