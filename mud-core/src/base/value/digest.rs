//! A hash of all that a host's type tells serde, for comparing two of a type that need not have `PartialEq`.

use std::hash::{BuildHasher, Hash};

use serde::ser::{self, Serialize};

use super::ser::{Name, impl_compound};
use crate::base::Fault;

type Result<T = u64> = std::result::Result<T, Fault>;

pub(super) fn digest<T: Serialize + ?Sized>(value: &T) -> Result {
    value.serialize(Digester)
}

#[inline]
fn hash(parts: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(parts)
}

struct Digester;

/// Entries are summed, since two sets or maps that are equal may list theirs in different orders.
struct Sum {
    total: u64,
    key: u64,
}

impl Sum {
    fn add<T: Serialize + ?Sized>(&mut self, key: impl Hash, value: &T) -> Result<()> {
        self.total = self.total.wrapping_add(hash((key, digest(value)?)));
        Ok(())
    }

    fn finish(self, _has_names: bool) -> Result {
        Ok(self.total)
    }
}

macro_rules! scalars {
    ($($method:ident($($name:ident: $type:ty),*)),+) => {
        $(fn $method(self, $($name: $type),*) -> Result {
            Ok(hash((stringify!($method), $($name),*)))
        })+
    };
}

macro_rules! wrappers {
    ($($method:ident($($name:ident: $type:ty),*)),+) => {
        $(fn $method<T: Serialize + ?Sized>(self, $($name: $type,)* value: &T) -> Result {
            Ok(hash((stringify!($method), $($name,)* digest(value)?)))
        })+
    };
}

macro_rules! collections {
    ($($method:ident($($name:ident: $type:ty),*; $length:ty) -> $sum:ident),+) => {
        $(type $sum = Sum;
        fn $method(self, $($name: $type,)* _: $length) -> Result<Sum> {
            Ok(Sum { total: hash((stringify!($method), $($name),*)), key: 0 })
        })+
    };
}

impl ser::Serializer for Digester {
    type Ok = u64;
    type Error = Fault;

    scalars! {
        serialize_bool(value: bool), serialize_char(value: char), serialize_str(value: &str),
        serialize_i8(value: i8), serialize_i16(value: i16), serialize_i32(value: i32), serialize_i64(value: i64),
        serialize_u8(value: u8), serialize_u16(value: u16), serialize_u32(value: u32), serialize_u64(value: u64),
        serialize_bytes(value: &[u8]), serialize_none(), serialize_unit(), serialize_unit_struct(name: Name),
        serialize_unit_variant(name: Name, index: u32, variant: Name)
    }

    wrappers! {
        serialize_some(), serialize_newtype_struct(name: Name),
        serialize_newtype_variant(name: Name, index: u32, variant: Name)
    }

    collections! {
        serialize_seq(; Option<usize>) -> SerializeSeq,
        serialize_map(; Option<usize>) -> SerializeMap,
        serialize_tuple(; usize) -> SerializeTuple,
        serialize_tuple_struct(name: Name; usize) -> SerializeTupleStruct,
        serialize_struct(name: Name; usize) -> SerializeStruct,
        serialize_tuple_variant(name: Name, index: u32, variant: Name; usize) -> SerializeTupleVariant,
        serialize_struct_variant(name: Name, index: u32, variant: Name; usize) -> SerializeStructVariant
    }

    fn serialize_f32(self, value: f32) -> Result {
        Ok(hash(("f32", (!value.is_nan()).then(|| value.to_bits()))))
    }

    fn serialize_f64(self, value: f64) -> Result {
        Ok(hash(("f64", (!value.is_nan()).then(|| value.to_bits()))))
    }
}

impl_compound!(Sum => u64);

impl ser::SerializeMap for Sum {
    type Ok = u64;
    type Error = Fault;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        digest(key).map(|key| self.key = key)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        self.add(self.key, value)
    }

    fn end(self) -> Result {
        Ok(self.total)
    }
}
