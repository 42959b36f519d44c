//! What the engine knows of a player beside their properties. Scripts cannot change any of it.

use serde::{Deserialize, Serialize};

use super::{Entity, Flag, World};
use crate::text::Colours;
use crate::{Fault, Message};

const ROLE: &str = "$role";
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
