//! What the benchmarks share.

pub mod guests;
pub mod process;
pub mod server;
mod worlds;

pub use worlds::*;
