//! The subcommands for authors.

use std::fs;

use serde_json::Value;

use crate::support::{Folder, assert_has};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

#[test]
fn a_new_world_and_our_own_are_clean_and_pass_their_tests() {
    let folder = Folder::new("");
    assert!(folder.run("new 'my \"小屋\"'", "").ok);
    assert_has(&folder.run("new world", "").err, "not empty");
    let ours = [
        "examples/harbour",
        "examples/cloak",
        "examples/fen",
        "examples/teahouse",
        "examples/maze",
        "mud-cli/world",
    ]
    .map(|world| format!("{ROOT}/{world}"));
    for world in ours.into_iter().chain(["my \"小屋\"".into()]) {
        assert_has(&folder.run(&format!("check '{world}'"), "").out, "0 errors, 0 warnings");
        assert_has(&folder.run(&format!("test '{world}'"), "").out, "passed");
        assert_has(&folder.run(&format!("test '{world}' --explore --games 1"), "").out, "No faults");
    }
}

#[test]
fn check_finds_each_kind_of_fault_in_one_run() {
    let lines = [
        ("room 'hall' { start = true, exits = { north = 'yrad', east = 'shed' } }", "did you mean \"yard\""),
        ("room 'yard' {}", "no way leads here"),
        ("room 'vault' {}", ""),
        ("room 'hall' {}", "already"),
        (
            "door 'gate' { locked = true, key = 'key', between = { hall = 'south', vault = 'north' } }",
            "only be reached",
        ),
        ("item 'key' { at = 'vault', fixxed = true }", "did you mean `fixed`"),
        ("item 'bell' { at = 'hall', before = { tkae = function() end },", "did you mean \"take\""),
        ("  ring = function(self) self:once(1, 'rign') end,", "did you mean \"ring\""),
        ("  a = function(self) spwan('bell', self) end,", "did you mean \"spawn\""),
        ("  b = function(self) return the 'bel' end,", "did you mean \"bell\""),
        ("  c = function(self) self:mvoe_to(self) end,", "did you mean \"move_to\""),
        ("  d = function(self) return self.holdre end,", "did you mean `holder`"),
        ("  e = function(self) repeat local done = math.flor(1) until done end,", "did you mean \"floor\""),
        ("  after = { drop = function(self, act) act:tell '{Actor} {drop|drops} {itme}.' end } }", "itme"),
        ("command 'rub' { 'rub <x:near>', perform = function(act) act:tell('{X} {y}', { y = 1 }) end }", ""),
        ("command 'wipe' { 'wipe|rub <x:near>', perform = function() end }", "takes the same words"),
        ("item 'rope' { at = hall }", "in quotes"),
    ];
    let folder = Folder::new(&lines.map(|(line, _)| line).join("\n"));
    folder.write("world/shed.lua", "room 'shed' {");
    folder.write("world/world.toml", "nmae = 'Broken'");
    let ran = folder.run("check world --json", "");
    let report: Value = serde_json::from_str(&ran.out).unwrap();
    let at = |file: &str, line: usize| {
        let all = report["problems"].as_array().unwrap().iter();
        let here = all.filter(|problem| problem["file"] == file && problem["line"] == line);
        here.map(|problem| problem["message"].as_str().unwrap()).collect::<Vec<_>>()
    };
    for (line, (_, expected)) in (1..).zip(lines) {
        assert_eq!(at("world.lua", line).len(), usize::from(!expected.is_empty()), "line {line}: {report:#}");
        assert_has(&at("world.lua", line).concat(), expected);
    }
    assert_eq!((at("shed.lua", 1).len(), at("world.toml", 1).len()), (1, 1));
    assert_eq!((ran.ok, &report["counts"]["rooms"]), (false, &3.into()));
}

#[test]
fn check_says_what_an_edit_would_orphan() {
    let folder = Folder::new("room 'hall' { stock = { { 'coin', count = 3 } } } item 'coin' {}");
    folder.run("play world", "take coins\n");
    folder.write("world/world.lua", "room 'hall' {}");
    let ran = folder.run("check world --save world/play.save", "");
    assert_has(&ran.out, "3 instances of \"coin\"");
    assert!(ran.ok);
}

#[test]
fn play_writes_a_transcript_that_fails_with_a_diff_and_can_be_updated() {
    let world = "room 'hall' { start = true, exits = { up = 'attic' } } room 'attic' {} item 'cup' { at = 'hall', desc = 'Blue.' }";
    let folder = Folder::new(world);
    folder.run("play world --transcript world/tests/cup.txt", "x cup\nup\nundo\ntake cup\n");
    assert_has(
        &fs::read_to_string(folder.path("world/tests/cup.txt")).unwrap(),
        "> x cup\nBlue.\n> take cup\nYou take the cup.\n",
    );
    assert_has(&folder.run("test world", "").out, "world.lua:1  room \"attic\"");
    folder.write("world/world.lua", &world.replace("Blue", "Red"));
    let ran = folder.run("test world", "");
    assert_has(&ran.out, "> x cup\n  - Blue.\n  + Red.\n");
    assert!(!ran.ok && folder.run("test world --update", "").ok && folder.run("test world", "").ok);
}

#[test]
fn exploring_finds_a_fault_three_steps_deep_and_shrinks_it() {
    let folder = Folder::new(
        "room 'hall' { start = true, exits = { east = 'shed' } } room 'shed' { exits = { west = 'hall' } }
        container 'box' { at = 'shed', open = false, fixed = true } item 'rug' { at = 'hall' }
        item 'bomb' { at = 'box', after = { take = function(self) self.fuse = self.fuse + 1 end } }",
    );
    let ran = folder.run("test world --explore --games 20", "");
    assert_has(&ran.out, "world.lua:3");
    assert_eq!(
        (ran.ok, ran.out.matches("Alice> ").count() + ran.out.matches("Bob> ").count()),
        (false, 3),
        "{}",
        ran.out
    );
}

#[test]
fn exploring_lists_what_it_missed_and_writes_an_ending_beside_what_is_there() {
    let folder = Folder::new(
        "room 'hall' { start = true } room 'attic' {}
        item 'gem' { at = 'hall', after = { take = function(_, act) ending(act.actor, 'You are rich!') end } }",
    );
    fs::create_dir(folder.path("world/tests")).unwrap();
    folder.write("world/tests/ending-you-are-rich.txt", "@connect Ann\n...\n");
    for _ in 0..2 {
        let ran = folder.run("test world --explore --games 2 --endings world/tests", "");
        assert_has(
            &ran.out,
            "Ending in 1 step: You are rich!\n  written to world/tests/ending-you-are-rich-2.txt",
        );
        assert_has(&ran.out, "Reached 1 of 2 rooms. Not reached: 1.\n  world.lua:1  room \"attic\"");
    }
    assert_has(&folder.run("test world", "").out, "2 transcripts passed");
}

#[test]
fn what_is_built_is_exported_once_and_not_doubled() {
    let folder = Folder::new("room 'hall' { start = true } item 'coin' {}");
    assert_has(&folder.run("play world", "spawn coin\n").out, "don't know");
    folder.run(
        "play world --build",
        "describe here: A {bare} hall.\ndig north The Loft\nn\nspawn coin\nset coin weight 2\n",
    );
    assert_has(&folder.run("export world", "").err, "built-001.toml");
    assert_has(&folder.run("export world", "").err, "Nothing has been built");
    let old = folder.run(
        "play world --build",
        "lua #instances 'room', #instances 'coin'\ndescribe here: Dusty.\ns\ndescribe here: Swept.\n",
    );
    assert_has(&old.out, "2, 1");
    assert_has(&folder.run("play world --no-save", "").out, "A {bare} hall.");
    assert_has(&folder.run("export world", "").err, "built-002.toml");
    let new = folder.run("play world --no-save", "n\ns\n").out;
    assert_has(&new, "The Loft\nDusty.\nYou see a coin.\nExits: south\nHall\nSwept.");
}

#[test]
fn maps_keep_names_as_text() {
    let folder = Folder::new(
        "room 'hall' { start = true, name = '<b>\"A\" & B', exits = { up = 'attic' } } room 'attic' {} room 'yard' {}
        door 'gate' { locked = true, between = { hall = 'north', yard = 'south' } }",
    );
    assert_has(&folder.run("map world", "").out, ">&lt;b&gt;\"A\" &amp; B</text>");
    assert_has(&folder.run("map world --format mermaid", "").out, "[\"#60;b#62;#34;A#34; #38; B\"]");
    assert!(!folder.run("map world --format svg -o world/world.lua", "").ok);
    folder.run("map world -o map.dot", "");
    assert_has(&fs::read_to_string(folder.path("map.dot")).unwrap(), "(gate, locked)\", dir=both]");
    assert_has(&folder.run("completions bash", "").out, "--explore");
}

#[test]
fn profile_lists_the_costliest_script_first() {
    let folder = Folder::new(
        "room 'hall' {}
        command 'hum' { 'hum', perform = function() end }
        command 'spin' { 'spin', perform = function() for _ = 1, 5000 do end end }",
    );
    let out = folder.run("play world --build", "profile\nhum\nspin\nprofile\n").out;
    assert_has(out.split_once("Where\n").unwrap().1.lines().next().unwrap(), "world.lua:3");
    assert_has(&out, "command \"hum\"");
}

#[test]
fn an_export_has_what_was_set_wins_over_the_files_and_can_be_edited_at_once() {
    let folder = Folder::new(
        "room 'hall' {} item 'lamp' { at = 'hall', switchable = true } extend 'lamp' { desc = 'Old.' }",
    );
    let building = "describe lamp: New.\nset lamp aliases torch\nset lamp active true\nturn off lamp\n\
        dig north Loft\nn\ndescribe here: Lfot.\nlua ending(me, 'Done')\nrestart\n";
    folder.run("play world --build", building);
    assert!(folder.run("export world", "").ok);
    let built = fs::read_to_string(folder.path("world/built-001.toml")).unwrap();
    folder.write("world/built-001.toml", &built.replace("Lfot", "Dusty"));
    assert_has(&folder.run("play world", "n\n").out, "Dusty.");
    assert_has(&folder.run("play world --no-save", "x torch\n").out, "New.\nThe lamp is switched on.");
    assert_has(&folder.run("export world", "").err, "Nothing has been built");
}

#[test]
fn check_does_not_take_a_scripts_own_objects_for_the_engines() {
    let folder = Folder::new(
        "local Queue = { try = function() end } function Queue:is(size) end Queue['wave'] = print
        room 'hall' {} npc 'cat' { at = 'hall', purr = function() end }
        item 'bell' { ring = function(self)
          Queue:is 'big' Queue:try 'hard' Queue:wave()
          for _, act in ipairs { { title = 'One' } } do print(act.title) end
          local self = the 'cat' self:once(1, 'purr')
        end }",
    );
    assert_has(&folder.run("check world", "").out, "0 errors, 0 warnings");
}

#[test]
fn a_miswritten_transcript_never_passes() {
    let folder = Folder::new("room 'hall' {}");
    for text in ["", "look\n", "@connect Alice\n@wiat 5s\n", "@connect Alice\n@wait 5 secs\n...\n"] {
        folder.write("bad.txt", text);
        let ran = folder.run("test world bad.txt --update", "");
        assert!(!ran.ok && ran.out.contains("in the transcript"), "{text}: {}", ran.out);
    }
}

#[test]
fn a_transcript_passes_however_its_editor_saved_it() {
    let folder = Folder::new("room 'hall' {}");
    for ending in ["\r\n", "\r"] {
        folder
            .write("t.txt", &["\u{feff}# Hello.", "@connect Alice", "Hall", "Exits: none", ""].join(ending));
        assert_has(&folder.run("test world t.txt", "").out, "passed");
    }
}

#[test]
fn a_map_tells_apart_rooms_that_share_a_name() {
    let folder = Folder::new(
        "room 'hall' { start = true, exits = { north = 'one' } }
        room 'one' { name = 'Maze', exits = { up = 'two' } } room 'two' { name = 'Maze' }",
    );
    for (format, label) in [("dot", "Maze (two)"), ("mermaid", "Maze #40;two#41;"), ("svg", ">(two)<")] {
        let map = folder.run(&format!("map world --format {format}"), "").out;
        assert_has(&map, label);
        assert!(!map.contains("hall)\"") && !map.contains(">(hall)<"), "{map}");
    }
}
