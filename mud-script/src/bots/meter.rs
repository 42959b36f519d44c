//! What the job on this thread has left. Once it has passed a limit it stays stopped, whatever catches the error.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use mud_core::bots::{Cause, Limits, Trouble};

/// Reading the clock costs several steps.
const TICKS_TO_A_LOOK: u32 = 16;

struct Running {
    limits: Limits,
    started: Instant,
    printed: String,
    stopped: Option<Trouble>,
}

thread_local! {
    /// Zero once it is stopped.
    static STEPS_LEFT: Cell<u64> = const { Cell::new(0) };
    static TICKS: Cell<u32> = const { Cell::new(0) };
    static RUNNING: RefCell<Option<Running>> = const { RefCell::new(None) };
}

/// Counts a step, and fails if the job has been stopped.
#[inline]
pub fn step() -> Result<(), ()> {
    STEPS_LEFT.set(STEPS_LEFT.get().saturating_sub(1));
    if has_time() { Ok(()) } else { Err(()) }
}

/// Whether it may go on. Now and then, this looks at the clock.
#[inline]
pub fn has_time() -> bool {
    TICKS.set(TICKS.get().wrapping_add(1));
    if TICKS.get().is_multiple_of(TICKS_TO_A_LOOK) {
        look_at_clock();
    }
    STEPS_LEFT.get() > 0
}

fn look_at_clock() {
    if with(|running| running.started.elapsed() > Duration::from_millis(running.limits.milliseconds)) {
        stop(Cause::Time);
    }
}

fn with<T>(body: impl FnOnce(&mut Running) -> T) -> T {
    RUNNING.with_borrow_mut(|running| body(running.as_mut().expect("a bot runs only in a job")))
}

pub fn start(limits: &Limits) {
    STEPS_LEFT.set(limits.steps.saturating_add(1));
    let (limits, started) = (*limits, Instant::now());
    RUNNING.set(Some(Running { limits, started, printed: String::new(), stopped: None }));
}

/// Stops the job, unless something else already has. For [`Cause::Size`], it has printed too much.
pub fn stop(cause: Cause) {
    STEPS_LEFT.set(0);
    with(|Running { limits, stopped, .. }| {
        stopped.get_or_insert_with(|| {
            let message = match cause {
                Cause::Time => format!("it ran for more than {} ms", limits.milliseconds),
                Cause::Memory => format!("it used more than {} bytes of memory", limits.memory),
                Cause::Size => format!("it printed more than {} bytes", limits.output),
                _ => format!("it needed more than {} steps", limits.steps),
            };
            Trouble::new(cause, message)
        });
    });
}

/// The error that ends a job which has been stopped. The first records at which line.
pub fn interrupt(lua: &mlua::Lua, (): ()) -> mlua::Error {
    stop(Cause::Steps);
    with(|running| {
        if let Some(trouble @ Trouble { line: None, .. }) = &mut running.stopped {
            trouble.line = crate::errors::known_caller(lua).map(|origin| origin.line);
        }
    });
    mlua::Error::runtime("the bot has been stopped")
}

/// The limit that the job has passed, if any.
pub fn overrun() -> Option<Trouble> {
    look_at_clock();
    with(|running| running.stopped.take())
}

pub fn print(text: &[u8]) {
    if with(|running| running.printed.len() + text.len() > running.limits.output) {
        return stop(Cause::Size);
    }
    with(|running| running.printed += &String::from_utf8_lossy(text));
}

pub fn take_printed() -> String {
    with(|running| std::mem::take(&mut running.printed))
}
