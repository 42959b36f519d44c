//! Whether an action's actor can get at what it names, and may.

use smallvec::SmallVec;

use super::{Action, Game};
use crate::base::{Call, Entity, Fault, Outcome, Value};
use crate::perception::{barrier, can_reach, owner};
use crate::rules::{Allow, Flag, Kind, SlotKind, Verb};
use crate::text::{Message, style};
use crate::world::Node;

impl Game {
    /// Refuses the action, unless `allow` lets its actor do it.
    pub(super) fn permit(&mut self, allow: &Allow, this: Option<Entity>, action: &mut Action) -> Outcome {
        let allowed = match allow {
            Allow::Role(role) => self.role(action.actor) >= *role,
            Allow::If(predicate) => {
                self.invoke(predicate, Call { this, action: Some(action), args: &[] })?.is_true()
            }
        };
        if allowed { Ok(()) } else { self.refuse(Message::key("engine.forbidden").about(action)) }
    }

    /// The same, for a thing's own `allow`.
    #[inline]
    pub(super) fn permit_use(&mut self, thing: Entity, action: &mut Action) -> Outcome {
        if !self.has(thing, Flag::Allow) {
            return Ok(());
        }
        let allow = Allow::try_from(&self.get(thing, "allow")).map_err(Fault::new)?;
        self.permit(&allow, Some(thing), action)
    }

    /// Refuses the action, unless the `allow_touch` of the thing and of all that it is in let its actor touch it.
    #[inline]
    fn permit_touch(&mut self, thing: Entity, action: &mut Action) -> Outcome {
        let Some(node) = self.has_ever(Flag::AllowTouch).then(|| self.node(thing)).flatten() else {
            return Ok(());
        };
        let guards = |node: &Node| node.has(Flag::AllowTouch);
        if !guards(node) && !self.above(node).any(guards) {
            return Ok(());
        }
        // It does not come between someone who is inside it and what they carry.
        let around =
            [node].into_iter().chain(self.above(node)).take_while(|node| node.entity != action.actor);
        for holder in Vec::from_iter(around.filter(|node| guards(node)).map(|node| node.entity)) {
            let allow = Allow::try_from(&self.get(holder, Flag::AllowTouch.name())).map_err(Fault::new)?;
            self.permit(&allow, Some(holder), action)?;
        }
        Ok(())
    }

    /// Everything that comes before the hooks: who may, and picking up what must be held.
    pub(super) fn prepare(&mut self, verb: &Verb, room: Entity, action: &mut Action) -> Outcome {
        let actor = action.actor;
        if self.has(actor, Flag::Ended) && !verb.skips_hooks {
            self.refuse_after_ending(verb, actor)?;
        }
        if !verb.owners.is_empty() {
            let Some(owner) = owner(self, actor, verb) else {
                return self.refuse(Message::key("reach.not_here").about(action));
            };
            action.set("owner", owner);
        }
        if let Some(allow) = &verb.allow {
            self.permit(allow, None, action)?;
        }
        if verb.patterns.is_empty() && self.has_ever(Flag::AllowTouch) {
            let things: SmallVec<[_; 4]> =
                action.slots().filter_map(|(_, value)| value.as_entity()).collect();
            things.into_iter().try_for_each(|thing| self.permit_touch(thing, action))?;
        }
        // The standard `go` keeps a secret by itself.
        let is_scripted = verb.hooked != [false; 4] || verb.is_the_worlds();
        for slot in &verb.slots {
            let thing = match action.slot(&slot.name) {
                &Value::Entity(thing) => thing,
                Value::Text(way) if slot.kind == SlotKind::Direction && is_scripted => {
                    action.is_secret = self.exit(room, way).is_some_and(|exit| exit.hidden);
                    continue;
                }
                _ => continue,
            };
            let is_lacking = slot.kind == SlotKind::Held && !self.holds(actor, thing);
            if is_lacking && can_reach(self, actor, thing) && self.rules.commands.find("take").is_some() {
                self.first(actor, "take", thing)?;
            }
            self.check_slot(&slot.kind, thing, action)?;
            self.permit_use(thing, action)?;
        }
        Ok(())
    }

    /// Does the obvious step first, such as `take` or `open`, and tells the actor so.
    pub fn first(&mut self, actor: Entity, action: &str, item: Entity) -> Outcome {
        let key = format!("{action}.first");
        self.deliver_one(actor, &Message::key(&key).with("item", item).style(style::HINT))?;
        let mut step = Action::new(actor, action).with("item", item);
        step.is_step = true;
        self.perform(step)
    }

    pub(super) fn check_reach(&mut self, verb: &Verb, action: &mut Action) -> Outcome {
        verb.slots.iter().try_for_each(|slot| match action.slot(&slot.name) {
            &Value::Entity(thing) => self.check_slot(&slot.kind, thing, action),
            _ => Ok(()),
        })
    }

    fn check_slot(&mut self, kind: &SlotKind, thing: Entity, action: &mut Action) -> Outcome {
        let actor = action.actor;
        let outside =
            |holder| action.slot(holder).as_entity().is_some_and(|holder| !self.holds(holder, thing));
        let (key, thing) = match (kind, barrier(self, actor, thing)) {
            (SlotKind::Player, _) if self.holder(thing).is_none() => ("reach.absent", thing),
            // In any other slot that is not for things, it is a candidate, which may be anywhere.
            _ if !kind.is_thing() => return Ok(()),
            (SlotKind::Seen, Some(_))
                if self.exists(thing)
                    && self.room(actor).is_some_and(|room| self.is_in_room(thing, room)) =>
            {
                return Ok(());
            }
            (_, Some(barrier)) if barrier != thing && self.kind(barrier) == Some(Kind::Container) => {
                ("reach.closed", barrier)
            }
            (_, Some(barrier)) if barrier != thing => ("reach.theirs", barrier),
            (_, Some(_)) => ("reach.far", thing),
            (SlotKind::Held | SlotKind::Carried, _) if !self.holds(actor, thing) => ("reach.unheld", thing),
            (SlotKind::In(holder), _) if outside(holder) => ("reach.far", thing),
            (SlotKind::Seen, _) => return Ok(()),
            _ => return self.permit_touch(thing, action),
        };
        self.refuse(Message::key(key).about(action).with("thing", thing))
    }
}
