//! The ids of entities. A cell's is made of its grid's and its position, so it has one even while it is empty.

use std::num::NonZeroU64;

use derive_more::Display;
use serde::{Deserialize, Serialize};

/// The most cells along either side of a grid.
pub const MAX_SIDE: u32 = 4096;

/// Cells' ids start here, which keeps them exact in JavaScript for the first 2^28 entities.
const FIRST_CELL: u64 = 1 << 52;

const BITS: u32 = MAX_SIDE.ilog2();

/// An x and a y.
pub type Square = (u32, u32);

/// Names one room, thing or person. It is never reused, and means the same after a save or a reload.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Display)]
#[serde(rename = "mud::Entity")]
#[display("entity #{_0}")]
pub struct Entity(pub(crate) NonZeroU64);

impl Entity {
    /// Holds what belongs to the world as a whole. Lua's `state` is its property of that name.
    pub const WORLD: Self = Self(NonZeroU64::MIN);
    pub(crate) const SERDE_NAME: &str = "mud::Entity";

    /// The number that stands for this entity.
    pub fn id(self) -> u64 {
        self.0.get()
    }

    /// The reverse of [`Entity::id`].
    pub fn from_id(id: u64) -> Option<Self> {
        NonZeroU64::new(id).map(Self)
    }

    #[inline]
    pub(crate) fn cell(grid: Entity, (x, y): Square) -> Self {
        let id = FIRST_CELL + (grid.id() << (2 * BITS) | u64::from(y << BITS | x));
        Self(NonZeroU64::new(id).unwrap_or(NonZeroU64::MAX))
    }

    #[inline]
    pub(crate) fn is_cell(self) -> bool {
        self.id() >= FIRST_CELL
    }

    /// A cell's grid and position.
    #[inline]
    pub(crate) fn square(self) -> Option<(Entity, Square)> {
        let id = self.id().checked_sub(FIRST_CELL)?;
        Some((Self::from_id(id >> (2 * BITS))?, (id as u32 % MAX_SIDE, (id as u32 >> BITS) % MAX_SIDE)))
    }
}
