//! Short cuts for copying tables of plain data, which through mlua cost several locks and references for each entry.

use std::ffi::c_int;

use mlua::{Lua, ffi};
use mud_core::text::printable;
use mud_core::{Key, Table, Value};

use super::short_cuts::{push, read};
use crate::backend::Quick;

/// A table with more entries than this, in all, is left to the usual way, which charges as it goes.
const MOST_ENTRIES: usize = 512;
const LONGEST_TEXT: usize = 4096;

/// How text goes into Lua.
#[derive(Clone, Copy)]
pub enum Wording {
    /// As players would read it.
    Shown,
    Exact,
}

/// Copies a value into Lua, unless it holds a function.
pub fn copy_in(lua: &Lua, value: &Value, wording: Wording) -> mlua::Result<Option<mlua::Value>> {
    unsafe fn whole(state: *mut ffi::lua_State, value: &Value, wording: Wording) -> bool {
        // SAFETY: room is made for the table and an entry before they are pushed.
        unsafe {
            match (value, wording) {
                (Value::Text(text), Wording::Shown) if *printable(text) != **text => {
                    push(state, &(*printable(text)).into())
                }
                (Value::Table(table), _) => {
                    ffi::luaL_checkstack(state, 3, std::ptr::null());
                    let listed = table.len();
                    ffi::lua_createtable(
                        state,
                        listed as c_int,
                        table.iter().count().saturating_sub(listed) as c_int,
                    );
                    table.iter().all(|(key, value)| {
                        let is_whole =
                            whole(state, &key.clone().into(), wording) && whole(state, value, wording);
                        if is_whole {
                            ffi::lua_rawset(state, -3);
                        }
                        is_whole
                    })
                }
                _ => push(state, value),
            }
        }
    }

    let mut is_whole = false;
    // SAFETY: `exec_raw` protects the call, and takes the first of whatever is left on the stack.
    let copy = unsafe { lua.exec_raw((), |state| is_whole = whole(state, value, wording)) }?;
    Ok(Some(copy).filter(|_| is_whole))
}

/// Copies a small table that holds only plain data and short text, at most `levels` deep. `text` hears of each key
/// and value, and how many bytes of text it is.
pub fn copy_out(
    lua: &Lua,
    table: &mlua::Table,
    levels: usize,
    text: impl FnMut(usize),
) -> mlua::Result<Option<Table>> {
    // SAFETY: the VM is locked, the table is pushed where there is room for it, and the stack is put back. Reading
    // raises no error, so it needs no protected call.
    lua.exec_raw_lua(|lua| unsafe {
        let (state, top) = (lua.state(), ffi::lua_gettop(lua.state()));
        if ffi::lua_checkstack(state, 1) == 0 {
            return Ok(None);
        }
        lua.push(table)?;
        let copy = Copier { left: MOST_ENTRIES, entries: Vec::with_capacity(16), text }.table(state, levels);
        ffi::lua_settop(state, top);
        Ok(copy)
    })
}

struct Copier<F> {
    left: usize,
    /// Those read so far, of each table that is being copied.
    entries: Vec<(Key, Value)>,
    text: F,
}

impl<F: FnMut(usize)> Copier<F> {
    /// # Safety
    /// A table must be on top of the stack. Unless the result is `None`, the stack is as it was.
    unsafe fn table(&mut self, state: *mut ffi::lua_State, levels: usize) -> Option<Table> {
        let (levels, first, mut place) = (levels.checked_sub(1)?, self.entries.len(), 0);
        // SAFETY: room is made for a key and a value, which stay on the stack while they are read.
        unsafe {
            if ffi::lua_checkstack(state, 2) == 0 || ffi::lua_getmetatable(state, -1) != 0 {
                return None;
            }
            loop {
                place = ffi::lua_rawiter(state, -1, place);
                if place < 0 {
                    return Some(self.entries.drain(first..).collect());
                }
                self.left = self.left.checked_sub(1)?;
                let key = Key::try_from(self.single(read(state, -2, LONGEST_TEXT))?).ok()?;
                let value = match read(state, -1, LONGEST_TEXT) {
                    Quick::Table(_) => {
                        (self.text)(0);
                        self.table(state, levels)?.into()
                    }
                    other => self.single(other)?,
                };
                self.entries.push((key, value));
                ffi::lua_pop(state, 2);
            }
        }
    }

    #[inline(always)]
    fn single(&mut self, quick: Quick<'_>) -> Option<Value> {
        (self.text)(if let Quick::Text(text) = quick { text.len() } else { 0 });
        quick.value()
    }
}
