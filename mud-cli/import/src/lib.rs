//! Converts the areas of CircleMUD, tbaMUD, Merc and ROM to an ordinary mud world.
//!
//! ```no_run
//! let options = mud_import::Options { source: "lib/world".into(), dest: "realm".into(), ..Default::default() };
//! let report = mud_import::import(&options, vec![mud_core::Rules::builder()])?;
//! println!("{report}");
//! # Ok::<(), mud_import::Error>(())
//! ```

// `read` turns each dialect into the one `model`, and `convert` turns that into files.
mod convert;
mod data;
mod model;
mod read;
mod report;
mod text;

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use mud_core::RulesBuilder;

pub use report::Report;

/// The file in the new world that holds the report and all its warnings.
pub const REPORT_FILE: &str = "import-report.txt";

/// What to import, and where to.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// A `lib/world` folder or any file of one zone; or a `.are` file, or a folder of them.
    pub source: PathBuf,
    /// The new world's folder, which must be empty or not exist yet.
    pub dest: PathBuf,
    /// The room where players begin, if not 3001 or the first with a way out.
    pub start: Option<i64>,
    /// What the files are written in, if not UTF-8.
    pub encoding: Option<String>,
}

/// Why nothing was written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The encoding is not known.
    #[error("there is no encoding \"{0}\"; try windows-1252, koi8-r or gbk")]
    Encoding(String),
    /// The new world's folder is not empty.
    #[error("{} already exists; choose a new folder", .0.display())]
    Exists(PathBuf),
    /// The areas cannot be read or converted. It names the file and the line.
    #[error(transparent)]
    Areas(#[from] anyhow::Error),
    /// The new world's folder cannot be written.
    #[error("cannot write {}", .0.display())]
    Write(PathBuf, #[source] std::io::Error),
}

/// Converts area files to a new world. `hosts` are the rules that it will be loaded on top of, so that none of its
/// socials or helps takes the place of their commands.
pub fn import(options: &Options, hosts: Vec<RulesBuilder>) -> Result<Report, Error> {
    let Options { source, dest, start, encoding } = options;
    let label = encoding.as_deref().unwrap_or("utf-8");
    let encoding =
        Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| Error::Encoding(label.into()))?;
    let is_free = match fs::read_dir(dest) {
        Ok(mut entries) => entries.next().is_none(),
        Err(error) => error.kind() == ErrorKind::NotFound && !dest.is_symlink(),
    };
    if !is_free {
        return Err(Error::Exists(dest.clone()));
    }

    let mut report = Report::default();
    let areas = read::read(source, encoding, &mut report)?;
    report.count(&areas);
    let cannot_write = |error| Error::Write(dest.clone(), error);
    let full = std::path::absolute(dest).map_err(cannot_write)?;
    let name = full.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut files = convert::convert(areas, &name, *start, hosts, &mut report)?;
    let warnings = Vec::from_iter(report.warnings.iter().map(|warning| format!("warning: {warning}\n")));
    files.push((REPORT_FILE.into(), format!("{report}\n{}", warnings.concat())));
    files.push((".gitignore".into(), "*.save\n*.save-*\n*.save.*\n".into()));
    // A link to an empty folder stays a link.
    let full = dest.canonicalize().unwrap_or(full);
    write(&full, &files, &notices(source)).map_err(cannot_write)?;
    Ok(report)
}

/// "1 room", "2 rooms".
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The files of credits and terms at the top of the source, which licences ask to stay with the areas.
fn notices(source: &Path) -> Vec<PathBuf> {
    let is_notice = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        ["readme", "licen", "credit", "copying"].iter().any(|word| name.contains(word))
            && path.is_file()
            && !mud_script::internal::is_world_file(path)
            && !name.ends_with(".are")
    };
    fs::read_dir(source).into_iter().flatten().flatten().map(|entry| entry.path()).filter(is_notice).collect()
}

/// Writes beside the folder and then renames, which fails if anything has been put there since.
fn write(dest: &Path, files: &[(String, String)], notices: &[PathBuf]) -> std::io::Result<()> {
    let parent = dest.parent().unwrap_or(dest);
    fs::create_dir_all(parent)?;
    let scratch = tempfile::Builder::new().prefix(".importing").tempdir_in(parent)?;
    // A folder of its own has the usual permissions, which a temporary one lacks.
    let world = scratch.path().join("world");
    for (name, text) in files {
        let path = world.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&world))?;
        fs::write(path, text)?;
    }
    for notice in notices {
        fs::create_dir_all(world.join("notices"))?;
        fs::write(world.join("notices").join(notice.file_name().unwrap_or_default()), fs::read(notice)?)?;
    }
    fs::rename(world, dest)
}
