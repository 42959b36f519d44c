//! Keeps the frame where Lua's calls back can reach it. They do so several times for each line of script, and a
//! library's scoped thread-local took a tenth of that time.

use std::cell::Cell;
use std::ptr::NonNull;

use crate::bridge::frame::Frame;

type Lent = Option<NonNull<Frame<'static>>>;

thread_local!(static LENT: Cell<Lent> = const { Cell::new(None) });

/// Puts back what was lent before, even after a panic or an error of Lua's.
struct Restore(Lent);

impl Drop for Restore {
    #[inline]
    fn drop(&mut self) {
        LENT.set(self.0);
    }
}

#[inline]
pub fn lend<T>(mut frame: Frame<'_>, body: impl FnOnce() -> T) -> T {
    let _restore = Restore(LENT.replace(Some(NonNull::from(&mut frame).cast())));
    body()
}

/// Takes the frame out for as long as `body` runs. It gets `None` if there is none, or it is already out.
#[inline]
pub fn borrow<T>(body: impl FnOnce(Option<Frame<'_>>) -> T) -> T {
    let restore = Restore(LENT.take());
    // SAFETY: the pointer is set only while `lend` holds the frame on this thread, and nobody else can take it until
    // `restore` is dropped. `body` must accept any lifetime, so it cannot keep the borrow.
    let frame = restore.0.map(|mut frame| unsafe { frame.as_mut() });
    body(frame.map(|frame| Frame { game: frame.game, action: frame.action.as_deref_mut(), this: frame.this }))
}
