//! Walks and builds tables on Luau's stack.

use std::ffi::c_int;

use mlua::{Lua, ffi};
use mud_core::Value;

use super::stack::{push, read};
use crate::backend::fast::Borrowed;
use crate::bridge::convert::Item;

/// Longer text is not copied until it has been charged for.
const LONGEST_TEXT: usize = 4096;
/// A larger table is left to mlua, where Lua's limit on memory holds from the start.
const LONGEST_PLAN: usize = 1 << 16;

/// Puts the top of the stack back, after an early return or a panic too.
struct Restore(*mut ffi::lua_State, c_int);

impl Drop for Restore {
    fn drop(&mut self) {
        // SAFETY: `for_each` drops this while the VM is locked, and has only pushed. Popping raises no error.
        unsafe { ffi::lua_settop(self.0, self.1) }
    }
}

/// Passes `each` the entries of a table, whatever its metatable.
#[inline]
pub fn for_each(
    lua: &Lua,
    table: &mlua::Table,
    mut each: impl FnMut(Item, Item) -> mlua::Result<()>,
) -> mlua::Result<()> {
    // SAFETY: the VM is locked, and there is room for the table, an entry and what mlua needs to pop it. Nothing here
    // raises an error, and `each` can reach Lua only through mlua, which catches errors and leaves the stack as it
    // was. Text is copied before it is popped. `lua_rawiter` keeps within the table, however that changes.
    lua.exec_raw_lua(|lua| unsafe {
        let state = lua.state();
        let _restore = Restore(state, ffi::lua_gettop(state));
        if ffi::lua_checkstack(state, 4) == 0 {
            return Err(mlua::Error::StackError);
        }
        lua.push(table)?;
        let pop = || match read(state, -1, LONGEST_TEXT).to_value() {
            Some(value) => {
                ffi::lua_pop(state, 1);
                Ok(Item::Copied(value))
            }
            None => lua.pop().map(Item::InLua),
        };
        let mut position = ffi::lua_rawiter(state, -1, 0);
        while position >= 0 {
            let (value, key) = (pop()?, pop()?);
            each(key, value)?;
            position = ffi::lua_rawiter(state, -1, position);
        }
        Ok(())
    })
}

/// One operation in building a table. It is `Copy`, so it needs no dropping.
#[derive(Clone, Copy)]
enum Op<'a> {
    Push(Borrowed<'a>),
    /// Pushes a table, with room for this many in its list and this many others.
    NewTable(c_int, c_int),
    /// Pops a key and a value into the table beneath them.
    Set,
}

/// Copies a table into Lua in one call. It gives up on a function, and on text for which `accepts` is false.
pub fn create(
    lua: &Lua,
    table: &mud_core::Table,
    accepts: impl Fn(&str) -> bool,
) -> mlua::Result<Option<mlua::Table>> {
    // Walking a table can allocate, so that is over before anything can raise an error.
    let mut ops = Vec::with_capacity(32);
    if plan(table, &accepts, &mut ops).is_none() {
        return Ok(None);
    }
    // SAFETY: `exec_raw` protects the call, which only borrows `ops`. Each table makes room for itself and an entry,
    // and `plan` puts each `Set` after a table, a key and a value.
    unsafe {
        lua.exec_raw((), |state| {
            for &op in &ops {
                match op {
                    Op::Push(value) => push(state, value),
                    Op::NewTable(listed, others) => {
                        ffi::luaL_checkstack(state, 3, std::ptr::null());
                        ffi::lua_createtable(state, listed, others);
                    }
                    Op::Set => ffi::lua_rawset(state, -3),
                }
            }
        })
    }
}

fn plan<'a>(
    table: &'a mud_core::Table,
    accepts: &impl Fn(&str) -> bool,
    ops: &mut Vec<Op<'a>>,
) -> Option<()> {
    let single = |value| match value {
        Borrowed::Other => None,
        Borrowed::Text(text) if !accepts(text) => None,
        _ => Some(Op::Push(value)),
    };
    let (start, mut count) = (ops.len(), 0);
    ops.push(Op::NewTable(0, 0));
    for (key, value) in table.iter() {
        ops.push(single(key.into())?);
        match value {
            _ if ops.len() > LONGEST_PLAN => return None,
            Value::Table(inner) => plan(inner, accepts, ops)?,
            _ => ops.push(single(value.into())?),
        }
        ops.push(Op::Set);
        count += 1;
    }
    // With holes, the length can be far more than the count.
    let listed = table.len().min(count);
    ops[start] = Op::NewTable(listed as c_int, (count - listed) as c_int);
    Some(())
}
