//! Luau's own hooks, by which running code is counted and stopped.

use std::ffi::c_int;
use std::panic::catch_unwind;
use std::sync::OnceLock;

use mlua::{Lua, ffi};

/// mlua's own handler, which is the same function for every VM.
static GENERAL: OnceLock<ffi::lua_InterruptFunction> = OnceLock::new();

/// Has Luau call `step` directly, and go on to the handler that mlua has been given only if that returns false.
pub fn step_directly<F: Fn() -> bool + Copy>(lua: &Lua, _step: F) -> mlua::Result<()> {
    unsafe extern "C-unwind" fn interrupt<F: Fn() -> bool + Copy>(state: *mut ffi::lua_State, gc: c_int) {
        // SAFETY: `step_directly` had an `F`.
        let may_go_on = gc >= 0 || catch_unwind(|| unsafe { super::another::<F>() }()).unwrap_or(false);
        if !may_go_on && let Some(general) = GENERAL.get() {
            // SAFETY: it is called as Lua would have called it. When it raises, nothing here needs dropping.
            unsafe { general(state, gc) };
        }
    }
    // SAFETY: the callbacks belong to this VM, which `exec_raw` has locked. Nothing here raises or panics.
    unsafe {
        lua.exec_raw((), |state| {
            if let Some(general) = (*ffi::lua_callbacks(state)).interrupt.replace(interrupt::<F>) {
                GENERAL.get_or_init(|| general);
            }
        })
    }
}

/// Joining, comparing or doing sums with strings takes no step, however long they are, and a page of source holds
/// thousands of those in a row. So once a bot's VM has made a long string, its time is checked at each instruction.
#[cfg(feature = "bots")]
pub fn watch_long_strings(lua: &Lua) -> mlua::Result<()> {
    const LONG: usize = 2048;

    unsafe extern "C-unwind" fn instruction(state: *mut ffi::lua_State, _: *mut ffi::lua_Debug) {
        let has_time = catch_unwind(crate::bots::meter::has_time).unwrap_or(false);
        // SAFETY: Lua has saved its place and made room on the stack, as it does for an interrupt. When that raises,
        // nothing here needs dropping.
        unsafe {
            if !has_time && let Some(interrupt) = (*ffi::lua_callbacks(state)).interrupt {
                interrupt(state, -1);
            }
        }
    }

    unsafe extern "C-unwind" fn allocated(
        state: *mut ffi::lua_State,
        _: *mut std::ffi::c_void,
        _: usize,
        size: usize,
        _: u8,
        kind: c_int,
        _: c_int,
    ) {
        if size > LONG && kind == ffi::LUA_TSTRING {
            // SAFETY: Lua calls this on the thread that has the VM.
            unsafe { (*ffi::lua_callbacks(state)).debugstep = Some(instruction) };
        }
    }

    // SAFETY: the callbacks belong to this VM, which `exec_raw` has locked. Coroutines inherit the single steps.
    unsafe {
        lua.exec_raw((), |state| {
            (*ffi::lua_callbacks(state)).onallocate = Some(allocated);
            ffi::lua_singlestep(state, 1);
        })
    }
}
