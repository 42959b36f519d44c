//! Runs a mud world for real: an engine with a clock, durable saves, backups, reloading, recording and workers.
//!
//! It has no sockets and no terminal. You give a [`Host`] each [`Step`] and a [`Sink`] for the output, and sleep until
//! there is input, a [`Notice`] or the end of [`Host::idle_time`].
//!
//! ```
//! use mud_host::{Host, Options, Profile, Sink, Step, WorldFiles};
//!
//! struct Held(String);
//! impl Sink for Held {
//!     fn send(&mut self, output: mud_core::Output<'_>) {
//!         if let mud_core::Output::Text { text, .. } = output {
//!             self.0 += text.as_str();
//!         }
//!     }
//! }
//!
//! let source = mud_script::Source::new("yard").with("yard.lua", "room 'yard' { name = 'The Yard' }");
//! let files = WorldFiles::new(source, Profile { name: "kiosk", extend: |_| {} });
//! let (mut host, _) = Host::open(files, &Options::default(), std::sync::Arc::new(|_| ()))?;
//! let mut held = Held(String::new());
//! host.apply(Step::Connect("Alice".into()), &mut held)?;
//! // Output is shown only once what led to it is on the disk.
//! host.save_now()?;
//! assert!(held.0.contains("The Yard"));
//! # Ok::<(), mud_host::Error>(())
//! ```

#[cfg(feature = "bots")]
mod bots;
mod error;
mod host;
mod notices;
mod recording;
mod replay;
mod saver;
mod step;
mod world;

pub use error::{Error, describe};
pub use host::{Choice, Host, Opened, Options, Sink, message_text, release_memory};
pub use notices::{HeldSignals, Notice, Notify, Signals};
pub use recording::Recording;
pub use replay::Replay;
pub use saver::restore;
pub use step::Step;
pub use world::{Hold, Profile, WorldFiles};

type Result<T, E = Error> = std::result::Result<T, E>;
