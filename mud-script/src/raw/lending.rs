//! Keeps the [`Context`] where Lua's calls back can reach it. They do so several times for each line of script, and a
//! library's scoped thread-local takes a tenth of that time.

use std::cell::Cell;
use std::ptr::NonNull;

use crate::bridge::context::Context;

type Lent = Option<NonNull<Context<'static>>>;

thread_local!(static LENT: Cell<Lent> = const { Cell::new(None) });

/// Puts back what was lent before, even after a panic. No error of Lua's passes it, since mlua catches those first.
struct Restore(Lent);

impl Drop for Restore {
    #[inline]
    fn drop(&mut self) {
        LENT.set(self.0);
    }
}

#[inline]
pub fn lend<T>(mut context: Context<'_>, body: impl FnOnce() -> T) -> T {
    let _restore = Restore(LENT.replace(Some(NonNull::from(&mut context).cast())));
    body()
}

/// Takes the context out for as long as `body` runs. It gets `None` if there is none, or it is already out.
#[inline]
pub fn borrow<T>(body: impl FnOnce(Option<Context<'_>>) -> T) -> T {
    let restore = Restore(LENT.take());
    // SAFETY: the pointer is set only while `lend` holds the context on this thread, and nobody else can take it until
    // `restore` is dropped. `body` must accept any lifetime, so it cannot keep the borrow.
    let context = restore.0.map(|mut context| unsafe { context.as_mut() });
    body(context.map(|context| Context {
        game: context.game,
        action: context.action.as_deref_mut(),
        this: context.this,
    }))
}
