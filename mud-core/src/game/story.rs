//! Score and endings. Both are each player's own.

use super::Game;
use crate::base::{Entity, Fault, Halt, Note, Outcome, Table};
use crate::rules::{Event, Flag, Verb};
use crate::text::{Message, style};
use crate::world::{Deed, Mark};

const ENDED: Note<bool> = Note::new(Flag::Ended.name());
/// The player has reached an ending that lets them play on.
const CONCLUDED: Note<bool> = Note::new("$concluded");
const AWARDED: Note<Table> = Note::new("$awarded");

impl Game {
    /// Adds to the player's `score` and tells them. With a `deed`, each player is paid for it only once.
    /// Returns whether they were paid.
    pub fn award(&mut self, player: Entity, points: i64, deed: Option<&str>) -> Result<bool, Fault> {
        if let Some(deed) = deed {
            if self.note_entry(player, AWARDED, deed).is_true() {
                return Ok(false);
            }
            self.budget.store(deed.len())?;
            self.set_note_entry(player, AWARDED, deed, true)?;
        }
        let score = self.get(player, "score").as_int().unwrap_or(0);
        self.set(player, "score", score.saturating_add(points))?;
        let key = if points < 0 { "score.down" } else { "score.up" };
        self.hint(player, Message::key(key).with("points", points.saturating_abs())).map(|()| true)
    }

    /// Ends the player's story with these words. Until they restart, only commands without hooks work.
    pub fn end_story(&mut self, player: Entity, words: &str) -> Outcome {
        if !self.is_playing(player) {
            return Ok(());
        }
        self.show_ending(player, words, "ending.over")?;
        self.drop_questions(player, |question| question.asker != player)?;
        Ok(self.set_note(player, ENDED, true)?)
    }

    /// Gives a player an ending with these words, after which they may either play on or restart.
    pub fn conclude_story(&mut self, player: Entity, words: &str) -> Outcome {
        if !self.is_playing(player) {
            return Ok(());
        }
        self.show_ending(player, words, "ending.play_on")?;
        Ok(self.set_note(player, CONCLUDED, true)?)
    }

    /// Whether the player has reached an ending of either sort, and so may restart.
    pub fn has_reached_an_ending(&self, player: Entity) -> bool {
        self.has(player, Flag::Ended) || self.has_note(player, CONCLUDED)
    }

    fn show_ending(&mut self, player: Entity, words: &str, what_next: &str) -> Outcome {
        self.probe.iter_mut().for_each(|probe| probe.ending = Some(words.into()));
        self.tell(player, Message::key("ending.banner").with("text", words).style(style::TITLE))?;
        if !self.get(player, "score").is_nil() || !self.get(player, "max_score").is_nil() {
            self.show_command(player, "score")?;
        }
        Ok(self.hint(player, Message::key(what_next))?)
    }

    /// For an action of a player whose story is over. A refusal in the very command that ended it would undo the ending,
    /// so there the action is stopped. One that cannot be typed still goes ahead there, as the paying of a reward does, and so does a last `look`.
    #[cold]
    pub(super) fn refuse_after_ending(&mut self, verb: &Verb, player: Entity) -> Outcome {
        let is_ending =
            |deed| matches!(deed, Deed::Set { entity, name, .. } if entity == player && name == ENDED.name());
        let has_just_ended = self.deeds_since(Mark::default()).any(is_ending);
        match has_just_ended {
            true if verb.patterns.is_empty() || verb.name == "look" => Ok(()),
            true => Err(Halt::Stopped),
            false if self.reader.is_none_or(|reader| reader == player) => {
                self.refuse(Message::key("ending.over"))
            }
            false => self.refuse(Message::key("ending.theirs").with("actor", player)),
        }
    }

    /// Has a player begin again: they leave their belongings, lose their score, and go to the start.
    pub fn restart(&mut self, player: Entity) -> Outcome {
        self.shed_belongings(player, true)?;
        let score = self.node(player).map(|node| self.rules.default_of(node.def, "score").clone());
        self.set(player, "score", score)?;
        self.set_note(player, AWARDED, None)?;
        self.set_note(player, ENDED, None)?;
        self.set_note(player, CONCLUDED, None)?;
        self.move_and(player, self.start(), |game| {
            game.raise(Event::Restart, player, &[]);
            game.show_first_room(player)
        })
    }
}
