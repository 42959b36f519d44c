//! The ways out of a room: its definition's, as changed in play.

use super::{Entity, World};
use crate::rules::{DefExit, direction_order};
use crate::{Fault, Flag, Kind, Passage, Value};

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
    /// It works, but is not listed.
    pub hidden: bool,
}

impl World {
    /// A room's exits, clockwise from north, then the rest.
    pub fn exits(&self, room: Entity) -> impl Iterator<Item = Exit<'_>> {
        let node = self.node(room);
        let defined = node.map_or(&[][..], |node| &self.rules[node.def].exits);
        let changed = || {
            node.into_iter()
                .flat_map(|node| node.props.iter())
                .filter_map(|(name, _)| name.strip_prefix(CHANGED))
        };
        // Most rooms are as they were defined, and need no sorting.
        let mut all = Vec::new();
        if changed().next().is_some() {
            all.extend(defined.iter().map(|exit| exit.direction.as_str()).chain(changed()));
            all.sort_by_key(|&direction| direction_order(direction));
            all.dedup();
        }
        let unchanged =
            if all.is_empty() { defined } else { &[] }.iter().filter_map(|exit| self.defined_exit(exit));
        unchanged.chain(all.into_iter().filter_map(move |direction| self.exit(room, direction)))
    }

    /// The exit in one direction.
    pub fn exit(&self, room: Entity, direction: &str) -> Option<Exit<'_>> {
        let node = self.node(room)?;
        let defined = self.rules[node.def].exit(direction).and_then(|exit| self.defined_exit(exit));
        let changed = node
            .props
            .iter()
            .find_map(|(name, to)| Some((name.strip_prefix(CHANGED).filter(|name| *name == direction)?, to)));
        let Some((direction, to)) = changed else { return defined };
        let to = to.as_entity().filter(|&to| self.exists(to))?;
        Some(Exit {
            direction,
            to,
            door: defined.filter(|exit| exit.to == to).and_then(|exit| exit.door),
            hidden: false,
        })
    }

    /// What the room's definition says of going this way, beside where it leads.
    pub fn passage(&self, room: Entity, direction: &str) -> Option<&Passage> {
        self.def(room)?.exit(direction)?.passage.as_deref()
    }

    #[inline]
    fn defined_exit<'a>(&self, exit: &'a DefExit) -> Option<Exit<'a>> {
        let door = exit.door.and_then(|door| self.instance(door));
        let hidden = exit.passage.as_ref().is_some_and(|passage| passage.hidden)
            || door.is_some_and(|door| self.has(door, Flag::Hidden));
        Some(Exit { direction: &exit.direction, to: self.instance(exit.to?)?, door, hidden })
    }

    /// Opens or reveals a one-way exit, or with `None` closes one.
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
        let defined = self.def(room).and_then(|def| self.defined_exit(def.exit(&direction)?));
        let value = match to {
            _ if defined.map(|exit| (exit.to, exit.hidden)) == to.map(|to| (to, false)) => Value::Nil,
            Some(to) => to.into(),
            None => false.into(),
        };
        self.set_note(room, &format!("{CHANGED}{direction}"), value)
    }

    /// The rooms on either side of a door, or the one room of a door that has no other side.
    pub fn sides(&self, door: Entity) -> impl Iterator<Item = Entity> {
        let sides = self.def(door).and_then(|def| def.sides);
        let count = if sides.is_some_and(|[one, other]| one == other) { 1 } else { 2 };
        sides.into_iter().flatten().take(count).filter_map(|room| self.instance(room))
    }
}
