//! Marks for what a host's type tells apart and a script's data does not.
//!
//! To Lua, an empty map is an empty list, and `Some(None)` is nil. Mostly the type says which is meant, but a tagged,
//! untagged or flattened one has to ask the data.

use super::de::is_list;
use super::{Key, Str, Table, Value};

/// One more entry of a table, which says that it is no list.
pub(super) const MAP: &str = "$map";
/// The one entry of a map whose keys no table can have, such as pairs of numbers: its keys and values in turn.
pub(super) const PAIRS: &str = "$pairs";
/// The one entry of a nil inside this many `Some`s.
pub(super) const SOME: &str = "$some";
/// The one entry of a unit struct.
pub(super) const UNIT: &str = "$unit";
/// The one entry of a number past `i64`: its digits.
pub(super) const LARGE: &str = "$u64";

/// Each of these doubles the readings of a value that fits its type in none.
const MOST_IN_DOUBT: usize = 6;

/// How a host's type is written as a value.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Form {
    /// As scripts see it.
    Plain,
    Marked,
}

pub(super) fn mark(name: &str, value: impl Into<Value>) -> Value {
    Table::from_iter([(name, value.into())]).into()
}

pub(super) fn is_mark(key: &Key) -> bool {
    matches!(key.as_str(), Some(MAP | PAIRS | SOME | UNIT | LARGE))
}

/// The entry of a table that has only one, and that a name.
pub(super) fn sole(table: &Table) -> Option<(&str, &Value)> {
    let mut entries = table.own().iter();
    let (key, value) = entries.next().filter(|_| entries.next().is_none())?;
    Some((key.as_str()?, value))
}

/// If the value is nil to a script, how many `Some`s are around that.
pub(super) fn somes(value: &Value) -> Option<i64> {
    match value.as_table().and_then(sole) {
        Some((SOME, count)) => count.as_int().filter(|count| (1..1000).contains(count)),
        _ => value.is_nil().then_some(0),
    }
}

/// The plain form of a marked value.
pub(crate) fn unmarked(value: &Value) -> Value {
    let Value::Table(table) = value else { return value.clone() };
    match sole(table) {
        Some((SOME, _)) => Value::Nil,
        Some((UNIT | LARGE, plain)) => plain.clone(),
        _ => {
            let entries = table.own().iter().filter(|(key, _)| key.as_str() != Some(MAP));
            Value::Table(entries.map(|(key, value)| (key.clone(), unmarked(value))).collect())
        }
    }
}

/// The name that a table is under, and how many lists lie between. Tables that share these are taken to be of one type.
type Field = (Str, usize);

/// The value with some of its lists marked as maps, in each way. A script has no means to say which it wrote.
pub(super) fn other_readings(value: &Value) -> impl Iterator<Item = Value> {
    let mut in_doubt = Vec::new();
    with_maps(value, &Field::default(), &mut |field| {
        if in_doubt.len() < MOST_IN_DOUBT && !in_doubt.contains(field) {
            in_doubt.push(field.clone());
        }
        false
    });
    (1..1u32 << in_doubt.len()).map(move |chosen| {
        with_maps(value, &Field::default(), &mut |field| {
            in_doubt.iter().position(|other| other == field).is_some_and(|bit| chosen >> bit & 1 == 1)
        })
    })
}

fn with_maps(value: &Value, field: &Field, is_map: &mut impl FnMut(&Field) -> bool) -> Value {
    let Value::Table(table) = value else { return value.clone() };
    let marked = (is_list(table) && is_map(field)).then(|| (MAP.into(), true.into()));
    let entries = table.own().iter().map(|(key, value)| {
        let inner = key.as_str().map_or((field.0.clone(), field.1 + 1), |name| (name.into(), 0));
        (key.clone(), with_maps(value, &inner, is_map))
    });
    Value::Table(entries.chain(marked).collect())
}
