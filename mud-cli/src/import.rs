//! `mud import`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;

use crate::log::inform;
use crate::tools::counted;
use crate::world::{PLAY, SERVE};

/// The rest are only in the report's file.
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
    let ImportOptions { source, dest, start, encoding } = options.clone();
    let options = mud_import::Options { source, dest, start, encoding };
    let report = mud_import::import(&options, vec![PLAY.rules(), SERVE.rules()])?;
    report.warnings.iter().take(WARNINGS_SHOWN).for_each(|warning| inform(&format!("warning: {warning}")));
    let mut out = std::io::stdout().lock();
    write!(out, "{report}")?;
    if !report.warnings.is_empty() {
        let file = options.dest.join(mud_import::REPORT_FILE);
        writeln!(out, "{}: see {}.", counted(report.warnings.len(), "warning"), file.display())?;
    }
    Ok(writeln!(out, "Made a world in {0}. Try `mud play {0}`.", options.dest.display())?)
}
