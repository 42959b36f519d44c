//! Editing a world that has been played in. Each test runs twice: reloading, and restarting from the save.

mod methods;
mod removals;
mod renames;

use std::time::Duration;

use mud_core::Engine;
use mud_core::save::Snapshot;
use mud_script::Source;

use crate::{Play, assert_has, source};

struct Editor {
    play: Play,
    saved: Snapshot,
    restarts: bool,
}

impl Editor {
    /// Returns what players and the log were told, or the error.
    fn edit(&mut self, lua: &str) -> String {
        self.edit_to(&source(lua))
    }

    fn edit_to(&mut self, source: &Source) -> String {
        let rules = source.load().unwrap();
        self.saved.apply(self.play.engine.take_changes().unwrap());
        assert_eq!(self.saved.world(), "test");
        let result = match self.restarts {
            true => Engine::restore_saving(rules, self.saved.clone()).map(|engine| self.play.engine = engine),
            false => self.play.engine.reload(rules),
        };
        self.play.engine.set_watchdog(None);
        result.map_or_else(|error| error.to_string(), |()| self.play.read())
    }

    fn send(&mut self, lines: &str) -> String {
        lines.split("; ").map(|line| self.play.send(line)).last().unwrap()
    }

    fn wait(&mut self, seconds: u64) -> String {
        self.play.engine.advance(Duration::from_secs(seconds));
        self.play.read()
    }

    /// Returns what she reads on coming back.
    fn log_out_and_in(&mut self, meanwhile: impl FnOnce(&mut Self)) -> String {
        self.play.engine.disconnect(self.play.alice).unwrap();
        meanwhile(self);
        self.play.engine.connect("Alice").unwrap();
        self.play.read()
    }
}

fn both_ways(lua: &str, test: impl Fn(&mut Editor)) {
    both_ways_with(&source(lua), test);
}

fn both_ways_with(source: &Source, test: impl Fn(&mut Editor)) {
    for restarts in [false, true] {
        let rules = source.load().unwrap();
        let saved = Snapshot::blank(&rules, 0);
        test(&mut Editor {
            play: Play::start(Engine::restore_saving(rules, saved.clone()).unwrap()),
            saved,
            restarts,
        });
    }
}

const WORLD: &str = "
room 'hall' { start = true, exits = { east = 'attic' }, stock = { { 'sword', count = 2 } } }
item 'sword' { desc = 'Plain. {self.edge}', edge = 1, stats = { cut = 1, weight = 5 } }
item 'lamp' { at = 'hall', flicker = function(self) self.room:tell 'Flicker.' end }
item 'rug' { at = 'hall' }
container 'bag' { at = 'hall' } --bag
room 'attic' { exits = { west = 'hall' }, stock = { 'sword' } } --attic
command 'hone' { 'hone <it:held>', perform = function(act) act.it.edge, act.it.stats.cut = 9, 9 end }
command 'stats' { 'stats <it:held>', perform = function(act) print(act.it.stats.cut, act.it.stats.weight) end }
command 'light' { 'light', perform = function() the('lamp'):every(10, 'flicker') end }
command 'burn' { 'burn <it:near>', perform = function(act) act.it:destroy() end }
";

fn without(mark: &str) -> String {
    WORLD
        .lines()
        .filter(|line| !line.ends_with(mark))
        .collect::<Vec<_>>()
        .join("\n")
        .replace("east = 'attic'", "")
}

#[test]
fn edits_reach_saved_things_and_players_changes_stay() {
    both_ways(WORLD, |game| {
        game.send("take sword; hone sword");
        game.edit(
            &WORLD
                .replace("Plain", "Ornate")
                .replace("edge = 1", "edge = 2")
                .replace("weight = 5", "weight = 6"),
        );
        assert_eq!(game.send("x sword"), "Ornate. 9");
        assert_eq!(game.send("stats sword"), "9\t6");
        assert_eq!(game.send("put sword in bag; x sword"), "Ornate. 2");
    });
}

#[test]
fn placed_things_are_never_doubled_and_follow_at_only_until_moved() {
    both_ways(WORLD, |game| {
        game.send("take lamp; burn bag");
        game.edit(&format!("{} item 'vase' {{ at = 'hall' }}", WORLD.replace("at = 'hall'", "at = 'attic'")));
        assert_has(&game.send("look"), "You see two swords and a vase.");
        assert_has(&game.send("east"), "You see a sword and a rug.");
        assert_eq!(game.send("i"), "You are carrying a lamp.");
    });
}

#[test]
fn a_thing_that_is_a_template_for_a_while_is_still_the_only_one() {
    both_ways(WORLD, |game| {
        game.send("take lamp; take rug; east; drop rug; west");
        game.edit(&WORLD.replace("'lamp' { at = 'hall',", "'lamp' {"));
        game.edit(&without("--attic").replace("--bag", "room 'attic' { template = true }"));
        game.edit(WORLD);
        assert_has(&game.send("look"), "You see a bag and two swords.");
        assert_has(&game.send("east"), "You see a sword and a rug.");
    });
}

#[test]
fn timers_keep_their_phase_and_run_the_new_code() {
    both_ways(WORLD, |game| {
        game.send("light");
        game.play.engine.advance(Duration::from_secs(7));
        game.edit(&WORLD.replace("self.room:tell 'Flicker.'", "error 'broken'"));
        assert_eq!(game.play.engine.next_deadline(), Some(Duration::from_secs(3)));
        game.play.engine.advance(Duration::from_secs(100));
        assert_has(&game.play.read(), "paused until the world is edited");
        assert_eq!(game.play.engine.next_deadline(), None);
        game.edit(&WORLD.replace("Flicker.", "Mended."));
        game.play.engine.advance(Duration::from_secs(1));
        assert_eq!(game.play.read(), "Mended.");
    });
}

#[test]
fn what_loses_its_definition_lies_dormant_and_wakes_when_it_returns() {
    both_ways(WORLD, |game| {
        game.send("take sword; hone sword; take lamp; take bag; east; drop sword; drop lamp");
        let told = game.edit(&without("--attic"));
        assert_has(&told, "The place where you were is gone.\nHall");
        assert_has(&game.send("look"), "a lamp");
        game.send("take sword; put sword in bag");
        game.edit(&without("--attic").replace("container 'bag' { at = 'hall' }", ""));
        assert_eq!(game.send("i"), "You are carrying a sword.");
        game.edit(WORLD);
        assert_eq!(game.send("i"), "You are carrying a bag.\nThe bag holds a sword.");
        assert_has(&game.send("look"), "You see two swords and a lamp.");
    });
}

#[test]
fn renamed_from_carries_things_over_even_when_it_is_added_late() {
    let renamed = |from: &str| {
        let world =
            WORLD.replace("'sword'", "'blade'").replace("'lamp'", "'lantern'").replace("'rug'", "'mat'");
        let extend = |new, old| format!("extend '{new}' {{ {from} = '{old}' }}");
        format!("{world} {} {} {}", extend("blade", "sword"), extend("lantern", "lamp"), extend("mat", "rug"))
    };
    both_ways(WORLD, |game| {
        game.send("take sword; hone sword; take lamp; burn rug");
        game.edit(&renamed("renamed_from"));
        game.edit(&renamed("comment"));
        assert_eq!(game.send("i"), "You are carrying a blade and a lantern.");
        assert_eq!(game.send("x blade"), "Plain. 9");
        assert_has(&game.send("look"), "You see a bag and a blade.");
    });
    both_ways(WORLD, |game| {
        game.send("take lamp; burn rug");
        assert_has(&game.edit(&renamed("comment")), "definitions are gone: \"lamp\", \"sword\"");
        game.edit(&renamed("renamed_from"));
        assert_eq!(game.send("i"), "You are carrying a lantern.");
        assert_has(&game.send("look"), "You see a bag and two blades.");
    });
}

#[test]
fn migrations_run_once_in_order_and_a_failed_one_changes_nothing() {
    let sharpen =
        "migration(1, function() for _, it in ipairs(instances 'sword') do it.edge = it.edge + 1 end end)";
    let double =
        "migration(2, function() for _, it in ipairs(instances 'sword') do it.edge = it.edge * 2 end end)";
    both_ways(WORLD, |game| {
        assert_has(
            &game.edit(&format!("{WORLD} {sharpen} migration(2, function() error 'slip' end)")),
            "slip",
        );
        assert_eq!(game.send("x sword"), "Plain. 1");
        game.edit(&format!("{WORLD} {double} {sharpen}"));
        game.edit(&format!("{WORLD} {sharpen} {double}"));
        assert_eq!(game.send("x sword"), "Plain. 4");
        assert_has(&game.edit(WORLD), "has had migration 2");
    });
    // A new world is up to date already.
    assert_eq!(Play::new(&format!("{WORLD} {sharpen}")).send("x sword"), "Plain. 1");
}

#[test]
fn an_edited_map_keeps_changes_and_rehouses_what_it_walls_in() {
    let world = |map: &str| {
        format!(
            "grid 'cave' {{ map = {{ {map} }}, desc = '{{self.x}}' }} item 'gem' {{ at = 'cave' }} item 'ore' {{}} extend 'player' {{ stock = {{ 'ore' }} }}
             command 'mine' {{ 'mine', perform = function() cell('cave', 0, 1).tile = '.' end }}"
        )
    };
    both_ways(&world("'.....', '#####'"), |editor| {
        editor.send("mine; take gem; 3e; drop gem; east");
        assert_has(&editor.edit(&world("'...#', '####'")), "is gone.\nCave\n2\nYou see a gem.");
        assert_has(&editor.send("2w"), "Exits: east, south");
        editor.send("2e; drop ore");
        assert_has(
            &editor.edit("room 'cave' {} item 'gem' { at = 'cave' } item 'ore' {}"),
            "an ore and a gem.",
        );
        assert_has(&editor.edit(&world("'#.'")), "Cave\n1\nYou see an ore and a gem.");
    });
}

#[test]
fn a_generated_grid_is_made_again_only_when_its_recipe_is_edited() {
    let world = |fields: &str| {
        format!(
            "grid 'cave' {{ generate = 'maze', {fields} }}
             command 'all' {{ 'all', perform = function(act) act:reply(sketch(act.actor, {{ all = true }})) end }}"
        )
    };
    both_ways(&world("width = 9"), |editor| {
        let first = editor.send("all");
        editor.edit(&world("width = 9, name = 'Grotto'"));
        assert_eq!(editor.send("all"), first);
        editor.edit(&world("width = 11"));
        assert_eq!(editor.send("all").lines().next().unwrap().len(), 11);
    });
}

#[test]
fn an_edit_loses_nothing_that_was_put_down_in_a_copy_and_adds_its_new_rooms() {
    let world = |crypt: &str| {
        let town = "room 'gate' { start = true } item 'gem' { at = 'gate' }
            command 'count' { 'count', perform = function(act) act:reply(#instances 'room' .. ' rooms') end }
            command 'delve' { 'delve', perform = function(act) act.actor:move_to(copy('crypt' .. ':stair')) end }";
        source(town).with("crypt/crypt.lua", crypt).load().unwrap()
    };
    let (stair, tomb) =
        ("room 'stair' { exits = { up = 'gate' } }", "room 'tomb' { exits = { west = 'stair' } }");
    let both = format!("{stair} {tomb} extend 'stair' {{ exits = {{ east = 'tomb' }} }}");
    for last in [stair, &tomb.replace("stair", "gate")] {
        let mut play = Play::start(Engine::new(world(stair), 0).unwrap());
        play.send("take gem; delve");
        play.engine.reload(world(&both)).unwrap();
        assert_has(&play.send("east; drop gem; west; count"), "5 rooms");
        play.engine.reload(world(last)).unwrap();
        play.send("up");
        assert_has(&play.send("inventory; count"), "carrying a gem.\n2 rooms");
    }
}
