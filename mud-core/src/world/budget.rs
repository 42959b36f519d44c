//! What one command may use up.

use crate::base::{Fault, Limits, Watchdog};

/// Steps between two questions to the watchdog.
const WATCH_EVERY: u64 = 64;

/// Meters game code. The host's own code, at depth 0, is free.
#[derive(Default)]
pub(crate) struct Budget {
    limits: Limits,
    left: Limits,
    /// How many commands' worth was last granted.
    scale: u64,
    pub depth: u32,
    /// The value of `left.steps` below which the watchdog is next asked.
    watch_at: u64,
    /// Likewise for starting it afresh, so that a larger budget gets more time too.
    restart_at: u64,
    timed_out: bool,
    pub watchdog: Option<Box<dyn Watchdog>>,
}

impl Budget {
    pub fn new(limits: Limits) -> Self {
        Self { limits, left: limits, scale: 1, ..Self::default() }
    }

    /// Goes one level deeper; the first level starts a fresh budget.
    #[inline]
    pub fn enter(&mut self) -> Result<(), Fault> {
        if self.depth == 0 {
            self.refill(1);
        }
        let most = self.limits.depth.clamp(4, 100);
        if self.depth >= most {
            let why = format!("actions and hooks set each other off more than {most} deep");
            return Err(Fault::overrun(why));
        }
        self.depth += 1;
        Ok(())
    }

    /// Grants `scale` commands' worth of everything.
    pub fn refill(&mut self, scale: u64) {
        (self.left, self.scale) = (self.limits, scale);
        let Limits { steps, spawns, output, stored, .. } = &mut self.left;
        for left in [steps, spawns, output, stored] {
            *left = left.saturating_mul(scale);
        }
        self.watch_at = self.left.steps.saturating_sub(WATCH_EVERY);
        (self.restart_at, self.timed_out) = (u64::MAX, false);
    }

    pub fn steps_used(&self) -> u64 {
        self.limits.steps.saturating_sub(self.left.steps)
    }

    /// Whether game code is running, other than to set a world up.
    pub fn is_in_play(&self) -> bool {
        self.depth > 0 && self.scale == 1
    }

    pub fn is_spent(&self) -> bool {
        self.depth > 0 && [self.left.steps, self.left.output, self.left.spawns, self.left.stored].contains(&0)
    }

    #[inline]
    pub fn steps(&mut self, steps: u64) -> Result<(), Fault> {
        self.left.steps = self.left.steps.saturating_sub(steps);
        if self.left.steps > self.watch_at { Ok(()) } else { self.watch() }
    }

    #[cold]
    fn watch(&mut self) -> Result<(), Fault> {
        if self.depth == 0 {
            return Ok(());
        }
        if self.left.steps == 0 {
            let how = if self.timed_out {
                "too long".into()
            } else {
                format!("more than {} steps", self.limits.steps.saturating_mul(self.scale))
            };
            return Err(Fault::overrun(format!("ran for {how}; is there an endless loop?")));
        }
        self.watch_at = self.left.steps.saturating_sub(WATCH_EVERY);
        let first = self.left.steps <= self.restart_at;
        if first {
            self.restart_at = self.left.steps.saturating_sub(self.limits.steps);
        }
        if self.watchdog.as_mut().is_some_and(|watchdog| watchdog.expired(first)) {
            (self.left.steps, self.timed_out) = (0, true);
            return self.watch();
        }
        Ok(())
    }

    pub fn spawn(&mut self) -> Result<(), Fault> {
        take(&mut self.left.spawns, 1).or_else(|()| self.ran_out("spawned", self.limits.spawns, "things"))
    }

    #[inline]
    pub fn output(&mut self, bytes: usize) -> Result<(), Fault> {
        take(&mut self.left.output, bytes)
            .or_else(|()| self.ran_out("wrote", self.limits.output, "bytes of text"))
    }

    #[inline]
    pub fn store(&mut self, bytes: usize) -> Result<(), Fault> {
        take(&mut self.left.stored, bytes).or_else(|()| self.ran_out("stored", self.limits.stored, "bytes"))
    }

    #[cold]
    fn ran_out(&self, verb: &str, limit: u64, unit: &str) -> Result<(), Fault> {
        let when = if self.scale == 1 { "in one command" } else { "at once" };
        let why = || format!("{verb} more than {} {unit} {when}", limit.saturating_mul(self.scale));
        if self.depth == 0 { Ok(()) } else { Err(Fault::overrun(why())) }
    }
}

/// Fails if there was not that much left.
#[inline]
fn take(left: &mut u64, amount: usize) -> Result<(), ()> {
    let rest = left.checked_sub(amount as u64);
    *left = rest.unwrap_or(0);
    rest.map(drop).ok_or(())
}
