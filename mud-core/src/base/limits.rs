//! How much game code and players may do.

use serde::{Deserialize, Serialize};

/// The longest line that a player may type, in bytes.
pub const MAX_LINE: usize = 4096;

/// The longest text that a player may write, in bytes.
pub const MAX_DRAFT: usize = 64 << 10;

/// What one command, timer or hook may do, with all that it sets off, and what the whole game may hold. Past any of
/// these it is undone.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// Script steps: roughly, calls and turns of a loop.
    pub steps: u64,
    /// Entities spawned.
    pub spawns: u64,
    /// Bytes of text written, counting a broadcast once.
    pub output: u64,
    /// Bytes stored in properties and timers.
    pub stored: u64,
    /// Bytes that scripts may hold in their own variables, beyond what loading them took.
    pub memory: u64,
    /// Actions and hooks inside one another. At most 100.
    pub depth: u32,
    /// Entities in the whole game. Players are let in past it.
    pub entities: u64,
    /// Timers in the whole game.
    pub timers: u64,
    /// Bytes in all properties and timers' arguments, counting 64 for each value beside its text.
    pub data: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            steps: 1_000_000,
            spawns: 10_000,
            output: 1 << 20,
            stored: 16 << 20,
            memory: 64 << 20,
            depth: 64,
            entities: 2_000_000,
            timers: 1_000_000,
            data: 512 << 20,
        }
    }
}

/// Stops code that stays within its steps but makes each of them slow. The engine has no clock, so this is
/// the only way in which real time can change a result.
pub trait Watchdog: Send {
    /// Asked every few steps; `first` is true the first time for each command.
    fn expired(&mut self, first: bool) -> bool;
}
