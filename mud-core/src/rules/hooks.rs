//! When hooks run.

use strum::{EnumString, IntoStaticStr, VariantNames};

use super::{CommandId, CommandRegistry};
use crate::base::{Function, Str, did_you_mean};

/// A hook's place in an action.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// May refuse or prepare.
    Before,
    /// Replaces the effect.
    Instead,
    /// Follows the effect.
    After,
    /// Runs on the others in the room, each in a savepoint of its own.
    Witness,
}

impl Phase {
    /// In the order that they run.
    pub const ALL: [Self; 4] = [Self::Before, Self::Instead, Self::After, Self::Witness];

    /// The field that holds such hooks.
    pub fn word(self) -> &'static str {
        ["before", "instead", "after", "witness"][self as usize]
    }
}

/// Something that happens to the world as a whole.
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString, IntoStaticStr, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Event {
    /// The world was made. This happens once in the life of a save.
    Start,
    /// A player has come into the game.
    Login,
    /// A player is about to leave it.
    Logout,
    /// A player's client has sent data. The handler also gets the package's name and its value.
    Data,
    /// A player whose story had ended has begun again.
    Restart,
    /// A saved or running game has been given an edited world.
    Edit,
    /// A connection that sent requests has gone. The handler gets its [number](crate::requests::Client).
    Close,
    /// A player's connection has dropped, and their body stays in the game for a while.
    LinkLost,
    /// A player has typed a command that was understood and has hooks, and it has been done, stopped or refused.
    Turn,
    /// A player has typed a line, which has not been parsed yet. The handler also gets its text. It returns true to take
    /// the line, text to be read in its place, or nil to pass it on.
    Line,
    /// Likewise for a command that was not understood. After its text comes what was wrong: `"verb"`, `"noun"` or
    /// `"usage"`.
    Unknown,
}

impl Event {
    /// What scripts call each. [`str::parse`] reads one.
    pub const NAMES: &[&str] = Self::VARIANTS;
}

/// Something that happens to one entity.
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum EntityEvent {
    Spawn,
    Enter,
    Leave,
    Destroy,
}

/// Stands for every action, in a hook for `"*"`.
pub(crate) const ANY: CommandId = CommandId::MAX;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Trigger {
    /// Without a slot, the entity fills the first or is the room.
    Action(Phase, CommandId, Option<Str>),
    On(EntityEvent),
}

pub(crate) struct Hook {
    pub trigger: Trigger,
    pub function: Function,
}

impl Trigger {
    /// As an author writes it: `before.take`, `on.enter`.
    pub fn label(&self, commands: &CommandRegistry) -> String {
        match self {
            Self::On(event) => format!("on.{}", EntityEvent::VARIANTS[*event as usize]),
            Self::Action(phase, command, slot) => {
                let action = commands.verbs.get(*command).map_or("*", |verb| &verb.name);
                [phase.word(), action].into_iter().chain(slot.as_deref()).collect::<Vec<_>>().join(".")
            }
        }
    }

    /// Reads a key of `on`.
    pub fn on(key: &str) -> Result<Self, String> {
        key.parse().map(Self::On).map_err(|_| {
            let hint = did_you_mean(key, EntityEvent::VARIANTS.iter().copied());
            format!("`on` takes spawn, enter, leave and destroy, not \"{key}\"{hint}")
        })
    }

    /// Reads `action` or `action.slot`, and records that the action has such a hook.
    pub fn action(phase: Phase, key: &str, commands: &mut CommandRegistry) -> Result<Self, String> {
        let (action, slot) = key.split_once('.').map_or((key, None), |(action, slot)| (action, Some(slot)));
        if action == "*" && slot.is_none_or(|slot| slot == "actor" && phase != Phase::Witness) {
            if !std::mem::replace(&mut commands.all_hooked[phase as usize], true) {
                commands
                    .verbs
                    .iter_mut()
                    .filter(|verb| !verb.is_a_display())
                    .for_each(|verb| verb.hooked[phase as usize] = true);
            }
            return Ok(Self::Action(phase, ANY, slot.map(Str::from)));
        }
        let id = commands.lookup(action)?;
        let verb = &mut commands.verbs[id];
        if let Some(slot) = slot {
            if phase == Phase::Witness {
                return Err(format!("a witness fills no slot; write \"{action}\""));
            }
            let known: Vec<_> = verb.slots.iter().map(|slot| slot.name.as_str()).chain(["actor"]).collect();
            if !verb.patterns.is_empty() && !known.contains(&slot) {
                let (list, hint) = (known.join(", "), did_you_mean(slot, known));
                return Err(format!("\"{action}\" has no slot \"{slot}\", only {list}{hint}"));
            }
        }
        verb.hooked[phase as usize] = true;
        Ok(Self::Action(phase, id, slot.map(Str::from)))
    }
}
