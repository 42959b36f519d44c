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
/// From the client: asks what its player can do, perhaps only `about` one thing, or with some `verbs` or `groups`.
pub const ACTIONS: u32 = FIRST + 8;
/// The response to [`ACTIONS`].
pub const OFFERS: u32 = FIRST + 9;
/// From the client: asks for a view by its `name`, perhaps `about` one thing.
pub const VIEW: u32 = FIRST + 10;
/// The response to [`VIEW`].
pub const VIEWED: u32 = FIRST + 11;
/// From the client: asks how the `text` of a line may go on.
pub const COMPLETE: u32 = FIRST + 12;
/// The response to [`COMPLETE`].
pub const COMPLETIONS: u32 = FIRST + 13;
