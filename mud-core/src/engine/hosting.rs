//! What a server for many players needs of the engine.

use std::time::Duration;

use super::Engine;
use super::allowance::Allowance;
use super::requests::answer;
use crate::base::Entity;
use crate::game::{Error, Portion, Recipient};
use crate::rules::{Client, Event, RESERVED};

/// More methods of [`Engine`].
#[easy_ext::ext(Hosting)]
pub impl Engine {
    /// Whether the player's line has more to run, just after [`begin_input`](Self::begin_input) or
    /// [`continue_input`](Self::continue_input).
    fn has_more_input(&self, player: Entity) -> bool {
        self.game.memories.has_rest(player)
    }

    /// Runs the next command of a line that [`begin_input`](Self::begin_input) began, if it has one.
    fn continue_input(&mut self, player: Entity) {
        self.game.continue_input(player);
    }

    /// Like [`input`](Engine::input), but stops after the line's first command, so that a host can let others go between
    /// those of a chain, an alias or a walk. [`continue_input`](Self::continue_input) runs the next, and another line
    /// drops what is left.
    fn begin_input(&mut self, player: Entity, line: &str) -> Result<(), Error> {
        self.take_line(player, line, Portion::Command)
    }

    /// Raises [`Event::LinkLost`], for a player whose connection has dropped and who stays in the game.
    fn lose_link(&mut self, player: Entity) -> Result<(), Error> {
        self.check_connected(player)?;
        Ok(self.game.transaction(None, |game| {
            game.raise(Event::LinkLost, player, &[]);
            Ok(())
        })?)
    }

    /// Records that a line from the player could not be read. A draft that lacks a line is not kept.
    fn lose_line(&mut self, player: Entity) {
        self.game.lose_line(player);
    }

    /// Like [`advance`](Engine::advance), and asks `go_on` after each timer whether there is time for another. A host
    /// with a real clock uses it to keep slow timers from holding up players. The same answers give the same game.
    #[inline]
    fn advance_while(&mut self, elapsed: Duration, go_on: impl FnMut() -> bool) {
        self.game.advance(elapsed, go_on);
    }

    /// Like [`request`](Engine::request), with another allowance than the default.
    fn request_within(
        &mut self,
        allowance: Allowance,
        client: Client,
        player: Option<Entity>,
        id: u32,
        json: &str,
    ) {
        self.game.outbox.begin();
        if let Err(rejection) = answer(&mut self.game, allowance, client, player, id, json) {
            self.game.outbox.frame(Recipient::Client(client), RESERVED, rejection.to_json(id));
        }
    }
}
