//! What a save holds: a [`Snapshot`] of everything, and the [`Changes`] since.

mod bytes;
pub(crate) mod displaced;
mod edits;
pub(crate) mod fit;
pub(crate) mod impact;
mod renames;
pub(crate) mod shift;
#[cfg(feature = "sqlite")]
mod sqlite;

use std::collections::BTreeMap;
use std::num::NonZeroU64;

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use serde::{Deserialize, Serialize};

pub use impact::Impact;
#[cfg(feature = "sqlite")]
pub use sqlite::{HostRow, Loss, Salvaged, SaveError, SaveFile, Saved, Trouble};

use crate::rules::WORLD;
use crate::world::{Place, Props, Timer};
use crate::{Entity, Key, Rules, Str, Value};

/// The version of the types in this file. Formats that do not name their fields depend on their order, so any
/// change to them, or to what they contain, needs a new version and a migration.
pub const FORMAT: u32 = 1;

/// A whole game at one moment, in any format that serde can write.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub(crate) format: u32,
    pub(crate) header: Header,
    pub(crate) records: BTreeMap<Entity, Record>,
}

/// What has changed since the last were taken. Applied in order, they keep a [`Snapshot`] up to date.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Changes {
    pub(crate) header: Header,
    pub(crate) changes: Vec<Change>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Header {
    pub world: Str,
    pub fingerprint: u64,
    pub now: u64,
    #[serde(with = "rng_as_halves")]
    pub rng: Pcg64Mcg,
    pub next_id: NonZeroU64,
    pub next_order: u64,
}

/// One entity: only what its definition does not say.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record {
    pub definition: Str,
    pub placed: bool,
    pub place: Place,
    pub props: Props,
    /// Sorted by method.
    pub timers: Vec<(Str, Timer)>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Change {
    Put(Entity, Box<Record>),
    Remove(Entity),
    Move(Entity, Place),
    Set { entity: Entity, name: Str, path: Box<[Key]>, value: Option<Value> },
    Timer { entity: Entity, method: Str, timer: Option<Box<Timer>> },
}

impl Snapshot {
    /// A game that has not begun: what the first [`Changes`] of a new engine apply to.
    pub fn blank(rules: &Rules, seed: u64) -> Self {
        let header = Header {
            world: rules.id.clone(),
            fingerprint: rules.fingerprint,
            now: 0,
            rng: Pcg64Mcg::seed_from_u64(seed),
            next_id: NonZeroU64::MIN.saturating_add(Entity::WORLD.id()),
            next_order: 0,
        };
        Self::new(header, [(Entity::WORLD, Record::new(WORLD.into(), false))].into())
    }

    pub(crate) fn new(header: Header, records: BTreeMap<Entity, Record>) -> Self {
        Self { format: FORMAT, header, records }
    }

    /// The id of the world that it belongs to.
    pub fn world(&self) -> &str {
        &self.header.world
    }

    /// The definitions that it has instances of and the rules lack, each with how many would lie dormant.
    pub fn orphans(&self, rules: &Rules) -> BTreeMap<&str, usize> {
        let history = self.records.get(&Entity::WORLD).and_then(|world| world.props.get(renames::HISTORY));
        let (renames, mut orphans) =
            (renames::Renames::new(rules, history.unwrap_or(&Value::Nil)), BTreeMap::new());
        for id in self.records.values().map(|record| &record.definition) {
            if renames.find(rules, id).is_none() {
                *orphans.entry(id.as_str()).or_default() += 1;
            }
        }
        orphans
    }

    /// Brings it up to date.
    pub fn apply(&mut self, changes: Changes) {
        self.header = changes.header;
        changes.changes.into_iter().for_each(|change| change.apply(&mut self.records));
    }

    /// The changes that turn this into `other`.
    pub(crate) fn changes_to(&self, other: &Self) -> Vec<Change> {
        let removed = self.records.keys().filter(|entity| !other.records.contains_key(entity));
        let put = other.records.iter().filter(|&(entity, record)| self.records.get(entity) != Some(record));
        let put = put.map(|(&entity, record)| Change::Put(entity, Box::new(record.clone())));
        removed.copied().map(Change::Remove).chain(put).collect()
    }
}

impl Changes {
    /// Adds changes that came after these.
    pub fn append(&mut self, later: Changes) {
        self.header = later.header;
        self.changes.extend(later.changes);
    }
}

impl Record {
    pub fn new(definition: Str, placed: bool) -> Self {
        Self { definition, placed, place: Place::default(), props: Props::default(), timers: Vec::new() }
    }

    fn put_timer(&mut self, method: &Str, timer: Option<Timer>) -> Option<Timer> {
        let start = self.timers.partition_point(|(other, _)| other < method);
        let end = self.timers.partition_point(|(other, _)| other <= method);
        self.timers.splice(start..end, timer.map(|timer| (method.clone(), timer))).next().map(|(_, old)| old)
    }
}

impl Change {
    pub fn entity(&self) -> Entity {
        let (Self::Put(entity, _)
        | Self::Remove(entity)
        | Self::Move(entity, _)
        | Self::Set { entity, .. }
        | Self::Timer { entity, .. }) = self;
        *entity
    }

    pub fn apply(self, records: &mut BTreeMap<Entity, Record>) {
        let record = records.get_mut(&self.entity());
        match (self, record) {
            (Self::Put(entity, record), _) => drop(records.insert(entity, *record)),
            (Self::Remove(entity), _) => drop(records.remove(&entity)),
            (Self::Move(_, place), Some(record)) => record.place = place,
            (Self::Set { name, path, value, .. }, Some(record)) => {
                drop(record.props.put(&name, &path, value))
            }
            (Self::Timer { method, timer, .. }, Some(record)) => {
                drop(record.put_timer(&method, timer.map(|timer| *timer)))
            }
            (_, None) => {}
        }
    }
}

/// Not every format has 128-bit numbers.
mod rng_as_halves {
    use rand_pcg::Pcg64Mcg;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(rng: &Pcg64Mcg, to: S) -> Result<S::Ok, S::Error> {
        ((rng.state() >> 64) as u64, rng.state() as u64).serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Pcg64Mcg, D::Error> {
        let (high, low): (u64, u64) = Deserialize::deserialize(from)?;
        Ok(Pcg64Mcg::new(u128::from(high) << 64 | u128::from(low)))
    }
}
