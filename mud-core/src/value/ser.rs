//! Turns a host's type into a value.

use serde::ser::{self, Serialize};

use super::{Key, Table, Value};
use crate::{Entity, Fault};

type Result<T = Value> = std::result::Result<T, Fault>;

impl Value {
    /// Converts any serialisable type. Structs, maps and sequences become tables, and entities stay entities.
    pub fn from_serde<T: Serialize + ?Sized>(value: &T) -> Result {
        value.serialize(Writer)
    }
}

impl ser::Error for Fault {
    fn custom<T: std::fmt::Display>(message: T) -> Self {
        Self::new(message.to_string())
    }
}

/// The one entry of a map whose keys no table can have, such as pairs of numbers: its keys and values in turn.
pub(super) const PAIRS: &str = "$pairs";

struct Writer;

#[derive(Default)]
struct Gathered {
    entries: Vec<(Key, Value)>,
    variant: Option<&'static str>,
    /// A map's keys and values, in turn.
    pairs: Vec<Value>,
}

impl Gathered {
    fn add<T: Serialize + ?Sized>(&mut self, name: Option<&str>, value: &T) -> Result<()> {
        let key = name.map_or(Key::Int(self.entries.len() as i64 + 1), Key::from);
        self.entries.push((key, value.serialize(Writer)?));
        Ok(())
    }

    fn finish(self) -> Result {
        let table = Table::from_iter(self.entries);
        Ok(self.variant.map_or(table.clone(), |variant| Table::from_iter([(variant, table)])).into())
    }
}

macro_rules! scalars {
    ($($method:ident($type:ty) as $via:ty),+) => {
        $(fn $method(self, value: $type) -> Result {
            Ok(<$via>::from(value).into())
        })+
    };
}

macro_rules! tables {
    ($($method:ident($($type:ty),+) -> $name:ident),+; $($variant_method:ident -> $variant_name:ident),+) => {
        $(type $name = Gathered;
        fn $method(self, $(_: $type),+) -> Result<Gathered> {
            Ok(Gathered::default())
        })+
        $(type $variant_name = Gathered;
        fn $variant_method(self, _: &'static str, _: u32, variant: &'static str, _: usize) -> Result<Gathered> {
            Ok(Gathered { variant: Some(variant), ..Gathered::default() })
        })+
    };
}

impl ser::Serializer for Writer {
    type Ok = Value;
    type Error = Fault;

    scalars!(
        serialize_bool(bool) as bool,
        serialize_i8(i8) as i64,
        serialize_i16(i16) as i64,
        serialize_i32(i32) as i64,
        serialize_i64(i64) as i64,
        serialize_u8(u8) as i64,
        serialize_u16(u16) as i64,
        serialize_u32(u32) as i64,
        serialize_f32(f32) as f64,
        serialize_f64(f64) as f64,
        serialize_char(char) as String,
        serialize_str(&str) as &str
    );

    tables!(serialize_seq(Option<usize>) -> SerializeSeq, serialize_tuple(usize) -> SerializeTuple,
        serialize_tuple_struct(&'static str, usize) -> SerializeTupleStruct,
        serialize_map(Option<usize>) -> SerializeMap, serialize_struct(&'static str, usize) -> SerializeStruct;
        serialize_tuple_variant -> SerializeTupleVariant, serialize_struct_variant -> SerializeStructVariant);

    fn serialize_u64(self, value: u64) -> Result {
        // Text keeps the numbers that are too large for a script.
        Ok(i64::try_from(value).map_or_else(|_| value.to_string().into(), Value::Int))
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Result {
        Ok(Value::Nil)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Result {
        Ok(Value::Nil)
    }

    // Not nil, which would mean that a marker component is absent.
    fn serialize_unit_struct(self, _: &'static str) -> Result {
        Ok(true.into())
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Result {
        Ok(variant.into())
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &'static str, value: &T) -> Result {
        Ok(match value.serialize(self)? {
            Value::Int(id) if name == Entity::SERDE_NAME => Entity::from_id(id as u64).into(),
            other => other,
        })
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result {
        Ok(Table::from_iter([(variant, value.serialize(self)?)]).into())
    }
}

macro_rules! entries {
    ($($trait:ident::$method:ident($($name:ident)?)),+) => {
        $(impl ser::$trait for Gathered {
            type Ok = Value;
            type Error = Fault;

            fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? value: &T) -> Result<()> {
                self.add(None$(.or(Some($name)))?, value)
            }

            fn end(self) -> Result {
                self.finish()
            }
        })+
    };
}

entries!(
    SerializeSeq::serialize_element(),
    SerializeTuple::serialize_element(),
    SerializeTupleStruct::serialize_field(),
    SerializeTupleVariant::serialize_field(),
    SerializeStruct::serialize_field(name),
    SerializeStructVariant::serialize_field(name)
);

impl ser::SerializeMap for Gathered {
    type Ok = Value;
    type Error = Fault;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        key.serialize(Writer).map(|key| self.pairs.push(key))
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        self.serialize_key(value)
    }

    fn end(self) -> Result {
        let entry = |[key, value]: &[Value; 2]| Some((Key::try_from(key.clone()).ok()?, value.clone()));
        let table: Option<Table> = self.pairs.as_chunks().0.iter().map(entry).collect();
        Ok(table.unwrap_or_else(|| Table::from_iter([(PAIRS, Table::list(self.pairs))])).into())
    }
}
