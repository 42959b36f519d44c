//! The three ways things go wrong: a refusal is the player's mistake, a fault the script's, an error the host's.

use std::fmt;

use crate::rules::Origin;
use crate::text::printable;
use crate::{Entity, Str};

/// What game code returns.
pub type Outcome<T = ()> = Result<T, Halt>;

/// Why game code ended early.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Halt {
    /// The action is undone, and the player reads only this reason.
    #[error("{0}")]
    Refused(String),
    /// What was done so far stands, and the rest of the action is skipped.
    #[error("the action was stopped")]
    Stopped,
    /// The whole command is undone.
    #[error(transparent)]
    Fault(#[from] Fault),
}

/// A mistake in game code, found while it ran.
#[derive(Debug, Clone, PartialEq)]
pub struct Fault(Box<Detail>);

#[derive(Debug, Clone, PartialEq)]
struct Detail {
    message: String,
    origin: Option<Origin>,
    traceback: String,
    overrun: bool,
}

impl Fault {
    /// A fault that says what went wrong.
    pub fn new(message: impl AsRef<str>) -> Self {
        let message = printable(message.as_ref()).into_owned();
        Self(Box::new(Detail { message, origin: None, traceback: String::new(), overrun: false }))
    }

    /// A fault for going past a limit. Scripts cannot catch one.
    pub fn overrun(message: impl AsRef<str>) -> Self {
        let mut fault = Self::new(message);
        fault.0.overrun = true;
        fault
    }

    /// Says where it happened, unless code nearer to the cause already has.
    pub fn at(mut self, origin: Option<Origin>, traceback: &str) -> Self {
        if self.0.origin.is_none() {
            self.0.origin = origin;
            self.0.traceback = printable(traceback).into_owned();
        }
        self
    }

    /// What went wrong.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The line of script that was running.
    pub fn origin(&self) -> Option<&Origin> {
        self.0.origin.as_ref()
    }

    /// Whether a limit was passed.
    pub fn is_overrun(&self) -> bool {
        self.0.overrun
    }
}

/// `{}` gives one line; `{:#}` adds the traceback.
impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(origin) = self.origin() {
            write!(f, "{origin}: ")?;
        }
        f.write_str(self.message())?;
        if f.alternate() {
            self.0.traceback.lines().try_for_each(|line| write!(f, "\n  {line}"))?;
        }
        Ok(())
    }
}

impl std::error::Error for Fault {}

/// A call that the engine could not carry out. Nothing has changed.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The entity is not a player who is in the game.
    #[error("{0} is not a connected player")]
    NotConnected(Entity),
    /// The name cannot be a player's; this is the catalogue's key for why.
    #[error("{}", crate::text::Catalogue::english().text(.0))]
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
