//! Luau, which has read-only tables and counts its own steps.

use mlua::chunk::Compiler;
use mlua::{Lua, StdLib, Table, VmState};

pub use crate::bots::Bots;
use crate::errors::{self, raise};
pub use crate::raw::short_cuts::with_short_cut;
pub use crate::raw::tables::copy_out;
use crate::sandbox::{Sandbox, spend};

pub const SETUP: &str = include_str!("luau.lua");
pub const RUNS_BOTS: bool = true;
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
    lua.set_interrupt(|lua| {
        spend(1).map(|()| VmState::Continue).map_err(|fault| raise(fault.at(errors::known_caller(lua), "")))
    });
    crate::raw::short_cuts::count_steps_directly::<Sandbox>(lua)
}

/// Each step is counted as it is taken, so nothing is left over from the last call.
#[inline]
pub fn begin_call(_: &Lua) -> mlua::Result<()> {
    Ok(())
}

impl crate::raw::short_cuts::Steps for Sandbox {
    #[inline]
    fn take() -> bool {
        spend(1).is_ok()
    }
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
pub fn install(_: &Lua, _native: &Table) -> mlua::Result<()> {
    Ok(())
}

/// Copies a value into Lua quickly, if it can.
#[inline]
pub fn copy_in(lua: &Lua, value: &mud_core::Value) -> mlua::Result<Option<mlua::Value>> {
    crate::raw::tables::copy_in(lua, value, crate::raw::tables::Wording::Exact)
}
