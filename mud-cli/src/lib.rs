//! Plays and hosts mud worlds. This is the `mud` command, for a game to call too.
//!
//! ```no_run
//! use mud_cli::{GameOptions, ServeOptions};
//!
//! let game = GameOptions { world: Some("harbour.lua".into()), ..GameOptions::default() };
//! mud_cli::serve(&ServeOptions { game, guests: true, ..ServeOptions::default() })?;
//! # Ok::<(), anyhow::Error>(())
//! ```

mod account;
mod args;
#[cfg(feature = "import")]
mod import;
mod log;
mod play;
mod replay;
mod saves;
mod serve;
mod tools;
mod world;

pub use account::account;
pub use args::{AccountOptions, GameOptions, PlayOptions, ReplayOptions, ServeOptions, main};
#[cfg(feature = "import")]
pub use import::{ImportOptions, import};
pub use play::play;
pub use replay::replay;
pub use serve::{Server, serve};
pub use world::built_in_world;

/// Runs the manual's samples.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../docs/choices.md")]
#[doc = include_str!("../../docs/embedding.md")]
struct Manual;
