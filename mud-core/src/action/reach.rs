//! Whether an action's actor can get at what it names.

use super::Action;
use crate::parse::SlotKind;
use crate::rules::Verb;
use crate::{Game, Message, Outcome};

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
