//! Turns a host's type into a value.

use serde::ser::{self, Serialize};

use super::marks::{self, LARGE, MAP, PAIRS, SOME, UNIT, mark};
use super::{Form, Key, Table, Value};
use crate::base::{Entity, Fault};

type Result<T = Value> = std::result::Result<T, Fault>;
pub(super) type Name = &'static str;

impl Value {
    /// Converts any serialisable type. Structs, maps and sequences become tables, and entities stay entities.
    pub fn from_serde<T: Serialize + ?Sized>(value: &T) -> Result {
        Form::Plain.write(value)
    }
}

impl Form {
    pub fn write<T: Serialize + ?Sized>(self, value: &T) -> Result {
        value.serialize(Writer(self))
    }
}

impl ser::Error for Fault {
    fn custom<T: std::fmt::Display>(message: T) -> Self {
        Self::new(message.to_string())
    }
}

#[derive(Clone, Copy)]
struct Writer(Form);

impl Writer {
    fn begin_table(self, variant: Option<Name>) -> Result<TableWriter> {
        Ok(TableWriter { form: self.0, entries: Vec::new(), variant, pairs: Vec::new() })
    }
}

struct TableWriter {
    form: Form,
    entries: Vec<(Key, Value)>,
    variant: Option<Name>,
    /// A map's keys and values, in turn.
    pairs: Vec<Value>,
}

impl TableWriter {
    fn add<T: Serialize + ?Sized>(&mut self, name: Option<&str>, value: &T) -> Result<()> {
        let key = name.map_or(Key::Int(self.entries.len() as i64 + 1), Key::from);
        self.entries.push((key, self.form.write(value)?));
        Ok(())
    }

    fn finish(mut self, has_names: bool) -> Result {
        if has_names && self.entries.is_empty() && self.form == Form::Marked {
            self.entries.push((MAP.into(), true.into()));
        }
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
        $(type $name = TableWriter;
        fn $method(self, $(_: $type),+) -> Result<TableWriter> {
            self.begin_table(None)
        })+
        $(type $variant_name = TableWriter;
        fn $variant_method(self, _: Name, _: u32, variant: Name, _: usize) -> Result<TableWriter> {
            self.begin_table(Some(variant))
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
        serialize_tuple_struct(Name, usize) -> SerializeTupleStruct,
        serialize_map(Option<usize>) -> SerializeMap, serialize_struct(Name, usize) -> SerializeStruct;
        serialize_tuple_variant -> SerializeTupleVariant, serialize_struct_variant -> SerializeStructVariant);

    fn serialize_u64(self, value: u64) -> Result {
        Ok(match (i64::try_from(value), self.0) {
            (Ok(small), _) => small.into(),
            // Text keeps the numbers that are too large for a script.
            (_, Form::Plain) => value.to_string().into(),
            (_, Form::Marked) => mark(LARGE, value.to_string()),
        })
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Result {
        Ok(Value::Nil)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        let inner = value.serialize(self)?;
        Ok(match marks::somes(&inner).filter(|_| self.0 == Form::Marked) {
            Some(count) => mark(SOME, count + 1),
            None => inner,
        })
    }

    fn serialize_unit(self) -> Result {
        Ok(Value::Nil)
    }

    // Not nil, which would mean that a marker component is absent.
    fn serialize_unit_struct(self, _: Name) -> Result {
        Ok(if self.0 == Form::Marked { mark(UNIT, true) } else { true.into() })
    }

    fn serialize_unit_variant(self, _: Name, _: u32, variant: Name) -> Result {
        Ok(variant.into())
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: Name, value: &T) -> Result {
        Ok(match value.serialize(self)? {
            Value::Int(id) if name == Entity::SERDE_NAME => Entity::from_id(id as u64).into(),
            other => other,
        })
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        _: u32,
        variant: Name,
        value: &T,
    ) -> Result {
        Ok(Table::from_iter([(variant, value.serialize(self)?)]).into())
    }
}

/// Implements serde's six traits for lists and structs by a type's own `add` and `finish`.
macro_rules! impl_compound {
    ($type:ty => $ok:ty) => {
        impl_compound!($type => $ok:
            SerializeSeq::serialize_element(), SerializeTuple::serialize_element(),
            SerializeTupleStruct::serialize_field(), SerializeTupleVariant::serialize_field(),
            SerializeStruct::serialize_field(name), SerializeStructVariant::serialize_field(name));
    };
    ($type:ty => $ok:ty: $($trait:ident::$method:ident($($name:ident)?)),+) => {
        $(impl ser::$trait for $type {
            type Ok = $ok;
            type Error = Fault;

            fn $method<T: Serialize + ?Sized>(&mut self, $($name: Name,)? value: &T) -> Result<()> {
                self.add(None::<Name>$(.or(Some($name)))?, value)
            }

            fn end(self) -> Result {
                self.finish(!stringify!($($name)?).is_empty())
            }
        })+
    };
}
pub(super) use impl_compound;

impl_compound!(TableWriter => Value);

impl ser::SerializeMap for TableWriter {
    type Ok = Value;
    type Error = Fault;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        self.form.write(key).map(|key| self.pairs.push(key))
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        self.serialize_key(value)
    }

    fn end(self) -> Result {
        let entry = |[key, value]: &[Value; 2]| {
            Some((Key::try_from(key.clone()).ok().filter(|key| !marks::is_mark(key))?, value.clone()))
        };
        let marked = (self.form == Form::Marked).then(|| Some((MAP.into(), true.into())));
        let table: Option<Table> = self.pairs.as_chunks().0.iter().map(entry).chain(marked).collect();
        Ok(table.map_or_else(|| mark(PAIRS, Table::list(self.pairs)), Value::Table))
    }
}
