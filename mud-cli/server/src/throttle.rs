//! Allows so many of something at once, and after that one at a time.

use std::hash::Hash;
use std::time::{Duration, Instant};

use foldhash::HashMap;

/// Drops the entries that are no longer needed, but only when the map is full, which keeps that cheap.
pub fn sweep<K: Hash + Eq, V>(map: &mut HashMap<K, V>, keep: impl Fn(&V) -> bool) {
    if map.len() + 2 > map.capacity() {
        map.retain(|_, value| keep(value));
        map.reserve(map.len() + 2);
    }
}

/// When each key will have paid for all that it has done.
pub struct Throttle<K>(HashMap<K, Instant>);

impl<K> Default for Throttle<K> {
    fn default() -> Self {
        Self(HashMap::default())
    }
}

impl<K: Hash + Eq> Throttle<K> {
    pub fn allows(&self, key: &K, cost: Duration, burst: u32, now: Instant) -> bool {
        self.0.get(key).is_none_or(|paid| paid.saturating_duration_since(now) + cost <= cost * burst)
    }

    pub fn refund(&mut self, key: &K, cost: Duration, now: Instant) {
        if let Some(paid) = self.0.get_mut(key) {
            *paid = now + paid.saturating_duration_since(now).saturating_sub(cost);
        }
    }

    pub fn charge(&mut self, key: K, cost: Duration, now: Instant) {
        sweep(&mut self.0, |paid| *paid > now);
        let paid = self.0.entry(key).or_insert(now);
        *paid = now.max(*paid) + cost;
    }
}
