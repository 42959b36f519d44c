//! Tiled's maps as part of a world.

use std::time::Duration;

use mud_core::space::TileMap;
use mud_core::{Engine, Entity, Note, Rules, Snapshot, Value};
use mud_script::Source;

use crate::{Play, assert_has, source};

const THINGS: &str = "item 'coin' {} item 'gem' {} item 'box' {}";

const TMX: &str = r#"<map orientation="orthogonal" width="4" height="2" tilewidth="16" tileheight="16">
<tileset firstgid="1" name="own" tilewidth="16" tileheight="16" objectalignment="topleft"><tile id="1" type="coin"/></tileset>
<tileset firstgid="5" source="sets/gems.SET"/>
<group offsetx="16"><layer name="floor"><data encoding="csv">1,1,1,1,1,1,0,2147483649</data></layer>
<objectgroup name="things">
<object id="1" gid="2" x="16" y="16" width="16" height="16"/>
<object id="2" gid="6" x="-16" y="32"/>
<object id="3" template="sets/gem.TEMPLATE" x="32" y="32"><properties><property name="cut" value="rose"/></properties></object>
<object id="4" type="box" x="32" y="0" width="16" height="16"><properties>
<property name="loot" type="list"><item value="coin"/><item type="list"><item type="float" value="2"/></item></property>
<property name="trap" type="class" propertytype="Trap"><properties><property name="harm" type="int" value="3"/>
<property name="set" type="bool" value="true"/></properties></property>
</properties></object>
</objectgroup></group></map>"#;

const TMJ: &str = r#"{ "height":2, "infinite":false, "layers":[{ "layers":[
{ "data":[1,1,1,1,1,1,0,2147483649], "height":2, "name":"floor", "type":"tilelayer", "width":4, "x":0, "y":0 },
{ "name":"things", "objects":[
{ "gid":2, "height":16, "id":1, "name":"", "type":"", "width":16, "x":16, "y":16 },
{ "gid":6, "height":0, "id":2, "width":0, "x":-16, "y":32 },
{ "id":3, "properties":[{ "name":"cut", "type":"string", "value":"rose" }], "template":"sets\/gem.TEMPLATE", "x":32, "y":32 },
{ "height":16, "id":4, "type":"box", "width":16, "x":32, "y":0, "properties":[
{ "name":"loot", "type":"list", "value":[{ "type":"string", "value":"coin" }, { "type":"list", "value":[{ "type":"float", "value":2 }] }] },
{ "name":"trap", "propertytype":"Trap", "type":"class", "value":{ "harm":3, "set":true } }] }
], "type":"objectgroup" }], "offsetx":16, "type":"group" }],
"orientation":"orthogonal", "tileheight":16, "tilewidth":16, "type":"map", "width":4, "tilesets":[
{ "firstgid":1, "name":"own", "objectalignment":"topleft", "tileheight":16, "tilewidth":16, "tiles":[{ "id":1, "type":"coin" }] },
{ "firstgid":5, "source":"sets\/gems.SET" }] }"#;

const SETS: [(&str, &str); 3] = [
    (
        "tsx",
        r#"<tileset name="gems" tilewidth="16" tileheight="16"><tile id="1" class="gem"><properties>
        <property name="worth" type="int" value="5"/><property name="cut" value="rough"/></properties></tile></tileset>"#,
    ),
    (
        "tsj",
        r#"{ "name":"gems", "tileheight":16, "tilewidth":16, "type":"tileset", "tiles":[{ "id":1, "class":"gem", "properties":[
        { "name":"worth", "type":"int", "value":5 }, { "name":"cut", "type":"string", "value":"rough" }] }] }"#,
    ),
    (
        "json",
        r#"{ "name":"gems", "tileheight":16, "tilewidth":16, "tiles":{ "1":{ "type":"gem" } },
        "tileproperties":{ "1":{ "worth":5, "cut":"rough" } } }"#,
    ),
];

const TEMPLATES: [(&str, &str); 2] = [
    (
        "tx",
        r#"<template><tileset firstgid="1" source="gems.SET"/><object gid="2" width="16" height="16"/></template>"#,
    ),
    (
        "tj",
        r#"{ "object":{ "gid":2, "height":16, "name":"", "type":"", "width":16 },
        "tileset":{ "firstgid":1, "source":"gems.SET" }, "type":"template" }"#,
    ),
];

#[test]
fn every_mix_of_the_two_formats_gives_the_same_world() {
    let report = "command 'report' { 'report', perform = function(act)
        for _, id in ipairs { 'coin', 'gem', 'box' } do
          for _, it in ipairs(instances(id)) do print(id, it.room.x, it.room.y, it.worth, it.cut) end
        end
        local box = instances('box')[1]
        print(box.loot[1], box.loot[2][1] == 2, box.trap.harm, box.trap.set, cell('land', 2, 1).tile, cell('land', 3, 1).tile)
      end }";
    for (ending, map) in [("tmx", TMX), ("xml", TMX), ("tmj", TMJ), ("json", TMJ)] {
        for ((set, set_text), (template, template_text)) in
            SETS.iter().flat_map(|set| TEMPLATES.map(|other| (set, other)))
        {
            let folder = tempfile::tempdir().unwrap();
            std::fs::create_dir(folder.path().join("sets")).unwrap();
            let lua = format!("grid 'land' {{ map = 'm.{ending}' }} {THINGS} {report}");
            let files = [
                ("w.lua", &*lua),
                (&format!("m.{ending}"), map),
                ("sets/gems.SET", set_text),
                ("sets/gem.TEMPLATE", template_text),
            ];
            let fill = |text: &str| text.replace("SET", set).replace("TEMPLATE", template);
            for (path, text) in files {
                std::fs::write(folder.path().join(fill(path)), fill(text)).unwrap();
            }
            let rules = Source::read(folder.path().join("w.lua")).unwrap().load().unwrap();
            assert_eq!(
                Play::start(Engine::new(rules, 0).unwrap())
                    .send("report")
                    .split_whitespace()
                    .collect::<Vec<_>>()
                    .join(" "),
                "coin 2 1 nil nil gem 0 1 5 rough gem 3 1 5 rose box 3 0 nil nil coin true 3 true -1 0",
                "{ending} {set} {template}"
            );
        }
    }
}

#[test]
fn a_tile_object_lies_where_its_alignment_puts_it() {
    let cell = |orientation: &str, height: u32, alignment: &str, at: u32| {
        let text = format!(
            "<map orientation='{orientation}' width='9' height='9' tilewidth='16' tileheight='{height}'>
             <tileset firstgid='1' objectalignment='{alignment}'/>
             <objectgroup><object gid='1' x='{at}' y='{at}' width='{}' height='{}'/></objectgroup></map>",
            2 * height,
            if orientation == "isometric" { height } else { 2 * height }
        );
        TileMap::from_tmx(&text, |_| None).unwrap().objects()[0].cell.unwrap()
    };
    let names =
        ["topleft", "top", "topright", "left", "center", "right", "bottomleft", "bottom", "bottomright"];
    for (index, alignment) in (0..).zip(names) {
        assert_eq!(cell("orthogonal", 16, alignment, 72), (5 - index % 3, 5 - index / 3), "{alignment}");
    }
    assert_eq!(cell("orthogonal", 16, "unspecified", 72), (5, 3));
    assert_eq!([cell("isometric", 8, "", 32), cell("isometric", 8, "top", 32)], [(3, 3), (4, 4)]);
}

#[test]
fn what_is_wrong_with_a_map_is_named_with_its_line() {
    let wrong = |map: &str, text: &str| {
        let world =
            source(&format!("grid 'land' {{ map = {map} }}")).with("m.tmj", text).with("cave.csv", "1");
        world.with("odd.tsj", "{\n\"tiles\": 3}").load().unwrap_err().to_string()
    };
    let header = r#""type":"map", "width":2, "height":1, "tilewidth":8, "tileheight":8"#;
    for (rest, message) in [
        (
            r#""layers":[{ "type":"tilelayer", "name":"a", "data":[1] }]"#,
            "layer \"a\", row 1, column 2: the tiles end",
        ),
        (r#""layers":[{ "type":"tilelayer", "data":[1, -1] }]"#, "-1 is not a tile"),
        (
            r#""layers":[{ "type":"tilelayer", "data":"AA==", "encoding":"base64", "compression":"zstd" }]"#,
            "choose zlib",
        ),
        (
            r#""layers":[{ "type":"objectgroup", "objects":[{ "template":"m.tmj" }] }]"#,
            "is not a Tiled template",
        ),
        (r#""tilesets":[{ "firstgid":1, "source":"gone.tsj" }]"#, "needs \"gone.tsj\""),
        (r#""tilesets":[{ "firstgid":1, "source":"odd.tsj" }]"#, "at line 2 of \"odd.tsj\""),
        (r#""layers":[,]"#, "not JSON"),
    ] {
        let told = wrong("'m.tmj'", &format!("{{ {header},\n\n{rest} }}"));
        assert_has(&told, message);
        assert_has(&told, "m.tmj:3");
    }
    assert_has(&wrong("'m.tmj'", r#"{ "levels":[] }"#), "not a Tiled map");
    assert_has(&wrong("'m.tmj'", "[[1, 2]]"), "not a file of Tiled's");
    for map in [
        "'m.ldtk'",
        "'My Map.PNG'",
        "'../maps/cave'",
        "'cave'",
        "'odd.tsj'",
        "{ 'cave.csv', 'trees.cvs' }",
        "{ 'cave.csv', 'trees' }",
    ] {
        assert_has(&wrong(map, ""), "is no kind of map");
    }
    for picture in [
        "'S.E'",
        "'..ab'",
        "'#a.bc#'",
        "'ab.cd', legend = { a = {}, b = {}, c = {}, d = {}, default = {} }",
        "{ 'ww.ww', 'ww.ww' }, walls = 'w'",
    ] {
        assert!(source(&format!("grid 'land' {{ map = {picture} }}")).load().is_ok(), "{picture}");
    }
}

/// An infinite map with chunks of 5 by 5 at these places. Each tile's number says where Tiled has it.
fn infinite(chunks: &[(i64, i64)]) -> Rules {
    let chunk = |&(x, y): &(i64, i64)| {
        let tiles: Vec<_> = (0..25).map(|at| number(x + at % 5, y + at / 5) + 1).collect();
        format!(r#"{{ "x":{x}, "y":{y}, "width":5, "height":5, "data":{tiles:?} }}"#)
    };
    let map = format!(
        r#"{{ "type":"map", "infinite":true, "tilewidth":8, "tileheight":8, "layers":[{{ "type":"tilelayer", "chunks":[{}] }},
        {{ "type":"objectgroup", "objects":[{{ "id":1, "name":"start", "x":12, "y":20 }}, {{ "id":2, "type":"gem", "x":20, "y":20 }}] }}] }}"#,
        chunks.iter().map(chunk).collect::<Vec<_>>().join(",")
    );
    let lua = "grid 'land' { map = 'm.tmj', sight = 1, walls = -1, start = true } item 'gem' {}
        extend 'player' { ring = function(self, place) self.rung = place.tile end }
        command 'mark' { 'mark', perform = function(act)
          local me, here = act.actor, act.actor.room
          local near = cell('land', here.x + 2, here.y + 1)
          me.home, me.notes, near.sign, here.exits.up = near, { [near] = 'nice' }, 'Here', near
          cell('land', here.x, here.y + 2).tile = 7
          me:once(5, 'ring', near)
        end }
        command 'report' { 'report', perform = function(act)
          local me, gems = act.actor, instances 'gem'
          local here, seen = me.room, 0
          for x = 0, the('land').width - 1 do
            for y = 0, the('land').height - 1 do
              if has_seen(me, cell('land', x, y)) then seen = seen + cell('land', x, y).tile end
            end
          end
          print(here.tile, me.home.tile, me.home.sign, me.notes[me.home], here.exits.up.tile, #gems, gems[1].room.tile)
          print(cell('land', here.x, here.y + 2).tile, seen)
        end }";
    source(lua).with("m.tmj", &map).load().unwrap()
}

fn number(x: i64, y: i64) -> i64 {
    (x + 50) * 100 + y + 50
}

fn ground(engine: &Engine, player: Entity) -> Value {
    engine.world().get(engine.world().room(player).unwrap(), "tile")
}

#[test]
fn painting_an_infinite_map_to_the_west_or_north_moves_nothing() {
    let mut saved = Snapshot::blank(&infinite(&[(0, 0)]), 0);
    let mut play = Play::start(Engine::restore_saving(infinite(&[(0, 0)]), saved.clone()).unwrap());
    let bob = play.engine.connect("Bob").unwrap();
    play.engine.input(bob, "south").unwrap();
    play.engine.disconnect(bob).unwrap();
    play.send("mark");
    let report = play.send("report");
    assert_has(&report, &number(1, 2).to_string());

    for chunks in [&[(0, 0), (-5, 0)][..], &[(0, 0), (-10, -15)], &[(0, 0)], &[(0, 0), (0, -5)]] {
        assert!(play.engine.impact(&infinite(chunks)).is_harmless());
        play.engine.reload(infinite(chunks)).unwrap();
        assert_has(&play.read(), "keeps its ground");
        assert_eq!(play.send("report"), report);
        saved.apply(play.engine.take_changes().unwrap());
        for chunks in [chunks, &[(0, 0), (-5, -5)]] {
            let mut restarted = Play::start(Engine::restore(infinite(chunks), saved.clone()).unwrap());
            assert_eq!(restarted.send("report"), report);
            restarted.engine.connect("Bob").unwrap();
            assert_eq!(ground(&restarted.engine, bob), number(1, 3).into());
        }
    }
    play.engine.advance(Duration::from_secs(5));
    assert_eq!(play.engine.world().get(play.alice, "rung"), number(3, 3).into());
}

#[test]
fn one_whose_chunk_is_erased_goes_to_the_nearest_edge() {
    let mut play = Play::start(Engine::new(infinite(&[(0, 0), (-5, 0)]), 0).unwrap());
    play.send("4w");
    assert_eq!(ground(&play.engine, play.alice), number(-3, 2).into());
    assert!(!play.engine.impact(&infinite(&[(0, 0)])).occupied.is_empty());
    play.engine.reload(infinite(&[(0, 0)])).unwrap();
    assert_eq!(ground(&play.engine, play.alice), number(0, 2).into());
}

#[test]
fn a_save_that_has_no_note_of_the_corner_opens_as_it_was_and_follows_later_edits() {
    let mut play = Play::start(Engine::new(infinite(&[(0, 0), (-5, 0)]), 0).unwrap());
    play.send("3w");
    let land = play.engine.world().the("land").unwrap().unwrap();
    play.engine.transact(|game| Ok(game.set_note(land, Note::<Value>::new("$corner"), None)?)).unwrap();
    let mut opened = Engine::restore(infinite(&[(0, 0), (-5, 0)]), play.engine.snapshot()).unwrap();
    assert_eq!(ground(&opened, play.alice), number(-2, 2).into());
    opened.reload(infinite(&[(0, 0), (-5, 0), (-10, -5)])).unwrap();
    assert_eq!(ground(&opened, play.alice), number(-2, 2).into());
}
