//! Plays and hosts mud worlds. This is the `mud` command, for a game to call too.
//!
//! ```no_run
//! use mud_cli::{GameOptions, ServeOptions};
//!
//! let game = GameOptions { world: Some("harbour.lua".into()), ..GameOptions::default() };
//! mud_cli::serve(&ServeOptions { game, guests: true, ..ServeOptions::default() })?;
//! # Ok::<(), anyhow::Error>(())
//! ```

mod args;
mod host;
#[cfg(feature = "import")]
mod import;
mod play;
mod replay;
mod saves;
mod serve;
mod tools;

pub use args::{AccountOptions, GameOptions, PlayOptions, ReplayOptions, ServeOptions, main};
pub use host::built_in_world;
#[cfg(feature = "import")]
pub use import::{ImportOptions, import};
pub use play::play;
pub use replay::replay;
pub use serve::{Server, account, serve};

/// Runs the manual's samples.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../docs/embedding.md")]
struct Manual;
