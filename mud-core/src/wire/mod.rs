//! Between a connection's bytes and lines. These types do no I/O, and give the same result however the bytes are split.

mod lines;
#[cfg(feature = "telnet")]
mod telnet;

pub use lines::{BadLine, Lines};
#[cfg(feature = "telnet")]
pub use telnet::{Encoding, Heard, Msdp, Protocol, Telnet, Terminal};
