//! Random changes: a rollback leaves no trace, everything is in exactly one place, and the save keeps up.

use std::collections::BTreeMap;
use std::time::Duration;

use mud_core::input::Answers;
use mud_core::save::Snapshot;
use mud_core::{Engine, Entity, Fault, Game, Key, Kind, Outcome, Table, Value, World};
use proptest::prelude::*;

use crate::{Fuel, rules, seeded};

#[derive(Debug, Clone)]
enum Change {
    One(u8, usize, usize, i64),
    /// In a savepoint, which is kept or not.
    Group(Vec<Change>, bool),
}

fn changes() -> impl Strategy<Value = Vec<Change>> {
    let one =
        (0..15u8, 0..50usize, 0..50usize, 0..4i64).prop_map(|(kind, a, b, n)| Change::One(kind, a, b, n));
    let group = |inner| {
        (prop::collection::vec(inner, 0..6), any::<bool>())
            .prop_map(|(inner, keep)| Change::Group(inner, keep))
    };
    prop::collection::vec(one.prop_recursive(2, 20, 6, group), 0..12)
}

fn make(game: &mut Game, changes: &[Change]) {
    for change in changes {
        // Many are impossible, which is part of the test.
        let _ = game.attempt(|game| match change {
            &Change::One(kind, a, b, number) => make_one(game, kind, a, b, number),
            Change::Group(inner, keep) => {
                make(game, inner);
                if *keep { Ok(()) } else { game.refuse("no") }
            }
        });
    }
}

fn make_one(game: &mut Game, kind: u8, a: usize, b: usize, number: i64) -> Outcome {
    let all = game.entities();
    let (one, other) = (all[a % all.len()], all[b % all.len()]);
    let value = [Value::Nil, 1.into(), other.into(), Table::list([number]).into()][number as usize].clone();
    let path: &[Key] =
        &[["marks", "wounds"][b % 2].into(), [Key::Int(number), "head".into(), one.into()][a % 3].clone()];
    match kind {
        0..=2 => game.move_to(one, other)?,
        3 | 4 => drop(game.spawn("box", one)?),
        5 => game.destroy(one)?,
        6 => game.set(one, ["stats", "fuel", "size"][b % 3], value)?,
        7 => game.set_at(one, "stats", &path[..1], value)?,
        8 | 9 => game.set_at(one, "stats", path, value)?,
        10 => game
            .query_mut::<Fuel>()
            .filter(|(entity, _)| *entity >= one)
            .for_each(|(_, fuel)| fuel.0 += number),
        11 if number == 0 => drop(game.cancel(one, "tick")),
        11 => game.every(one, Duration::from_secs(number as u64), "tick", &[value])?,
        12 => game.set_exit(one, "up", value.as_entity())?,
        13 => game.ask(one, other, Answers::Any("tick"))?,
        _ if number == 0 => game.disconnect(one)?,
        _ => game.tell(one, "Hello.")?,
    }
    Ok(())
}

/// All that can be seen of the world, and its records as they are saved.
fn state(engine: &Engine) -> (Vec<String>, serde_json::Value) {
    let world = engine.world();
    let describe = |entity| {
        let props = ["stats", "fuel", "size"].map(|name| flatten(&world.get(entity, name)));
        let (contents, exits) = (Vec::from_iter(world.contents(entity)), Vec::from_iter(world.exits(entity)));
        format!("{entity} {props:?} {contents:?} {exits:?} {:?}", world.time_left(entity, "tick"))
    };
    let mut seen: Vec<_> = world.entities().into_iter().map(describe).collect();
    seen.push(format!(
        "{:?} {:?} {:?}",
        Vec::from_iter(world.players()),
        world.the("chest"),
        engine.next_deadline()
    ));
    (seen, records(&engine.snapshot()))
}

fn flatten(value: &Value) -> String {
    let entries = |table: &Table| {
        format!("{:?}", Vec::from_iter(table.iter().map(|(key, value)| (key, flatten(value)))))
    };
    value.as_table().map_or_else(|| value.to_string(), entries)
}

fn records(snapshot: &Snapshot) -> serde_json::Value {
    serde_json::to_value(snapshot).unwrap()["records"].take()
}

fn assert_each_is_in_one_place(world: &World) {
    let mut places = BTreeMap::<Entity, Vec<Entity>>::new();
    for holder in world.entities() {
        world.contents(holder).for_each(|thing| places.entry(thing).or_default().push(holder));
    }
    for entity in world.entities() {
        assert_eq!(places.remove(&entity).unwrap_or_default(), Vec::from_iter(world.holder(entity)));
        assert!(
            world.holder(entity).is_some() || matches!(world.kind(entity), Some(Kind::Room | Kind::Player))
        );
        assert!(!world.holds(entity, entity));
    }
    assert!(places.is_empty(), "destroyed things are still held: {places:?}");
}

proptest! {
    #![proptest_config(seeded(150))]

    /// A table and an entity change how they keep their entries as they grow.
    #[test]
    fn tables_and_properties_of_any_size_act_as_maps(writes in prop::collection::vec((0..60i64, 0..4i64), 0..120)) {
        let mut engine = Engine::new(rules(), 0).unwrap();
        let (hall, mut table, mut model) = (engine.world().start(), Table::new(), BTreeMap::new());
        for (key, number) in writes {
            let value = Value::from((number > 0).then_some(number));
            table.insert(key, value.clone());
            engine.transact(|game| Ok(game.set(hall, &format!("p{key}"), value.clone())?)).unwrap();
            model.insert(Key::Int(key), value);
        }
        let engine = Engine::restore(rules(), Snapshot::from_bytes(&engine.snapshot().to_bytes().unwrap()).unwrap()).unwrap();
        for (key, value) in &model {
            prop_assert_eq!(table.get(key), value);
            prop_assert_eq!(&engine.world().get(hall, &format!("p{}", Value::from(key.clone()))), value);
        }
        model.retain(|_, value| !value.is_nil());
        let walked = std::iter::successors(table.next(None), |(key, _)| table.next(Some(key)));
        prop_assert!(table.iter().eq(&model) && walked.eq(&model));
        prop_assert_eq!(table, Table::from_iter(model));
    }

    #[test]
    fn random_changes_are_all_or_nothing_and_reach_the_save(rounds in prop::collection::vec((changes(), changes()), 1..6)) {
        let mut saved = Snapshot::blank(&rules(), 0);
        let mut engine = Engine::restore_saving(rules(), saved.clone()).unwrap();
        for (kept, undone) in rounds {
            engine.connect("Alice").unwrap();
            engine.transact(|game| { make(game, &kept); Ok(()) }).unwrap();
            engine.advance(Duration::from_millis(1500));
            engine.output().count();
            assert_each_is_in_one_place(engine.world());

            let before = state(&engine);
            engine.transact::<()>(|game| { make(game, &undone); Err(Fault::new("no").into()) }).unwrap_err();
            prop_assert_eq!(&state(&engine), &before);
            prop_assert_eq!(engine.output().count(), 0);
            let boxes = Vec::from_iter(engine.world().entities().into_iter().filter(|&one| engine.world().is(one, "box")));
            let counted = engine.transact(|game| Ok((game.count_instances("box")?, game.instances("box")?))).unwrap();
            prop_assert_eq!(counted, (boxes.len(), boxes));

            let changes = serde_json::to_string(&engine.take_changes().unwrap()).unwrap();
            saved.apply(serde_json::from_str(&changes).unwrap());
            prop_assert_eq!(&records(&saved), &before.1);
            prop_assert_eq!(&state(&Engine::restore(rules(), saved.clone()).unwrap()).0, &before.0);
        }
    }
}
