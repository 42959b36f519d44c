//! How much things and people can hold.

use crate::{Entity, Flag, Game, Kind, Message, Outcome, World};

impl Game {
    /// Refuses if the holder has no room for the thing, or it or anything that it is in cannot bear the weight.
    pub fn check_room(&mut self, thing: Entity, holder: Entity) -> Outcome {
        let limit = |holder, flag: Flag| {
            self.has(holder, flag).then(|| self.get(holder, flag.name()).as_float()).flatten()
        };
        let count = || self.contents(holder).filter(|&thing| !self.has(thing, Flag::Worn)).count() as f64;
        let load = |holder| self.descendants(holder).map(|thing| weight(self, thing)).sum::<f64>();
        let overloaded = |&holder: &Entity| {
            limit(holder, Flag::MaxWeight).is_some_and(|most| {
                !self.holds(holder, thing) && load(holder) + weight(self, thing) + load(thing) > most + 1e-9
            })
        };
        let (key, holder) = if limit(holder, Flag::Capacity).is_some_and(|most| count() + 1.0 > most) {
            (
                if self.kind(holder).is_some_and(Kind::is_person) { "load.hands_full" } else { "load.full" },
                holder,
            )
        } else if let Some(holder) =
            std::iter::successors(Some(holder), |&holder| self.holder(holder)).find(overloaded)
        {
            ("load.heavy", holder)
        } else {
            return Ok(());
        };
        self.refuse(Message::key(key).with("holder", holder).with("item", thing))
    }
}

fn weight(world: &World, thing: Entity) -> f64 {
    world.get(thing, "weight").as_float().unwrap_or(0.0)
}
