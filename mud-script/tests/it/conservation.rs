//! Whatever players do, and whenever they or the server stop, no coin or thing is made or lost.
//! RANDOM_GAMES sets how many games are played.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use mud_core::save::Snapshot;
use mud_core::{Engine, Entity, Kind, Output, World};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// It has no source of either: no loot, resets or wares made to order, and nobody is made with money.
const WORLD: &str = r#"
use "combat" { pvp = true }
use "death" { rot_after = "20s" }
use "npc" { wander_every = "10s" }
use "shop"
use "trade"
extend "player" { max_hp = 8, capacity = 6 }
room "market" {
  start = true,
  exits = { north = "alley", down = { to = "crypt", private = true } },
  stock = { { "gem", count = 8 }, { "bag", count = 3 }, { "sword", count = 3 }, { "hoard", count = 8 }, "idol" },
}
room "alley" { exits = { south = "market" }, stock = { { "thief", count = 3 } } }
room "crypt" { exits = { south = "market" } }
item "gem" { price = 9 }
item "sword" { price = 14, wieldable = true, damage = 4, modifiers = { max_hp = 3 } }
item "idol" { price = 5, wearable = true, cursed = true }
item "relic" { at = "market", keep = false, price = 3 }
item "hoard" { parent = "money_pile", money = 25 }
container "bag" { price = 4 }
npc "grocer" { at = "market", shop = { markup = 1.3 }, peaceful = false, max_hp = 30, damage = 0, respawn = "5s" }
on("start", function() the("grocer").money = 100 end)
npc "thief" { wander = true, scavenges = true, max_hp = 5, respawn = "30s" }
command "retire" { "retire", perform = function(act) ending(act.actor, "Retired") end }
"#;

const NAMES: [&str; 4] = ["Ann", "Ben", "Cy", "Guest"];
const THINGS: [&str; 8] = ["gem", "gem", "sword", "bag", "idol", "relic", "all", "2 gems"];
const AMOUNTS: [&str; 10] =
    ["1", "3", "7", "20", "0", "-4", "2.5", "2147483647", "99999999999999999999", "nan"];
const LINES: [&str; 31] = [
    "take THING",
    "take THING",
    "take hoard",
    "take coins",
    "drop THING",
    "drop AMOUNT coins",
    "put THING in bag",
    "put THING in corpse",
    "give THING to NAME",
    "pay NAME AMOUNT",
    "pay grocer AMOUNT",
    "pay thief AMOUNT",
    "sell THING",
    "sell THING",
    "buy THING",
    "buy AMOUNT gems",
    "wield sword",
    "wear idol",
    "attack NAME",
    "attack thief",
    "attack grocer",
    "flee",
    "loot",
    "loot",
    "north",
    "down",
    "buy gem",
    "sell gem",
    "south",
    "south",
    "restart",
];
const TRADING: [&str; 6] =
    ["offer THING", "offer THING", "offer AMOUNT coins", "withdraw THING", "accept", "accept"];
/// Each must have happened, or the test proves little.
const SIGNS: [&str; 8] = [
    "trade is done",
    "trade is off",
    "offer has changed",
    "You die",
    "thief dies",
    "You buy",
    "pays you",
    "leaving",
];

/// The money, and every thing that is anywhere a player could get it or has it.
fn holdings(world: &World) -> (i64, Vec<Entity>) {
    let all = world.entities();
    let purses = all.iter().map(|&one| world.get(one, "money")).filter(|money| !money.is_nil());
    let money = purses.map(|money| money.as_int().filter(|&money| money >= 0).unwrap()).sum();
    let is_goods = |&thing: &Entity| !world.get(thing, "price").is_nil();
    let is_in_play = |&thing: &Entity| {
        let outermost = std::iter::successors(Some(thing), |&inner| world.holder(inner)).last().unwrap();
        world.kind(outermost) == Some(Kind::Player) || world.rooms().contains(&outermost)
    };
    (money, all.into_iter().filter(is_goods).filter(is_in_play).collect())
}

fn fill(line: &str, rng: &mut Pcg64Mcg) -> String {
    let words: [(_, &[_]); 3] = [("THING", &THINGS), ("AMOUNT", &AMOUNTS), ("NAME", &NAMES)];
    words.into_iter().fold(line.into(), |line, (slot, words)| line.replace(slot, words.choose(rng).unwrap()))
}

fn act(engine: &mut Engine, rng: &mut Pcg64Mcg) {
    let [name, other] = [(); 2].map(|()| *NAMES.choose(rng).unwrap());
    let playing = |name| engine.player_named(name).filter(|&player| engine.world().is_playing(player));
    let (Some(player), partner) = (playing(name), playing(other)) else {
        if name == "Guest" { engine.connect_guest(name) } else { engine.connect(name) }.unwrap();
        return;
    };
    let is_trading = engine.world().flag(player, "trade");
    match (rng.random_range(0..200), partner) {
        (0..4, _) => engine.disconnect(player),
        (4, _) => engine.input(player, "retire"),
        (5..15, Some(partner)) => engine
            .input(player, &format!("trade with {other}"))
            .and(engine.input(partner, &format!("trade with {name}"))),
        (..130, _) if is_trading => engine.input(player, &fill(TRADING.choose(rng).unwrap(), rng)),
        _ => engine.input(player, &fill(LINES.choose(rng).unwrap(), rng)),
    }
    .unwrap();
}

#[test]
fn money_and_goods_are_conserved() {
    let rules = Arc::new(crate::source(WORLD).load().unwrap());
    let mut seen = BTreeMap::from(SIGNS.map(|sign| (sign, 0)));
    for seed in 0..std::env::var("RANDOM_GAMES").map_or(6, |games| games.parse().unwrap()) {
        let (rng, mut disk) = (&mut Pcg64Mcg::seed_from_u64(seed), Snapshot::blank(&rules, seed));
        let mut engine = Engine::restore_saving(Arc::clone(&rules), disk.clone()).unwrap();
        disk.apply(engine.take_changes().unwrap());
        let at_first = holdings(engine.world());
        assert_eq!((at_first.0, at_first.1.len()), (300, 16));
        for step in 0..1500 {
            match rng.random_range(0..100) {
                // A crash loses whatever had not been written.
                0 => engine = Engine::restore_saving(Arc::clone(&rules), disk.clone()).unwrap(),
                1 => engine.reload(Arc::clone(&rules)).unwrap(),
                2..14 => engine.advance(Duration::from_millis(rng.random_range(0..4000))),
                _ => act(&mut engine, rng),
            }
            for output in engine.output() {
                match output {
                    Output::Fault(fault) => panic!("seed {seed}, step {step}: {fault:#}"),
                    Output::Text { text, .. } => {
                        seen.iter_mut()
                            .for_each(|(sign, count)| *count += i32::from(text.as_str().contains(sign)));
                    }
                    _ => {}
                }
            }
            assert_eq!(holdings(engine.world()), at_first, "seed {seed}, step {step}");
            if rng.random_bool(0.5) {
                disk.apply(engine.take_changes().unwrap());
            }
        }
    }
    println!("{seen:?}");
    assert!(seen.values().all(|&count| count > 0), "{seen:?}");
}

/// The engine keeps sums within a command, so they are compared with sums made afresh, after every sort of change.
#[test]
fn a_limit_holds_however_the_load_has_changed() {
    let top = "item 'stone' { weight = 1 } container 'bag' { weight = 2 }
        container 'crate' { at = 'hall', capacity = 6, max_weight = 20 }
        local function weigh(thing)
          local sum = thing.weight or 0
          for _, inner in ipairs(thing:contents()) do sum = sum + weigh(inner) end
          return sum
        end
        npc 'porter' { at = 'hall' }
        command 'probe' { perform = function(act) check_room(act.item, the 'crate') end }";
    let body = "local crate, porter = the 'crate', the 'porter'
        local things, holders, verdicts = {}, { crate, crate, porter.room }, { [true] = 0, [false] = 0 }
        for i = 1, 12 do things[i] = spawn(i % 3 == 0 and 'bag' or 'stone', porter.room) end
        local probe = spawn('stone', porter.room)
        holders[4], holders[5] = things[3], things[6]
        local function check()
          local count = 0
          for _, thing in ipairs(crate:contents()) do count = count + (thing.worn and 0 or 1) end
          local fits = count < 6 and weigh(crate) + 1 <= 20
          assert(porter:try('probe', { item = probe }) == fits)
          verdicts[fits] = verdicts[fits] + 1
        end
        local function change()
          local index, holder, sort = math.random(12), holders[math.random(5)], math.random(10)
          local thing = things[index]
          if sort == 1 then thing.weight = math.random(4)
          elseif sort == 2 then thing.worn = not thing.worn
          elseif sort == 3 and index % 3 > 0 then thing:destroy() things[index] = spawn('stone', holder)
          elseif thing ~= holder and not thing:holds(holder) then thing:move_to(holder) end
        end
        for turn = 1, 1000 do
          change()
          if turn % 5 == 0 then pcall(function() things[1]:move_to(crate) check() error 'undone' end) end
          if turn % 7 > 0 then check() end
        end
        print(verdicts[true] > 100 and verdicts[false] > 100)";
    assert_eq!(crate::Play::running(top, body).send("run"), "true");
}
