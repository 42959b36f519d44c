//! Tables, and the patches that record how one differs from its definition.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Entries, Key, NIL, Value};

/// A list (keys from 1), a map, or both, walked in the order of its keys. Clones share until one is changed.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Table(Arc<Inner>);

#[derive(Debug, Clone, Default, PartialEq)]
struct Inner {
    /// A nil here hides the base's entry.
    entries: Entries<Key>,
    /// Makes this a patch: the definition's table shows through wherever play has not written,
    /// so that editing one entry of it still reaches a thing on which another was changed.
    base: Option<Table>,
}

impl Table {
    /// An empty table.
    pub fn new() -> Self {
        Self::default()
    }

    /// A table of the values, numbered from 1.
    pub fn list<V: Into<Value>>(values: impl IntoIterator<Item = V>) -> Self {
        (1i64..).zip(values).collect()
    }

    /// The value under a key, or nil.
    pub fn get(&self, key: &Key) -> &Value {
        self.0.entries.get(key).or_else(|| Some(self.0.base.as_ref()?.get(key))).unwrap_or(&NIL)
    }

    /// The value under a name, or nil.
    pub fn field(&self, name: &str) -> &Value {
        self.get(&name.into())
    }

    /// Sets an entry; nil removes it.
    pub fn insert(&mut self, key: impl Into<Key>, value: impl Into<Value>) {
        let value = Some(value.into()).filter(|value| !value.is_nil() || self.is_patch());
        self.put(&key.into(), value);
    }

    /// The length of the list, as Lua's `#` gives it.
    pub fn len(&self) -> usize {
        let has = |index: usize| !self.get(&Key::Int(index as i64)).is_nil();
        let (mut low, mut high) = (0, 1);
        while high < usize::MAX / 4 && has(high) {
            (low, high) = (high, high * 2);
        }
        while high - low > 1 {
            let middle = low.midpoint(high);
            *(if has(middle) { &mut low } else { &mut high }) = middle;
        }
        low
    }

    /// Whether there is no entry at all.
    pub fn is_empty(&self) -> bool {
        self.next(None).is_none()
    }

    /// Whether its keys are 1, 2, 3 and so on, and no others.
    pub fn is_list(&self) -> bool {
        self.iter().zip(1..).all(|((key, _), index)| *key == Key::Int(index))
    }

    /// The first entry after `key`, or the first of all.
    pub fn next(&self, key: Option<&Key>) -> Option<(&Key, &Value)> {
        let mut after = key;
        loop {
            let layers = [Some(self), self.0.base.as_ref()].into_iter().flatten();
            match layers.filter_map(|layer| layer.0.entries.after(after)).min_by_key(|&(key, _)| key)? {
                (key, Value::Nil) => after = Some(key),
                entry => return Some(entry),
            }
        }
    }

    /// Every entry, in the order of the keys.
    pub fn iter(&self) -> impl Iterator<Item = (&Key, &Value)> {
        // Only a patch needs a search for each entry.
        let mut own = self.0.entries.iter().filter(|(_, value)| !value.is_nil());
        let mut last = None;
        std::iter::from_fn(move || match self.is_patch() {
            true => self.next(last).inspect(|&(key, _)| last = Some(key)),
            false => own.next(),
        })
    }

    /// Every value, in the order of the keys.
    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.iter().map(|(_, value)| value)
    }

    pub(crate) fn patch(base: Table, key: Key, value: Value) -> Self {
        Self(Arc::new(Inner { entries: vec![(key, value)].into(), base: Some(base) }))
    }

    pub(crate) fn is_patch(&self) -> bool {
        self.0.base.is_some()
    }

    /// The entries as stored: without the base's, and with any nils.
    pub(crate) fn own(&self) -> &Entries<Key> {
        &self.0.entries
    }

    pub(crate) fn own_mut(&mut self, key: &Key) -> Option<&mut Value> {
        Arc::make_mut(&mut self.0).entries.get_mut(key)
    }

    pub(crate) fn put(&mut self, key: &Key, value: Option<Value>) -> Option<Value> {
        Arc::make_mut(&mut self.0).entries.set(key, value)
    }

    /// Lays a patch over the definition's table as it is now.
    pub(crate) fn rebase(&mut self, default: &Value) {
        if !self.is_patch() {
            return;
        }
        let base = default.as_table().cloned().unwrap_or_default();
        let inner = Arc::make_mut(&mut self.0);
        inner.entries.for_each_mut(|key, value| {
            if let Value::Table(table) = value {
                table.rebase(base.get(key));
            }
        });
        inner.base = Some(base);
    }
}

impl<K: Into<Key>, V: Into<Value>> FromIterator<(K, V)> for Table {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let entries = entries.into_iter();
        // Collecting would leave spare room, which would then have to be cut off.
        let mut all = Vec::with_capacity(entries.size_hint().0);
        all.extend(entries.map(|(key, value)| (key.into(), value.into())));
        Self(Arc::new(Inner { entries: all.into(), base: None }))
    }
}

impl Serialize for Table {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        (self.is_patch(), self.own()).serialize(to)
    }
}

impl<'de> Deserialize<'de> for Table {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let (patch, entries): (bool, _) = Deserialize::deserialize(from)?;
        Ok(Self(Arc::new(Inner { entries, base: patch.then(Table::new) })))
    }
}
