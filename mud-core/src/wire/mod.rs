//! From a connection's bytes to lines. These types do no I/O, and give the same result however the bytes are split.

mod lines;
mod telnet;

pub use lines::{BadLine, Lines};
pub use telnet::Telnet;
