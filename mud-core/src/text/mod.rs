//! Messages and their templates, styled text and how a terminal shows it, and the handling of what players type.

mod buffer;
mod catalogue;
mod lexicon;
mod look;
mod message;
mod styled;
mod template;
mod theme;
mod vocabulary;

pub use crate::base::{did_you_mean, fold, nearest, printable, verbatim, words};
pub(crate) use buffer::{Buffer, BufferMark};
pub(crate) use catalogue::{Catalogue, Grammar};
pub(crate) use lexicon::{Lexicon, Meaning};
pub use look::{Colours, Look, Preferences, columns};
pub(crate) use message::Source;
pub use message::{Arg, Message};
pub use styled::{Link, Span, Text};
pub(crate) use template::{Form, Piece, Pieces, check, check_syntax, styles_in, unknown_slot};
pub use theme::{Theme, style};
pub(crate) use vocabulary::{Fit, Vocabulary};
