//! Reads a host's type from a value.

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, IntoDeserializer, Visitor};

use super::marks::{self, LARGE, MAP, PAIRS, SOME, UNIT, mark};
use super::{Key, Table, Value};
use crate::base::Fault;

impl Value {
    /// Converts to any deserialisable type: the reverse of [`Value::from_serde`].
    pub fn to_serde<T: DeserializeOwned>(&self) -> Result<T, Fault> {
        read_any_way(self).map(|(read, _)| read)
    }
}

/// Reads a value as it stands.
pub(super) fn read<T: DeserializeOwned>(value: &Value) -> Result<T, Fault> {
    T::deserialize(Reader(value.clone()))
}

/// Also tries what looks like a list as a map, and returns the value as it was read.
pub(super) fn read_any_way<T: DeserializeOwned>(value: &Value) -> Result<(T, Value), Fault> {
    let attempt = |value: Value| read(&value).map(|read| (read, value));
    attempt(value.clone())
        .or_else(|fault| marks::other_readings(value).find_map(|other| attempt(other).ok()).ok_or(fault))
}

impl de::Error for Fault {
    fn custom<T: std::fmt::Display>(message: T) -> Self {
        Self::new(message.to_string())
    }
}

struct Reader(Value);

impl IntoDeserializer<'static, Fault> for Reader {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

fn map(table: &Table) -> MapDeserializer<'static, impl Iterator<Item = (Reader, Reader)>, Fault> {
    let pairs: Vec<_> = match table.field(PAIRS).as_table() {
        Some(list) => {
            let items = || list.own().values().cloned();
            items().zip(items().skip(1)).step_by(2).collect()
        }
        None => {
            let entries = table.own().iter().filter(|(key, _)| key.as_str() != Some(MAP));
            entries.map(|(key, value)| (key.clone().into(), value.clone())).collect()
        }
    };
    MapDeserializer::new(pairs.into_iter().map(|(key, value)| (Reader(key), Reader(value))))
}

/// Unlike [`Table::is_list`], this counts the nils that stand for `None`.
pub(super) fn is_list(table: &Table) -> bool {
    table.own().keys().zip(1..).all(|(key, index)| *key == Key::Int(index))
}

/// Reads a table as the type asks, since an empty one is both a list and a map.
macro_rules! tables_as {
    ($read:ident: $($method:ident($($type:ty),*)),+) => {
        $(fn $method<V: Visitor<'static>>(self, $(_: $type,)* visitor: V) -> Result<V::Value, Fault> {
            self.$read(visitor)
        })+
    };
}

impl Reader {
    fn as_list<V: Visitor<'static>>(&self, visitor: V) -> Result<V::Value, Fault> {
        match &self.0 {
            Value::Table(table) if is_list(table) => {
                let items = SeqDeserializer::new(table.own().values().cloned().map(Reader));
                de::Deserializer::deserialize_any(items, visitor)
            }
            _ => self.as_map(visitor),
        }
    }

    fn as_map<V: Visitor<'static>>(&self, visitor: V) -> Result<V::Value, Fault> {
        match &self.0 {
            Value::Nil => visitor.visit_unit(),
            Value::Bool(flag) => visitor.visit_bool(*flag),
            Value::Int(number) => visitor.visit_i64(*number),
            Value::Float(number) => visitor.visit_f64(*number),
            Value::Text(text) => visitor.visit_str(text),
            Value::Entity(entity) => visitor.visit_u64(entity.id()),
            Value::Table(table) => match marks::sole(table) {
                Some((UNIT, _)) => visitor.visit_unit(),
                Some((SOME, &Value::Int(count))) => {
                    visitor.visit_some(Reader(if count > 1 { mark(SOME, count - 1) } else { Value::Nil }))
                }
                Some((LARGE, digits @ Value::Text(_))) => {
                    de::Deserializer::deserialize_u64(Reader(digits.clone()), visitor)
                }
                _ => visitor.visit_map(map(table)),
            },
            Value::Function(_) => Err(Fault::new("expected data, found a function")),
        }
    }

    fn as_unit<V: Visitor<'static>>(&self, visitor: V) -> Result<V::Value, Fault> {
        if self.0 == Value::Bool(true) { visitor.visit_unit() } else { self.as_map(visitor) }
    }
}

impl de::Deserializer<'static> for Reader {
    type Error = Fault;

    tables_as!(as_list: deserialize_any());
    tables_as!(as_map: deserialize_map(), deserialize_struct(&'static str, &'static [&'static str]));
    tables_as!(as_unit: deserialize_unit(), deserialize_unit_struct(&'static str));

    fn deserialize_u64<V: Visitor<'static>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.0.as_str().and_then(|text| text.parse().ok()) {
            Some(large) => visitor.visit_u64(large),
            None => self.as_map(visitor),
        }
    }

    /// Lua leaves out the nils at the end of a list, as it does those at the end of a call.
    fn deserialize_tuple<V: Visitor<'static>>(self, length: usize, visitor: V) -> Result<V::Value, Fault> {
        let fits = |table: &&Table| {
            table.own().keys().all(|key| matches!(key, Key::Int(at) if (1..=length as i64).contains(at)))
        };
        match self.0.as_table().filter(fits) {
            Some(list) => visitor.visit_seq(SeqDeserializer::new(
                (1..=length as i64).map(|at| Reader(list.get(&Key::Int(at)).clone())),
            )),
            None => self.as_list(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'static>>(self, visitor: V) -> Result<V::Value, Fault> {
        match marks::somes(&self.0) {
            Some(0) => visitor.visit_none(),
            Some(_) => self.as_map(visitor),
            None => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'static>>(self, _: &str, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'static>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match &self.0 {
            Value::Text(variant) => visitor.visit_enum(variant.as_str().into_deserializer()),
            Value::Table(table) => visitor.visit_enum(MapAccessDeserializer::new(map(table))),
            _ => self.as_map(visitor),
        }
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'static>>
        bool i8 i16 i32 i64 u8 u16 u32 f32 f64 char str string bytes byte_buf seq tuple_struct identifier
        ignored_any
    }
}
