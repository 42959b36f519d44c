//! Links a grid: each entry of its legend becomes a room definition, and each cell gets the number of one.

mod draft;
mod legend;

use std::sync::Arc;

use foldhash::HashMap;

pub(crate) use draft::{Draft, Source, draft_all};

use super::Linker;
use crate::base::{Str, Value};
use crate::maps::Recipe;
use crate::rules::link::maps::Drawn;
use crate::rules::{DefId, Grid, Ground, Kind, Shape, Space, Surface, find_in};

/// The fields that shape a grid, beside a generator's. They are no properties of its cells.
const FIELDS: [&str; 5] = ["map", "legend", "walls", "entrance", "diagonals"];
const MAX_COST: i64 = 1000;

pub(super) fn is_shaping(field: &str) -> bool {
    FIELDS.contains(&field) || Recipe::FIELDS.contains(&field)
}

/// A key as it can stand in an id.
fn escape(key: &str) -> String {
    let escaped = |c: char| {
        if super::may_be_in_an_id(c) && c != '%' { c.to_string() } else { format!("%{:X}", u32::from(c)) }
    };
    key.chars().map(escaped).collect()
}

impl Linker<'_> {
    /// Ties the tiles to their grid, once all have numbers.
    pub(super) fn link_grid(&mut self, draft: Draft) -> Option<DefId> {
        let id = self.rules.find(&draft.id).filter(|&id| self.rules[id].kind == Kind::Grid)?;
        let def_of = |(key, _): &(Str, _)| self.rules.find(&format!("{}@{}", draft.id, escape(key)));
        let defs: Vec<_> = draft.tiles.iter().map(def_of).collect::<Option<_>>()?;
        for (number, (&def, (_, parent))) in (0..).zip(defs.iter().zip(&draft.tiles)) {
            let tile = &mut self.rules[def];
            tile.parent = Some(parent.map_or(id, |parent| defs[usize::from(parent)]));
            tile.space = Some(Box::new(Space::Tile(id, number)));
        }
        let keys: HashMap<_, _> = draft.tiles.iter().map(|(key, _)| key.clone()).zip(0..).collect();
        let (shape, things) = match draft.source {
            Source::Generated(recipe) => (Shape::Generated(recipe), Vec::new()),
            Source::Drawn(drawn, cells) => {
                let things = self
                    .things(&drawn, draft.area.as_deref(), |key| !draft.is_strict || keys.contains_key(key));
                let mut ground = Ground::new(drawn.map.width(), drawn.map.height(), cells, defs.len());
                // A cell that has a tile of its own still counts as having the one that it inherits from.
                for (own, &(_, parent)) in draft.tiles.iter().enumerate() {
                    let Some(parent) = parent.map(usize::from) else { continue };
                    let (count, first) = ground.tile_counts[parent];
                    let first = if count == 0 { ground.tile_counts[own].1 } else { first };
                    ground.tile_counts[parent] = (count + 1, first);
                }
                (Shape::Drawn(drawn.map, Arc::new(ground)), things)
            }
        };
        let tiles =
            defs.iter().map(|&def| Surface { def, is_wall: false, is_opaque: false, cost: 1 }).collect();
        let Draft { is_strict, has_diagonals, .. } = draft;
        let entrance = defs[usize::from(draft.entrance)];
        let grid = Grid { shape, tiles, keys, is_strict, has_diagonals, entrance, things };
        self.rules[id].space = Some(Box::new(Space::Grid(grid)));
        Some(id)
    }

    /// The objects whose class, or else name, is the id of a thing or character.
    fn things(
        &mut self,
        drawn: &Drawn,
        area: Option<&str>,
        may_be_a_tile: impl Fn(&str) -> bool,
    ) -> Vec<(usize, DefId)> {
        let mut things = Vec::new();
        for (index, object) in drawn.map.objects().iter().enumerate() {
            let id = if object.class.is_empty() { &object.name } else { &object.class };
            let is_known = self.rules.ids.contains_key(id)
                || area.is_some_and(|area| self.rules.ids.contains_key(&*format!("{area}:{id}")));
            let is_other = object.class.is_empty()
                || [id, &object.name, &object.layer].into_iter().any(|key| may_be_a_tile(key));
            let on_map =
                |def| object.cell.map(|_| def).ok_or_else(|| format!("this \"{id}\" is off the map"));
            match (is_known || !is_other).then(|| find_in(&self.rules.ids, id, area).and_then(on_map)) {
                Some(Ok(def)) if self.rules[def].kind.is_movable() => things.push((index, def)),
                Some(Err(why)) if self.problems.len() <= super::MAX_PROBLEMS => {
                    self.problems.add(format!("an object: {why}"), &drawn.origin(object.line), id)
                }
                _ => {}
            }
        }
        things
    }

    /// Works out what each tile is like, once all fields have been read.
    pub(super) fn finish_grid(&mut self, id: DefId) {
        let Some(mut space) = self.rules[id].space.take() else { return };
        let Space::Grid(grid) = &mut *space else { return };
        for tile in &mut grid.tiles {
            let def = &self.rules[tile.def];
            let prop = |name| self.rules.default_of(tile.def, name).clone();
            let (cost, parent) = (prop("cost"), def.parent.filter(|&parent| parent != id));
            tile.is_wall = prop("wall").is_true();
            tile.is_opaque = if prop("opaque").is_nil() { tile.is_wall } else { prop("opaque").is_true() };
            match cost {
                Value::Nil => {}
                Value::Int(cost @ 1..=MAX_COST) => tile.cost = cost as u32,
                other => {
                    let why = format!("`cost` must be a whole number from 1 to {MAX_COST}, not {other}");
                    self.report(tile.def, why, "cost")
                }
            }
            let inherited = parent.map(|parent| self.rules[parent].exits.to_vec()).unwrap_or_default();
            let own = std::mem::replace(&mut self.rules[tile.def].exits, inherited.into());
            self.add_exits(tile.def, own.into());
        }
        if let Some(&(_, thing)) = grid.things.iter().find(|&&(_, thing)| self.rules[thing].unique) {
            self.report(thing, "it has `at`, and is also an object on a map; keep one or the other", "at");
        }
        let entrance = grid.entrance;
        let is_walled = grid.tiles.iter().any(|tile| tile.def == entrance && tile.is_wall);
        self.rules[id].space = Some(space);
        if let Some(why) = self.why_not_one_cell(entrance).or(is_walled.then(|| "is a wall".into())) {
            self.report(id, format!("its entrance {why}"), "entrance");
        }
    }

    /// Only a tile that one cell has can be referred to.
    pub(super) fn why_not_one_cell(&self, tile: DefId) -> Option<String> {
        let &Space::Tile(grid, number) = self.rules[tile].space.as_deref()? else { return None };
        let grid = self.rules[grid].grid()?;
        let count = match &grid.shape {
            Shape::Drawn(_, ground) => ground.tile_counts[usize::from(number)].0,
            Shape::Generated(_) if ["start", "exit"].iter().any(|end| grid.keys[*end] == number) => 1,
            Shape::Generated(_) => {
                return Some("is not one cell; a generated grid has \"start\" and \"exit\"".into());
            }
        };
        (count != 1).then(|| {
            format!("is the tile of {count} cells, and must be of one; a cell can also be named as \"x,y\"")
        })
    }
}
