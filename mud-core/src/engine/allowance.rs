//! Bounds what those with no account add to the world. They cost nothing to come by, and what they make outlasts them.

use serde::{Deserialize, Serialize};

use crate::base::{Entity, Note, Outcome, Table, Value};
use crate::game::Game;
use crate::text::Message;
use crate::world::Baseline;

/// The entities that such requests have made, as keys. Some may have been destroyed since.
const MADE: Note<Table> = Note::new("$anonymous");
const COUNT: Note<i64> = Note::new("$anonymous_count");

/// What a request may add to the world, if it is from a guest or from a client that has not logged in. One that would
/// add more is refused. To limit their rate, a host charges them for the world's [`Growth`](crate::internal::Growth).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Allowance {
    /// Whether it may leave more entities than it found.
    pub may_spawn: bool,
    /// Whether it may leave more data than it found.
    pub may_store: bool,
    /// How many of the entities that all such requests have made may exist at once.
    pub entities: Option<u32>,
}

impl Default for Allowance {
    fn default() -> Self {
        Self { may_spawn: true, may_store: true, entities: Some(10_000) }
    }
}

impl Allowance {
    /// Refuses what has been done since the baseline, if that is too much.
    pub(super) fn check(self, game: &mut Game, baseline: Baseline) -> Outcome {
        let (growth, made) = baseline.growth(game);
        if growth.entities > 0 && !self.may_spawn || growth.bytes > 0 && !self.may_store {
            return game.refuse(Message::key("request.too_much"));
        }
        if let Some(most) = self.entities.filter(|_| !made.is_empty()) {
            count(game, &made, most.into())?;
        }
        Ok(())
    }
}

fn count(game: &mut Game, made: &[Entity], most: i64) -> Outcome {
    let mut count = game.note(Entity::WORLD, COUNT).unwrap_or(0) + made.len() as i64;
    if count > most {
        let listed = game.note_entries(Entity::WORLD, MADE);
        let gone: Vec<_> =
            listed.filter_map(|(key, _)| key.as_entity()).filter(|&old| !game.exists(old)).collect();
        count -= gone.len() as i64;
        if count > most {
            return game.refuse(Message::key("request.full"));
        }
        gone.into_iter().try_for_each(|old| game.set_note_entry(Entity::WORLD, MADE, old, Value::Nil))?;
    }
    made.iter().try_for_each(|&new| game.set_note_entry(Entity::WORLD, MADE, new, true))?;
    Ok(game.set_note(Entity::WORLD, COUNT, count)?)
}
