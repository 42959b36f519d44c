//! What a host relies on.

use std::time::Duration;

use mud_core::transcript::{self, Mode};
use mud_core::{Action, Command, Definition, Engine, Error, Halt, Output, Phase, Rules, RulesBuilder};

use crate::{Fuel, Mood, rules};

#[test]
fn components_survive_a_snapshot_even_through_a_host_that_does_not_know_them() {
    let mut engine = Engine::new(rules(), 0).unwrap();
    let (chest, prey) = (engine.world().the("chest").unwrap().unwrap(), engine.connect("Alice").unwrap());
    let mood = Mood::Hunting { prey, trail: vec![Some(u64::MAX), None], range: f64::INFINITY };
    engine
        .transact(|game| {
            Ok(game.set_component(chest, Some(mood.clone())).and(game.set_component::<Fuel>(chest, None))?)
        })
        .unwrap();
    assert_eq!(engine.world().get_at(chest, "mood", &["Hunting".into(), "prey".into()]), prey.into());

    let bare = Rules::builder()
        .define(Definition::room("hall"))
        .define(Definition::container("chest").at("hall"))
        .build();
    let json = serde_json::to_string(&Engine::restore(bare.unwrap(), engine.snapshot()).unwrap().snapshot())
        .unwrap();
    let engine = Engine::restore(rules(), serde_json::from_str(&json).unwrap()).unwrap();
    assert_eq!(engine.world().component(chest), Some(&mood));
    assert_eq!(engine.world().component::<Fuel>(chest), None);
    assert_eq!(engine.world().query::<Fuel>().count(), 2);
}

#[test]
fn a_hosts_mistakes_are_errors() {
    let mut engine = Engine::new(rules(), 0).unwrap();
    let (alice, hall) = (engine.connect_guest("Alice").unwrap(), engine.world().start());
    let refusal = Halt::Refused("You can't go that way.".into());
    assert_eq!(engine.perform(Action::new(alice, "go").with("direction", "up")), Err(refusal));
    engine.disconnect(alice).unwrap();
    assert_eq!(engine.input(alice, "look"), Err(Error::NotConnected(alice)));
    assert!(matches!(engine.transact(|game| game.move_to(alice, hall)), Err(Halt::Fault(_))));
    assert_ne!(engine.connect_guest("Alice").unwrap(), alice);

    let other = Rules::builder().id("other").define(Definition::room("hall")).build().unwrap();
    assert!(matches!(engine.reload(other), Err(Error::OtherWorld { .. })));
}

#[test]
fn output_is_styled_and_is_handed_out_once() {
    let mut engine = Engine::new(rules(), 0).unwrap();
    let (alice, _bob) = (engine.connect("Alice").unwrap(), engine.connect("Bob").unwrap());
    engine.output().count();
    engine.input(alice, "take chest").unwrap();
    let theme = rules().theme().clone();
    let ansi = |output| {
        if let Output::Text { text, .. } = output {
            text.render(&theme, mud_core::text::Look { colours: mud_core::text::Colours::Sixteen, width: 0 })
                .to_string()
        } else {
            panic!()
        }
    };
    let shown: Vec<_> = engine.output().map(ansi).collect();
    assert_eq!(shown, ["\x1b[32mYou take the chest.\x1b[0m", "Alice takes the chest."]);
    assert_eq!(engine.output().count(), 0);
}

#[test]
fn a_flood_of_timers_leaves_room_for_players() {
    let mut engine = Engine::new(rules(), 0).unwrap();
    let chest = engine.world().the("chest").unwrap().unwrap();
    engine.transact(|game| Ok(game.every(chest, Duration::ZERO, "tick", &[])?)).unwrap();
    engine.advance(Duration::from_secs(86_400));
    assert_eq!((engine.world().now().as_secs(), engine.next_deadline()), (86_400, Some(Duration::ZERO)));
}

#[test]
fn a_transcript_catches_wrong_text_and_state_that_is_not_saved() {
    let mismatch = transcript::check("@connect Alice\n...\n> i\nYou have a hat.\n", rules).unwrap_err();
    assert_eq!((mismatch.line, &*mismatch.got), (3, "You are carrying nothing.\n"));

    let leaky = || {
        let count = std::sync::atomic::AtomicI32::new(0);
        let next = move || count.fetch_add(1, std::sync::atomic::Ordering::Relaxed).to_string();
        let command = Command::new("count").pattern("count").perform(move |act| act.reply(&*next()));
        Rules::builder().define(Definition::room("hall")).command(command).build().unwrap()
    };
    let mismatch = transcript::check("@connect Alice\n...\n> count\n0\n> count\n...\n", leaky).unwrap_err();
    assert_eq!((mismatch.line, mismatch.mode), (5, Mode::Reloading));
}

fn replies(engine: &mut Engine) -> Vec<String> {
    let text = |output| if let Output::Text { text, .. } = output { Some(text.to_string()) } else { None };
    engine.output().filter_map(text).collect()
}

#[test]
fn a_game_can_do_without_the_standard_verbs() {
    let bare = || {
        let mut rules = RulesBuilder::bare();
        let rub = Command::new("rub").pattern("rub <item:held>").perform(|act| act.reply("It shines."));
        rules.define(Definition::room("hall")).define(Definition::item("lamp").at("hall")).command(rub);
        rules
    };
    let mut engine = Engine::new(bare().build().unwrap(), 0).unwrap();
    let player = engine.connect("Alice").unwrap();
    assert_eq!(replies(&mut engine), [""; 0]);
    ["take lamp", "rub lamp"].into_iter().for_each(|line| engine.input(player, line).unwrap());
    let [unknown, unheld] = &replies(&mut engine)[..] else { panic!() };
    assert!(unknown.contains("take") && unheld.contains("the lamp"), "{unknown} {unheld}");
    engine.input(player, "nort").unwrap();
    assert!(!replies(&mut engine).concat().contains("north"), "there is no going, so no way is suggested");
    engine.transact(|game| game.end_story(player, "The end")).unwrap();

    let look = Command::new("look").perform(|act| act.reply("A hall."));
    let mut engine = Engine::new(bare().command(look).build().unwrap(), 0).unwrap();
    engine.connect("Alice").unwrap();
    assert_eq!(replies(&mut engine), ["A hall."]);
}

#[test]
fn a_game_performs_an_action_with_the_same_checks_as_an_engine() {
    let rules = Rules::builder()
        .define(Definition::room("hall").set("start", true))
        .define(Definition::room("yard"))
        .define(Definition::item("far").at("yard"))
        .define(Definition::item("hot").at("hall").hook(Phase::Before, "take", |act| act.refuse("Too hot.")))
        .build();
    let mut engine = Engine::new(rules.unwrap(), 0).unwrap();
    let player = engine.connect("Alice").unwrap();
    for id in ["far", "hot"] {
        let take = Action::new(player, "take").with("item", engine.world().the(id).unwrap());
        assert!(matches!(engine.perform(take.clone()), Err(Halt::Refused(_))));
        assert!(matches!(engine.transact(|game| game.perform(take)), Err(Halt::Refused(_))));
    }
}
