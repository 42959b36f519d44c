//! Connections, from the socket up to lines and data.

mod client;
mod clients;
mod codec;
mod framed;
mod inbox;
mod listeners;
mod rates;
mod renderings;
mod script_log;
mod socket;
#[cfg(feature = "tls")]
mod tls;
#[cfg(feature = "web")]
mod web;

pub use client::{Client, ClientId, State};
pub use clients::Clients;
pub use codec::{CloseReason, Styling};
pub use inbox::Inbound;
pub use listeners::{Listeners, network_of};
