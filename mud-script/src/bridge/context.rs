//! Lends the game to Lua for the length of a call.
//!
//! Rust calls Lua, which calls Rust, which calls Lua. Each call into Lua lends a new context, and each call back takes
//! it out until it returns, so there is only ever one live borrow of the game.

use mud_core::{Act, Action, Entity, Game, Outcome};

use crate::errors::{mistake, raise};
use crate::raw::lending;
pub use crate::raw::lending::lend;

pub struct Context<'a> {
    pub game: &'a mut Game,
    pub action: Option<&'a mut Action>,
    pub this: Option<Entity>,
}

impl<'a> Context<'a> {
    pub fn act(self) -> mlua::Result<Act<'a>> {
        let action = self.action.ok_or_else(|| mistake("no action is under way"))?;
        Ok(Act::new(self.game, action, self.this))
    }
}

#[inline]
pub fn try_with<T>(body: impl FnOnce(Context<'_>) -> T) -> Option<T> {
    lending::borrow(|context| context.map(body))
}

#[inline]
pub fn with<T>(body: impl FnOnce(Context<'_>) -> mlua::Result<T>) -> mlua::Result<T> {
    try_with(body).unwrap_or_else(|| {
        Err(mistake(
            "there is no game yet while the world loads; do this inside a function, such as \
             on(\"start\", function() ... end), and in fields give ids in quotes",
        ))
    })
}

#[inline]
pub fn with_game<T>(body: impl FnOnce(&mut Game) -> Outcome<T>) -> mlua::Result<T> {
    with(|context| body(context.game).map_err(raise))
}

/// Runs Lua code in a savepoint, if there is a game to roll back.
pub fn in_savepoint(body: impl FnOnce() -> Outcome) -> Outcome {
    lending::borrow(|context| match context {
        Some(Context { game, action, this }) => {
            game.attempt(|game| lend(Context { game, action, this }, body))
        }
        None => body(),
    })
}
