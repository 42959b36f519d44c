//! `mud import`: the areas of CircleMUD, tbaMUD, Merc and ROM, as an ordinary world.
//!
//! `read` turns each dialect into the one `model`, and `convert` turns that into files.

mod convert;
mod data;
mod model;
mod read;
mod report;
mod text;

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use encoding_rs::Encoding;

use crate::host::note;
use crate::tools::{GITIGNORE, counted};
use report::Report;

const REPORT_FILE: &str = "import-report.txt";
/// The rest are only in that file.
const WARNINGS_SHOWN: usize = 10;

/// What to import, and where to.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct ImportOptions {
    /// A lib/world folder or any file of one zone; or a .are file, or a folder of them
    pub source: PathBuf,
    /// The new world's folder, which must be empty or not exist yet
    pub dest: PathBuf,
    /// The room where players begin [default: 3001, or else the first with a way out]
    #[arg(long, value_name = "VNUM")]
    pub start: Option<i64>,
    /// What the files are written in, such as windows-1252, koi8-r or gbk [default: utf-8]
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<String>,
}

/// Converts area files to a new world, and prints a summary.
pub fn import(options: &ImportOptions) -> Result<()> {
    let ImportOptions { source, dest, start, encoding } = options;
    let label = encoding.as_deref().unwrap_or("utf-8");
    let encoding = Encoding::for_label_no_replacement(label.as_bytes())
        .with_context(|| format!("there is no encoding \"{label}\"; try windows-1252, koi8-r or gbk"))?;
    let is_free = match fs::read_dir(dest) {
        Ok(mut entries) => entries.next().is_none(),
        Err(error) => error.kind() == ErrorKind::NotFound && !dest.is_symlink(),
    };
    ensure!(is_free, "{} already exists; choose a new folder", dest.display());

    let mut report = Report::default();
    let areas = read::read(source, encoding, &mut report)?;
    report.count(&areas);
    let full = std::path::absolute(dest)?;
    let name = full.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut files = convert::convert(areas, &name, *start, &mut report)?;
    let warnings = Vec::from_iter(report.warnings.iter().map(|warning| format!("warning: {warning}\n")));
    files.push((REPORT_FILE.into(), format!("{report}\n{}", warnings.concat())));
    files.push((".gitignore".into(), GITIGNORE.into()));
    // A link to an empty folder stays a link.
    let full = dest.canonicalize().unwrap_or(full);
    write(&full, &files, &notices(source)).with_context(|| format!("cannot write {}", dest.display()))?;

    warnings.iter().take(WARNINGS_SHOWN).for_each(|warning| note(warning.trim_end()));
    let mut out = std::io::stdout().lock();
    write!(out, "{report}")?;
    if !warnings.is_empty() {
        writeln!(out, "{}: see {}.", counted(warnings.len(), "warning"), dest.join(REPORT_FILE).display())?;
    }
    Ok(writeln!(out, "Made a world in {0}. Try `mud play {0}`.", dest.display())?)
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
