//! Tests written as what players type and read.
//!
//! ```text
//! # A comment. Lines that start with @ drive the game.
//! @seed 7
//! @connect Alice
//! The Quay
//! Exits: east
//! @connect Bob
//! [Alice] Bob has entered the game.
//! ...
//! Bob> say hello
//! [Alice] Bob says, "hello"
//! You say, "hello"
//! @wait 10m
//! @disconnect Bob
//! ```
//!
//! `Name> line` is typed by that player, and `> line` by whoever typed or connected last. What that player reads
//! follows as it is; what others read has their name in brackets, and the log has `[log]`. A line of `...` stands
//! for any number of lines, and `...` within a line for any text.

mod coverage;
mod explore;
mod run;

use std::fmt;
use std::sync::Arc;

pub use explore::{Ending, Explorer, Finding};

use crate::game::check_name;
use crate::{Problem, Rules};
use coverage::Coverage;
use run::{MISWRITTEN, Run};

/// What is done to the game after each step. None of them may change what players read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Nothing.
    Straight,
    /// The rules are loaded afresh.
    Reloading,
    /// The game is started again from the changes that it has saved.
    Restarting,
}

/// Where a game first departed from its transcript.
#[derive(Clone, PartialEq, thiserror::Error)]
#[error("line {line} ({mode:?}): {step}\n--- expected\n{expected}--- got\n{got}")]
pub struct Mismatch {
    /// The line of the step, from 1.
    pub line: usize,
    /// The run that failed.
    pub mode: Mode,
    /// The step as written.
    pub step: String,
    /// What the transcript has after it.
    pub expected: String,
    /// What happened.
    pub got: String,
}

impl fmt::Debug for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

/// Runs a transcript in each [`Mode`]. `load` is called for every start and reload.
pub fn check<R: Into<Arc<Rules>>>(
    transcript: &str,
    mut load: impl FnMut() -> R,
) -> Result<(), Box<Mismatch>> {
    let steps = steps(transcript);
    let mut straight = Vec::<String>::new();
    for mode in [Mode::Straight, Mode::Reloading, Mode::Restarting] {
        let mut run = Run::default();
        for (index, step) in steps.iter().enumerate() {
            let got = run.step(step.text, mode, &mut || load().into());
            // Wildcards could hide a difference, so the later runs must match the first exactly.
            let first = straight.get(index);
            if !first.map_or_else(|| step.allows(&got) && !got.starts_with(MISWRITTEN), |first| *first == got)
            {
                let written = || step.expected.iter().map(|(_, line)| format!("{line}\n")).collect();
                let expected = first.cloned().unwrap_or_else(written);
                return Err(Mismatch { line: step.line, mode, step: step.text.into(), expected, got }.into());
            }
            if mode == Mode::Straight {
                straight.push(got);
            }
        }
    }
    Ok(())
}

/// The transcript as it should be now. Comments stay, and so does the text after each step that still fits.
pub fn update<R: Into<Arc<Rules>>>(transcript: &str, mut load: impl FnMut() -> R) -> String {
    let mut lines: Vec<_> = lines_of(transcript).map(|line| format!("{line}\n")).collect();
    let mut run = Run::default();
    for step in steps(transcript) {
        let got = run.step(step.text, Mode::Straight, &mut || load().into());
        if !step.allows(&got) && !got.starts_with(MISWRITTEN) {
            step.expected.iter().for_each(|&(line, _)| lines[line - 1].clear());
            lines[step.line - 1] = format!("{}\n{got}", step.text);
        }
    }
    lines.concat()
}

/// The rooms, commands and hooks that none of the transcripts reaches, as warnings in the order of their lines.
pub fn unreached<'a>(rules: &Arc<Rules>, transcripts: impl IntoIterator<Item = &'a str>) -> Vec<Problem> {
    let mut coverage = Coverage::default();
    for transcript in transcripts {
        let mut run = Run::default();
        run.is_probed = true;
        for step in steps(transcript) {
            run.step(step.text, Mode::Straight, &mut || Arc::clone(rules));
        }
        run.probe().map(|probe| coverage.add(probe));
    }
    coverage.unreached(rules)
}

#[derive(Default)]
struct Step<'a> {
    line: usize,
    text: &'a str,
    /// Each with its number.
    expected: Vec<(usize, &'a str)>,
}

impl Step<'_> {
    fn allows(&self, got: &str) -> bool {
        let got: Vec<_> = got.lines().collect();
        // Whether the expected lines so far can account for the first n that came, for each n.
        let mut reached: Vec<_> = (0..=got.len()).map(|count| count == 0).collect();
        for &(_, line) in &self.expected {
            let first = reached.iter().position(|&reached| reached);
            let next = |count: usize| match line {
                "..." => first.is_some_and(|first| first <= count),
                _ => count > 0 && reached[count - 1] && fits(line, got[count - 1]),
            };
            reached = (0..=got.len()).map(next).collect();
        }
        reached[got.len()]
    }
}

fn fits(expected: &str, got: &str) -> bool {
    let Some((start, rest)) = expected.split_once("...") else { return expected == got };
    let (middle, end) = rest.rsplit_once("...").unwrap_or(("", rest));
    let inner = got.strip_prefix(start).and_then(|got| got.strip_suffix(end));
    inner
        .and_then(|inner| middle.split("...").try_fold(inner, |left, part| Some(left.split_once(part)?.1)))
        .is_some()
}

fn typed(line: &str) -> Option<(&str, &str)> {
    let (name, text) = line.split_once('>')?;
    (name.is_empty() || check_name(name).is_ok()).then(|| (name, text.strip_prefix(' ').unwrap_or(text)))
}

/// A carriage return alone ends a line too, as in a world's files.
fn lines_of(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}

fn steps(transcript: &str) -> Vec<Step<'_>> {
    let mut steps = Vec::<Step<'_>>::new();
    for (line, text) in (1..).zip(lines_of(transcript.trim_start_matches('\u{feff}')).map(str::trim_end)) {
        match steps.last_mut() {
            _ if text.is_empty() || text.starts_with('#') => {}
            Some(step) if !text.starts_with('@') && typed(text).is_none() => step.expected.push((line, text)),
            _ => steps.push(Step { line, text, ..Step::default() }),
        }
    }
    // One that does nothing must not pass.
    steps.extend(steps.is_empty().then(|| Step { line: 1, ..Step::default() }));
    steps
}
