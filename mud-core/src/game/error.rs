//! The host's own mistakes.

use crate::base::{Entity, Halt, Str};
use crate::text::Catalogue;

/// A call that the engine could not carry out. Nothing has changed.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The entity is not a player who is in the game.
    #[error("{0} is not a connected player")]
    NotConnected(Entity),
    /// The name cannot be a player's; this is the catalogue's key for why.
    #[error("{}", Catalogue::english().text(.0))]
    BadName(&'static str),
    /// A guest and another player cannot share a name.
    #[error("That name is taken.")]
    NameTaken,
    /// The snapshot was made by another world.
    #[error("the save belongs to the world \"{saved}\", not to \"{loaded}\"")]
    OtherWorld {
        /// The snapshot's world.
        saved: Str,
        /// The world of the rules.
        loaded: Str,
    },
    /// The snapshot is in a format that this release does not know.
    #[error("the save has format {0}, which is newer than this program; upgrade it")]
    NewerFormat(u32),
    /// The snapshot contradicts itself or the rules.
    #[error("the save cannot be used: {0}")]
    BadSnapshot(String),
    /// Game code failed while the world was being set up.
    #[error("{0:#}")]
    Halted(Halt),
}

impl From<Halt> for Error {
    fn from(halt: Halt) -> Self {
        Self::Halted(halt)
    }
}
