//! What scripts see of the running game.

pub(crate) mod act;
mod arguments;
mod choices;
pub(crate) mod console;
pub(crate) mod context;
pub(crate) mod convert;
mod declared;
pub(crate) mod entity;
pub(crate) mod function;
mod globals;
pub(crate) mod lock;
pub(crate) mod methods;
mod proxies;
mod requests;
mod space;
mod words;

use mlua::{FromLuaMulti, IntoLuaMulti, Lua, Table};
use mud_core::internal::Lookup;
use mud_core::{Fault, Game, Outcome, Rules, Str};

pub(crate) use arguments::{Data, Text};
use arguments::{Handle, Rest, Slots};
use context::{Context, with_game};
pub(crate) use convert::{from_lua, to_lua};
pub(crate) use globals::YIELDING;

use crate::errors::innermost;
use crate::source::area_of;

/// A table in which Rust's functions are given to Lua.
pub(crate) struct Exports<'a> {
    pub lua: &'a Lua,
    pub table: Table,
}

impl<'a> Exports<'a> {
    pub fn new(lua: &'a Lua) -> mlua::Result<Self> {
        Ok(Self { lua, table: lua.create_table()? })
    }

    pub fn add<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &str,
        function: impl Fn(&Lua, A) -> mlua::Result<R> + Send + 'static,
    ) -> mlua::Result<()> {
        self.table.raw_set(name, self.lua.create_function(function)?)
    }
}

/// The objects that each VM has one of.
struct Shared {
    act: Table,
    state: Table,
    proxy_meta: Table,
    lock: lock::Lock,
}

/// `native` is for what only the prelude may call.
pub(crate) fn install(globals: &Exports<'_>, native: &Exports<'_>) -> mlua::Result<()> {
    let lua = globals.lua;
    let (proxy_meta, state) = (proxies::metatable(native)?, lua.create_table()?);
    state.set_metatable(Some(proxy_meta.clone()))?;
    globals.table.set("state", &state)?;
    lua.set_app_data(Shared { act: act::object(lua)?, state, proxy_meta, lock: Default::default() });
    entity::install(lua)?;
    choices::install(native)?;
    declared::install(globals)?;
    words::install(globals)?;
    requests::install(globals)?;
    space::install(globals)?;
    globals::install(globals)
}

fn shared(lua: &Lua) -> mlua::AppDataRef<'_, Shared> {
    lua.app_data_ref().expect("the bridge is installed before any script runs")
}

/// The full id that the running line of script means by `id`.
fn resolve(lua: &Lua, rules: &Rules, id: &str) -> Result<Str, Fault> {
    // Finding the line is slow, and seldom matters. A module's ids are those at the top.
    let file = rules.depends_on_area(id).then(|| innermost(lua)).flatten().map(|origin| origin.file);
    rules.resolve(id, file.as_deref().and_then(area_of)).cloned()
}

/// Runs `body` with the game and the full id.
fn with_id<T>(lua: &Lua, id: &str, body: impl FnOnce(&mut Game, &str) -> Outcome<T>) -> mlua::Result<T> {
    with_game(|game| body(game, &resolve(lua, game.rules(), id)?))
}
