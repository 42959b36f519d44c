//! Short cuts past mlua, and Luau's own hooks.
//!
//! A call through mlua makes a counted reference for each argument and takes a lock for each, which was half the cost
//! of a typical command. So the commonest calls first try a short cut that reads Lua's stack directly. A short cut
//! never raises an error: whatever it cannot do, the usual function then does from the start.

use std::ffi::{c_int, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;

use mlua::{Function, Lua, Table, ffi};
use mud_core::{Entity, Value};

use crate::backend::{Quick, Reply, ShortCut};

/// Longer arguments go the usual way, which charges for them.
const LONGEST_TEXT: usize = 256;

/// A function that does what `usual` does. Where the short cut gives up and its second argument is a key of `known`,
/// that entry is the result.
pub fn with_short_cut<const N: usize, F: ShortCut<N>>(
    lua: &Lua,
    usual: Function,
    known: Option<Table>,
    _: F,
) -> mlua::Result<Function> {
    const { assert!(size_of::<F>() == 0, "a short cut captures nothing") };
    // SAFETY: `exec_raw` protects the call, and has pushed the two upvalues that `dispatch` expects.
    unsafe { lua.exec_raw((usual, known), |state| ffi::lua_pushcclosure(state, dispatch::<N, F>, 2)) }
}

unsafe extern "C-unwind" fn dispatch<const N: usize, F: ShortCut<N>>(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: Lua gives a C function room for 20 values, and this pushes at most one beyond its arguments. They stay on
    // the stack while their text is borrowed, and the `Lua` that is running outlives the call. `F` has no bytes, is
    // `Copy`, and `with_short_cut` was given one. Luau raises errors by unwinding, which runs the destructors here.
    unsafe {
        let (lua, short_cut) = (Lua::get_or_init_from_ptr(state), std::mem::zeroed::<F>());
        let mut args = [Quick::Nil; N];
        for (index, arg) in (1..).zip(&mut args) {
            *arg = read(state, index, LONGEST_TEXT);
        }
        // A panic must not unwind through Lua. It recurs in the usual function, where mlua carries it.
        let is_done = match &catch_unwind(AssertUnwindSafe(|| short_cut(lua, args))) {
            Ok(Some(Reply::Data(value))) => push(state, value),
            Ok(Some(Reply::Table(table))) => {
                lua.exec_raw_lua(|lua| lua.state() == state && lua.push(table).is_ok())
            }
            Ok(Some(Reply::Registered(id))) => {
                ffi::lua_rawgeti_(state, ffi::LUA_REGISTRYINDEX, *id);
                true
            }
            Ok(None) | Err(_) => false,
        };
        if !is_done {
            go_the_usual_way(state);
        }
        1
    }
}

/// # Safety
/// It is for `dispatch` to call, with only its arguments on the stack.
unsafe fn go_the_usual_way(state: *mut ffi::lua_State) {
    // SAFETY: scripts cannot reach upvalues, so they are as `with_short_cut` made them.
    unsafe {
        if ffi::lua_istable(state, ffi::lua_upvalueindex(2)) != 0 && ffi::lua_gettop(state) >= 2 {
            ffi::lua_pushvalue(state, 2);
            if ffi::lua_rawget(state, ffi::lua_upvalueindex(2)) != ffi::LUA_TNIL {
                return;
            }
            ffi::lua_pop(state, 1);
        }
        ffi::lua_pushvalue(state, ffi::lua_upvalueindex(1));
        ffi::lua_insert(state, 1);
        ffi::lua_call(state, ffi::lua_gettop(state) - 1, 1);
    }
}

/// Pushes anything but a table or a function, and says whether it did.
///
/// # Safety
/// The stack must have room, and the call must be protected.
#[inline(always)]
pub(super) unsafe fn push(state: *mut ffi::lua_State, value: &Value) -> bool {
    // SAFETY: Lua copies the text.
    unsafe {
        match value {
            Value::Nil => ffi::lua_pushnil(state),
            Value::Bool(flag) => ffi::lua_pushboolean(state, (*flag).into()),
            Value::Int(number) => ffi::lua_pushnumber(state, *number as f64),
            Value::Float(number) => ffi::lua_pushnumber(state, *number),
            Value::Text(text) => ffi::lua_pushlstring_(state, text.as_ptr().cast(), text.len()),
            Value::Entity(entity) => {
                ffi::lua_pushlightuserdata(state, std::ptr::without_provenance_mut(entity.id() as usize))
            }
            Value::Table(_) | Value::Function(_) => return false,
        }
    }
    true
}

/// # Safety
/// The value at `index` must stay there for `'a`.
#[inline(always)]
pub(super) unsafe fn read<'a>(state: *mut ffi::lua_State, index: c_int, longest_text: usize) -> Quick<'a> {
    // SAFETY: each value is read as the type that it has, which neither converts nor allocates. ASCII is UTF-8.
    unsafe {
        match ffi::lua_type(state, index) {
            ffi::LUA_TNONE | ffi::LUA_TNIL => Quick::Nil,
            ffi::LUA_TBOOLEAN => Quick::Bool(ffi::lua_toboolean(state, index) != 0),
            ffi::LUA_TNUMBER => Quick::Number(ffi::lua_tonumber(state, index)),
            ffi::LUA_TTABLE => Quick::Table(ffi::lua_topointer(state, index).addr()),
            ffi::LUA_TLIGHTUSERDATA => Entity::from_id(ffi::lua_touserdata(state, index).addr() as u64)
                .map_or(Quick::Other, Quick::Entity),
            ffi::LUA_TSTRING => {
                let mut length = 0;
                let start = ffi::lua_tolstring(state, index, &mut length);
                match std::slice::from_raw_parts(start.cast::<u8>(), length) {
                    _ if length > longest_text => Quick::Other,
                    // For a name, this takes a quarter of the time.
                    bytes if bytes.is_ascii() => Quick::Text(str::from_utf8_unchecked(bytes)),
                    bytes => str::from_utf8(bytes).map_or(Quick::Other, Quick::Text),
                }
            }
            _ => Quick::Other,
        }
    }
}

/// mlua's own handler, which is the same function for every VM.
static USUAL_INTERRUPT: OnceLock<ffi::lua_InterruptFunction> = OnceLock::new();

/// What a VM's steps are counted against.
pub trait Steps {
    /// Counts one, and says whether the code may go on.
    fn take() -> bool;
}

/// Counts each step here, and leaves to the handler that has been set only the raising of an overrun.
pub fn count_steps_directly<S: Steps>(lua: &Lua) -> mlua::Result<()> {
    unsafe extern "C-unwind" fn interrupt<S: Steps>(state: *mut ffi::lua_State, collecting: c_int) {
        if collecting < 0
            && !catch_unwind(S::take).unwrap_or(false)
            && let Some(usual) = USUAL_INTERRUPT.get()
        {
            // SAFETY: it is called as Lua would have called it.
            unsafe { usual(state, collecting) };
        }
    }
    // SAFETY: the callbacks belong to this VM, which `exec_raw` has locked.
    unsafe {
        lua.exec_raw((), |state| {
            if let Some(usual) = (*ffi::lua_callbacks(state)).interrupt.replace(interrupt::<S>) {
                USUAL_INTERRUPT.get_or_init(|| usual);
            }
        })
    }
}

/// Joining, comparing or doing sums with strings takes no step, however long they are, and a page of source holds
/// thousands of those in a row. So once a bot's VM has made a long string, its time is checked at each instruction.
pub fn watch_long_strings(lua: &Lua) -> mlua::Result<()> {
    const LONG: usize = 2048;

    unsafe extern "C-unwind" fn instruction(state: *mut ffi::lua_State, _: *mut ffi::lua_Debug) {
        if !catch_unwind(crate::bots::meter::has_time).unwrap_or(false)
            && let Some(usual) = USUAL_INTERRUPT.get()
        {
            // SAFETY: Lua has saved its place and made room on the stack, as it does for an interrupt.
            unsafe { usual(state, -1) };
        }
    }

    unsafe extern "C-unwind" fn allocated(
        state: *mut ffi::lua_State,
        _: *mut c_void,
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
