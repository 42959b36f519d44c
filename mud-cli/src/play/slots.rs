//! Named saves. Each is a save file of its own, beside the game's.

use std::path::{Path, PathBuf};

use mud_core::save::{SaveFile, Snapshot};
use mud_core::text::fold;

/// The key of a message, and its `{text}`.
pub type Reply = (&'static str, String);

pub const FAILED: &str = "save.failed";

pub fn save(game: Option<&Path>, name: &str, snapshot: &Snapshot) -> Result<(), Reply> {
    SaveFile::write(&path(game, name)?, snapshot).map_err(failed)
}

pub fn restore(game: Option<&Path>, name: &str) -> Result<Snapshot, Reply> {
    let path = path(game, name)?;
    if path.exists() {
        return SaveFile::read(&path).map(|saved| saved.snapshot).map_err(failed);
    }
    match game.map(names).unwrap_or_default() {
        others if others.is_empty() => Err(("restore.unknown", name.into())),
        others => Err(("restore.others", others.join(", "))),
    }
}

pub fn failed(error: impl std::fmt::Display) -> Reply {
    (FAILED, format!("{error:#}"))
}

/// `play.save` has `play.save.NAME.save`.
fn path(game: Option<&Path>, name: &str) -> Result<PathBuf, Reply> {
    let (game, name) = (game.ok_or(("save.off", String::new()))?, fold(name));
    if name.chars().count() > 40 || !name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)) {
        return Err(("save.bad_name", String::new()));
    }
    Ok(game.with_added_extension(format!("{name}.save")))
}

fn names(game: &Path) -> Vec<String> {
    let prefix = format!("{}.", game.file_name().unwrap_or_default().to_string_lossy());
    let files = std::path::absolute(game).and_then(|game| game.parent().unwrap_or(&game).read_dir());
    let name = |file: std::fs::DirEntry| {
        Some(file.file_name().to_str()?.strip_prefix(&prefix)?.strip_suffix(".save")?.to_owned())
    };
    let mut names: Vec<_> = files.into_iter().flatten().flatten().filter_map(name).collect();
    names.sort();
    names
}
