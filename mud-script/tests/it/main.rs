//! Lua worlds, through the public interface.

mod bad_worlds;
#[cfg(all(feature = "bots", feature = "luau"))]
mod bots;
mod check;
mod components;
mod conservation;
mod converting;
mod docs;
mod edits;
mod embedding;
mod exploring;
mod invariants;
#[cfg(feature = "lua54")]
mod lua54;
mod menus;
mod modules;
mod panics;
mod random_play;
mod sandbox;
#[cfg(all(feature = "bots", feature = "luau"))]
mod snake;
mod tables;
mod text;
mod tiled;
mod transcripts;
mod views;
#[cfg(not(feature = "bots"))]
mod without_bots;

use mud_core::{Engine, Entity, Output};
use mud_script::Source;

fn source(lua: &str) -> Source {
    Source::new("test").with("test.lua", lua)
}

/// One player, Alice, in a world.
struct Play {
    engine: Engine,
    alice: Entity,
}

impl Play {
    fn new(lua: &str) -> Self {
        Self::start(Engine::new(source(lua).load().unwrap(), 0).unwrap())
    }

    fn start(mut engine: Engine) -> Self {
        // No result here may depend on how fast the machine is.
        engine.set_watchdog(None);
        let alice = engine.connect("Alice").unwrap();
        engine.output().count();
        Self { engine, alice }
    }

    /// A world with one room, in which `run` runs `body`.
    fn running(top: &str, body: &str) -> Self {
        Self::new(&format!(
            "room 'hall' {{}} {top}\ncommand 'run' {{ 'run', perform = function(act) {body} end }}"
        ))
    }

    /// The log, then what anyone reads.
    fn read(&mut self) -> String {
        let line = |output| match output {
            Output::Text { text, .. } => Some(text.to_string()),
            Output::Log(line) => Some(line.into()),
            Output::Fault(fault) => Some(fault.to_string()),
            _ => None,
        };
        self.engine.output().filter_map(line).collect::<Vec<_>>().join("\n")
    }

    fn send(&mut self, line: &str) -> String {
        self.engine.input(self.alice, line).unwrap();
        self.read()
    }
}

/// The fast paths are on or off for a whole process, so this runs the other tests in a new one. It leaves out the
/// slowest, the built-in world, which the run on Lua 5.4 plays without them.
#[test]
#[cfg(all(feature = "luau", debug_assertions))]
#[ignore = "it runs the others again, so .ci/run asks for it"]
fn all_pass_without_fast_paths() {
    let mut tests = std::process::Command::new(std::env::current_exe().unwrap());
    tests.args(["--quiet", "--skip", "built_in_world"]).env("MUD_NO_FAST_PATHS", "1");
    assert!(tests.status().unwrap().success());
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

/// Whether an error or a reply says that this build cannot run players' code. A test then goes no further.
fn needs_bots(said: &impl ToString) -> bool {
    let signs = ["cannot run players' code", "不能运行玩家的代码", "needs players' bots"];
    !cfg!(all(feature = "bots", feature = "luau")) && signs.iter().any(|sign| said.to_string().contains(sign))
}
