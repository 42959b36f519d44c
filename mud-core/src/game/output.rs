//! What the engine hands to its host.

#[cfg(feature = "bots")]
use super::Job;
use crate::base::{Action, Entity, Fault, Value};
use crate::rules::Client;
use crate::text::Text;

/// Something for the host to pass on.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Output<'a> {
    /// A line or more for one player.
    Text {
        /// The reader.
        to: Entity,
        /// What they read, without a final line end.
        text: Text<'a>,
    },
    /// Data for one player's client, such as a GMCP package.
    Data {
        /// The player.
        to: Entity,
        /// What it is about: letters, digits and `._-`.
        package: &'a str,
        /// Its text is as it should be shown.
        value: &'a Value,
    },
    /// The game has changed the player's [keys](crate::input::keys).
    Keys {
        /// The player.
        to: Entity,
        /// Whether it has any for them now.
        any: bool,
    },
    /// The bell of the player's terminal should ring.
    Bell(Entity),
    /// A response, an error or a push, for a client that takes [frames](crate::wire::Frames).
    Frame {
        /// Who it is for.
        to: Recipient,
        /// Which message it is.
        id: u32,
        /// What it holds.
        json: &'a str,
    },
    /// The player has left the game; close their connection once what came before has been sent.
    Left(Entity),
    /// An action that only the host can carry out; see [`Act::pass_to_host`](crate::Act::pass_to_host).
    HostAction(&'a Action),
    /// A bot to run, whose verdict goes to [`Engine::judge`](crate::Engine::judge).
    #[cfg(feature = "bots")]
    Job(&'a Job),
    /// What a script printed, or a notice for whoever runs the game.
    Log(&'a str),
    /// A script failed and was undone.
    Fault(&'a Fault),
}

/// Who a frame is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Recipient {
    /// One connection, logged in or not.
    Client(Client),
    /// Whichever connection has this player, if it takes frames.
    Player(Entity),
}
