//! Saving, opening and reloading.
#![allow(missing_docs)]

use std::sync::Arc;
use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use mud_benches::{grid, written};
use mud_core::save::{SaveFile, Snapshot};
use mud_core::{Engine, Entity, Rules};
use mud_script::Loader;

/// A saved game of about this many entities, and its things.
fn game(rules: &Arc<Rules>, path: &std::path::Path, entities: usize) -> (Engine, SaveFile, Vec<Entity>) {
    let (mut file, saved) = SaveFile::open(path, &Snapshot::blank(rules, 0)).unwrap();
    let mut engine = Engine::restore_saving(Arc::clone(rules), saved.snapshot).unwrap();
    let things = engine.transact(|game| {
        let rooms: Vec<_> = (0..100).map(|index| game.the(&format!("r{index}"))).collect::<Result<_, _>>()?;
        let pebble = |index: usize| {
            let pebble = game.spawn("pebble", rooms[index % 100])?;
            game.set(pebble, "weight", index as i64)?;
            Ok(pebble)
        };
        (200..entities).map(pebble).collect()
    });
    file.commit(engine.take_changes().unwrap(), &[]).unwrap();
    (engine, file, things.unwrap())
}

fn saves(criterion: &mut Criterion) {
    let rules = Arc::new(grid(10).load().unwrap());
    for entities in [1_000, 1_000_000] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("bench.save");
        let (mut engine, mut file, things) = game(&rules, &path, entities);
        let mut group = criterion.benchmark_group(format!("{entities} entities"));
        let mut turn = 0;
        group.sampling_mode(SamplingMode::Flat).sample_size(10);
        // The same number of things are in play in both worlds, spread over all of it.
        group.bench_function("commit 100 changes", |bencher| {
            bencher.iter(|| {
                for _ in 0..100 {
                    turn += 1;
                    let thing = things[turn % 800 * (things.len() / 800)];
                    engine.transact(|game| Ok(game.set(thing, "weight", turn as i64)?)).unwrap();
                }
                file.commit(engine.take_changes().unwrap(), &[]).unwrap();
            });
        });
        drop((engine, file));
        group.bench_function("open", |bencher| {
            bencher.iter_with_large_drop(|| {
                let (_, saved) = SaveFile::open(&path, &Snapshot::blank(&rules, 0)).unwrap();
                Engine::restore_saving(Arc::clone(&rules), saved.snapshot).unwrap()
            });
        });
    }
}

fn reloads(criterion: &mut Criterion) {
    for rooms in [1_000, 10_000] {
        let source = written(rooms);
        let mut group = criterion.benchmark_group(format!("{rooms} rooms"));
        group.sampling_mode(SamplingMode::Flat).sample_size(10);
        group.bench_function("start", |bencher| {
            bencher.iter_with_large_drop(|| Engine::new(source.load().unwrap(), 0))
        });
        group.bench_function("check", |bencher| {
            bencher.iter_with_large_drop(|| mud_script::check(&source, &mut Rules::builder()))
        });
        let mut loader = Loader::default();
        let rules = loader.load(&source, &mut Rules::builder()).unwrap();
        let blank = Snapshot::blank(&rules, 0);
        let mut engine = Engine::restore_saving(rules, blank).unwrap();
        let mut edits = 0;
        group.bench_function("reload after an edit", |bencher| {
            bencher.iter_custom(|count| {
                let reload = |_| {
                    edits += 1;
                    let text = source.file("part0.lua").unwrap().replace("a wall", &format!("{edits} walls"));
                    let edited = source.clone().with("part0.lua", &text);
                    engine.take_changes();
                    let start = Instant::now();
                    engine.reload(loader.load(&edited, &mut Rules::builder()).unwrap()).unwrap();
                    start.elapsed()
                };
                (0..count).map(reload).sum()
            });
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().warm_up_time(Duration::from_millis(500)).measurement_time(Duration::from_secs(3));
    targets = saves, reloads
}
criterion_main!(benches);
