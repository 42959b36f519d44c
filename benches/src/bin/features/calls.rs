//! What only a Rust host can call.

use std::hint::black_box;
use std::sync::Arc;
use std::time::Duration;

use mud_benches::{grid, written};
use mud_core::save::SaveFile;
use mud_core::{Action, Engine, Entity, Rules, Snapshot};
use mud_script::{Loader, Source};
use serde::{Deserialize, Serialize};

use crate::table::Scale;
use crate::timing::of_call;
use mud_benches::server::{Result, scratch};

type Time = fn(usize) -> Result<Duration>;

pub fn all() -> Vec<(&'static str, Scale, Time)> {
    const ENTITIES: [usize; 3] = [1000, 10_000, 100_000];
    let (flat, linear) = (|| Scale::flat("entities", ENTITIES), || Scale::linear("entities", ENTITIES));
    let rooms = || Scale::linear("rooms", [100, 1000, 10_000]);
    vec![
        ("rust/actions", Scale::linear("things in the room", [3, 30, 300]), actions),
        ("rust/menu", Scale::linear("things in the room", [3, 30, 300]), menu),
        ("rust/advance, idle", flat(), advance),
        ("rust/call", flat(), call),
        ("rust/check", flat(), check),
        ("rust/commit 100 changes", Scale::flat("entities", [1000, 100_000, 1_000_000]), commit),
        ("rust/fork", linear(), fork),
        ("rust/load a map", Scale::linear("cells of CSV", [1000, 100_000, 1_000_000]), load_map),
        ("rust/open a save", Scale::linear("entities", [1000, 100_000, 1_000_000]), open),
        ("rust/perform, with events", flat(), perform),
        ("rust/query", linear(), query),
        ("rust/query a bare slotmap", linear(), bare_query),
        ("rust/query_mut", linear(), query_mut),
        ("rust/reload after an edit", rooms(), reload),
        ("rust/restore from bytes", linear(), restore),
        ("rust/snapshot to bytes", linear(), snapshot),
        ("rust/start", rooms(), start),
    ]
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Position(f32, f32);

fn rules() -> Result<Arc<Rules>> {
    let methods = "extend 'pebble' { weigh = function(self, more) return more + 1 end }";
    Ok(grid(10)
        .with("more.lua", methods)
        .load_with(Rules::builder().register::<Position>("position"))?
        .into())
}

/// Spreads pebbles with a position over all the rooms but the first.
fn scatter(engine: &mut Engine, count: usize) -> Result<Vec<Entity>> {
    Ok(engine.transact(|game| {
        let rooms: Vec<_> =
            (1..100).map(|index| game.the(&format!("r{index}"))).collect::<std::result::Result<_, _>>()?;
        let pebble = |index: usize| {
            let pebble = game.spawn("pebble", rooms[index % rooms.len()])?;
            game.set_component(pebble, Some(Position(index as f32, 1.0)))?;
            Ok(pebble)
        };
        (0..count).map(pebble).collect()
    })?)
}

/// A game of this many pebbles, with a player who stands beside just one.
fn game(count: usize) -> Result<(Engine, Entity, Entity)> {
    let mut engine = Engine::new(rules()?, 0)?;
    scatter(&mut engine, count)?;
    let player = engine.connect("Alice")?;
    let pebble = engine.transact(|game| {
        let first = game.the("r0")?.unwrap_or(game.start());
        game.move_to(player, first)?;
        game.spawn("pebble", first)
    })?;
    Ok((engine, player, pebble))
}

fn ensure(worked: bool) -> Result<()> {
    if worked { Ok(()) } else { Err("the call did not do its work".into()) }
}

fn hall(things: usize) -> Result<(Engine, Entity)> {
    let lua = format!("room 'hall' {{}} for i = 1, {things} do item('thing' .. i) {{ at = 'hall' }} end");
    let mut engine = Engine::new(Source::new("hall").with("hall.lua", &lua).load()?, 0)?;
    let player = engine.connect("Alice")?;
    Ok((engine, player))
}

fn actions(things: usize) -> Result<Duration> {
    let (mut engine, player) = hall(things)?;
    of_call(|| ensure(engine.actions(player, None).len() > 2 * things))
}

fn menu(things: usize) -> Result<Duration> {
    let (mut engine, player) = hall(things)?;
    of_call(|| ensure(engine.menu(player, &mud_core::menu::Filter::new()).offers.len() > 2 * things))
}

fn advance(count: usize) -> Result<Duration> {
    let (mut engine, _, pebble) = game(count)?;
    engine.transact(|game| Ok(game.once(pebble, Duration::from_secs(3600), "weigh", &[])?))?;
    of_call(|| {
        engine.advance(black_box(Duration::from_nanos(1)));
        ensure(engine.next_deadline().is_some())
    })
}

fn call(count: usize) -> Result<Duration> {
    let (mut engine, _, pebble) = game(count)?;
    of_call(|| ensure(engine.call(pebble, "weigh", &[1.into()])?.as_int() == Some(2)))
}

fn check(count: usize) -> Result<Duration> {
    let (mut engine, player, pebble) = game(count)?;
    of_call(|| Ok(engine.check(Action::new(player, "take").with("item", pebble))?))
}

fn perform(count: usize) -> Result<Duration> {
    let (mut engine, player, pebble) = game(count)?;
    engine.keep_events(true);
    of_call(|| {
        engine.perform(Action::new(player, "take").with("item", pebble))?;
        engine.perform(Action::new(player, "drop").with("item", pebble))?;
        ensure(engine.output().count() > 1 && engine.events().count() > 1)
    })
}

fn fork(count: usize) -> Result<Duration> {
    let (engine, player, _) = game(count)?;
    of_call(|| ensure(engine.fork().world().is_playing(player)))
}

fn query(count: usize) -> Result<Duration> {
    let (engine, ..) = game(count)?;
    of_call(|| ensure(black_box(&engine).world().query::<Position>().map(|(_, at)| at.0).sum::<f32>() > 0.0))
}

fn bare_query(count: usize) -> Result<Duration> {
    let mut bare = slotmap::SlotMap::new();
    (0..count).for_each(|index| _ = bare.insert(Position(index as f32, 1.0)));
    of_call(|| ensure(black_box(&bare).iter().map(|(_, at)| at.0).sum::<f32>() > 0.0))
}

fn query_mut(count: usize) -> Result<Duration> {
    let (mut engine, ..) = game(count)?;
    let step =
        |game: &mut mud_core::Game| Ok(game.query_mut::<Position>().map(|(_, at)| at.0 += at.1).count());
    of_call(|| ensure(engine.transact(step)? == count))
}

fn snapshot(count: usize) -> Result<Duration> {
    let (engine, ..) = game(count)?;
    of_call(|| ensure(engine.snapshot().to_bytes()?.len() > count))
}

fn restore(count: usize) -> Result<Duration> {
    let (engine, player, _) = game(count)?;
    let (rules, bytes) = (engine.world().rules(), engine.snapshot().to_bytes()?);
    of_call(|| {
        ensure(Engine::restore(Arc::clone(rules), Snapshot::from_bytes(&bytes)?)?.world().is_playing(player))
    })
}

fn open_save(rules: &Arc<Rules>, folder: &tempfile::TempDir) -> Result<(Engine, SaveFile)> {
    let (file, saved) = SaveFile::open(&folder.path().join("game.save"), &Snapshot::blank(rules, 0))?;
    Ok((Engine::restore_saving(Arc::clone(rules), saved.snapshot)?, file))
}

fn save((engine, file): &mut (Engine, SaveFile)) -> Result<()> {
    Ok(file.commit(engine.take_changes().ok_or("it is not saving")?, &[])?)
}

fn commit(count: usize) -> Result<Duration> {
    let folder = scratch()?;
    let (mut game, mut turn) = (open_save(&rules()?, &folder)?, 0);
    let pebbles = scatter(&mut game.0, count)?;
    save(&mut game)?;
    of_call(|| {
        for _ in 0..100 {
            turn += 1;
            // As many things are in play at each size, spread over all the world.
            let pebble = pebbles[turn % 1000 * (count / 1000)];
            game.0.transact(|game| Ok(game.set(pebble, "weight", turn as i64)?))?;
        }
        save(&mut game)
    })
}

fn open(count: usize) -> Result<Duration> {
    let (rules, folder) = (rules()?, scratch()?);
    let mut game = open_save(&rules, &folder)?;
    let last = scatter(&mut game.0, count)?[count - 1];
    save(&mut game).map(|()| drop(game))?;
    of_call(|| ensure(open_save(&rules, &folder)?.0.world().holder(last).is_some()))
}

fn start(rooms: usize) -> Result<Duration> {
    let source = written(rooms);
    of_call(|| ensure(Engine::new(source.load()?, 0)?.world().the("i99")?.is_some()))
}

fn reload(rooms: usize) -> Result<Duration> {
    let (mut source, mut loader) = (written(rooms), Loader::default());
    let rules = loader.load(&source, &mut Rules::builder())?;
    let (blank, first) =
        (Snapshot::blank(&rules, 0), source.file("part0.lua").unwrap_or_default().to_owned());
    let (mut engine, mut edits) = (Engine::restore_saving(rules, blank)?, 0);
    of_call(|| {
        edits += 1;
        let edited = first.replace("Room 0", &edits.to_string());
        source = std::mem::replace(&mut source, Source::new("")).with("part0.lua", &edited);
        engine.reload(loader.load(&source, &mut Rules::builder())?)?;
        engine.take_changes();
        ensure(engine.world().name(engine.world().start()) == edits.to_string())
    })
}

fn load_map(cells: usize) -> Result<Duration> {
    let side = cells.isqrt();
    let tile = |at: usize| {
        format!("{}{}", at * at / 7 % 5 * 31, if (at + 1).is_multiple_of(side) { '\n' } else { ',' })
    };
    let source = Source::new("land")
        .with("land.lua", "grid 'land' { map = 'land.csv', walls = { 31 } }")
        .with("land.csv", &(0..side * side).map(tile).collect::<String>());
    of_call(|| Ok(Engine::new(source.load()?, 0)?))
}
