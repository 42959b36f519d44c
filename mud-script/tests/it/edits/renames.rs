//! Renaming an area or a definition doubles nothing and forgets nothing.

use mud_script::Source;

use super::{Editor, both_ways_with};
use crate::{assert_has, source};

const TOP: &str = "
use 'resets' { every = '1m' } use 'npc' use 'dialogue'
room 'hall' { start = true, exits = { down = 'crypt:stair' }, resets = { 'cat' } }
npc 'cat' { dialogue = { start = { 'Mew.', choices = { { 'Pet it.', once = true }, 'Go.' } } } }
command 'burn' { 'burn <it:near>', perform = function(act)
  state.burnt = { [act.it.definition] = act.it.definition }
  act.it:destroy()
end }
command 'count' { 'count', perform = function(act)
  for _, kind in ipairs { 'room', 'door', 'npc', 'item' } do act:reply(kind .. ' ' .. count_instances(kind)) end
end }
command 'ashes' { 'ashes', perform = function(act)
  for key, value in pairs(state.burnt) do act:reply(key .. ' ' .. value) end
end }
command 'plan' { 'plan', perform = function() state.plan = 'cat' end }
command 'make' { 'make', perform = function(act) act:reply(tostring(spawn(state.plan, act.actor):is(state.plan))) end }";

const CRYPT: &str = "
room 'stair' { exits = { up = 'hall', south = 'maze' }, stock = { { 'torch', count = 2, every = '1m' } },
  resets = { { 'ghost', count = 2, contents = { 'bone' } }, { 'monk' }, { 'urn', contents = { 'bone' } } } }
room 'vault' {} door 'gate' { between = { stair = 'east', vault = 'west' }, open = true }
grid 'maze' { map = { 'G.s' }, entrance = 'G', legend = { ['.'] = {}, s = { stock = { 'bone' } },
  G = { exits = { north = 'stair' } } } }
npc 'ghost' { wander = 5 } item 'bone' {} item 'torch' {} container 'urn' {}
npc 'monk' { dialogue = { start = { 'Peace.', choices = { { 'Bless me.', once = true }, 'Go.' } } } }
item 'idol' { at = 'stair' } item 'scroll' { at = 'stair' }";

const RENAMED: &str = "area 'tomb' { renamed_from = 'crypt' }";

fn crypt() -> Source {
    source(TOP).with("crypt/crypt.lua", CRYPT)
}

fn tomb() -> Source {
    source(TOP).with("tomb/crypt.lua", &format!("{RENAMED} {CRYPT}"))
}

/// Plays, makes the edits, and checks that the game goes on as it would have.
fn goes_on_after(edits: impl Fn(&mut Editor), scroll: &str) {
    both_ways_with(&crypt(), |game| {
        game.send("talk to cat; 1; down; take idol; burn scroll; talk to monk; 1");
        game.wait(130);
        let counts = game.send("count");
        edits(game);
        assert_eq!(game.send("count"), counts);
        game.wait(130);
        assert_eq!(game.send("count"), counts);
        assert_has(&game.send("inventory"), "idol");
        assert_eq!(game.send("ashes"), format!("{scroll} {scroll}"));
        assert!(!game.send("talk to monk").contains("Bless"));
        assert_has(&game.send("up"), "Hall");
        assert!(!game.send("talk to cat").contains("Pet it"));
    });
}

#[test]
fn an_area_is_renamed_in_one_line() {
    goes_on_after(|game| assert_eq!(game.edit_to(&tomb()), ""), "tomb:scroll");
    let in_toml =
        source(TOP).with("tomb/crypt.lua", CRYPT).with("a.toml", "[area.tomb]\nrenamed_from = 'crypt'");
    goes_on_after(|game| assert_eq!(game.edit_to(&in_toml), ""), "tomb:scroll");
}

#[test]
fn the_line_may_come_late_and_may_go_again() {
    let unexplained = source(&TOP.replace("crypt:", "tomb:")).with("tomb/crypt.lua", CRYPT);
    let late = |game: &mut Editor| {
        game.edit_to(&unexplained);
        game.wait(30);
        assert_has(&game.edit_to(&tomb()), "You are back where you were.");
        assert_eq!(game.edit_to(&unexplained), "");
    };
    goes_on_after(late, "tomb:scroll");
}

#[test]
fn going_back_to_the_files_from_before_a_rename_takes_it_back() {
    let there_and_back = |game: &mut Editor| {
        for source in [tomb(), crypt(), tomb(), crypt()] {
            assert!(game.play.engine.impact(&source.load().unwrap()).is_harmless());
            assert_eq!(game.edit_to(&source), "");
        }
    };
    goes_on_after(there_and_back, "crypt:scroll");
}

#[test]
fn definitions_are_renamed_alone_or_along_with_their_area() {
    let rename = |lua: &str, old: &str, new: &str| {
        lua.replace(&format!("'{old}'"), &format!("'{new}'"))
            + &format!(" extend '{new}' {{ renamed_from = '{old}', name = '{old}' }}")
    };
    let top = rename(TOP, "cat", "puss");
    let area = [("ghost", "wraith"), ("monk", "friar"), ("torch", "brand"), ("scroll", "page")]
        .into_iter()
        .fold(CRYPT.to_owned(), |lua, (old, new)| rename(&lua, old, new));
    let (alone, along) = (
        source(&top).with("crypt/a.lua", &area),
        source(&top).with("tomb/a.lua", &format!("{RENAMED} {area}")),
    );
    goes_on_after(|game| assert_eq!(game.edit_to(&alone), ""), "crypt:page");
    goes_on_after(|game| assert_eq!(game.edit_to(&along), ""), "tomb:page");
    both_ways_with(&crypt(), |game| {
        game.send("plan");
        game.edit_to(&alone);
        assert_eq!(game.send("make"), "true");
    });
}

#[test]
fn an_area_can_be_renamed_without_any_module_and_mistakes_are_explained() {
    let world = |top: &str, folder: &str| {
        source(&format!("{top} room 'hall' {{ start = true }}"))
            .with(&format!("{folder}a.lua"), "item 'gem' { at = 'hall' }")
    };
    for (old, folder) in [("crypt", "crypt/"), ("", "")] {
        both_ways_with(&world("", folder), |game| {
            game.send("take gem");
            game.edit_to(&world(&format!("area 'tomb' {{ renamed_from = '{old}' }}"), "tomb/"));
            assert_eq!(game.send("inventory"), "You are carrying a gem.");
            assert!(!game.send("look").contains("gem"));
        });
    }
    let why = |source: Source| source.load().unwrap_err().to_string();
    assert_has(&why(world(RENAMED, "crypt/")), "area \"tomb\": no folder of this name defines anything");
    assert_has(
        &why(world(RENAMED, "tomb/").with("crypt/a.lua", "item 'gem' {}")),
        "\"crypt:gem\" is still defined",
    );
    // The word is still the world's to use.
    world("function area(side) return side * side end assert(area(3) == 9)", "").load().unwrap();
}
