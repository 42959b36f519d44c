//! How game code ends early: a refusal is the player's mistake, and a fault the script's.

use std::fmt;

use super::clean::printable;
use super::origin::Origin;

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
