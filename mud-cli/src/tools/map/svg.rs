//! A world as a picture: one framed sheet for each level of each area, with north at the top.

use foldhash::HashMap;
use html_escape::encode_text;
use mud_core::internal::{Sheet, sheets};
use mud_core::space::{Exit, offset};
use mud_core::text::printable;
use mud_core::{Entity, World};

use super::{RoomNames, label, name, ways};

type Point = (i32, i32);

const SQUARE: Point = (190, 110);
const ROOM: Point = (140, 60);
const HEADING: i32 = 30;
const GAP: i32 = 16;
/// Columns of text that fit in a room, and lines of exits.
const NAME_WIDTH: usize = 19;
const CAPTION_WIDTH: usize = 25;
const CAPTIONS: usize = 2;

const STYLE: &str = "text{font:12px sans-serif;text-anchor:middle;fill:#222}\
    .sheet{fill:#faf8f2;stroke:#d8d2c0}.heading{font-weight:bold;text-anchor:start;fill:#6b6450}\
    .room{fill:#fff;stroke:#555}.start{fill:#e3f3dc;stroke-width:2}.dark{fill:#d9dce3}.note{font-size:10px;fill:#35608f}\
    line{stroke:#555;stroke-width:2}.hidden{stroke-dasharray:4 4}.one{marker-end:url(#arrow)}\
    .door{fill:#d9a441;stroke:#555}.locked{fill:#c0392b}";

pub fn svg(world: &World) -> String {
    let names = RoomNames::of(world);
    let mut sheets = sheets(world);
    sheets.sort_by_key(|sheet| (world.area(sheet.rooms[0].0), std::cmp::Reverse(sheet.level)));
    let drawn: Vec<_> = sheets.iter().map(|sheet| draw(world, &names, sheet)).collect();
    // Sheets are set in rows, like words, on a page that is about square.
    let area: i64 =
        drawn.iter().map(|(_, (width, height))| i64::from(width + GAP) * i64::from(height + GAP)).sum();
    let page = (area.isqrt() as i32).max(6 * SQUARE.0);
    let (mut body, mut at, mut size) = (String::new(), (GAP, GAP), (0, 0));
    for (sheet, (width, height)) in drawn {
        if at.0 > GAP && at.0 + width > page {
            at = (GAP, size.1);
        }
        body += &format!("<g transform=\"translate({} {})\">\n{sheet}</g>\n", at.0, at.1);
        at.0 += width + GAP;
        size = (size.0.max(at.0), size.1.max(at.1 + height + GAP));
    }
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} {1}\">\n\
         <title>{2}</title>\n<style>{STYLE}</style>\n\
         <marker id=\"arrow\" viewBox=\"0 0 8 8\" refX=\"8\" refY=\"4\" markerWidth=\"5\" markerHeight=\"5\" orient=\"auto\">\
         <path d=\"M0 0L8 4L0 8z\" fill=\"#555\"/></marker>\n<rect width=\"{0}\" height=\"{1}\" fill=\"#fff\"/>\n{body}</svg>\n",
        size.0,
        size.1,
        encode_text(&printable(world.rules().name()))
    )
}

/// A sheet and its size.
fn draw(world: &World, names: &RoomNames<'_>, sheet: &Sheet) -> (String, Point) {
    let squares = || sheet.rooms.iter().map(|&(_, square)| square);
    let low = squares().fold((0, 0), |low, (x, y)| (x.min(low.0), y.min(low.1)));
    let high = squares().fold((0, 0), |high, (x, y)| (x.max(high.0), y.max(high.1)));
    let size = ((high.0 - low.0 + 1) * SQUARE.0, (high.1 - low.1 + 1) * SQUARE.1 + HEADING / 2);
    let centre = |(x, y): Point| {
        ((x - low.0) * SQUARE.0 + SQUARE.0 / 2, (y - low.1) * SQUARE.1 + SQUARE.1 / 2 + HEADING / 2)
    };
    let places: HashMap<_, _> = sheet.rooms.iter().copied().collect();
    let area = world.area(sheet.rooms[0].0).map(|area| format!("{}, ", printable(area))).unwrap_or_default();
    let mut lines = format!(
        "<rect class=\"sheet\" width=\"{}\" height=\"{}\" rx=\"8\"/><text class=\"heading\" x=\"10\" y=\"20\">{}level {}</text>\n",
        size.0,
        size.1,
        encode_text(&area),
        sheet.level
    );
    let mut boxes = String::new();
    for &(room, square) in &sheet.rooms {
        // A line is drawn only where it would point the way that the exit goes, past no other room.
        let is_drawn = |exit: &Exit<'_>| {
            let step = offset(exit.direction).map(|(x, y)| (square.0 + x, square.1 + y));
            step.is_some() && step == places.get(&exit.to).copied()
        };
        for (exit, both) in ways(world, room).filter(|(exit, _)| is_drawn(exit)) {
            lines += &line(world, &exit, both, centre(square), centre(places[&exit.to]));
        }
        let caption = |exit: Exit<'_>| {
            let lock =
                exit.door.map_or("", |door| if world.flag(door, "locked") { " (locked)" } else { " (door)" });
            let direction = printable(world.rules().direction_label(exit.direction));
            let to = if exit.is_computed { Some("?".into()) } else { names.id(exit.to) };
            format!("{direction}{lock} → {}", to.unwrap_or_else(|| name(world, exit.to)))
        };
        let captions: Vec<_> =
            world.charted_exits(room).filter(|exit| !is_drawn(exit)).map(caption).collect();
        boxes += &room_box(world, room, names.id(room), centre(square), &captions);
    }
    (lines + &boxes, size)
}

fn line(world: &World, exit: &Exit<'_>, both: bool, from: Point, to: Point) -> String {
    let (east, south) = ((to.0 - from.0).signum() * ROOM.0 / 2, (to.1 - from.1).signum() * ROOM.1 / 2);
    let mut line = format!(
        "<line class=\"{}{}\" x1=\"{}\" y1=\"{}\" x2=\"{}\" y2=\"{}\"/>\n",
        if both { "" } else { "one " },
        if exit.hidden { "hidden" } else { "" },
        from.0 + east,
        from.1 + south,
        to.0 - east,
        to.1 - south
    );
    if let Some(door) = exit.door {
        line += &format!(
            "<rect class=\"door{}\" x=\"{}\" y=\"{}\" width=\"14\" height=\"14\"><title>{}</title></rect>\n",
            if world.flag(door, "locked") { " locked" } else { "" },
            (from.0 + to.0) / 2 - 7,
            (from.1 + to.1) / 2 - 7,
            encode_text(&label(world, exit))
        );
    }
    line
}

/// `captions` are the exits that have no line. What does not fit is in the tooltip.
fn room_box(world: &World, room: Entity, id: Option<String>, (x, y): Point, captions: &[String]) -> String {
    let name = name(world, room);
    let mut rows: Vec<_> =
        textwrap::wrap(&name, NAME_WIDTH).into_iter().take(2).map(|row| ("", row.into_owned())).collect();
    rows.extend(id.map(|id| ("note", format!("({id})"))));
    let shown =
        if captions.len() > CAPTIONS + 2 - rows.len() { CAPTIONS + 1 - rows.len() } else { captions.len() };
    rows.extend(captions[..shown].iter().map(|caption| match &textwrap::wrap(caption, CAPTION_WIDTH)[..] {
        [first, _, ..] => ("note", format!("{first}…")),
        _ => ("note", caption.clone()),
    }));
    rows.extend((shown < captions.len()).then(|| ("note", format!("{} more exits", captions.len() - shown))));
    let class = match () {
        () if room == world.start() => " start",
        () if world.flag(room, "dark") => " dark",
        () => "",
    };
    let id = world.definition(room).map(|id| printable(id).into_owned()).unwrap_or_default();
    let mut text = format!(
        "<g><title>{}</title><rect class=\"room{class}\" x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\" rx=\"5\"/>",
        encode_text(&[&[format!("{name} ({id})")], captions].concat().join("\n")),
        x - ROOM.0 / 2,
        y - ROOM.1 / 2,
        ROOM.0,
        ROOM.1
    );
    let top = y + 11 - 13 * rows.len() as i32 / 2;
    for ((class, row), y) in rows.iter().zip((top..).step_by(13)) {
        text += &format!("<text class=\"{class}\" x=\"{x}\" y=\"{y}\">{}</text>", encode_text(row));
    }
    text + "</g>\n"
}
