//! Worlds written in Lua, for the [`mud_core`] engine.
//!
//! Lua holds a world's code and the engine holds its state, so a script's changes roll back, save and outlive a
//! reload like any other. Scripts run in a sandbox, within the engine's [`Limits`](mud_core::Limits).
//!
//! ```
//! use mud_core::{Engine, Output};
//! use mud_script::Source;
//!
//! let source = Source::new("belfry").with("belfry.lua", r#"
//!     room "belfry" {}
//!     item "bell" { at = "belfry", fixed = true }
//!     command "ring" {
//!       "ring <bell:near>",
//!       perform = function(act) act:tell "{Actor} {ring|rings} {bell}." end,
//!     }
//! "#);
//! let mut engine = Engine::new(source.load()?, 0)?;
//! let player = engine.connect("Alice")?;
//! engine.input(player, "ring bell")?;
//!
//! let Some(Output::Text { text, .. }) = engine.output().last() else { panic!() };
//! assert_eq!(text.as_str(), "You ring the bell.");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod backend;
#[cfg(all(feature = "bots", feature = "luau"))]
mod bots;
mod bridge;
mod check;
mod conventions;
mod errors;
mod load;
mod modules;
mod raw;
mod sandbox;
mod settings;
mod source;
mod testing;

pub use check::{Report, check};
pub use load::Loader;
pub use source::Source;
pub use testing::test;

/// What only the project's other crates and its tests need. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::bridge::act::METHODS as ACT_METHODS;
    pub use crate::bridge::entity::METHODS as ENTITY_METHODS;
    pub use crate::modules::MODULES;
    pub use crate::source::{differences, is_world_file, may_be_a_map, read_text};
    pub use crate::testing::transcripts;

    /// The whole Lua API as annotations, for the Lua language server.
    pub const TYPES: &str = include_str!("../types/mud.lua");
}

/// Loads the world in a `.lua` file or a folder.
pub fn load(path: impl AsRef<std::path::Path>) -> Result<mud_core::Rules, mud_core::Problems> {
    Source::read(path)?.load()
}
