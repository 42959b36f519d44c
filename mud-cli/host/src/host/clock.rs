//! Gives the game the real time, and its timers no more of that than leaves players their turn.

use std::time::{Duration, Instant};

use mud_core::internal::Hosting;

use crate::{Host, Sink, Step};

/// Timers run for this long before players have a turn.
const SLICE: Duration = Duration::from_millis(2);
/// While they are behind, they get as long as everything else has just had, up to this.
const LONGEST_SLICE: Duration = Duration::from_millis(50);

impl Host {
    /// Brings the game's clock up to `now`.
    pub fn tick(&mut self, now: Instant, sink: &mut impl Sink) {
        let elapsed = now.saturating_duration_since(self.ticked);
        self.ticked = now.max(self.ticked);
        let others = self.cut.take().map_or(Duration::ZERO, |cut| now.saturating_duration_since(cut));
        let (end, mut fired) = (now + others.clamp(SLICE, LONGEST_SLICE), 0);
        self.engine.advance_while(elapsed, || {
            fired += 1;
            self.cut = Some(Instant::now()).filter(|&now| now >= end);
            self.cut.is_none()
        });
        let nanos = elapsed.as_nanos() as u64;
        let step = if self.cut.is_some() { Step::Timers(nanos, fired) } else { Step::Advance(nanos) };
        self.pass_on(step, None, sink);
    }

    /// How long the host may sleep.
    #[inline]
    pub fn idle_time(&self) -> Option<Duration> {
        self.engine.next_deadline().map(|deadline| deadline.saturating_sub(self.ticked.elapsed()))
    }
}
