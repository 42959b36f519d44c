//! From templates to what each player reads.

mod catalogue;
mod clean;
mod message;
mod naming;
mod output;
mod render;
mod template;
mod theme;

pub(crate) use catalogue::Catalogue;
pub use clean::{printable, verbatim};
pub use message::{Arg, Message};
pub(crate) use output::{Outbox, OutboxMark};
pub use output::{Output, Span, Text};
pub(crate) use template::check;
pub use theme::{Theme, style};
