//! The `mud` command, run as its users run it.
#![cfg(unix)]

mod crash;
mod play;
mod replay;
mod serve;
mod support;
