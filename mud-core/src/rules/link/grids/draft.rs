//! Reads a grid's own fields and its map, before any definition has a number.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::legend::Legend;
use super::{escape, is_shaping};
use crate::base::{Square, Str, Table, Value, did_you_mean};
use crate::maps::{MapError, Recipe, Tile, key_of};
use crate::rules::link::fields::{Read, expected};
use crate::rules::link::maps::{Drawn, Files, problem};
use crate::rules::{DEFAULT, Definition, Kind, Mistake, Problem, Problems, mistake};

/// A grid whose map has been read, and whose definitions have no numbers yet.
pub(crate) struct Draft {
    /// With its area.
    pub(super) id: Str,
    pub(super) area: Option<Str>,
    pub(super) source: Source,
    /// Keys, in the order of the grid's tiles, each with the tile that it inherits from.
    pub(super) tiles: Vec<(Str, Option<u16>)>,
    pub(super) is_strict: bool,
    pub(super) has_diagonals: bool,
    pub(super) entrance: u16,
}

pub(crate) enum Source {
    Drawn(Drawn, Vec<u16>),
    Generated(Recipe),
}

/// Takes each grid's own fields from its definition, and adds a definition for each of its tiles.
pub(crate) fn draft_all(
    definitions: &mut Vec<Definition>,
    files: Files<'_>,
    problems: &mut Problems,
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
        for tile in legend.entries {
            let id = format!("{}@{}", definition.id, escape(&tile.key));
            let room = Definition::new(Some(Kind::Room), &id, definition.origin.clone());
            tiles.push(room.area(definition.area.clone()).fields(tile.fields.into_iter().collect()));
        }
        drafts.extend(draft);
    }
    definitions.extend(tiles);
    drafts
}

fn draft(
    definition: &mut Definition,
    files: Files<'_>,
    mentions: &Mentions,
    legend: &mut Legend,
) -> Result<Draft, Box<Problem>> {
    let own: BTreeMap<_, _> = definition.fields.extract_if(.., |(field, _)| is_shaping(field)).collect();
    let field = |name: &str| own.get(name).unwrap_or(&Value::Nil);
    let (given, definition) = (definition.map.take(), &*definition);
    let wrong = |Mistake(why, word)| Box::new(definition.problem(why, &word));
    let id = definition.full_id();

    legend.add(DEFAULT).and_then(|_| legend.read(field("legend"), field("walls"))).map_err(wrong)?;
    let is_strict = field("legend").as_table().is_some_and(|legend| legend.field(DEFAULT).is_nil());
    let mut source = match (given.is_some() || own.contains_key("map"), own.contains_key("generate")) {
        (true, false) => {
            let is_in_legend = |tile: char| legend.numbers.contains_key(&*tile.encode_utf8(&mut [0; 4]));
            let drawn = Drawn::read(definition, given, field("map"), files, is_in_legend)?;
            if drawn.map.has_names() && !own.contains_key("walls") {
                let wall = legend.add("#").map_err(wrong)?;
                legend.entries[usize::from(wall)].fields.entry("wall".into()).or_insert(true.into());
            }
            let tiles = number_cells(&drawn, legend, is_strict)
                .map_err(|error| problem(definition, drawn.file.as_ref(), &error))?;
            Source::Drawn(drawn, tiles)
        }
        (false, true) => Source::Generated(read_recipe(&own, legend).map_err(wrong)?),
        _ => return Err(wrong(Mistake("it needs either a `map`, or `generate`".into(), "".into()))),
    };
    let is_numbered = matches!(&source, Source::Drawn(drawn, _) if !drawn.map.has_names());
    for tile in legend.entries.iter_mut().skip(1).filter(|tile| square_in(&tile.key).is_none()) {
        let number = tile.key.parse().ok().filter(|_| is_numbered);
        tile.fields.insert("tile".into(), number.map_or(tile.key.clone().into(), Value::Int));
    }

    let entrance = entrance_key(field("entrance"), &source, legend).map_err(wrong)?;
    let under = |grid: &Str| mentions.get(grid).into_iter().flatten();
    let bare = under(&definition.id).filter(|(area, _)| *area == definition.area);
    let mentioned = under(&id).chain(bare).map(|(_, key)| key.as_str());
    let keys: Vec<Str> = legend.entries.iter().map(|tile| tile.key.clone()).collect();
    let squares: std::collections::BTreeSet<_> =
        keys.iter().map(Str::as_str).chain(mentioned).chain([&*entrance]).collect();
    squares.into_iter().try_for_each(|key| give_own_tile(key, &mut source, legend)).map_err(wrong)?;
    let Some(&entrance) = legend.numbers.get(&entrance) else {
        let hint = did_you_mean(&entrance, keys.iter().map(Str::as_str));
        return Err(wrong(Mistake(format!("its legend has no \"{entrance}\"{hint}"), "entrance".into())));
    };
    Ok(Draft {
        id,
        area: definition.area.clone(),
        is_strict: is_strict || matches!(source, Source::Generated(_)),
        source,
        tiles: legend.entries.iter().map(|tile| (tile.key.clone(), tile.parent)).collect(),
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
        legend.entries[usize::from(end)].parent = Some(floor);
        legend.set(end, "wall", false.into());
    }
    legend.set(floor, "wall", false.into());
    Ok(recipe)
}

/// The topmost tile or object of a cell that the legend knows decides what the cell is.
fn number_cells(drawn: &Drawn, legend: &Legend, is_strict: bool) -> Result<Vec<u16>, MapError> {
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
                let tile = map.value(tile);
                let why =
                    format!("{tile} is not in the legend; add it, or `{DEFAULT} = {{}}` for all the rest");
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
            let first_open = || open().map(|at| (at % map.width(), at / map.width()));
            Ok(key(marked.or_else(first_open).unwrap_or((0, 0))))
        }
        _ => Ok("start".into()),
    }
}

/// A key that is a position gives that one cell a tile of its own, which inherits from the one that it had.
fn give_own_tile(key: &str, source: &mut Source, legend: &mut Legend) -> Read {
    let Some((x, y)) = square_in(key) else { return Ok(()) };
    let Source::Drawn(Drawn { map, .. }, cells) = source else {
        let why = format!("\"{key}\" may be a wall, as the grid is generated; it has \"start\" and \"exit\"");
        return mistake(why, key);
    };
    if x >= map.width() || y >= map.height() {
        let (right, bottom) = (map.width() - 1, map.height() - 1);
        return mistake(format!("\"{key}\" is off the grid, which runs from 0,0 to {right},{bottom}"), key);
    }
    let tile = legend.add(key)?;
    legend.entries[usize::from(tile)].parent =
        Some(std::mem::replace(&mut cells[(y * map.width() + x) as usize], tile));
    Ok(())
}

fn square_in(key: &str) -> Option<Square> {
    let (x, y) = key.split_once(',')?;
    let square: Square = (x.parse().ok()?, y.parse().ok()?);
    (format!("{},{}", square.0, square.1) == key).then_some(square)
}

/// The ids with an @ in them that definitions refer to. By what is before it: the area that each is written in, and the rest.
type Mentions = HashMap<Str, Vec<(Option<Str>, Str)>>;

fn mentions(definitions: &[Definition]) -> Mentions {
    fn texts(value: &Value, found: &mut impl FnMut(&str)) {
        value.as_str().into_iter().for_each(&mut *found);
        for (key, value) in value.as_table().into_iter().flat_map(Table::iter) {
            texts(&key.clone().into(), found);
            texts(value, found);
        }
    }
    let mut all = Mentions::default();
    for definition in definitions {
        let mut note = |text: &str| {
            if let Some((grid, key)) = text.split_once('@') {
                all.entry(grid.into()).or_default().push((definition.area.clone(), key.into()));
            }
        };
        note(&definition.id);
        for (field, value) in &definition.fields {
            if ["exits", "at", "between", "legend"].contains(&field.as_str()) {
                texts(value, &mut note);
            }
        }
    }
    all
}
