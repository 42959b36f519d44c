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
    const { assert!(N < ffi::LUA_MINSTACK as usize) };
    // SAFETY: `exec_raw` protects the call, and has pushed the two upvalues that `dispatch` expects.
    unsafe { lua.exec_raw((general, known), |state| ffi::lua_pushcclosure(state, dispatch::<N, F>, 2)) }
}

/// What is left to do once a fast path has run. It is `Copy`, so it needs no dropping.
#[derive(Clone, Copy)]
enum Next {
    Return,
    PushText(*const str),
    CallGeneral,
}

unsafe extern "C-unwind" fn dispatch<const N: usize, F: FastPath<N>>(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: Lua gives a C function room for 20 more values, and its arguments stay on the stack while their text is
    // borrowed. The `Lua` that is running outlives the call, and `function` had an `F`. These pushes take no memory,
    // so they raise no error. Nothing else refers to `TEXT`, which lasts as long as the thread.
    let attempt = || unsafe {
        let (lua, mut args) = (Lua::get_or_init_from_ptr(state), [Borrowed::Nil; N]);
        for (index, arg) in (1..).zip(&mut args) {
            *arg = read(state, index, LONGEST_TEXT);
        }
        match super::another::<F>()(lua, args) {
            Some(Reply::Data(Value::Text(text))) => {
                let kept = TEXT.with(Cell::as_ptr);
                *kept = text;
                return Next::PushText((*kept).as_str());
            }
            Some(Reply::Data(Value::Table(_) | Value::Function(_))) | None => return Next::CallGeneral,
            Some(Reply::Data(single)) => push(state, Borrowed::from(&single)),
            Some(Reply::Registered(id)) => _ = ffi::lua_rawgeti_(state, ffi::LUA_REGISTRYINDEX, id),
            Some(Reply::Table(table)) => {
                if !lua.exec_raw_lua(|lua| lua.state() == state && lua.push(&table).is_ok()) {
                    return Next::CallGeneral;
                }
            }
        }
        Next::Return
    };
    // A panic recurs in the general function, where mlua carries it through Lua.
    let next = catch_unwind(AssertUnwindSafe(attempt)).unwrap_or(Next::CallGeneral);
    // SAFETY: there is room, and only `next` is alive if one of these raises an error. `TEXT` keeps the text until
    // another fast path runs on this thread, and Luau runs no script while it copies it. Scripts cannot reach
    // upvalues, so they are as `function` made them.
    unsafe {
        match next {
            Next::Return => {}
            Next::PushText(text) => push(state, Borrowed::Text(&*text)),
            Next::CallGeneral => {
                if ffi::lua_istable(state, ffi::lua_upvalueindex(2)) != 0 && ffi::lua_gettop(state) >= 2 {
                    ffi::lua_pushvalue(state, 2);
                    if ffi::lua_rawget(state, ffi::lua_upvalueindex(2)) != ffi::LUA_TNIL {
                        return 1;
                    }
                    ffi::lua_pop(state, 1);
                }
                ffi::lua_pushvalue(state, ffi::lua_upvalueindex(1));
                ffi::lua_insert(state, 1);
                ffi::lua_call(state, ffi::lua_gettop(state) - 1, 1);
            }
        }
    }
    1
}
