//! What people are trusted with.

use serde::{Deserialize, Serialize};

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
