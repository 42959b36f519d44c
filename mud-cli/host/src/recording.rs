//! A recording is JSON, one value a line: the start, then each step with a digest of its output.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, bail};
use mud_core::save::Snapshot;
use mud_core::script::Watchdog;
use mud_core::{Engine, Entity, Output};
use mud_script::Source;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::step::is_default;
use crate::{Options, Sink, Step, WorldFiles};

const FORMAT: u32 = 1;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
const SIGNATURE: &[u8] = b"{\"mud_recording\":";

#[derive(Serialize, Deserialize)]
struct Start<'a> {
    mud_recording: u32,
    #[serde(rename = "purpose")]
    profile: Cow<'a, str>,
    source: Cow<'a, Source>,
    /// The dice are in here too.
    snapshot: Cow<'a, Snapshot>,
}

#[derive(Serialize, Deserialize)]
pub struct Entry<'a> {
    pub step: Step<'a>,
    /// The player whom it connected.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub player: Option<Entity>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub digest: u32,
    /// The questions to the watchdog, counted from the start, at which it stopped a script.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stopped: Vec<u64>,
}

/// Passes on the engine's output, and returns the digest of what players read.
pub fn drain(engine: &mut Engine, sink: &mut impl Sink) -> u32 {
    let digest = engine.output().fold(0, |digest, output| {
        sink.send(output);
        match output {
            Output::Text { text, .. } => xxh3_64_with_seed(text.as_str().as_bytes(), digest),
            Output::Frame { id, json, .. } => xxh3_64_with_seed(json.as_bytes(), digest ^ u64::from(id)),
            _ => digest,
        }
    });
    digest as u32
}

/// Stands in for the watchdog, which is the one thing in a game that looks at real time.
/// With a watchdog it lists when that fires; without, it fires when the list says.
pub struct RecordedWatchdog {
    watchdog: Option<Box<dyn Watchdog>>,
    asked: u64,
    stopped: Arc<Mutex<Vec<u64>>>,
}

impl RecordedWatchdog {
    /// Returns a function that swaps the list for another.
    pub fn install(
        engine: &mut Engine,
        watchdog: Option<Box<dyn Watchdog>>,
    ) -> impl Fn(Vec<u64>) -> Vec<u64> + Send + use<> {
        let stopped = Arc::default();
        engine.set_watchdog(Some(Box::new(Self { watchdog, asked: 0, stopped: Arc::clone(&stopped) })));
        move |stops| std::mem::replace(&mut stopped.lock().unwrap_or_else(PoisonError::into_inner), stops)
    }
}

impl Watchdog for RecordedWatchdog {
    fn expired(&mut self, first: bool) -> bool {
        self.asked += 1;
        let mut stopped = self.stopped.lock().unwrap_or_else(PoisonError::into_inner);
        if self.watchdog.as_mut().is_some_and(|watchdog| watchdog.expired(first)) {
            stopped.push(self.asked);
        }
        stopped.contains(&self.asked)
    }
}

pub struct Recorder {
    path: PathBuf,
    options: Options,
    /// `None` once it has failed.
    file: Option<BufWriter<File>>,
    swap_stops: Box<dyn Fn(Vec<u64>) -> Vec<u64> + Send>,
}

impl Recorder {
    pub fn create(
        path: &Path,
        options: &Options,
        files: &WorldFiles,
        snapshot: &Snapshot,
        engine: &mut Engine,
    ) -> Result<Self> {
        let mut how = File::options();
        // It holds all that players say to each other.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut how, 0o600);
        let file = how
            .write(true)
            .create_new(true)
            .open(path)
            .with_context(|| format!("cannot start a new recording at {}", path.display()))?;
        let swap_stops = Box::new(RecordedWatchdog::install(engine, engine.world().rules().watchdog()));
        let mut recorder = Self {
            path: path.into(),
            options: options.clone(),
            file: Some(BufWriter::new(file)),
            swap_stops,
        };
        let (source, snapshot) = (Cow::Borrowed(&files.source), Cow::Borrowed(snapshot));
        recorder.write(&Start {
            mud_recording: FORMAT,
            profile: files.profile.name.into(),
            source,
            snapshot,
        });
        recorder.flush();
        Ok(recorder)
    }

    pub fn record(&mut self, step: Step<'_>, player: Option<Entity>, digest: u32) {
        self.write(&Entry { step, player, digest, stopped: (self.swap_stops)(Vec::new()) });
    }

    pub fn flush(&mut self) {
        self.attempt(BufWriter::flush);
    }

    fn write(&mut self, line: &impl Serialize) {
        self.attempt(|file| {
            serde_json::to_writer(&mut *file, line)?;
            file.write_all(b"\n")
        });
    }

    /// A recording with a gap is of no use past it, so the first failure ends it.
    fn attempt(&mut self, write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) {
        if let Some(Err(error)) = self.file.as_mut().map(write) {
            self.file = None;
            let path = self.path.display();
            self.options.warn(&format!(
                "The recording ends here, and the game goes on: cannot write {path}: {error}"
            ));
        }
    }
}

/// A recorded game, for [`Replay`](crate::Replay).
#[derive(derive_more::Debug)]
#[debug("Recording")]
pub struct Recording {
    /// The name of the [`Profile`](crate::Profile) that it was recorded with.
    pub profile: String,
    /// The world as it was at the start.
    pub source: Source,
    pub(crate) snapshot: Snapshot,
    pub(crate) steps: Steps,
}

impl Recording {
    /// Reads its start.
    pub fn open(path: &Path) -> crate::Result<Self> {
        let (Start { profile, source, snapshot, .. }, steps) = Steps::open(path)?;
        Ok(Self {
            profile: profile.into(),
            source: source.into_owned(),
            snapshot: snapshot.into_owned(),
            steps,
        })
    }

    /// Whether this is that world, or an edit of it that was taken during the game.
    pub fn has_source(&self, source: &Source) -> crate::Result<bool> {
        let fingerprint = source.fingerprint();
        let is_edit =
            |entry: Entry<'_>| matches!(entry.step, Step::Reload(edit) if edit.fingerprint() == fingerprint);
        Ok(self.source.fingerprint() == fingerprint
            || Steps::open(&self.steps.path)?.1.map_while(Result::ok).any(is_edit))
    }
}

pub struct Steps {
    file: BufReader<File>,
    path: PathBuf,
    /// That of the last one read, counted from 1.
    pub number: usize,
}

impl Steps {
    fn open(path: &Path) -> Result<(Start<'static>, Self)> {
        let cannot = || format!("cannot read the recording {}", path.display());
        let mut file = BufReader::new(File::open(path).with_context(cannot)?);
        // Only the start is looked at first, since some other file may be one huge line.
        if file.fill_buf().with_context(cannot)?.starts_with(BYTE_ORDER_MARK) {
            file.consume(BYTE_ORDER_MARK.len());
        }
        let Some(format) = file.buffer().strip_prefix(SIGNATURE) else {
            bail!("{} is not a mud recording", path.display())
        };
        if !format.starts_with(format!("{FORMAT},").as_bytes()) {
            bail!("{} was recorded by another version of mud", path.display());
        }
        let mut line = Vec::new();
        file.read_until(b'\n', &mut line).with_context(cannot)?;
        Ok((serde_json::from_slice(&line).with_context(cannot)?, Self { file, path: path.into(), number: 0 }))
    }
}

impl Iterator for Steps {
    type Item = Result<Entry<'static>>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut line = Vec::new();
        self.number += 1;
        let entry = self
            .file
            .read_until(b'\n', &mut line)
            .map_err(serde_json::Error::io)
            .and_then(|_| serde_json::from_slice(&line));
        // The end, or as much of a step as was written before a crash.
        let is_end = entry.as_ref().is_err_and(serde_json::Error::is_eof)
            && self.file.fill_buf().is_ok_and(|rest| rest.trim_ascii().is_empty());
        let damaged = || format!("line {} of {} is damaged", self.number + 1, self.path.display());
        (!is_end).then(|| entry.with_context(damaged))
    }
}
