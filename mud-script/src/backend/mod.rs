//! What differs between the two Luas. Each has the same functions, and a piece of Lua that runs before the prelude.

#[cfg(all(feature = "luau", feature = "lua54"))]
compile_error!("one program can hold only one Lua; for `lua54`, also set `default-features = false`");
#[cfg(not(any(feature = "luau", feature = "lua54")))]
compile_error!("choose a Lua, with the feature `luau` or `lua54`");

#[cfg_attr(feature = "luau", path = "luau.rs")]
#[cfg_attr(not(feature = "luau"), path = "lua54.rs")]
mod chosen;

pub use chosen::*;
use mud_core::{Entity, Value};

/// An argument of a short cut.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "luau"), expect(dead_code, reason = "only Luau takes short cuts"))]
#[repr(u64)]
pub enum Quick<'a> {
    Nil,
    Bool(bool),
    Number(f64),
    /// Short, so that copying it is not worth a step.
    Text(&'a str),
    Entity(Entity),
    /// Its address.
    Table(usize),
    Other,
}

impl Quick<'_> {
    /// As the world holds it, unless it is a table or needs the usual way.
    #[inline(always)]
    pub fn value(self) -> Option<Value> {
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

/// The result of a short cut.
#[cfg_attr(not(feature = "luau"), expect(dead_code, reason = "only Luau takes short cuts"))]
pub enum Reply {
    /// Anything but a table or a function.
    Data(Value),
    Table(mlua::Table),
    /// What this VM's registry holds under a [`mlua::RegistryKey::id`].
    Registered(i32),
}

impl Reply {
    pub const NOTHING: Self = Self::Data(Value::Nil);
}

/// Gives the result of a call from its first `N` arguments, or `None` to leave it to the usual function. It must be a
/// function, or a closure that captures nothing.
pub trait ShortCut<const N: usize>: Fn(&mlua::Lua, [Quick<'_>; N]) -> Option<Reply> + Copy {}

impl<const N: usize, F: Fn(&mlua::Lua, [Quick<'_>; N]) -> Option<Reply> + Copy> ShortCut<N> for F {}
