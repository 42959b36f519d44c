//! Timers are data (an entity, a method's name and arguments), so they can be undone, saved and reloaded.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::World;
use super::capacity::{Resource, value_bytes};
use super::journal::Undo;
use super::record::Change;
use crate::base::{Entity, Fault, Str, Value};

/// Faults in a row after which a repeating timer waits for the world to be edited.
pub(crate) const MAX_FAULTS: u8 = 3;
/// Shorter delays are rounded up, so that a timer which sets itself cannot stop the clock.
const SHORTEST: Duration = Duration::from_millis(1);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Timer {
    /// Nanoseconds on the world's clock or, while paused, still to wait.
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
    pub argument_bytes: u64,
}

impl Timers {
    pub fn put(&mut self, entity: Entity, method: &Str, timer: Option<Timer>) -> Option<Timer> {
        let key = (entity, method.clone());
        let old = self.all.remove(&key);
        if let Some(old) = &old {
            self.queue.remove(&(old.due, old.order));
            self.argument_bytes -= old.argument_bytes();
        }
        if let Some(timer) = timer {
            if let Some(place) = timer.place() {
                self.queue.insert(place, key.clone());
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

    /// The method of the entity's timer that is due first.
    pub fn first_of(&self, entity: Entity) -> Option<Str> {
        let running = self.of(entity).filter_map(|(method, timer)| Some((timer.place()?, method)));
        running.min().map(|(_, method)| method.clone())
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

pub(super) fn nanos(duration: Duration) -> u64 {
    duration.as_nanos().try_into().unwrap_or(u64::MAX)
}

impl World {
    /// Calls the entity's method after `delay`. It replaces any timer that the entity has for that method.
    pub fn once(
        &mut self,
        entity: Entity,
        delay: Duration,
        method: &str,
        args: &[Value],
    ) -> Result<(), Fault> {
        self.check_method(entity, method)?;
        self.start_timer(entity, delay, false, method, args)
    }

    /// Like [`World::once`], again and again.
    pub fn every(
        &mut self,
        entity: Entity,
        period: Duration,
        method: &str,
        args: &[Value],
    ) -> Result<(), Fault> {
        self.check_method(entity, method)?;
        self.start_timer(entity, period, true, method, args)
    }

    /// Stops the entity's timer for a method, and says whether there was one.
    pub fn cancel(&mut self, entity: Entity, method: &str) -> bool {
        let running = self.timer(entity, method).is_some();
        if running {
            self.set_timer(entity, method.into(), None);
        }
        running
    }

    /// How long until the entity's timer for a method is due.
    pub fn time_left(&self, entity: Entity, method: &str) -> Option<Duration> {
        let timer = self.timer(entity, method)?;
        Some(Duration::from_nanos(if timer.paused { timer.due } else { timer.due.saturating_sub(self.now) }))
    }

    pub(crate) fn start_timer(
        &mut self,
        entity: Entity,
        delay: Duration,
        repeats: bool,
        method: &str,
        args: &[Value],
    ) -> Result<(), Fault> {
        let slot = self.living(entity)?;
        self.budget.store(128)?;
        let args = args.iter().map(|arg| self.storable(arg.clone(), 0)).collect::<Result<_, _>>()?;
        let (delay, paused) = (nanos(delay.max(SHORTEST)), self.is_away(entity));
        let due = if paused { delay } else { self.now.saturating_add(delay) };
        let timer =
            Timer { due, order: self.order(), every: repeats.then_some(delay), args, paused, faults: 0 };
        let (def, count, bytes) = (self.nodes[slot].def, self.timers.count(), self.timers.argument_bytes);
        self.set_timer(entity, method.into(), Some(timer));
        if self.timers.count() > count {
            self.check_capacity(Resource::Timers, 0, def, method)?;
        }
        if self.timers.argument_bytes > bytes {
            self.check_capacity(Resource::Data, 0, def, method)?;
        }
        Ok(())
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
            let paused = is_away || !method.starts_with('$') && !self.has_method(entity, &method);
            if paused == timer.paused {
                continue;
            }
            let due =
                if paused { timer.due.saturating_sub(self.now) } else { timer.due.saturating_add(self.now) };
            self.set_timer(entity, method, Some(Timer { due, paused, ..timer }));
        }
    }
}
