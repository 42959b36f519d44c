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
//! | Read the world | [`World`], and [`perception`] for what one player can tell of it |
//! | Offer choices | [`Engine::menu`], [`Engine::view`], [`menu`] |
//! | Change it | [`Game`], from [`Engine::transact`] or a command's [`Act`] |
//! | Show it | [`Output`] and [`text`], or [`WorldEvent`] and [`World::query`] |
//! | Keep it | [`Snapshot`], [`save`] |
//!
//! | Cargo feature | Adds |
//! |---|---|
//! | `bots`, on by default | Jobs that run players' own code |
//! | `sqlite` | The save file |
//! | `telnet` | The telnet codec |
//! | `tiled` | Maps from the Tiled editor |
#![forbid(unsafe_code)]

// The layers. Each uses only those before it.
mod base;

mod maps;
pub mod text;

mod rules;

mod world;

pub mod perception;

mod parse;

mod game;

pub mod save;

mod engine;

mod features;

#[doc(hidden)]
pub mod internal;

pub use base::{
    Action, Component, Delay, Entity, Fault, Halt, Key, Limits, Note, Origin, Outcome, Refusal, Role, Str,
    Table, Value,
};
pub use engine::{Engine, FixedStep};
#[cfg(feature = "bots")]
pub use features::bots;
pub use features::{building, community, transcript, wire};
pub use game::{Act, Error, Game, Output, Stats};
pub use rules::{
    Allow, Command, Definition, Event, Flag, Kind, Phase, Problem, Problems, Rules, RulesBuilder, Severity,
};
pub use save::Snapshot;
pub use text::Message;
pub use world::{World, WorldEvent};

/// What players may type, and what the game is waiting for from them.
pub mod input {
    pub use crate::base::{MAX_DRAFT, MAX_LINE};
    pub use crate::game::{Answers, Lapse, MAX_COMMANDS, Question, check_name, is_drafting, key_line, keys};
    pub use crate::rules::CommandInfo;
}

/// What a player can choose, as data: see [`Engine::menu`] and [`Command::candidates`].
pub mod menu {
    pub use crate::game::{Filter, Menu};
    pub use crate::rules::{Amount, Candidate, Offer};
}

/// Messages for clients that are not terminals: requests, each a transaction with one response, and pushes.
pub mod requests {
    pub use crate::game::{Recipient, clients};
    pub use crate::rules::{Asked, Client, Request, Schema};
}

/// Game code, whatever language it is written in. A scripting back end implements [`Script`](script::Script).
pub mod script {
    pub use crate::base::{Call, Function, MAX_NESTING, NoteValue, Script, Watchdog};
}

/// Exits, grids of cells and their maps, paths, travel, and private copies of places.
///
/// A grid is one entity. Each of its cells has an [`Entity`] id and acts as a room, but takes up memory only while
/// something is in it or set on it.
///
/// ```
/// use mud_core::{Definition, Engine, Rules, space};
///
/// let cave = Definition::grid("cave").set("start", true).set("map", ".#.\n...");
/// let mut engine = Engine::new(Rules::builder().define(cave).build()?, 0)?;
/// let way = engine.transact(|game| {
///     let cave = game.the("cave")?.expect("nothing has destroyed it");
///     let (from, to) = (game.cell(cave, 0, 0).unwrap(), game.cell(cave, 2, 0).unwrap());
///     space::path(game, from, to, None)
/// })?;
/// assert_eq!(way.unwrap(), ["south", "east", "east", "north"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub mod space {
    pub use crate::base::{MAX_SIDE, offset, opposite};
    pub use crate::features::copies::{copy, share_copies_by};
    pub use crate::features::paths::{Walk, depth_first, path};
    pub use crate::features::pockets::shut_off_by;
    pub use crate::features::sketch::{Mark, Sketch, View, sketch};
    pub use crate::features::travel::{Destination, stop_travelling, travel};
    pub use crate::features::ways::ways_out;
    pub use crate::maps::{Flips, Layer, MapError, Object, Tile, TileMap};
    pub use crate::world::Exit;
}
