//! What a game that embeds the engine pays for it.
#![allow(missing_docs)]

use std::hint::black_box;
use std::time::Duration;

use criterion::{Criterion, criterion_group, criterion_main};
use mud_benches::grid;
use mud_core::{Engine, Rules};
use mud_script::Source;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Position(f32, f32);

fn with_positions(count: usize) -> Engine {
    let rules = grid(2).load_with(Rules::builder().register::<Position>("position")).unwrap();
    let mut engine = Engine::new(rules, 0).unwrap();
    let fill = engine.transact(|game| {
        (0..count).try_for_each(|index| {
            let pebble = game.spawn("pebble", game.start())?;
            Ok(game.set_component(pebble, Some(Position(index as f32, 1.0)))?)
        })
    });
    fill.map(|()| engine).unwrap()
}

fn embedding(criterion: &mut Criterion) {
    let harbour =
        Source::new("harbour").with("harbour.lua", include_str!("../../examples/harbour/harbour.lua"));
    let start = || Engine::new(harbour.load().unwrap(), 0).unwrap();
    criterion.bench_function("start a small Lua world", |bencher| bencher.iter_with_large_drop(start));

    let mut engine = start();
    let player = engine.connect("Alice").unwrap();
    assert!(engine.next_deadline().is_some());
    let mut idle = || engine.advance(black_box(Duration::from_nanos(1)));
    assert_eq!(allocation_counter::measure(|| (0..1000).for_each(|_| idle())).count_total, 0);
    criterion.bench_function("idle advance", |bencher| bencher.iter(&mut idle));
    criterion.bench_function("possible actions", |bencher| bencher.iter(|| engine.actions(player, None)));

    let small = with_positions(1_000);
    criterion.bench_function("fork 1,000 entities", |bencher| bencher.iter(|| small.fork()));
    criterion
        .bench_function("1,000 entities to bytes", |bencher| bencher.iter(|| small.snapshot().to_bytes()));

    let (mut large, mut bare) = (with_positions(100_000), slotmap::SlotMap::new());
    large.world().query::<Position>().for_each(|(_, &position)| _ = bare.insert(position));
    let mut group = criterion.benchmark_group("100,000 components");
    group.bench_function("bare slotmap", |bencher| {
        bencher.iter(|| black_box(&bare).iter().map(|(_, position)| position.0).sum::<f32>())
    });
    group.bench_function("query", |bencher| {
        bencher.iter(|| {
            black_box(&large).world().query::<Position>().map(|(_, position)| position.0).sum::<f32>()
        })
    });
    group.bench_function("query_mut, with its journal", |bencher| {
        bencher.iter(|| {
            large.transact(|game| {
                game.query_mut::<Position>().for_each(|(_, position)| position.0 += position.1);
                Ok(())
            })
        })
    });
}

criterion_group! {
    name = benches;
    config = Criterion::default().warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(1));
    targets = embedding
}
criterion_main!(benches);
