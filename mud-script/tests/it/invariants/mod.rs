//! Several players and NPCs act at random with every module on, and each rule of the world is checked after each step.
//! RANDOM_GAMES sets how many games are played.

mod rules;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use mud_core::{Engine, Entity, Output, Role, Rules, community};
use mud_script::Loader;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

const NAMES: [&str; 4] = ["Ann", "Ben", "Cy", "Guest"];
const THINGS: [&str; 9] = ["torch", "torch", "girdle", "flask", "cup", "key", "casket", "gem", "pie"];
/// What players say, and nothing else does.
const WORDS: &str = "blather";
/// Each is a line, or several with `;` between them, which are then typed one at a time.
const LINES: &str = "north|south|south|east|west|west|xyzzy|around|up|flee|flee|travel green|look|map|i|party|who|\
    take THING|take THING|take all|drop THING|drop all|put THING in trunk|put THING in corpse|x THING|x NAME|\
    wear girdle|remove girdle|drink flask|fill cup from flask|empty flask|eat pie|make cup|loot|\
    light torch|extinguish torch|enter trunk;close trunk|close trunk|open trunk|exit|take key;unlock gate;drop key;west|\
    take casket;take gem;drop gem|take flask;down;attack ogre|take cup;down;fill cup from flask;up|down;empty flask;up|\
    attack rat|attack rat|cast venom on rat;flee|attack dog|buy dog|sell THING|talk to dealer;1|clap|restart|\
    say WORDS|yell WORDS|tell NAME WORDS|chat WORDS|mail NAME WORDS|emote WORDS|hug NAME|\
    give THING to NAME|pay NAME 1|invite NAME|join NAME|trade with NAME|offer THING|accept|follow NAME|follow NAME|lose";
/// Each must have been read or logged, or the test proves little.
const SIGNS: [&str; 12] = [
    "Someone says",
    "too dark",
    "doesn't want that",
    "been muted",
    "That belongs to",
    "can't carry",
    "story is over",
    "rat flees",
    "gate closes",
    "appears",
    "You follow",
    "credited from afar",
];

/// One thing that happened, and what came of it.
struct Step {
    before: Engine,
    /// Who typed what, if anyone did.
    typed: Option<(Entity, String)>,
    texts: Vec<(Entity, String)>,
}

/// What the test knows from having watched, and not from the engine.
#[derive(Default)]
struct Known {
    /// Reader, then speaker.
    ignoring: BTreeSet<(Entity, Entity)>,
    muted: BTreeSet<Entity>,
    /// Those who last read that it is dark.
    in_the_dark: BTreeSet<Entity>,
}

struct Table {
    engine: Engine,
    rules: Arc<Rules>,
    rng: Pcg64Mcg,
    known: Known,
    /// What a player is still to type, the next line last.
    plan: Vec<(Entity, String)>,
}

impl Table {
    fn playing(&self, name: &str) -> Option<Entity> {
        self.engine.player_named(name).filter(|&player| self.engine.world().is_playing(player))
    }

    /// Does something, and returns it if it was a typed line.
    fn act(&mut self) -> Option<(Entity, String)> {
        if let Some((player, line)) =
            self.plan.pop().filter(|(player, _)| self.engine.world().is_playing(*player))
        {
            self.engine.input(player, &line).unwrap();
            return Some((player, line));
        }
        let [name, other] = [(); 2].map(|()| *NAMES.choose(&mut self.rng).unwrap());
        let (player, target) = (self.playing(name), self.playing(other).filter(|_| other != name));
        let engine = &mut self.engine;
        match (self.rng.random_range(0..200), player, target) {
            (0, ..) => engine.reload(Arc::clone(&self.rules)).unwrap(),
            (1, ..) => *engine = Engine::restore(Arc::clone(&self.rules), engine.snapshot()).unwrap(),
            (2..50, ..) => engine.advance(Duration::from_millis(self.rng.random_range(0..3000))),
            (_, None, _) if name == "Guest" => drop(engine.connect_guest(name).unwrap()),
            (_, None, _) => drop(engine.connect(name).unwrap()),
            (50..54, Some(player), _) => engine.disconnect(player).unwrap(),
            (54, Some(player), _) => self.plan.push((player, "retire".into())),
            (55..59, Some(player), Some(target)) => {
                let is_new = toggle(&mut self.known.ignoring, (player, target));
                self.sanction(player, if is_new { "ignore" } else { "unignore" }, other);
            }
            (59, Some(admin), Some(target)) if self.known.muted.iter().all(|&muted| muted == target) => {
                let is_new = toggle(&mut self.known.muted, target);
                engine.transact(|game| Ok(game.set_role(admin, Role::Admin)?)).unwrap();
                self.sanction(admin, if is_new { "mute" } else { "unmute" }, other);
                self.engine.transact(|game| Ok(game.set_role(admin, Role::Player)?)).unwrap();
            }
            (_, Some(player), _) => {
                let lines = *Vec::from_iter(LINES.split('|')).choose(&mut self.rng).unwrap();
                let thing = THINGS.choose(&mut self.rng).unwrap();
                let lines = lines.replace("THING", thing).replace("NAME", other).replace("WORDS", WORDS);
                self.plan.extend(lines.rsplit(';').map(|line| (player, line.into())));
                return self.act();
            }
        }
        None
    }

    /// It is done even for one whose story is over, and who could not type it.
    fn sanction(&mut self, player: Entity, verb: &str, name: &str) {
        self.engine.input(player, "restart").unwrap();
        self.engine.input(player, &format!("{verb} {name}")).unwrap();
    }
}

/// Says whether it is in the set now.
fn toggle<T: Ord>(set: &mut BTreeSet<T>, entry: T) -> bool {
    !set.remove(&entry) && set.insert(entry)
}

#[test]
fn each_rule_holds_after_each_step() {
    let mut builder = Rules::builder();
    community::add_to(&mut builder);
    let rules =
        Arc::new(Loader::default().load(&crate::source(include_str!("world.lua")), &mut builder).unwrap());
    let mut seen = BTreeMap::from(SIGNS.map(|sign| (sign, 0)));
    for seed in 0..std::env::var("RANDOM_GAMES").map_or(4, |games| games.parse().unwrap()) {
        let (engine, rng) = (Engine::new(Arc::clone(&rules), seed).unwrap(), Pcg64Mcg::seed_from_u64(seed));
        let mut table =
            Table { engine, rules: Arc::clone(&rules), rng, known: Known::default(), plan: Vec::new() };
        for number in 0..2000 {
            table.engine.set_watchdog(None);
            let mut step = Step { before: table.engine.fork(), typed: table.act(), texts: Vec::new() };
            for output in table.engine.output() {
                let text = match output {
                    Output::Fault(fault) => panic!("seed {seed}, step {number}: {fault:#}"),
                    Output::Log(line) => line,
                    Output::Text { to, text } => {
                        step.texts.push((to, text.to_string()));
                        text.as_str()
                    }
                    _ => continue,
                };
                seen.iter_mut().for_each(|(sign, count)| *count += i32::from(text.contains(sign)));
            }
            if let Err(broken) = rules::check(&step, table.engine.world(), &mut table.known) {
                panic!("seed {seed}, step {number}: {broken}\n{:?}\n{:#?}", step.typed, step.texts);
            }
        }
    }
    println!("{seen:?}");
    assert!(seen.values().all(|&count| count > 0), "{seen:?}");
}
