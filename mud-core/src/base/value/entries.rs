//! Values in the order of their keys: a table's entries, or an entity's properties.

use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::ops::Bound;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Key, Str, Table, Value};

/// Up to this many, scanning and shifting a vector is quicker than a tree.
const FEW: usize = 24;
/// Up to this many, the vector keeps no spare room.
const TIGHT: usize = 8;

/// Most have a handful, and a tree's smallest node takes over 500 bytes.
#[derive(Debug, Clone)]
pub(crate) enum Entries<K> {
    Few(Vec<(K, Value)>),
    #[expect(clippy::box_collection, reason = "this keeps every entity eight bytes smaller")]
    Many(Box<BTreeMap<K, Value>>),
}

impl<K: Ord + Clone> Entries<K> {
    #[inline]
    pub fn get<Q: Ord + ?Sized>(&self, key: &Q) -> Option<&Value>
    where
        K: Borrow<Q>,
    {
        #[inline(never)]
        fn search<'a, K: Ord + Borrow<Q>, Q: Ord + ?Sized>(
            many: &'a BTreeMap<K, Value>,
            key: &Q,
        ) -> Option<&'a Value> {
            many.get(key)
        }
        match self {
            // Most names differ in length, which makes comparing them quicker than ordering them.
            Self::Few(few) => few.iter().find(|(other, _)| other.borrow() == key).map(|(_, value)| value),
            Self::Many(many) => search(many, key),
        }
    }

    #[inline]
    pub fn get_mut(&mut self, key: &K) -> Option<&mut Value> {
        match self {
            Self::Few(few) => few.iter_mut().find(|(other, _)| other == key).map(|(_, value)| value),
            Self::Many(many) => many.get_mut(key),
        }
    }

    /// Sets or removes an entry, and returns what was there.
    #[inline]
    pub fn set(&mut self, key: &K, value: Option<Value>) -> Option<Value> {
        match (self.get_mut(key), value) {
            (Some(old), Some(value)) => Some(std::mem::replace(old, value)),
            (Some(_), None) => self.remove(key),
            (None, value) => {
                self.add(key.clone(), value?);
                None
            }
        }
    }

    fn add(&mut self, key: K, value: Value) {
        match self {
            Self::Many(many) => drop(many.insert(key, value)),
            Self::Few(few) if few.len() == FEW => {
                *self = Self::Many(Box::new(few.drain(..).chain([(key, value)]).collect()))
            }
            Self::Few(few) => {
                few.reserve_exact(usize::from(few.len() < TIGHT));
                few.insert(few.partition_point(|(other, _)| *other < key), (key, value));
            }
        }
    }

    fn remove(&mut self, key: &K) -> Option<Value> {
        match self {
            Self::Few(few) => Some(few.remove(few.iter().position(|(other, _)| other == key)?).1),
            Self::Many(many) => many.remove(key),
        }
    }

    /// The first entry after `key`, or the first of all.
    pub fn after(&self, key: Option<&K>) -> Option<(&K, &Value)> {
        match self {
            Self::Few(few) => {
                few.get(few.partition_point(|(other, _)| Some(other) <= key)).map(|(key, value)| (key, value))
            }
            Self::Many(many) => {
                many.range((key.map_or(Bound::Unbounded, Bound::Excluded), Bound::Unbounded)).next()
            }
        }
    }
}

impl<K> Entries<K> {
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (&K, &Value)> {
        let (mut few, mut many) = match self {
            Self::Few(few) => (few.iter(), None),
            Self::Many(many) => (Default::default(), Some(Box::new(many.iter()))),
        };
        std::iter::from_fn(move || {
            few.next().map(|(key, value)| (key, value)).or_else(|| many.as_mut()?.next())
        })
    }

    pub fn keys(&self) -> impl Iterator<Item = &K> {
        self.iter().map(|(key, _)| key)
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.iter().map(|(_, value)| value)
    }

    pub fn for_each_mut(&mut self, mut change: impl FnMut(&K, &mut Value)) {
        match self {
            Self::Few(few) => few.iter_mut().for_each(|(key, value)| change(key, value)),
            Self::Many(many) => many.iter_mut().for_each(|(key, value)| change(key, value)),
        }
    }
}

impl<K> Default for Entries<K> {
    fn default() -> Self {
        Self::Few(Vec::new())
    }
}

impl<K: PartialEq> PartialEq for Entries<K> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

/// Of entries with one key, the last counts.
impl<K: Ord> From<Vec<(K, Value)>> for Entries<K> {
    fn from(mut entries: Vec<(K, Value)>) -> Self {
        if entries.len() > FEW {
            return Self::Many(Box::new(entries.into_iter().collect()));
        }
        entries.sort_by(|(one, _), (other, _)| one.cmp(other));
        entries.dedup_by(|later, earlier| {
            (later.0 == earlier.0).then(|| std::mem::swap(later, earlier)).is_some()
        });
        entries.shrink_to_fit();
        Self::Few(entries)
    }
}

/// As a list of pairs, since not every format has keys of any type.
impl<K: Serialize> Serialize for Entries<K> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Few(few) => few.serialize(to),
            Self::Many(many) => to.collect_seq(many.iter()),
        }
    }
}

impl<'de, K: Ord + Deserialize<'de>> Deserialize<'de> for Entries<K> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Vec::deserialize(from).map(Self::from)
    }
}

/// Values by name. Those that start with `$` are [notes](super::Note).
pub(crate) type Props = Entries<Str>;

impl Props {
    /// Sets or clears one stored entry and returns what was there. Writes, undos and saved changes all end here.
    #[inline]
    pub fn put(&mut self, name: &Str, path: &[Key], value: Option<Value>) -> Option<Value> {
        let Some((last, outer)) = path.split_last() else { return self.set(name, value) };
        fn table(value: &mut Value) -> Option<&mut Table> {
            if let Value::Table(table) = value { Some(table) } else { None }
        }
        let root = table(self.get_mut(name)?)?;
        outer.iter().try_fold(root, |outer, key| table(outer.own_mut(key)?))?.put(last, value)
    }
}
