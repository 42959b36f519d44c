//! What scripts see of the running game.

mod act;
mod bots;
pub(crate) mod console;
mod convert;
mod declared;
mod entity;
pub(crate) mod frame;
mod function;
mod globals;
pub(crate) mod lock;
mod requests;
mod space;
mod views;
mod words;

use mlua::{Lua, Table};
use mud_core::{Rules, Str};

pub use act::METHODS as ACT_METHODS;
pub(crate) use convert::{Text, from_lua, plain_copy};
pub use entity::METHODS as ENTITY_METHODS;
pub(crate) use entity::{built_in_names, is_built_in};
pub(crate) use function::offer;

use crate::errors::{innermost, raise};
use crate::source::area_of;

/// The objects that each VM has one of.
struct Shared {
    act: Table,
    state: Table,
    view_meta: Table,
    lock: lock::Lock,
}

pub(crate) fn install(lua: &Lua, native: &Table) -> mlua::Result<()> {
    let (view_meta, state) = (views::metatable(lua, native)?, lua.create_table()?);
    state.set_metatable(Some(view_meta.clone()))?;
    lua.globals().set("state", &state)?;
    lua.set_app_data(Shared { act: act::object(lua)?, state, view_meta, lock: Default::default() });
    entity::install(lua)?;
    declared::install(lua)?;
    words::install(lua)?;
    requests::install(lua)?;
    space::install(lua)?;
    globals::install(lua)
}

fn shared(lua: &Lua) -> mlua::AppDataRef<'_, Shared> {
    lua.app_data_ref().expect("the bridge is installed before any script runs")
}

/// The full id that the running line of script means by `id`.
fn resolve(lua: &Lua, rules: &Rules, id: &str) -> mlua::Result<Str> {
    // Finding the line is slow, and seldom matters. A module's ids are those at the top.
    let file = rules.depends_on_area(id).then(|| innermost(lua)).flatten().map(|origin| origin.file);
    rules.resolve(id, file.as_deref().and_then(area_of)).cloned().map_err(raise)
}
