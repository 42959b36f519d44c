//! Turns frames of any length into steps of one length.

use std::time::Duration;

use super::Engine;

/// Drives an [`Engine`] from a game loop, so that the result does not depend on the frame rate.
///
/// ```
/// # use std::time::Duration;
/// # use mud_core::{Definition, Engine, FixedStep, Rules};
/// # let mut engine = Engine::new(Rules::builder().define(Definition::room("hall")).build()?, 0)?;
/// let mut clock = FixedStep::per_second(50);
/// for frame in [7, 31, 16, 46].map(Duration::from_millis) {
///     clock.run(&mut engine, frame, |_engine| { /* read the keys, and move things */ });
/// }
/// assert_eq!((clock.steps(), engine.world().now()), (5, Duration::from_millis(100)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FixedStep {
    step: Duration,
    catch_up: Duration,
    /// Time that has passed, and is too little for a step.
    owed: Duration,
    steps: u64,
}

impl FixedStep {
    /// Steps of this length, which is a microsecond at the least. It catches up a quarter of a second.
    pub fn new(step: Duration) -> Self {
        let step = step.max(Duration::from_micros(1));
        Self { step, catch_up: Duration::from_millis(250), owed: Duration::ZERO, steps: 0 }
    }

    /// This many steps a second.
    pub fn per_second(steps: u32) -> Self {
        Self::new(Duration::from_secs(1) / steps.max(1))
    }

    /// Sets the most time that one frame makes up, which is one step at the least. The rest of a longer stall is
    /// dropped, or a slow machine would fall further behind with each frame.
    #[must_use]
    pub fn catch_up(self, catch_up: Duration) -> Self {
        Self { catch_up, ..self }
    }

    /// For each step that has fallen due, calls `update` and then advances the engine. Returns how many there were.
    pub fn run(&mut self, engine: &mut Engine, frame: Duration, mut update: impl FnMut(&mut Engine)) -> u32 {
        let before = self.steps;
        self.owed = self.owed.saturating_add(frame.min(self.catch_up.max(self.step)));
        while let Some(left) = self.owed.checked_sub(self.step) {
            (self.owed, self.steps) = (left, self.steps + 1);
            update(engine);
            engine.advance(self.step);
        }
        (self.steps - before) as u32
    }

    /// The length of a step.
    pub fn step(&self) -> Duration {
        self.step
    }

    /// How many steps have been run.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// How far it is from the last step to the next, from 0 to 1, for drawing between two states.
    pub fn fraction(&self) -> f32 {
        self.owed.div_duration_f32(self.step)
    }
}
