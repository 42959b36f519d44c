//! The `mud` command, run as its users run it.
#![cfg(unix)]

mod accounts;
#[cfg(feature = "bots")]
mod arena;
mod catalogues;
mod choices;
mod client;
mod community;
mod crash;
mod edits;
mod frames;
#[cfg(feature = "import")]
mod import;
mod limits;
mod newcomers;
mod operations;
mod play;
mod real_clients;
mod replay;
mod saves;
mod secrets;
mod serve;
mod sizes;
mod support;
mod telnet;
mod tools;
mod web;
