//! The data that properties hold.

mod de;
mod digest;
mod entries;
mod json;
mod marks;
pub(crate) mod round_trip;
mod ser;
mod table;

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub(crate) use entries::{Entries, Props};
pub(crate) use marks::{Form, unmarked};
pub use table::Table;

use super::entity::Entity;
use super::fault::Fault;
use super::function::Function;

/// Text that is cheap to clone.
pub type Str = ecow::EcoString;

/// How deep tables may nest in a property. A snapshot then stays within what JSON readers accept.
pub const MAX_NESTING: usize = 24;

pub(crate) static NIL: Value = Value::Nil;

/// A property's value. Cloning one is cheap.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
// With a one-byte tag, copies are made at odd offsets, and stall.
#[repr(u64)]
pub enum Value {
    /// Nothing.
    #[default]
    Nil,
    /// True or false.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// Any other number.
    Float(#[serde(with = "exact")] f64),
    /// Text.
    Text(Str),
    /// A reference to an entity, which may have been destroyed since.
    Entity(Entity),
    /// A list or a map.
    Table(Table),
    /// Code. Only a definition can hold it.
    #[serde(skip_deserializing, serialize_with = "unsavable")]
    Function(Function),
}

/// What a table is indexed by. Tables are walked in this order.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[repr(u64)]
pub enum Key {
    /// A position, from 1, or any other whole number.
    Int(i64),
    /// A name.
    Text(Str),
    /// An entity.
    Entity(Entity),
    /// True or false.
    Bool(bool),
}

impl Value {
    /// A table's values, and then the value itself. It is for fields that take one thing or several.
    pub(crate) fn with_entries(&self) -> impl Iterator<Item = &Self> {
        self.as_table().into_iter().flat_map(Table::values).chain([self])
    }

    /// Whether this is nothing.
    pub fn is_nil(&self) -> bool {
        matches!(self, Self::Nil)
    }

    /// Whether this is anything but nil or false, as in Lua.
    pub fn is_true(&self) -> bool {
        !matches!(self, Self::Nil | Self::Bool(false))
    }

    /// The whole number, if this is one.
    pub fn as_int(&self) -> Option<i64> {
        if let Self::Int(number) = self { Some(*number) } else { None }
    }

    /// The number, whole or not.
    pub fn as_float(&self) -> Option<f64> {
        if let Self::Float(number) = self { Some(*number) } else { self.as_int().map(|number| number as f64) }
    }

    /// The text, if this is text.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The entity, if this is one.
    pub fn as_entity(&self) -> Option<Entity> {
        if let Self::Entity(entity) = self { Some(*entity) } else { None }
    }

    /// The table, if this is one.
    pub fn as_table(&self) -> Option<&Table> {
        if let Self::Table(table) = self { Some(table) } else { None }
    }

    /// Reads a length of time: a number of seconds, or text such as `"10m"`, `"1.5s"` or `"1h 30m"`.
    pub fn to_duration(&self) -> Result<Duration, Fault> {
        let seconds = self.as_float().or_else(|| seconds_in(self.as_str()?));
        seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).ok_or_else(|| {
            Fault::new(format!(
                "{self} is not a length of time; write seconds, or \"500ms\", \"10m\", \"1h30m\", \"2d\""
            ))
        })
    }

    /// The value that `path` leads to through nested tables, or nil.
    pub fn at(&self, path: &[Key]) -> &Value {
        path.iter().fold(self, |value, key| value.as_table().map_or(&NIL, |table| table.get(key)))
    }

    /// This value with all its text, keys included, converted.
    pub(crate) fn map_text(&self, convert: &impl Fn(&str) -> Str) -> Value {
        let key = |key: &Key| if let Key::Text(text) = key { Key::Text(convert(text)) } else { key.clone() };
        match self {
            Self::Text(text) => convert(text).into(),
            Self::Table(table) => {
                Self::Table(table.iter().map(|(old, value)| (key(old), value.map_text(convert))).collect())
            }
            other => other.clone(),
        }
    }

    /// This value with the entry at `path` replaced. A path that leaves the tables changes nothing.
    pub fn with(mut self, path: &[Key], value: Value) -> Value {
        let Some((key, rest)) = path.split_first() else { return value };
        if let Self::Table(table) = &mut self {
            let inner = table.put(key, None).unwrap_or_else(|| table.get(key).clone());
            table.insert(key.clone(), inner.with(rest, value));
        }
        self
    }
}

impl Key {
    /// The name, if this is one.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The entity, if this is one.
    pub fn as_entity(&self) -> Option<Entity> {
        if let Self::Entity(entity) = self { Some(*entity) } else { None }
    }
}

fn unsavable<S: serde::Serializer>(_: &Function, _: S) -> Result<S::Ok, S::Error> {
    Err(serde::ser::Error::custom("a function, or a component whose `Serialize` has failed, cannot be saved"))
}

fn seconds_in(text: &str) -> Option<f64> {
    let (mut rest, mut total) = (text.trim(), None);
    while !rest.is_empty() {
        let (number, tail) = rest.split_at(rest.find(char::is_alphabetic)?);
        let (unit, tail) = tail.split_at(tail.find(|c: char| !c.is_alphabetic()).unwrap_or(tail.len()));
        let units = [("ms", 0.001), ("s", 1.0), ("m", 60.0), ("h", 3600.0), ("d", 86400.0)];
        let (_, seconds) = units.into_iter().find(|&(name, _)| name == unit)?;
        *total.get_or_insert(0.0) += number.trim().parse::<f64>().ok()? * seconds;
        rest = tail;
    }
    total
}

/// As an author would write it, for errors.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nil => f.write_str("nil"),
            Self::Bool(flag) => flag.fmt(f),
            Self::Int(number) => number.fmt(f),
            Self::Float(number) => number.fmt(f),
            Self::Text(text) => write!(f, "\"{text:.60}\""),
            Self::Entity(entity) => entity.fmt(f),
            Self::Table(_) => f.write_str("a table"),
            Self::Function(_) => f.write_str("a function"),
        }
    }
}

macro_rules! convert {
    ($to:ident: $($from:ty => $variant:ident),+) => {
        $(impl From<$from> for $to {
            #[inline]
            fn from(value: $from) -> Self {
                Self::$variant(value.into())
            }
        })+
    };
}

convert!(Value: bool => Bool, i32 => Int, u32 => Int, i64 => Int, f64 => Float, &str => Text, String => Text,
    Str => Text, Entity => Entity, Table => Table, Function => Function);
convert!(Key: bool => Bool, i32 => Int, i64 => Int, &str => Text, Str => Text, Entity => Entity);

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Nil, Into::into)
    }
}

/// As seconds: a whole number, if it is one.
impl From<Duration> for Value {
    fn from(time: Duration) -> Self {
        let whole = i64::try_from(time.as_secs()).ok().filter(|_| time.subsec_nanos() == 0);
        whole.map_or(Self::Float(time.as_secs_f64()), Self::Int)
    }
}

impl From<Key> for Value {
    fn from(key: Key) -> Self {
        match key {
            Key::Int(number) => Self::Int(number),
            Key::Text(text) => Self::Text(text),
            Key::Entity(entity) => Self::Entity(entity),
            Key::Bool(flag) => Self::Bool(flag),
        }
    }
}

impl TryFrom<Value> for Key {
    type Error = Fault;

    #[inline]
    fn try_from(value: Value) -> Result<Self, Fault> {
        match value {
            Value::Int(number) => Ok(Self::Int(number)),
            Value::Text(text) => Ok(Self::Text(text)),
            Value::Entity(entity) => Ok(Self::Entity(entity)),
            Value::Bool(flag) => Ok(Self::Bool(flag)),
            other => Err(Fault::new(format!(
                "{other} cannot be a key in a stored table; use text, a whole number or an entity"
            ))),
        }
    }
}

/// JSON has no infinity and may round, so text formats get the number as text.
mod exact {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(number: &f64, to: S) -> Result<S::Ok, S::Error> {
        if to.is_human_readable() {
            to.collect_str(&format_args!("{number:?}"))
        } else {
            to.serialize_f64(*number)
        }
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<f64, D::Error> {
        if from.is_human_readable() {
            String::deserialize(from)?.parse().map_err(D::Error::custom)
        } else {
            f64::deserialize(from)
        }
    }
}
