//! A panic in a host's code undoes its command, and the game goes on.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use mud_core::{Action, Command, Engine, Entity, Outcome, Phase, Rules, Snapshot};
use serde::{Deserialize, Serialize};

use crate::{Play, source};

const WORLD: &str = r#"
local function begin(who) who.gold = (who.gold or 0) + 1 spawn("gem", who) who:tell "Half done." end
room "hall" {
  explode = function(self) begin(self) boom() end,
  tick = function(self) self.ticks = (self.ticks or 0) + 1 end,
  sum = function() local sum = 0 for number = 1, 3000 do sum = sum + number end return sum end,
}
item "gem" {}
item "bomb" { at = "hall", witness = { say = function() boom() end } }
item "mine" { fuse = 1 }
command "direct" { "direct", perform = function(act) begin(act.actor) boom() end }
command "caught" { "caught", perform = function(act) begin(act.actor) pcall(xpcall, boom, print) end }
command "nested" { "nested", perform = function(act) begin(act.actor) act.actor:try "native" end }
command "sorted" { "sorted", perform = function(act) begin(act.actor) table.sort({ 1, 2 }, function() boom() end) end }
command "reading" { "reading", perform = function(act) begin(act.actor) print(act.actor.room.fuse) end }
command "writing" { "writing", perform = function(act) begin(act.actor) act.actor.fuse = 2 end }
command "laying" { "laying", perform = function(act) begin(act.actor) spawn("mine", act.actor) end }
"#;

thread_local!(static IS_ARMED: Cell<bool> = const { Cell::new(false) });

fn boom() {
    if IS_ARMED.get() {
        std::panic::resume_unwind(Box::new("boom"));
    }
}

/// Runs `body` with the host's code set to panic, which must reach the host as it was.
#[track_caller]
fn blow_up<T>(body: impl FnOnce() -> T) {
    IS_ARMED.set(true);
    let caught = catch_unwind(AssertUnwindSafe(body)).err();
    IS_ARMED.set(false);
    assert_eq!(caught.expect("a panic").downcast_ref(), Some(&"boom"));
}

struct Fuse(u8);

impl Clone for Fuse {
    fn clone(&self) -> Self {
        boom();
        Self(self.0)
    }
}

impl Serialize for Fuse {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        boom();
        self.0.serialize(to)
    }
}

impl<'de> Deserialize<'de> for Fuse {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        boom();
        u8::deserialize(from).map(Self)
    }
}

fn start() -> (Play, Entity, Snapshot) {
    let mut rules = Rules::builder();
    rules.limits().steps = 10_000;
    let explode = || {
        boom();
        Outcome::Ok(())
    };
    rules
        .register::<Fuse>("fuse")
        .function("boom", move |_, ()| explode())
        .command(
            Command::new("native")
                .pattern("native")
                .perform(move |act| act.tell("Half done.").and(explode())),
        )
        .hook(Phase::After, "take", move |_| explode());
    let lua =
        format!("{WORLD} request(7, {{ response = 8, perform = function() begin(the 'hall') boom() end }})");
    let rules = Arc::new(source(&lua).load_with(&mut rules).unwrap());
    let mut saved = Snapshot::blank(&rules, 0);
    let mut play = Play::start(Engine::restore_saving(rules, saved.clone()).unwrap());
    let hall = play.engine.world().start();
    play.engine.transact(|game| Ok(game.set_component(hall, Some(Fuse(1)))?)).unwrap();
    saved.apply(play.engine.take_changes().unwrap());
    (play, hall, saved)
}

/// Everything but ids that have been used up, and what the player has in mind.
fn state(engine: &Engine) -> String {
    let world = engine.world();
    let each = |entity| (entity, world.holder(entity), world.get(entity, "gold"), world.get(entity, "fuse"));
    format!("{:?}", world.entities().into_iter().map(each).collect::<Vec<_>>())
}

#[test]
fn a_panic_anywhere_leaves_nothing_behind_and_the_budget_whole() {
    let (mut play, hall, mut saved) = start();
    let (alice, before, rules) = (play.alice, state(&play.engine), play.engine.world().rules().clone());
    let typed = [
        "direct",
        "caught",
        "nested",
        "sorted",
        "reading",
        "writing",
        "laying",
        "native",
        "take bomb",
        "say hi",
    ];
    type Way<'a> = Box<dyn Fn(&mut Engine) + 'a>;
    let mut ways: Vec<Way<'_>> = vec![
        Box::new(|engine| drop(engine.call(hall, "explode", &[]))),
        Box::new(|engine| drop(engine.perform(Action::new(alice, "direct")))),
        Box::new(|engine| drop(engine.check(Action::new(alice, "direct")))),
        Box::new(|engine| drop(engine.actions(alice, None))),
        Box::new(|engine| drop(engine.reload(rules.clone()))),
        Box::new(|engine| engine.request(mud_core::requests::Client(1), Some(alice), 7, "{}")),
        Box::new(|engine| {
            let _ = engine.transact(|game| Ok(game.set(alice, "gold", 5).map(|()| boom())?));
        }),
        Box::new(|engine| {
            let _ = engine.transact(|game| Ok(game.query_mut::<Fuse>().map(|(_, fuse)| fuse.0 = 9).count()));
        }),
    ];
    ways.extend(
        typed.map(|line| Box::new(move |engine: &mut Engine| engine.input(alice, line).unwrap()) as _),
    );
    // More than the depth that is allowed, should each leave a level behind.
    for way in ways.iter().cycle().take(ways.len() * 5) {
        play.engine.transact(|game| Ok(game.tell(alice, "Earlier.")?)).unwrap();
        blow_up(|| way(&mut play.engine));
        assert_eq!((play.read(), state(&play.engine)), ("Earlier.".into(), before.clone()));
        assert_eq!(play.engine.call(hall, "sum", &[]), Ok(4_501_500.into()));
    }
    saved.apply(play.engine.take_changes().unwrap());
    let other = std::thread::spawn(move || {
        let mut other = Engine::restore(play.engine.world().rules().clone(), saved).unwrap();
        (state(&other), other.call(hall, "sum", &[]))
    });
    assert_eq!(other.join().unwrap(), (before, Ok(4_501_500.into())));
}

#[test]
fn a_panic_that_the_host_catches_inside_a_transaction_undoes_only_its_attempt() {
    let (mut play, hall, _) = start();
    let outcome = play.engine.transact(|game| {
        game.set(hall, "gold", 5)?;
        (0..200).for_each(|_| blow_up(|| game.attempt(|game| game.call(hall, "explode", &[]))));
        game.call(hall, "sum", &[])
    });
    assert_eq!((outcome, play.engine.world().get(hall, "gold")), (Ok(4_501_500.into()), 5.into()));
}

#[test]
fn a_panic_while_the_changes_are_taken_loses_none() {
    let (mut play, hall, mut saved) = start();
    play.engine
        .transact(|game| Ok(game.set(hall, "gold", 5).and(game.set_component(hall, Some(Fuse(2))))?))
        .unwrap();
    blow_up(|| play.engine.take_changes());
    saved.apply(play.engine.take_changes().unwrap());
    assert_eq!(
        state(&Engine::restore(play.engine.world().rules().clone(), saved).unwrap()),
        state(&play.engine)
    );
}

#[test]
fn a_timer_that_panics_loses_no_time_and_is_paused_like_one_that_fails() {
    let (mut play, hall, _) = start();
    let second = Duration::from_secs(1);
    let timers = [(second / 2, "explode"), (second, "tick")];
    play.engine
        .transact(|game| {
            Ok(timers.iter().try_for_each(|&(every, method)| game.every(hall, every, method, &[]))?)
        })
        .unwrap();
    for _ in 0..3 {
        blow_up(|| play.engine.advance(second * 2));
    }
    assert_eq!(play.engine.world().now(), second * 6);
    play.engine.advance(second);
    assert!(play.engine.world().flag(hall, "ticks") && !play.engine.world().flag(hall, "gold"));
    crate::assert_has(&play.read(), "is paused");
}
