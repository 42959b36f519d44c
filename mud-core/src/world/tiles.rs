//! The properties of cells and grids that are worked out from the terrain, and not stored.

use super::World;
use crate::base::{Entity, Fault, Key, MAX_SIDE, Note, Square, Table, Value, did_you_mean};
use crate::rules::{Kind, Shape};

/// A grid's note: the tiles that play has changed, by [`square_key`].
pub(crate) const TILES: Note<Table> = Note::new("$tiles");

pub(crate) fn square_key((x, y): Square) -> Key {
    Key::Int((y * MAX_SIDE + x).into())
}

pub(crate) fn square_of(key: i64) -> Square {
    (key as u32 % MAX_SIDE, key as u32 / MAX_SIDE)
}

impl World {
    #[inline]
    pub(super) fn is_spatial(&self, entity: Entity) -> bool {
        !self.rules.grids.is_empty() && (entity.is_cell() || self.kind(entity) == Some(Kind::Grid))
    }

    /// `x`, `y`, `grid` and `tile` of a cell, and `width` and `height` of a grid.
    #[cold]
    pub(super) fn spatial_property(&self, entity: Entity, name: &str) -> Option<Value> {
        match (entity.square(), name) {
            (Some((grid, (x, y))), "x" | "y" | "grid" | "tile") if self.exists(entity) => Some(match name {
                "x" => x.into(),
                "y" => y.into(),
                "grid" => grid.into(),
                _ => self.tile_value(entity, grid, (x, y)),
            }),
            (None, "width") => self.grid_size(entity).map(|(width, _)| width.into()),
            (None, "height") => self.grid_size(entity).map(|(_, height)| height.into()),
            _ => None,
        }
    }

    /// Returns `None` for a property that is stored like any other.
    #[cold]
    pub(super) fn set_spatial_property(
        &mut self,
        entity: Entity,
        name: &str,
        value: &Value,
    ) -> Option<Result<(), Fault>> {
        let why = match name {
            "tile" if entity.is_cell() => return Some(self.set_tile(entity, value)),
            "wall" | "opaque" | "cost" | "allow" if entity.is_cell() => {
                "belongs to the tile; set the cell's `tile` to another"
            }
            _ => self.spatial_property(entity, name).map(|_| "cannot be set")?,
        };
        Some(Err(Fault::new(format!("`{name}` {why}"))))
    }

    fn tile_value(&self, cell: Entity, grid: Entity, square: Square) -> Value {
        let changed = self.note_entry(grid, TILES, square_key(square));
        let is_known = self.def(grid).and_then(|def| def.grid()?.tile(changed)).is_some();
        if is_known { changed.clone() } else { self.first_tile_value(cell, grid, square) }
    }

    /// What the legend calls the tile that the cell began with, or else what the map's top layer has there.
    fn first_tile_value(&self, cell: Entity, entity: Entity, square: Square) -> Value {
        let Some((grid, terrain)) = self.terrain(entity) else { return self.prop(cell, "tile").clone() };
        let Some(index) = terrain.ground.index(square) else { return Value::Nil };
        let tile = grid.tiles[usize::from(terrain.ground.tiles[index])].def;
        match (self.rules.default_of(tile, "tile"), &grid.shape) {
            (Value::Nil, Shape::Drawn(map, _)) => {
                let mut values = map.layers().iter().rev().map(|layer| map.value(layer.tiles[index]));
                values.find(|value| *value != Value::Int(-1)).unwrap_or(Value::Int(-1))
            }
            (key, _) => key.clone(),
        }
    }

    fn set_tile(&mut self, cell: Entity, tile: &Value) -> Result<(), Fault> {
        let (entity, x, y) = self.position(cell).ok_or_else(|| self.gone(cell))?;
        let (square, (grid, _)) = ((x, y), self.terrain(entity).ok_or_else(|| self.gone(cell))?);
        if !tile.is_nil() && grid.tile(tile).is_none() {
            let hint =
                did_you_mean(tile.as_str().unwrap_or_default(), grid.keys.keys().map(|key| key.as_str()));
            return Err(Fault::new(format!("{tile} is not a tile of this grid's legend{hint}")));
        }
        self.budget.store(64)?;
        let old = self.tile_value(cell, entity, square);
        let change = Some(tile.clone()).filter(|tile| *tile != self.first_tile_value(cell, entity, square));
        self.set_note_entry(entity, TILES, square_key(square), change)?;
        if self.tile_value(cell, entity, square) != old {
            self.announce_change(cell, "tile");
        }
        Ok(())
    }
}
