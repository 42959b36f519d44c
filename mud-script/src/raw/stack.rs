//! Single values, to and from Luau's stack.

use std::ffi::c_int;

use mlua::ffi;
use mud_core::Entity;

use crate::backend::fast::Borrowed;

/// Pushes a value. What has no data of its own is pushed as nil.
///
/// # Safety
/// The stack must have room. Text can raise a memory error.
#[inline(always)]
pub unsafe fn push(state: *mut ffi::lua_State, value: Borrowed<'_>) {
    // SAFETY: the caller has made room, and Lua copies the text.
    unsafe {
        match value {
            Borrowed::Nil | Borrowed::Table(_) | Borrowed::Other => ffi::lua_pushnil(state),
            Borrowed::Bool(flag) => ffi::lua_pushboolean(state, flag.into()),
            Borrowed::Number(number) => ffi::lua_pushnumber(state, number),
            Borrowed::Text(text) => ffi::lua_pushlstring_(state, text.as_ptr().cast(), text.len()),
            Borrowed::Entity(entity) => {
                ffi::lua_pushlightuserdata(state, std::ptr::without_provenance_mut(entity.id() as usize))
            }
        }
    }
}

/// Reads a value, and raises no error.
///
/// # Safety
/// `index` must be within the room that the stack has, and any value there must stay there for `'a`.
#[inline(always)]
pub unsafe fn read<'a>(state: *mut ffi::lua_State, index: c_int, longest_text: usize) -> Borrowed<'a> {
    // SAFETY: each value is read as the type that it has, which neither converts nor allocates. Luau never moves or
    // changes a string. ASCII is UTF-8.
    unsafe {
        match ffi::lua_type(state, index) {
            ffi::LUA_TNONE | ffi::LUA_TNIL => Borrowed::Nil,
            ffi::LUA_TBOOLEAN => Borrowed::Bool(ffi::lua_toboolean(state, index) != 0),
            ffi::LUA_TNUMBER => Borrowed::Number(ffi::lua_tonumber(state, index)),
            ffi::LUA_TTABLE => Borrowed::Table(ffi::lua_topointer(state, index).addr()),
            ffi::LUA_TLIGHTUSERDATA => Entity::from_id(ffi::lua_touserdata(state, index).addr() as u64)
                .map_or(Borrowed::Other, Borrowed::Entity),
            ffi::LUA_TSTRING => {
                let mut length = 0;
                let start = ffi::lua_tolstring(state, index, &mut length);
                match std::slice::from_raw_parts(start.cast::<u8>(), length) {
                    _ if length > longest_text => Borrowed::Other,
                    // For a name, this takes a quarter of the time.
                    bytes if bytes.is_ascii() => Borrowed::Text(str::from_utf8_unchecked(bytes)),
                    bytes => str::from_utf8(bytes).map_or(Borrowed::Other, Borrowed::Text),
                }
            }
            _ => Borrowed::Other,
        }
    }
}
