//! What someone sets out to do.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::entity::Entity;
use super::value::{NIL, Str, Value};

/// A command's name, who does it, and what fills its slots.
///
/// ```
/// # use mud_core::{Action, Entity};
/// # let (maren, key, player) = (Entity::WORLD, Entity::WORLD, Entity::WORLD);
/// let give = Action::new(maren, "give").with("item", key).with("to", player);
/// ```
///
/// Through serde it is `{"name": "give", "actor": 7, "slots": {"item": {"Entity": 4}, "to": {"Entity": 2}}}`.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(from = "Written", into = "Written")]
pub struct Action {
    pub(crate) name: Str,
    pub(crate) actor: Entity,
    /// With no more than two inline, an action is small enough to move without a call.
    slots: SmallVec<[(Str, Value); 2]>,
    /// Its command's position in the rules, which the pipeline sets.
    pub(crate) command: usize,
    /// How many `instead` hooks have had their turn, while one is running.
    pub(crate) instead: Option<u16>,
    /// It is what its actor has just typed.
    pub(crate) is_typed: bool,
    /// Its direction is a hidden exit, which the pipeline finds out.
    pub(crate) is_secret: bool,
    /// It is the obvious step before another.
    pub(crate) is_step: bool,
    /// The candidates that it names have been found among its command's, and no slot has changed since.
    pub(crate) is_on_offer: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Action")]
struct Written {
    name: Str,
    actor: Entity,
    #[serde(default)]
    slots: BTreeMap<Str, Value>,
}

impl From<Action> for Written {
    fn from(Action { name, actor, slots, .. }: Action) -> Self {
        Self { name, actor, slots: slots.into_iter().collect() }
    }
}

impl From<Written> for Action {
    fn from(Written { name, actor, slots }: Written) -> Self {
        slots.into_iter().fold(Self::named(actor, name), |action, (slot, value)| action.with(&slot, value))
    }
}

/// The order in which the slots were filled does not matter.
impl PartialEq for Action {
    fn eq(&self, other: &Self) -> bool {
        (self.actor, &self.name, self.slots.len()) == (other.actor, &other.name, other.slots.len())
            && self.slots().all(|(slot, value)| other.slot(slot) == value)
    }
}

impl Action {
    /// An action with no slot filled.
    pub fn new(actor: Entity, name: &str) -> Self {
        Self::named(actor, name.into())
    }

    #[inline]
    pub(crate) fn named(actor: Entity, name: Str) -> Self {
        Self {
            name,
            actor,
            slots: SmallVec::new(),
            command: 0,
            instead: None,
            is_typed: false,
            is_secret: false,
            is_step: false,
            is_on_offer: false,
        }
    }

    /// Fills a slot that is known to be empty.
    #[inline]
    pub(crate) fn fill(&mut self, slot: Str, value: Value) {
        self.slots.push((slot, value));
    }

    /// Fills a slot.
    pub fn with(mut self, slot: &str, value: impl Into<Value>) -> Self {
        self.set(slot, value);
        self
    }

    /// Fills a slot; nil empties it.
    pub fn set(&mut self, slot: &str, value: impl Into<Value>) {
        self.is_on_offer = false;
        self.slots.retain(|(name, _)| name != slot);
        self.slots
            .extend(Some((slot.into(), value.into())).filter(|(_, value): &(Str, Value)| !value.is_nil()));
    }

    /// The command's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Who is doing it.
    pub fn actor(&self) -> Entity {
        self.actor
    }

    /// What fills a slot, or nil.
    #[inline]
    pub fn slot(&self, slot: &str) -> &Value {
        self.slots().find(|&(name, _)| name == slot).map_or(&NIL, |(_, value)| value)
    }

    /// Every slot that is filled.
    #[inline]
    pub fn slots(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.slots.iter().map(|(name, value)| (name.as_str(), value))
    }
}
