//! How long a timer waits.

use std::time::Duration;

use super::{Fault, Value};

/// How long a timer waits: a length of time, which a [`Duration`] converts to, or a number of turns.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Delay {
    /// By the game's clock.
    Time(Duration),
    /// So many [turns](crate::Event::Turn) after the one under way. A timer of a player, or of something that they
    /// hold, counts that player's turns. Any other counts everyone's.
    Turns(u32),
}

impl From<Duration> for Delay {
    fn from(time: Duration) -> Self {
        Self::Time(time)
    }
}

impl TryFrom<&Value> for Delay {
    type Error = Fault;

    /// Reads seconds, or text such as `"10m"`, `"3 turns"` or `"3回合"`.
    fn try_from(value: &Value) -> Result<Self, Fault> {
        let count = |text: &'_ str| {
            let count = ["turns", "turn", "回合"].iter().find_map(|unit| text.trim().strip_suffix(unit))?;
            Some(count.trim_end_matches(['个', ' ']).parse())
        };
        match value.as_str().and_then(count) {
            Some(Ok(turns)) => Ok(Self::Turns(turns)),
            Some(Err(_)) => {
                Err(Fault::new(format!("{value} is not a whole number of turns, as \"3 turns\" is")))
            }
            None => value.to_duration().map(Self::Time),
        }
    }
}
