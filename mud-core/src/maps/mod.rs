//! Maps as their files have them, in layers of tiles and objects, and the generators that make others.

mod csv;
mod generate;
mod object;
mod picture;
#[cfg(feature = "tiled")]
mod tiled;

use std::collections::BTreeMap;

pub(crate) use generate::{Layout, Recipe};
pub use object::Object;

use crate::base::{MAX_SIDE, Str, Value};

/// The most tiles in all of a map's layers together.
const MAX_TILES: usize = 64 << 20;

/// The line of the text that a row is on, and how many tiles it has.
type Row = (usize, usize);

/// Why a map could not be read.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct MapError {
    /// What is wrong, and in which row and column.
    pub message: String,
    /// The line of the text, from 1.
    pub line: u32,
}

impl MapError {
    fn new(line: usize, message: impl Into<String>) -> Self {
        Self { message: message.into(), line: line as u32 }
    }

    /// Rows and columns are counted from 1 here, as editors and spreadsheets count them.
    fn at(line: usize, (x, y): (usize, usize), why: impl std::fmt::Display) -> Self {
        Self::new(line, format!("row {}, column {}: {why}", y + 1, x + 1))
    }
}

/// What one layer has in one cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Tile(u32);

/// How a tile's picture is mirrored. The diagonal flip comes first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Flips {
    /// Left and right are swapped.
    pub horizontal: bool,
    /// Top and bottom are swapped.
    pub vertical: bool,
    /// x and y are swapped.
    pub diagonal: bool,
}

impl Tile {
    /// Nothing. A legend calls it -1.
    pub const EMPTY: Self = Self(Self::NUMBER);
    const NUMBER: u32 = (1 << 28) - 1;
    const FLIPS: u32 = 0b111 << 29;
    /// Its number is a position in [`TileMap::names`]. Tiled uses this bit only on hexagonal maps.
    const NAMED: u32 = 1 << 28;

    /// Its number, from 0, unless it is empty or a character of a picture.
    pub fn id(self) -> Option<u32> {
        Some(self.0 & Self::NUMBER).filter(|_| self != Self::EMPTY && self.0 & Self::NAMED == 0)
    }

    /// How it is mirrored.
    pub fn flips(self) -> Flips {
        let bit = |number: u32| self.0 >> number & 1 == 1;
        Flips { horizontal: bit(31), vertical: bit(30), diagonal: bit(29) }
    }

    /// From a number as Tiled exports it: -1 for nothing, and flips in the top bits, signed or not.
    fn numbered(number: i64) -> Option<Self> {
        let bits = u32::try_from(number).ok().or_else(|| Some(i32::try_from(number).ok()? as u32))?;
        // A small negative number is a slip, and not a tile in the hundreds of millions that has every flip.
        if number == -1 {
            Some(Self::EMPTY)
        } else {
            (bits & (Self::NAMED | 1 << 27) == 0).then_some(Self(bits))
        }
    }

    pub(crate) fn unflipped(self) -> Self {
        Self(self.0 & !Self::FLIPS)
    }
}

/// One tile for each cell.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Layer {
    /// Its name in Tiled, or its file's.
    pub name: Str,
    /// Row by row, from the top left.
    pub tiles: Vec<Tile>,
}

/// A map that has been read and checked.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct TileMap {
    width: u32,
    height: u32,
    layers: Vec<Layer>,
    objects: Vec<Object>,
    /// The characters or words that stand for tiles.
    names: Vec<Str>,
    /// The first tile's number and the name of each tileset, in order.
    tilesets: Vec<(u32, Str)>,
    classes: BTreeMap<u32, Str>,
    /// The line of the text that each row is on.
    lines: Vec<usize>,
    /// On a Tiled map, what Tiled calls the top left cell. It changes when an infinite one grows west or north.
    pub(crate) corner: Option<(i64, i64)>,
}

impl TileMap {
    /// Makes a map from a function of x and y that returns a tile's number or name, or nil for none.
    pub fn from_fn<E: From<MapError>>(
        width: u32,
        height: u32,
        mut tile: impl FnMut(u32, u32) -> Result<Value, E>,
    ) -> Result<Self, E> {
        check_size(1, width as usize, height as usize)?;
        let (mut map, mut tiles) = (Self::default(), Vec::with_capacity((width * height) as usize));
        let mut known = foldhash::HashMap::default();
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            let value = tile(x, y)?;
            let found = match &value {
                Value::Nil => Some(Tile::EMPTY),
                Value::Int(number) => Tile::numbered(*number),
                Value::Text(name) => Some(*known.entry(name.clone()).or_insert_with(|| map.name(name))),
                _ => None,
            };
            let why = || format!("a tile is a whole number or text, not {value}");
            tiles.push(found.ok_or_else(|| MapError::at(1, (x as usize, y as usize), why()))?);
        }
        Ok(Self { width, height, layers: vec![Layer { name: Str::new(), tiles }], ..map })
    }

    /// Lays the layers of another map, which has numbers for tiles and the same size, over this one's.
    pub fn stack(&mut self, other: Self) -> Result<(), MapError> {
        let Self { width, height, .. } = other;
        if (width, height) != (self.width, self.height) {
            let sizes = format!("{width}×{height}, and the one under it {}×{}", self.width, self.height);
            return Err(MapError::new(1, format!("layers must be of one size; this is {sizes}")));
        }
        if !other.names.is_empty() || !other.tilesets.is_empty() {
            return Err(MapError::new(1, "only a CSV file can be laid over another map"));
        }
        other.layers.into_iter().try_for_each(|layer| self.add_layer(1, layer))
    }

    /// The number of columns.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The lowest first.
    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// In the order of the file.
    pub fn objects(&self) -> &[Object] {
        &self.objects
    }

    /// A tile as scripts see it: its number, its character, or -1.
    pub fn value(&self, tile: Tile) -> Value {
        match (tile.id(), self.names.get((tile.0 & Tile::NUMBER) as usize)) {
            (Some(id), _) => id.into(),
            (None, Some(name)) => name.clone().into(),
            (None, None) => Value::Int(-1),
        }
    }

    /// What a legend may call a tile of a layer, the most particular first.
    pub(crate) fn keys(&self, layer: &Layer, tile: Tile) -> Vec<Str> {
        let (own, id) = (key_of(&self.value(tile)).unwrap_or_default(), tile.id());
        let tileset = id.and_then(|id| {
            let (first, name) = self.tilesets.iter().rfind(|(first, _)| *first <= id)?;
            Some(ecow::eco_format!("{name}:{}", id - first))
        });
        let class = id.and_then(|id| self.classes.get(&id).cloned());
        let keys = [Some(ecow::eco_format!("{}:{own}", layer.name)), tileset, Some(own), class];
        keys.into_iter().flatten().chain([layer.name.clone()]).collect()
    }

    pub(crate) fn has_names(&self) -> bool {
        !self.names.is_empty()
    }

    pub(crate) fn error(&self, (x, y): (u32, u32), why: impl std::fmt::Display) -> MapError {
        let line = self.lines.get(y as usize).copied().unwrap_or(1);
        MapError::at(line, (x as usize, y as usize), why)
    }

    /// Gives it one layer, which was read from these rows of text.
    fn with_rows(self, rows: &[Row], name: &str, tiles: Vec<Tile>) -> Result<Self, MapError> {
        Ok(Self {
            width: check_rows(rows)?,
            height: rows.len() as u32,
            layers: vec![Layer { name: name.into(), tiles }],
            lines: rows.iter().map(|&(line, _)| line).collect(),
            ..self
        })
    }

    fn name(&mut self, name: &str) -> Tile {
        self.names.push(name.into());
        Tile(Tile::NAMED | (self.names.len() as u32 - 1))
    }

    fn add_layer(&mut self, line: usize, layer: Layer) -> Result<(), MapError> {
        if (self.layers.len() + 1) * layer.tiles.len() > MAX_TILES {
            return Err(MapError::new(line, format!("a map's layers may hold {MAX_TILES} tiles in all")));
        }
        self.layers.push(layer);
        Ok(())
    }
}

/// How a legend spells a tile.
pub(crate) fn key_of(tile: &Value) -> Option<Str> {
    match tile {
        Value::Text(name) => Some(name.clone()),
        other => other.as_int().map(|number| ecow::eco_format!("{number}")),
    }
}

fn check_size(line: usize, width: usize, height: usize) -> Result<(), MapError> {
    let most = MAX_SIDE as usize;
    let too_large = |what| format!("a map may have {most} {what}");
    match (width, height) {
        (0, _) | (_, 0) => Err(MapError::new(line, "the map has no cells")),
        _ if width > most => Err(MapError::at(line, (most, height.min(most) - 1), too_large("columns"))),
        _ if height > most => Err(MapError::at(line, (0, most), too_large("rows"))),
        _ => Ok(()),
    }
}

/// Checks that all rows are as long as most are.
pub(crate) fn check_rows(rows: &[Row]) -> Result<u32, MapError> {
    let mut counts = BTreeMap::<usize, usize>::new();
    rows.iter().for_each(|&(_, length)| *counts.entry(length).or_default() += 1);
    // Of lengths that are as common, the first row's is taken to be the one meant.
    let usual = rows.iter().rev().map(|&(_, length)| length).max_by_key(|length| counts[length]).unwrap_or(0);
    check_size(1, usual.min(1), rows.len())?;
    match rows.iter().enumerate().find(|(_, (_, length))| *length != usual) {
        Some((y, &(line, length))) => Err(ragged(line, y, length, usual)),
        None => Ok(usual as u32),
    }
}

fn ragged(line: usize, y: usize, length: usize, usual: usize) -> MapError {
    let why = format!("this row has {length} tiles, and the map is {usual} wide");
    MapError::at(line, (length.min(usual), y), why)
}
