//! The words of the notation that need only the value to judge it.

use crate::base::Value;
use crate::rules::Allow;
use crate::text::{check, check_syntax};

/// Sums of very many such numbers are still exact in Lua.
const MAX_WHOLE: i64 = 1_000_000_000_000;

/// A word of the notation.
#[derive(Debug, Clone, Copy)]
pub struct ValueType {
    /// The word.
    pub name: &'static str,
    /// What follows "must be" in an error.
    pub wanted: &'static str,
    /// Whether a value is of this type; an error if it is, but is wrong. It may write the value out in full.
    pub fits: fn(&mut Value) -> Result<bool, String>,
}

pub(super) fn named(name: &str) -> Option<&'static ValueType> {
    TYPES.iter().find(|known| known.name == name)
}

const fn word(
    name: &'static str,
    wanted: &'static str,
    fits: fn(&mut Value) -> Result<bool, String>,
) -> ValueType {
    ValueType { name, wanted, fits }
}

/// Those with a space are for the standard fields, so that no registry can have the same name.
static TYPES: [ValueType; 12] = [
    word("function", "a function", |value| Ok(matches!(value, Value::Function(_)))),
    word("whole", "a whole number from 0 to 1000000000000", |value| {
        Ok(matches!(value, Value::Int(0..=MAX_WHOLE)))
    }),
    word("count", "a whole number from 1 to 1000000000000", |value| {
        Ok(matches!(value, Value::Int(1..=MAX_WHOLE)))
    }),
    word("factor", "a number from 0 up", |value| Ok(is_between(value, 0.0, f64::MAX))),
    word("hour", "an hour from 0 to 24", |value| Ok(is_between(value, 0.0, 24.0))),
    word("delay", "a length of time, such as \"30s\"", |value| {
        Ok(value.to_duration().map(|delay| *value = delay.into()).is_ok())
    }),
    word("message", "text", |value| checked_text(value, check_syntax)),
    word("own message", "text", |value| checked_text(value, |text| check(text, &["self", "actor"]))),
    word("own name", "text", |value| match value.as_str().map(str::trim) {
        Some("") => Err(format!("`name` must be a word or more, not {value}")),
        name => Ok(name.is_some()),
    }),
    word("any number", "a number", |value| Ok(value.as_float().is_some())),
    word("only false", "false", |value| Ok(*value == Value::Bool(false))),
    word("role or function", "a role or a function", |value| Allow::try_from(&*value).map(|_| true)),
];

fn is_between(value: &Value, least: f64, most: f64) -> bool {
    value.as_float().is_some_and(|number| (least..=most).contains(&number))
}

fn checked_text(value: &Value, check: fn(&str) -> Result<(), String>) -> Result<bool, String> {
    value.as_str().map_or(Ok(false), |text| check(text).map(|()| true))
}
