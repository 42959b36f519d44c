//! All of this crate's `unsafe`: what mlua has no call for, and the [fast paths](crate::backend::fast).
//!
//! A Lua error may skip Rust's destructors. So wherever a call here can raise one, nothing that needs dropping is
//! alive between that call and the protected call that catches it. No panic may unwind into Lua either.
//!
//! `Cargo.toml` pins mlua to one version, because this module relies on two things that mlua does not promise:
//!
//! - `Lua::exec_raw_lua` is hidden from its docs. It is the only way to move mlua's values to and from the stack
//!   without a protected call, which allocates. Its `push` and `pop` must raise no error while the stack has room.
//! - `Lua::set_interrupt` must put one function, the same for every VM, in Luau's callbacks, and leave it there.
//!
//! To raise the version, confirm both in mlua's source, and run `.ci/sanitize`.
#![allow(unsafe_code)]
#![deny(clippy::undocumented_unsafe_blocks)]

#[cfg(feature = "luau")]
pub mod calls;
#[cfg(feature = "luau")]
pub mod interrupts;
pub mod lending;
#[cfg(feature = "luau")]
mod stack;
#[cfg(feature = "luau")]
pub mod tables;

use mlua::{Function, Lua, MultiValue, ffi};

/// The values of the variables that a Lua function has captured.
pub fn upvalues(lua: &Lua, function: Function) -> mlua::Result<MultiValue> {
    // SAFETY: `exec_raw` protects the call and leaves the function at index 1. Each push has room made for it,
    // and nothing here needs dropping if that fails.
    unsafe {
        lua.exec_raw(function, |state| {
            if ffi::lua_iscfunction(state, 1) == 0 {
                for index in 1.. {
                    ffi::luaL_checkstack(state, 1, std::ptr::null());
                    if ffi::lua_getupvalue(state, 1, index).is_null() {
                        break;
                    }
                }
            }
            ffi::lua_remove(state, 1);
        })
    }
}

/// Another copy of a function that captures nothing, for a callback to which Lua passes no data.
///
/// # Safety
/// There must have been a value of this type.
#[cfg(feature = "luau")]
#[inline(always)]
unsafe fn another<F: Copy>() -> F {
    const { assert!(size_of::<F>() == 0, "this function must capture nothing") };
    // SAFETY: it has no bytes, so this is a copy of the value that there has been.
    unsafe { std::mem::zeroed() }
}
