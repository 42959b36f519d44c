//! Pictures of someone's surroundings, with what they have not seen left dark.

use std::collections::BTreeMap;
use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use crate::base::{offset, printable};
use crate::features::sheets::lay_out;
use crate::perception::{cells_in_sight, has_seen, is_lit_from};
use crate::text::style;
use crate::world::Exit;
use crate::{Entity, Flag, Kind, Str, Value, World};

/// How many exits away rooms are drawn.
const ROOM_STEPS: usize = 3;
const LARGEST: u32 = 256;

/// What to draw.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct View {
    /// The most cells across and down, up to 256 each. The viewer is as near the middle as the grid's edges allow.
    pub size: (u32, u32),
    /// Whether what the viewer has not seen is drawn too.
    pub shows_all: bool,
    /// Glyphs to draw on places, in place of their own.
    pub marks: BTreeMap<Entity, Str>,
}

impl Default for View {
    fn default() -> Self {
        Self { size: (31, 15), shows_all: false, marks: BTreeMap::new() }
    }
}

/// One square of a [`Sketch`].
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Mark {
    /// What is drawn; nothing, where it is dark.
    pub glyph: Str,
    /// The name of its style, if it has one.
    pub style: Str,
}

/// A picture made of glyphs.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Sketch {
    /// On a grid, the x and y of its top left cell.
    pub corner: Option<(u32, u32)>,
    /// From the top.
    pub rows: Vec<Vec<Mark>>,
}

impl Mark {
    fn new(glyph: &str, style: &str) -> Self {
        Self { glyph: printable(glyph).replace(['\n', '\t'], " ").into(), style: style.into() }
    }
}

impl Sketch {
    /// As a template of lines, with each glyph padded to the widest.
    pub fn template(&self) -> String {
        let widest = self.rows.iter().flatten().map(|mark| mark.glyph.width()).max().unwrap_or(0);
        let line = |row: &Vec<Mark>| {
            let drawn = row.iter().rposition(|mark| !mark.glyph.is_empty()).map_or(0, |last| last + 1);
            let mut line = String::new();
            for run in row[..drawn].chunk_by(|a, b| a.style == b.style) {
                let padded =
                    |mark: &Mark| format!("{}{}", mark.glyph, " ".repeat(widest - mark.glyph.width()));
                let text = run.iter().map(padded).collect::<String>().replace('{', "{{").replace('}', "}}");
                let _ = match run[0].style.as_str() {
                    "" => write!(line, "{text}"),
                    style => write!(line, "{{#{style}}}{text}{{/}}"),
                };
            }
            line
        };
        self.rows.iter().map(line).collect::<Vec<_>>().join("\n")
    }
}

/// Draws the cells or rooms around someone.
pub fn sketch(world: &World, viewer: Entity, view: &View) -> Sketch {
    let Some(here) = world.room(viewer) else { return Sketch::default() };
    sketch_cells(world, viewer, here, view).unwrap_or_else(|| sketch_rooms(world, viewer, here, view))
}

fn sketch_cells(world: &World, viewer: Entity, here: Entity, view: &View) -> Option<Sketch> {
    let (grid, (x, y)) = here.square()?;
    let ((width, height), in_sight) = (world.grid_size(grid)?, cells_in_sight(world, viewer));
    let window = |at: u32, wanted: u32, side: u32| {
        let length = wanted.clamp(1, LARGEST).min(side);
        let first = at.saturating_sub(length / 2).min(side - length);
        first..first + length
    };
    let (columns, rows) = (window(x, view.size.0, width), window(y, view.size.1, height));
    let mark = |cell: Entity| {
        let is_visible = view.shows_all || in_sight.binary_search(&cell).is_ok();
        let shown = |&thing: &Entity| !world.has(thing, Flag::Hidden) && !world.has(thing, Flag::Scenery);
        let is_person = |&thing: &Entity| world.kind(thing).is_some_and(Kind::is_person);
        let is_lit = |_: &Entity| view.shows_all || is_visible && is_lit_from(world, here, cell);
        let thing = || world.contents(cell).filter(shown).max_by_key(is_person).filter(is_lit);
        match (view.marks.get(&cell), thing()) {
            _ if cell == here => mark_of(world, viewer, "@", style::OWN),
            (Some(glyph), _) => Mark::new(glyph, style::MARK),
            (_, Some(thing)) => mark_of(world, thing, if is_person(&thing) { "&" } else { "*" }, style::MARK),
            _ if is_visible || has_seen(world, viewer, cell) => {
                mark_of(world, cell, &usual_glyph(world, cell), "")
            }
            _ => Mark::default(),
        }
    };
    let row = |y| columns.clone().map(|x| mark(Entity::cell(grid, (x, y)))).collect();
    Some(Sketch { corner: Some((columns.start, rows.start)), rows: rows.map(row).collect() })
}

fn mark_of(world: &World, entity: Entity, glyph: &str, style: &str) -> Mark {
    let own_style =
        world.prop(entity, "style").as_str().filter(|style| world.rules.theme.get(style).is_some());
    Mark::new(world.prop(entity, "glyph").as_str().unwrap_or(glyph), own_style.unwrap_or(style))
}

/// A picture's cells look as they were drawn.
fn usual_glyph(world: &World, cell: Entity) -> Str {
    match world.get(cell, "tile") {
        Value::Text(tile) if tile.chars().count() == 1 => tile,
        _ if world.flag(cell, "wall") => "#".into(),
        _ => ".".into(),
    }
}

/// A room is three characters wide, with a column and a row between rooms for their exits.
fn sketch_rooms(world: &World, viewer: Entity, here: Entity, view: &View) -> Sketch {
    let is_shut = |exit: &Exit<'_>| exit.door.is_some_and(|door| !world.has(door, Flag::Open));
    let is_known = |exit: &Exit<'_>| !exit.hidden && (view.shows_all || has_seen(world, viewer, exit.to));
    let mut marks = BTreeMap::new();
    for (room, (x, y)) in lay_out(world, here, ROOM_STEPS, is_known) {
        let has = |way| world.exit(room, way).is_some_and(|exit| !exit.hidden);
        let inside = match (room == here, view.marks.get(&room), has("up"), has("down")) {
            (true, ..) => Mark::new("@", style::OWN),
            (_, Some(glyph), ..) => Mark::new(glyph, style::MARK),
            (.., true, true) => Mark::new("%", ""),
            (.., true, _) => Mark::new("^", ""),
            (.., true) => Mark::new("v", ""),
            _ => Mark::new(" ", ""),
        };
        let sides = [Mark::new("[", ""), inside, Mark::new("]", "")];
        marks.extend((-1..).zip(sides).map(|(side, mark)| ((y * 2, x * 4 + side), mark)));
        for exit in world.exits(room).filter(|exit| !exit.hidden) {
            let Some((east, south)) = offset(exit.direction) else { continue };
            let line = match (east, south) {
                _ if is_shut(&exit) => "+",
                (0, _) => "|",
                (_, 0) => "-",
                _ if east == south => "\\",
                _ => "/",
            };
            let old: &mut Mark =
                marks.entry((y * 2 + south, x * 4 + east * 2)).or_insert_with(|| Mark::new(line, ""));
            if matches!((old.glyph.as_str(), line), ("/", "\\") | ("\\", "/")) {
                old.glyph = "X".into();
            }
        }
    }
    let left = marks.keys().map(|&(_, column)| column).min().unwrap_or(0);
    let mut rows = BTreeMap::<i32, Vec<Mark>>::new();
    for ((row, column), mark) in marks {
        let row = rows.entry(row).or_default();
        row.resize((column - left) as usize, Mark::default());
        row.push(mark);
    }
    Sketch { corner: None, rows: rows.into_values().collect() }
}
