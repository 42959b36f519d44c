//! A request's JSON gets one frame in answer. An error changes nothing, and what is echoed echoes the same again.
#![no_main]

use std::sync::{Arc, LazyLock};

use mud_core::requests::{Request, Schema};
use mud_core::wire::reserved;
use mud_core::{Definition, Engine, Entity, Output, Rules, Value};
use mud_fuzz::game::assert_same;

const FIELDS: &str = r#"{"text": "text?", "whole": "integer?", "flag": "boolean?", "who": "entity?", "any": "any?",
    "path": [{"x": "number", "y": "number?"}]}"#;

static RULES: LazyLock<Arc<Rules>> = LazyLock::new(|| {
    let Ok(Schema::Fields(fields)) = Schema::try_from(&Value::from_json(FIELDS).unwrap()) else { panic!() };
    let echo = Request::new(1, 2, |game, asked| {
        game.set(Entity::WORLD, "last", asked.fields.clone())?;
        // Were it markup, most text with a brace would be a fault.
        game.format(None, asked.fields.field("text").as_str().unwrap_or_default())?;
        Ok(asked.fields.clone().into())
    });
    let echo = fields.into_iter().fold(echo, |echo, (name, schema)| echo.field(&name, schema.optional()));
    Rules::builder().define(Definition::room("hall")).request(echo.login(false)).build().unwrap().into()
});

fn echo(json: &str) -> Option<serde_json::Value> {
    let mut engine = Engine::new(Arc::clone(&RULES), 0).unwrap();
    let (client, before) = (engine.open_client().unwrap(), engine.snapshot());
    engine.request(client, None, 1, json);
    let [Output::Frame { id, json, .. }] = engine.output().collect::<Vec<_>>()[..] else {
        panic!("not one frame")
    };
    let answer = serde_json::from_str(json).unwrap();
    if id == reserved::ERROR {
        assert_same(&engine.snapshot(), &before);
        return None;
    }
    Some(answer)
}

/// Fractions may be rounded differently at each reading.
fn without_numbers(json: &serde_json::Value) -> String {
    json.to_string().replace(|c: char| c.is_ascii_digit() || ".e+-".contains(c), "")
}

libfuzzer_sys::fuzz_target!(|json: &str| {
    if let Some(first) = echo(json) {
        assert_eq!(without_numbers(&echo(&first.to_string()).unwrap()), without_numbers(&first));
    }
});
