//! Definitions that go and come back leave play as it was. RANDOM_GAMES sets how many games are played.

use std::time::Duration;

use mud_script::Source;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::{Editor, both_ways_with};
use crate::{assert_has, source};

const HALL: &str = "
use 'money' use 'resets' { every = '1m' } use 'npc' use 'equipment' use 'stats'
room 'hall' { start = true, exits = { east = 'yard' } }
room 'yard' { exits = { west = 'hall' } }
extend 'player' { money = 50 }
command 'burn' { 'burn <it:held>', perform = function(act) act.it:destroy() end }
command 'rest' { 'rest', perform = function(act) use('stats').restore(act.actor) end }
command 'hp' { 'hp', perform = function(act) act:reply('Health ' .. act.actor.hp) end }
command 'row' { 'row', perform = function(act)
  local boat = act.actor.holder
  if boat.enterable then boat:move_to(boat.room.exits.up or boat.room.exits.down or start_room()) end
end }";

const FILES: [(&str, &str); 10] = [
    (
        "attic.lua",
        "room 'attic' { exits = { down = 'hall' }, resets = { { 'box', contents = { 'candle' } } } }
         container 'box' { open = false } item 'candle' {} extend 'hall' { exits = { up = 'attic' } }",
    ),
    (
        "crypt/stair.lua",
        "room 'stair' { exits = { up = 'hall' }, resets = { { 'ghost', contents = { 'bone' } } } }
         npc 'ghost' { wander = 10 } item 'bone' {}
         extend 'hall' { exits = { down = 'stair', south = { to = 'stair', private = true } } }",
    ),
    ("crypt/tomb.lua", "room 'tomb' { exits = { up = 'hall' } } item 'skull' { at = 'tomb' }"),
    ("crypt/ways.lua", "extend 'stair' { exits = { east = 'tomb' } } extend 'tomb' { exits = { west = 'stair' } }"),
    (
        "moor.lua",
        "grid 'moor' { map = { 'G.s', '...' }, entrance = 'G', legend = { ['.'] = {}, s = { stock = { 'peat' } },
           G = { exits = { up = 'hall' } } } }
         item 'peat' {} extend 'hall' { exits = { north = 'moor' } }",
    ),
    ("chest.lua", "container 'chest' { at = 'hall' }"),
    ("bags.lua", "container 'bag' {} extend 'hall' { stock = { { 'bag', count = 3, every = '1m' } } }"),
    (
        "gear.lua",
        "item 'sword' { at = 'hall', wieldable = true }
         item 'amulet' { at = 'hall', wearable = true, modifiers = { max_hp = 5 } }",
    ),
    (
        "boats.lua",
        "container 'boat' { at = 'hall', enterable = true, fixed = true }
         container 'raft' { enterable = true, fixed = true } extend 'yard' { stock = { 'raft' } }",
    ),
    (
        "timers.lua",
        "extend 'item' { hum = function(self) self.hums = (self.hums or 0) + 1 end,
           ring = function(self) self.room:tell 'Ring.' end }
         command 'wind' { 'wind <it:near>', perform = function(act) act.it:every(7, 'hum') act.it:once(30, 'ring') end }",
    ),
];

fn without(gone: impl Fn(&str) -> bool) -> Source {
    FILES
        .into_iter()
        .filter(|(path, _)| !gone(path))
        .fold(source(HALL), |all, (path, lua)| all.with(path, lua))
}

fn all_but(file: &str) -> Source {
    without(|path| path.starts_with(file))
}

fn whole() -> Source {
    without(|_| false)
}

/// Every record, a line to each field.
fn records(game: &mut Editor) -> String {
    game.play.engine.flush();
    format!("{:#?}", game.play.engine.snapshot()).split_once("records:").unwrap().1.into()
}

fn play_at_random(game: &mut Editor, rng: &mut Pcg64Mcg) {
    let ways = ["up", "down", "north", "south", "east", "west", "enter boat", "enter raft", "row", "exit"];
    let things = ["sword", "amulet", "bag", "chest", "box", "candle", "skull", "peat"];
    let deeds = [
        "take #",
        "take all",
        "drop #",
        "put # in bag",
        "put # in chest",
        "put # in box",
        "wind #",
        "open box",
    ];
    let others = ["drop 3 coins", "wield sword", "wear amulet", "rest", "burn candle", "put all in chest"];
    for _ in 0..40 {
        let (engine, name) = (&mut game.play.engine, ["Alice", "Bob", "Cy"].choose(rng).unwrap());
        let player = engine.connect(name).unwrap();
        let line = [&ways[..], &deeds, &others].choose(rng).unwrap().choose(rng).unwrap();
        engine.input(player, &line.replace('#', things.choose(rng).unwrap())).unwrap();
        engine.advance(Duration::from_secs(rng.random_range(0..4)));
        if rng.random_ratio(1, 8) {
            engine.disconnect(player).unwrap();
        }
    }
    let told = game.play.read();
    assert_eq!(game.play.engine.stats().faults, 0, "{told}");
}

#[test]
fn any_definitions_can_go_and_come_back() {
    for seed in 0..std::env::var("RANDOM_GAMES").map_or(4, |games| games.parse().unwrap()) {
        both_ways_with(&whole(), |game| {
            let rng = &mut Pcg64Mcg::seed_from_u64(seed);
            for _ in 0..3 {
                play_at_random(game, rng);
                let (before, mut edits) = (records(game), Vec::new());
                for _ in 0..rng.random_range(1..=3) {
                    let mut gone: Vec<_> =
                        FILES.iter().map(|file| file.0).filter(|_| rng.random_ratio(1, 3)).collect();
                    gone.extend(
                        gone.iter().any(|path| path.starts_with("crypt")).then_some("crypt/ways.lua"),
                    );
                    game.edit_to(&without(|path| gone.contains(&path)));
                    edits.push(gone);
                }
                game.edit_to(&whole());
                let after = records(game);
                let same = before.lines().zip(after.lines()).take_while(|(one, other)| one == other).count();
                let near = |text: &str| {
                    text.lines().skip(same.saturating_sub(25)).take(45).collect::<Vec<_>>().join("\n")
                };
                assert!(
                    before == after,
                    "seed {seed}, {edits:?}:\n{}\nbecame\n{}",
                    near(&before),
                    near(&after)
                );
            }
        });
    }
}

#[test]
fn a_player_is_told_once_and_goes_back_even_after_leaving_the_game() {
    both_ways_with(&whole(), |game| {
        game.send("up; drop 3 coins");
        assert_has(&game.edit_to(&all_but("attic")), "The place where you were is gone.\nHall");
        assert_eq!(game.send("inventory"), "You are carrying nothing.\nYou have 47 coins.");
        assert!(!game.edit_to(&all_but("attic").with("more.lua", "")).contains("Hall"));
        game.log_out_and_in(|_| {});
        assert_has(&game.edit_to(&whole()), "You are back where you were.\nAttic");
        assert_has(&game.send("look"), "pile of coins");

        game.edit_to(&all_but("attic"));
        assert_has(&game.log_out_and_in(|game| drop(game.edit_to(&whole()))), "Attic");
        assert_has(&game.log_out_and_in(|game| drop(game.edit_to(&all_but("attic")))), "Hall");
        assert_has(&game.edit_to(&whole()), "Attic");
    });
}

#[test]
fn what_play_has_moved_or_taken_up_meanwhile_stays() {
    both_ways_with(&whole(), |game| {
        game.send("take chest; take sword; take amulet; put sword in chest; put amulet in chest; up");
        game.edit_to(&without(|path| ["attic.lua", "chest.lua"].contains(&path)));
        game.send("wield sword; east");
        assert_eq!(game.edit_to(&whole()), "");
        assert_has(&game.send("look"), "Yard");
        assert_has(&game.send("look in chest"), "an amulet.");
        assert_has(&game.send("inventory"), "sword");
    });
}

#[test]
fn a_thing_never_follows_its_container_into_other_hands_or_into_itself() {
    both_ways_with(&whole(), |game| {
        game.send("take chest; take bag; take sword; put sword in chest; put chest in bag");
        game.edit_to(&all_but("chest"));
        game.send("drop bag");
        game.edit_to(&whole());
        assert_has(&game.send("inventory"), "carrying a sword.");
    });
    let world = |box_: &str| {
        source(&format!(
            "room 'hall' {{}} container 'sack' {{ at = 'hall' }} container 'tin' {{ at = 'hall' }} {box_}"
        ))
    };
    let with_box = world("container 'box' { at = 'hall' }");
    both_ways_with(&with_box, |game| {
        game.send("take all; put tin in box; put box in sack");
        game.edit_to(&world(""));
        game.send("put sack in tin");
        game.edit_to(&with_box);
        assert_has(&game.send("look in tin"), "sack");
    });
}

#[test]
fn a_cell_keeps_what_lies_dormant_in_it() {
    both_ways_with(&whole(), |game| {
        game.send("take sword; north; east; drop sword");
        game.edit_to(&all_but("gear"));
        game.send("west");
        game.edit_to(&whole());
        assert_has(&game.send("east"), "a sword");
    });
}

#[test]
fn no_time_passes_for_a_timer_whose_thing_or_method_is_gone() {
    for file in ["gear", "timers"] {
        both_ways_with(&whole(), |game| {
            game.send("wind sword");
            game.wait(20);
            let told = game.edit_to(&all_but(file));
            assert_eq!(
                told.contains("A timer names the method \"ring\", which is gone from \"sword\""),
                file == "timers"
            );
            assert_eq!(game.wait(600), "");
            game.edit_to(&whole());
            assert_eq!((game.wait(9), game.wait(1)), (String::new(), "Ring.".into()));
        });
    }
}

#[test]
fn an_area_that_comes_back_is_not_reset_and_health_is_not_lost() {
    both_ways_with(&whole(), |game| {
        game.send("take amulet; wear amulet; rest; up; take box");
        game.edit_to(&without(|_| true));
        assert_eq!(game.send("hp"), "Health 20");
        game.edit_to(&whole());
        assert_eq!(game.send("hp"), "Health 25");
        assert!(!game.send("look").contains("box"));
    });
}

#[test]
fn a_map_that_is_put_back_brings_back_what_it_walled_in() {
    let world = |fields: &str| {
        source(&format!(
            "grid 'cave' {{ {fields}, desc = '{{self.x}},{{self.y}}' }} item 'gem' {{ at = 'cave' }}"
        ))
    };
    for (first, second) in
        [("map = { '.....' }", "map = { '..#' }"), ("map = { '..', '..', '..' }", "map = { '.' }")]
    {
        both_ways_with(&world(first), |game| {
            let ways = ["east", "south", "east", "east", "south", "east"];
            let here = game.send(&format!("take gem; {}; drop gem; look", ways.join("; ")));
            game.edit_to(&world(second));
            game.edit_to(&world(first));
            assert_eq!(game.send("look"), here);
        });
    }
}

#[test]
fn the_impact_of_an_edit_is_only_what_it_newly_takes_from_players() {
    let impact =
        |game: &Editor, source: &Source| game.play.engine.impact(&source.load().unwrap()).to_string();
    both_ways_with(&whole(), |game| {
        game.send("take bag; take sword; put sword in bag; north; east");
        assert_eq!(impact(game, &all_but("crypt")), "");
        assert_eq!(
            impact(game, &all_but("gear")),
            "It would take away things that players carry: \"sword\"."
        );
        let moor = "It would take away places that players are in: \"moor\".";
        assert_eq!(impact(game, &all_but("moor")), moor);
        let map = |rows| whole().with("moor.lua", &FILES[4].1.replace("'G.s', '...'", rows));
        assert_eq!(
            (impact(game, &map("'G', 's'")), impact(game, &map("'G.s'"))),
            (moor.into(), String::new())
        );
        game.edit_to(&all_but("gear"));
        assert_eq!(impact(game, &all_but("gear")), "");

        let migrating = whole().with("new.lua", "migration(3, print)");
        assert_has(&impact(game, &migrating), "migration 3");
        assert_eq!(game.play.engine.snapshot().migrations_due(&migrating.load().unwrap()), [3]);
        game.edit_to(&migrating);
        assert_eq!(impact(game, &migrating), "");
    });
}

#[test]
fn effects_scenes_and_states_wait_for_their_declarations() {
    let base = "
        local effects, scenes, npc = use 'effects', use 'scenes', use 'npc'
        room 'hall' {} npc 'dog' { at = 'hall' } item 'bell' { at = 'hall' }
        command 'begin' { 'begin', perform = function(act)
          effects.apply(act.actor, 'itch') effects.apply(act.actor, 'glow')
          scenes.play('peal', act.actor.room, { actor = act.actor, bell = the 'bell' })
          the('bell'):destroy()
          npc.become(the 'dog', 'asleep')
        end }";
    let whole = format!(
        "{base}
        effect 'itch' {{ duration = '1m', every = '5s', tick = function(who) who:tell 'Itch.' end }}
        effect 'glow' {{ duration = '8s' }}
        scene 'peal' {{ {{ wait = '2s', text = '{{Actor}} heard {{bell}}.' }} }}
        extend 'dog' {{ states = {{ start = {{ message = 'Woof.' }}, asleep = {{ after = '3s' }} }} }}"
    );
    both_ways_with(&source(&whole), |game| {
        game.send("begin");
        game.edit(base);
        assert_eq!(game.wait(20), "");
        game.edit(&whole);
        assert_eq!(game.send("effects"), "itch  40s");
        assert_eq!(game.wait(5), "You heard bell.\nWoof.\nItch.");
    });
}

#[test]
fn an_edit_that_would_send_a_stored_thing_back_to_its_start_is_not_harmless() {
    let hall = "room 'hall' { start = true } item 'sword' { at = 'hall' }";
    let world = format!("{hall} container 'chest' {{ at = 'hall', fixed = true }}");
    let mut play =
        crate::Play::start(mud_core::Engine::new(crate::source(&world).load().unwrap(), 0).unwrap());
    let without_chest = crate::source(hall).load().unwrap();
    assert!(play.engine.impact(&without_chest).is_harmless());
    play.send("put sword in chest");
    assert_has(&play.engine.impact(&without_chest).to_string(), "have been put: \"chest\"");
}
