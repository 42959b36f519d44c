//! What has happened, as data for a host's graphics and sound. An event waits in the journal, so one that is rolled
//! back is never seen.

use super::World;
use super::journal::Undo;
use crate::base::{Action, Entity, Str};

/// Something that a committed transaction did. See [`Engine::keep_events`](crate::Engine::keep_events).
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum WorldEvent {
    /// An entity was made. If it is in something, a move follows.
    Spawned(Entity),
    /// An entity went from one holder to another.
    Moved {
        /// What moved.
        entity: Entity,
        /// `None` for something new, or a player who has come into the game.
        from: Option<Entity>,
        /// `None` for a player who has left it.
        to: Option<Entity>,
    },
    /// A property or a cell's `tile` was given another value, or a component was set or lent out to be changed.
    Changed {
        /// Whose it is. For Lua's `state`, it is [`Entity::WORLD`].
        entity: Entity,
        /// Its name.
        property: Str,
    },
    /// An entity was destroyed.
    Destroyed(Entity),
    /// Someone said something.
    Spoke {
        /// Who.
        speaker: Entity,
        /// The action: `say`, `shout`, `tell` and so on.
        manner: Str,
        /// Whom they addressed, if anyone.
        to: Option<Entity>,
        /// The words, as they should be shown.
        text: String,
    },
    /// An action was carried out to its end. It follows the events that it caused.
    Acted(Action),
    /// The rules were reloaded or the game rewound, so anything may differ.
    Reloaded,
}

impl World {
    #[inline]
    pub(crate) fn announce(&mut self, event: impl FnOnce(&Self) -> WorldEvent) {
        if self.events.is_some() {
            self.journal.undo.push(Undo::Announced(Box::new(event(self))));
        }
    }

    #[inline]
    pub(super) fn announce_change(&mut self, entity: Entity, property: &str) {
        if self.events.is_some() && !property.starts_with('$') {
            self.announce(|_| WorldEvent::Changed { entity, property: property.into() });
        }
    }
}
