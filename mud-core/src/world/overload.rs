//! What happens when timers fall due faster than they run.
//!
//! Those that are late leave the queue, and take turns by definition and method, so that one method delays only
//! itself. None of this is saved: a game that is opened with late timers finds them again.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};
use std::ops::Bound;

use foldhash::HashMap;

use super::{World, method_of};
use crate::base::{Entity, Str};
use crate::rules::DefId;

const SECOND: u64 = 1_000_000_000;
/// Up to this far behind, timers keep their order and repeating ones make up for lost time.
const LATE: u64 = SECOND / 20;
/// Lateness that has lasted this long is worth a warning, and then another this much later.
const FIRST_WARNING: u64 = SECOND;
const NEXT_WARNING: u64 = 60 * SECOND;
/// With no timer late for this long, the overload is over.
const CALM: u64 = 10 * SECOND;

/// A definition's index, and a method.
type Method = (usize, Str);
/// A timer's entity, name and place in the queue. It may have been cancelled or set again since.
type Waiting = (Entity, Str, (u64, u64));

#[derive(Clone, Default)]
pub(super) struct Overload {
    late: BTreeMap<Method, VecDeque<Waiting>>,
    served: Method,
    period: Option<Period>,
}

/// A stretch of time in which timers are late.
#[derive(Clone)]
struct Period {
    last_late: u64,
    warn_at: u64,
    steps: HashMap<(DefId, Str), u64>,
}

impl Overload {
    #[inline]
    pub fn has_late(&self) -> bool {
        !self.late.is_empty()
    }
}

impl World {
    /// Sets aside the timers that are late, and returns a warning if one is due.
    #[inline]
    pub(crate) fn set_late_timers_aside(&mut self) -> Option<String> {
        let late = self.now.saturating_sub(LATE);
        while let Some((place, (entity, name))) = self.timers.take_due_before(late) {
            let def = self.node(entity).map_or(0, |node| node.def.index());
            self.overload
                .late
                .entry((def, method_of(&name).into()))
                .or_default()
                .push_back((entity, name, place));
        }
        if self.overload.has_late() { self.record_lateness() } else { None }
    }

    #[cold]
    fn record_lateness(&mut self) -> Option<String> {
        let now = self.now;
        let period = self.overload.period.get_or_insert_with(|| Period {
            last_late: now,
            warn_at: now.saturating_add(FIRST_WARNING),
            steps: HashMap::default(),
        });
        period.last_late = now;
        if now < period.warn_at {
            return None;
        }
        period.warn_at = now.saturating_add(NEXT_WARNING);
        let mut costs = Vec::from_iter(std::mem::take(&mut period.steps));
        costs.sort_unstable_by_key(|((def, method), steps)| (Reverse(*steps), def.index(), method.clone()));
        let most = costs.first()?.1;
        let offenders = costs.iter().take(3).filter(|(_, steps)| *steps >= most / 2);
        let names: Vec<_> = offenders.map(|((def, method), _)| self.describe_user(*def, method)).collect();
        Some(format!(
            "Timers fall due faster than they run, so some are late and skip beats. The costliest: {}. \
             Give them a longer period, or less to do.",
            names.join(", ")
        ))
    }

    /// Records what a timer has cost, if there is an overload to explain.
    #[inline]
    pub(crate) fn record_timer_cost(&mut self, def: DefId, name: &str, steps: u64) {
        let Some(period) = &mut self.overload.period else { return };
        *period.steps.entry((def, method_of(name).into())).or_default() += steps;
        if self.now - period.last_late > CALM && !self.overload.has_late() {
            self.overload.period = None;
        }
    }

    /// The late timer whose turn it is.
    pub(super) fn next_late_timer(&mut self) -> Option<(Entity, Str)> {
        let Overload { late, served, .. } = &mut self.overload;
        loop {
            let later = late.range((Bound::Excluded(&*served), Bound::Unbounded)).next();
            *served = later.or(late.first_key_value())?.0.clone();
            let waiting = late.get_mut(served)?;
            while let Some(&(entity, ref name, place)) = waiting.front() {
                if self.timers.place_of(entity, name) == Some(place) {
                    // An entity's own timers keep their order.
                    return Some((entity, self.timers.first_of(entity, name, place)));
                }
                waiting.pop_front();
            }
            late.remove(served);
        }
    }
}
