//! Timers are data (an entity, a method's name and arguments), so they can be undone, saved and reloaded.
//!
//! A timer is named after its method. A tag, as in `burn#2`, tells apart several for one method.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::World;
use super::capacity::{Resource, value_bytes};
use super::journal::Undo;
use super::record::Change;
use crate::base::{Delay, Entity, Fault, Str, Value};
use crate::rules::Kind;

/// Faults in a row after which a repeating timer waits for the world to be edited.
pub(crate) const MAX_FAULTS: u8 = 3;
/// Shorter delays are rounded up, so that a timer which sets itself cannot stop the clock.
const SHORTEST: Duration = Duration::from_millis(1);
/// Starts the stored name of a timer that counts turns. To the clock, such a timer is always paused.
const TURNS: &str = "$turns:";

/// The method that a timer of this stored name calls.
#[inline]
pub(crate) fn method_of(name: &str) -> &str {
    let name = name.strip_prefix(TURNS).unwrap_or(name);
    if name.starts_with('$') { name } else { name.split('#').next().unwrap_or(name) }
}

fn in_turns(name: &str) -> Str {
    ecow::eco_format!("{TURNS}{name}")
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Timer {
    /// Nanoseconds on the world's clock or, while paused, still to wait. For one that counts turns, those left.
    pub due: u64,
    pub order: u64,
    pub every: Option<u64>,
    pub args: Vec<Value>,
    pub paused: bool,
    pub faults: u8,
}

impl Timer {
    pub(super) fn argument_bytes(&self) -> u64 {
        self.args.iter().map(value_bytes).sum()
    }

    /// Its place in the queue, if it is running.
    fn place(&self) -> Option<(u64, u64)> {
        (!self.paused && self.faults < MAX_FAULTS).then_some((self.due, self.order))
    }
}

#[derive(Clone, Default)]
pub(super) struct Timers {
    all: BTreeMap<(Entity, Str), Timer>,
    /// Those that are running, by when they are due, but for those that have been set aside as late.
    queue: BTreeMap<(u64, u64), (Entity, Str)>,
    /// Those that count turns, by their order.
    by_turns: BTreeMap<u64, (Entity, Str)>,
    pub argument_bytes: u64,
}

impl Timers {
    pub fn put(&mut self, entity: Entity, method: &Str, timer: Option<Timer>) -> Option<Timer> {
        let key = (entity, method.clone());
        let (old, counts_turns) = (self.all.remove(&key), method.starts_with(TURNS));
        if let Some(old) = &old {
            self.queue.remove(&(old.due, old.order));
            self.by_turns.remove(&old.order);
            self.argument_bytes -= old.argument_bytes();
        }
        if let Some(timer) = timer {
            if let Some(place) = timer.place() {
                self.queue.insert(place, key.clone());
            } else if counts_turns && timer.faults < MAX_FAULTS {
                self.by_turns.insert(timer.order, key.clone());
            }
            self.argument_bytes += timer.argument_bytes();
            self.all.insert(key, timer);
        }
        old
    }

    pub fn count(&self) -> u64 {
        self.all.len() as u64
    }

    pub fn iter(&self) -> impl Iterator<Item = (Entity, &str, &Timer)> {
        self.all.iter().map(|((entity, method), timer)| (*entity, method.as_str(), timer))
    }

    pub fn of(&self, entity: Entity) -> impl Iterator<Item = (&Str, &Timer)> {
        let own = self.all.range((entity, Str::new())..).take_while(move |((owner, _), _)| *owner == entity);
        own.map(|((_, method), timer)| (method, timer))
    }

    /// The entity's timers of this name, of either sort. A name without a tag stands for those with one too.
    fn named(&self, entity: Entity, name: &str) -> impl Iterator<Item = (&Str, &Timer)> {
        let has_tag = method_of(name).len() < name.len();
        [name.into(), in_turns(name)].into_iter().flat_map(move |name: Str| {
            let length = name.len();
            let after = self.all.range((entity, name.clone())..);
            let alike =
                after.take_while(move |((owner, other), _)| *owner == entity && other.starts_with(&*name));
            alike
                .take(if has_tag { 1 } else { usize::MAX })
                .filter(move |((_, other), _)| {
                    other.len() == length || !has_tag && other[length..].starts_with('#')
                })
                .map(|((_, name), timer)| (name, timer))
        })
    }

    /// The name of the entity's timer that is due first, which is no later than the one given. With very many, it
    /// looks only at some.
    pub fn first_of(&self, entity: Entity, name: &Str, place: (u64, u64)) -> Str {
        let running = self.of(entity).take(64).filter_map(|(name, timer)| Some((timer.place()?, name)));
        running.fold((place, name), Ord::min).1.clone()
    }

    pub fn place_of(&self, entity: Entity, method: &Str) -> Option<(u64, u64)> {
        self.all.get(&(entity, method.clone()))?.place()
    }

    /// Takes the first out of the queue, if it was due before `time`.
    #[inline]
    pub fn take_due_before(&mut self, time: u64) -> Option<((u64, u64), (Entity, Str))> {
        self.queue.first_entry().filter(|first| first.key().0 < time).map(|first| first.remove_entry())
    }
}

/// What an amount means to the timer of this stored name.
fn delay(name: &str, amount: u64) -> Delay {
    match name.starts_with(TURNS) {
        true => Delay::Turns(amount.try_into().unwrap_or(u32::MAX)),
        false => Delay::Time(Duration::from_nanos(amount)),
    }
}

pub(super) fn nanos(duration: Duration) -> u64 {
    duration.as_nanos().try_into().unwrap_or(u64::MAX)
}

impl World {
    /// Calls the entity's method after `delay`. It replaces any timer of that name that the entity has.
    ///
    /// For several timers that call one method, give each a tag: `"burn#left"` calls `burn`. With `"burn#"`, the tag
    /// is a new one.
    pub fn once(
        &mut self,
        entity: Entity,
        delay: impl Into<Delay>,
        method: &str,
        args: &[Value],
    ) -> Result<(), Fault> {
        self.start_named_timer(entity, delay.into(), false, method, args)
    }

    /// Like [`World::once`], again and again.
    pub fn every(
        &mut self,
        entity: Entity,
        period: impl Into<Delay>,
        method: &str,
        args: &[Value],
    ) -> Result<(), Fault> {
        self.start_named_timer(entity, period.into(), true, method, args)
    }

    /// Stops the entity's timers for a method, or the one with a tag, and says whether there were any.
    pub fn cancel(&mut self, entity: Entity, method: &str) -> bool {
        let names: SmallVec<[_; 1]> =
            self.timers.named(entity, method).map(|(name, _)| name.clone()).collect();
        names.iter().for_each(|name| self.set_timer(entity, name.clone(), None));
        !names.is_empty()
    }

    /// How long until the first of the entity's timers for a method, or the one with a tag, is due by the clock.
    pub fn time_left(&self, entity: Entity, method: &str) -> Option<Duration> {
        let left = self.timers.named(entity, method).map(|(name, timer)| self.left(name, timer));
        left.filter_map(|left| if let Delay::Time(time) = left { Some(time) } else { None }).min()
    }

    /// Likewise for those that count turns.
    pub fn turns_left(&self, entity: Entity, method: &str) -> Option<u32> {
        let left = self.timers.named(entity, method).map(|(name, timer)| self.left(name, timer));
        left.filter_map(|left| if let Delay::Turns(turns) = left { Some(turns) } else { None }).min()
    }

    /// Each of the entity's timers by name, and how long it has left.
    pub(crate) fn delays_of(&self, entity: Entity) -> impl Iterator<Item = (&str, Delay)> {
        let timers = self.timers.of(entity);
        timers.map(|(name, timer)| (name.strip_prefix(TURNS).unwrap_or(name), self.left(name, timer)))
    }

    /// How often a timer repeats.
    pub(crate) fn period(&self, entity: Entity, name: &str) -> Option<Delay> {
        self.timers.named(entity, name).find_map(|(name, timer)| Some(delay(name, timer.every?)))
    }

    fn left(&self, name: &str, timer: &Timer) -> Delay {
        delay(name, if timer.paused { timer.due } else { timer.due.saturating_sub(self.now) })
    }

    fn start_named_timer(
        &mut self,
        entity: Entity,
        delay: Delay,
        repeats: bool,
        name: &str,
        args: &[Value],
    ) -> Result<(), Fault> {
        let method = name.split('#').next().unwrap_or(name);
        self.check_method(entity, method)?;
        self.budget.store(name.len() - method.len())?;
        // A second mark keeps it apart from the tags that authors choose.
        let fresh = (name.len() == method.len() + 1).then(|| format!("{name}#{}", self.last_order()));
        self.start_timer(entity, delay, repeats, fresh.as_deref().unwrap_or(name), args)
    }

    pub(crate) fn start_timer(
        &mut self,
        entity: Entity,
        delay: impl Into<Delay>,
        repeats: bool,
        name: &str,
        args: &[Value],
    ) -> Result<(), Fault> {
        let slot = self.living(entity)?;
        self.budget.store(128)?;
        let args = args.iter().map(|arg| self.storable(arg.clone(), 0)).collect::<Result<_, _>>()?;
        let (stored, of_other_sort, delay, paused) = match delay.into() {
            Delay::Time(time) => {
                let other = self.counts_turns().then(|| in_turns(name));
                (name.into(), other, nanos(time.max(SHORTEST)), self.is_away(entity))
            }
            Delay::Turns(turns) => {
                (in_turns(name), Some(name.into()), turns.max(repeats.into()).into(), true)
            }
        };
        let due = if paused { delay } else { self.now.saturating_add(delay) };
        let timer =
            Timer { due, order: self.order(), every: repeats.then_some(delay), args, paused, faults: 0 };
        let (def, count, bytes) = (self.nodes[slot].def, self.timers.count(), self.timers.argument_bytes);
        if let Some(other) = of_other_sort.filter(|other| self.timer(entity, other).is_some()) {
            self.set_timer(entity, other, None);
        }
        self.set_timer(entity, stored, Some(timer));
        if self.timers.count() > count {
            self.check_capacity(Resource::Timers, 0, def, method_of(name))?;
        }
        if self.timers.argument_bytes > bytes {
            self.check_capacity(Resource::Data, 0, def, method_of(name))?;
        }
        Ok(())
    }

    /// Whether any timer counts turns.
    #[inline]
    pub(crate) fn counts_turns(&self) -> bool {
        !self.timers.by_turns.is_empty()
    }

    /// The order of each timer that counts turns.
    pub(crate) fn timers_in_turns(&self) -> Vec<u64> {
        self.timers.by_turns.keys().copied().collect()
    }

    /// Has a timer count a turn of the player's, which `began` at this order, if that is one of its own. If it is then
    /// due, takes it, and sets it again if it repeats.
    pub(crate) fn count_down(
        &mut self,
        order: u64,
        player: Entity,
        began: u64,
    ) -> Option<(Entity, Str, Timer)> {
        let (entity, name) = self.timers.by_turns.get(&order)?.clone();
        let (node, timer) = (self.node(entity)?, self.timer(entity, &name)?);
        let owner = [node].into_iter().chain(self.above(node)).find(|node| node.kind == Kind::Player);
        let is_too_new = order > began && timer.due > 0;
        if is_too_new || owner.is_some_and(|owner| owner.entity != player) || !self.can_fire(entity, &name) {
            return None;
        }
        let timer = timer.clone();
        let next = if timer.due > 1 { Some(timer.due - 1) } else { timer.every };
        self.set_timer(entity, name.clone(), next.map(|due| Timer { due, ..timer.clone() }));
        (timer.due <= 1).then_some((entity, name, timer))
    }

    /// An edit may have taken its method away.
    fn can_fire(&self, entity: Entity, name: &str) -> bool {
        let method = method_of(name);
        method.starts_with('$') || self.has_method(entity, method)
    }

    pub(crate) fn timer(&self, entity: Entity, method: &str) -> Option<&Timer> {
        self.timers.all.get(&(entity, method.into()))
    }

    pub(crate) fn timers_of(&self, entity: Entity) -> Vec<(Str, Timer)> {
        self.timers.of(entity).map(|(method, timer)| (method.clone(), timer.clone())).collect()
    }

    pub(crate) fn set_timer(&mut self, entity: Entity, method: Str, timer: Option<Timer>) {
        let boxed = || timer.clone().map(Box::new);
        self.journal.record(|| Change::Timer { entity, method: method.clone(), timer: boxed() });
        let old = self.timers.put(entity, &method, timer).map(Box::new);
        self.journal.undo.push(Undo::Timer { entity, method, old });
    }

    #[inline]
    pub(crate) fn next_due(&self) -> Option<Duration> {
        let first = || self.timers.queue.first_key_value().map(|(&(due, _), _)| due);
        if self.overload.has_late() { Some(self.now) } else { first() }.map(Duration::from_nanos)
    }

    #[inline]
    pub(crate) fn set_clock(&mut self, time: Duration) {
        // One short of the end, where timers that are never due wait.
        self.now = self.now.max(nanos(time).min(u64::MAX - 1));
    }

    /// Takes the next timer that is due by `time`, moves the clock to it, and sets it again if it repeats.
    pub(crate) fn pop_timer(&mut self, time: Duration) -> Option<(Entity, Str, Timer)> {
        let late = if self.overload.has_late() { self.next_late_timer() } else { None };
        let is_late = late.is_some();
        let (entity, method) = late.or_else(|| {
            let due = self.next_due().filter(|&due| due <= time && nanos(due) < u64::MAX)?;
            self.set_clock(due);
            self.timers.queue.values().next().cloned()
        })?;
        let timer = self.timer(entity, &method)?.clone();
        let next = timer.every.map(|every| {
            // One that is late keeps its phase, and skips the beats that it has missed.
            let missed = if is_late { self.now.saturating_sub(timer.due) / every.max(1) * every } else { 0 };
            Timer { due: (timer.due + missed).saturating_add(every), ..timer.clone() }
        });
        self.set_timer(entity, method.clone(), next);
        Some((entity, method, timer))
    }

    /// Pauses or resumes the timers of an entity and all that it holds.
    pub(super) fn pause_within(&mut self, root: Entity, paused: bool) {
        for entity in [root].into_iter().chain(self.descendants(root)).collect::<Vec<_>>() {
            self.pause(entity, paused);
        }
    }

    /// Catches up with an edit: what has woken goes on unless its owner is away, and what has lost its method waits.
    pub(crate) fn pause_all_that_are_away(&mut self) {
        for entity in self.timers.all.keys().map(|&(entity, _)| entity).collect::<Vec<_>>() {
            self.pause(entity, self.is_away(entity));
        }
    }

    fn pause(&mut self, entity: Entity, is_away: bool) {
        for (method, timer) in self.timers_of(entity) {
            let paused = is_away || method.starts_with(TURNS) || !self.can_fire(entity, &method);
            if paused == timer.paused {
                continue;
            }
            let due =
                if paused { timer.due.saturating_sub(self.now) } else { timer.due.saturating_add(self.now) };
            self.set_timer(entity, method, Some(Timer { due, paused, ..timer }));
        }
    }
}
