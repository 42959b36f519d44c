//! Earlier moments of the game, for `undo`. They are kept as changes, so a turn costs only what it changed.

use std::collections::VecDeque;

use mud_core::save::{Changes, Snapshot};

const TURNS: usize = 100;

pub struct History {
    oldest: Snapshot,
    /// Each leads to the moment before a command.
    turns: VecDeque<Changes>,
    /// Leads from the last of those to now.
    since: Option<Changes>,
}

impl History {
    pub fn new(start: Snapshot) -> Self {
        Self { oldest: start, turns: VecDeque::new(), since: None }
    }

    pub fn add(&mut self, changes: Option<Changes>) {
        match (&mut self.since, changes) {
            (Some(since), Some(changes)) => since.append(changes),
            (None, changes) => self.since = changes,
            (_, None) => {}
        }
    }

    /// Marks the moment that the added changes have reached as one to come back to.
    pub fn checkpoint(&mut self) {
        self.turns.extend(self.since.take());
        while self.turns.len() > TURNS {
            self.turns.pop_front().into_iter().for_each(|turn| self.oldest.apply(turn));
        }
    }

    pub fn undo(&mut self) -> Option<Snapshot> {
        self.turns.back()?;
        let mut moment = self.oldest.clone();
        self.turns.iter().for_each(|turn| moment.apply(turn.clone()));
        self.since = self.turns.pop_back();
        Some(moment)
    }
}
