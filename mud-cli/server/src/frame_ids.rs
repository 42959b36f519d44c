//! The ids of the framed messages that are the server's, and not a world's.

pub use mud_core::wire::reserved::ERROR;
use mud_core::wire::reserved::FIRST;

/// From the client: `name`, and for an account `password` and perhaps `create`.
pub const LOGIN: u32 = FIRST + 1;
/// The response to [`LOGIN`]: `playerId` and `name`.
pub const LOGGED_IN: u32 = FIRST + 2;
/// From the client: the `text` of a command line.
pub const LINE: u32 = FIRST + 3;
/// The response to [`LINE`] and [`DATA`], which follows their output.
pub const DONE: u32 = FIRST + 4;
/// From the server: `text` for the player to read, and its `spans`.
pub const OUTPUT: u32 = FIRST + 5;
/// From the server: the prompt's `text`, and whether the next line is `secret`.
pub const PROMPT: u32 = FIRST + 6;
/// Either way: a GMCP `package` and its `data`.
pub const DATA: u32 = FIRST + 7;
