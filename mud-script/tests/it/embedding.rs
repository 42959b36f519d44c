//! What a game that embeds the engine does with it.

use std::collections::BTreeMap;
use std::time::Duration;

use mud_core::input::Answers;
use mud_core::perception::{can_reach, commands, has_seen, in_view, is_in_the_dark, prompt};
use mud_core::space::{Destination, View, sketch, stop_travelling, travel};
use mud_core::{Action, Engine, Entity, FixedStep, Halt, Output, Role, Rules, Snapshot, WorldEvent};
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use crate::{Play, assert_has, source};

const WORLD: &str = r#"
room "hall" { start = true, exits = { north = "yard" } }
grid "yard" { map = "..." }
container "chest" { at = "hall", fixed = true, open = false, stock = { "gem" } }
item "gem" {}
item "die" {
  at = "hall",
  on = { spawn = function(self) self:every(0.07, "roll") end },
  roll = function(self) self.total = (self.total or 0) + math.random(6) end,
  before = { take = function(self) print "tried" self:roll() spawn("gem", self.room) end },
}
command "smash" { "smash <item:near>", perform = function(act) act.item:destroy() refuse "No." end }
"#;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
struct Trail(BTreeMap<(i32, i32), u32>);

fn play() -> Play {
    let rules = source(WORLD).load_with(Rules::builder().register::<Trail>("trail")).unwrap();
    Play::start(Engine::new(rules, 1).unwrap())
}

fn the(play: &Play, id: &str) -> Entity {
    play.engine.world().the(id).unwrap().unwrap()
}

#[test]
fn scripts_call_a_hosts_functions_with_typed_arguments() {
    let lua = "room 'hall' {} command 'run' { 'run <text:text>', perform = function(act)
        if act.text == 'well' then act:reply(grow(act.actor, 2).by .. grow(act.actor).by .. version() .. act.actor.size) end
        if act.text == 'badly' then grow('me') end
        if act.text == 'far' then grow(act.actor, 99) end
    end }";
    let mut rules = Rules::builder();
    rules.function("version", |_, ()| Ok("v"));
    rules.function("grow", |game, (who, by): (Entity, Option<i64>)| {
        let by = by.unwrap_or(1);
        let size = game.get(who, "size").as_int().unwrap_or(0) + by;
        game.set(who, "size", size)?;
        if size > 9 { game.refuse("Too big.") } else { Ok(BTreeMap::from([("by", by)])) }
    });
    let mut play = Play::start(Engine::new(source(lua).load_with(&mut rules).unwrap(), 0).unwrap());
    assert_eq!(play.send("run well"), "21v3");
    assert_has(&play.send("run badly"), "test.lua:3: `grow` cannot take these arguments");
    assert_eq!(play.send("run far"), "Too big.");
    assert_eq!(play.engine.world().get(play.alice, "size"), 3.into());

    assert!(play.engine.call(play.alice, "shrink", &[]).is_err());
    assert_has(&play.read(), "no method \"shrink\"");

    let clash = source(lua).load_with(Rules::builder().function("spawn", |_, ()| Ok(())));
    assert_has(&clash.unwrap_err().to_string(), "already have a `spawn`");
}

#[test]
fn asking_what_is_possible_changes_nothing() {
    let mut play = play();
    let (alice, chest, die) = (play.alice, the(&play, "chest"), the(&play, "die"));
    let before = play.engine.snapshot();
    let names =
        |actions: Vec<Action>| actions.iter().map(|action| action.name().to_owned()).collect::<Vec<_>>();
    let menu = names(play.engine.actions(alice, Some(chest)));
    assert!(
        menu.contains(&"open".into())
            && !["take", "close", "smash"].iter().any(|name| menu.contains(&name.to_string()))
    );
    let all = play.engine.actions(alice, None);
    assert!(all.contains(&Action::new(alice, "go").with("direction", "north")));
    assert!(all.contains(&Action::new(alice, "take").with("item", die)));
    assert!(matches!(
        play.engine.check(Action::new(alice, "take").with("item", chest)),
        Err(Halt::Refused(_))
    ));
    assert_eq!((play.engine.snapshot(), play.read()), (before, String::new()));
    for action in all {
        assert_eq!(play.engine.fork().perform(action), Ok(()));
    }
}

#[test]
fn events_tell_what_was_committed_in_order() {
    let mut play = play();
    let (alice, hall, chest, yard) =
        (play.alice, the(&play, "hall"), the(&play, "chest"), the(&play, "yard"));
    let (gem, cell) =
        (play.engine.world().contents(chest).next().unwrap(), play.engine.world().cell(yard, 0, 0));
    play.engine.keep_events(true);
    for line in ["smash chest", "open chest", "say {hi}", "north"] {
        play.send(line);
    }
    play.engine
        .transact(|game| {
            game.set_component(alice, Some(Trail::default()))?;
            game.set(cell.unwrap(), "tile", "x")?;
            game.destroy(gem)
        })
        .unwrap();
    play.engine.reload(play.engine.world().rules().clone()).unwrap();
    let (acted, others): (Vec<_>, Vec<_>) =
        play.engine.events().partition(|event| matches!(event, WorldEvent::Acted(_)));
    let changed = |entity, property: &str| WorldEvent::Changed { entity, property: property.into() };
    assert_eq!(
        others,
        [
            changed(chest, "open"),
            WorldEvent::Spoke { speaker: alice, manner: "say".into(), to: None, text: "{hi}".into() },
            WorldEvent::Moved { entity: alice, from: Some(hall), to: cell },
            changed(alice, "trail"),
            changed(cell.unwrap(), "tile"),
            WorldEvent::Destroyed(gem),
            WorldEvent::Reloaded,
        ]
    );
    assert_eq!(
        (acted.len(), &acted[0]),
        (3, &WorldEvent::Acted(Action::new(alice, "open").with("item", chest)))
    );
}

#[test]
fn forks_go_on_as_the_game_would_on_any_thread_and_leave_it_alone() {
    let mut play = play();
    let alice = play.alice;
    play.send("examine die");
    play.engine.transact(|game| Ok(game.set_component(alice, Some(Trail::default()))?)).unwrap();
    let go_on = move |engine: &mut Engine| {
        engine.input(alice, "take it; north; east").unwrap();
        engine.transact(|game| Ok(game.component_mut::<Trail>(alice).unwrap().0.insert((1, -2), 3))).unwrap();
        engine.advance(Duration::from_secs(20));
        engine.snapshot()
    };
    let before = play.engine.snapshot();
    let forks =
        [(); 4].map(|()| play.engine.fork()).map(|mut fork| std::thread::spawn(move || go_on(&mut fork)));
    let futures = forks.map(|fork| fork.join().unwrap());
    assert_eq!(play.engine.snapshot(), before);
    let future = go_on(&mut play.engine);
    assert!(futures.iter().all(|other| *other == future));

    let bytes = future.to_bytes().unwrap();
    let resumed =
        Engine::restore(play.engine.world().rules().clone(), Snapshot::from_bytes(&bytes).unwrap()).unwrap();
    assert_eq!(resumed.world().component(alice), Some(&Trail([((1, -2), 3)].into())));
    for at in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[at] ^= 4;
        assert!(Snapshot::from_bytes(&flipped).is_err() && Snapshot::from_bytes(&bytes[..at]).is_err());
    }
}

#[test]
fn a_result_that_is_not_data_fails_a_call_and_not_a_timer_or_an_answer() {
    let mut play = Play::new(
        "room 'hall' { give = function(self, kind)
           self.given = (self.given or 0) + 1
           local cycle = {}
           cycle.self = cycle
           return ({ cycle = cycle, text = '\\255', key = { [0.5] = 1 }, meta = setmetatable({}, {}) })[kind] or print
         end }",
    );
    let (hall, alice) = (play.engine.world().start(), play.alice);
    for kind in ["cycle", "text", "key", "meta", "function"] {
        let outcome = play.engine.call(hall, "give", &[kind.into()]);
        assert_has(&outcome.unwrap_err().to_string(), "test.lua:1: this function must return plain data");
    }
    play.read();
    play.engine
        .transact(|game| {
            Ok(game.once(hall, Duration::ZERO, "give", &[]).and(game.ask(
                hall,
                alice,
                Answers::Any("give"),
            ))?)
        })
        .unwrap();
    play.engine.advance(Duration::from_secs(1));
    assert_eq!((play.send("yes"), play.engine.world().get(hall, "given")), (String::new(), 2.into()));
}

#[test]
fn a_reward_cannot_be_had_by_performing_the_action_that_pays_it() {
    let mut play = Play::new(
        "use 'dialogue' use 'quest' room 'hall' {}
         local function pay(player) player.paid = (player.paid or 0) + 1 end
         local gift = { 'Please.', run = function(_, player) pay(player) end }
         npc 'king' { at = 'hall', dialogue = { start = { choices = { { 'Hail.', to = 'gift' } } }, gift = { choices = { gift } } } }
         npc 'twin' { at = 'hall', parent = 'king' }
         quest 'errand' { steps = { { 'Wait.', event = 'never' } }, rewards = { run = pay } }",
    );
    let (alice, king, twin) = (play.alice, the(&play, "king"), the(&play, "twin"));
    let choose =
        |to, part, text| Action::new(alice, "choose").with("to", to).with("part", part).with("text", text);
    let is_refused = |play: &mut Play, action| matches!(play.engine.perform(action), Err(Halt::Refused(_)));
    assert!(is_refused(&mut play, Action::new(alice, "finish_quest").with("quest", "errand")));
    assert!(is_refused(&mut play, choose(king, "gift", "Please.")));
    play.engine.perform(Action::new(alice, "talk").with("to", king)).unwrap();
    assert!(is_refused(&mut play, choose(king, "gift", "Please.")));
    play.engine.perform(choose(king, "start", "Hail.")).unwrap();
    assert!(is_refused(&mut play, choose(twin, "gift", "Please.")));
    assert!(play.engine.call(twin, "hear_choice", &[alice.into(), "1".into()]).is_ok());
    assert!(!play.engine.world().flag(alice, "paid"));

    play.engine.perform(Action::new(alice, "talk").with("to", king)).unwrap();
    play.send("1");
    play.engine.perform(choose(king, "gift", "Please.")).unwrap();
    assert!(is_refused(&mut play, choose(king, "gift", "Please.")));
    play.send("1");
    assert_eq!(play.engine.world().get(alice, "paid"), 1.into());
}

#[test]
fn waiting_for_another_engine_does_not_count_as_running() {
    let lua = "room 'hall' { work = function() for _ = 1, 500 do end end, hog = function() hog() end }";
    let (entered, is_inside) = std::sync::mpsc::channel();
    let mut rules = Rules::builder();
    rules.function("hog", move |_, ()| {
        entered.send(()).unwrap();
        // Longer than a command may run.
        std::thread::sleep(Duration::from_millis(2200));
        Ok(())
    });
    let mut engine = Engine::new(source(lua).load_with(&mut rules).unwrap(), 0).unwrap();
    let (mut fork, hall) = (engine.fork(), engine.world().start());
    let outcome = engine.transact(|game| {
        game.attempt(|game| {
            game.call(hall, "work", &[])?;
            let hog = std::thread::spawn(move || fork.call(hall, "hog", &[]));
            is_inside.recv().unwrap();
            game.call(hall, "work", &[]).and(hog.join().unwrap())
        })
    });
    assert!(outcome.is_ok(), "{outcome:?}");
}

#[test]
fn any_frame_times_give_the_same_game_and_a_stall_is_cut_short() {
    let run = |seed| {
        let (mut play, mut clock, mut rng) =
            (play(), FixedStep::per_second(60), rand_pcg::Pcg64Mcg::seed_from_u64(seed));
        let (mut left, alice, mut step) = (Duration::from_secs(5), play.alice, 0);
        while !left.is_zero() {
            let frame = Duration::from_micros(rng.random_range(0..80_000)).min(left);
            left -= frame;
            clock.run(&mut play.engine, frame, |engine| {
                step += 1;
                engine.input(alice, ["take die", "drop die"][step % 2]).unwrap();
            });
        }
        assert_eq!(clock.steps(), 300);
        let snapshot = play.engine.snapshot();
        assert_eq!(clock.run(&mut play.engine, Duration::MAX, |_| {}), 15);
        snapshot
    };
    assert_eq!(run(1), run(2));
}

#[test]
fn no_call_panics_on_an_id_that_is_stale_or_never_was() {
    let mut play = play();
    let (alice, die, yard) = (play.alice, the(&play, "die"), the(&play, "yard"));
    play.engine.transact(|game| game.destroy(die)).unwrap();
    let cell = play.engine.world().cell(yard, 2, 0).unwrap();
    let made_up =
        [999, 1 << 52, (1 << 52) - 1, cell.id() + 1, u64::MAX].map(|id| Entity::from_id(id).unwrap());
    let odd = [[die, Entity::WORLD, yard, cell, alice], made_up].concat();
    for (&one, &other) in odd.iter().flat_map(|one| odd.iter().map(move |other| (one, other))) {
        let mut engine = play.engine.fork();
        let world = engine.world();
        let _ = (
            world.name(one),
            world.get(one, "x"),
            world.room(one),
            world.holder(one),
            world.holds(one, other),
        );
        let _ = (
            world.exits(one).count(),
            in_view(world, one).count(),
            world.descendants(one).count(),
            world.area(one),
        );
        let _ = (
            can_reach(world, one, other),
            is_in_the_dark(world, one),
            world.listeners(one),
            prompt(world, one),
        );
        let _ = (world.cell(one, 0, 0), world.position(one), has_seen(world, one, other), world.copy_of(one));
        let _ = (
            sketch(world, one, &View::default()),
            world.charted_exits(one).count(),
            world.component::<Trail>(one),
        );
        let _ = (commands(world, one).count(), world.the_near("hall", one));
        let _ =
            (engine.actions(one, Some(other)), engine.input(one, "look"), engine.receive(one, "A", 1.into()));
        let _ = engine.perform(Action::new(one, "put").with("item", other).with("to", one));
        let _ = engine.transact(|game| {
            let _ = (
                game.set(one, "a", other),
                game.set_exit(one, "up", Some(other)),
                game.set_role(one, Role::Admin),
            );
            let _ = (
                game.spawn("gem", one),
                game.move_to(one, other),
                game.tell(one, "{self}"),
                game.draw(one, "x"),
            );
            let _ = (
                game.once(one, Duration::MAX, "roll", &[]),
                game.cancel(one, "roll"),
                game.call(one, "roll", &[]),
            );
            let _ = (
                mud_core::space::path(game, one, other, Some(other)),
                travel(game, one, Destination::Place(other)),
                stop_travelling(game, one),
            );
            let _ = (
                game.set_component(one, Some(Trail::default())),
                game.component_mut::<Trail>(other).is_some(),
            );
            let _ = (
                game.ask(one, other, Answers::Any("roll")),
                game.award(one, 1, None),
                game.require_room(one, other),
            );
            let _ = (game.end_story(one, ""), game.restart(one), game.show_room(one), game.destroy(one));
            Ok(())
        });
        let _ = engine.disconnect(one);
        engine.advance(Duration::from_secs(1));
        assert!(engine.output().all(|output| !matches!(output, Output::Fault(fault) if fault.is_overrun())));
        let rules = engine.world().rules().clone();
        engine.reload(rules).unwrap();
    }
}
