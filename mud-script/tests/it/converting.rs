//! Values pass between Lua and the engine unchanged, or are refused with the reason.

use mud_core::script::Function;
use mud_core::{Engine, Key, Rules, Table, Value};

use crate::{Play, assert_has, source};

#[test]
fn any_data_comes_back_from_lua_as_it_went() {
    let mut play = Play::new("room 'hall' { echo = function(_, value) return value end }");
    let hall = play.engine.world().start();
    let numbers =
        [Value::Int(0), Value::Int(-1), Value::Int(1 << 40), Value::Float(0.1), f64::INFINITY.into()];
    let texts = ["", "a\0b", "红", &"long ".repeat(2000)].map(Value::from);
    let singles = [&numbers[..], &texts, &[true.into(), false.into(), hall.into()]].concat();
    let keys = singles.iter().filter_map(|single| Key::try_from(single.clone()).ok());
    let tables = [
        Table::new(),
        Table::list(singles.clone()),
        keys.map(|key| (key, Table::list([true]))).collect(),
        (0..40).map(|power| (1_i64 << power, power)).collect(),
        Table::list(0..30_000),
        (1..mud_core::script::MAX_NESTING).fold(Table::new(), |inner, _| Table::list([inner])),
    ];
    for value in singles.iter().cloned().chain(tables.map(Value::from)) {
        assert_eq!(play.engine.call(hall, "echo", std::slice::from_ref(&value)), Ok(value));
    }
}

#[test]
fn what_cannot_be_stored_is_named_wherever_it_lies() {
    for (value, expected) in [
        ("'\\255'", "not valid UTF-8"),
        ("{ [0.5] = 1 }", "0.5 cannot be a key"),
        ("{ [{}] = 1 }", "cannot hold itself, be a key"),
        ("(function() local t = {} t.t = t return t end)()", "cannot hold itself"),
        ("setmetatable({}, {})", "metatable cannot be stored"),
    ] {
        for value in [value.into(), format!("{{ 1, a = {{ {value} }} }}")] {
            assert_has(&Play::running("", &format!("state.x = {value}")).send("run"), expected);
            let declared = source(&format!("room 'hall' {{ x = {value} }}")).load();
            assert_has(&declared.unwrap_err().to_string(), expected);
        }
    }
}

#[test]
fn a_value_that_lua_has_no_room_for_stops_only_that_call() {
    let lua = "room 'hall' { read = function(self) return #self.huge end, count = function(_, list) return #list end }";
    let (huge, mut rules) = (Value::from("a".repeat(4 << 20)), Rules::builder());
    rules.limits().memory = 1 << 20;
    rules.define(mud_core::Definition::extend("hall").set("huge", huge.clone()));
    let mut engine = Engine::new(source(lua).load_with(&mut rules).unwrap(), 0).unwrap();
    let hall = engine.world().start();
    let many = |last: Value| Value::from(Table::list((0..50).map(Value::from).chain([last])));
    let code = Function::new(|_, _| Ok(Value::Nil));
    for (method, argument) in [
        ("read", Value::Nil),
        ("count", many(huge.clone())),
        ("count", Table::list([many(code.into()), many(huge)]).into()),
    ] {
        assert_has(&engine.call(hall, method, &[argument]).unwrap_err().to_string(), "more memory");
        assert_eq!(engine.call(hall, "count", &[many("a".into())]), Ok(51.into()));
    }
}
