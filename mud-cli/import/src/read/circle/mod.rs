//! CircleMUD and tbaMUD: a file for each kind of record in each zone.

mod mobs;
mod objects;
mod rooms;
mod scripts;
mod shops;
mod texts;
mod zones;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::files::{Files, extension, inside, stem};
use super::scanner::{Read, Scanner, Tilde, Unreadable};
use super::{area_id, each};
use crate::data::Fields;
use crate::model::{Area, Format, Vnum};
use crate::report::Report;
use crate::text::Codes;

pub const KINDS: [&str; 7] = ["zon", "wld", "mob", "obj", "shp", "trg", "qst"];

/// The source is one file of a zone. The others are beside it, or each in the folder for its kind.
pub fn read_zone(files: &Files<'_>, report: &mut Report) -> Result<Vec<Area>> {
    let path = std::path::absolute(files.source)?;
    let folder = path.parent().unwrap_or(&path);
    let sibling = |kind: &str| {
        let name = format!("{}.{kind}", stem(&path));
        inside(folder, &name).or_else(|| inside(&inside(folder.parent()?, kind)?, &name))
    };
    read(files, KINDS.into_iter().filter_map(sibling).collect(), report)
}

pub fn read_world(files: &Files<'_>, paths: Vec<PathBuf>, report: &mut Report) -> Result<Vec<Area>> {
    let first = paths[0].canonicalize()?;
    let mut areas = read(files, files.listed(paths, "index", report)?, report)?;
    // In a server's own tree, the files are in lib/world/wld and the like, and the helps and socials are elsewhere.
    if let [_, _, world, lib, ..] = Vec::from_iter(first.ancestors())[..]
        && stem(world) == "world"
        && world.starts_with(files.source.canonicalize()?)
    {
        let format = areas.iter().map(|area| area.format).max().unwrap_or_default();
        match texts::read(files, lib, format, report) {
            Ok(texts) => areas.push(Area { id: area_id("texts", &areas), ..texts }),
            Err(why) => report.warn(&lib.display(), format!("the helps and socials are left out: {why}")),
        }
    }
    Ok(areas)
}

fn read(files: &Files<'_>, paths: Vec<PathBuf>, report: &mut Report) -> Result<Vec<Area>> {
    let mut zones = BTreeMap::<_, Area>::new();
    each(&paths, |path| {
        let name = stem(path);
        let folder = path.parent().filter(|folder| !KINDS.contains(&&*stem(folder))).map(Path::to_owned);
        let area = zones.entry((name.parse::<Vnum>().ok(), name, folder)).or_default();
        let text = files.text(path)?;
        if text.trim().is_empty() {
            report.warn(&files.name(path), "this file is empty, without even an end marker");
        }
        area.codes = area.codes.max(Codes::of_circle(&text));
        read_file(files, path, &text, area, report)
    })?;
    let mut areas = Vec::new();
    for ((_, name, _), mut area) in zones {
        area.id = area_id(&name, &areas);
        if area.format == Format::Tba {
            area.codes = area.codes.max(Codes::At);
        }
        areas.push(area);
    }
    rehome_rooms(&mut areas);
    Ok(areas)
}

/// The versions disagree on which tilde ends a string, and a file does not say which it is for. It is read by the
/// rule that takes the most for text and still makes sense of all of it.
fn read_file(files: &Files<'_>, path: &Path, text: &str, area: &mut Area, report: &mut Report) -> Result<()> {
    let (name, mut furthest) = (files.name(path), Unreadable::default());
    if text.lines().take(3).any(|line| line.starts_with("@Version")) {
        bail!("{name}:1: this is for CircleMUD with Goodies (CWG), a dialect that is not supported");
    }
    let text = &super::placeholders::fill(&name, text, report);
    for tilde in [Tilde::EndsLine, Tilde::BeforeSpaces, Tilde::First] {
        let file = &mut Scanner::new(&name, text, tilde);
        let format = &mut area.format;
        let read = match &*extension(path) {
            "wld" => records(file, &mut area.rooms, |file, vnum| rooms::room(file, vnum, format)),
            "mob" => records(file, &mut area.mobs, |file, vnum| mobs::mob(file, vnum, format)),
            "obj" => records(file, &mut area.objects, |file, vnum| objects::object(file, vnum, format)),
            "trg" => records(file, &mut area.programs, scripts::trigger),
            "qst" => records(file, &mut area.programs, scripts::quest),
            "shp" => shops::shops(file).map(|new| area.shops.extend(new)),
            _ => zones::zone(file, area),
        };
        match read {
            Ok(()) => {
                let mut after = file.rest().lines().skip(1);
                if after.any(|line| line.starts_with('#') && line.trim_end() != "#99999") {
                    report.warn(&file.place(), "the records after this end marker are left out");
                }
                return Ok(());
            }
            Err(error) if error.place.line > furthest.place.line => furthest = error,
            Err(_) => {}
        }
    }
    Err(furthest.into())
}

/// Adds all of them, or none.
fn records<T>(
    file: &mut Scanner<'_>,
    to: &mut Vec<T>,
    mut read: impl FnMut(&mut Scanner<'_>, Vnum) -> Read<T>,
) -> Read {
    let mut all = Vec::new();
    // DikuMUD ended a file with a record that has only a number.
    while !matches!(file.peek(), None | Some('$')) && file.peek_line() != "#99999" {
        let mut line = file.line();
        if !line.eat('#') {
            return line.expected("a # and the vnum of the next record, or a $ to end the file");
        }
        let vnum = line.number("a vnum")?;
        if matches!(file.rest().lines().next().map(str::trim_end), Some("$" | "$~")) {
            break;
        }
        all.push(read(file, vnum)?);
    }
    to.extend(all);
    Ok(())
}

/// A set of flags: one word in CircleMUD, and four of 32 bits each in tbaMUD.
fn bits(line: &mut Scanner<'_>, format: Format, what: &str) -> Read<u128> {
    let words = if format == Format::Tba { 4 } else { 1 };
    (0..words).try_fold(0, |all, word| Ok(all | line.bits('a', what)? << (32 * word)))
}

/// The format of a record, by the number of fields in its first line of numbers.
fn format_of(line: &Scanner<'_>, tba_fields: usize, of_file: &mut Format) -> Format {
    let format = if line.words().len() >= tba_fields { Format::Tba } else { Format::Circle };
    *of_file = format.max(*of_file);
    format
}

/// Lines such as `T 3001`.
fn triggers(file: &mut Scanner<'_>, kept: &mut Fields) -> Read {
    while file.peek_line().starts_with("T ") {
        let mut line = file.line();
        line.eat('T');
        kept.push("attached_triggers", line.number("a trigger's vnum")?);
    }
    Ok(())
}

/// A room is in the zone whose range holds its vnum, whichever file it is in.
fn rehome_rooms(areas: &mut [Area]) {
    let ranges = Vec::from_iter(areas.iter().map(|area| area.vnums.clone()));
    let holds = |index: usize, vnum| ranges[index].as_ref().is_some_and(|range| range.contains(&vnum));
    for own in 0..areas.len() {
        for room in std::mem::take(&mut areas[own].rooms) {
            let home = std::iter::once(own).chain(0..areas.len()).find(|&index| holds(index, room.vnum));
            areas[home.unwrap_or(own)].rooms.push(room);
        }
    }
}
