//! How much things and people can hold.

use super::Game;
use crate::base::{Entity, Outcome};
use crate::rules::{Flag, Kind};
use crate::text::Message;
use crate::world::World;

/// How far inside a room players may bury a thing. Listing and searching take longer with each level.
const MAX_DEPTH: usize = 32;
/// Weights are added up with rounding errors.
const SLACK: f64 = 1e-9;

impl Game {
    /// Refuses if the holder has no room for the thing, or it or anything that it is in cannot bear the weight.
    /// Bags inside bags run out of room too.
    pub fn require_room(&mut self, thing: Entity, holder: Entity) -> Outcome {
        let (key, holder) = if self.spare_room(holder) < 1.0 {
            (
                if self.kind(holder).is_some_and(Kind::is_person) { "load.hands_full" } else { "load.full" },
                holder,
            )
        } else if let Some(holder) = self.overloaded(thing, holder) {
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

    /// Whether [`require_room`](Self::require_room) would pass. If the thing is there already, whether the holder is
    /// within its limits.
    pub fn has_room(&mut self, thing: Entity, holder: Entity) -> bool {
        if self.holder(thing) != Some(holder) {
            return self.require_room(thing, holder).is_ok();
        }
        let load = self.world.load(holder);
        self.spare_room(holder) >= 0.0
            && self.limit(holder, Flag::MaxWeight).is_none_or(|most| load.weight <= most + SLACK)
    }

    /// How many more things its `capacity` allows.
    #[inline]
    pub(crate) fn spare_room(&mut self, holder: Entity) -> f64 {
        self.limit(holder, Flag::Capacity)
            .map_or(f64::INFINITY, |most| most - self.world.load(holder).count as f64)
    }

    /// The holder, or the first that it is in, that could not bear the thing as well.
    fn overloaded(&mut self, thing: Entity, mut holder: Entity) -> Option<Entity> {
        loop {
            let most = self.limit(holder, Flag::MaxWeight).filter(|_| !self.holds(holder, thing));
            if most
                .is_some_and(|most| self.world.load(holder).weight + self.whole_weight(thing) > most + SLACK)
            {
                return Some(holder);
            }
            holder = self.holder(holder)?;
        }
    }

    fn limit(&self, holder: Entity, flag: Flag) -> Option<f64> {
        self.has(holder, flag).then(|| self.get(holder, flag.name()).as_float())?
    }
}

fn is_too_deep(world: &World, thing: Entity, holder: Entity) -> bool {
    let outwards = |inner| [inner].into_iter().chain(world.holders(inner));
    let left = MAX_DEPTH.checked_sub(outwards(holder).take(MAX_DEPTH + 1).count());
    left.is_none_or(|left| {
        world.descendants(thing).any(|inner| !outwards(inner).take(left + 1).any(|outer| outer == thing))
    })
}
