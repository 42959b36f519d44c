//! From templates to what each player reads, and the handling of what they type.

mod catalogue;
mod clean;
mod look;
mod message;
mod naming;
mod outbox;
mod output;
mod render;
mod template;
mod theme;

pub use crate::parse::{fold, words};
pub use crate::suggest::{did_you_mean, nearest};
pub(crate) use catalogue::Catalogue;
pub(crate) use clean::{as_template, verbatim_lines};
pub use clean::{printable, verbatim};
pub use look::{Colours, Look, columns};
pub use message::{Arg, Message};
pub(crate) use outbox::{Outbox, OutboxMark};
pub use output::{Link, Output, Span, Text};
pub(crate) use render::Viewpoint;
pub(crate) use template::{check, check_syntax, styles_in};
pub use theme::{Theme, style};
