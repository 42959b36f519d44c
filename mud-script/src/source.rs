//! A world's files, from disk or from memory.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use mud_core::{Problem, Problems, Rules};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;
use xxhash_rust::xxh3::Xxh3Default;

use crate::Loader;

const MAX_FILE_BYTES: u64 = 64 << 20;
/// Settings of tools that authors keep beside their code.
const NOT_OURS: [&str; 2] = ["selene.toml", "stylua.toml"];

/// The text of a world's `.lua` and `.toml` files, by their paths within it.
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
        self.files.insert(
            path.into(),
            text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"),
        );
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
                Ok(entry) if entry.file_type().is_file() && Self::reads(entry.path()) => entry.path(),
                // A link to nowhere, or a save's scratch file that has just gone, is no concern of ours.
                Err(error) if error.path().is_none_or(|path| Self::reads(path) || path.is_dir()) => {
                    return Err(problem(path, error).into());
                }
                _ => continue,
            };
            let parts: Vec<_> =
                file.strip_prefix(root).unwrap_or(file).iter().map(|part| part.to_string_lossy()).collect();
            source = source.with(&parts.join("/"), &read_text(file).map_err(|why| problem(file, &why))?);
        }
        if source.files.is_empty() {
            return Err(
                problem(path, &"a world is a .lua file, or a folder with .lua or .toml files in it").into()
            );
        }
        Ok(source)
    }

    /// Whether a file of this name would be part of a world.
    pub fn reads(path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        (is_lua(&name) || name.ends_with(".toml")) && !name.starts_with('.') && !NOT_OURS.contains(&&*name)
    }

    /// The text of one file.
    pub fn file(&self, path: &str) -> Option<&str> {
        self.files.get(path).map(String::as_str)
    }

    /// The paths of the files that are not the same in both.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a str> {
        let edited = self.files.keys().filter(|path| self.file(path) != other.file(path));
        edited.chain(other.files.keys().filter(|path| self.file(path).is_none())).map(String::as_str)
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

    /// Loads it. To add rules of your own, or to load it again quickly after an edit, use a [`Loader`].
    pub fn load(&self) -> Result<Rules, Problems> {
        Loader::default().load(self, &mut Rules::builder())
    }
}

pub(crate) fn is_lua(path: &str) -> bool {
    Path::new(path).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("lua"))
}

/// The folder at the top of the world that a file is in.
pub(crate) fn area_of(path: &str) -> Option<&str> {
    path.split_once('/').map(|(area, _)| area)
}

fn read_text(path: &Path) -> Result<String, String> {
    if fs::metadata(path).is_ok_and(|file| file.len() > MAX_FILE_BYTES) {
        return Err(format!("a file may hold {} MB; split it up", MAX_FILE_BYTES >> 20));
    }
    let advice = "save it as UTF-8";
    match String::from_utf8(fs::read(path).map_err(|error| error.to_string())?) {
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
