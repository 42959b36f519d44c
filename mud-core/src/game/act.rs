//! An action under way.

use std::ops::{Deref, DerefMut};

use smallvec::SmallVec;

use super::Game;
use super::outbox::Item;
use super::pipeline::misfilled;
use crate::base::{Action, Entity, Fault, Halt, Outcome, Str, Value, printable};
use crate::perception::surroundings;
use crate::rules::Allow;
use crate::text::{Message, Source, style};
use crate::world::WorldEvent;

/// An action under way, as a command or hook sees it. It dereferences to the [`Game`].
#[derive(derive_more::Debug)]
#[debug("Act {{ .. }}")]
pub struct Act<'a> {
    game: &'a mut Game,
    action: &'a mut Action,
    this: Option<Entity>,
}

impl<'a> Act<'a> {
    /// For a scripting layer, from the parts of a [`Call`](crate::script::Call).
    pub fn new(game: &'a mut Game, action: &'a mut Action, this: Option<Entity>) -> Self {
        Self { game, action, this }
    }

    /// Who is doing it.
    pub fn actor(&self) -> Entity {
        self.action.actor
    }

    /// The entity that the running hook belongs to; the actor, in a command or a global hook.
    pub fn this(&self) -> Entity {
        self.this.unwrap_or(self.action.actor)
    }

    /// The action, whose slots a `before` hook may change.
    pub fn action(&mut self) -> &mut Action {
        self.action
    }

    /// What fills a slot, or nil.
    pub fn slot(&self, slot: &str) -> &Value {
        self.action.slot(slot)
    }

    /// The word that the command was typed with, folded, such as "toll" for `ring`. `None` if it was not typed.
    pub fn verb(&self) -> Option<Str> {
        self.game.typed_verb(self.action)
    }

    /// The entity in a slot.
    pub fn entity(&self, slot: &str) -> Result<Entity, Fault> {
        self.slot(slot).as_entity().ok_or_else(|| self.unfilled(slot, "an entity"))
    }

    /// The text in a slot.
    pub fn text(&self, slot: &str) -> Result<Str, Fault> {
        let Value::Text(text) = self.slot(slot) else { return Err(self.unfilled(slot, "text")) };
        Ok(text.clone())
    }

    /// The room that the actor is in.
    pub fn here(&self) -> Result<Entity, Fault> {
        self.game.room(self.actor()).ok_or_else(|| Fault::new("the actor is not in the game"))
    }

    /// The players in the actor's room, less those with a closed container in between that is no part of the action.
    #[inline]
    pub fn onlookers(&self) -> Result<SmallVec<[Entity; 8]>, Fault> {
        let (actor, mut players) = (self.actor(), self.listeners(self.here()?));
        let is_named = |place: Option<Entity>| {
            self.action.slots().any(|(_, value)| value.as_entity() == place && place != self.room(actor))
        };
        players.retain(|&mut player| {
            player == actor || self.holder(player) == self.holder(actor) || {
                let (theirs, mine) = (surroundings(self, player), surroundings(self, actor));
                theirs == mine || is_named(theirs) || is_named(mine)
            }
        });
        Ok(players)
    }

    /// Tells the [onlookers](Self::onlookers), each from their own side.
    #[inline]
    pub fn tell<'m>(&mut self, message: impl Into<Message<'m>>) -> Outcome {
        let (message, mut readers) = (message.into(), self.onlookers()?);
        // The actor has just read "(first taking the key)", and needs no "You take the key."
        if self.action.is_step && matches!(message.source, Source::Key(_)) {
            readers.retain(|reader| *reader != self.action.actor);
        }
        self.tell_each(&readers, message)
    }

    /// Tells the actor alone.
    #[inline]
    pub fn reply<'m>(&mut self, message: impl Into<Message<'m>>) -> Outcome {
        let mut message = fill(message.into(), self.action, self.this);
        message.style.get_or_insert(style::PLAIN);
        Ok(self.game.deliver_one(self.action.actor, &message)?)
    }

    /// Tells a player, or everyone in a place.
    #[inline]
    pub fn tell_to<'m>(&mut self, audience: Entity, message: impl Into<Message<'m>>) -> Outcome {
        Ok(self.game.tell(audience, fill(message.into(), self.action, self.this))?)
    }

    /// Tells each of these players.
    #[inline]
    pub fn tell_each<'m>(&mut self, readers: &[Entity], message: impl Into<Message<'m>>) -> Outcome {
        Ok(self.game.deliver_each(readers, &fill(message.into(), self.action, self.this))?)
    }

    /// Tells those of the readers who do not ignore the actor. A muted actor is refused.
    #[inline]
    pub fn speak<'m>(&mut self, readers: &[Entity], message: impl Into<Message<'m>>) -> Outcome {
        let actor = self.actor();
        if self.is_muted(actor) {
            return self.refuse(Message::key("engine.muted"));
        }
        if let Some(text) = self.action.slot("text").as_str() {
            self.game.announce(|_| WorldEvent::Spoke {
                speaker: actor,
                manner: self.action.name.clone(),
                to: self.action.slot("to").as_entity(),
                text: printable(text).into(),
            });
        }
        if !self.has_sanctions() || !readers.iter().any(|&reader| self.ignores(reader, actor)) {
            return self.tell_each(readers, message);
        }
        let mut willing = readers.to_vec();
        willing.retain(|&reader| !self.ignores(reader, actor));
        self.tell_each(&willing, message)
    }

    /// Undoes the action and gives the reason. Return what this returns.
    pub fn refuse<'m, T>(&mut self, reason: impl Into<Message<'m>>) -> Outcome<T> {
        self.game.refuse(fill(reason.into(), self.action, self.this))
    }

    /// Tells the actor, keeps what has been done, and skips the rest of the action. Return what this returns.
    pub fn stop<'m, T>(&mut self, message: impl Into<Message<'m>>) -> Outcome<T> {
        self.reply(message).and(Err(Halt::Stopped))
    }

    /// Refuses the action, unless `allow`, which belongs to `owner`, lets the actor do it.
    pub fn require(&mut self, allow: &Allow, owner: Entity) -> Outcome {
        self.game.permit(allow, Some(owner), self.action)
    }

    /// Refuses the action, unless the actor may use a thing that is in none of its slots, such as a door on the way.
    pub fn require_use(&mut self, thing: Entity) -> Outcome {
        self.game.permit_use(thing, self.action)
    }

    /// Passes the action to the host as an [`Output::HostAction`](crate::Output::HostAction), if it commits.
    pub fn pass_to_host(&mut self) -> Outcome {
        self.game.budget.output(256)?;
        self.game.outbox.push(Item::HostAction(Box::new(self.action.clone())));
        Ok(())
    }

    /// Inside an `instead` hook, does what would have been done without it.
    pub fn default(&mut self) -> Outcome {
        let outside = || Fault::new("`default` only makes sense inside an `instead` hook");
        let next = self.action.instead.ok_or_else(outside)?;
        self.game.carry_out(self.action, next.into())
    }

    fn unfilled(&self, slot: &str, what: &str) -> Fault {
        misfilled(self.action, slot, what)
    }
}

#[inline]
fn fill<'m>(mut message: Message<'m>, action: &'m Action, this: Option<Entity>) -> Message<'m> {
    (message.action, message.this) = (Some(action), this);
    message
}

impl Deref for Act<'_> {
    type Target = Game;

    fn deref(&self) -> &Game {
        self.game
    }
}

impl DerefMut for Act<'_> {
    fn deref_mut(&mut self) -> &mut Game {
        self.game
    }
}
