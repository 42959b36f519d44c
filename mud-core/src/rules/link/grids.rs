//! Links a grid: each entry of its legend becomes a room definition, and each cell gets the number of one.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;

use super::Linker;
use super::fields::{Mistake, Read, expected};
use super::maps::{Drawn, Files};
use crate::rules::{DefId, Definition, Kind, Problem, find_in};
use crate::space::{DEFAULT, Grid, Ground, Recipe, Shape, Space, Square, Surface, Tile, key_of};
use crate::text::did_you_mean;
use crate::{Key, Str, Table, Value};

/// The fields that shape a grid, beside a generator's. They are no properties of its cells.
const FIELDS: [&str; 5] = ["map", "legend", "walls", "entrance", "diagonals"];
const MAX_TILES: usize = 10_000;
const MAX_COST: i64 = 1000;

pub(super) fn is_shaping(field: &str) -> bool {
    FIELDS.contains(&field) || Recipe::FIELDS.contains(&field)
}

/// A grid whose map has been read, and whose definitions have no numbers yet.
pub(crate) struct Draft {
    /// With its area.
    id: Str,
    area: Option<Str>,
    source: Source,
    /// Keys, in the order of [`Grid::tiles`], each with the tile that it inherits from.
    tiles: Vec<(Str, Option<u16>)>,
    is_strict: bool,
    has_diagonals: bool,
    entrance: u16,
}

enum Source {
    Drawn(Drawn, Vec<u16>),
    Generated(Recipe),
}

/// Takes each grid's own fields from its definition, and adds a definition for each of its tiles.
pub(crate) fn draft_all(
    definitions: &mut Vec<Definition>,
    files: Files<'_>,
    problems: &mut crate::Problems,
) -> Vec<Draft> {
    let (mut drafts, mut tiles) = (Vec::new(), Vec::new());
    if definitions.iter().all(|definition| definition.kind != Some(Kind::Grid)) {
        return drafts;
    }
    let mentions = mentions(definitions);
    for definition in definitions.iter_mut().filter(|definition| definition.kind == Some(Kind::Grid)) {
        let mut legend = Legend::default();
        let draft =
            draft(definition, files, &mentions, &mut legend).map_err(|problem| problems.push(*problem));
        // The tiles of a grid that failed are still declared, or each mention of one would look wrong too.
        tiles.extend(legend.entries.into_iter().map(|(key, _, fields)| {
            let id = format!("{}@{}", definition.id, escape(&key));
            Definition::new(Some(Kind::Room), &id, definition.origin.clone())
                .area(definition.area.clone())
                .fields(fields)
        }));
        drafts.extend(draft);
    }
    definitions.extend(tiles);
    drafts
}

/// A tile's key, the tile that it inherits from, and its fields.
type Entry = (Str, Option<u16>, Vec<(Str, Value)>);

#[derive(Default)]
struct Legend {
    entries: Vec<Entry>,
    numbers: HashMap<Str, u16>,
}

impl Legend {
    fn add(&mut self, key: &str) -> Read<u16> {
        if self.entries.len() >= MAX_TILES {
            return Err(Mistake(format!("a legend may have {MAX_TILES} tiles"), "legend".into()));
        }
        Ok(*self.numbers.entry(key.into()).or_insert_with(|| {
            self.entries.push((key.into(), None, vec![("template".into(), true.into())]));
            self.entries.len() as u16 - 1
        }))
    }

    fn set(&mut self, tile: u16, field: &str, value: Value) {
        let fields = &mut self.entries[usize::from(tile)].2;
        fields.retain(|(name, _)| name != field);
        fields.push((field.into(), value));
    }

    fn is_wall(&self, tile: u16) -> bool {
        let (_, parent, fields) = &self.entries[usize::from(tile)];
        let own = fields.iter().find(|(name, _)| name == "wall").map(|(_, value)| value.is_true());
        own.unwrap_or_else(|| parent.is_some_and(|parent| self.is_wall(parent)))
    }

    fn read(&mut self, legend: &Value, walls: &Value) -> Read {
        let example = "a table such as { [\"~\"] = { name = \"Lake\" } }";
        if !legend.is_nil() && legend.as_table().is_none() {
            return expected("legend", example, legend);
        }
        for (key, entry) in legend.as_table().into_iter().flat_map(Table::iter) {
            let Some((key, entry)) = key_of(&key.clone().into()).zip(entry.as_table()) else {
                return Err(Mistake(format!("`legend` must be {example}"), "legend".into()));
            };
            let tile = self.add(&key)?;
            for (field, value) in entry.iter() {
                match field {
                    Key::Text(field)
                        if !["parent", "template", "tile", "x", "y", "grid"].contains(&field.as_str()) =>
                    {
                        self.set(tile, field, value.clone())
                    }
                    other => {
                        return Err(Mistake(
                            format!("the tile \"{key}\" cannot have a field {}", Value::from(other.clone())),
                            key,
                        ));
                    }
                }
            }
        }
        let walls = walls
            .as_table()
            .cloned()
            .unwrap_or_else(|| Table::list(Some(walls.clone()).filter(|wall| !wall.is_nil())));
        for wall in walls.values() {
            let Some(key) = key_of(wall) else {
                return expected("walls", "a list of tiles, such as { 1, 2 }", wall);
            };
            self.add(&key).map(|tile| self.set(tile, "wall", true.into()))?;
        }
        Ok(())
    }
}

fn draft(
    definition: &mut Definition,
    files: Files<'_>,
    mentions: &[(Option<Str>, Str)],
    legend: &mut Legend,
) -> Result<Draft, Box<Problem>> {
    let own: BTreeMap<_, _> = definition.fields.extract_if(.., |(field, _)| is_shaping(field)).collect();
    let field = |name: &str| own.get(name).unwrap_or(&Value::Nil);
    let (given, definition) = (definition.map.take(), &*definition);
    let wrong = |Mistake(why, word)| Box::new(definition.problem(why, &word));
    let id = definition
        .area
        .as_ref()
        .map_or(definition.id.clone(), |area| ecow::eco_format!("{area}:{}", definition.id));

    legend.add(DEFAULT).and_then(|_| legend.read(field("legend"), field("walls"))).map_err(wrong)?;
    let is_strict = field("legend").as_table().is_some_and(|legend| legend.field(DEFAULT).is_nil());
    let mut source = match (given.is_some() || own.contains_key("map"), own.contains_key("generate")) {
        (true, false) => {
            let drawn = Drawn::read(definition, given, field("map"), files)?;
            if drawn.map.has_names() && !own.contains_key("walls") {
                let wall = legend.add("#").map_err(wrong)?;
                if legend.entries[usize::from(wall)].2.iter().all(|(field, _)| field != "wall") {
                    legend.set(wall, "wall", true.into());
                }
            }
            let tiles =
                number_cells(&drawn, legend, is_strict).map_err(|error| drawn.problem(definition, &error))?;
            Source::Drawn(drawn, tiles)
        }
        (false, true) => Source::Generated(read_recipe(&own, legend).map_err(wrong)?),
        _ => return Err(wrong(Mistake("it needs either a `map`, or `generate`".into(), "".into()))),
    };
    let is_numbered = matches!(&source, Source::Drawn(drawn, _) if !drawn.map.has_names());
    for tile in 1..legend.entries.len() as u16 {
        let key = legend.entries[usize::from(tile)].0.clone();
        if square_in(&key).is_none() {
            legend.set(tile, "tile", key.parse().ok().filter(|_| is_numbered).map_or(key.into(), Value::Int));
        }
    }

    let entrance = entrance_key(field("entrance"), &source, legend).map_err(wrong)?;
    let mentioned = mentions.iter().filter_map(|(area, text)| {
        let (grid, key) = text.split_once('@')?;
        (grid == id || grid == definition.id && (definition.area.is_none() || *area == definition.area))
            .then_some(key)
    });
    let keys: Vec<Str> = legend.entries.iter().map(|(key, ..)| key.clone()).collect();
    let squares: std::collections::BTreeSet<_> =
        keys.iter().map(Str::as_str).chain(mentioned).chain([&*entrance]).collect();
    squares.into_iter().try_for_each(|key| stamp(key, &mut source, legend)).map_err(wrong)?;
    let Some(&entrance) = legend.numbers.get(&entrance) else {
        let hint = did_you_mean(&entrance, keys.iter().map(Str::as_str));
        return Err(wrong(Mistake(format!("its legend has no \"{entrance}\"{hint}"), "entrance".into())));
    };
    Ok(Draft {
        id,
        area: definition.area.clone(),
        is_strict: is_strict || matches!(source, Source::Generated(_)),
        source,
        tiles: legend.entries.iter().map(|(key, parent, _)| (key.clone(), *parent)).collect(),
        has_diagonals: field("diagonals").is_true(),
        entrance,
    })
}

fn read_recipe(own: &BTreeMap<Str, Value>, legend: &mut Legend) -> Read<Recipe> {
    let mut recipe = Recipe::default();
    for (field, value) in own.iter().filter(|(field, _)| Recipe::FIELDS.contains(&field.as_str())) {
        recipe.set(field, value).map_err(|why| Mistake(why, field.clone()))?;
    }
    let (wall, floor) = (legend.add("wall")?, legend.add("floor")?);
    legend.set(wall, "wall", true.into());
    for end in [legend.add("start")?, legend.add("exit")?] {
        legend.entries[usize::from(end)].1 = Some(floor);
        legend.set(end, "wall", false.into());
    }
    legend.set(floor, "wall", false.into());
    Ok(recipe)
}

/// The topmost tile or object of a cell that the legend knows decides what the cell is.
fn number_cells(drawn: &Drawn, legend: &Legend, is_strict: bool) -> Result<Vec<u16>, crate::space::MapError> {
    const UNDECIDED: u16 = u16::MAX;
    let (map, width) = (&drawn.map, drawn.map.width());
    let find = |keys: &[Str]| {
        keys.iter().find_map(|key| legend.numbers.get(key).filter(|_| key != DEFAULT)).copied()
    };
    let mut cells = vec![UNDECIDED; (width * map.height()) as usize];
    for layer in map.layers() {
        let (mut known, mut last) = (HashMap::default(), (Tile::EMPTY, None));
        for (cell, tile) in cells.iter_mut().zip(&layer.tiles).filter(|(_, tile)| **tile != Tile::EMPTY) {
            if last.0 != *tile {
                last =
                    (*tile, *known.entry(tile.unflipped()).or_insert_with(|| find(&map.keys(layer, *tile))));
            }
            *cell = last.1.unwrap_or(*cell);
        }
    }
    for object in map.objects() {
        let Some(tile) = find(&[object.name.clone(), object.class.clone(), object.layer.clone()]) else {
            continue;
        };
        for (y, run) in object.covers(width, map.height()) {
            cells[(y * width + run.start()) as usize..=(y * width + run.end()) as usize].fill(tile);
        }
    }
    let empty = legend.numbers.get("-1").copied().unwrap_or(0);
    for (index, cell) in cells.iter_mut().enumerate().filter(|(_, cell)| **cell == UNDECIDED) {
        *cell = match map.layers().iter().map(|layer| layer.tiles[index]).rfind(|&tile| tile != Tile::EMPTY) {
            None => empty,
            Some(_) if !is_strict => 0,
            Some(tile) => {
                let why = format!(
                    "{} is not in the legend; add it, or `{DEFAULT} = {{}}` for all the rest",
                    map.value(tile)
                );
                return Err(map.error((index as u32 % width, index as u32 / width), why));
            }
        };
    }
    Ok(cells)
}

/// Unless it is given, it is what is called "start", or else the first open cell.
fn entrance_key(given: &Value, source: &Source, legend: &Legend) -> Read<Str> {
    let key = |(x, y): Square| ecow::eco_format!("{x},{y}");
    match source {
        _ if !given.is_nil() => {
            key_of(given).map_or_else(|| expected("entrance", "a tile, or \"x,y\"", given), Ok)
        }
        Source::Drawn(Drawn { map, .. }, cells) if !legend.numbers.contains_key("start") => {
            let marked =
                map.objects().iter().find(|object| object.name == "start").and_then(|object| object.cell);
            let open = || cells.iter().position(|&tile| !legend.is_wall(tile)).map(|at| at as u32);
            Ok(key(marked
                .or_else(|| open().map(|at| (at % map.width(), at / map.width())))
                .unwrap_or((0, 0))))
        }
        _ => Ok("start".into()),
    }
}

/// A key that is a position gives that one cell a tile of its own, which inherits from the one that it had.
fn stamp(key: &str, source: &mut Source, legend: &mut Legend) -> Read {
    let Some((x, y)) = square_in(key) else { return Ok(()) };
    let Source::Drawn(Drawn { map, .. }, cells) = source else {
        return Err(Mistake(
            format!("\"{key}\" may be a wall, as the grid is generated; it has \"start\" and \"exit\""),
            key.into(),
        ));
    };
    if x >= map.width() || y >= map.height() {
        let (right, bottom) = (map.width() - 1, map.height() - 1);
        return Err(Mistake(
            format!("\"{key}\" is off the grid, which runs from 0,0 to {right},{bottom}"),
            key.into(),
        ));
    }
    let tile = legend.add(key)?;
    legend.entries[usize::from(tile)].1 =
        Some(std::mem::replace(&mut cells[(y * map.width() + x) as usize], tile));
    Ok(())
}

fn square_in(key: &str) -> Option<Square> {
    let (x, y) = key.split_once(',')?;
    let square: Square = (x.parse().ok()?, y.parse().ok()?);
    (format!("{},{}", square.0, square.1) == key).then_some(square)
}

/// Each id with an @ in it that a definition refers to, and the area that it is written in.
fn mentions(definitions: &[Definition]) -> Vec<(Option<Str>, Str)> {
    fn texts(value: &Value, found: &mut Vec<Str>) {
        found.extend(value.as_str().filter(|text| text.contains('@')).map(Str::from));
        for (key, value) in value.as_table().into_iter().flat_map(Table::iter) {
            texts(&key.clone().into(), found);
            texts(value, found);
        }
    }
    let of = |definition: &Definition| {
        let mut found = vec![definition.id.clone()];
        let links = definition
            .fields
            .iter()
            .filter(|(field, _)| ["exits", "at", "between", "legend"].contains(&&**field));
        links.for_each(|(_, value)| texts(value, &mut found));
        found
            .into_iter()
            .filter(|text| text.contains('@'))
            .map(|text| (definition.area.clone(), text))
            .collect::<Vec<_>>()
    };
    definitions.iter().flat_map(of).collect()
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
        let id = *self.ids.get(&draft.id).filter(|id| self.defs[id.index()].kind == Kind::Grid)?;
        let def_of =
            |(key, _): &(Str, _)| self.ids.get(format!("{}@{}", draft.id, escape(key)).as_str()).copied();
        let defs: Vec<_> = draft.tiles.iter().map(def_of).collect::<Option<_>>()?;
        for (number, (&def, (_, parent))) in (0..).zip(defs.iter().zip(&draft.tiles)) {
            let tile = &mut self.defs[def.index()];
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
                for (own, parent) in draft
                    .tiles
                    .iter()
                    .enumerate()
                    .filter_map(|(own, (_, parent))| Some((own, usize::from((*parent)?))))
                {
                    let (count, first) = ground.census[parent];
                    ground.census[parent] =
                        (count + 1, if count == 0 { ground.census[own].1 } else { first });
                }
                (Shape::Drawn(drawn.map, Arc::new(ground)), things)
            }
        };
        self.defs[id.index()].space = Some(Box::new(Space::Grid(Grid {
            shape,
            tiles: defs
                .iter()
                .map(|&def| Surface { def, is_wall: false, is_opaque: false, cost: 1 })
                .collect(),
            keys,
            is_strict: draft.is_strict,
            has_diagonals: draft.has_diagonals,
            entrance: defs[usize::from(draft.entrance)],
            things,
        })));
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
            let is_known = self.ids.contains_key(id)
                || area.is_some_and(|area| self.ids.contains_key(&*format!("{area}:{id}")));
            let is_other = object.class.is_empty()
                || [id, &object.name, &object.layer].into_iter().any(|key| may_be_a_tile(key));
            let on_map =
                |def| object.cell.map(|_| def).ok_or_else(|| format!("this \"{id}\" is off the map"));
            match (is_known || !is_other).then(|| find_in(&self.ids, id, area).and_then(on_map)) {
                Some(Ok(def))
                    if matches!(self.defs[def.index()].kind, Kind::Item | Kind::Container | Kind::Npc) =>
                {
                    things.push((index, def))
                }
                Some(Err(why)) if self.problems.len() <= super::MAX_PROBLEMS => self.problems.push(
                    Problem::new(format!("an object: {why}"), Some(drawn.origin(object.line))).about(id),
                ),
                _ => {}
            }
        }
        things
    }

    /// Works out what each tile is like, once all fields have been read.
    pub(super) fn finish_grid(&mut self, id: DefId) {
        let Some(mut space) = self.defs[id.index()].space.take() else { return };
        let Space::Grid(grid) = &mut *space else { return };
        for tile in &mut grid.tiles {
            let def = &self.defs[tile.def.index()];
            let prop =
                |name| self.lineage(def).find_map(|def| def.props.get(name)).cloned().unwrap_or_default();
            let (cost, parent) = (prop("cost"), def.parent.filter(|&parent| parent != id));
            tile.is_wall = prop("wall").is_true();
            tile.is_opaque = Some(prop("opaque"))
                .filter(|opaque| !opaque.is_nil())
                .map_or(tile.is_wall, |opaque| opaque.is_true());
            match cost {
                Value::Nil => {}
                Value::Int(cost @ 1..=MAX_COST) => tile.cost = cost as u32,
                other => self.report(
                    tile.def,
                    format!("`cost` must be a whole number from 1 to {MAX_COST}, not {other}"),
                    "cost",
                ),
            }
            let inherited = parent.map(|parent| self.defs[parent.index()].exits.to_vec()).unwrap_or_default();
            let own = std::mem::replace(&mut self.defs[tile.def.index()].exits, inherited.into());
            self.add_exits(tile.def, own);
        }
        if let Some(&(_, thing)) = grid.things.iter().find(|(_, thing)| self.defs[thing.index()].unique) {
            self.report(thing, "it has `at`, and is also an object on a map; keep one or the other", "at");
        }
        let entrance = grid.entrance;
        let is_walled = grid.tiles.iter().any(|tile| tile.def == entrance && tile.is_wall);
        self.defs[id.index()].space = Some(space);
        if let Some(why) = self.why_not_a_landmark(entrance).or(is_walled.then(|| "is a wall".into())) {
            self.report(id, format!("its entrance {why}"), "entrance");
        }
    }

    /// Only a tile that one cell has can be referred to.
    pub(super) fn why_not_a_landmark(&self, tile: DefId) -> Option<String> {
        let &Space::Tile(grid, number) = self.defs[tile.index()].space.as_deref()? else { return None };
        let grid = self.defs[grid.index()].grid()?;
        let count = match &grid.shape {
            Shape::Drawn(_, ground) => ground.census[usize::from(number)].0,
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
