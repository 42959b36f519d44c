//! Fast paths past mlua, which only Luau has.
//!
//! mlua takes a lock and makes a counted reference for each value that it passes, which is half the cost of a typical
//! command. So the commonest calls, and the copying of tables, first try to use Lua's stack directly.
//!
//! Nothing depends on them. In a debug build, setting `MUD_NO_FAST_PATHS` in the environment turns them off.
#![cfg_attr(not(feature = "luau"), expect(dead_code, unused_variables))]

use std::sync::LazyLock;

use mlua::{Function, Lua, Table};
use mud_core::{Entity, Key, Value};

#[inline]
pub fn is_on() -> bool {
    static IS_OFF: LazyLock<bool> = LazyLock::new(|| std::env::var_os("MUD_NO_FAST_PATHS").is_some());
    !(cfg!(debug_assertions) && *IS_OFF)
}

/// A value on Lua's stack, or on its way there.
#[derive(Clone, Copy)]
#[repr(u64)]
pub enum Borrowed<'a> {
    Nil,
    Bool(bool),
    Number(f64),
    Text(&'a str),
    Entity(Entity),
    /// A table of Lua's, by its address.
    Table(usize),
    /// Anything else, and text that is too long.
    Other,
}

impl Borrowed<'_> {
    #[inline(always)]
    pub fn to_value(self) -> Option<Value> {
        Some(match self {
            Self::Nil => Value::Nil,
            Self::Bool(flag) => flag.into(),
            Self::Number(number) if f64::from(number as i32).to_bits() == number.to_bits() => {
                (number as i32).into()
            }
            Self::Number(number) if number.fract().abs() > 0.0 => number.into(),
            Self::Text(text) => text.into(),
            Self::Entity(entity) => entity.into(),
            Self::Number(_) | Self::Table(_) | Self::Other => return None,
        })
    }
}

impl<'a> From<&'a Value> for Borrowed<'a> {
    #[inline(always)]
    fn from(value: &'a Value) -> Self {
        match value {
            Value::Nil => Self::Nil,
            Value::Bool(flag) => Self::Bool(*flag),
            Value::Int(number) => Self::Number(*number as f64),
            Value::Float(number) => Self::Number(*number),
            Value::Text(text) => Self::Text(text),
            Value::Entity(entity) => Self::Entity(*entity),
            Value::Table(_) | Value::Function(_) => Self::Other,
        }
    }
}

impl<'a> From<&'a Key> for Borrowed<'a> {
    #[inline(always)]
    fn from(key: &'a Key) -> Self {
        match key {
            Key::Bool(flag) => Self::Bool(*flag),
            Key::Int(number) => Self::Number(*number as f64),
            Key::Text(text) => Self::Text(text),
            Key::Entity(entity) => Self::Entity(*entity),
        }
    }
}

/// The result of a fast path.
pub enum Reply {
    /// Anything but a table or a function.
    Data(Value),
    Table(Table),
    /// What this VM's registry holds under a [`mlua::RegistryKey::id`].
    Registered(i32),
}

impl Reply {
    pub const NOTHING: Self = Self::Data(Value::Nil);
}

/// Gives the result of a call from its first `N` arguments, or `None` to leave it to the general function. It must be
/// a function, or a closure that captures nothing.
pub trait FastPath<const N: usize>: Fn(&Lua, [Borrowed<'_>; N]) -> Option<Reply> + Copy {}

impl<const N: usize, F: Fn(&Lua, [Borrowed<'_>; N]) -> Option<Reply> + Copy> FastPath<N> for F {}

/// A function that does what `general` does. Where the fast path gives up and its second argument is a key of `known`,
/// that entry is the result.
pub fn function<const N: usize>(
    lua: &Lua,
    general: Function,
    known: Option<Table>,
    fast_path: impl FastPath<N>,
) -> mlua::Result<Function> {
    #[cfg(feature = "luau")]
    if is_on() {
        return crate::raw::calls::function(lua, general, known, fast_path);
    }
    Ok(general)
}
