//! What an actor can see and touch.

use super::Action;
use crate::parse::SlotKind;
use crate::rules::Verb;
use crate::world::Node;
use crate::{Entity, Game, Kind, Message, Outcome, World};

impl World {
    /// Whether one can see and reach into the entity: it is not a person, and not closed.
    pub fn is_open(&self, entity: Entity) -> bool {
        self.node(entity).is_some_and(|node| self.shows_contents(node))
    }

    /// What can be seen in a place or on a person: its contents, theirs where open, and a room's doors.
    pub fn in_view(&self, holder: Entity) -> impl Iterator<Item = Entity> {
        let inside = self.walk(holder, |node| self.shows_contents(node)).map(|node| node.entity);
        inside.chain(self.doors(holder))
    }

    /// The doors in a room's exits.
    pub fn doors(&self, room: Entity) -> impl Iterator<Item = Entity> {
        let exits = self.def(room).into_iter().flat_map(|def| &def.exits);
        exits.filter_map(|exit| self.instance(exit.door?))
    }

    /// Whether the actor can touch the thing where it is.
    pub fn can_reach(&self, actor: Entity, thing: Entity) -> bool {
        let Some(room) = self.room(actor).filter(|_| self.exists(thing)) else { return false };
        let barrier = self
            .outward(thing)
            .skip(1)
            .find(|node| node.entity == actor || !self.shows_contents(node) || node.kind == Kind::Room);
        match barrier {
            Some(holder) => {
                holder.entity == actor || holder.entity == room || self.holds(holder.entity, actor)
            }
            None => thing == room || self.sides(thing).any(|side| side == room),
        }
    }

    fn shows_contents(&self, node: &Node) -> bool {
        match node.kind {
            Kind::Room | Kind::Item => true,
            Kind::Container | Kind::Door => self.prop_of(node, "open").is_true(),
            Kind::Npc | Kind::Player => false,
        }
    }
}

impl Game {
    pub(super) fn check_reach(&mut self, verb: &Verb, action: &Action) -> Outcome {
        let actor = action.actor();
        for slot in &verb.slots {
            let Some(thing) = action.slot(&slot.name).as_entity() else { continue };
            let outside =
                |holder| action.slot(holder).as_entity().is_some_and(|holder| !self.holds(holder, thing));
            let key = match &slot.kind {
                SlotKind::Player if self.holder(thing).is_none() => "reach.absent",
                SlotKind::Player => continue,
                _ if !self.can_reach(actor, thing) => "reach.far",
                SlotKind::Held if !self.holds(actor, thing) => "reach.unheld",
                SlotKind::In(holder) if outside(holder) => "reach.far",
                _ => continue,
            };
            return self.refuse(Message::key(key).about(action).with("thing", thing));
        }
        Ok(())
    }
}
