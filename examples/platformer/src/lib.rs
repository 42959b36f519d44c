//! A platformer, less its window. The rules and all the state are in the engine, written in Lua in `world/`; this crate
//! moves the bodies and tells the rules what they run into.
#![warn(missing_docs)]

mod editor;
mod game;
mod physics;
mod step;

pub use editor::{Brush, Editor};
pub use game::{Cue, Game, Tune};
pub use physics::Body;
pub use step::{Hero, Keys, STEPS_PER_SECOND};

/// Every error here is one to show to the player.
pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;
