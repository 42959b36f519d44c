//! A world's files, from disk or from memory.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use mud_core::internal::{MAP_FILES, joined};
use mud_core::{Problem, Problems, Rules, RulesBuilder, Value};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;
use xxhash_rust::xxh3::Xxh3Default;

use crate::Loader;

const MAX_FILE_BYTES: u64 = 64 << 20;
/// Settings of tools that authors keep beside their code.
const NOT_OURS: [&str; 2] = ["selene.toml", "stylua.toml"];

/// Files that are part of any folder that is a world. Other maps, such as `.txt`, are only if it names them.
const ONLY_MAPS: [&str; 8] = ["csv", "tsv", "tmx", "tsx", "tx", "tmj", "tsj", "tj"];

/// The text of a world's `.lua` and `.toml` files and its maps, by their paths within it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    pub(crate) name: String,
    pub(crate) files: BTreeMap<String, String>,
}

impl Source {
    /// An empty world. `name` is its id, unless its `world.toml` gives one.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), files: BTreeMap::new() }
    }

    /// Adds a file, such as `"town/inn.lua"`.
    pub fn with(mut self, path: &str, text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}');
        let text =
            if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into() };
        self.files.insert(path.into(), text);
        self
    }

    /// Reads one file, or all of a folder's but the hidden ones.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Problems> {
        let path = path.as_ref();
        let problem = |path: &Path, why: &dyn std::fmt::Display| {
            Problem::new(format!("cannot read {}: {why}", path.display()), None)
        };
        let full = path.canonicalize().map_err(|error| problem(path, &error))?;
        let (name, root) = match full.is_dir() {
            true => (full.file_name(), path),
            false => (path.file_stem(), path.parent().unwrap_or(path)),
        };
        let mut source = Self::new(&name.unwrap_or_default().to_string_lossy());
        let visible = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        for entry in WalkDir::new(path).follow_links(true).into_iter().filter_entry(visible) {
            let file = match &entry {
                Ok(entry)
                    if entry.file_type().is_file()
                        && (is_world_file(entry.path())
                            || entry.depth() > 0 && ends_in(entry.path(), &ONLY_MAPS)) =>
                {
                    entry.path()
                }
                // A link to nowhere, or a save's scratch file that has just gone, is no concern of ours.
                Err(error) if error.path().is_none_or(|path| is_world_file(path) || path.is_dir()) => {
                    return Err(problem(path, error).into());
                }
                _ => continue,
            };
            let parts: Vec<_> =
                file.strip_prefix(root).unwrap_or(file).iter().map(|part| part.to_string_lossy()).collect();
            source = source.with(&parts.join("/"), &read_text(file).map_err(|why| problem(file, &why))?);
        }
        if !source.files.keys().any(|path| is_world_file(Path::new(path))) {
            let why = "a world is a .lua file, or a folder with .lua or .toml files in it";
            return Err(problem(path, &why).into());
        }
        // A tileset is named by a map, which is named by code.
        let mut unsearched: Vec<_> = source.files.keys().cloned().collect();
        while let Some(path) = unsearched.pop() {
            for named in source.maps_named_in(&path) {
                let file = root.join(&named);
                if file.is_file() && !source.files.contains_key(&named) {
                    source = source.with(&named, &read_text(&file).map_err(|why| problem(&file, &why))?);
                    unsearched.push(named);
                }
            }
        }
        Ok(source)
    }

    /// Where the maps that a file names in quotes could be: beside it, at the top of its area, or at the top.
    fn maps_named_in(&self, path: &str) -> Vec<String> {
        let text = self.file(path).filter(|_| !ends_in(Path::new(path), &["csv", "tsv"])).unwrap_or_default();
        let ends = memchr::memchr2_iter(b'"', b'\'', text.as_bytes());
        let names = ends
            .filter(|&end| text.as_bytes()[end.saturating_sub(5)..end].contains(&b'.'))
            .filter_map(|end| {
                text[..end]
                    .rsplit(['\n', char::from(text.as_bytes()[end])])
                    .next()
                    .filter(|name| may_be_a_map(Path::new(name)))
            });
        let folders = [path.rsplit_once('/').map(|(folder, _)| folder), area_of(path), Some("")];
        // Tiled's JSON escapes slashes, and all letters but English ones.
        let names =
            names.map(|name| Value::from_json(&format!("\"{name}\"")).unwrap_or_else(|_| name.into()));
        let paths = |name: Value| folders.map(|folder| joined(folder?, name.as_str()?));
        names.flat_map(paths).flatten().collect()
    }

    /// The text of one file.
    pub fn file(&self, path: &str) -> Option<&str> {
        self.files.get(path).map(String::as_str)
    }

    /// The text of each Lua file.
    pub fn scripts(&self) -> impl Iterator<Item = &str> {
        self.files.iter().filter(|(path, _)| is_lua(path)).map(|(_, text)| text.as_str())
    }

    /// A number that changes when any file does.
    pub fn fingerprint(&self) -> u64 {
        let mut hash = Xxh3Default::new();
        for part in self.files.iter().flat_map(|(path, text)| [path, text]) {
            hash.update(&(part.len() as u64).to_le_bytes());
            hash.update(part.as_bytes());
        }
        hash.digest()
    }

    /// Loads it. To load it again quickly after an edit, keep a [`Loader`].
    pub fn load(&self) -> Result<Rules, Problems> {
        self.load_with(&mut Rules::builder())
    }

    /// Loads it on top of a host's own components, commands, hooks and functions.
    pub fn load_with(&self, rules: &mut RulesBuilder) -> Result<Rules, Problems> {
        Loader::default().load(self, rules)
    }
}

/// The paths of the files that are not the same in both.
pub fn differences<'a>(one: &'a Source, other: &'a Source) -> impl Iterator<Item = &'a str> {
    let edited = one.files.keys().filter(|path| one.file(path) != other.file(path));
    edited.chain(other.files.keys().filter(|path| one.file(path).is_none())).map(String::as_str)
}

/// Whether a file of this name would be part of a world.
pub fn is_world_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    (is_lua(&name) || name.ends_with(".toml")) && !name.starts_with('.') && !NOT_OURS.contains(&&*name)
}

/// Whether a file of this name is part of a world that names it.
pub fn may_be_a_map(path: &Path) -> bool {
    ends_in(path, &MAP_FILES) || ends_in(path, &ONLY_MAPS)
}

pub(crate) fn is_lua(path: &str) -> bool {
    ends_in(Path::new(path), &["lua"])
}

pub(crate) fn is_toml(path: &str) -> bool {
    ends_in(Path::new(path), &["toml"])
}

fn ends_in(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}

/// The folder at the top of the world that a file is in.
pub(crate) fn area_of(path: &str) -> Option<&str> {
    path.split_once('/').map(|(area, _)| area)
}

/// Reads a file of a world, or says why it is too large or is not text.
pub fn read_text(path: &Path) -> Result<String, String> {
    if fs::metadata(path).is_ok_and(|file| file.len() > MAX_FILE_BYTES) {
        return Err(format!("a file may hold {} MiB; split it up", MAX_FILE_BYTES >> 20));
    }
    let advice = "save it as UTF-8";
    let bytes = fs::read(path).map_err(|error| error.to_string())?;
    // A spreadsheet in the folder may be no map at all. If it is one, its reader says what is wrong.
    if ends_in(path, &ONLY_MAPS) {
        return Ok(String::from_utf8_lossy(&bytes).into_owned());
    }
    match String::from_utf8(bytes) {
        // UTF-16 without a byte-order mark is valid UTF-8, full of these.
        Ok(text) if text.contains('\0') => Err(format!("it is not UTF-8 text; {advice}")),
        Ok(text) => Ok(text),
        Err(error) => {
            let line =
                error.as_bytes()[..error.utf8_error().valid_up_to()].split(|&byte| byte == b'\n').count();
            Err(format!("line {line} is not UTF-8; {advice}"))
        }
    }
}
