//! A grid's definition, linked: which tile each cell has, and what each tile is like.

use std::sync::Arc;

use foldhash::HashMap;

use super::DefId;
use crate::base::{Square, Str, Value};
use crate::maps::{Layout, Recipe, TileMap, key_of};

/// The legend's key for every tile that it does not name.
pub const DEFAULT: &str = "default";

/// What makes a definition a grid, or a tile of one.
pub enum Space {
    Grid(Grid),
    /// Its grid, and its position in [`Grid::tiles`].
    Tile(DefId, u16),
}

pub struct Grid {
    pub shape: Shape,
    /// The first is the default.
    pub tiles: Vec<Surface>,
    pub keys: HashMap<Str, u16>,
    /// Whether a tile that the legend does not name is a mistake.
    pub is_strict: bool,
    pub has_diagonals: bool,
    pub entrance: DefId,
    /// Positions in the map's objects, each with the template that it stands for.
    pub things: Vec<(usize, DefId)>,
}

pub enum Shape {
    Drawn(Arc<TileMap>, Arc<Ground>),
    Generated(Recipe),
}

/// What walking and looking need to know of a tile.
#[derive(Clone, Copy)]
pub struct Surface {
    pub def: DefId,
    pub is_wall: bool,
    pub is_opaque: bool,
    pub cost: u32,
}

/// The tiles of a grid before play has changed any.
pub struct Ground {
    pub width: u32,
    pub height: u32,
    /// Positions in [`Grid::tiles`], row by row.
    pub tiles: Arc<Vec<u16>>,
    /// For each tile, how many cells have it, and the first.
    pub tile_counts: Vec<(u32, Square)>,
}

impl Grid {
    /// The tile that a script means by a number or name.
    pub fn tile(&self, value: &Value) -> Option<u16> {
        let key = key_of(value)?;
        self.keys.get(&key).copied().or((!self.is_strict || key == "-1").then_some(0))
    }

    /// The tiles of what a generator has made.
    pub fn ground(&self, layout: &Layout) -> Ground {
        let [wall, floor, start, exit] = ["wall", "floor", "start", "exit"].map(|key| self.keys[key]);
        let mut tiles: Vec<_> =
            layout.walls.iter().map(|&is_wall| if is_wall { wall } else { floor }).collect();
        tiles[layout.index(layout.exit)] = exit;
        tiles[layout.index(layout.start)] = start;
        Ground::new(layout.width, layout.height, tiles, self.tiles.len())
    }
}

impl Ground {
    pub fn new(width: u32, height: u32, tiles: Vec<u16>, kinds: usize) -> Self {
        let mut tile_counts = vec![(0, (0, 0)); kinds];
        for (y, row) in (0..).zip(tiles.chunks(width as usize)) {
            for (x, &tile) in (0..).zip(row) {
                let (count, first) = &mut tile_counts[usize::from(tile)];
                *first = if *count == 0 { (x, y) } else { *first };
                *count += 1;
            }
        }
        Self { width, height, tiles: tiles.into(), tile_counts }
    }

    #[inline]
    pub fn index(&self, (x, y): Square) -> Option<usize> {
        (x < self.width && y < self.height).then(|| (y * self.width + x) as usize)
    }
}
