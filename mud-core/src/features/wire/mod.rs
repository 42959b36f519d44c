//! Between a connection's bytes and its lines or frames. These types do no I/O, and give the same result however the
//! bytes are split.

mod frames;
mod lines;
#[cfg(feature = "telnet")]
mod telnet;

pub use frames::{Frames, Oversized, reserved};
pub use lines::{BadLine, Lines};
#[cfg(feature = "telnet")]
pub use telnet::{Encoding, Heard, Msdp, Protocol, Telnet, Terminal};
