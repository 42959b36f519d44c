//! Finds the files of a source, and turns their bytes into lines of text.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::Encoding;
use foldhash::HashSet;
use walkdir::WalkDir;

use crate::report::Report;

const MAX_FILE_BYTES: u64 = 64 << 20;
/// Enough to reach `lib/world/wld` from the folder above a server's own.
const MAX_DEPTH: usize = 5;

pub struct Files<'a> {
    pub source: &'a Path,
    pub encoding: &'static Encoding,
}

pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The files under a folder, but for hidden ones.
pub fn walk(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = WalkDir::new(folder).max_depth(MAX_DEPTH).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in entries.filter_entry(|entry| entry.depth() == 0 || !file_name(entry.path()).starts_with('.'))
    {
        let path = entry.with_context(|| format!("cannot read {}", folder.display()))?.into_path();
        files.extend(Some(path).filter(|path| path.is_file()));
    }
    Ok(files)
}

/// What a folder holds under this name, whatever its case.
pub fn inside(folder: &Path, name: &str) -> Option<PathBuf> {
    let exact = Some(folder.join(name)).filter(|path| path.exists());
    let mut entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    exact.or_else(|| entries.find(|path| file_name(path) == name))
}

impl Files<'_> {
    /// How messages name a file: from the source down.
    pub fn name(&self, path: &Path) -> Arc<str> {
        let within = path.strip_prefix(self.source).ok().filter(|within| !within.as_os_str().is_empty());
        within.or(path.file_name().map(Path::new)).unwrap_or(path).to_string_lossy().into()
    }

    /// Its text, with `\n` for every kind of line end, and no control characters but tabs and escapes.
    pub fn text(&self, path: &Path) -> Result<String> {
        let name = self.name(path);
        let size = fs::metadata(path).with_context(|| format!("cannot read {name}"))?.len();
        ensure!(size <= MAX_FILE_BYTES, "{name}: a file may hold {} MiB", MAX_FILE_BYTES >> 20);
        let bytes = fs::read(path).with_context(|| format!("cannot read {name}"))?;
        let (text, encoding, is_faulty) = self.encoding.decode(&bytes);
        let text = tidy(&text);
        if is_faulty {
            let line = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default().split('\n').count();
            bail!(
                "{name}:{line}: this is not {} text; pass --encoding with the one that it is in, such as \
                 windows-1252, koi8-r or gbk",
                encoding.name()
            );
        }
        Ok(text)
    }

    /// Where a folder has a list of what its server loads, keeps those files, in that order.
    pub fn listed(&self, paths: Vec<PathBuf>, list: &str, report: &mut Report) -> Result<Vec<PathBuf>> {
        let mut folders = BTreeMap::<PathBuf, Vec<PathBuf>>::new();
        for path in paths {
            folders.entry(path.parent().unwrap_or(&path).into()).or_default().push(path);
        }
        let mut chosen = Vec::new();
        for (folder, mut paths) in folders {
            let Some(list) = inside(&folder, list) else {
                chosen.append(&mut paths);
                continue;
            };
            let (text, list) = (self.text(&list)?, self.name(&list));
            let by_name = BTreeMap::from_iter(paths.iter().rev().map(|path| (file_name(path), path)));
            let first = chosen.len();
            for name in names_in(&text) {
                match by_name.get(&name).map(|&path| path.clone()).or_else(|| inside(&folder, &name)) {
                    Some(path) => chosen.push(path),
                    None => report.warn(&list, format!("{name} is listed, but there is no such file")),
                }
            }
            let listed = HashSet::from_iter(&chosen[first..]);
            paths.retain(|path| !listed.contains(path));
            // Servers keep many files that hold only an end marker.
            for path in paths.iter().filter(|path| fs::metadata(path).is_ok_and(|file| file.len() > 40)) {
                report.warn(&self.name(path), format!("left out, since {list} does not list it"));
            }
        }
        Ok(chosen)
    }
}

/// The files that a list names in its own folder, each once. Another folder's are read by its own list, or else all of them.
fn names_in(list: &str) -> impl Iterator<Item = String> {
    let written = list.lines().filter_map(|line| line.split_whitespace().next());
    let own = written
        .take_while(|name| !name.starts_with('$'))
        .filter(|name| !name.trim_start_matches("./").contains('/'));
    let mut seen = HashSet::default();
    own.map(|name| file_name(Path::new(name)))
        .filter(move |name| !name.starts_with(['*', '#']) && seen.insert(name.clone()))
}

fn tidy(text: &str) -> String {
    let is_stray = |c: char| c.is_control() && !matches!(c, '\n' | '\r' | '\t' | '\x1b');
    // Text that has been through a web page has no-break spaces.
    let text = text.replace(is_stray, "").replace('\u{a0}', " ");
    if !text.contains('\r') {
        return text;
    }
    // Beside a line feed, on either side, a carriage return is part of the same line end.
    if text.contains('\n') {
        Vec::from_iter(text.split('\n').map(|line| line.trim_matches('\r'))).join("\n").replace('\r', "\n")
    } else {
        text.replace('\r', "\n")
    }
}
