//! `mud test`.

use std::fs;
use std::io::{Write, stdout};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressIterator};
use mud_core::text::printable;
use mud_core::transcript::{self, Ending, Explorer, Mismatch, Mode};
use mud_core::{Problem, Rules};
use mud_script::{Loader, Source};
use similar::TextDiff;

use super::counted;
use crate::world::{PLAIN, SERVE};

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
    /// Let an automatic player look for faults and endings
    #[arg(long, conflicts_with_all = ["update", "files"])]
    explore: bool,
    /// How many games it plays
    #[arg(long, value_name = "N", default_value_t = 200, requires = "explore")]
    games: u64,
    /// The seed of its choices, and of the dice
    #[arg(long, value_name = "N", default_value_t = 0, requires = "explore")]
    seed: u64,
    /// Write the shortest transcript of each ending that it finds into this folder
    #[arg(long, value_name = "FOLDER", requires = "explore")]
    endings: Option<PathBuf>,
}

pub fn test(options: &Options) -> Result<()> {
    let (source, mut loader) = (Source::read(&options.world)?, Loader::default());
    let profile = if options.hosted { SERVE } else { PLAIN };
    let mut load = || loader.load(&source, &mut profile.rules()).map(Arc::new);
    let rules = load()?;
    if options.explore {
        return explore(options, &source, rules);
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
    writeln!(
        stdout(),
        "{} passed. Not reached by any: {}.",
        counted(files.len(), "transcript"),
        unreached.len()
    )?;
    list(&unreached)
}

fn list(unreached: &[Problem]) -> Result<()> {
    let mut out = stdout().lock();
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

fn explore(options: &Options, source: &Source, rules: Arc<Rules>) -> Result<()> {
    let (mut explorer, progress, mut faults) =
        (Explorer::new(rules, options.seed)?, progress(options.games), 0);
    source.scripts().for_each(|script| explorer.read(script));
    for _ in (0..options.games).progress_with(progress.clone()) {
        for finding in explorer.play() {
            faults += 1;
            let title = finding.fault.to_string().replace('\n', " ");
            progress.suspend(|| {
                writeln!(stdout(), "{}", printable(&format!("# {title}\n{}", finding.transcript)))
            })?;
        }
    }
    for ending in explorer.endings() {
        let title =
            format!("Ending in {}: {}", counted(ending.steps, "step"), ending.words.replace('\n', " "));
        writeln!(stdout(), "{}", printable(&title))?;
        if let Some(folder) = &options.endings {
            writeln!(stdout(), "  written to {}", write_ending(folder, &ending)?.display())?;
        }
    }
    let ((reached, rooms), unreached) = (explorer.rooms(), explorer.unreached());
    writeln!(stdout(), "Reached {reached} of {}. Not reached: {}.", counted(rooms, "room"), unreached.len())?;
    list(&unreached)?;
    ensure!(faults == 0, "found {}", counted(faults, "fault"));
    let games = counted(options.games as usize, "game");
    Ok(writeln!(stdout(), "No faults in {games}, of {} in all.", counted(explorer.steps() as usize, "step"))?)
}

/// Names the file after the ending's words, and writes over none that says something else.
fn write_ending(folder: &Path, ending: &Ending) -> Result<PathBuf> {
    let words = ending.words.to_lowercase();
    let words = words.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let name: String =
        ["ending"].into_iter().chain(words).collect::<Vec<_>>().join("-").chars().take(60).collect();
    let mut paths =
        (1..).map(|n| folder.join(if n == 1 { format!("{name}.txt") } else { format!("{name}-{n}.txt") }));
    let is_free = |path: &PathBuf| {
        !path.exists() || fs::read(path).is_ok_and(|old| old == ending.transcript.as_bytes())
    };
    let path = paths.find(is_free).unwrap_or_default();
    fs::create_dir_all(folder)
        .and_then(|()| fs::write(&path, &ending.transcript))
        .with_context(|| format!("cannot write {}", path.display()))?;
    Ok(path)
}

/// It is drawn only on a terminal.
fn progress(length: u64) -> ProgressBar {
    ProgressBar::new(length).with_finish(ProgressFinish::AndClear)
}
