//! Loads a large grid, and finds paths across others.

use std::fmt::Write;
use std::time::{Duration, Instant};

use mud_core::{Engine, Entity};
use mud_script::Source;

fn main() {
    load();
    for (label, fields) in [
        ("open", "generate = 'scatter', density = 0"),
        ("30% walls", "generate = 'scatter'"),
        ("maze", "generate = 'maze'"),
        ("dungeon", "generate = 'dungeon'"),
        (
            "three costs, with diagonals",
            "diagonals = true, map = function() return math.random(3) end, legend = { {}, { cost = 2 }, { cost = 5 } }",
        ),
    ] {
        cross(label, fields);
    }
}

fn load() {
    let before = resident_bytes();
    let mut csv = String::new();
    for index in 0..1_000_000u64 {
        let _ = write!(csv, "{}{}", index * index / 7 % 5 * 31, if index % 1000 == 999 { '\n' } else { ',' });
    }
    let lua = "grid 'land' { map = 'land.csv', walls = { 31 } }";
    let source = Source::new("land").with("land.lua", lua).with("land.csv", &std::mem::take(&mut csv));
    let start = || Engine::new(source.load().unwrap(), 0).unwrap();
    let engine = start();
    let memory = (resident_bytes() - before) as f64 / 1e6;
    drop(engine);
    println!("1,000×1,000 from CSV: {:.1?} to load, {memory:.1} MB with its text and Lua", median(start));
}

fn cross(label: &str, fields: &str) {
    let lua = format!(
        "grid 'land' {{ width = 512, height = 512, {fields} }}
         command 'find' {{ 'find', perform = function(act) act:reply(#path(act.actor, state.goal)) end }}
         on('start', function() state.goal = cell('land', 511, 511) end)
         on('start', function() if state.goal.wall then state.goal = the('land' .. '@exit') end end)"
    );
    let mut engine = Engine::new(Source::new("land").with("land.lua", &lua).load().unwrap(), 1).unwrap();
    let player = engine.connect("Alice").unwrap();
    let goal = engine.world().get_at(Entity::WORLD, "state", &["goal".into()]).as_entity().unwrap();
    let mut steps = 0;
    let rust = median(|| {
        steps = engine.transact(|game| game.path(player, goal, Some(player))).unwrap().unwrap().len()
    });
    let lua = median(|| {
        engine.input(player, "find").unwrap();
        assert!(engine.output().any(|output| matches!(output, mud_core::Output::Text { text, .. } if text.as_str() == steps.to_string())));
    });
    let ways: Vec<_> = engine.transact(|game| game.path(player, goal, None)).unwrap().unwrap();
    let began = Instant::now();
    for direction in &ways {
        engine.input(player, direction).unwrap();
        engine.output().count();
    }
    let step = began.elapsed() / ways.len() as u32;
    println!(
        "512×512, {label}: {steps} steps found in {rust:.1?} from Rust, {lua:.1?} from Lua; {step:.1?} a step"
    );
}

fn median<T>(mut run: impl FnMut() -> T) -> Duration {
    let mut times: Vec<_> = (0..15)
        .map(|_| {
            let began = Instant::now();
            let _kept = run();
            began.elapsed()
        })
        .collect();
    times.sort();
    times[times.len() / 2]
}

fn resident_bytes() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find(|line| line.starts_with("RssAnon:")).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<u64>().unwrap() * 1024
}
