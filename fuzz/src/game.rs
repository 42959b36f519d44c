//! A small game, and what must hold of any.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use mud_core::{Engine, Entity, Kind, Output, Rules, RulesBuilder, Snapshot, World};

use crate::is_control;

/// A style that the house has and never uses, so that it shows only if typed text has become markup.
const FORGED: &str = "forged";

/// The rules of `world/house.toml`, to add to.
pub fn house() -> RulesBuilder {
    let mut rules = Rules::builder();
    mud_core::community::add_to(&mut rules);
    rules.style(FORGED, "red", None).toml("house.toml", None, include_str!("../world/house.toml"));
    rules
}

pub static HOUSE: LazyLock<Arc<Rules>> = LazyLock::new(|| house().build().unwrap().into());

/// Two players in a game that is being saved.
pub struct Play {
    pub engine: Engine,
    pub players: [Entity; 2],
    disk: Snapshot,
}

impl Play {
    const NAMES: [&str; 2] = ["Alice", "Bob"];

    pub fn new(rules: &Arc<Rules>) -> Self {
        let disk = Snapshot::blank(rules, 0);
        let mut engine = Engine::restore_saving(Arc::clone(rules), disk.clone()).unwrap();
        let players = Self::NAMES.map(|name| engine.connect(name).unwrap());
        read(&mut engine);
        Self { engine, players, disk }
    }

    /// Types each line, and passes `check` the world after it. An empty line changes who types, and takes a second.
    pub fn type_lines(&mut self, lines: &str, mut check: impl FnMut(&World)) {
        let mut who = 0;
        for line in lines.lines() {
            if line.is_empty() {
                who = 1 - who;
                self.engine.advance(Duration::from_secs(1));
            } else if self.engine.world().is_playing(self.players[who]) {
                self.engine.input(self.players[who], line).unwrap();
            } else {
                self.engine.connect(Self::NAMES[who]).unwrap();
            }
            read(&mut self.engine);
            check(self.engine.world());
        }
    }

    /// Checks that the changes add up to the game, and returns it.
    pub fn save(&mut self) -> &Snapshot {
        self.engine.flush();
        self.disk.apply(self.engine.take_changes().unwrap());
        assert_same(&self.disk, &self.engine.snapshot());
        &self.disk
    }
}

/// As bytes, by which a NaN is equal to itself.
pub fn assert_same(one: &Snapshot, other: &Snapshot) {
    assert!(one.to_bytes().unwrap() == other.to_bytes().unwrap(), "{one:?}\n{other:?}");
}

/// Takes the output, in which there must be no fault, control character or forged style.
pub fn read(engine: &mut Engine) {
    for output in engine.output() {
        match output {
            Output::Text { text, .. } => {
                assert!(!text.as_str().contains(is_control), "{text:?}");
                assert!(text.spans().all(|span| span.style != FORGED), "{text:?}");
            }
            Output::Fault(fault) => panic!("{fault:#}"),
            _ => {}
        }
    }
}

/// Every item and container, each of which must be in a room or with a player.
pub fn things(world: &World) -> Vec<Entity> {
    let mut things = world.entities();
    things.retain(|&thing| {
        thing != Entity::WORLD && matches!(world.kind(thing), Some(Kind::Item | Kind::Container))
    });
    for &thing in &things {
        let outermost = std::iter::successors(Some(thing), |&inner| world.holder(inner)).last().unwrap();
        assert!(matches!(world.kind(outermost), Some(Kind::Room | Kind::Player)), "{thing} is nowhere");
        assert!(world.contents(world.holder(thing).unwrap()).any(|other| other == thing));
    }
    things
}

/// Has a new player try whatever is there. Faults are allowed, since the world may be anything.
pub fn wander(engine: &mut Engine) {
    let Ok(player) = engine.connect("Alice") else { return };
    for line in
        ["look", "take all", "i", "map", "help", "open door", "n", "e", "s", "d", "drop all", "travel 0 0"]
    {
        engine.input(player, line).unwrap();
        engine.advance(Duration::from_secs(1));
    }
    for output in engine.output() {
        assert!(
            !matches!(output, Output::Text { text, .. } if text.as_str().contains(is_control)),
            "{output:?}"
        );
    }
}

/// Starts a world that has loaded, and plays it a little. A restart must then change nothing.
pub fn try_out(rules: Rules) {
    let rules = Arc::new(rules);
    let Ok(mut engine) = Engine::new(Arc::clone(&rules), 0) else { return };
    wander(&mut engine);
    let snapshot = engine.snapshot();
    let restarted =
        Engine::restore(rules, Snapshot::from_bytes(&snapshot.to_bytes().unwrap()).unwrap()).unwrap();
    assert_same(&restarted.snapshot(), &snapshot);
}

/// A game with some of each thing that a save can hold.
pub fn played() -> Play {
    let mut play = Play::new(&HOUSE);
    play.type_lines(include_str!("../seeds/commands/tour"), |_| {});
    play
}
