//! Standard error, written on a thread of its own so that a game never waits for whoever reads it.

use std::io::{self, Write};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// With this much unread, further lines are counted and dropped.
const MOST_UNREAD: usize = 4 << 20;
/// How long to wait for a reader who may have stopped reading.
const PATIENCE: Duration = Duration::from_secs(1);

static STATE: Mutex<State> = Mutex::new(State { is_started: false, text: Vec::new(), unread: 0, dropped: 0 });
static CHANGED: Condvar = Condvar::new();

struct State {
    is_started: bool,
    text: Vec<u8>,
    /// The bytes of `text`, and of what is being written.
    unread: usize,
    dropped: u64,
}

fn state() -> MutexGuard<'static, State> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Tells whoever runs the program. It waits unless they are already behind, so the line keeps its place in the output.
pub fn inform(text: &str) {
    let was_behind = state().unread > 0;
    let _ = Log.write_all(format!("{text}\n").as_bytes());
    if !was_behind {
        Log::finish();
    }
}

/// Tells them of trouble that the game has got over: in the server's log, if there is one.
pub fn warn(text: &str) {
    if tracing::enabled!(tracing::Level::ERROR) { tracing::warn!("{text}") } else { inform(text) }
}

/// Standard error. Each write is kept or dropped whole. Until [`Log::start`], it is written directly.
pub struct Log;

impl Log {
    pub fn start() -> anyhow::Result<()> {
        if !state().is_started {
            std::thread::Builder::new().name("log".into()).spawn(write_out)?;
            state().is_started = true;
        }
        Ok(())
    }

    /// Waits a moment for all to be written.
    pub fn finish() {
        drop(CHANGED.wait_timeout_while(state(), PATIENCE, |state| state.unread > 0));
    }
}

impl Write for Log {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut state = state();
        if !state.is_started {
            drop(state);
            return io::stderr().write(bytes);
        }
        if state.unread > MOST_UNREAD || state.dropped > 0 {
            state.dropped += 1;
        } else {
            state.text.extend_from_slice(bytes);
            state.unread += bytes.len();
            CHANGED.notify_all();
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn write_out() {
    let mut written = 0;
    loop {
        let mut state = state();
        state.unread -= written;
        if let dropped @ 1.. = std::mem::take(&mut state.dropped) {
            let gap =
                format!("{dropped} lines of the log were dropped here, because it was not being read.\n");
            state.text.extend_from_slice(gap.as_bytes());
            state.unread += gap.len();
        }
        CHANGED.notify_all();
        let mut state =
            CHANGED.wait_while(state, |state| state.text.is_empty()).unwrap_or_else(PoisonError::into_inner);
        let text = std::mem::take(&mut state.text);
        drop(state);
        // If it is closed, there is nobody to tell.
        let _ = io::stderr().write_all(&text);
        written = text.len();
    }
}
