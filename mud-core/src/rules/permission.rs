//! Who may use a command, an exit or a thing.

use crate::base::{Function, Role, Value, did_you_mean};

/// What `allow` says.
#[derive(Debug, Clone)]
pub enum Allow {
    /// Those with this role or a higher one.
    Role(Role),
    /// Those for whose action this returns anything but nil or false. It may also refuse, with its own reason.
    If(Function),
}

impl TryFrom<&Value> for Allow {
    type Error = String;

    fn try_from(value: &Value) -> Result<Self, String> {
        match (value, value.as_str().and_then(Role::named)) {
            (Value::Function(predicate), _) => Ok(Self::If(predicate.clone())),
            (_, Some(role)) => Ok(Self::Role(role)),
            _ => {
                let hint = did_you_mean(value.as_str().unwrap_or_default(), Role::ALL.map(Role::word));
                Err(format!("`allow` must be \"builder\", \"admin\" or a function, not {value}{hint}"))
            }
        }
    }
}
