//! Between the game's values and JSON.

use mud_core::{Key, Table, Value};
use serde_json::{Value as Json, json};

/// A table whose keys are 1, 2, 3 and so on is an array, and an entity is its number.
pub fn to_json(value: &Value) -> Json {
    match value {
        Value::Nil | Value::Function(_) => Json::Null,
        Value::Bool(flag) => json!(flag),
        Value::Int(number) => json!(number),
        Value::Float(number) => json!(number),
        Value::Text(text) => json!(text),
        Value::Entity(entity) => json!(entity.id()),
        Value::Table(table) if table.iter().zip(1..).all(|((key, _), index)| *key == Key::Int(index)) => {
            table.values().map(to_json).collect()
        }
        Value::Table(table) => {
            let name = |key: &Key| match to_json(&key.clone().into()) {
                Json::String(name) => name,
                other => other.to_string(),
            };
            table.iter().map(|(key, value)| (name(key), to_json(value))).collect()
        }
    }
}

/// `None` if its tables nest deeper than this.
pub fn from_json(json: &Json, depth: usize) -> Option<Value> {
    let inner = |json| from_json(json, depth.checked_sub(1)?);
    Some(match json {
        Json::Null => Value::Nil,
        Json::Bool(flag) => Value::Bool(*flag),
        Json::Number(number) => number.as_i64().map(Value::Int).or(number.as_f64().map(Value::Float))?,
        Json::String(text) => text.as_str().into(),
        Json::Array(values) => Table::list(values.iter().map(inner).collect::<Option<Vec<_>>>()?).into(),
        Json::Object(entries) => Value::Table(
            entries.iter().map(|(key, value)| Some((key.as_str(), inner(value)?))).collect::<Option<_>>()?,
        ),
    })
}
