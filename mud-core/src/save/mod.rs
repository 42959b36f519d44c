//! What a save holds: a [`Snapshot`] of everything, and the [`Changes`] since.

mod bytes;
mod displaced;
mod edits;
mod fit;
mod impact;
mod renames;
mod shift;
#[cfg(feature = "sqlite")]
mod sqlite;

use std::collections::BTreeMap;
use std::num::NonZeroU64;

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use serde::{Deserialize, Serialize};

pub(crate) use fit::{Homeless, fit};
pub use impact::Impact;
pub(crate) use impact::{VERSION, impact, listed};
#[cfg(feature = "sqlite")]
pub use sqlite::{HostRow, Loss, Salvaged, SaveError, SaveFile, Saved, Trouble};

use crate::base::{Entity, NIL, Value};
use crate::rules::{Rules, WORLD};
use crate::world::{Change, Header, Record};

/// The version of the types in this file. Formats that do not name their fields depend on their order, so any
/// change to them, or to what they contain, needs a new version and a migration.
pub const FORMAT: u32 = 1;

type Records = BTreeMap<Entity, Record>;

/// A whole game at one moment, in any format that serde can write.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub(crate) format: u32,
    pub(crate) header: Header,
    pub(crate) records: Records,
}

/// What has changed since the last were taken. Applied in order, they keep a [`Snapshot`] up to date.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Changes {
    pub(crate) header: Header,
    pub(crate) changes: Vec<Change>,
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

    pub(crate) fn new(header: Header, records: Records) -> Self {
        Self { format: FORMAT, header, records }
    }

    /// The id of the world that it belongs to.
    pub fn world(&self) -> &str {
        &self.header.world
    }

    /// The definitions that it has instances of and the rules lack, each with how many would lie dormant.
    pub fn orphans(&self, rules: &Rules) -> BTreeMap<&str, usize> {
        let renames = renames::Renames::new(rules, world_note(&self.records, renames::HISTORY.name()));
        let mut orphans = BTreeMap::new();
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
}

impl Changes {
    /// Adds changes that came after these.
    pub fn append(&mut self, later: Changes) {
        self.header = later.header;
        self.changes.extend(later.changes);
    }
}

/// The changes that turn `old` into `new`.
pub(crate) fn changes_between(old: &Records, new: &Records) -> Vec<Change> {
    let removed = old.keys().filter(|entity| !new.contains_key(entity));
    let put = new.iter().filter(|&(entity, record)| old.get(entity) != Some(record));
    let put = put.map(|(&entity, record)| Change::Put(entity, Box::new(record.clone())));
    removed.copied().map(Change::Remove).chain(put).collect()
}

fn world_note<'a>(records: &'a Records, name: &str) -> &'a Value {
    records.get(&Entity::WORLD).and_then(|world| world.props.get(name)).unwrap_or(&NIL)
}
