//! What differs between the two Luas. Each has the same functions, and a piece of Lua that runs before the prelude.

#[cfg(all(feature = "luau", feature = "lua54"))]
compile_error!("one program can hold only one Lua; for `lua54`, also set `default-features = false`");
#[cfg(not(any(feature = "luau", feature = "lua54")))]
compile_error!("choose a Lua, with the feature `luau` or `lua54`");

#[cfg_attr(feature = "luau", path = "luau.rs")]
#[cfg_attr(not(feature = "luau"), path = "lua54.rs")]
mod chosen;
pub mod fast;

pub use chosen::*;
use mlua::chunk::ChunkMode;
use mlua::{Function, Lua, Table};

/// The function that [`compile`] made this bytecode of. `name` is its file in Lua's messages.
pub fn from_bytecode(lua: &Lua, name: &str, bytecode: &[u8]) -> mlua::Result<Function> {
    lua.load(bytecode).set_mode(ChunkMode::Binary).set_name(format!("={name}")).into_function()
}

/// The entries of a table that have names.
pub fn named_entries(table: &Table) -> Vec<(String, mlua::Value)> {
    contents(table).pairs().flatten().collect()
}
