//! How much things and people can hold.

use crate::{Entity, Flag, Game, Kind, Message, Outcome, World};

/// How far inside a room players may bury a thing. Listing and searching take longer with each level.
const MAX_DEPTH: usize = 32;

impl Game {
    /// Refuses if the holder has no room for the thing, or it or anything that it is in cannot bear the weight.
    /// Bags inside bags run out of room too.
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
        } else if self.kind(holder).is_some_and(|kind| !kind.is_person() && kind != Kind::Room)
            && is_too_deep(self, thing, holder)
        {
            ("load.deep", holder)
        } else {
            return Ok(());
        };
        self.refuse(Message::key(key).with("holder", holder).with("item", thing))
    }
}

fn is_too_deep(world: &World, thing: Entity, holder: Entity) -> bool {
    let outwards = |inner| std::iter::successors(Some(inner), |&inner| world.holder(inner));
    let left = MAX_DEPTH.checked_sub(outwards(holder).take(MAX_DEPTH + 1).count());
    left.is_none_or(|left| {
        world.descendants(thing).any(|inner| !outwards(inner).take(left + 1).any(|outer| outer == thing))
    })
}

fn weight(world: &World, thing: Entity) -> f64 {
    world.get(thing, "weight").as_float().unwrap_or(0.0)
}
