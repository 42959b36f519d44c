//! Lends the game to Lua for the length of a call.
//!
//! Rust calls Lua, which calls Rust, which calls Lua. Each call into Lua lends a new frame, and each call back takes
//! it out until it returns, so there is only ever one live borrow of the game.

use mud_core::{Act, Action, Entity, Game, Halt, Message, Outcome};

use crate::errors::{mistake, raise};
use crate::raw::lending;

pub struct Frame<'a> {
    pub game: &'a mut Game,
    pub action: Option<&'a mut Action>,
    pub this: Option<Entity>,
}

impl<'a> Frame<'a> {
    #[inline]
    pub fn lend<T>(self, body: impl FnOnce() -> T) -> T {
        lending::lend(self, body)
    }

    pub fn act(self) -> mlua::Result<Act<'a>> {
        let action = self.action.ok_or_else(|| mistake("no action is under way"))?;
        Ok(Act::new(self.game, action, self.this))
    }

    /// Sends a message whose template may name `{self}` and the slots of any action under way.
    pub fn narrate<T, E: Into<Halt>>(
        self,
        message: Message<'_>,
        send: impl FnOnce(&mut Game, Message<'_>) -> Result<T, E>,
    ) -> mlua::Result<T> {
        let message = self.action.as_deref().into_iter().fold(message, Message::about);
        let message = self.this.into_iter().fold(message, |message, this| message.with("self", this));
        send(self.game, message).map_err(raise)
    }
}

#[inline]
pub fn try_with<T>(body: impl FnOnce(Frame<'_>) -> T) -> Option<T> {
    lending::borrow(|frame| frame.map(body))
}

#[inline]
pub fn with<T>(body: impl FnOnce(Frame<'_>) -> mlua::Result<T>) -> mlua::Result<T> {
    try_with(body).unwrap_or_else(|| {
        Err(mistake(
            "there is no game yet while the world loads; do this inside a function, such as \
             on(\"start\", function() ... end), and in fields give ids in quotes",
        ))
    })
}

/// Runs Lua code in a savepoint, if there is a game to roll back.
pub fn in_savepoint(body: impl FnOnce() -> Outcome) -> Outcome {
    lending::borrow(|frame| match frame {
        Some(Frame { game, action, this }) => game.attempt(|game| Frame { game, action, this }.lend(body)),
        None => body(),
    })
}
