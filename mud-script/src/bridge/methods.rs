//! The form of a table of built-in methods. Lua's functions, `check` and the test of the manual all follow from it.

use mlua::{Function, Lua, Table};

/// A built-in method.
#[derive(Debug)]
pub struct Method {
    /// What scripts call it.
    pub name: &'static str,
    pub(crate) takes: Takes,
    pub(super) create: fn(&Lua) -> mlua::Result<Function>,
}

/// What `check` can verify in a method's arguments.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Takes {
    /// The id of a definition.
    Id,
    /// An entity.
    Entity,
    /// The name of a method.
    MethodName,
    /// A length of time, and the name of a method.
    Timer,
    /// A player, and the name of a method or a table of those.
    Answers,
    /// The name of an action, and its slots.
    Action,
    /// A template, and its slots.
    Template,
    Other,
}

/// Defines `METHODS`, and `is_method`, which compiles to a few comparisons. Each line has a name, what it [`Takes`],
/// its function, and perhaps a fast path.
macro_rules! methods {
    ($(#[$doc:meta])* $($name:literal, $takes:ident, $function:expr $(, fast: $fast:expr)?;)+) => {
        $(#[$doc])*
        pub const METHODS: &[$crate::bridge::methods::Method] = &[$($crate::bridge::methods::Method {
            name: $name,
            takes: $crate::bridge::methods::Takes::$takes,
            create: |lua| {
                lua.create_function($function)
                    $(.and_then(|general| $crate::backend::fast::function(lua, general, None, $fast)))?
            },
        }),+];

        #[inline(always)]
        pub fn is_method(name: &str) -> bool {
            matches!(name, $($name)|+)
        }
    };
}
pub(super) use methods;

/// The methods' functions, by their names.
pub(super) fn create(lua: &Lua, methods: &[Method]) -> mlua::Result<Table> {
    let functions = methods.iter().map(|method| Ok((method.name, (method.create)(lua)?)));
    lua.create_table_from(functions.collect::<mlua::Result<Vec<_>>>()?)
}
