//! Values as the JSON that clients send and read.

use std::fmt;

use serde::de::{DeserializeSeed, Error as _, MapAccess, SeqAccess, Visitor};
use serde::ser::Error as _;
use serde::{Deserializer, Serialize, Serializer};

use super::{Key, MAX_NESTING, Str, Table, Value};
use crate::base::printable;

impl Value {
    /// Reads JSON. An array becomes a list, and a null is left out. It may nest [`MAX_NESTING`] deep.
    pub fn from_json(json: &str) -> Result<Self, serde_json::Error> {
        let mut reader = serde_json::Deserializer::from_str(json);
        let value = Reader(0).deserialize(&mut reader)?;
        reader.end().map(|()| value)
    }

    /// This value as it serializes for a client. A table whose keys are 1, 2, 3 and so on is an array, an entity is
    /// its number, and text is as it should be shown.
    pub fn as_json(&self) -> impl Serialize {
        Writer(self, 0)
    }
}

/// With how many tables are around it.
struct Writer<'a>(&'a Value, usize);

impl Serialize for Writer<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let inner = |value| Writer(value, self.1 + 1);
        match self.0 {
            Value::Nil => to.serialize_unit(),
            Value::Bool(flag) => to.serialize_bool(*flag),
            Value::Int(number) => to.serialize_i64(*number),
            Value::Float(number) => to.serialize_f64(*number),
            Value::Text(text) => to.serialize_str(&printable(text)),
            Value::Entity(entity) => to.serialize_u64(entity.id()),
            Value::Function(_) => Err(S::Error::custom("a function cannot be sent")),
            Value::Table(_) if self.1 >= MAX_NESTING => Err(S::Error::custom(too_deep())),
            Value::Table(table) if table.is_list() => to.collect_seq(table.values().map(inner)),
            Value::Table(table) => to.collect_map(table.iter().map(|(key, value)| (Name(key), inner(value)))),
        }
    }
}

struct Name<'a>(&'a Key);

impl Serialize for Name<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        Writer(&self.0.clone().into(), 0).serialize(to)
    }
}

fn too_deep() -> String {
    format!("tables may nest {MAX_NESTING} deep")
}

/// With how many tables are around it.
#[derive(Clone, Copy)]
struct Reader(usize);

impl Reader {
    fn inner<E: serde::de::Error>(self) -> Result<Self, E> {
        if self.0 < MAX_NESTING { Ok(Self(self.0 + 1)) } else { Err(E::custom(too_deep())) }
    }
}

impl<'de> DeserializeSeed<'de> for Reader {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Value, D::Error> {
        from.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Reader {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Nil)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(flag.into())
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(i64::try_from(number).map_or(Value::Float(number as f64), Value::Int))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut values: A) -> Result<Value, A::Error> {
        let (inner, mut table, mut index) = (self.inner()?, Table::new(), 0);
        while let Some(value) = values.next_element_seed(inner)? {
            index += 1;
            table.insert(Key::Int(index), value);
        }
        Ok(table.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let (inner, mut table) = (self.inner()?, Table::new());
        while let Some(name) = entries.next_key::<Str>()? {
            if !table.field(&name).is_nil() {
                return Err(A::Error::custom(format!("\"{name:.60}\" is given twice")));
            }
            table.insert(name, entries.next_value_seed(inner)?);
        }
        Ok(table.into())
    }
}
