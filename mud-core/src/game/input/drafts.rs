//! Text of many lines, which reaches a method as it was typed or pasted.

use crate::base::{Entity, Fault, Key, MAX_DRAFT, Note, Outcome, Table, Value, fold, verbatim_lines};
use crate::game::Game;
use crate::text::{Message, style};
use crate::world::World;

/// A table of the `asker`, its `method`, and the `lines` and `bytes` so far. One that cannot be kept has no `lines`,
/// and still takes all up to its end, or the rest of a paste would run as commands.
const DRAFT: Note<Table> = Note::new("$draft");

/// Whether the player's lines are going into a draft, and not to the parser.
#[inline]
pub fn is_drafting(world: &World, player: Entity) -> bool {
    world.has_note(player, DRAFT)
}

/// Whether their draft is one that can still be kept.
pub fn has_sound_draft(world: &World, player: Entity) -> bool {
    world.note_entry(player, DRAFT, "lines").is_true()
}

/// Whether this line would end a draft, or give it up.
pub fn ends_draft(world: &World, line: &str) -> bool {
    is_one_of(world, "draft.end_words", line) || is_one_of(world, "draft.cancel_words", line)
}

pub(crate) fn draft(world: &World, player: Entity) -> Option<&Table> {
    world.note(player, DRAFT)
}

/// Who asked for the player's draft, and the method that is to get it.
pub(crate) fn awaiting_draft(world: &World, player: Entity) -> Option<(Entity, &str)> {
    draft(world, player).and_then(awaiting)
}

fn is_one_of(world: &World, key: &str, line: &str) -> bool {
    world.rules.message(key).split('|').any(|word| word == fold(line))
}

fn awaiting(draft: &Table) -> Option<(Entity, &str)> {
    draft.field("asker").as_entity().zip(draft.field("method").as_str())
}

impl Game {
    /// Collects the player's lines up to one that is only a dot. Then the asker's `method` gets the player and the
    /// text, or nil if they gave up or it could not be kept.
    pub fn ask_lines(&mut self, asker: Entity, player: Entity, method: &str) -> Result<(), Fault> {
        self.check_method(asker, method)?;
        if !self.is_playing(player) {
            return Ok(());
        }
        let mut draft = Table::from_iter([("asker", Value::from(asker)), ("method", method.into())]);
        draft.insert("lines", Table::new());
        draft.insert("bytes", 0);
        self.set_note(player, DRAFT, draft)?;
        self.hint(player, Message::key("draft.begin"))
    }

    /// Tells a player who has come back where they are in their draft, if they have one. Connecting does this itself.
    pub fn resume_draft(&mut self, player: Entity) -> Outcome {
        let Some(draft) = draft(self, player).cloned() else { return Ok(()) };
        let Some(lines) = draft.field("lines").as_table() else {
            // It was open only to take the rest of a paste, which is over.
            self.set_note(player, DRAFT, None)?;
            self.tell(player, Message::key("draft.spoilt").with("text", MAX_DRAFT).style(style::REFUSAL))?;
            if let Some((asker, method)) = awaiting(&draft)
                && self.has_method(asker, method)
            {
                self.isolate(|game| game.call_for_effect(asker, method, &[player.into(), Value::Nil]));
            }
            return Ok(());
        };
        self.hint(player, Message::key("draft.resumed").with("number", lines.len() + 1))?;
        let last = lines.values().last().and_then(Value::as_str).unwrap_or_default();
        if !last.trim().is_empty() {
            self.hint(player, Message::key("draft.last_line").with("text", last))?;
        }
        Ok(())
    }

    /// Puts back the lines of a draft that a login has asked for again.
    pub(crate) fn keep_draft(&mut self, player: Entity, earlier: Table) -> Result<(), Fault> {
        let is_asked_again = |draft: &Table| *draft != earlier && awaiting(draft) == awaiting(&earlier);
        if draft(self, player).is_some_and(is_asked_again) {
            self.set_note(player, DRAFT, earlier)?;
        }
        Ok(())
    }

    pub(crate) fn take_draft_line(&mut self, player: Entity, line: &str) {
        if ends_draft(self, line) {
            return self.end_draft(player, is_one_of(self, "draft.end_words", line));
        }
        let escaped = line.strip_prefix('\\').filter(|rest| ends_draft(self, rest.trim_start_matches('\\')));
        let line = verbatim_lines(escaped.unwrap_or(line));
        let _ = self.transaction(Some(player), |game| {
            let entry = |name| game.note_entry(player, DRAFT, name);
            let Some(count) = entry("lines").as_table().map(Table::len) else { return Ok(()) };
            let bytes = entry("bytes").as_int().unwrap_or(0) + line.len() as i64 + 1;
            if bytes > MAX_DRAFT as i64 {
                return Ok(game.spoil_draft(player)?);
            }
            game.set_note_at(player, DRAFT, &["bytes".into()], bytes)?;
            Ok(game.set_note_at(player, DRAFT, &["lines".into(), Key::Int(count as i64 + 1)], line)?)
        });
    }

    /// A draft that lacks a line is not kept.
    pub(crate) fn lose_line(&mut self, player: Entity) {
        if is_drafting(self, player) {
            let _ = self.transaction(None, |game| Ok(game.spoil_draft(player)?));
        }
    }

    fn spoil_draft(&mut self, player: Entity) -> Result<(), Fault> {
        self.set_note_at(player, DRAFT, &["lines".into()], Value::Nil)
    }

    fn end_draft(&mut self, player: Entity, is_wanted: bool) {
        let draft = draft(self, player).cloned().unwrap_or_default();
        let lines = draft.field("lines").as_table().filter(|_| is_wanted);
        let text = lines.map(|lines| {
            lines.values().filter_map(Value::as_str).flat_map(|line| [line, "\n"]).collect::<String>()
        });
        let taker = awaiting(&draft).filter(|&(asker, method)| self.has_method(asker, method));
        // As with a question, the draft is over even if its method refuses.
        let _ = self.transaction(Some(player), |game| {
            game.set_note(player, DRAFT, None)?;
            let key = if is_wanted { "draft.spoilt" } else { "draft.cancelled" };
            let why = Message::key(key).with("text", MAX_DRAFT).style(style::REFUSAL);
            let notice = match text.as_deref().map(str::trim_end) {
                None => why,
                Some(text) if taker.is_none() => Message::key("draft.unwanted").with("text", text),
                Some(_) => return Ok(()),
            };
            Ok(game.tell(player, notice)?)
        });
        if let Some((asker, method)) = taker {
            self.stats.last = method.into();
            let args: [Value; 2] = [player.into(), text.into()];
            let words = args[1].as_str().unwrap_or_default();
            let _ = self.counted(player, |game| {
                game.with_words(player, words, |game| game.call_for_effect(asker, method, &args))
            });
        }
        self.settle_questions_after(player, None);
    }
}
