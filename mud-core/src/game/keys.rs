//! Games played by single keys. A key only types a command, so any client can play, and recordings hold lines.

use super::outbox::Item;
use super::{Game, is_drafting};
use crate::base::{Entity, Fault, Note, Str, Table, did_you_mean, printable};
use crate::rules::Flag;
use crate::text::Message;
use crate::world::World;

const KEYS: Note<Table> = Note::new("$keys");
/// The keys that are not a character.
const NAMED: [&str; 6] = ["up", "down", "left", "right", "space", "tab"];

/// The keys that the player's client should send at once, each with the line that it types. There are none
/// for a player who has asked for lines only, or is writing a draft.
#[inline]
pub fn keys(world: &World, player: Entity) -> Option<impl Iterator<Item = (&str, &str)>> {
    let keys = world.note(player, KEYS)?;
    let is_wanted = !world.has(player, Flag::ScreenReader)
        && !world.preferences(player).lines_only
        && !is_drafting(world, player);
    is_wanted.then(|| keys.iter().filter_map(|(key, line)| key.as_str().zip(line.as_str())))
}

/// The line that a key types. Letters are the same in either case.
pub fn key_line<'a>(world: &'a World, player: Entity, key: &str) -> Option<&'a str> {
    keys(world, player)?.find(|(known, _)| known.eq_ignore_ascii_case(key)).map(|(_, line)| line)
}

impl Game {
    /// Has the player's client send these keys as they are pressed, each as a line. With none, it goes back to lines,
    /// as it does when they leave. A key is an ASCII character, `up`, `down`, `left`, `right`, `space` or `tab`.
    pub fn set_keys(&mut self, player: Entity, keys: &[(&str, &str)]) -> Result<(), Fault> {
        let is_key = |key: &str| NAMED.contains(&key) || matches!(key.as_bytes(), [b'!'..=b'~']);
        if let Some((key, _)) = keys.iter().find(|(key, _)| !is_key(key)) {
            let (named, hint) = (NAMED.join(", "), did_you_mean(key, NAMED));
            let why =
                format!("\"{key:.20}\" is not a key; there are {named}, and the ASCII characters{hint}");
            return Err(Fault::new(why));
        }
        if !self.is_playing(player) || keys.is_empty() && !self.has_note(player, KEYS) {
            return Ok(());
        }
        let line = |line: &str| printable(line).replace('\n', " ");
        let table: Table =
            keys.iter().map(|(key, typed)| (Str::from(key.to_ascii_lowercase()), line(typed))).collect();
        self.set_note(player, KEYS, Some(table).filter(|table| !table.is_empty()))?;
        self.budget.output(64)?;
        self.outbox.push(Item::Keys(player, !keys.is_empty()));
        Ok(())
    }

    /// Shows a player a picture, which takes the place of the last one while they play by keys.
    pub fn draw<'m>(&mut self, player: Entity, picture: impl Into<Message<'m>>) -> Result<(), Fault> {
        let mark = self.outbox.mark();
        self.deliver_one(player, &picture.into())?;
        self.outbox.make_view(mark);
        Ok(())
    }

    /// Rings the bell of a player's terminal.
    pub fn bell(&mut self, player: Entity) -> Result<(), Fault> {
        self.budget.output(64)?;
        if self.is_playing(player) {
            self.outbox.push(Item::Bell(player));
        }
        Ok(())
    }
}
