//! A host's components come back as they went in, or are refused.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::Debug;
use std::sync::Arc;

use mud_core::{Component, Engine, Entity, Error, Halt, Rules, Snapshot, Value};
use serde::{Deserialize, Serialize};

use crate::{Play, assert_has, source};

const HALL: &str = "room 'hall' {} item 'lamp' { at = 'hall' }";

fn rules<T: Component>(lua: &str) -> Arc<Rules> {
    source(lua).load_with(Rules::builder().register::<T>("part")).unwrap().into()
}

fn lamp(engine: &Engine) -> Entity {
    engine.world().the("lamp").unwrap().unwrap()
}

/// A game whose lamp has the component, and whose command `run` runs `body` on that lamp.
fn holding<T: Component>(value: T, body: &str) -> Play {
    let run = format!("command 'run' {{ 'run', perform = function() local lamp = the 'lamp' {body} end }}");
    let mut engine = Engine::new(rules::<T>(&format!("{HALL} {run}")), 0).unwrap();
    let lamp = lamp(&engine);
    engine.transact(|game| Ok(game.set_component(lamp, Some(value))?)).unwrap();
    Play::start(engine)
}

fn part<T: Component>(engine: &Engine) -> Option<T> {
    engine.world().component(lamp(engine)).cloned()
}

#[track_caller]
fn comes_back<T: Component + PartialEq + Debug>(value: T) {
    let rules = rules::<T>(HALL);
    let mut saved = Snapshot::blank(&rules, 0);
    let mut engine = Engine::restore_saving(rules.clone(), saved.clone()).unwrap();
    saved.apply(engine.take_changes().unwrap());
    let lamp = lamp(&engine);
    engine.transact(|game| Ok(game.set_component(lamp, Some(value.clone()))?)).unwrap();
    engine.transact(|game| Ok(game.query_mut::<T>().count())).unwrap();
    saved.apply(engine.take_changes().unwrap());
    let bytes = Snapshot::from_bytes(&engine.snapshot().to_bytes().unwrap()).unwrap();
    let fork = engine.fork();
    engine.reload(rules.clone()).unwrap();
    let restored =
        [saved, bytes, engine.snapshot()].map(|saved| Engine::restore(rules.clone(), saved).unwrap());
    for engine in restored.iter().chain([&fork, &engine]) {
        assert_eq!(part(engine), Some(value.clone()));
    }
}

/// On its own, and where serde has to ask the data what it is.
#[track_caller]
fn comes_back_anywhere<T: Component + PartialEq + Debug>(value: T) {
    comes_back(value.clone());
    comes_back(Tagged::Holding { inner: value.clone(), count: 1 });
    comes_back(Untagged::Holding { inner: value.clone() });
    comes_back(Flattened { count: 1, rest: Outer::Holding(value.clone()) });
    let mut play = holding(Tagged::Holding { inner: value.clone(), count: 1 }, "lamp.part.count = 2");
    assert_eq!(play.send("run"), "");
    assert_eq!(part(&play.engine), Some(Tagged::Holding { inner: value, count: 2 }));
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Tagged<T> {
    Idle,
    Holding { inner: T, count: u8 },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged<T> {
    Small(u8),
    Holding { inner: T },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
enum Outer<T> {
    Holding(T),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Flattened<T> {
    count: u8,
    #[serde(flatten)]
    rest: T,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Target(Option<Entity>);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Marker;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Tank {
    #[serde(alias = "gallons")]
    litres: u32,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    leaks: bool,
}

#[test]
fn whatever_serde_can_tell_apart_comes_back() {
    comes_back_anywhere(BTreeMap::<String, u8>::new());
    comes_back_anywhere(BTreeMap::from([(1, 5), (2, 6)]));
    comes_back_anywhere(BTreeMap::from([((1, 2), None), ((0, 0), Some(1))]));
    comes_back_anywhere(BTreeMap::from([(u64::MAX, ()), (1, ())]));
    comes_back_anywhere(HashMap::from(["$map", "$pairs", "1", ""].map(|key| (key.to_owned(), vec![1]))));
    comes_back_anywhere(HashSet::<u32>::from_iter(0..50));
    comes_back_anywhere((Vec::<u8>::new(), BTreeMap::<u8, u8>::new()));
    comes_back_anywhere(vec![None, Some(None), Some(Some(1)), None]);
    comes_back_anywhere(Some(Some(None::<u8>)));
    comes_back_anywhere(Target(None));
    comes_back_anywhere(Target(Some(Entity::WORLD)));
    comes_back_anywhere((Marker, (), Some(())));
    comes_back_anywhere(Marker);
    comes_back_anywhere((u64::MAX, i64::MIN, u64::MAX.to_string()));
    comes_back_anywhere((f32::INFINITY, 0.1f32, 1.0f64, '{'));
    comes_back_anywhere(Tagged::<u8>::Idle);
    comes_back(Flattened { count: 0, rest: BTreeMap::from([(7, 1)]) });
    comes_back(());
}

#[test]
fn what_would_not_come_back_is_refused_however_it_is_set() {
    #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
    #[serde(try_from = "u8")]
    struct Percent(u8);
    impl TryFrom<u8> for Percent {
        type Error = &'static str;
        fn try_from(number: u8) -> Result<Self, Self::Error> {
            if number <= 100 { Ok(Self(number)) } else { Err("too many") }
        }
    }
    #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Twins {
        First(u8),
        Second(u8),
    }
    #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
    struct Chain(Vec<Chain>);

    fn refused<T: Component + PartialEq + Debug>(good: T, bad: T, why: &str) {
        let mut engine = holding(good.clone(), "").engine;
        let (lamp, before) = (lamp(&engine), engine.snapshot());
        for way in 0..4 {
            let outcome = engine.transact(|game| {
                game.set(lamp, "touched", true)?;
                match way {
                    0 => game.set_component(lamp, Some(bad.clone()))?,
                    1 => game.query_mut().for_each(|(_, part)| *part = bad.clone()),
                    _ => *game.component_mut(lamp).unwrap() = bad.clone(),
                }
                if way == 3 { Err(Halt::Stopped) } else { Ok(()) }
            });
            assert_has(&outcome.unwrap_err().to_string(), why);
            assert_eq!((part(&engine), &engine.snapshot()), (Some(good.clone()), &before));
        }
    }
    refused(Percent(1), Percent(101), "could not be read back: too many");
    refused(Twins::First(1), Twins::Second(1), "another value");
    refused(vec![Untagged::Small(1)], vec![Untagged::Holding { inner: 1u128 }], "u128");
    refused(Chain(vec![]), (0..30).fold(Chain(vec![]), |inner, _| Chain(vec![inner])), "24 deep");
}

#[test]
fn lua_writes_empty_and_numbered_tables_that_the_type_wants_as_maps_or_lists() {
    type Both = Tagged<(Vec<u8>, Flattened<BTreeMap<String, BTreeMap<u8, u8>>>)>;
    let mut play = holding(
        Both::Idle,
        "lamp.part = { kind = 'Holding', count = 0, inner = { {}, { count = 1, none = {}, one = { 9 } } } }
         assert(next(lamp.part.inner[2].none) == nil)
         lamp.part.inner[2].one[1] = nil",
    );
    assert_eq!(play.send("run"), "");
    let rest = ["none", "one"].map(|name| (name.into(), BTreeMap::new())).into();
    assert_eq!(
        part(&play.engine),
        Some(Both::Holding { inner: (vec![], Flattened { count: 1, rest }), count: 0 })
    );
}

#[test]
fn a_misspelt_field_is_an_error() {
    let tank = || Tank { litres: 3, leaks: false };
    for body in ["lamp.part.liters = 1", "lamp.part.liters = nil", "lamp.part = { liters = 1 }"] {
        let mut play = holding(tank(), body);
        assert_has(&play.send("run"), "no field `liters`; did you mean \"litres\"?");
        assert_eq!(part(&play.engine), Some(tank()));
        assert_has(
            &holding(Flattened { count: 1, rest: tank() }, &body.replace("{", "{ count = 1,")).send("run"),
            "`liters`",
        );
    }
    let tagged = || Tagged::Holding { inner: vec![tank()], count: 1 };
    assert_has(&holding(tagged(), "lamp.part.inner[1].leeks = true").send("run"), "no field `leeks`");
    assert_has(&holding(tagged(), "lamp.part.cuont = 1").send("run"), "no field `cuont`");
    assert_eq!(holding(tagged(), "lamp.part.kind = 'Idle'").send("run"), "");

    let mut play = holding(tank(), "lamp.part = { gallons = 5, leaks = false } lamp.part.leaks = false");
    assert_eq!((play.send("run"), part(&play.engine)), ("".into(), Some(Tank { litres: 5, leaks: false })));

    let defined =
        source("room 'hall' { part = { liters = 1 } }").load_with(Rules::builder().register::<Tank>("part"));
    assert_has(&defined.unwrap_err().to_string(), "no field `liters`");
}

#[test]
fn a_migration_reshapes_a_component_and_without_one_no_field_is_lost() {
    #[derive(Clone, Serialize, Deserialize)]
    struct Old {
        fuel: u32,
    }
    let mut old = holding(Old { fuel: 7 }, "").engine;
    let open = |migrations: &str| {
        Engine::restore_saving(rules::<Tank>(&format!("{HALL} {migrations}")), old.snapshot())
    };
    let Err(Error::BadSnapshot(why)) = open("") else { panic!("the fuel was lost") };
    assert_has(&why, "on a \"lamp\", a table does not fit the component \"part\": it has no field `fuel`");
    assert_has(&open("migration(1, function() end)").unwrap_err().to_string(), "no field `fuel`");

    let in_steps = "migration(1, function() local lamp = the 'lamp' assert(lamp.part.litres == nil) lamp.part = lamp.part.fuel end)
        migration(2, function() local lamp = the 'lamp' lamp.part = { was = lamp.part } end)
        migration(3, function()
          local part = the('lamp').part
          pcall(function() part.was = 0 error 'undone' end)
          part.litres = part.was
          part.was = nil
        end)";
    let mut new = open(in_steps).unwrap();
    let mut saved = old.snapshot();
    saved.apply(new.take_changes().unwrap());
    let rules = new.world().rules().clone();
    old.reload(rules.clone()).unwrap();
    for engine in [&new, &old, &Engine::restore(rules, saved).unwrap()] {
        assert_eq!(part(engine), Some(Tank { litres: 7, leaks: false }));
    }
    let lamp = lamp(&new);
    assert!(new.transact(|game| Ok(game.set(lamp, "part", 3)?)).is_err());
}

#[test]
fn what_was_saved_as_plain_data_opens_as_a_component() {
    let lua =
        "room 'hall' {} item 'lamp' { at = 'hall', part = { kind = 'Holding', count = 1, inner = {} } }";
    let mut plain = Engine::new(source(lua).load().unwrap(), 0).unwrap();
    let lamp = lamp(&plain);
    plain.transact(|game| Ok(game.set_at(lamp, "part", &["count".into()], Value::Int(2))?)).unwrap();
    let typed = Engine::restore(rules::<Tagged<BTreeMap<u8, u8>>>(lua), plain.snapshot()).unwrap();
    assert_eq!(part(&typed), Some(Tagged::Holding { inner: BTreeMap::<u8, u8>::new(), count: 2 }));
}

#[test]
fn a_component_holds_the_sum_of_its_base_and_its_modifiers() {
    let body = "lamp.runs = (lamp.runs or 0) + 1
        set_modifiers(lamp, { part = lamp.runs == 1 and 5 or nil })
        print(lamp.part, base_value(lamp, 'part'))";
    let mut play = holding(10_i64, body);
    assert_eq!((play.send("run"), part(&play.engine)), ("15\t10".into(), Some(15_i64)));
    assert_eq!((play.send("run"), part(&play.engine)), ("10\t10".into(), Some(10_i64)));
}
