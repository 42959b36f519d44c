//! Whose job is next: that of the owner who has had the least time, so that a slow bot delays mostly itself.

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use foldhash::HashMap;
use mud_core::Entity;
use mud_core::bots::Job;

/// One owner may fill this part of the queue.
const SHARE: usize = 16;

#[derive(Default)]
struct Owner {
    waiting: VecDeque<Job>,
    /// The time that their jobs have taken, on the queue's clock.
    used: Duration,
    /// An owner has one worker at a time.
    is_running: bool,
}

#[derive(Default)]
pub struct Queue {
    owners: HashMap<Entity, Owner>,
    /// Those who wait and are not running, by the time that they have used.
    next: BTreeSet<(Duration, Entity)>,
    /// What the owner who was served last had used. Nobody starts from less, or being idle would earn credit.
    clock: Duration,
    waiting: usize,
}

impl Queue {
    /// Says whether there was room.
    pub fn add(&mut self, job: &Job) -> bool {
        // Sweeping only when the map is full keeps that cheap.
        if self.owners.len() == self.owners.capacity() {
            self.owners
                .retain(|_, owner| owner.is_running || !owner.waiting.is_empty() || owner.used > self.clock);
            self.owners.reserve(self.owners.len());
        }
        let owner = self.owners.entry(job.owner).or_default();
        if let Some(earlier) = owner.waiting.iter_mut().find(|earlier| earlier.entity == job.entity) {
            *earlier = job.clone();
            return true;
        }
        if self.waiting >= job.limits.queue || owner.waiting.len() >= job.limits.queue.div_ceil(SHARE) {
            return false;
        }
        if owner.waiting.is_empty() && !owner.is_running {
            owner.used = owner.used.max(self.clock);
            self.next.insert((owner.used, job.owner));
        }
        owner.waiting.push_back(job.clone());
        self.waiting += 1;
        true
    }

    pub fn start(&mut self) -> Option<Job> {
        let (used, owner) = self.next.pop_first()?;
        let owner = self.owners.get_mut(&owner)?;
        (self.clock, self.waiting, owner.is_running) = (self.clock.max(used), self.waiting - 1, true);
        owner.waiting.pop_front()
    }

    pub fn finish(&mut self, job: &Job, took: Duration) {
        let owner = self.owners.entry(job.owner).or_default();
        (owner.used, owner.is_running) = (owner.used + took, false);
        if !owner.waiting.is_empty() {
            self.next.insert((owner.used, job.owner));
        }
    }

    /// How many jobs could start now.
    pub fn ready(&self) -> usize {
        self.next.len()
    }
}

#[cfg(all(test, feature = "luau"))]
mod tests {
    use mud_core::{Engine, Output, Value};

    use super::*;

    #[test]
    fn owners_share_the_time_and_not_the_turns() {
        let lua = "room 'yard' {} extend 'player' { answered = function() end }";
        let rules = mud_script::Source::new("yard").with("yard.lua", lua).load().unwrap();
        let mut engine = Engine::new(rules, 0).unwrap();
        let mut queue = Queue::default();
        let [slow, quick] = ["Slow", "Quick"].map(|name| engine.connect(name).unwrap());
        for owner in [slow, quick] {
            let ask = engine.transact(|game| {
                mud_core::bots::give_bot(game, owner, Some(""), Some(owner))?;
                Ok(mud_core::bots::ask_bot(game, owner, None, Value::Nil, "answered")?)
            });
            ask.unwrap();
        }
        for output in engine.output() {
            if let Output::Job(job) = output {
                assert!(queue.add(job));
            }
        }

        let mut slow_turns = 0;
        for _ in 0..110 {
            let job = queue.start().unwrap();
            slow_turns += usize::from(job.owner == slow);
            queue.finish(&job, Duration::from_millis(if job.owner == slow { 100 } else { 10 }));
            assert!(queue.add(&job));
        }
        assert_eq!(slow_turns, 10);
    }
}
