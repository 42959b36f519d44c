//! `use`, and the shapes by which modules check a world's data.

use std::collections::BTreeMap;

use mud_core::Rules;
use mud_core::perception::prompt;
use mud_script::Source;
use mud_script::internal::MODULES;

use crate::{Play, assert_has, source};

fn problems(lua: &str) -> String {
    mud_script::check(&source(&format!("room 'hall' {{}}\n{lua}")), &mut Rules::builder())
        .problems
        .to_string()
}

#[test]
fn each_module_loads_alone_with_nothing_to_report() {
    for module in MODULES {
        assert_eq!(problems(&format!("use '{}'", module.name)), "", "{}", module.name);
    }
}

#[test]
fn every_message_is_in_chinese_with_no_slot_that_english_lacks() {
    for module in MODULES {
        let read = |language| {
            let text =
                module.catalogues.iter().find(|(other, _)| *other == language).map_or("", |(_, text)| text);
            let sections: BTreeMap<String, BTreeMap<String, String>> = toml::from_str(text).unwrap();
            let entries = sections.into_iter().flat_map(|(section, entries)| {
                entries.into_iter().map(move |(name, text)| (format!("{section}.{name}"), text))
            });
            BTreeMap::from_iter(entries)
        };
        let (english, chinese) = (read("en"), read("zh"));
        assert_eq!(Vec::from_iter(english.keys()), Vec::from_iter(chinese.keys()), "{}", module.name);
        let mut rules = Rules::builder();
        for (key, text) in &chinese {
            rules.message(key, text);
        }
        let world = source(&format!("room 'hall' {{}} use '{}'", module.name));
        mud_script::Loader::default().load(&world, &mut rules).unwrap();
    }
}

#[test]
fn an_unknown_module_or_option_is_explained() {
    assert_has(&problems("use 'dise'"), "there is no module \"dise\"; did you mean \"dice\"?");
    assert_has(&problems("use 'weather'"), "; there are ");
    assert_has(&problems("use 'dice' { loaded = true }"), "use \"dice\": `dice` has no `loaded`");
    assert_has(&Play::running("", "use 'dice'").send("run"), "at the top of a file");
}

#[test]
fn an_addition_runs_once_whether_the_module_comes_before_or_after_it() {
    let top = "local n = 0
        along_with('dice', function(dice) n = n + dice.roll(1) end)
        local dice = use 'dice'
        along_with('dice', function(dice) n = n + dice.roll(10) end)
        use 'dice'";
    assert_eq!(
        Play::running(top, "print(n, use 'dice' == dice, dice.roll '3d1-1')").send("run"),
        "11\ttrue\t2"
    );
}

#[test]
fn mistakes_in_using_the_game_modules_are_found_without_playing() {
    for (wrong, expected) in [
        ("use 'combat' npc 'a' { hp = 5 }", "write `max_hp`"),
        ("use 'combat' npc 'a' { agressive = true }", "did you mean `aggressive`?"),
        ("use 'combat' { round = 'soon' }", "`round` must be a length of time"),
        ("use 'combat' messages { ['strike.hit'] = '{damge}' }", "did you mean \"damage\"?"),
        ("use 'npc' npc 'a' { aggressive = true }", "`aggressive` needs use \"combat\""),
        (
            "use 'npc' npc 'a' { states = { start = { next = 'slep' }, sleep = {} } }",
            "did you mean \"sleep\"?",
        ),
        ("use 'dialogue' npc 'a' { dialogue = { hello = 'Hi.' } }", "`dialogue` needs `start`"),
        ("use 'shop' item 'a' { price = -1 }", "`price` must be a whole number"),
        ("use 'quest' quest 'a' { steps = 'Go.', rewards = { xp = 5 } }", "`xp` needs use \"stats\""),
        ("use 'shop' item 'a' {} npc 'b' { shop = { sells = 'a' } }", "has no `price`"),
        ("use 'shop' npc 'b' { shop = { markup = -1 } }", "`markup` must be a number from 0"),
        ("use 'combat' skill 'a' { cost = { mana = 3 } }", "not one of the pools: hp, mp"),
        ("use 'npc' npc 'a' { at = 'hall', guards = 'nrth' }", "no such exit"),
        ("use 'equipment' item 'a' { modifiers = { strenght = 3 } }", "did you mean `strength`?"),
        ("use 'effects' effect 'a' { modifiers = { strenght = 3 } }", "did you mean `strength`?"),
        ("use 'effects' effect 'a' { damage = 1 }", "`damage` needs `every`"),
        ("use 'daylight' { dawn = 30 }", "an hour from 0 to 24"),
        ("use 'quest' quest 'a' { steps = 'Go.' }", "step 1 has no goal"),
        ("use 'quest' item 'b' {} quest 'a' { steps = { { 'Go.', give = 'b' } } }", "without `to`"),
        ("npc 'a' { wander = true }", "`wander` needs use \"npc\""),
        ("npc 'a' { shop = {} }", "`shop` needs use \"shop\""),
        (
            "local q = use 'quest' q 'rats' { steps = { { 'Go.', event = 'x' } } }
             on('login', function(who) q.start(who, 'rast') end)",
            "there is no quest \"rast\"; did you mean \"rats\"?",
        ),
        ("use 'scenes' on('login', function(who) use('scenes').play('peal', who) end)", "there is no scene"),
        ("quest 'a' {}", "`use` that module first"),
        ("use 'death' item 'corpse' {}", "it is already defined at [death module]"),
    ] {
        assert_has(&problems(wrong), expected);
    }
}

#[test]
fn a_modules_warning_is_put_at_what_it_names() {
    let lua = "room 'hall' {} use 'effects' use 'shop' item 'bun' {}
        effect 'rash' { damage = 1 }
        npc 'baker' { shop = { sells = 'bun' } }";
    let report = mud_script::check(&source(lua), &mut mud_core::Rules::builder());
    let lines: Vec<_> = report.problems.iter().map(|problem| Some(problem.origin.as_ref()?.line)).collect();
    assert_eq!(lines, [Some(2), Some(3)]);
}

#[test]
fn the_world_has_the_last_word_wherever_it_uses_a_module() {
    let top = "extend 'player' { max_hp = 7 }
        command 'stats' { perform = function(act) act:reply '{actor.hp} left' end }
        use 'combat'";
    assert_eq!(Play::running(top, "").send("health"), "7 left");
}

#[test]
fn an_edit_reaches_those_who_already_exist() {
    let world = |fields: &str| {
        let fixed =
            "use 'equipment' use 'npc' use 'resets' item 'bun' {} room 'yard' { exits = { south = 'hall' } }
            item 'ring' { wearable = true, worn = true, modifiers = { strength = 2 } }
            extend 'player' { stock = { 'ring' }, prompt = '{actor.strength}' }
            room 'hall' { start = true, exits = { north = 'yard' } } npc 'cat' { at = 'hall' }";
        source(&format!("{fixed} {fields}")).load().unwrap()
    };
    let mut play = Play::start(mud_core::Engine::new(world(""), 0).unwrap());
    assert_eq!(play.engine.next_deadline(), None);
    let edit =
        "extend 'player' { strength = 15 } extend 'cat' { wander = 8 } extend 'hall' { resets = { 'bun' } }";
    play.engine.reload(world(edit)).unwrap();
    assert_eq!(prompt(play.engine.world(), play.alice).unwrap(), "17");
    assert_has(&play.send("look"), "a bun");
    play.engine.advance(std::time::Duration::from_secs(10));
    assert_eq!(play.read(), "The cat goes north.");
}

const SHAPES: &str = "
    fields { hoard = { { 'id', ['id!'] = 'template', count = 'count', every = 'delay', inside = '@hoard' } } }
    registry('omen', { roll = 'dice', after = 'omen', mood = '=grim|=glad', costs = { ['*id'] = 'whole' } })
";

#[test]
fn data_that_does_not_fit_its_shape_is_a_load_error() {
    for (wrong, expected) in [
        ("item 'a' { hoard = { 'cion' } } item 'coin' {}", "did you mean \"coin\"?"),
        ("item 'a' { hoard = 'hall' }", "\"hall\" cannot be made"),
        ("item 'a' { hoard = { { 'a', count = 1.5 } } }", "`count` must be a whole number from 1"),
        ("item 'a' { hoard = { { 'a', inside = { { 'a', cuont = 1 } } } } }", "did you mean \"count\"?"),
        ("item 'a' { hoard = { { count = 1 } } }", "`hoard` needs `id`"),
        ("item 'a' { haord = {} }", "nothing uses `haord`; did you mean `hoard`?"),
        ("omen 'a' { roll = '2d' }", "omen \"a\": `roll` must be a whole number or up to 1000 dice"),
        ("omen 'a' { after = 'b' }", "there is no omen \"b\""),
        ("omen 'a' { mood = 'sad' }", "must be \"grim\" or \"glad\""),
        ("omen 'a' { costs = { hall = -1 } }", "from 0 to"),
        ("omen 'a' {} omen 'a' {}", "it is already declared at test.lua:"),
    ] {
        assert_has(&problems(&format!("{SHAPES} {wrong}")), expected);
    }
}

#[test]
fn a_misshapen_field_is_refused_with_its_remedy() {
    for (world, remedy) in [
        ("item 'a' {} item 'b' { stock = { { 'a', 'a' } } }", "give each its own braces"),
        ("item 'a' {} item 'b' { stock = { { 'a', count = -1 } } }", "up to 10000, not -1"),
        ("room 'b' { exits = { up = { 'b' } } }", "must look like { to = "),
        ("social 'nod' { alone = 'You nod.', at = {} }", "expected some of"),
        ("request(1, { response = 2, fields = { f = 'function' }, perform = print })", "a field's type is"),
    ] {
        assert_has(&problems(world), remedy);
    }
}

#[test]
fn the_keys_that_a_client_chooses_stay_text() {
    let world = r#"room 'hall' {}
        request(1, { response = 2, fields = { tags = { ["*"] = "integer" } }, perform = function(it)
            return { is_markup = next(it.tags):find("{", 1, true) ~= nil }
        end })"#;
    let transcript = r#"
@connect Ann
...
@send Ann 1 {"tags": {"{actor}": 1}}
[Ann] 2 {"is_markup":false}
"#;
    mud_core::transcript::check(transcript, || source(world).load().unwrap()).unwrap();
}

#[test]
fn requests_and_shapes_share_one_notation() {
    assert_has(
        &problems("fields { age = 'integer?' } item 'a' { age = 'old' }"),
        "`age` must be a whole number",
    );
    assert_has(&problems("item 'a' { stock = { { 'a', cuont = 2 } } }"), "did you mean \"count\"?");
    assert_has(
        &problems("room 'b' { exits = { up = { to = 'b', hiden = true } } }"),
        "did you mean \"hidden\"?",
    );
    let world = "room 'hall' {}
        request(1, { response = 2, fields = { n = 'count', side = '=left|=right' }, perform = function(it) return it end })";
    let transcript = r#"
@connect Ann
...
@send Ann 1 {"n": 2, "side": "left"}
[Ann] 2 {"n":2,"side":"left"}
@send Ann 1 {"n": 0, "side": "left"}
[Ann] error ...n must be a whole number from 1...
@send Ann 1 {"n": 2, "side": "up"}
[Ann] error ...side must be \"left\" or \"right\"...
"#;
    mud_core::transcript::check(transcript, || source(world).load().unwrap()).unwrap();
}

#[test]
fn ids_in_shaped_data_are_those_of_its_area_in_lua_or_toml() {
    let run = "command 'run' { 'run', perform = function()
        local first = defined('cave:chest', 'hoard')[1]
        local omens, ids = declared 'omen'
        print(first.id, first.every, first.inside[1].id, ids[1], next(omens.crow.costs), definitions('hoard')[1])
    end }";
    let data = "[item.coin]\n[item.chest]\nhoard = { id = 'coin', every = '2m', inside = ['gem'] }\n\
                [omen.crow]\ncosts = { coin = 1 }";
    let world = Source::new("test")
        .with("top.lua", &format!("room 'hall' {{}} item 'coin' {{}} item 'gem' {{}} {SHAPES} {run}"))
        .with("cave/things.toml", data);
    let mut play = Play::start(mud_core::Engine::new(world.load().unwrap(), 0).unwrap());
    assert_eq!(play.send("run"), "cave:coin\t120\tgem\tcrow\tcave:coin\tcave:chest");
}

#[test]
fn instances_follows_spawning_destroying_and_rollbacks() {
    let body = "local before = #instances 'item'
        local a, b = spawn('pin', act.actor), spawn('pin', act.actor)
        a:destroy()
        pcall(function() b:destroy() spawn('pin', act.actor) error 'no' end)
        print(before, #instances 'pin', instances('item')[before + 1] == b)";
    let mut play = Play::running("item 'pin' {}", body);
    assert_eq!([play.send("run"), play.send("run")], ["0\t1\ttrue", "1\t2\ttrue"]);
}

#[test]
fn an_edit_is_announced_once() {
    let world = |version| source(&format!("room 'hall' {{}} on('edit', function() print {version:?} end)"));
    let mut play = Play::start(mud_core::Engine::new(world("one").load().unwrap(), 0).unwrap());
    for (version, expected) in [("one", ""), ("two", "two"), ("two", "")] {
        play.engine.reload(world(version).load().unwrap()).unwrap();
        assert_eq!(play.read(), expected);
    }
}

#[test]
fn a_ware_with_no_price_is_not_for_sale() {
    let wares = "item 'gem' {} item 'nail' { price = 0 } npc 'smith' { at = 'hall', shop = { sells = { 'gem', 'nail' } } }";
    let mut play = Play::running(&format!("use 'shop' {wares}"), "");
    assert_has(&play.send("buy gem"), "Nothing called \"gem\" is for sale");
    assert_has(&play.send("buy nail"), "You buy a nail");
}
