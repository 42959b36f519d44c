//! What can go wrong in a host.

use mud_core::Problems;
use mud_core::save::{Impact, SaveError};

/// Why a host could not do something. [`describe`] words it for a user.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The world's files have mistakes.
    #[error("the world cannot be loaded")]
    World(#[from] Problems),
    /// An edit loads, and was not taken because of what it would do.
    #[error("{0}")]
    HeldBack(Impact),
    /// The engine refused a step, and nothing has changed.
    #[error(transparent)]
    Engine(#[from] mud_core::Error),
    /// The save cannot be used. The text, which may be empty, says how to get the game back.
    #[error("{0}{1}")]
    Save(SaveError, String),
    /// A commit failed, so nothing more may be shown to anyone.
    #[error("the game has stopped, because it could not be saved; all that was shown is safe")]
    NotSaved(#[source] SaveError),
    /// A file, a folder or a thread could not be used.
    #[error(transparent)]
    Other(#[from] anyhow::Error),
}

impl From<SaveError> for Error {
    fn from(error: SaveError) -> Self {
        Self::Save(error, String::new())
    }
}

impl From<mud_core::Halt> for Error {
    fn from(halt: mud_core::Halt) -> Self {
        Self::Engine(halt.into())
    }
}

/// An error and its causes as a user reads them. A world's mistakes speak for themselves.
pub fn describe(error: &(dyn std::error::Error + 'static)) -> String {
    let causes = anyhow::Chain::new(error);
    match causes.clone().find_map(|cause| cause.downcast_ref::<Problems>()) {
        Some(problems) => problems.to_string(),
        None => {
            let causes: Vec<_> = causes.map(ToString::to_string).collect();
            mud_core::text::printable(&format!("error: {}", causes.join(": "))).into_owned()
        }
    }
}
