//! The ways out of a room: its definition's, as changed in play.

use smallvec::SmallVec;

use super::{Entity, World};
use crate::rules::direction_order;
use crate::{Fault, Kind, Value};

/// Starts the name of the property that holds an exit changed in play: a room, or false for none.
const CHANGED: &str = "$exit:";

/// A way from one room to another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exit<'a> {
    /// A compass direction in full, or any other word.
    pub direction: &'a str,
    /// Where it leads.
    pub to: Entity,
    /// The door in the way.
    pub door: Option<Entity>,
}

impl World {
    /// A room's exits, clockwise from north, then the rest.
    pub fn exits(&self, room: Entity) -> impl Iterator<Item = Exit<'_>> {
        let mut exits = SmallVec::<[Exit<'_>; 6]>::new();
        let Some(node) = self.node(room) else { return exits.into_iter() };
        exits.extend(self.rules[node.def].exits.iter().filter_map(|exit| {
            let door = exit.door.and_then(|door| self.instance(door));
            Some(Exit { direction: &exit.direction, to: self.instance(exit.to)?, door })
        }));
        for (name, value) in node.props.iter() {
            let Some(direction) = name.strip_prefix(CHANGED) else { continue };
            exits.retain(|exit| exit.direction != direction);
            if let Some(to) = value.as_entity().filter(|&to| self.exists(to)) {
                let index = exits
                    .partition_point(|exit| direction_order(exit.direction) < direction_order(direction));
                exits.insert(index, Exit { direction, to, door: None });
            }
        }
        exits.into_iter()
    }

    /// The exit in one direction.
    pub fn exit(&self, room: Entity, direction: &str) -> Option<Exit<'_>> {
        self.exits(room).find(|exit| exit.direction == direction)
    }

    /// Opens a one-way exit, or with `None` closes one.
    pub fn set_exit(&mut self, room: Entity, direction: &str, to: Option<Entity>) -> Result<(), Fault> {
        for end in [Some(room), to].into_iter().flatten() {
            let node = &self.nodes[self.living(end)?];
            if node.kind != Kind::Room {
                return Err(Fault::new(format!(
                    "exits join rooms, and \"{}\" is not one",
                    self.rules[node.def].id
                )));
            }
        }
        let direction = self.rules.exit_name(direction)?;
        self.budget.store(64 + direction.len())?;
        let defined =
            self.def(room).and_then(|def| def.exits.iter().find(|exit| exit.direction == direction));
        let value = match to {
            _ if defined.and_then(|exit| self.instance(exit.to)) == to => Value::Nil,
            Some(to) => to.into(),
            None => false.into(),
        };
        self.set_note(room, &format!("{CHANGED}{direction}"), value)
    }

    /// The rooms on either side of a door.
    pub fn sides(&self, door: Entity) -> impl Iterator<Item = Entity> {
        let sides = self.def(door).and_then(|def| def.sides);
        sides.into_iter().flatten().filter_map(|room| self.instance(room))
    }
}
