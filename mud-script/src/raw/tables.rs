//! Walks and builds tables on Luau's stack.

use std::ffi::c_int;

use mlua::{Lua, Result, ffi};
use mud_core::{Table, Value};

use super::stack::{push, read};
use crate::backend::fast::Borrowed;

/// Longer text is not copied until it has been charged for.
const LONGEST_TEXT: usize = 4096;
/// A larger table is left to mlua, where Lua's limit on memory holds from the start.
const LONGEST_PLAN: usize = 1 << 16;

/// A value that stays on the stack of a locked VM for `'a`.
///
/// No method raises a Lua error. Their callers reach Lua only through mlua, which catches errors and leaves the stack
/// as it was. A slot must not be used from inside a function that Lua calls, where positions on the stack differ.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    lua: &'a Lua,
    state: *mut ffi::lua_State,
    index: c_int,
}

/// Puts the top of the stack back, after an early return or a panic too.
struct Restore(*mut ffi::lua_State, c_int);

impl Restore {
    /// Makes room for two values, and for what mlua needs to read one.
    ///
    /// # Safety
    /// The VM must stay locked until the result is dropped, and nothing that is on the stack now may be popped.
    unsafe fn with_room(state: *mut ffi::lua_State) -> Result<Self> {
        // SAFETY: neither call raises an error.
        let (has_room, top) = unsafe { (ffi::lua_checkstack(state, 4) != 0, ffi::lua_gettop(state)) };
        if has_room { Ok(Self(state, top)) } else { Err(mlua::Error::StackError) }
    }
}

impl Drop for Restore {
    fn drop(&mut self) {
        // SAFETY: the VM is still locked, and popping raises no error.
        unsafe { ffi::lua_settop(self.0, self.1) }
    }
}

impl<'a> Slot<'a> {
    /// Puts a table on the stack while `body` runs.
    pub fn with(lua: &Lua, table: &mlua::Table, body: impl FnOnce(Slot<'_>) -> Result<()>) -> Result<()> {
        // SAFETY: `exec_raw_lua` locks the VM, and there is room. `body` cannot keep the slot.
        lua.exec_raw_lua(|raw| unsafe {
            let top = Restore::with_room(raw.state())?;
            raw.push(table)?;
            body(Slot { lua, state: raw.state(), index: top.1 + 1 })
        })
    }

    #[inline(always)]
    pub fn read(self) -> Borrowed<'a> {
        // SAFETY: the value stays there for `'a`.
        unsafe { read(self.state, self.index, LONGEST_TEXT) }
    }

    /// Whether it is a table with no metatable.
    pub fn is_plain_table(self) -> bool {
        // SAFETY: the value is there, and this pushes nothing.
        matches!(self.read(), Borrowed::Table(_))
            && unsafe { ffi::lua_getmetatablepointer(self.state, self.index) }.is_null()
    }

    pub fn to_mlua(self) -> Result<mlua::Value> {
        // SAFETY: there is room, and mlua pops from the thread that this pushes to.
        self.lua.exec_raw_lua(|raw| unsafe {
            assert_eq!(raw.state(), self.state);
            let _top = Restore::with_room(self.state)?;
            ffi::lua_pushvalue(self.state, self.index);
            raw.pop()
        })
    }

    /// Passes `each` the key and value of each entry of this table.
    #[inline(always)]
    pub fn for_each(self, mut each: impl FnMut([Slot<'_>; 2]) -> Result<()>) -> Result<()> {
        // SAFETY: it is a table, there is room, and `each` cannot keep the slots. `lua_rawiter` keeps within the
        // table, however that changes.
        unsafe {
            assert!(ffi::lua_istable(self.state, self.index) != 0);
            let top = Restore::with_room(self.state)?;
            let mut position = ffi::lua_rawiter(self.state, self.index, 0);
            while position >= 0 {
                each([Slot { index: top.1 + 1, ..self }, Slot { index: top.1 + 2, ..self }])?;
                ffi::lua_settop(self.state, top.1);
                position = ffi::lua_rawiter(self.state, self.index, position);
            }
        }
        Ok(())
    }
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

type Plan<'a> = smallvec::SmallVec<[Op<'a>; 32]>;

/// Copies a table into Lua in one call. It gives up on a function, and on text for which `accepts` is false.
pub fn create(lua: &Lua, table: &Table, accepts: impl Fn(&str) -> bool) -> Result<Option<mlua::Table>> {
    // Walking a table can allocate, so that is over before anything can raise an error.
    let mut ops = Plan::new();
    if plan(table, &accepts, &mut ops).is_none() {
        return Ok(None);
    }
    // SAFETY: `exec_raw` protects the call, which only borrows `ops`. Each table makes room for itself and an entry,
    // and `plan` puts each `Set` after a table, a key and a value.
    unsafe {
        lua.exec_raw((), |state| {
            for &op in ops.as_slice() {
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

fn plan<'a>(table: &'a Table, accepts: &impl Fn(&str) -> bool, ops: &mut Plan<'a>) -> Option<()> {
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
