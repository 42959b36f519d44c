//! Engines that share rules share one Lua, and take turns in it. mlua's own lock cannot say how long one has waited.

use std::cell::Cell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use mud_core::script::Watchdog;
use parking_lot::{ReentrantMutex, ReentrantMutexGuard};

/// Steps can be slow: each may copy a long string.
const LONGEST_COMMAND: Duration = Duration::from_secs(2);

// How long this thread has waited for others, in all.
thread_local!(static WAITED: Cell<Duration> = const { Cell::new(Duration::ZERO) });

#[derive(Clone, Default)]
pub struct Lock(Arc<ReentrantMutex<()>>);

impl Lock {
    #[inline]
    pub fn take(&self) -> ReentrantMutexGuard<'_, ()> {
        self.0.try_lock().unwrap_or_else(|| {
            let (since, held) = (Instant::now(), self.0.lock());
            WAITED.set(WAITED.get() + since.elapsed());
            held
        })
    }
}

/// When the command began, and how long its thread had waited for other engines by then.
struct Stopwatch(Instant, Duration);

/// Stops a command that runs too long, not counting its waits.
pub fn watchdog() -> Box<dyn Watchdog> {
    Box::new(Stopwatch(Instant::now(), WAITED.get()))
}

impl Watchdog for Stopwatch {
    fn expired(&mut self, first: bool) -> bool {
        if first {
            *self = Self(Instant::now(), WAITED.get());
        }
        self.0.elapsed() > LONGEST_COMMAND + WAITED.get().saturating_sub(self.1)
    }
}
