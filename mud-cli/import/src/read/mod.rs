//! Recognises a source, and reads its areas.

mod circle;
mod files;
mod merc;
mod placeholders;
mod records;
mod scanner;
mod tables;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use encoding_rs::Encoding;

use super::model::Area;
use super::report::Report;
use files::{Files, extension};

/// The most unreadable files that one error lists.
const MAX_LISTED: usize = 20;

pub fn read(source: &Path, encoding: &'static Encoding, report: &mut Report) -> Result<Vec<Area>> {
    let files = Files { source, encoding };
    let is_zone = |path: &PathBuf| circle::KINDS.contains(&&*extension(path));
    ensure!(source.exists(), "cannot read {}: there is no such file or folder", source.display());
    if !source.is_dir() {
        return match is_zone(&source.into()) {
            true => circle::read_zone(&files, report),
            false => merc::read(&files, vec![source.into()], report),
        };
    }
    let (zones, others): (Vec<_>, Vec<_>) = files::walk(source)?.into_iter().partition(is_zone);
    let areas = Vec::from_iter(others.into_iter().filter(|path| extension(path) == "are"));
    let zone = zones.iter().find(|path| extension(path) == "wld");
    match (zone.or(zones.first().filter(|_| areas.is_empty())), areas.first()) {
        (Some(zone), Some(area)) => bail!(
            "{} holds both CircleMUD zones ({}) and Merc or ROM areas ({}); import one sort at a time",
            source.display(),
            files.name(zone),
            files.name(area)
        ),
        (Some(_), None) => circle::read_world(&files, zones, report),
        (None, Some(_)) => merc::read(&files, files.listed(areas, "area.lst", report)?, report),
        (None, None) => bail!(
            "{} holds no areas; expected .wld, .mob, .obj and .zon files, or .are files",
            source.display()
        ),
    }
}

/// Reads every file even if some fail, so that one run names them all.
fn each(paths: &[PathBuf], mut read: impl FnMut(&Path) -> Result<()>) -> Result<()> {
    let failures =
        Vec::from_iter(paths.iter().filter_map(|path| read(path).err()).map(|error| format!("{error:#}")));
    match &failures[..] {
        [] => Ok(()),
        [only] => bail!("{only}"),
        all => bail!(
            "{} files cannot be read:\n{}{}",
            all.len(),
            all[..all.len().min(MAX_LISTED)].join("\n"),
            if all.len() > MAX_LISTED { "\n..." } else { "" }
        ),
    }
}

/// A file's name as the id of an area, unlike that of any of the others.
fn area_id(name: &str, others: &[Area]) -> String {
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let base = match Vec::from_iter(words).join("_") {
        number if !number.starts_with(char::is_alphabetic) => format!("zone{number}"),
        name => name,
    };
    let numbered = (2..).map(|number| format!("{base}_{number}"));
    let mut ids = std::iter::once(base.clone()).chain(numbered);
    ids.find(|id| others.iter().all(|other| other.id != *id)).unwrap_or_default()
}
