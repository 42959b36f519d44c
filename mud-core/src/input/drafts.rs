//! Text of many lines, which reaches a method as it was typed or pasted.

use crate::text::{fold, style, verbatim_lines};
use crate::{Engine, Entity, Fault, Game, Key, Message, Table, Value, World};

/// The longest text that a player may write, in bytes.
pub const MAX_DRAFT: usize = 64 << 10;

/// A table of the `asker`, its `method`, and the `lines` and `bytes` so far. One that cannot be kept has no `lines`,
/// and still takes all up to its end, or the rest of a paste would run as commands.
const DRAFT: &str = "$draft";

impl World {
    /// Whether the player's lines are going into a draft, and not to the parser.
    #[inline]
    pub fn is_drafting(&self, player: Entity) -> bool {
        !self.note(player, DRAFT).is_nil()
    }

    /// Whether their draft is one that can still be kept.
    pub fn has_sound_draft(&self, player: Entity) -> bool {
        self.note(player, DRAFT).at(&["lines".into()]).is_true()
    }

    /// Whether this line would end a draft, or give it up.
    pub fn ends_draft(&self, line: &str) -> bool {
        self.is_one_of("draft.end_words", line) || self.is_one_of("draft.cancel_words", line)
    }

    fn is_one_of(&self, key: &str, line: &str) -> bool {
        self.rules.message(key).split('|').any(|word| word == fold(line))
    }
}

impl Engine {
    /// Notes that a line from the player could not be read. A draft that lacks a line is not kept.
    pub fn lose_line(&mut self, player: Entity) {
        if self.game.is_drafting(player) {
            let _ = self.transact(|game| Ok(game.spoil_draft(player)?));
        }
    }
}

impl Game {
    /// Collects the player's lines up to one that is only a dot. Then the asker's `method` gets the player and the
    /// text, or nil if they gave up or it could not be kept.
    pub fn ask_lines(&mut self, asker: Entity, player: Entity, method: &str) -> Result<(), Fault> {
        self.check_method(asker, method)?;
        if !self.is_playing(player) {
            return Ok(());
        }
        let draft = [
            ("asker", asker.into()),
            ("method", method.into()),
            ("lines", Table::new().into()),
            ("bytes", Value::Int(0)),
        ];
        self.set_note(player, DRAFT, Table::from_iter(draft))?;
        self.tell(player, Message::key("draft.begin").style(style::HINT))
    }

    /// Forgets the player's draft, so that one who comes back does not find their commands going into it.
    pub fn drop_draft(&mut self, player: Entity) -> Result<(), Fault> {
        self.set_note(player, DRAFT, Value::Nil)
    }

    pub(crate) fn take_draft_line(&mut self, player: Entity, line: &str) {
        if self.ends_draft(line) {
            return self.end_draft(player, self.is_one_of("draft.end_words", line));
        }
        let line = verbatim_lines(
            line.strip_prefix('\\')
                .filter(|rest| self.ends_draft(rest.trim_start_matches('\\')))
                .unwrap_or(line),
        );
        let _ = self.transaction(Some(player), |game| {
            let draft = game.note(player, DRAFT);
            let Some(count) = draft.at(&["lines".into()]).as_table().map(Table::len) else { return Ok(()) };
            let bytes = draft.at(&["bytes".into()]).as_int().unwrap_or(0) + line.len() as i64 + 1;
            if bytes > MAX_DRAFT as i64 {
                return Ok(game.spoil_draft(player)?);
            }
            game.set_note_at(player, DRAFT, &["bytes".into()], bytes)?;
            Ok(game.set_note_at(player, DRAFT, &["lines".into(), Key::Int(count as i64 + 1)], line)?)
        });
    }

    fn spoil_draft(&mut self, player: Entity) -> Result<(), Fault> {
        self.set_note_at(player, DRAFT, &["lines".into()], Value::Nil)
    }

    fn end_draft(&mut self, player: Entity, is_wanted: bool) {
        let draft = self.note(player, DRAFT).as_table().cloned().unwrap_or_default();
        let lines = draft.field("lines").as_table().filter(|_| is_wanted);
        let text = lines.map(|lines| {
            lines.values().filter_map(Value::as_str).flat_map(|line| [line, "\n"]).collect::<String>()
        });
        // As with a question, the draft is over even if its method refuses.
        let _ = self.transaction(Some(player), |game| {
            game.drop_draft(player)?;
            let key = if is_wanted { "draft.spoilt" } else { "draft.cancelled" };
            let why = Message::key(key).with("text", MAX_DRAFT).style(style::REFUSAL);
            if text.is_none() {
                game.tell(player, why)?;
            }
            Ok(())
        });
        let asker = draft.field("asker").as_entity().filter(|&asker| self.exists(asker));
        if let Some((asker, method)) = asker.zip(draft.field("method").as_str()) {
            self.stats.last = method.into();
            let _ = self
                .counted(player, |game| game.call(asker, method, &[player.into(), text.into()]).map(drop));
        }
    }
}
