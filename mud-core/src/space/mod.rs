//! Grids of cells, the maps and generators that shape them, paths, and what players have seen.
//!
//! A grid is one entity. Each of its cells has an [`Entity`](crate::Entity) id and acts as a room, but takes up
//! memory only while something is in it or set on it.
//!
//! ```
//! use mud_core::{Definition, Engine, Rules};
//!
//! let cave = Definition::grid("cave").set("start", true).set("map", ".#.\n...");
//! let mut engine = Engine::new(Rules::builder().define(cave).build()?, 0)?;
//! let way = engine.transact(|game| {
//!     let cave = game.the("cave")?.expect("nothing has destroyed it");
//!     let (from, to) = (game.cell(cave, 0, 0).unwrap(), game.cell(cave, 2, 0).unwrap());
//!     game.path(from, to, None)
//! })?;
//! assert_eq!(way.unwrap(), ["south", "east", "east", "north"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod generate;
mod grid;
mod paths;
mod seen;
mod sheet;
mod sketch;
mod tiles;

pub use crate::rules::{MAP_FILES, joined, opposite};
pub(crate) use generate::{Layout, Recipe};
pub(crate) use grid::{
    DEFAULT, Grid, Ground, Shape, Space, Square, Surface, TILES, square_key, square_of, step,
};
pub use paths::Walk;
pub(crate) use paths::{Goal, Search};
pub(crate) use seen::{SEEN, move_seen};
pub use sheet::{Sheet, offset};
pub use sketch::{Mark, Sketch, View};
pub use tiles::{Flips, Layer, MAX_SIDE, MapError, Object, Tile, TileMap};
pub(crate) use tiles::{check_rows, key_of};
