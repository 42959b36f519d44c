//! `mud check`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use mud_core::internal::{count_with, counts};
use mud_core::save::SaveFile;
use mud_core::{Problem, Rules, Severity};
use mud_script::Source;
use serde_json::json;

use super::counted;
use crate::world::SERVE;

#[derive(clap::Args)]
pub struct Options {
    /// A .lua file or a folder
    #[arg(default_value = ".")]
    world: PathBuf,
    /// Also say what in this save the world no longer defines
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Print JSON, for an editor or a script
    #[arg(long)]
    json: bool,
}

pub fn check(options: &Options) -> Result<()> {
    let (mut problems, rules) = match Source::read(&options.world) {
        Ok(source) => {
            let report = mud_script::check(&source, &mut SERVE.rules());
            let mut problems = Vec::from_iter(report.problems.iter().cloned());
            let wrong = mud_server::check_settings(&source).err().unwrap_or_default();
            let is_new = |new: &&Problem| report.problems.iter().all(|old| old.message != new.message);
            problems.extend(wrong.iter().filter(is_new).cloned());
            (problems, report.rules)
        }
        Err(problems) => (problems.iter().cloned().collect(), None),
    };
    if let Some((save, rules)) = options.save.as_ref().zip(rules.as_ref()) {
        problems.extend(orphans(save, rules)?);
    }
    let (counts, shops) = rules.map(|rules| (counts(&rules), count_with(&rules, "shop"))).unwrap_or_default();
    let errors = problems.iter().filter(|problem| problem.severity == Severity::Error).count();
    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    if options.json {
        let mut all_counts = json!(counts);
        all_counts["shops"] = shops.into();
        let entry = |Problem { origin, severity, message, .. }: &Problem| {
            let (file, line) = origin.as_ref().map(|origin| (origin.file.as_str(), origin.line)).unzip();
            json!({ "file": file, "line": line, "severity": severity, "message": message })
        };
        let problems = Vec::from_iter(problems.iter().map(entry));
        writeln!(out, "{}", json!({ "counts": all_counts, "problems": problems }))?;
    } else {
        problems.iter().try_for_each(|problem| writeln!(out, "{problem}\n"))?;
        let sizes =
            [(counts.rooms, "room"), (counts.exits, "exit"), (counts.npcs, "NPC"), (counts.items, "item")];
        let sizes = sizes.map(|(count, noun)| counted(count, noun)).join(", ");
        let warnings = problems.len() - errors;
        writeln!(out, "{sizes}; {}, {}.", counted(errors, "error"), counted(warnings, "warning"))?;
    }
    out.flush()?;
    ensure!(errors == 0, "the world has {}", counted(errors, "error"));
    Ok(())
}

fn orphans(save: &Path, rules: &Rules) -> Result<Vec<Problem>> {
    let warn = |(id, count)| {
        let message = format!(
            "the save has {} of \"{id}\", which is no longer defined; they would lie dormant. If you renamed it, add \
             renamed_from = \"{id}\"",
            counted(count, "instance")
        );
        Problem::new(message, None).warning()
    };
    Ok(SaveFile::read(save)?.snapshot.orphans(rules).into_iter().map(warn).collect())
}
