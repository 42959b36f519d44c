//! `check` finds each slip once, and nothing in sound code that looks like one.

use mud_core::{Problems, Rules, Severity};
use mud_script::Source;

use crate::{assert_has, source};

const WORLD: &str = r#"
room "hall" { start = true, exits = { north = "kitchen" } }
room "kitchen" { exits = { south = "hall", down = "cellar", hatch = "pantry" } }
room "cellar" { exits = { up = "kitchen" } }
room "pantry" { exits = { west = "kitchen" } }
item "lamp" { at = "kitchen", polish = function(self) self.shiny = true end }
item "key" { at = "pantry" }
item "coin" {}
container "box" { at = "cellar", locked = true, key = "key", stock = { "coin" } }
npc "cook" { at = "kitchen", rest = function(self) the("lamp"):polish() spawn("coin", the "kitchen") end }
command "buff" { "buff <item:near>", at = "kitchen", perform = function(act) act.item:once(1, "polish") end }
extend "kitchen" { before = { buff = function(self, act) end } }
"#;

fn check(source: &Source) -> Problems {
    mud_script::check(source, &mut Rules::builder()).problems
}

fn assert_one(lua: &str, severity: Severity, expected: &str) {
    let problems = check(&source(lua));
    let [problem] = Vec::from_iter(problems.iter())[..] else { panic!("{lua}\n{problems}") };
    assert_has(&problem.message, expected);
    assert_eq!(problem.severity, severity, "{problem}");
}

fn in_a_hook(code: &str) -> String {
    format!("{WORLD} item 'bell' {{ at = 'hall', after = {{ take = function(self, act) {code} end }} }}")
}

#[test]
fn one_slip_gives_one_error() {
    for (right, wrong, expected) in [
        ("room \"kitchen\"", "rom \"kitchen\"", "did you mean \"room\"?"),
        ("room \"hall\"", "Room \"hall\"", "did you mean \"room\"?"),
        ("room \"kitchen\"", "room kitchen", ""),
        ("room \"kitchen\"", "room \"kichen\"", "did you mean \"kichen\"? (also at test.lua:4, test.lua:5,"),
        ("item \"lamp\"", "itme \"lamp\"", "did you mean \"item\"?"),
        ("item \"coin\"", "object \"coin\"", "there is no `object`"),
        ("item \"lamp\" {", "item \"lamp\" { 'old',", "not the value of any field"),
        ("command \"buff\"", "comand \"buff\"", "did you mean \"command\"?"),
        ("south = \"hall\",", "south = \"hall\"", ""),
        ("start", "strat", "is `strat` meant to be `start`?"),
        ("\n", "use 'combatt'\n", "did you mean \"combat\"?"),
    ] {
        assert_one(&WORLD.replacen(right, wrong, 1), Severity::Error, expected);
    }
    let problems = check(&source(&WORLD.replacen("room \"kitchen\"", "item \"kitchen\"", 1)));
    assert_eq!(
        problems.iter().filter(|problem| problem.severity == Severity::Error).count(),
        1,
        "{problems}"
    );
}

#[test]
fn slips_in_functions_are_errors() {
    for (code, expected) in [
        ("act.actor:must('drop', { itme = self })", "did you mean \"item\"?"),
        ("act.actor:try('go', { dir = 'north' })", "no slot `dir`, only direction"),
        ("act.actor:must('go', { direction = 'nroth' })", "did you mean \"north\"?"),
        ("act.actor:must('go', { direction = 'hacth' })", "did you mean \"hatch\"?"),
        ("act.actor:must 'drop'", "needs its slot `item`"),
        ("act.actor:must('drop', { item = 'lamp' })", "write the \"lamp\""),
        ("if act.actor.room == 'hall' then return end", "x:is \"hall\""),
        ("if 'lamp' ~= act.item then return end", "x:is \"lamp\""),
        ("if self == 'bell' then return end", "never equal to text"),
        ("if act.actor == 'Ann' then return end", "compare its `name`"),
        ("local here = the('cook').room if here == 'hall' then return end", "never equal to text"),
        ("if self.room.exits.north == 'kitchen' then return end", "never equal to text"),
        ("self:move_to 'hall'", "write the \"hall\""),
        ("spawn('coin', 'hall')", "write the \"hall\""),
        ("act.reply 'Ding.'", "`:reply`, not `.reply`"),
        ("self.destroy()", "`:destroy`"),
        ("act.item.move_to(act.actor)", "`:move_to`"),
        ("local lamp = the 'lamp' lamp.polish()", "`:polish`"),
        ("the('lamp'):ask(act.actor, 'polish', { model = true })", "did you mean \"modal\"?"),
        ("the('lamp'):ask(act.actor, 'polish', { lapse = 'never' })", "\"leave\" or \"line\""),
        ("the('lamp'):ask(act.actor, 'polish', { lapse = 'line', lapsed = 'polsih' })", "\"polish\"?"),
        ("the('lamp'):once('1.5 turns', 'polish#a')", "whole number of turns"),
    ] {
        assert_one(&in_a_hook(code), Severity::Error, expected);
    }
    let login = format!("{WORLD} on('login', function(player) if player.room == 'hall' then return end end)");
    assert_one(&login, Severity::Error, "never equal to text");
    for patterns in ["'drop [<item:held>]'", "'drop <thing:held>'", "'drop <item:held>', 'let go'"] {
        assert_one(
            &format!("{WORLD} command 'drop' {{ {patterns} }}"),
            Severity::Error,
            "leave out the slot `item`",
        );
    }
}

#[test]
fn likely_slips_are_warnings() {
    let climb = "command 'swing' { 'swing|hatch', perform = function() end }";
    for (lua, expected) in [
        (WORLD.replace("north", "nroth"), "did you mean \"north\"?"),
        (WORLD.replace("west", "north_west"), "did you mean \"northwest\"?"),
        (format!("{WORLD} door 'gate' {{ between = {{ hall = 'est', pantry = 'up' }} }}"), "\"east\"?"),
        (format!("{WORLD} item 'cup' {{ att = 'hall' }}"), "did you mean `at`?"),
        (format!("{WORLD} container 'tin' {{ kye = 'key' }}"), "did you mean `key`?"),
        (format!("{WORLD} item 'cup' {{ nam = 'mug' }}"), "did you mean `name`?"),
        (format!("{WORLD} {climb}"), "hides the exit hatch of \"kitchen\""),
        (format!("{WORLD} command 'no' {{ 'no|n', perform = function() end }}"), "it takes \"n\""),
        (WORLD.replace("hatch", "score"), "the command \"score\" takes \"score\""),
        (in_a_hook("act.actor:must('go', { direction = 'widdershins' })"), "neither a direction"),
        (in_a_hook("for _, one in ipairs(players()) do one.tell 'Ding.' end"), "`:tell`"),
        (in_a_hook("for _, one in ipairs(players()) do print(one.room == 'hall') end"), "never equal"),
    ] {
        assert_one(&lua, Severity::Warning, expected);
    }
}

#[test]
fn what_only_looks_like_a_slip_is_left_alone() {
    let sound = [
        "act.actor:must('go', { direction = 'N' }) act.actor:must('go', { direction = 'hatch' })",
        "self.room.exits.chute = self.room act.actor:must('go', { direction = 'chute' })",
        "print(act.item.definition == 'lamp', act.action == 'take', act.verb == 'get', self.name == 'bell')",
        "local stop = { room = 'hall' } print(stop.room == 'hall')",
        "local it = act.item it = it.definition print(it == 'lamp')",
        "do local it = act.item end for _, it in ipairs { 'lamp' } do print(it == 'lamp') end",
        "self.tell(self, 'Ding.') act.actor.move_to(act.actor, self.room) act.reply(act, 'Ding.')",
        "the('lamp').polish(self)",
        "local queue = { cancel = function() end } queue.cancel()",
        "the('lamp'):once('3 turns', 'polish#') the('lamp'):ask(act.actor, false)",
    ];
    let declared = [
        "extend 'hall' { exits = { mouth = 'pantry', nest = 'pantry', inn = 'pantry', town = 'pantry' } }",
        "npc 'orc' { att = 5, hat = 'key' }",
        "command 'swing' { 'hatch', at = 'hall', perform = function() end }",
        "command 'crack' { 'hatch <egg:near>', perform = function(act) print(act.egg) end }",
        "command 'drop' { 'drop [<item:held>]', perform = function(act) end }",
        "command 'hum' { 'hum <item:word>', perform = function(act) print(act.item == 'lamp') end }",
    ];
    for lua in sound.map(in_a_hook).into_iter().chain(declared.map(|lua| format!("{WORLD} {lua}"))) {
        assert_eq!(check(&source(&lua)).to_string(), "", "{lua}");
    }
}

#[test]
fn a_file_of_data_sets_and_names_things() {
    let lua = "local data = require 'data' room 'hall' { start = true } room 'cave' {}
        command 'plugh' { 'plugh', perform = function(act) act:reply(data.texts) act.actor:move_to(the(data.goal)) end }";
    let world = source(lua).with("data.lua", "return { texts = 'Poof.', goal = 'cave' }");
    assert_eq!(check(&world).to_string(), "");
}
