//! How game code ends early: a refusal is the player's mistake, and a fault the script's.

use std::fmt;

use super::clean::printable;
use super::origin::Origin;
use super::value::Str;

/// What game code returns.
pub type Outcome<T = ()> = Result<T, Halt>;

/// Why game code ended early.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Halt {
    /// The action is undone, and the player reads only this reason.
    #[error("{0}")]
    Refused(Refusal),
    /// What was done so far stands, and the rest of the action is skipped.
    #[error("the action was stopped")]
    Stopped,
    /// The whole command is undone.
    #[error(transparent)]
    Fault(#[from] Fault),
}

/// Why an action is not allowed. It dereferences to the words that the player reads.
#[derive(Debug, Clone)]
pub struct Refusal(Box<(String, Option<Str>)>);

impl Refusal {
    pub(crate) fn new(text: String, key: Option<Str>) -> Self {
        Self(Box::new((text, key)))
    }

    /// The catalogue's key for those words, such as `"take.fixed"`, which is the same in every language. A world's own
    /// words have none.
    pub fn key(&self) -> Option<&str> {
        self.0.1.as_deref()
    }

    /// The words.
    pub fn as_str(&self) -> &str {
        &self.0.0
    }
}

impl std::ops::Deref for Refusal {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl From<&str> for Refusal {
    fn from(text: &str) -> Self {
        Self::new(text.into(), None)
    }
}

impl From<String> for Refusal {
    fn from(text: String) -> Self {
        Self::new(text, None)
    }
}

/// By the words alone.
impl<T: AsRef<str> + ?Sized> PartialEq<T> for Refusal {
    fn eq(&self, other: &T) -> bool {
        self.as_str() == other.as_ref()
    }
}

impl AsRef<str> for Refusal {
    fn as_ref(&self) -> &str {
        self
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self)
    }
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
