//! Choices as data: menus, lines and candidates.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use mud_core::menu::Filter;
use mud_core::{Action, Engine, Entity, Halt, Rules, Value, WorldEvent};
use mud_script::Source;
use rand::SeedableRng;
use rand::seq::IndexedRandom;

use crate::{Play, assert_has, source};

fn world(folder: &str) -> Play {
    let source = Source::read(format!("{}/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    Play::start(Engine::new(source.load().unwrap(), 0).unwrap())
}

impl Play {
    fn labels(&mut self, filter: Filter) -> Vec<String> {
        let menu = self.engine.menu(self.alice, &filter);
        assert_eq!((menu.faults, menu.is_cut_short), (vec![], false));
        menu.offers.into_iter().map(|offer| offer.label).collect()
    }

    fn choose(&mut self, label: &str) -> String {
        let menu = self.engine.menu(self.alice, &Filter::new());
        let offer = menu.offers.into_iter().find(|offer| offer.label == label).expect(label);
        self.engine.perform(offer.action).unwrap();
        self.read()
    }

    fn refusal(&mut self, action: Action) -> String {
        let Err(Halt::Refused(why)) = self.engine.perform(action) else { panic!("{}", self.read()) };
        why.key().unwrap_or("none").into()
    }

    pub(crate) fn named(&self, id: &str) -> Entity {
        self.engine.world().the(id).unwrap().unwrap()
    }
}

/// What `act` does to a copy of the game. A `topic` is left out unless it is an id, since it may be typed in many ways.
fn effects(engine: &Engine, act: impl FnOnce(&mut Engine)) -> Vec<WorldEvent> {
    let mut fork = engine.fork();
    fork.keep_events(true);
    act(&mut fork);
    let bare = |event| match event {
        WorldEvent::Acted(action) if !["buy", "cast", "craft"].contains(&action.name()) => {
            WorldEvent::Acted(action.with("topic", Value::Nil))
        }
        other => other,
    };
    fork.events().map(bare).collect()
}

/// The walkthrough only guides the choosing: none of its lines is typed but the code.
#[test]
fn the_built_in_world_is_won_by_what_is_on_offer() {
    let Play { mut engine, alice } = world("../mud-cli/world");
    let mut missed = Vec::new();
    for step in include_str!("../../../mud-cli/world/tests/won.txt").lines() {
        if let Some(time) = step.strip_prefix("@wait ") {
            engine.advance(Value::from(time).to_duration().unwrap());
        }
        let Some(line) = step.strip_prefix("> ") else { continue };
        if line.starts_with("dial ") {
            engine.input(alice, line).unwrap();
            continue;
        }
        // Where nothing is written on a thing, to read it is to examine it.
        let examine = line.strip_prefix("read ").map(|thing| format!("examine {thing}"));
        let line = examine.as_deref().unwrap_or(line);
        let wanted = effects(&engine, |fork| fork.input(alice, line).unwrap());
        let mut rest = &wanted[..];
        loop {
            let was_done = |action: &Action| {
                rest.iter()
                    .any(|event| matches!(event, WorldEvent::Acted(done) if done.name() == action.name()))
            };
            let was_stopped =
                !rest.iter().any(|event| matches!(event, WorldEvent::Acted(done) if done.actor() == alice));
            let offered =
                engine.actions(alice, None).into_iter().filter(|action| was_stopped || was_done(action));
            let tried =
                offered.map(|action| (effects(&engine, |fork| drop(fork.perform(action.clone()))), action));
            let fitting = tried.filter(|(done, _)| !done.is_empty() && rest.starts_with(done));
            let Some((done, action)) = fitting.max_by_key(|(done, _)| done.len()) else { break };
            let _ = engine.perform(action);
            rest = &rest[done.len()..];
            if rest.is_empty() {
                break;
            }
        }
        if rest.len() < wanted.len() {
            engine.pass_turn(alice).unwrap();
        } else if let Some(WorldEvent::Acted(action)) = wanted.last() {
            // Such as `journal` and `wave` are listed only when they are asked for, and are not needed.
            let quiet = engine.menu(alice, &Filter::new().group("game").group("idle").group("social")).offers;
            let is_listed = quiet.iter().any(|offer| offer.action.name() == action.name());
            let takes_free_words = ["help", "ask"].contains(&action.name());
            missed.extend((!is_listed && !takes_free_words).then_some(step));
        } else if !wanted.is_empty() {
            missed.push(step);
        }
    }
    assert_eq!(missed, [""; 0]);
    assert!(engine.world().flag(alice, "has_won"));
}

#[test]
fn whatever_is_offered_can_be_serialised_and_typed() {
    let tests = ["bazaar", "bazaar_zh", "jianghu", "market", "parser", "pit", "tale", "verbs"];
    for folder in tests
        .map(|name| format!("tests/worlds/{name}"))
        .iter()
        .map(String::as_str)
        .chain(["../mud-cli/world"])
    {
        let (Play { mut engine, alice }, mut rng) = (world(folder), rand_pcg::Pcg64Mcg::seed_from_u64(1));
        engine.connect("Bob").unwrap();
        for _ in 0..25 {
            let before = engine.snapshot();
            let menu = engine.menu(alice, &Filter::new());
            assert_eq!((&menu.faults, engine.snapshot()), (&vec![], before));
            for (index, offer) in menu.offers.iter().enumerate() {
                let json = serde_json::to_string(&offer.action).unwrap();
                assert_eq!(serde_json::from_str::<Action>(&json).unwrap(), offer.action);
                assert!(menu.offers[..index].iter().all(|other| other.action != offer.action), "{offer:?}");
                assert!(engine.line(&offer.action).is_some(), "{folder}: {offer:?}");
            }
            let Some(offer) = menu.offers.choose(&mut rng) else { break };
            let line = engine.line(&offer.action).unwrap();
            let typed = effects(&engine, |fork| fork.input(alice, &line).unwrap());
            let performed = effects(&engine, |fork| drop(fork.perform(offer.action.clone())));
            assert!(offer.group == "answer" || typed.starts_with(&performed), "{folder}: {line}: {offer:?}");
            engine.input(alice, &line).unwrap();
        }
    }
}

#[test]
fn a_menu_has_labels_and_can_be_filtered() {
    let mut play = world("tests/worlds/bazaar");
    let smith = play.named("smith");
    let of_the_smith =
        ["Buy 10 foot pole (3 coins)", "Buy ring (5 coins)", "Buy ring (50 coins)", "Buy loaf (2 coins)"];
    assert_eq!(play.labels(Filter::new().verb("buy").about(smith)), of_the_smith);
    assert_eq!(play.labels(Filter::new().verb("go").verb("cast").group("move")), ["Go north", "Go east"]);
    assert_eq!(play.labels(Filter::new().group("skills"))[0], "Cast 8 palms");
    assert_has(&play.choose("Buy ring (50 coins)"), "for 50 coins");
    assert_has(&play.choose("Examine pie (6 coins)"), "from the baker");

    let has = |labels: Vec<String>, label: &str| labels.iter().any(|other| other == label);
    assert!(!has(play.labels(Filter::new()), "Make 5 spice tea"));
    play.choose("Buy apple (2 coins)");
    assert_eq!(play.labels(Filter::new().group("craft")), ["Craft 5 spice tea"]);

    assert!(
        !has(play.labels(Filter::new()), "Hug smith")
            && has(play.labels(Filter::new().about(smith)), "Hug smith")
    );
    assert!(
        !has(play.labels(Filter::new().every_group()), "Quit")
            && has(play.labels(Filter::new().group("game")), "Quit")
    );
    let money = Filter::new().verb("pay").verb("drop_money").verb("put_money");
    assert_eq!(play.labels(money), [""; 0]);
    assert!(play.labels(Filter::new().every_group()).iter().all(|label| !label.ends_with("coin")));

    let mut chinese = world("tests/worlds/bazaar_zh");
    assert_eq!(chinese.labels(Filter::new().verb("buy"))[0], "买包子（3文钱）");
}

#[test]
fn hooks_and_secrets_decide_what_is_listed() {
    let mut play = Play::new(
        "room 'hall' { exits = { up = { to = 'hall', hidden = true } }, details = { ['mural|wall'] = 'Fish.' } }
        item 'rock' { at = 'hall', fixed = true, instead = { eat = function(_, act) act:reply 'Crunch.' end } }
        item 'key' { at = 'hall', hidden = true }
        npc 'king' { at = 'hall', topics = { ['war|peace'] = 'No.', ['*'] = 'Eh?' }, after = { bow = function() end } }
        command 'xyzzy' { 'xyzzy', hidden = true, perform = function() end }
        command 'crash' { 'crash', perform = function() error 'oops' end }
        command 'purge' { 'purge', allow = 'builder', perform = function() end }",
    );
    let menu = play.engine.menu(play.alice, &Filter::new());
    let labels: Vec<_> = menu.offers.iter().map(|offer| offer.label.as_str()).collect();
    for listed in ["Eat rock", "Bow to king", "Ask king about war", "Examine mural"] {
        assert!(labels.contains(&listed), "{listed}: {labels:?}");
    }
    for unlisted in ["Take rock", "Take key", "Go up", "Bow", "Xyzzy", "Crash", "Purge"] {
        assert!(!labels.contains(&unlisted), "{unlisted}");
    }
    assert_eq!(menu.faults.iter().map(|(action, _)| action.name()).collect::<Vec<_>>(), ["crash"]);
    assert_eq!(play.labels(Filter::new().group("secret")), ["Xyzzy"]);
    assert_eq!((play.read(), play.engine.stats().faults), (String::new(), 0));
}

#[test]
fn data_gives_away_no_more_than_text() {
    let mut play = Play::new(
        "room 'hall' { start = true, exits = { down = 'pit' } }
        room 'pit' { dark = true, exits = { up = 'hall', north = 'nook' } }
        room 'nook' {}
        item 'idol' { at = 'hall', desc = 'It says xyzzy.', before = { examine = function() refuse 'Too far.' end } }",
    );
    let idol = play.engine.world().the("idol").unwrap();
    let view = format!("{:?}", play.engine.view(play.alice, "thing", idol).unwrap());
    assert!(view.contains("idol") && !view.contains("xyzzy"), "{view}");
    play.send("down");
    assert_eq!(play.labels(Filter::new().verb("go")), ["Go up"]);
}

#[test]
fn it_is_what_has_just_been_bought() {
    let mut play = Play::new(
        "use 'shop' room 'hall' {} item 'rock' { at = 'hall', edible = true } item 'pie' { price = 0, edible = true }
        npc 'baker' { at = 'hall', shop = { sells = { 'pie' } } }",
    );
    play.send("x rock; buy pie");
    assert_eq!(play.send("eat it"), "You eat the pie.");
}

#[test]
fn a_menu_says_when_it_is_cut_short() {
    let mut play = Play::new(
        "item 'pebble' {} room 'beach' { stock = { { 'pebble', count = 600 } }, exits = { up = 'beach' } }",
    );
    let menu = play.engine.menu(play.alice, &Filter::new());
    assert!(
        menu.is_cut_short
            && ["Go up", "Take pebble"]
                .iter()
                .all(|label| menu.offers.iter().any(|offer| offer.label == *label))
    );
    let takes = play.engine.menu(play.alice, &Filter::new().verb("take"));
    assert_eq!((takes.offers.len(), takes.is_cut_short), (600, false));
    assert_eq!(play.engine.line(&takes.offers[2].action).unwrap(), "take pebble 3");

    let mut play = Play::new(
        "item 'pebble' {} room 'beach' { stock = { { 'pebble', count = 9 } } }
        command 'spin' { 'spin <item:near>', perform = function() while true do end end }",
    );
    let menu = play.engine.menu(play.alice, &Filter::new());
    assert!(
        menu.is_cut_short
            && menu.faults.len() == 1
            && menu.offers.iter().any(|offer| offer.label == "Take pebble")
    );
}

#[test]
fn a_menu_calls_none_of_the_hosts_functions_but_the_pure() {
    let (calls, mut rules) = (Arc::new(AtomicUsize::new(0)), Rules::builder());
    let counter = Arc::clone(&calls);
    rules
        .function("launch", move |_, ()| Ok(counter.fetch_add(1, Ordering::Relaxed)))
        .pure_function("is_armed", |_, ()| Ok(false));
    let lua = "room 'silo' {}
        command 'fire' { 'fire', perform = function() pcall(launch) launch() end }
        command 'arm' { 'arm', perform = function() if not is_armed() then refuse 'No.' end end }";
    let mut play = Play::start(Engine::new(source(lua).load_with(&mut rules).unwrap(), 0).unwrap());
    assert_eq!(
        (play.labels(Filter::new().group("world")), calls.load(Ordering::Relaxed)),
        (vec!["Fire".into()], 0)
    );
    play.choose("Fire");
    assert_eq!(calls.load(Ordering::Relaxed), 2);
}

#[test]
fn what_is_not_on_offer_is_refused_with_its_key() {
    let mut play = world("tests/worlds/bazaar");
    let (alice, smith) = (play.alice, play.named("smith"));
    let buy = |id: &str| Action::new(alice, "buy").with("topic", id);
    assert_eq!(play.refusal(buy("feather")), "buy.unknown");
    assert_eq!(play.refusal(buy("pie").with("to", smith)), "candidate.not_theirs");
    assert_eq!(play.refusal(buy("apple").with("count", 4)), "buy.too_few");
    assert_eq!(play.refusal(buy("pie").with("count", -1)), "candidate.how_many");
    assert_eq!(play.refusal(buy("pie").with("count", 1.5)), "candidate.how_many");
    assert_eq!(play.refusal(buy("gold_ring").with("count", 5)), "money.lacking");
    assert_eq!(play.refusal(Action::new(alice, "cast").with("topic", "meteor")), "cast.unknown");
    assert_eq!(play.refusal(Action::new(alice, "take").with("item", smith)), "take.person");
    assert_eq!(play.refusal(Action::new(alice, "answer_question").with("text", "yes")), "candidate.unknown");
    assert_eq!(play.refusal(Action::new(alice, "play").with("tune", 7)), "none");

    play.engine.perform(buy("10 foot pole")).unwrap();
    let gift = Action::new(alice, "give").with("item", "money").with("count", 7).with("to", smith);
    assert_eq!(play.engine.line(&gift).unwrap(), "give 7 coin to smith");
    play.engine.perform(gift).unwrap();
    assert_eq!(play.engine.world().get(alice, "money"), 190.into());
}

#[test]
fn answers_and_invitations_come_first() {
    let mut play = Play::new(
        "use 'dialogue' use 'party' use 'trade' room 'hall' { start = true } room 'yard' {}
        npc 'cook' { at = 'hall', dialogue = { start = { say = 'Soup?', choices = { { 'Please.', to = 'salt' }, 'No.' } },
          salt = { run = function(self, player) self:ask(player, { ['yes|aye'] = 'serve', no = 'serve' }) end } },
          serve = function(self, player, answer) player:tell(answer) end }",
    );
    play.choose("Talk to cook");
    assert_eq!(play.labels(Filter::new().group("answer")), ["Please.", "No."]);
    play.choose("Please.");
    assert_eq!(play.labels(Filter::new())[..2], ["Yes", "No"]);
    assert_eq!(play.choose("Yes"), "yes");
    assert_eq!(play.labels(Filter::new().group("answer")), [""; 0]);

    let bob = play.engine.connect("Bob").unwrap();
    play.engine.input(bob, "trade alice").unwrap();
    assert_eq!(play.labels(Filter::new())[0], "Trade with Bob");
    play.choose("Trade with Bob");
    assert!(play.labels(Filter::new().group("trade")).contains(&"Accept trade".into()));
    let yard = play.named("yard");
    play.engine.transact(|game| game.move_to(bob, yard)).unwrap();
    play.engine.input(bob, "invite alice").unwrap();
    assert_eq!(play.labels(Filter::new().group("invitation")), ["Join Bob"]);
    assert_has(&play.choose("Join Bob"), "party");
}

#[test]
fn a_script_lists_and_performs_actions() {
    let mut play = Play::running(
        "local actions = use 'actions' item 'lamp' { at = 'hall' } item 'anvil' { at = 'hall', fixed = true }",
        "local offers, is_cut_short = actions.list(act.actor, { verb = { 'take', 'drop' } })
        local first = offers[1]
        print(#offers, is_cut_short, first.label, first.group, actions.line(act.actor, first.action, first.slots))
        act.actor:must(first.action, first.slots)
        print(actions.try(act.actor, 'take', { item = the 'anvil' }))",
    );
    assert_eq!(
        play.send("run"),
        "1\tfalse\tTake lamp\tthings\ttake lamp\nfalse\tThe anvil won't move.\ttake.fixed\nYou take the lamp."
    );
    // The command that lists is itself tried, and that must end.
    assert!(
        play.engine.menu(play.alice, &Filter::new()).offers.iter().any(|offer| offer.label == "Drop lamp")
    );
}

#[test]
fn slips_in_candidates_are_explained() {
    let command = |slot: &str, list: &str| {
        format!(
            "room 'hall' {{}}\ncommand 'hum' {{ 'hum <tune:topic>', candidates = {{ {slot} = function() return {list} end }}, perform = function() end }}"
        )
    };
    assert_has(
        &source(&command("tunes", "{}")).load().unwrap_err().to_string(),
        "no slot `tunes` to take candidates; did you mean \"tune\"?",
    );
    assert_has(
        &Play::new(&command("tune", "{ { id = 'a', nmae = 'A' } }")).send("hum a"),
        "test.lua:2: a candidate has no `nmae`",
    );
    assert_has(&Play::new(&command("tune", "{ id = 'a' }")).send("hum a"), "must return a list");
    assert_has(&Play::new(&command("tune", "{ { name = 'A' } }")).send("hum a"), "`id` is text");
}

#[test]
fn a_world_that_replaces_a_modules_command_gets_the_words_as_typed() {
    let mut play = Play::new(
        "use 'shop' room 'hall' {} views, actions = 1, 2
        messages { ['money.amount'] = '{count} {credits|credit}', ['drop_money.patterns'] = 'spill <count:number>' }
        extend 'player' { money = 9 }
        command 'buy' { perform = function(act) act:reply '{count} of {topic}.' end }",
    );
    assert_eq!(play.send("buy 3 red herrings"), "3 of red herrings.");
    assert_eq!(play.send("spill 2; drop 3 credits"), "You drop 2 credits.\nYou drop 3 credits.");
}
