//! The cells of grids.
//!
//! A cell's id is made of its grid's and its position, so it always has one. While nothing is in it or set on it,
//! its tile's stand-in answers for it; the first write gives it a node, and a commit that leaves it bare takes that away.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashMap;

use super::exits::CHANGED;
use super::journal::Undo;
use super::record::{Change, Record};
use super::tiles::{TILES, square_of};
use super::{Node, World};
use crate::base::{Entity, Fault, Key, MAX_SIDE, Note, Slot, Square, Value};
use crate::maps::{Layout, TileMap};
use crate::rules::{DefId, Grid, Ground, Kind, Rules, Shape, Space, Surface};

/// A grid's note: what was generated.
pub(crate) const LAYOUT: Note<Value> = Note::new("$layout");

#[derive(Clone, Default)]
pub(super) struct Cells {
    terrains: HashMap<Entity, Terrain>,
    /// By their tile's definition.
    stand_ins: HashMap<usize, Node>,
    /// Those that have a node.
    made: BTreeSet<Entity>,
}

/// A grid's tiles as they are now. It follows from the grid's definition and notes.
#[derive(Clone)]
pub(crate) struct Terrain {
    def: DefId,
    pub ground: Arc<Ground>,
    /// Shared with the ground until one is changed.
    pub tiles: Arc<Vec<u16>>,
    /// The cells whose exits may have been changed.
    pub rewired: BTreeSet<Entity>,
}

impl Terrain {
    #[inline]
    pub fn surface(&self, grid: &Grid, square: Square) -> Option<Surface> {
        Some(grid.tiles[usize::from(self.tiles[self.ground.index(square)?])])
    }
}

impl Cells {
    pub fn new(rules: &Rules) -> Self {
        let tiles = rules.grids.iter().filter_map(|&grid| rules[grid].grid()).flat_map(|grid| &grid.tiles);
        let stand_in = |def: DefId| Node { flags: rules[def].flags, ..Node::new(Entity::WORLD, def, rules) };
        let stand_ins = tiles.map(|tile| (tile.def.index(), stand_in(tile.def))).collect();
        Self { stand_ins, ..Self::default() }
    }

    pub fn forget(&mut self, grid_or_cell: Entity) {
        self.terrains.remove(&grid_or_cell);
        self.made.remove(&grid_or_cell);
    }
}

impl World {
    /// The cell of a grid at this x and y, counted from 0 at the top left. It may be a wall.
    pub fn cell(&self, grid: Entity, x: u32, y: u32) -> Option<Entity> {
        self.terrain(grid)?.1.ground.index((x, y)).map(|_| Entity::cell(grid, (x, y)))
    }

    /// A cell's grid, x and y.
    pub fn position(&self, cell: Entity) -> Option<(Entity, u32, u32)> {
        cell.square().filter(|_| self.exists(cell)).map(|(grid, (x, y))| (grid, x, y))
    }

    /// A grid's width and height.
    pub fn grid_size(&self, grid: Entity) -> Option<(u32, u32)> {
        self.terrain(grid).map(|(_, terrain)| (terrain.ground.width, terrain.ground.height))
    }

    /// The map that a grid was read from, with every layer, flip and object, for a host that draws it.
    pub fn tile_map(&self, grid: Entity) -> Option<&TileMap> {
        if let Shape::Drawn(map, _) = &self.def(grid)?.grid()?.shape { Some(map) } else { None }
    }

    /// Whether a cell is a wall, or off its grid.
    #[inline]
    pub fn is_wall(&self, grid: Entity, x: u32, y: u32) -> bool {
        self.surface(grid, (x, y)).is_none_or(|surface| surface.is_wall)
    }

    #[inline]
    pub(crate) fn terrain(&self, grid: Entity) -> Option<(&Grid, &Terrain)> {
        let terrain = self.cells.terrains.get(&grid).filter(|_| self.exists(grid))?;
        Some((self.rules[terrain.def].grid()?, terrain))
    }

    #[inline]
    fn surface(&self, grid: Entity, square: Square) -> Option<Surface> {
        self.terrain(grid).and_then(|(grid, terrain)| terrain.surface(grid, square))
    }

    pub(crate) fn stand_in(&self, tile: DefId) -> &Node {
        &self.cells.stand_ins[&tile.index()]
    }

    /// The cells of a grid that have something in them or set on them.
    pub(crate) fn made_cells(&self, grid: Entity) -> impl Iterator<Item = Entity> {
        let all = || Entity::cell(grid, (0, 0))..=Entity::cell(grid, (MAX_SIDE - 1, MAX_SIDE - 1));
        (!grid.is_cell()).then(|| self.cells.made.range(all())).into_iter().flatten().copied()
    }

    /// The entity and, if it is a grid, its [made cells](Self::made_cells).
    pub(crate) fn parts(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        let cells = (self.kind(entity) == Some(Kind::Grid)).then(|| self.made_cells(entity));
        [entity].into_iter().chain(cells.into_iter().flatten())
    }

    pub(crate) fn is_rewired(&self, cell: Entity) -> bool {
        self.terrain(self.grid_or_self(cell)).is_some_and(|(_, terrain)| terrain.rewired.contains(&cell))
    }

    /// The first cell that a grid's map gives this tile.
    pub(crate) fn landmark(&self, grid: Entity, tile: DefId) -> Option<Entity> {
        let &Space::Tile(_, number) = self.rules[tile].space.as_deref()? else { return None };
        let &(count, square) = self.terrain(grid)?.1.ground.tile_counts.get(usize::from(number))?;
        (count > 0).then(|| Entity::cell(grid, square))
    }

    /// Where a grid is entered. Anything else stands for itself.
    #[inline]
    pub(crate) fn entrance(&self, place: Entity) -> Entity {
        if self.rules.grids.is_empty() {
            return place;
        }
        self.def(place).and_then(|def| self.landmark(place, def.grid()?.entrance)).unwrap_or(place)
    }

    #[cold]
    pub(super) fn unmade_cell(&self, cell: Entity) -> Option<&Node> {
        self.tile_of(cell).map(|tile| self.stand_in(tile))
    }

    pub(super) fn tile_of(&self, cell: Entity) -> Option<DefId> {
        cell.square().and_then(|(grid, square)| self.surface(grid, square)).map(|surface| surface.def)
    }

    /// Gives a cell a node, so that it can be written to.
    #[cold]
    pub(super) fn make_cell(&mut self, cell: Entity) -> Option<Result<Slot, Fault>> {
        let tile = self.tile_of(cell)?;
        // It is saved under its grid's id, since the map decides its tile.
        let id = self.rules[self.rules.grid_or_self(tile)].id.clone();
        Some(self.spawn_node(cell, tile, false).inspect(|_| {
            self.journal.record(|| Change::Put(cell, Box::new(Record::new(id, false))));
        }))
    }

    /// Takes the nodes from the cells that the transaction has left bare.
    pub(super) fn sweep_cells(&mut self) {
        let touched = self.journal.undo.iter().filter_map(|undo| match undo {
            Undo::Spawned(slot) | Undo::Set { slot, .. } => Some(self.nodes[*slot].entity),
            Undo::Moved(_, from) => from.holder.map(|holder| self.nodes[holder].entity),
            Undo::Timer { entity, .. } => Some(*entity),
            _ => None,
        });
        for cell in touched.filter(|entity| entity.is_cell()).collect::<smallvec::SmallVec<[_; 4]>>() {
            let is_bare = |&slot: &Slot| {
                let node = &self.nodes[slot];
                !node.dead
                    && self.children(cell).next().is_none()
                    && node.props.iter().next().is_none()
                    && self.timers.of(cell).next().is_none()
                    && self.columns.iter().all(|column| column.own_value(slot).is_none())
            };
            if let Some(slot) = self.slots.get(cell).filter(is_bare) {
                self.remove_node(slot);
                self.journal.record(|| Change::Remove(cell));
            }
        }
    }

    /// Keeps up the terrain, after a note of a grid or a cell has changed.
    #[cold]
    pub(super) fn space_changed(&mut self, entity: Entity, note: &str, path: &[Key]) {
        match (path, entity.square()) {
            (&[Key::Int(key)], None) if note == TILES.name() => self.retile(entity, key),
            (_, None) if note == LAYOUT.name() => self.lay_terrain(entity),
            (_, Some((grid, _))) if CHANGED.suffix(note).is_some() => {
                self.cells.terrains.entry(grid).and_modify(|terrain| terrain.rewired.extend([entity]));
            }
            _ => {}
        }
    }

    /// Works out the whole terrain afresh.
    pub(super) fn lay_terrain(&mut self, entity: Entity) {
        self.cells.terrains.remove(&entity);
        let Some(def) = self.def_id(entity) else { return };
        let ground = self.rules[def].grid().and_then(|grid| match &grid.shape {
            Shape::Drawn(_, ground) => Some(ground.clone()),
            Shape::Generated(_) => {
                Layout::from_value(self.note(entity, LAYOUT)?).map(|layout| grid.ground(&layout).into())
            }
        });
        let Some(ground) = ground else { return };
        let made: Vec<_> = self.made_cells(entity).collect();
        let (tiles, rewired) = (ground.tiles.clone(), made.iter().copied().collect());
        self.cells.terrains.insert(entity, Terrain { def, ground, tiles, rewired });
        for (key, _) in self.note(entity, TILES).cloned().unwrap_or_default().iter() {
            if let &Key::Int(key) = key {
                self.retile(entity, key);
            }
        }
        made.into_iter().for_each(|cell| self.redefine(cell));
    }

    /// Keeps up the lists that a cell is in, once it has a node.
    pub(super) fn index_cell(&mut self, slot: Slot) {
        let cell = self.nodes[slot].entity;
        self.cells.made.insert(cell);
        let notes: Vec<_> = self.nodes[slot].props.iter().map(|(name, _)| name.clone()).collect();
        notes.iter().for_each(|note| self.space_changed(cell, note, &[]));
    }

    fn retile(&mut self, entity: Entity, key: i64) {
        let square = square_of(key);
        let tile =
            self.def(entity).and_then(|def| def.grid()?.tile(self.note_entry(entity, TILES, Key::Int(key))));
        let Some(terrain) = self.cells.terrains.get_mut(&entity) else { return };
        let Some(index) = terrain.ground.index(square) else { return };
        Arc::make_mut(&mut terrain.tiles)[index] = tile.unwrap_or(terrain.ground.tiles[index]);
        self.redefine(Entity::cell(entity, square));
    }

    fn redefine(&mut self, cell: Entity) {
        if let Some((slot, tile)) = self.slots.get(cell).zip(self.tile_of(cell)) {
            self.nodes[slot].def = tile;
            self.derive(slot);
            self.relight_room(slot);
        }
    }
}
