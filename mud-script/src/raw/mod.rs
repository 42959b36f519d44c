//! All of this crate's `unsafe`: what mlua has no call for, and short cuts for the commonest calls from Lua.
#![allow(unsafe_code)]

pub mod lending;
#[cfg(feature = "luau")]
pub mod short_cuts;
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
