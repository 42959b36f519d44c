//! A table's entries, in the order of their keys.

use std::collections::BTreeMap;
use std::ops::Bound;

use super::{Key, Value};

/// Up to this many, shifting a vector is quicker than a tree.
const FEW: usize = 32;

/// Most tables have a handful of entries, and a tree's smallest node takes over 500 bytes.
#[derive(Debug, Clone)]
pub(crate) enum Entries {
    Few(Vec<(Key, Value)>),
    Many(BTreeMap<Key, Value>),
}

fn find(few: &[(Key, Value)], key: &Key) -> Result<usize, usize> {
    few.binary_search_by(|(other, _)| other.cmp(key))
}

impl Entries {
    pub fn get(&self, key: &Key) -> Option<&Value> {
        match self {
            Self::Few(few) => few.iter().find(|(other, _)| other == key).map(|(_, value)| value),
            Self::Many(many) => many.get(key),
        }
    }

    pub fn get_mut(&mut self, key: &Key) -> Option<&mut Value> {
        match self {
            Self::Few(few) => few.iter_mut().find(|(other, _)| other == key).map(|(_, value)| value),
            Self::Many(many) => many.get_mut(key),
        }
    }

    /// Sets or removes an entry, and returns what was there.
    pub fn put(&mut self, key: &Key, value: Option<Value>) -> Option<Value> {
        match (&mut *self, value) {
            (Self::Many(many), Some(value)) => many.insert(key.clone(), value),
            (Self::Many(many), None) => many.remove(key),
            (Self::Few(few), None) => find(few, key).ok().map(|index| few.remove(index).1),
            (Self::Few(few), Some(value)) => match find(few, key) {
                Ok(index) => Some(std::mem::replace(&mut few[index].1, value)),
                Err(index) => {
                    few.insert(index, (key.clone(), value));
                    if few.len() > FEW {
                        *self = Self::Many(few.drain(..).collect());
                    }
                    None
                }
            },
        }
    }

    /// The first entry after `key`, or the first of all.
    pub fn after(&self, key: Option<&Key>) -> Option<(&Key, &Value)> {
        match self {
            Self::Few(few) => {
                few.get(few.partition_point(|(other, _)| Some(other) <= key)).map(|(key, value)| (key, value))
            }
            Self::Many(many) => {
                many.range((key.map_or(Bound::Unbounded, Bound::Excluded), Bound::Unbounded)).next()
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Key, &Value)> {
        let (mut few, mut many) = match self {
            Self::Few(few) => (few.iter(), Default::default()),
            Self::Many(many) => (Default::default(), many.iter()),
        };
        std::iter::from_fn(move || few.next().map(|(key, value)| (key, value)).or_else(|| many.next()))
    }

    pub fn keys(&self) -> impl Iterator<Item = &Key> {
        self.iter().map(|(key, _)| key)
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.iter().map(|(_, value)| value)
    }

    pub fn for_each_mut(&mut self, mut change: impl FnMut(&Key, &mut Value)) {
        match self {
            Self::Few(few) => few.iter_mut().for_each(|(key, value)| change(key, value)),
            Self::Many(many) => many.iter_mut().for_each(|(key, value)| change(key, value)),
        }
    }
}

impl Default for Entries {
    fn default() -> Self {
        Self::Few(Vec::new())
    }
}

impl PartialEq for Entries {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

/// Of entries with one key, the last counts.
impl From<Vec<(Key, Value)>> for Entries {
    fn from(mut entries: Vec<(Key, Value)>) -> Self {
        if entries.len() > FEW {
            return Self::Many(entries.into_iter().collect());
        }
        entries.sort_by(|(one, _), (other, _)| one.cmp(other));
        entries.dedup_by(|later, earlier| {
            (later.0 == earlier.0).then(|| std::mem::swap(later, earlier)).is_some()
        });
        entries.shrink_to_fit();
        Self::Few(entries)
    }
}
