//! What every layer uses: entities, values, faults, and the handling of words.

mod action;
mod clean;
mod column;
mod compass;
mod entity;
mod fault;
pub(crate) mod function;
mod limits;
mod note;
mod origin;
mod packed;
mod role;
mod suggest;
mod value;
mod words;

pub use action::Action;
pub(crate) use clean::{as_template, verbatim_lines};
pub use clean::{printable, verbatim};
pub use column::Component;
pub(crate) use column::{Column, Slot, Typed};
pub(crate) use compass::{COMPASS, direction_order, step};
pub use compass::{offset, opposite};
pub(crate) use entity::Square;
pub use entity::{Entity, MAX_SIDE};
pub use fault::{Fault, Halt, Outcome};
pub(crate) use function::Run;
pub use function::{Call, Function, Script};
pub use limits::{Limits, MAX_DRAFT, MAX_LINE, Watchdog};
pub use note::{Note, NoteValue};
pub use origin::Origin;
pub use role::Role;
pub use suggest::{did_you_mean, nearest};
pub(crate) use value::{Form, NIL, Props, unmarked};
pub use value::{Key, MAX_NESTING, Str, Table, Value};
pub(crate) use words::{Line, Phrase, Word, Words, phrase};
pub use words::{fold, words};
