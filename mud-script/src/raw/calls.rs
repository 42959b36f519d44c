//! Functions that Luau calls directly, and that leave to mlua whatever they cannot do.

use std::cell::Cell;
use std::ffi::c_int;
use std::panic::{AssertUnwindSafe, catch_unwind};

use mlua::{Function, Lua, Table, ffi};
use mud_core::{Str, Value};

use super::stack::{push, read};
use crate::backend::fast::{Borrowed, FastPath, Reply};

/// Longer arguments go to the general function, which charges for them.
const LONGEST_TEXT: usize = 256;

thread_local! {
    /// Owns the text of the last reply, so that no Rust frame does if Lua has no memory to copy it.
    static TEXT: Cell<Str> = const { Cell::new(Str::new()) };
}

/// See [`crate::backend::fast::function`].
pub fn function<const N: usize, F: FastPath<N>>(
    lua: &Lua,
    general: Function,
    known: Option<Table>,
    _: F,
) -> mlua::Result<Function> {
    const { assert!(size_of::<F>() == 0 && N < ffi::LUA_MINSTACK as usize) };
    // SAFETY: `exec_raw` protects the call, and has pushed the two upvalues that `dispatch` expects.
    unsafe { lua.exec_raw((general, known), |state| ffi::lua_pushcclosure(state, dispatch::<N, F>, 2)) }
}

/// What is left to do once a fast path has run. It is `Copy`, so it needs no dropping.
#[derive(Clone, Copy)]
enum Rest {
    Nothing,
    PushText(*const str),
    CallGeneral,
}

unsafe extern "C-unwind" fn dispatch<const N: usize, F: FastPath<N>>(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: Lua gives a C function room for 20 more values, and its arguments stay on the stack while their text is
    // borrowed. The `Lua` that is running outlives the call. `F` has no bytes and is `Copy`, and `function` had one.
    let attempt = || unsafe {
        let (lua, fast_path) = (Lua::get_or_init_from_ptr(state), std::mem::zeroed::<F>());
        let mut args = [Borrowed::Nil; N];
        for (index, arg) in (1..).zip(&mut args) {
            *arg = read(state, index, LONGEST_TEXT);
        }
        fast_path(lua, args).map_or(Rest::CallGeneral, |reply| begin_reply(lua, state, reply))
    };
    // A panic recurs in the general function, where mlua carries it through Lua.
    let rest = catch_unwind(AssertUnwindSafe(attempt)).unwrap_or(Rest::CallGeneral);
    // SAFETY: there is room, and only `rest` is alive. `TEXT` keeps the text until another fast path runs on this
    // thread, and none can while Lua copies it, since Luau's collector runs no scripts.
    unsafe {
        match rest {
            Rest::Nothing => {}
            Rest::PushText(text) => push(state, Borrowed::Text(&*text)),
            Rest::CallGeneral => call_general(state),
        }
    }
    1
}

/// Pushes a reply, if that takes no memory. It raises no error.
///
/// # Safety
/// `state` must be a thread of `lua`'s, with room for two values.
#[inline(always)]
unsafe fn begin_reply(lua: &Lua, state: *mut ffi::lua_State, reply: Reply) -> Rest {
    // SAFETY: there is room, and none of these pushes allocates. Nothing else refers to what `TEXT` holds.
    unsafe {
        match reply {
            Reply::Data(Value::Text(text)) => {
                return TEXT.with(|kept| {
                    kept.set(text);
                    Rest::PushText((*kept.as_ptr()).as_str())
                });
            }
            Reply::Data(value) => match Borrowed::from(&value) {
                Borrowed::Other => return Rest::CallGeneral,
                single => push(state, single),
            },
            Reply::Registered(id) => _ = ffi::lua_rawgeti_(state, ffi::LUA_REGISTRYINDEX, id),
            Reply::Table(table) => {
                if !lua.exec_raw_lua(|lua| lua.state() == state && lua.push(&table).is_ok()) {
                    return Rest::CallGeneral;
                }
            }
        }
    }
    Rest::Nothing
}

/// # Safety
/// It is for `dispatch` to call, with only its arguments on the stack. It can raise any error.
unsafe fn call_general(state: *mut ffi::lua_State) {
    // SAFETY: scripts cannot reach upvalues, so they are as `function` made them. It needs room for one value.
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
