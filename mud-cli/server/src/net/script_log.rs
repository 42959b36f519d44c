//! Logs what the game has to say, without a line for each of a million timers that fail alike.

use std::time::{Duration, Instant};

use foldhash::HashMap;
use mud_core::Fault;
use xxhash_rust::xxh3::xxh3_64;

/// One fault is logged this often in each `WINDOW`.
const REPEATS: u32 = 20;
const WINDOW: Duration = Duration::from_secs(60);
/// Faults that all differ are not worth remembering past this many.
const MOST_KNOWN: usize = 10_000;

#[derive(Default)]
pub struct ScriptLog {
    began: Option<Instant>,
    /// By the digest of the fault's text.
    counts: HashMap<u64, u32>,
}

impl ScriptLog {
    pub fn line(line: &str) {
        match line.strip_prefix("Warning: ") {
            Some(warning) => tracing::warn!("{warning}"),
            None => tracing::info!("{line}"),
        }
    }

    pub fn fault(&mut self, fault: &Fault) {
        if self.began.is_none_or(|began| began.elapsed() > WINDOW) || self.counts.len() > MOST_KNOWN {
            *self = Self { began: Some(Instant::now()), counts: HashMap::default() };
        }
        let count = self.counts.entry(xxh3_64(fault.to_string().as_bytes())).or_default();
        *count = count.saturating_add(1);
        match *count {
            ..REPEATS => tracing::error!("{fault:#}"),
            REPEATS => {
                tracing::error!("{fault}\n  This keeps happening, so it is left out for up to a minute.")
            }
            _ => {}
        }
    }
}
