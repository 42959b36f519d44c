//! The ways out of a room: its definition's, as changed in play.

use super::{Node, World};
use crate::base::{COMPASS, Entity, Fault, Note, Square, Value, direction_order, offset, step};
use crate::rules::{DefExit, Flag, Kind, Passage};

/// Starts the name of the property that holds an exit changed in play: a room, or false for none.
pub(super) const CHANGED: Note<Value> = Note::new("$exit:");

/// A way from one room to another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exit<'a> {
    /// A compass direction in full, or any other word.
    pub direction: &'a str,
    /// Where it leads or, if that is computed, the room that it leaves.
    pub to: Entity,
    /// A function says where it leads, each time that someone goes this way.
    pub is_computed: bool,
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
            node.into_iter().flat_map(|node| node.props.iter()).filter_map(|(name, _)| CHANGED.suffix(name))
        };
        // Most rooms are as they were defined, and need no sorting.
        let mut all = Vec::new();
        if changed().next().is_some() || room.is_cell() {
            let around = if room.is_cell() { &COMPASS[..8] } else { &[] };
            all.extend(defined.iter().map(DefExit::direction).chain(changed()).chain(around.iter().copied()));
            all.sort_by_key(|&direction| direction_order(direction));
            all.dedup();
        }
        let unchanged = if all.is_empty() { defined } else { &[] };
        let unchanged = unchanged.iter().filter_map(move |exit| self.defined_exit(room, exit));
        unchanged.chain(all.into_iter().filter_map(move |direction| self.exit(room, direction)))
    }

    /// The exit in one direction.
    pub fn exit(&self, room: Entity, direction: &str) -> Option<Exit<'_>> {
        let node = self.node(room)?;
        let defined = self.usual_exit(room, node, direction);
        let mut changed = node.props.iter().filter_map(|(name, to)| Some((CHANGED.suffix(name)?, to)));
        let Some((direction, to)) = changed.find(|&(name, _)| name == direction) else { return defined };
        let to = to.as_entity().filter(|&to| self.exists(to))?;
        let same = defined.filter(|exit| exit.to == to);
        let (door, is_computed) = same.map_or((None, false), |exit| (exit.door, exit.is_computed));
        Some(Exit { direction, to, is_computed, door, hidden: false })
    }

    /// What the room's definition says of going this way, beside where it leads.
    pub(crate) fn passage(&self, room: Entity, direction: &str) -> Option<&Passage> {
        self.def(room)?.exit(direction)?.passage()
    }

    /// The exit as it is unless play has changed it: the definition's, or else a step to the next cell.
    #[inline]
    fn usual_exit(&self, room: Entity, node: &Node, direction: &str) -> Option<Exit<'_>> {
        match self.rules[node.def].exit(direction) {
            Some(exit) => self.defined_exit(room, exit),
            None => room.square().and_then(|(grid, square)| self.step_from(grid, square, direction)),
        }
    }

    fn step_from(&self, entity: Entity, square: Square, direction: &str) -> Option<Exit<'static>> {
        let ((grid, terrain), (east, south)) = (self.terrain(entity)?, offset(direction)?);
        let is_open = |square| terrain.surface(grid, square).is_some_and(|surface| !surface.is_wall);
        let to = step(square, (east, south), is_open).filter(|_| grid.has_diagonals || east * south == 0)?;
        let direction = COMPASS[direction_order(direction).0];
        Some(Exit { direction, to: Entity::cell(entity, to), is_computed: false, door: None, hidden: false })
    }

    #[inline]
    fn defined_exit<'a>(&self, room: Entity, exit: &'a DefExit) -> Option<Exit<'a>> {
        let door = exit.door().and_then(|door| self.instance_near(room, door));
        let hidden = exit.passage().is_some_and(|passage| passage.hidden)
            || door.is_some_and(|door| self.has(door, Flag::Hidden));
        let to = match exit.to {
            Some(to) => self.instance_near(room, to)?,
            None => Some(room).filter(|_| exit.is_computed())?,
        };
        Some(Exit { direction: exit.direction(), to, is_computed: exit.to.is_none(), door, hidden })
    }

    /// The exits as a chart shows them, on which a whole grid is one place.
    pub fn charted_exits(&self, place: Entity) -> impl Iterator<Item = Exit<'_>> {
        let tiles = self.terrain(place).into_iter().flat_map(|(grid, _)| &grid.tiles);
        let ways_out = tiles.filter(|tile| !self.rules[tile.def].exits.is_empty());
        let cells = ways_out.filter_map(move |tile| self.landmark(place, tile.def));
        let all = [place].into_iter().chain(cells).flat_map(|place| self.exits(place));
        let charted = all.map(|exit| Exit { to: self.grid_or_self(exit.to), ..exit });
        charted
            .filter(move |exit| exit.to != place || exit.is_computed || self.kind(place) != Some(Kind::Grid))
    }

    /// A cell's grid; any other place itself.
    pub(crate) fn grid_or_self(&self, place: Entity) -> Entity {
        place.square().map_or(place, |(grid, _)| grid)
    }

    /// Opens or reveals a one-way exit, or with `None` closes one.
    pub fn set_exit(&mut self, room: Entity, direction: &str, to: Option<Entity>) -> Result<(), Fault> {
        let to = to.map(|to| self.entrance(to));
        for end in [Some(room), to].into_iter().flatten() {
            self.living(end)?;
            if self.kind(end) != Some(Kind::Room) {
                return Err(Fault::new(format!("exits join rooms, and \"{}\" is not one", self.id(end))));
            }
        }
        let direction = self.rules.exit_name(direction)?;
        self.budget.store(64 + direction.len())?;
        let defined = self.node(room).and_then(|node| self.usual_exit(room, node, &direction));
        let value = match to {
            _ if defined.map(|exit| (exit.to, exit.hidden)) == to.map(|to| (to, false)) => Value::Nil,
            Some(to) => to.into(),
            None => false.into(),
        };
        self.set_note(room, CHANGED.of(&direction), value)
    }

    /// The doors of a room that are not hidden.
    pub fn doors(&self, room: Entity) -> impl Iterator<Item = Entity> {
        let exits = self.def(room).map_or(&[][..], |def| &def.exits);
        let doors = exits.iter().filter_map(move |exit| self.instance_near(room, exit.door()?));
        doors.filter(|&door| !self.has(door, Flag::Hidden))
    }

    /// The rooms on either side of a door, or the one room of a door that has no other side.
    pub fn sides(&self, door: Entity) -> impl Iterator<Item = Entity> {
        let sides = self.def(door).and_then(|def| def.sides);
        let count = if sides.is_some_and(|[one, other]| one == other) { 1 } else { 2 };
        sides.into_iter().flatten().take(count).filter_map(move |room| self.instance_near(door, room))
    }
}
