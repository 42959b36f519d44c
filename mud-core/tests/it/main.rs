//! The engine without Lua, through the public interface.

mod bad_input;
mod changes;
mod frames;
mod hosting;
mod layers;
#[cfg(feature = "sqlite")]
mod save_file;
mod space;
mod stories;
mod wire;

use std::sync::Arc;

use mud_core::{Definition, Entity, Rules, Table};
use proptest::test_runner::{Config, RngSeed};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Fuel(i64);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
enum Mood {
    Calm,
    Hunting { prey: Entity, trail: Vec<Option<u64>>, range: f64 },
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn rules() -> Arc<Rules> {
    let stats =
        Table::from_iter([("marks", Table::list([1, 2])), ("wounds", Table::from_iter([("head", 1)]))]);
    let tick = |game: &mut mud_core::Game, this, _: &[_]| Ok(game.set(this, "ticked", true)?);
    let rules = Rules::builder()
        .register::<Fuel>("fuel")
        .register::<Mood>("mood")
        .define(Definition::room("hall").set("start", true).exit("east", "yard"))
        .define(Definition::room("yard").exit("west", "hall"))
        .define(Definition::container("box").set("fuel", 3).set("stats", stats).method("tick", tick))
        .define(
            Definition::container("chest").set("parent", "box").at("hall").set("stock", Table::list(["box"])),
        )
        .define(Definition::container("crate").set("parent", "box").at("yard"))
        .build();
    rules.unwrap().into()
}
