//! What the engine knows of a player beside their properties. Scripts cannot change any of it.

use super::World;
use crate::base::{Entity, Fault, Note, Role, Str};
use crate::rules::Flag;
use crate::text::{Colours, Preferences};

/// The name that a player connects under.
pub(crate) const ACCOUNT: Note<Str> = Note::new("$account");
pub(crate) const GUEST: Note<bool> = Note::new("$guest");
const ROLE: Note<Str> = Note::new("$role");
const SCREEN_READER: Note<bool> = Note::new(Flag::ScreenReader.name());
const COLOURS: Note<i64> = Note::new("$colours");
const WIDTH: Note<i64> = Note::new("$width");
const LINES_ONLY: Note<bool> = Note::new("$lines_only");

impl World {
    /// Whether a player is one who is not kept when they leave.
    pub fn is_guest(&self, player: Entity) -> bool {
        self.has_note(player, GUEST)
    }

    /// The entity's role.
    pub fn role(&self, entity: Entity) -> Role {
        self.note(entity, ROLE).and_then(|word| Role::named(word)).unwrap_or_default()
    }

    /// Grants or takes away a role.
    pub fn set_role(&mut self, player: Entity, role: Role) -> Result<(), Fault> {
        self.set_note(player, ROLE, (role != Role::Player).then(|| Str::from(role.word())))
    }

    /// How the player wants text shown.
    pub fn preferences(&self, player: Entity) -> Preferences {
        let number = |name| self.note(player, name);
        Preferences {
            screen_reader: self.has(player, Flag::ScreenReader),
            colours: number(COLOURS).and_then(|index| Colours::ALL.get(index as usize).copied()),
            width: number(WIDTH).map(|width| width as u16),
            lines_only: self.has_note(player, LINES_ONLY),
        }
    }

    /// Changes how the player wants text shown.
    pub fn set_preferences(&mut self, player: Entity, preferences: Preferences) -> Result<(), Fault> {
        self.set_note(player, SCREEN_READER, preferences.screen_reader.then_some(true))?;
        self.set_note(player, COLOURS, preferences.colours.map(|colours| colours as i64))?;
        self.set_note(player, LINES_ONLY, preferences.lines_only.then_some(true))?;
        self.set_note(player, WIDTH, preferences.width.map(i64::from))
    }
}
