//! What has come of each move, and so how much it is worth trying again.

use foldhash::HashMap;

use super::Tried;
use super::moves::{Move, Purpose};

/// A sort of move that gains this seldom begins to be neglected, and one that gains this often is expected to.
const POOR: f32 = 0.03;
const RICH: f32 = 0.1;
/// Even the poorest gets this share of its tries.
const LEAST: f32 = 0.05;

#[derive(Default, Clone, Copy)]
struct Record {
    tries: u32,
    gains: u32,
    /// It has not always been refused.
    has_worked: bool,
}

/// For all games, by moves' keys and by their sorts.
#[derive(Default)]
pub(super) struct Records(HashMap<u64, Record>);

/// How things stand with a move in one game.
pub(super) struct Occasion {
    /// How often it has been tried and taken back.
    pub wasted: u32,
    /// The last step brought it up.
    pub is_fresh: bool,
    /// The way on is barred.
    pub is_stuck: bool,
}

impl Records {
    pub fn add(&mut self, chosen: &Move, Tried { effect, news, .. }: &Tried) {
        for key in [chosen.key, chosen.sort] {
            let record = self.0.entry(key).or_default();
            record.tries += 1;
            record.gains += u32::from(!news.gains.is_empty() && effect.step.to == effect.step.from);
            record.has_worked |= !effect.is_refused;
        }
    }

    /// Whether one more step in the same room may be all that it needs, as with the next note of a tune.
    pub fn is_worth_retrying(&self, chosen: &Move) -> bool {
        match chosen.purpose {
            Purpose::Answer | Purpose::Waiting { .. } => true,
            Purpose::Aimed => self.is_expected_to_gain(chosen),
            Purpose::MakingRoom | Purpose::Other(_) => false,
        }
    }

    /// The chance that a move should be tried now, and how soon.
    pub fn rate(&self, chosen: &Move, Occasion { wasted, is_fresh, is_stuck }: Occasion) -> (f32, f32) {
        let (Record { tries, gains, has_worked }, sort) = (self.of(chosen.key), self.of(chosen.sort));
        let share = ((1 + sort.gains) as f32 / (1 + sort.tries) as f32 / POOR).clamp(LEAST, 1.0);
        let fading = |count: u32| 1.0 / (1 + count) as f32;
        match chosen.purpose {
            Purpose::Answer => (1.0, 3.0 + 2.0 * fading(tries)),
            Purpose::MakingRoom => (fading(tries), 0.0),
            Purpose::Waiting { .. } if is_fresh => {
                (if gains > 0 { fading(wasted).sqrt() } else { fading(tries) }, 1.0)
            }
            Purpose::Waiting { .. } => (fading(tries).powi(3), 0.0),
            Purpose::Aimed if self.is_expected_to_gain(chosen) => (fading(wasted / 8), 2.0),
            Purpose::Aimed if tries == 0 => (1.0, 1.0 + share),
            Purpose::Aimed if is_stuck => (fading(wasted), 1.0 + share),
            Purpose::Aimed => (fading(wasted) * fading(tries).max(0.2) * share, 1.0 + share),
            Purpose::Other(_) if gains > 0 && chosen.verb.is_some() => (fading(wasted).powi(2), 2.0),
            // Its like has gained, and may have used up what this needs, as one ware does the money for another.
            Purpose::Other(1.0..) if !has_worked && sort.gains > 0 => (fading(wasted).powi(2), 2.0),
            // What has only been refused may be waiting for something, and most of all where the way is barred.
            Purpose::Other(promise) if !has_worked && is_stuck => {
                (promise * fading(wasted) * share.sqrt(), promise * share)
            }
            Purpose::Other(promise @ 1.0..) if !has_worked => (fading(tries) * share, promise * share),
            Purpose::Other(promise) => {
                (fading(tries).powi(3) * (2.0 * promise).min(1.0) * share, promise * share)
            }
        }
    }

    pub fn has_gained(&self, chosen: &Move) -> bool {
        self.of(chosen.key).gains > 0
    }

    fn is_expected_to_gain(&self, chosen: &Move) -> bool {
        let (record, sort) = (self.of(chosen.key), self.of(chosen.sort));
        record.gains > 0
            || record.has_worked && (record.tries < 3 || sort.gains as f32 > RICH * sort.tries as f32)
    }

    fn of(&self, key: u64) -> Record {
        self.0.get(&key).copied().unwrap_or_default()
    }
}
