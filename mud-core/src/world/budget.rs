//! What one command may use up.

use crate::base::{Fault, Limits, Watchdog};

/// Steps between two questions to the watchdog.
const WATCH_EVERY: u64 = 64;

/// Meters game code. The host's own code, at depth 0, is free.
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
        Self {
            limits,
            left: limits,
            scale: 1,
            depth: 0,
            watch_at: 0,
            restart_at: 0,
            timed_out: false,
            watchdog: None,
        }
    }

    /// Goes one level deeper; the first level starts a fresh budget.
    #[inline]
    pub fn enter(&mut self) -> Result<(), Fault> {
        if self.depth == 0 {
            self.refill(1);
        }
        let most = self.limits.depth.clamp(4, 100);
        if self.depth >= most {
            return Err(Fault::overrun(format!(
                "actions and hooks set each other off more than {most} deep"
            )));
        }
        self.depth += 1;
        Ok(())
    }

    /// Grants `scale` commands' worth of everything.
    pub fn refill(&mut self, scale: u64) {
        (self.left, self.scale) = (self.limits, scale);
        for left in
            [&mut self.left.steps, &mut self.left.spawns, &mut self.left.output, &mut self.left.stored]
        {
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
        take(self.depth, &mut self.left.spawns, 1, [self.limits.spawns, self.scale], "spawned", "things")
    }

    #[inline]
    pub fn output(&mut self, bytes: usize) -> Result<(), Fault> {
        take(
            self.depth,
            &mut self.left.output,
            bytes,
            [self.limits.output, self.scale],
            "wrote",
            "bytes of text",
        )
    }

    #[inline]
    pub fn store(&mut self, bytes: usize) -> Result<(), Fault> {
        take(self.depth, &mut self.left.stored, bytes, [self.limits.stored, self.scale], "stored", "bytes")
    }
}

#[inline]
fn take(
    depth: u32,
    left: &mut u64,
    amount: usize,
    [limit, scale]: [u64; 2],
    verb: &str,
    unit: &str,
) -> Result<(), Fault> {
    let rest = left.checked_sub(amount as u64);
    *left = rest.unwrap_or(0);
    if rest.is_none() && depth > 0 {
        let (most, when) =
            (limit.saturating_mul(scale), if scale == 1 { "in one command" } else { "at once" });
        return Err(Fault::overrun(format!("{verb} more than {most} {unit} {when}")));
    }
    Ok(())
}
