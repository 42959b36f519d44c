//! A draft of the level that the hero is in, to paint and write back to its CSV file.

use serde::Deserialize;

use crate::{Game, Result};

/// A tile that can be placed, from the level's `palette`. Its index there is its number in the file.
#[derive(Debug, Deserialize)]
pub struct Brush {
    /// What to call it.
    pub name: String,
    /// The sprite that stands for it.
    pub icon: Option<String>,
    /// A level has only one, so placing it moves it.
    pub unique: bool,
}

/// The level as its file has it, whatever play has done to it since.
#[derive(Debug)]
pub struct Editor {
    /// The tiles to pick from.
    pub palette: Vec<Brush>,
    /// The one that is picked.
    pub brush: usize,
    rows: Vec<Vec<usize>>,
    saved: Vec<Vec<usize>>,
    file: String,
}

impl Editor {
    /// Begins a draft of the present level.
    pub fn open(game: &Game) -> Result<Self> {
        let world = game.world();
        let grid = game.hero.level(world).ok_or("there is no level to edit")?;
        let map = world.tile_map(grid).ok_or("the level has no map")?;
        let [layer] = map.layers() else { return Err("the editor takes maps of one layer".into()) };
        let tiles: Vec<_> = layer.tiles.iter().map(|tile| tile.id().unwrap_or(0) as usize).collect();
        let rows: Vec<_> = tiles.chunks(map.width() as usize).map(Vec::from).collect();
        let palette = world.get(grid, "palette").to_serde()?;
        Ok(Self { palette, brush: 1, saved: rows.clone(), rows, file: format!("{}.csv", layer.name) })
    }

    /// What the draft has at a place.
    pub fn tile(&self, x: usize, y: usize) -> Option<&Brush> {
        self.palette.get(*self.rows.get(y)?.get(x)?)
    }

    /// Places a tile. Off the map, it does nothing.
    pub fn paint(&mut self, x: usize, y: usize, tile: usize) {
        let (Some(_), Some(brush)) = (self.tile(x, y), self.palette.get(tile)) else { return };
        if brush.unique {
            self.rows.iter_mut().flatten().filter(|old| **old == tile).for_each(|old| *old = 0);
        }
        self.rows[y][x] = tile;
    }

    /// Whether the file has all that was painted.
    pub fn is_saved(&self) -> bool {
        self.rows == self.saved
    }

    /// Writes the file, and has the game play it from the start.
    pub fn save(&mut self, game: &mut Game) -> Result {
        let line = |row: &Vec<usize>| row.iter().map(usize::to_string).collect::<Vec<_>>().join(",") + "\n";
        game.replace_map(&self.file, &self.rows.iter().map(line).collect::<String>())?;
        self.saved = self.rows.clone();
        Ok(())
    }
}
