//! `mud test`.

use std::fs;
use std::io::{Write, stdout};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressIterator};
use mud_core::Rules;
use mud_core::text::printable;
use mud_core::transcript::{self, Explorer, Mismatch, Mode};
use mud_script::{Loader, Source};
use similar::TextDiff;

use super::counted;
use crate::world::{PLAIN, SERVE};

const STEPS_PER_GAME: usize = 300;
/// Of what no transcript reaches.
const LISTED: usize = 30;

#[derive(clap::Args)]
pub struct Options {
    /// A .lua file or a folder
    #[arg(default_value = ".")]
    world: PathBuf,
    /// The transcripts to run [default: every .txt file in the world's tests folder]
    files: Vec<PathBuf>,
    /// Rewrite the transcripts to say what happens now
    #[arg(long)]
    update: bool,
    /// Add the commands of a hosted game: channels, mail and boards
    #[arg(long)]
    hosted: bool,
    /// Let automatic players look for faults in the world's scripts
    #[arg(long, conflicts_with_all = ["update", "files"])]
    explore: bool,
    /// How many games they play
    #[arg(long, value_name = "N", default_value_t = 200, requires = "explore")]
    games: u64,
    /// The seed of their first game
    #[arg(long, value_name = "N", default_value_t = 0, requires = "explore")]
    seed: u64,
}

pub fn test(options: &Options) -> Result<()> {
    let (source, mut loader) = (Source::read(&options.world)?, Loader::default());
    let profile = if options.hosted { SERVE } else { PLAIN };
    let mut load = || loader.load(&source, &mut profile.rules()).map(Arc::new);
    let rules = load()?;
    if options.explore {
        return explore(options, rules);
    }
    let files = match &options.files[..] {
        [] => mud_script::internal::transcripts(&options.world),
        named => named.to_vec(),
    };
    ensure!(
        !files.is_empty(),
        "there are no .txt files in the world's tests folder; record one with `mud play --transcript FILE`"
    );
    let (progress, mut texts, mut failed) = (progress(files.len() as u64), Vec::new(), 0);
    for file in files.iter().progress_with(progress.clone()) {
        let mut text = mud_script::internal::read_text(file)
            .map_err(|why| anyhow::anyhow!("cannot read {}: {why}", file.display()))?;
        let mut verdict = "ok";
        if options.update {
            let new = transcript::update(&text, || Arc::clone(&rules));
            if !new.lines().eq(text.lines()) {
                fs::write(file, if text.contains("\r\n") { new.replace('\n', "\r\n") } else { new.clone() })
                    .with_context(|| format!("cannot write {}", file.display()))?;
                (text, verdict) = (new, "updated");
            }
        }
        let report = match transcript::check(&text, || load().unwrap_or_else(|_| Arc::clone(&rules))) {
            Ok(()) => format!("{verdict} {}", file.display()),
            Err(mismatch) => {
                failed += 1;
                difference(file, &mismatch)
            }
        };
        progress.suspend(|| writeln!(stdout(), "{}", printable(&report)))?;
        texts.push(text);
    }
    ensure!(
        failed == 0,
        "{failed} of {} failed; if the new text is right, run again with --update",
        counted(files.len(), "transcript")
    );
    let unreached = transcript::unreached(&rules, texts.iter().map(String::as_str));
    let mut out = stdout().lock();
    writeln!(out, "{} passed. Not reached by any: {}.", counted(files.len(), "transcript"), unreached.len())?;
    for problem in unreached.iter().take(LISTED) {
        let origin = problem.origin.as_ref().map(ToString::to_string).unwrap_or_default();
        writeln!(out, "  {}  {}", printable(&origin), problem.message)?;
    }
    if unreached.len() > LISTED {
        writeln!(out, "  ... and {} more", unreached.len() - LISTED)?;
    }
    Ok(())
}

fn difference(file: &Path, Mismatch { line, mode, step, expected, got }: &Mismatch) -> String {
    let when = match mode {
        Mode::Straight => "",
        Mode::Reloading => " (only when the world is reloaded after each step)",
        Mode::Restarting => " (only when the game is restarted after each step)",
    };
    let diff = TextDiff::from_lines(expected, got);
    let lines: String =
        diff.iter_all_changes().map(|change| format!("  {} {change}", change.tag())).collect();
    format!("FAILED {}:{line}{when}\n    {step}\n{lines}", file.display())
}

fn explore(options: &Options, rules: Arc<Rules>) -> Result<()> {
    let (mut explorer, progress, mut faults) = (Explorer::new(rules), progress(options.games), 0);
    for game in (0..options.games).progress_with(progress.clone()) {
        for finding in explorer.play(options.seed.wrapping_add(game), STEPS_PER_GAME) {
            faults += 1;
            let title = finding.fault.to_string().replace('\n', " ");
            progress.suspend(|| {
                writeln!(stdout(), "{}", printable(&format!("# {title}\n{}", finding.transcript)))
            })?;
        }
    }
    ensure!(faults == 0, "found {}", counted(faults, "fault"));
    let games = counted(options.games as usize, "game");
    Ok(writeln!(stdout(), "No faults in {games} of {STEPS_PER_GAME} steps.")?)
}

/// It is drawn only on a terminal.
fn progress(length: u64) -> ProgressBar {
    ProgressBar::new(length).with_finish(ProgressFinish::AndClear)
}
