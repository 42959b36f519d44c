//! How much a whole game may hold, so that a script which grows without end cannot use up the memory or the save.
//!
//! Past a limit only what has filled the game is refused. The rest has a tenth more, so that play goes on.

use foldhash::HashMap;

use super::World;
use crate::base::{Fault, Key, Props, Str, Table, Value};
use crate::rules::{DefId, WORLD};

/// What an entry costs in memory, roughly, beside its text.
pub(super) const ENTRY_BYTES: usize = 64;

#[derive(Clone, Copy)]
pub(super) enum Resource {
    Entities,
    Timers,
    Data,
}

impl Resource {
    const ALL: [Self; 3] = [Self::Entities, Self::Timers, Self::Data];

    /// What it is counted in, and its setting.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Entities => ("entities", "entities"),
            Self::Timers => ("timers", "timers"),
            Self::Data => ("bytes of data", "data"),
        }
    }
}

/// What uses a resource: a definition, with the name of a method or property if there is one.
type User = (DefId, Str);

#[derive(Clone, Default)]
struct Gauge {
    /// What the save held when it was opened.
    opened_with: u64,
    /// How many of the warnings have been given.
    warnings: u8,
    /// The largest users, and how much was in use when they were found.
    culprits: Option<(Vec<User>, u64)>,
}

#[derive(Clone, Default)]
pub(super) struct Capacity {
    pub property_bytes: u64,
    gauges: [Gauge; 3],
}

impl Capacity {
    #[inline]
    pub fn replace(&mut self, old: u64, new: u64) {
        self.property_bytes = (self.property_bytes + new).saturating_sub(old);
    }
}

#[inline]
pub(super) fn value_bytes(value: &Value) -> u64 {
    fn table_bytes(table: &Table) -> u64 {
        table.own().iter().map(|(key, value)| key_bytes(key) + value_bytes(value)).sum()
    }
    ENTRY_BYTES as u64
        + match value {
            Value::Text(text) => text.len() as u64,
            Value::Table(table) => table_bytes(table),
            _ => 0,
        }
}

pub(super) fn key_bytes(key: &Key) -> u64 {
    key.as_str().map_or(0, str::len) as u64
}

/// Of a property, or of an entry of one.
#[inline]
pub(super) fn entry_bytes(name: &str, path: &[Key], value: Option<&Value>) -> u64 {
    value.map_or(0, |value| path.last().map_or(name.len() as u64, key_bytes) + value_bytes(value))
}

pub(super) fn props_bytes(props: &Props) -> u64 {
    props.iter().map(|(name, value)| entry_bytes(name, &[], Some(value))).sum()
}

/// Notes such as `$exit:north` count as one.
fn family(name: &str) -> &str {
    if name.starts_with('$') { name.split(':').next().unwrap_or(name) } else { name }
}

impl World {
    /// How much is in use, and the limit.
    #[inline]
    fn usage(&self, resource: Resource) -> (u64, u64) {
        let limits = &self.rules.limits;
        match resource {
            // The world itself is not counted.
            Resource::Entities => (self.nodes.len().saturating_sub(1) as u64, limits.entities),
            Resource::Timers => (self.timers.count(), limits.timers),
            Resource::Data => (self.capacity.property_bytes + self.timers.argument_bytes, limits.data),
        }
    }

    /// A save that is already past a limit gets its reserve on top of what it holds.
    pub(super) fn record_opening_usage(&mut self) {
        for resource in Resource::ALL {
            self.capacity.gauges[resource as usize].opened_with = self.usage(resource).0;
        }
    }

    /// Fails if game code may not have what is in use and `more`, for this definition's method or property.
    #[inline]
    pub(super) fn check_capacity(
        &mut self,
        resource: Resource,
        more: u64,
        def: DefId,
        name: &str,
    ) -> Result<(), Fault> {
        let (used, limit) = self.usage(resource);
        if used + more <= limit { Ok(()) } else { self.check_reserve(resource, more, def, name) }
    }

    #[cold]
    fn check_reserve(&mut self, resource: Resource, more: u64, def: DefId, name: &str) -> Result<(), Fault> {
        if !self.budget.is_in_play() {
            return Ok(());
        }
        let ((used, limit), user) = (self.usage(resource), (def, Str::from(family(name))));
        let known = self.capacity.gauges[resource as usize].culprits.take();
        let known = known.filter(|(_, at)| at.abs_diff(used) <= limit / 20);
        let (culprits, found_at) = known.unwrap_or_else(|| {
            let users = self.largest_users(resource).into_iter().enumerate();
            let large = users.take_while(|&(rank, (_, amount))| rank == 0 || amount >= used / 10);
            (large.map(|(_, (user, _))| user).collect(), used)
        });
        let gauge = &mut self.capacity.gauges[resource as usize];
        // The engine needs its notes to let players come and go.
        let has_reserve =
            name.starts_with('$') || used + more <= limit.max(gauge.opened_with).saturating_add(limit / 10);
        let is_allowed = has_reserve && !culprits.contains(&user);
        gauge.culprits = Some((culprits, found_at));
        if is_allowed {
            return Ok(());
        }
        let (unit, setting) = resource.words();
        Err(Fault::overrun(format!(
            "the game has reached its limit of {limit} {unit}, so there is no room for more of {}; \
             remove some, or raise `{setting}` under [limits] in world.toml",
            self.describe_user(def, &user.1)
        )))
    }

    /// A warning that is due: one at half of a limit, and one at the limit.
    #[inline]
    pub(crate) fn capacity_warning(&mut self) -> Option<String> {
        Resource::ALL.into_iter().find_map(|resource| {
            let (used, limit) = self.usage(resource);
            let given = &mut self.capacity.gauges[resource as usize].warnings;
            if used <= limit / 4 {
                *given = 0;
                return None;
            }
            // One that is refused is undone, which leaves the game just short of its limit.
            let due = u8::from(used >= limit / 2) + u8::from(used >= limit - limit / 100);
            if due <= *given {
                return None;
            }
            *given = due;
            self.word_capacity_warning(resource)
        })
    }

    #[cold]
    fn word_capacity_warning(&self, resource: Resource) -> Option<String> {
        let ((used, limit), (unit, setting)) = (self.usage(resource), resource.words());
        let ((def, name), amount) = self.largest_users(resource).into_iter().next()?;
        Some(format!(
            "The game has {used} {unit}, and its limit is {limit}. The largest share, {amount}, is {}. \
             At the limit no more of that is allowed. If the world needs more, raise `{setting}` under [limits] in world.toml.",
            self.describe_user(def, &name)
        ))
    }

    pub(super) fn describe_user(&self, def: DefId, name: &str) -> String {
        match (self.rules[def].id.as_str(), name) {
            (id, "") => format!("\"{id}\""),
            (WORLD, name) => format!("\"{name}\""),
            (id, name) => format!("\"{name}\" of \"{id}\""),
        }
    }

    /// Largest first. It goes through the whole world.
    fn largest_users(&self, resource: Resource) -> Vec<(User, u64)> {
        let mut amounts = HashMap::<(DefId, &str), u64>::default();
        let mut add = |def, name, amount| *amounts.entry((def, family(name))).or_default() += amount;
        let timers = self
            .timers
            .iter()
            .filter_map(|(of, name, timer)| Some((self.def_id(of)?, super::method_of(name), timer)));
        match resource {
            Resource::Entities => self.nodes.values().for_each(|node| add(node.def, "", 1)),
            Resource::Timers => timers.for_each(|(def, method, _)| add(def, method, 1)),
            Resource::Data => {
                timers.for_each(|(def, method, timer)| add(def, method, timer.argument_bytes()));
                for node in self.nodes.values() {
                    for (name, value) in node.props.iter() {
                        add(node.def, name, entry_bytes(name, &[], Some(value)));
                    }
                }
            }
        }
        let mut users = Vec::from_iter(amounts);
        users.sort_unstable_by_key(|&((def, name), amount)| (std::cmp::Reverse(amount), def.index(), name));
        users.into_iter().take(10).map(|((def, name), amount)| ((def, name.into()), amount)).collect()
    }
}
