//! Which private copy a place is part of, and what a definition stands for there.
//!
//! A copy is known by its root, the room or grid that was asked for. Its notes list the members, and each member's
//! note names the root.

use super::World;
use crate::base::{Entity, Fault, Note, Table, Value};
use crate::rules::{DefId, Flag, Kind, Space};

/// The root's notes: the members by their ids, the room that it was first entered from, and the copies entered from it.
pub(crate) const MEMBERS: Note<Table> = Note::new("$members");
pub(crate) const OUTSIDE: Note<Entity> = Note::new("$outside");
pub(crate) const INNER: Note<Table> = Note::new("$inner");
/// A member's note: its root.
pub(crate) const COPY: Note<Entity> = Note::new(Flag::Copied.name());
/// A thing's property: the player who put it down in a copy. A script may set it too, or to true for outside.
pub(crate) const LEFT_BY: &str = "left_by";

impl World {
    /// The root of the private copy that an entity is in.
    #[inline]
    pub fn copy_of(&self, entity: Entity) -> Option<Entity> {
        if !self.has_ever(Flag::Copied) {
            return None;
        }
        let place = match self.kind(entity)? {
            Kind::Door | Kind::Grid => entity,
            // It is about to be put where it starts.
            _ if self.has(entity, Flag::Copied) && self.holder(entity).is_none() => entity,
            _ => self.grid_or_self(self.room(entity)?),
        };
        self.has(place, Flag::Copied).then(|| self.note(place, COPY))?
    }

    /// Like [`the`](Self::the), as seen from an entity: in a private copy, it is that copy's own.
    pub fn the_near(&self, id: &str, near: Entity) -> Result<Option<Entity>, Fault> {
        let def = self.rules.lookup(id)?;
        match self.local_instance(near, def) {
            Some(local) => Ok(Some(local).filter(|&local| self.exists(local))),
            None => self.the(id),
        }
    }

    /// What an exit or door of `near` means by a definition.
    #[inline]
    pub(crate) fn instance_near(&self, near: Entity, def: DefId) -> Option<Entity> {
        match (self.has_ever(Flag::Copied) || near.is_cell())
            .then(|| self.local_instance(near, def))
            .flatten()
        {
            Some(local) => Some(local).filter(|&local| self.exists(local)),
            None => self.instance(def),
        }
    }

    /// A definition's instance in the grid or copy that `near` is in, or in a copy that leads there.
    pub(crate) fn local_instance(&self, near: Entity, def: DefId) -> Option<Entity> {
        if let Some(&Space::Tile(grid, _)) = self.rules[def].space.as_deref() {
            // Asking for the room of a door would come back here.
            let room = if self.kind(near) == Some(Kind::Door) { None } else { self.room(near) };
            let own = room.map(|room| self.grid_or_self(room)).filter(|&own| self.def_id(own) == Some(grid));
            return self.landmark(own.or_else(|| self.local_instance(near, grid))?, def);
        }
        let id = &self.rules[def].id;
        self.copies_around(near).find_map(|root| self.note_entry(root, MEMBERS, id.clone()).as_entity())
    }

    /// The copy that an entity is in, the one that this was entered from, and so on.
    pub(crate) fn copies_around(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        // An outer copy is older, so this cannot go round in a circle.
        let outer = |&root: &Entity| self.copy_of(self.note(root, OUTSIDE)?).filter(|&outer| outer < root);
        std::iter::successors(self.copy_of(entity), outer)
    }

    /// The shared room that someone in a copy came in from.
    pub(crate) fn outside_of(&self, entity: Entity) -> Option<Entity> {
        self.note(self.copies_around(entity).last()?, OUTSIDE).filter(|&room| self.exists(room))
    }

    /// Keeps the notes that closing a copy will need. It is called just before a move.
    #[cold]
    pub(super) fn track_move(&mut self, thing: Entity, holder: Option<Entity>) -> Result<(), Fault> {
        let (from, to) = (self.copy_of(thing), holder.and_then(|holder| self.copy_of(holder)));
        if from.is_none() && to.is_none() {
            return Ok(());
        }
        if from != to && (self.kind(thing) == Some(Kind::Player) || !self.listeners(thing).is_empty()) {
            self.vacated.extend(from);
            if let Some(root) = to.filter(|&root| !self.has_note(root, OUTSIDE)) {
                self.set_note(root, OUTSIDE, self.room(thing).unwrap_or(self.start()))?;
                let outer = from.filter(|&outer| outer < root);
                outer.map_or(Ok(()), |outer| self.set_note_entry(outer, INNER, root, true))?;
            }
        }
        let carrier = |entity: Entity| {
            let node = self.node(entity)?;
            let person = [node].into_iter().chain(self.above(node)).find(|node| node.kind.is_person())?;
            Some((person.kind, person.entity))
        };
        match (self.holder(thing).and_then(carrier), holder.and_then(carrier)) {
            _ if self.kind(thing) == Some(Kind::Player) => Ok(()),
            (Some((Kind::Player, player)), None) if to.is_some() => self.set(thing, LEFT_BY, player),
            // What is given or sold is no longer theirs.
            (Some((Kind::Player, _)), _) | (_, Some((Kind::Player, _))) => {
                self.set(thing, LEFT_BY, Value::Nil)
            }
            _ => Ok(()),
        }
    }
}
