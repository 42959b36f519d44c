//! Finds and reads what a grid's `map` names.

use std::sync::Arc;

use foldhash::HashMap;

use crate::base::{Key, Origin, Str, Table, Value, did_you_mean};
use crate::maps::{MapError, TileMap, check_rows};
use crate::rules::{Definition, Problem};

/// The text of each file, by its path within the world.
pub(crate) type Files<'a> = &'a HashMap<Str, Arc<str>>;

/// The endings of the files that maps are in.
pub const MAP_FILES: [&str; 8] = ["csv", "tsv", "tmx", "xml", "tmj", "json", "txt", "map"];

pub(super) struct Drawn {
    pub map: Arc<TileMap>,
    /// The file of its lowest layer, unless it is written in the definition.
    pub file: Option<Str>,
}

impl Drawn {
    pub fn read(
        grid: &Definition,
        given: Option<Arc<TileMap>>,
        field: &Value,
        files: Files<'_>,
        is_in_legend: impl Fn(char) -> bool,
    ) -> Result<Self, Box<Problem>> {
        let is_a_name = |text: &&str| {
            is_plainly_a_name(text.trim(), files)
                && !text.chars().all(|tile| tile == '.' || is_in_legend(tile))
        };
        let list = field.as_table().cloned().unwrap_or_else(|| Table::list([field.clone()]));
        let texts: Option<Vec<_>> = list.values().map(Value::as_str).collect();
        let inline = match (given, texts) {
            (Some(map), _) => return Ok(Self { map, file: None }),
            (_, Some(names))
                if !names.is_empty()
                    && names.iter().all(|name| ending(name).is_some() || is_a_name(name))
                    || names.iter().any(|name| ending(name).is_some() && is_a_name(name)) =>
            {
                return Self::read_files(grid, &names, files);
            }
            (_, Some(rows)) => TileMap::from_picture(&rows.join("\n")),
            _ if list.values().all(|row| row.as_table().is_some()) => from_rows(&list),
            _ => {
                let why = format!(
                    "`map` must be a file's name, a picture, or a list of files or rows, not {field}"
                );
                return Err(grid.problem(why, "map").into());
            }
        };
        inline.map(|map| Self { map: map.into(), file: None }).map_err(|error| problem(grid, None, &error))
    }

    fn read_files(grid: &Definition, names: &[&str], files: Files<'_>) -> Result<Self, Box<Problem>> {
        let mut stack: Option<(TileMap, Str)> = None;
        for name in names.iter().map(|name| name.trim()) {
            if ending(name).is_none() {
                let endings = MAP_FILES.join(", .");
                let why =
                    format!("\"{name}\" is no kind of map that can be read; its name must end in .{endings}");
                return Err(grid.problem(why, name).into());
            }
            let folders = [folder_of(&grid.origin.file), grid.area.as_deref().unwrap_or_default(), ""];
            let Some((path, text)) =
                folders.into_iter().find_map(|folder| files.get_key_value(&*joined(folder, name)?))
            else {
                let hint = did_you_mean(name, files.keys().map(Str::as_str));
                return Err(grid.problem(format!("the world has no file \"{name}\"{hint}"), name).into());
            };
            let wrong = |error| problem(grid, Some(path), &error);
            let map = read_file(path, text, files).map_err(wrong)?;
            match &mut stack {
                Some((lower, _)) => lower.stack(map).map_err(wrong)?,
                None => stack = Some((map, path.clone())),
            }
        }
        let (map, file) = stack.unwrap_or_default();
        Ok(Self { map: map.into(), file: Some(file) })
    }

    pub fn origin(&self, line: u32) -> Origin {
        Origin { file: self.file.clone().unwrap_or_default(), line }
    }
}

pub(super) fn problem(grid: &Definition, file: Option<&Str>, error: &MapError) -> Box<Problem> {
    Box::new(match file {
        Some(file) => grid.problem(error, "").at(Origin { file: file.clone(), line: error.line }),
        None => grid.problem(format!("in its map, {error}"), "map"),
    })
}

fn read_file(path: &str, text: &str, files: Files<'_>) -> Result<TileMap, MapError> {
    let name = path.rsplit('/').next().and_then(|name| name.rsplit_once('.')).map_or("", |(name, _)| name);
    match ending(path) {
        Some("csv" | "tsv") => TileMap::from_csv(name, text),
        #[cfg(feature = "tiled")]
        Some(ending @ ("tmx" | "xml" | "tmj" | "json")) => {
            let beside = |other: &str| Some(files.get(&*joined(folder_of(path), other)?)?.to_string());
            let read = if ending.contains('x') { TileMap::from_tmx } else { TileMap::from_tmj };
            read(text, beside)
        }
        #[cfg(not(feature = "tiled"))]
        Some("tmx" | "xml" | "tmj" | "json") => {
            let _ = files;
            Err(MapError { message: "a Tiled map needs the `tiled` feature of mud-core".into(), line: 1 })
        }
        _ => TileMap::from_picture(text),
    }
}

/// From a list of lists of tiles.
fn from_rows(rows: &Table) -> Result<TileMap, MapError> {
    let lengths: Vec<_> = rows.values().map(|row| (1, row.as_table().map_or(0, Table::len))).collect();
    let tile =
        |x: u32, y: u32| Ok(rows.get(&Key::Int(i64::from(y) + 1)).at(&[Key::Int(i64::from(x) + 1)]).clone());
    TileMap::from_fn(check_rows(&lengths)?, lengths.len() as u32, tile)
}

/// Which of [`MAP_FILES`] a name ends in.
fn ending(name: &str) -> Option<&'static str> {
    let name = name.trim();
    let (stem, ending) = name.rsplit_once('.').filter(|_| !name.contains('\n'))?;
    MAP_FILES.into_iter().find(|known| known.eq_ignore_ascii_case(ending) && !stem.is_empty())
}

/// Whether a line reads as a file's name and not as a row of a picture: it is like `cave.ldtk` or `maps/cave`, or is one
/// of the world's files without its ending.
fn is_plainly_a_name(text: &str, files: Files<'_>) -> bool {
    let is_word = |part: &str| {
        part.chars().any(char::is_alphanumeric)
            && part.chars().all(|c| c.is_alphanumeric() || " _-+&',()".contains(c))
    };
    let name = text.rsplit(['/', '\\']).next().unwrap_or(text);
    let is_like_one = match name.rsplit_once('.') {
        Some((stem, ending)) => {
            let is_an_ending = ending.len() > 1 && ending.bytes().all(|byte| byte.is_ascii_alphanumeric());
            is_an_ending && ending.contains(char::is_alphabetic) && stem.split('.').all(is_word)
        }
        None => {
            let mut stems = files.keys().filter_map(|path| path.rsplit_once('.')?.0.rsplit('/').next());
            is_word(name) && (name.len() > 1 && name != text || stems.any(|stem| stem == name))
        }
    };
    is_like_one && !text.contains(['\n', '#'])
}

fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// A path from a folder of the world as a path from its top, unless it leads outside.
pub fn joined(folder: &str, path: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split(['/', '\\'])).filter(|part| !["", "."].contains(part)) {
        match part {
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/")).filter(|_| !path.starts_with(['/', '\\']) && !path.contains(':'))
}
