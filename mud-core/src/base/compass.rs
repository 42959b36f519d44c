//! The directions that have an opposite, and steps on squared paper.

use super::entity::Square;

pub(crate) const COMPASS: [&str; 12] = [
    "north",
    "northeast",
    "east",
    "southeast",
    "south",
    "southwest",
    "west",
    "northwest",
    "up",
    "down",
    "in",
    "out",
];

/// Sorts exits clockwise from north, then by name.
pub(crate) fn direction_order(direction: &str) -> (usize, &str) {
    (COMPASS.iter().position(|&known| known == direction).unwrap_or(COMPASS.len()), direction)
}

/// The way back, for a point of the compass, up, down, in or out.
pub fn opposite(direction: &str) -> Option<&'static str> {
    let index = direction_order(direction).0;
    COMPASS.get(if index < 8 { (index + 4) % 8 } else { index ^ 1 }).copied()
}

/// One step on paper in a compass direction.
pub fn offset(direction: &str) -> Option<(i32, i32)> {
    let steps = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];
    steps.get(direction_order(direction).0).copied()
}

/// Where a step leads, unless it is off the grid, into a wall or past a wall's corner.
#[inline]
pub fn step((x, y): Square, (east, south): (i32, i32), is_open: impl Fn(Square) -> bool) -> Option<Square> {
    let to = (x.wrapping_add_signed(east), y.wrapping_add_signed(south));
    (is_open(to) && (east == 0 || south == 0 || is_open((to.0, y)) && is_open((x, to.1)))).then_some(to)
}
