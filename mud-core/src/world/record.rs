//! The world as a save holds it: a record for each entity, and changes to those.

use std::collections::BTreeMap;
use std::num::NonZeroU64;

use rand_pcg::Pcg64Mcg;
use serde::{Deserialize, Serialize};

use super::containment::Place;
use super::timers::Timer;
use crate::base::{Entity, Key, Props, Str, Value};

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

impl Record {
    pub fn new(definition: Str, placed: bool) -> Self {
        Self { definition, placed, place: Place::default(), props: Props::default(), timers: Vec::new() }
    }

    pub fn put_timer(&mut self, method: &Str, timer: Option<Timer>) -> Option<Timer> {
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
