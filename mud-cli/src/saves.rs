//! `mud backup`, `mud restore` and `mud salvage`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use mud_core::save::{Loss, SaveFile};
use mud_core::text::printable;

use crate::log::inform;
use crate::world::SERVE;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Copy a save, even while its game runs
    #[command(after_help = "Example:\n  mud backup cottage monday.save")]
    Backup {
        /// The save, or a world to copy the hosted save of
        save: PathBuf,
        /// The copy, which must not exist yet
        to: PathBuf,
    },
    /// Put a backup in place of a save, and keep that save beside it
    #[command(after_help = "Example:\n  mud restore monday.save cottage")]
    Restore {
        /// The backup, which is left as it is
        backup: PathBuf,
        /// The save, or a world to restore the hosted save of
        save: PathBuf,
    },
    /// Write out all that a damaged save still holds, and say what was lost
    #[command(after_help = "Example:\n  mud salvage cottage mended.save\n  mud restore mended.save cottage")]
    Salvage {
        /// The save, or a world to salvage the hosted save of; it is left as it is
        save: PathBuf,
        /// The new save, which must not exist yet
        to: PathBuf,
    },
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Backup { save, to } => backup(save_of(save), to),
            Self::Restore { backup, save } => restore(backup, save_of(save)),
            Self::Salvage { save, to } => salvage(save_of(save), to),
        }
    }
}

fn save_of(path: PathBuf) -> PathBuf {
    if path.is_dir() || mud_script::internal::is_world_file(&path) { SERVE.save_of(&path) } else { path }
}

fn backup(save: PathBuf, to: PathBuf) -> Result<()> {
    SaveFile::backup(&save, &to)?;
    inform(&format!("Copied {} to {}.", save.display(), to.display()));
    Ok(())
}

fn restore(backup: PathBuf, save: PathBuf) -> Result<()> {
    ensure!(!backup.is_dir(), "{} is a folder; name the backup first, and then the save", backup.display());
    let aside = mud_host::restore(&backup, &save)?;
    inform(&format!("Restored {} from {}.", save.display(), backup.display()));
    aside.inspect(|aside| inform(&format!("What was there is now {}.", aside.display())));
    Ok(())
}

fn salvage(save: PathBuf, to: PathBuf) -> Result<()> {
    let report = SaveFile::salvage(&save, &to)?;
    let mut out = std::io::stdout().lock();
    writeln!(out, "Wrote {}. Entities: {}. Accounts: {}.", to.display(), report.entities, report.host_rows)?;
    if report.mended > 0 {
        writeln!(out, "Rows with one wrong bit, now mended: {}.", report.mended)?;
    }
    writeln!(out, "{}", if report.lost.is_empty() { "Nothing was lost." } else { "What was lost:" })?;
    for loss in report.lost {
        let sentence = match loss {
            Loss::Game(sentence) => sentence,
            Loss::HostRows(count) => format!("Accounts: {count}. `mud account` can make them again."),
            Loss::Namesakes(names) => format!("The characters of these accounts, if they had any: {names}."),
        };
        writeln!(out, "- {}", printable(&sentence))?;
    }
    Ok(())
}
