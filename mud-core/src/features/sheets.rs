//! Lays rooms out on squared paper, by the compass.

use std::collections::VecDeque;

use foldhash::HashMap;

use crate::base::offset;
use crate::world::Exit;
use crate::{Entity, World};

/// How far an exit may be stretched to get past rooms that are in the way.
const STRETCH: i32 = 4;

/// Rooms of one area and level that compass exits join.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Sheet {
    /// Flights of stairs above the first room laid out.
    pub level: i32,
    /// Each room, and its square: x grows to the east and y to the south.
    pub rooms: Vec<(Entity, (i32, i32))>,
}

/// Every room, on as many sheets as it takes. The start is on the first.
pub fn sheets(world: &World) -> Vec<Sheet> {
    let mut seeds: VecDeque<_> =
        [world.grid_or_self(world.start())].into_iter().chain(world.rooms()).map(|room| (room, 0)).collect();
    let (mut sheets, mut drawn) = (Vec::new(), foldhash::HashSet::default());
    while let Some((first, level)) = seeds.pop_front() {
        if drawn.contains(&first) {
            continue;
        }
        let rooms = lay_out(world, first, usize::MAX, |exit| {
            !drawn.contains(&exit.to) && world.area(exit.to) == world.area(first)
        });
        drawn.extend(rooms.iter().map(|&(room, _)| room));
        let exits = rooms.iter().flat_map(|&(room, _)| world.charted_exits(room));
        for Exit { to, direction, .. } in exits.filter(|exit| !drawn.contains(&exit.to)) {
            seeds.push_front((to, level + i32::from(direction == "up") - i32::from(direction == "down")));
        }
        sheets.push(Sheet { level, rooms });
    }
    sheets
}

/// The rooms up to `steps` from the first by the compass exits that pass, nearest first. The first is at (0, 0).
pub(crate) fn lay_out(
    world: &World,
    first: Entity,
    steps: usize,
    passes: impl Fn(&Exit<'_>) -> bool,
) -> Vec<(Entity, (i32, i32))> {
    let (mut rooms, mut distances) = (vec![(first, (0, 0))], HashMap::from_iter([(first, 0)]));
    let mut taken = foldhash::HashSet::from_iter([(0, 0)]);
    let mut next = 0;
    while let Some(&(room, (x, y))) = rooms.get(next).filter(|(room, _)| distances[room] < steps) {
        for exit in world.charted_exits(room).filter(&passes) {
            let Some((east, south)) = offset(exit.direction) else { continue };
            let mut squares = (1..=STRETCH).map(|far| (x + east * far, y + south * far));
            if !distances.contains_key(&exit.to)
                && let Some(square) = squares.find(|&it| taken.insert(it))
            {
                distances.insert(exit.to, distances[&room] + 1);
                rooms.push((exit.to, square));
            }
        }
        next += 1;
    }
    rooms
}
