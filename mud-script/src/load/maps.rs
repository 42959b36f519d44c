//! A grid's map that is a function: it is called for each cell while the world loads.

use mlua::Lua;
use mud_core::space::{MapError, TileMap};
use mud_core::{Str, Value};

use crate::bridge::from_lua;
use crate::errors::mistake;

struct Failure(mlua::Error);

impl From<MapError> for Failure {
    fn from(error: MapError) -> Self {
        Self(mistake(format!("in this grid's map, {error}")))
    }
}

pub fn draw(lua: &Lua, tile: &mlua::Function, fields: &[(Str, Value)]) -> mlua::Result<TileMap> {
    let side = |wanted: &str| {
        let side = fields.iter().find(|(name, _)| name == wanted).and_then(|(_, side)| side.as_int());
        let side = side.and_then(|side| u32::try_from(side).ok());
        side.ok_or_else(|| {
            mistake(format!("a grid whose map is a function needs a whole number for its `{wanted}`"))
        })
    };
    let tile = |x, y| tile.call((x, y)).and_then(|tile| from_lua(lua, &tile)).map_err(Failure);
    TileMap::from_fn(side("width")?, side("height")?, tile).map_err(|Failure(error)| error)
}
