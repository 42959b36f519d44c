//! Commands in process, from the typed line to rendered bytes.
#![allow(missing_docs)]

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{Criterion, criterion_group, criterion_main};
use mud_benches::{POLISH, grid};
use mud_core::{Engine, Entity, Output, Snapshot};

fn run(engine: &mut Engine, player: Entity, line: &str, bytes: &mut Vec<u8>) {
    engine.input(player, black_box(line)).unwrap();
    bytes.clear();
    for output in engine.output() {
        match output {
            Output::Text { text, .. } => bytes.extend_from_slice(text.as_str().as_bytes()),
            other => panic!("{other:?}"),
        }
    }
    black_box(bytes);
}

fn commands(criterion: &mut Criterion) {
    for side in [22, 708] {
        let mut engine = Engine::new(grid(side).with("polish.lua", POLISH).load().unwrap(), 0).unwrap();
        let player = engine.connect("Botaaag").unwrap();
        let mut group = criterion.benchmark_group(format!("{} entities", 2 * side * side));
        let mut bytes = Vec::new();
        // Each figure is for one command: a pair takes turns, to leave the world as it was.
        for (name, pair, expected) in [
            ("look", ["look", "look"], "Exits:"),
            ("take, drop", ["take pebble", "drop pebble"], "You "),
            ("inventory", ["inventory", "i"], "carrying"),
            ("say", ["say hello", "say hello"], "You say"),
            ("go", ["east", "west"], "Exits:"),
            ("lua", ["polish pebble", "polish pebble"], "You polish"),
        ] {
            let mut lines = pair.into_iter().cycle().peekable();
            group.bench_function(name, |bencher| {
                bencher.iter(|| run(&mut engine, player, lines.next().unwrap(), &mut bytes));
            });
            if lines.peek() != Some(&pair[0]) {
                run(&mut engine, player, pair[1], &mut bytes);
            }
            for line in pair {
                run(&mut engine, player, line, &mut bytes);
                let reply = String::from_utf8_lossy(&bytes);
                assert!(reply.contains(expected), "{line}: {reply}");
            }
        }
    }
}

/// Reads and writes one property of another entity, with saving on. The figure includes the loop that makes the call.
fn lua_calls(criterion: &mut Criterion) {
    const CALLS: u32 = 1000;
    let lua = "local function count(other) other.total = other.total + 1 end
        item 'tally' { at = 'hall', total = 0, count = count }
        room 'hall' {
          by_function = function(_, other, calls) for _ = 1, calls do count(other) end end,
          by_method = function(_, other, calls) for _ = 1, calls do other:count() end end,
        }";
    let rules = mud_script::Source::new("calls").with("calls.lua", lua).load().unwrap();
    let blank = Snapshot::blank(&rules, 0);
    let mut engine = Engine::restore_saving(rules, blank).unwrap();
    let (hall, tally) = (engine.world().start(), engine.world().the("tally").unwrap().unwrap());
    let (mut group, mut total) = (criterion.benchmark_group("Lua call"), 0);
    for way in ["by_function", "by_method"] {
        group.bench_function(way, |bencher| {
            bencher.iter_custom(|rounds| {
                let began = Instant::now();
                for _ in 0..rounds {
                    engine.call(hall, way, &[tally.into(), CALLS.into()]).unwrap();
                    black_box(engine.take_changes());
                }
                total += rounds * u64::from(CALLS);
                assert_eq!(engine.world().get(tally, "total").as_float(), Some(total as f64));
                began.elapsed() / CALLS
            });
        });
    }
}

/// One room with this many things, each of a name of its own.
fn storeroom(things: usize) -> (Engine, Entity) {
    let lua = format!(
        "room 'store' {{}} for i = 1, {things} do item('i' .. i) {{ name = 'red widget' .. i, at = 'store' }} end"
    );
    let mut engine =
        Engine::new(mud_script::Source::new("store").with("store.lua", &lua).load().unwrap(), 0).unwrap();
    let player = engine.connect("Alice").unwrap();
    (engine, player)
}

fn full_rooms(criterion: &mut Criterion) {
    for things in [10, 1_000, 10_000] {
        let ((mut engine, player), mut bytes) = (storeroom(things), Vec::new());
        let mut group = criterion.benchmark_group(format!("{things} things"));
        for (name, lines, expected) in [
            ("look", &["look"][..], "widget10"),
            ("take and drop one", &["take widget7", "drop widget7"], "You drop the red widget7."),
            ("take and drop all", &["take all", "drop all"], "You drop the red widget10."),
        ] {
            let mut run_all =
                |bytes: &mut _| lines.iter().for_each(|line| run(&mut engine, player, line, bytes));
            run_all(&mut bytes);
            assert!(String::from_utf8_lossy(&bytes).contains(expected));
            group.bench_function(name, |bencher| bencher.iter(|| run_all(&mut bytes)));
        }
    }
}

/// The longest lines of the kinds that have the most readings.
fn hard_lines(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("4 KB line among 50 things");
    for (name, start, part) in [
        ("prepositions", "put ", "red in "),
        ("list", "take ", "red and "),
        ("exceptions", "take all ", "but red "),
        ("two names", "give ", "red "),
        ("chain", "", "x widget7; "),
        ("separators", "", ";"),
        ("Chinese", "x ", "红"),
    ] {
        let ((mut engine, player), mut bytes) = (storeroom(50), Vec::new());
        let line = format!("{start}{}x", part.repeat(4080 / part.len()));
        group.bench_function(name, |bencher| bencher.iter(|| run(&mut engine, player, &line, &mut bytes)));
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().warm_up_time(Duration::from_millis(500)).measurement_time(Duration::from_secs(2));
    targets = commands, lua_calls, full_rooms, hard_lines
}
criterion_main!(benches);
