//! Connections, from the socket up to lines and data.

mod client;
mod clients;
mod framed;
mod inbox;
mod link;
mod listeners;
mod renderings;
mod script_log;
mod shares;
mod socket;
#[cfg(feature = "tls")]
mod tls;
#[cfg(feature = "web")]
mod web;

pub use client::{Client, ClientId, State};
pub use clients::Clients;
pub use inbox::Inbound;
pub use link::{Parting, Styling};
pub use listeners::{Listeners, network_of};
