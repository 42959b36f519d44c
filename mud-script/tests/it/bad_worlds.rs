//! Each mistake is reported at its line, with the likely fix.

use std::fs;

use mud_script::Source;

use crate::{assert_has, source};

#[test]
fn a_load_error_shows_file_line_excerpt_and_suggestion() {
    let lua = "room 'quay' {\n  start = true,\n  exits = { east = \"shedd\" },\n}\nroom 'shed' {}\n";
    let expected = r#"error: room "quay": nothing is defined as "shedd"; did you mean "shed"?
 --> test.lua:3:20
  |
3 |   exits = { east = "shedd" },
  |                    ^^^^^^^"#;
    assert_eq!(source(lua).load().unwrap_err().to_string(), expected);
}

#[test]
fn mistakes_are_explained() {
    for (lua, expected) in [
        ("room 'hall' {}", "already defined at test.lua:1"),
        ("rom 'b' {}", "no `rom`; did you mean \"room\"?"),
        ("room { name = 'x' }", "needs an id first"),
        ("room 'b' { 'Name' }", "write name = ..."),
        ("item 'a' { name = 5 }", "`name` must be text, not 5"),
        ("item 'a' { desc = 'a {b' }", "no closing brace"),
        ("item 'a' { desc = 'a {actr}' }", "did you mean \"actor\"?"),
        ("item 'a' { room = 'hall' }", "every entity already has `room`"),
        ("item 'a' { at = the 'hall' }", "give ids in quotes"),
        ("item 'a' { at = hall }", "write \"hall\" in quotes"),
        ("extend 'hall' { exits = { up = { too = 'hall' } } }", "did you mean \"to\"?"),
        ("item 'a' { allow = 'admn' }", "did you mean \"admin\"?"),
        ("command 'x' { 'x', at = 'hal', perform = print }", "did you mean \"hall\"?"),
        ("social 'nod' { alone = '{Actor} {nod|nods} to {to}.' }", "there is no slot {to}"),
        ("social 'nod' { at = { other = 'Nods.' } }", "did you mean \"others\"?"),
        ("social 'nod <x>' { alone = 'Nods.' }", "must be one word"),
        ("door 'd' { between = { hall = 'up' } }", "has no exit up to stand in"),
        ("styles { say = 'sparkly' }", "is not a look"),
        ("language 'tlh'", "there is no language"),
        ("item 'a' { parent = 'a' }", "its own ancestor"),
        ("item 'a' { parent = 'hall' }", "of another kind"),
        ("item 'a' { at = 'a' }", "inside itself"),
        ("item 'a' { stock = { 'a' } }", "stocks itself"),
        ("item 'a' { at = 'hall' } item 'b' { stock = { 'a' } }", "cannot be stocked"),
        ("item 'a' {} item 'b' { at = 'a' }", "is a template"),
        ("item 'a' {} item 'b' { stock = { { 'a', cuont = 2 } } }", "did you mean \"count\"?"),
        ("item 'a' {} item 'b' { stock = { { 'a', every = 'often' } } }", "not a length of time"),
        (
            "item 'a' {} extend 'hall' { exits = { up = 'a' } } room 'z' { exits = { up = 'a' } }",
            "not a room",
        ),
        ("item 'a' { before = { tkae = print } }", "did you mean \"take\"?"),
        ("item 'a' { before = { get = print } }", "did you mean \"take\"?"),
        ("item 'a' { before = { ['give.too'] = print } }", "did you mean \"to\"?"),
        ("item 'a' { on = { entre = print } }", "did you mean \"enter\"?"),
        ("item 'player' {}", "write extend \"player\""),
        ("door 'd' {}", "needs `between`"),
        ("room 'z' { start = true }", "already the start"),
        ("extend 'playr' {}", "did you mean \"player\"?"),
        ("command 'x' { 'x <a:hled>', perform = print }", "did you mean \"held\"?"),
        ("command 'x' { 'x [a', perform = print }", "no closing ]"),
        ("command 'x' { 'x', preform = print }", "did you mean \"perform\"?"),
        ("command 'x' { 'x' }", "needs a `perform`"),
        ("on('logn', print)", "did you mean \"login\"?"),
        ("messages { ['take.don'] = 'x' }", "did you mean \"take.done\"?"),
        #[cfg(feature = "luau")]
        ("local x = 1 << 2", "bit32.lshift"),
        ("local x = (", "<eof>"),
        ("io.open('x')", "scripts have no files"),
        ("require '../secret'", "outside the world"),
        ("state.x = 1", "no game yet"),
        ("local t = {} t.t = t item 'a' { t = t }", "cannot hold itself"),
        ("while true do end", "endless loop"),
        ("local s = ('x'):rep(1e6) while true do item 'a' { s = s } end", "endless loop"),
    ] {
        let world = source(&format!("room 'hall' {{ start = true }}\n{lua}"))
            .with("world.toml", "limits.steps = 2000");
        let error = world.load().expect_err(lua).to_string();
        assert_has(&error, expected);
        assert_has(&error, "--> test.lua:2:");
    }
}

#[test]
fn toml_mistakes_are_explained() {
    for (file, toml, expected) in [
        ("a.toml", "[room.hall]\nexits = { up = \"hal\" }", "did you mean \"hall\"?"),
        ("a.toml", "[room.hall]\n[itme.a]", "did you mean \"item\"?"),
        ("a.toml", "[room.hall]\nname = Hall", "quoted"),
        ("a.toml", "[room]\nname = \"Hall\"", "needs an id"),
        ("world.toml", "id = \"a\"\nnmae = \"A\"", "unknown field `nmae`"),
    ] {
        let error = Source::new("test").with(file, toml).load().unwrap_err().to_string();
        assert_has(&error, expected);
        assert_has(&error, &format!("--> {file}:2:"));
    }
}

#[test]
fn code_nested_too_deep_is_refused() {
    let nested = |depth| {
        format!("room 'a' {{}} local f = function() return {}1{} end", "(".repeat(depth), ")".repeat(depth))
    };
    source(&nested(150)).load().unwrap();
    assert_has(
        &source(&nested(100_000)).load().unwrap_err().to_string(),
        if cfg!(feature = "luau") { "recursion depth" } else { "stack overflow" },
    );
}

#[test]
fn files_load_as_editors_save_them() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| fs::write(folder.path().join(name), bytes).unwrap();
    let error = || mud_script::load(folder.path()).unwrap_err().to_string();
    assert_has(&error(), "a folder with .lua or .toml files");

    write("大厅 one.lua", b"room 'hall' { desc = [[a\nb]] }\n");
    let clean = Source::read(folder.path()).unwrap();
    write("大厅 one.lua", b"\xef\xbb\xbfroom 'hall' { desc = [[a\r\nb]] }\r\n");
    for litter in ["one.lua~", ".one.lua.swp", "#one.lua#", "._one.lua", "stylua.toml"] {
        write(litter, b"\xff");
    }
    assert_eq!(Source::read(folder.path()).unwrap(), clean);

    write("latin.lua", b"-- fine\n-- caf\xe9");
    assert_has(&error(), "latin.lua: line 2 is not UTF-8");
}

#[test]
fn a_bad_grid_is_explained() {
    for (lua, message) in [
        ("grid 'a' {}", "either a `map`, or `generate`"),
        ("grid 'a' { map = 'cvae.csv' }", "no file \"cvae.csv\"; did you mean \"cave.csv\""),
        (
            "grid 'a' { map = 'cave.csv', walls = { 1 }, legend = { [0] = {} } }",
            "row 2, column 1: 7 is not in the legend",
        ),
        ("grid 'a' { map = 'cave.csv', legend = {} }", "--> cave.csv:1"),
        ("grid 'a' { map = { '..', '.', '..' } }", "row 2, column 2"),
        ("grid 'a' { map = function() return {} end, width = 2, height = 2 }", "row 1, column 1: a tile is"),
        ("grid 'a' { map = function() end, width = 5000, height = 2 }", "4096 columns"),
        ("grid 'a' { generate = 'maez' }", "did you mean \"maze\""),
        ("grid 'a' { generate = 'scatter', density = 30 }", "0.3 for 30%"),
        ("grid 'a' { generate = 'maze' } item 'b' { at = 'a@1,1' }", "may be a wall"),
        ("grid 'a' { map = '..' } item 'b' { at = 'a@2,0' }", "off the grid"),
        ("grid 'a' { map = '..', legend = { ['.'] = {} } } item 'b' { at = 'a@.' }", "the tile of 2 cells"),
        ("grid 'a' { map = '##' }", "its entrance is a wall"),
        ("grid 'a' { map = '.', template = true } room 'b' { exits = { up = 'a' } }", "\"a\" is a template"),
        ("grid 'a' { map = '..', entrance = 'S' }", "no \"S\""),
        ("grid 'a' { map = '.', legend = { ['.'] = { cost = 0 } } }", "from 1 to 1000"),
        ("grid 'a' { map = '.' } extend 'a' { walls = {} }", "where the grid is declared"),
    ] {
        let problems = crate::source(lua).with("cave.csv", "0,1\n7,0").load().unwrap_err();
        crate::assert_has(&problems.to_string(), message);
    }
}

#[test]
fn check_holds_back_only_what_follows_from_another_mistake() {
    let check = |lua: &str| mud_script::check(&source(lua), &mut mud_core::Rules::builder()).problems;
    let hall = "room 'hall' { start = true, exits = { down = 'cellar' } }";
    let commented_out = check(&format!("{hall} -- room 'cellar' {{}}"));
    assert_has(&commented_out.to_string(), "nothing is defined as \"cellar\"");
    let cut_short = check(&format!("{hall} error 'stop' room 'cellar' {{}}"));
    assert_eq!(Vec::from_iter(cut_short.iter().map(|problem| &problem.message)), ["stop"]);
}
