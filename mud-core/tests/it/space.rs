//! Maps, generators and paths.

use std::collections::{BTreeMap, BTreeSet};

use mud_core::internal::lint_rules;
use mud_core::space::{MAX_SIDE, TileMap, depth_first};
use mud_core::{Definition, Engine, Entity, Halt, Rules, Table, Value, World};
use proptest::prelude::*;

fn start(grid: Definition) -> (Engine, Entity) {
    let engine = Engine::new(Rules::builder().define(grid).build().unwrap(), 0).unwrap();
    let grid = engine.world().the("land").unwrap().unwrap();
    (engine, grid)
}

fn generated(style: &str, width: u32, height: u32, density: f64, seed: u32) -> (Engine, Entity) {
    let sized = Definition::grid("land").set("width", width).set("height", height);
    start(sized.set("generate", style).set("density", density).set("seed", seed))
}

fn open_cells(world: &World, grid: Entity) -> Vec<Entity> {
    let (width, height) = world.grid_size(grid).unwrap();
    let squares = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
    squares
        .filter(|&(x, y)| !world.is_wall(grid, x, y))
        .map(|(x, y)| world.cell(grid, x, y).unwrap())
        .collect()
}

/// The least cost of getting to each place, found by going over all exits until nothing improves.
fn costs_from(world: &World, from: Entity) -> BTreeMap<Entity, u32> {
    let (mut costs, mut waiting) = (BTreeMap::from([(from, 0)]), std::collections::VecDeque::from([from]));
    while let Some(place) = waiting.pop_front() {
        for exit in world.exits(place) {
            let cost = costs[&place] + cost_of(world, exit.to);
            if costs.get(&exit.to).is_none_or(|&old| cost < old) {
                costs.insert(exit.to, cost);
                waiting.push_back(exit.to);
            }
        }
    }
    costs
}

/// Where a way ends, and what it costs.
fn walk(world: &World, from: Entity, way: &[mud_core::Str]) -> (Entity, u32) {
    way.iter().fold((from, 0), |(at, cost), direction| {
        let to = world.exit(at, direction).unwrap().to;
        (to, cost + cost_of(world, to))
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: proptest::test_runner::RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_generated_grid_can_be_crossed(
        style in prop::sample::select(vec!["maze", "braided", "scatter", "dungeon"]),
        (width, height) in (2..45u32, 2..30u32),
        density in prop_oneof![Just(0.0), Just(1.0), 0.0..1.0],
        seed: u32,
    ) {
        let (engine, grid) = generated(style, width, height, density, seed);
        let world = engine.world();
        let (open, reached) = (open_cells(world, grid), costs_from(world, world.start()));
        prop_assert!(reached.contains_key(&world.the("land@exit").unwrap().unwrap()));
        let exits = |&cell: &Entity| world.exits(cell).count();
        match style {
            "scatter" if density < 0.4 && width.min(height) > 5 => {
                prop_assert_eq!((width * height) as usize - open.len(), (f64::from(width * height) * density).round() as usize)
            }
            "scatter" => {}
            _ => prop_assert_eq!(reached.len(), open.len()),
        }
        if style == "maze" {
            prop_assert_eq!(open.iter().map(exits).sum::<usize>() / 2, open.len() - 1);
        }
        if style == "braided" && width.min(height) > 2 {
            prop_assert!(open.iter().all(|cell| exits(cell) > 1 || world.get(*cell, "tile") == "exit".into()));
        }
    }

    #[test]
    fn a_path_is_the_cheapest_and_a_depth_first_one_arrives(
        tiles in prop::collection::vec(0..4i64, 63),
        diagonals: bool,
        portals in prop::collection::vec((0..63usize, 0..63usize), 0..3),
        (from, to) in (0..63usize, 0..63usize),
    ) {
        let cost = |cost: i64| Table::from_iter([("cost", cost)]);
        let grid = Definition::grid("land")
            .set("map", Table::list(tiles.chunks(9).map(|row| Table::list(row.iter().copied()))))
            .set("legend", Table::from_iter([(0, cost(1)), (1, cost(2)), (2, cost(7))]))
            .set("walls", 3)
            .set("diagonals", diagonals);
        let (mut engine, grid) = start(grid);
        let cells: Vec<_> = (0..63).map(|index| engine.world().cell(grid, index % 9, index / 9).unwrap()).collect();
        let (from, to) = (cells[from], cells[to]);
        let (way, deep) = engine.transact(|game| {
            portals.iter().try_for_each(|&(one, other)| game.set_exit(cells[one], "up", Some(cells[other])))?;
            Ok((mud_core::space::path(game, from, to, None)?, depth_first(game, from, to, None)?))
        }).unwrap();
        let (world, costs) = (engine.world(), costs_from(engine.world(), from));
        prop_assert_eq!(way.map(|way| walk(world, from, &way)), costs.get(&to).map(|&cost| (to, cost)));
        prop_assert_eq!(deep.way.map(|way| walk(world, from, &way).0), costs.get(&to).map(|_| to));
        prop_assert_eq!(BTreeSet::from_iter(&deep.visits).len(), deep.visits.len());
    }
}

#[test]
fn sight_is_not_taken_for_a_slip() {
    let grid = Definition::grid("land").set("map", "..").set("sight", 2);
    assert_eq!(lint_rules(&Rules::builder().define(grid).build().unwrap(), |_| false), []);
}

#[test]
fn a_seed_gives_one_maze_and_others_give_others() {
    let maze = |seed| {
        let (engine, grid) = generated("maze", 15, 15, 0.0, seed);
        open_cells(engine.world(), grid)
    };
    assert_eq!(maze(1), maze(1));
    assert_ne!(maze(1), maze(2));
}

#[test]
fn walking_leaves_no_entities_behind() {
    let (mut engine, _) = generated("scatter", 60, 2, 0.0, 0);
    let player = engine.connect("Alice").unwrap();
    let before = engine.world().entities().len();
    engine.input(player, "40e").unwrap();
    assert_eq!(engine.world().get(engine.world().room(player).unwrap(), "x"), 40.into());
    assert_eq!(engine.world().entities().len(), before);
}

#[test]
fn a_search_counts_against_the_budget() {
    let mut rules = Rules::builder();
    rules.limits().steps = 10_000;
    rules.define(Definition::grid("land").set("generate", "scatter").set("width", 300).set("height", 300));
    let mut engine = Engine::new(rules.build().unwrap(), 0).unwrap();
    let (from, to) = (engine.world().start(), engine.world().the("land@exit").unwrap().unwrap());
    let outcome = engine.transact(|game| game.attempt(|game| mud_core::space::path(game, from, to, None)));
    assert!(matches!(outcome, Err(Halt::Fault(fault)) if fault.is_overrun()));
    assert!(engine.transact(|game| mud_core::space::path(game, from, to, None)).unwrap().is_some());
}

fn values(map: &TileMap) -> Vec<Value> {
    map.layers().iter().flat_map(|layer| &layer.tiles).map(|&tile| map.value(tile)).collect()
}

#[test]
fn csv_as_it_is_really_saved_reads_like_a_clean_one() {
    for text in [
        "0,27,-1\n5,1,0\n",
        "\u{feff}0,27,-1\r\n5,1,0",
        "0;27;-1;\n\n;;;\n5;1;0;\n\n",
        "\n0\t27\t-1\t\n5\t1\t0\n",
        "sep=;\n\"0\"; 27 ;-1\n5,0;1,00;0\n",
        "0,-2147483621,-1,\n3758096389,1,0",
    ] {
        let map = TileMap::from_csv("floor", text).unwrap();
        assert_eq!(
            (map.width(), values(&map)),
            (3, [0, 27, -1, 5, 1, 0].map(Value::from).into()),
            "{text:?}"
        );
    }
    let flips = TileMap::from_csv("", "-2147483621").unwrap().layers()[0].tiles[0].flips();
    assert!(flips.horizontal && !flips.vertical && !flips.diagonal);
}

#[test]
fn a_bad_map_is_refused_with_its_line_row_and_column() {
    let side = MAX_SIDE as usize;
    for (text, line, message) in [
        ("1,1,1\n\n1,1\n1,1,1", 3, "row 2, column 3: this row has 2 tiles"),
        ("1,1,1,1\n1,1\n1,1", 1, "row 1, column 3: this row has 4 tiles"),
        ("1,,1", 1, "row 1, column 2: this is blank"),
        ("1,1\n1,x", 2, "row 2, column 2: \"x\" is not"),
        ("1,-2", 1, "row 1, column 2: \"-2\" is not"),
        ("1.000,1", 1, "\"1.000\" is not"),
        (" \n", 1, "no cells"),
        (&"0,".repeat(side + 1), 1, "row 1, column 4097: a map may have 4096 columns"),
        (&"0\n".repeat(side + 1), 4097, "row 4097, column 1: a map may have 4096 rows"),
    ] {
        let error = TileMap::from_csv("", text).unwrap_err();
        assert!(error.message.contains(message) && error.line == line, "{error:?}");
    }
    let error = TileMap::from_picture("\n  ###\n  #.#  \n  #.\n").unwrap_err();
    assert_eq!((error.line, &error.message[..15]), (4, "row 3, column 3"));
}

#[cfg(feature = "tiled")]
mod tmx {
    use super::*;

    fn read(attributes: &str, body: &str) -> Result<TileMap, mud_core::space::MapError> {
        let text =
            format!("<map width='2' height='2' tilewidth='8' tileheight='8' {attributes}>\n{body}</map>");
        TileMap::from_tmx(&text, |path| {
            (path == "rat.tx")
                .then(|| "<template><object type='rat' width='8' height='8'/></template>".into())
        })
    }

    #[test]
    fn every_layer_format_gives_the_same_tiles() {
        let chunk = |x, tiles| format!("<chunk x='{x}' y='-2' width='1' height='2'>{tiles}</chunk>");
        for (attributes, data) in [
            ("", "<data encoding='csv'>\n1,0,\n2147483651,9\n</data>"),
            ("", "<data encoding='csv'>1,0,3,9</data>"),
            ("", "<data><tile gid='1'/><tile/><tile gid='3'/><tile gid='9'/></data>"),
            ("", "<data encoding='base64'>\n AQAAAAAAAAADAAAACQAAAA==\n</data>"),
            ("", "<data encoding='base64' compression='zlib'>eJxjZIAAZiDmBGIAAFwADg==</data>"),
            (
                "",
                "<data encoding='base64' compression='gzip'>H4sIAAAAAAACA2NkgABmIOYEYgCtklSxEAAAAA==</data>",
            ),
            ("infinite='1'", &format!("<data encoding='csv'>{}{}</data>", chunk(-1, "1,3"), chunk(0, "0,9"))),
        ] {
            let map = read(attributes, &format!("<layer name='a'>{data}</layer>")).unwrap();
            assert_eq!(values(&map), [0, -1, 2, 8].map(Value::from), "{data}");
        }
    }

    #[test]
    fn an_object_takes_from_its_template() {
        let map =
            read("", "<objectgroup><object id='1' template='rat.tx' x='8' y='0'/></objectgroup>").unwrap();
        assert_eq!((&*map.objects()[0].class, map.objects()[0].cell), ("rat", Some((1, 0))));
    }

    #[test]
    fn an_object_covers_the_cells_of_its_shape() {
        for (group, object, walls) in [
            ("", "x='8' y='0' width='16' height='9'>", ".##./..../...."),
            ("offsetx='8'", "x='8' y='8' width='16' height='8' rotation='90'>", "..../.#../.#.."),
            ("", "x='0' y='8'><polygon points='0,0 32,0 32,16'/>", "..../.###/...#"),
            ("", "x='12' y='4'><polyline points='0,0 16,0 16,16'/>", ".###/...#/...#"),
            ("", "x='8' y='0' width='24' height='24'><ellipse/>", ".###/.###/.###"),
            ("", "x='20' y='20'><point/>", "..../..../..#."),
            ("", "x='900' y='-900' width='8' height='8'>", "..../..../...."),
        ] {
            let text = format!(
                "<map width='4' height='3' tilewidth='8' tileheight='8'>
                 <objectgroup name='solid' {group}><object {object}</object></objectgroup></map>"
            );
            let map = TileMap::from_tmx(&text, |_| None).unwrap();
            let (engine, grid) = start(Definition::grid("land").map(map).set("walls", "solid"));
            let row = |y| {
                (0..4).map(|x| if engine.world().is_wall(grid, x, y) { '#' } else { '.' }).collect::<String>()
            };
            assert_eq!([0, 1, 2].map(row).join("/"), walls, "{object}");
        }
    }

    #[test]
    fn a_byte_order_mark_does_not_shift_the_line_of_an_error() {
        let text = "<map width='1' height='1' tilewidth='8' tileheight='8'>\n<tileset/></map>";
        for mark in ["", "\u{feff}"] {
            assert_eq!(TileMap::from_tmx(&format!("{mark}{text}"), |_| None).unwrap_err().line, 2);
        }
    }

    #[test]
    fn what_cannot_be_read_is_named() {
        for (attributes, body, message) in [
            (
                "",
                "<layer name='a'><data encoding='csv'>\n1,1,\n1\n</data></layer>",
                "layer \"a\", row 2, column 2",
            ),
            (
                "",
                "<layer name='a'><data encoding='base64'>AQAAAA==</data></layer>",
                "row 1, column 2: the tiles end",
            ),
            ("", "<layer><data encoding='base64' compression='zstd'/></layer>", "choose zlib or CSV"),
            ("", "<tileset firstgid='1' source='gone.tsx'/>", "needs \"gone.tsx\""),
            ("", "<layer>", "not XML"),
            ("orientation='hexagonal'", "", "hexagonal"),
        ] {
            let error = read(attributes, body).unwrap_err();
            assert!(error.message.contains(message), "{error:?}");
        }
    }
}

fn cost_of(world: &World, place: Entity) -> u32 {
    world.get(place, "cost").as_int().unwrap_or(1) as u32
}
