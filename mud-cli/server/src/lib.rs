//! Serves a mud world by telnet, TLS, the web and framed messages, with accounts.
//!
//! One thread runs the game and every socket, with one read and one write for each command.
//!
//! ```
//! use mud_host::WorldFiles;
//! use mud_server::{Options, Server};
//!
//! let source = mud_script::Source::new("yard").with("yard.lua", "room 'yard' {}");
//! let files = WorldFiles::new(source, mud_server::PROFILE);
//! let server = Server::open(files, &Options { port: 0, ..Options::default() })?;
//! println!("telnet is on {}", server.address());
//! std::thread::spawn(server.stopper());
//! server.run()?;
//! # Ok::<(), mud_server::Error>(())
//! ```

mod accounts;
mod chains;
mod commands;
mod data;
pub mod frame_ids;
mod frames;
#[cfg(any(feature = "metrics", feature = "web"))]
mod http;
mod input;
mod keys;
#[cfg(feature = "metrics")]
mod metrics;
mod net;
mod pager;
mod pinned_view;
mod presence;
mod reloading;
mod rounds;
mod server;
mod session;
mod settings;
mod throttle;
mod words;

pub use accounts::Account;
pub use commands::{PROFILE, add_words};
pub use pinned_view::PinnedView;
pub use server::{Error, Options, Server, serve};
pub use settings::check_settings;

type Result<T, E = Error> = std::result::Result<T, E>;
