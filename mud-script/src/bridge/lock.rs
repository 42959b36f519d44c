//! Engines that share rules share one Lua, and take turns in it. mlua's own lock cannot say how long one has waited.

use std::cell::Cell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::{ReentrantMutex, ReentrantMutexGuard};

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

/// How long this thread has waited for others, in all.
pub fn waited() -> Duration {
    WAITED.get()
}
