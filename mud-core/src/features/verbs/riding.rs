//! Going somewhere in a vehicle or on a mount, which takes along everyone aboard.

use super::looking::on_or_in;
use crate::features::ways::{may_enter, may_leave};
use crate::perception::surroundings;
use crate::rules::{EntityEvent, Lookup};
use crate::{Act, Entity, Game, Kind, Message, Outcome, Str};

/// A move of something that can be ridden, by its rider's `go` or by its own.
pub(super) struct Ride<'a> {
    pub vehicle: Entity,
    pub from: Entity,
    pub to: Entity,
    pub direction: &'a str,
    pub door: Option<Entity>,
}

impl Ride<'_> {
    /// Nobody is carried where they could not walk, and a mount is an NPC like any other.
    pub fn require_all(&self, act: &mut Act<'_>) -> Outcome {
        let actor = act.actor();
        let mount = Some(self.vehicle).filter(|&vehicle| act.kind(vehicle) == Some(Kind::Npc));
        for other in aboard(act, self.vehicle).into_iter().chain(mount).filter(|&other| other != actor) {
            let may_pass =
                Some(other) == mount || may_leave(act, other, self.from, self.direction, self.door)?;
            if !(may_pass && may_enter(act, other, self.to, self.direction)?) {
                return act.refuse(Message::key("go.cannot_take").with("item", other));
            }
        }
        Ok(())
    }

    /// What those who stay behind read, if the actor is a rider.
    pub fn departure(&self, act: &Act<'_>, names_the_way: bool) -> Option<&'static str> {
        let key = if names_the_way && act.rules().is_compass(self.direction) {
            "go.rides"
        } else {
            "go.rides_away"
        };
        Some(key).filter(|_| act.actor() != self.vehicle)
    }

    /// Moves it. The room's `on.leave` and `on.enter` run for each rider too.
    pub fn go(&self, act: &mut Act<'_>, announce: impl FnOnce(&mut Game, &[Entity]) -> Outcome) -> Outcome {
        let &Self { vehicle, from, to, .. } = self;
        let (actor, riders) = (act.actor(), aboard(act, vehicle));
        let key = Str::from(on_or_in(act, vehicle, "go.arrives_on", "go.arrives_in"));
        act.move_and(vehicle, to, |game| {
            if actor == vehicle {
                announce(game, &riders)?;
            } else {
                let mut waiting = super::going::watchers(game, to, actor);
                waiting.retain(|player| !riders.contains(player));
                game.tell_each(&waiting, Message::key(&key).with("actor", actor).with("item", vehicle))?;
            }
            riders.iter().try_for_each(|&rider| {
                // One who is shut in sees nothing new.
                let sees = rider == actor || surroundings(game, rider) == Some(to);
                game.arrive(rider, to, |game| if sees { game.show_room(rider) } else { Ok(()) })
            })
        })?;
        for rider in riders {
            if from != to && act.exists(rider) && act.room(rider) == Some(to) {
                act.raise_for(from, EntityEvent::Leave, &[rider.into(), to.into()])?;
                act.raise_for(to, EntityEvent::Enter, &[rider.into(), from.into()])?;
            }
        }
        Ok(())
    }
}

fn aboard(game: &Game, vehicle: Entity) -> Vec<Entity> {
    game.descendants(vehicle).filter(|&thing| game.kind(thing).is_some_and(Kind::is_person)).collect()
}
