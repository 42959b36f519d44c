//! How much a transaction has added to the world.

use super::World;
use super::capacity::{ENTRY_BYTES, props_bytes};
use super::journal::Undo;
use crate::base::Entity;

/// What has been added to a world, less what has been taken from it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Growth {
    /// Entities.
    pub entities: i64,
    /// Roughly, the bytes of properties and timers.
    pub bytes: i64,
}

impl Growth {
    /// Since the world was empty.
    #[inline]
    pub fn of(world: &World) -> Self {
        let timers = world.timers.count() * ENTRY_BYTES as u64 + world.timers.argument_bytes;
        Self { entities: world.nodes.len() as i64, bytes: (world.capacity.property_bytes + timers) as i64 }
    }

    /// How much it is beyond an earlier reading.
    #[inline]
    pub fn since(self, earlier: Self) -> Self {
        Self { entities: self.entities - earlier.entities, bytes: self.bytes - earlier.bytes }
    }
}

/// A moment in a transaction, to measure from.
#[derive(Clone, Copy)]
pub(crate) struct Baseline {
    undo: usize,
    bytes: i64,
}

impl Baseline {
    #[inline]
    pub fn of(world: &World) -> Self {
        Self { undo: world.journal.undo.len(), bytes: Growth::of(world).bytes }
    }

    /// The growth since then, and the entities that are new.
    pub fn growth(self, world: &World) -> (Growth, Vec<Entity>) {
        let (mut growth, mut made) =
            (Growth { entities: 0, bytes: Growth::of(world).bytes - self.bytes }, Vec::new());
        for undo in &world.journal.undo[self.undo..] {
            match *undo {
                Undo::Spawned(slot) if !world.nodes[slot].entity.is_cell() => {
                    growth.entities += 1;
                    made.extend(Some(world.nodes[slot].entity).filter(|&entity| world.exists(entity)));
                }
                // Its properties are held until the commit.
                Undo::Destroyed(slot) => {
                    growth.entities -= i64::from(!world.nodes[slot].entity.is_cell());
                    growth.bytes -= props_bytes(&world.nodes[slot].props) as i64;
                }
                _ => {}
            }
        }
        (growth, made)
    }
}
