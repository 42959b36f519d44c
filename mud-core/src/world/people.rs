//! What the engine knows of a player beside their properties. Scripts cannot change any of it.

use serde::{Deserialize, Serialize};

use super::{Entity, Flag, World};
use crate::text::Colours;
use crate::{Fault, Message, Table};

const ROLE: &str = "$role";
const MUTED: &str = "$muted";
const IGNORING: &str = Flag::Ignoring.name();
const COLOURS: &str = "$colours";
const WIDTH: &str = "$width";
const LINES_ONLY: &str = "$lines_only";

/// What someone is trusted with. Each includes those before it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// Everyone.
    #[default]
    Player,
    /// Also reads the details of faults in their own commands.
    Builder,
    /// Runs the game.
    Admin,
}

impl Role {
    /// In order.
    pub const ALL: [Self; 3] = [Self::Player, Self::Builder, Self::Admin];

    /// Its name in worlds and commands.
    pub fn word(self) -> &'static str {
        ["player", "builder", "admin"][self as usize]
    }

    /// The role of this name.
    pub fn named(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|role| role.word() == word)
    }
}

/// How a player has asked for text to be shown. `None` leaves it to what the host knows of their terminal.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Preferences {
    /// The engine then gives them no styles or art; a host should not wrap their lines.
    pub screen_reader: bool,
    /// How many colours.
    pub colours: Option<Colours>,
    /// Where to wrap; 0 is nowhere.
    pub width: Option<u16>,
    /// They type lines even where the game asks for single keys.
    pub lines_only: bool,
}

impl World {
    /// The entity's role.
    pub fn role(&self, entity: Entity) -> Role {
        self.note(entity, ROLE).as_str().and_then(Role::named).unwrap_or_default()
    }

    /// Grants or takes away a role.
    pub fn set_role(&mut self, player: Entity, role: Role) -> Result<(), Fault> {
        self.set_note(player, ROLE, (role != Role::Player).then(|| role.word()))
    }

    /// Whether the player may not speak.
    pub fn is_muted(&self, player: Entity) -> bool {
        self.note(player, MUTED).is_true()
    }

    /// Stops a player speaking, or lets them again.
    pub fn set_muted(&mut self, player: Entity, muted: bool) -> Result<(), Fault> {
        self.set_note(player, MUTED, muted.then_some(true))
    }

    /// Whether the reader does not want to hear from the speaker.
    #[inline(always)]
    pub fn ignores(&self, reader: Entity, speaker: Entity) -> bool {
        self.node(reader).is_some_and(|node| node.has(Flag::Ignoring))
            && self.note(reader, IGNORING).at(&[speaker.into()]).is_true()
    }

    /// Those whom the reader ignores, oldest first.
    pub fn ignored(&self, reader: Entity) -> impl Iterator<Item = Entity> {
        let all = self.note(reader, IGNORING).as_table().into_iter().flat_map(Table::iter);
        all.filter_map(|(key, _)| key.as_entity()).filter(|&other| self.exists(other))
    }

    /// Has the reader ignore the speaker, or hear them again.
    pub fn set_ignoring(&mut self, reader: Entity, speaker: Entity, ignoring: bool) -> Result<(), Fault> {
        let others =
            self.ignored(reader).filter(|&other| other != speaker).chain(ignoring.then_some(speaker));
        let table: Table = others.map(|other| (other, true)).collect();
        self.set_note(reader, IGNORING, Some(table).filter(|table| !table.is_empty()))
    }

    /// How the player wants text shown.
    pub fn preferences(&self, player: Entity) -> Preferences {
        let number = |name| self.note(player, name).as_int();
        Preferences {
            screen_reader: self.has(player, Flag::ScreenReader),
            colours: number(COLOURS).and_then(|index| Colours::ALL.get(index as usize).copied()),
            width: number(WIDTH).map(|width| width as u16),
            lines_only: self.note(player, LINES_ONLY).is_true(),
        }
    }

    /// Changes how the player wants text shown.
    pub fn set_preferences(&mut self, player: Entity, preferences: Preferences) -> Result<(), Fault> {
        self.set_note(player, Flag::ScreenReader.name(), preferences.screen_reader.then_some(true))?;
        self.set_note(player, COLOURS, preferences.colours.map(|colours| colours as i32))?;
        self.set_note(player, LINES_ONLY, preferences.lines_only.then_some(true))?;
        self.set_note(player, WIDTH, preferences.width.map(i32::from))
    }

    /// The player's `prompt` property, filled in, if the world has given them one. It runs no script.
    #[inline]
    pub fn prompt(&self, player: Entity) -> Option<String> {
        let template = self
            .node(player)
            .filter(|node| node.has(Flag::Prompt))
            .and_then(|node| self.prop_of(node, "prompt").as_str())?;
        let message = Message::new(template).with("actor", player).with("self", player);
        Some(self.words(message).unwrap_or_else(|fault| format!("({fault}) ")))
    }
}
