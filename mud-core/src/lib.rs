//! An embeddable MUD engine with no I/O, threads or clock of its own.
//!
//! Its promises, in order:
//!
//! 1. A command happens whole or not at all.
//! 2. The same rules, seed and input give the same output.
//! 3. Everything that changes can be saved, and survives an edit of the rules.
//!
//! [`Rules`] hold what an author writes, a [`World`] holds what changes in play, and an [`Engine`] runs the one on
//! the other. For worlds in Lua, see the `mud-script` crate.
//!
//! ```
//! use mud_core::{Definition, Engine, Output, Rules};
//!
//! let rules = Rules::builder()
//!     .define(Definition::room("cell").name("Damp Cell"))
//!     .define(Definition::item("spoon").name("bent spoon").at("cell"))
//!     .build()?;
//! let mut engine = Engine::new(rules, 0)?;
//! let player = engine.connect("Alice")?;
//! engine.input(player, "take spoon")?;
//!
//! let Some(Output::Text { text, .. }) = engine.output().last() else { panic!() };
//! assert_eq!(text.as_str(), "You take the bent spoon.");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | Write rules | [`RulesBuilder`], [`Definition`], [`Command`] |
//! | Run a game | [`Engine`], [`Action`], [`FixedStep`] |
//! | Change the world | [`Game`], from [`Engine::transact`] or a command's [`Act`] |
//! | Show it | [`Output`] and [`text`], or [`WorldEvent`] and [`World::query`] |
//! | Keep it | [`Snapshot`], [`save`] |
#![forbid(unsafe_code)]

mod action;
pub mod bots;
pub mod building;
mod check;
pub mod community;
mod debug;
mod engine;
mod error;
mod fixed_step;
mod game;
mod input;
mod parse;
pub mod requests;
mod rules;
pub mod save;
pub mod script;
pub mod space;
mod stdlib;
mod suggest;
pub mod text;
pub mod transcript;
mod value;
pub mod wire;
mod world;

pub use action::{Act, Action};
pub use check::Counts;
pub use engine::{Engine, MAX_LINE};
pub use error::{Error, Fault, Halt, Outcome};
pub use fixed_step::FixedStep;
pub use game::{Answers, Destination, Game, Stats, check_name};
pub use input::{MAX_COMMANDS, MAX_DRAFT, Typed, find_command};
pub use rules::{
    Allow, Command, CommandInfo, Definition, Entry, Event, Kind, Origin, Passage, Phase, Problem, Problems,
    Rules, RulesBuilder, Severity,
};
pub use save::Snapshot;
pub use text::{Message, Output};
pub use value::{Key, MAX_NESTING, Str, Table, Value};
pub use world::{Component, Entity, Exit, Flag, Limits, Preferences, Role, World, WorldEvent};
