//! Which rooms a locked door shuts off.

use foldhash::HashSet;

use super::ways::opens;
use crate::world::Exit;
use crate::{Entity, Flag, Game, Outcome, World};

const LARGEST: usize = 1000;

/// The rooms that a door, as it stands, shuts off from the rest of the world for someone with no keys. They are on the side
/// that does not lead to the start, or else on the smaller. A side with over 1,000 rooms is never shut off.
pub fn shut_off_by(game: &mut Game, door: Entity) -> Outcome<Vec<Entity>> {
    let (sides, mut pockets) = (Vec::from_iter(game.sides(door)), Vec::new());
    for &side in &sides {
        let mut outside = Vec::from_iter(sides.iter().copied().filter(|&other| other != side));
        outside.push(game.start());
        let (mut entrances, mut found, mut rooms) = (vec![side], HashSet::default(), Vec::new());
        // What lies behind a doubtful way belongs too, unless it has a way out of its own.
        while let Some(entrance) = entrances.pop().filter(|_| rooms.len() <= LARGEST) {
            if !found.contains(&entrance)
                && let Some((more, beyond)) = pocket(game, entrance, &outside, &found)?
            {
                found.extend(&more);
                rooms.extend(more);
                entrances.extend(beyond);
            }
        }
        pockets.extend(Some(rooms).filter(|rooms| !rooms.is_empty()));
    }
    Ok(pockets.into_iter().min_by_key(Vec::len).unwrap_or_default())
}

/// The new rooms that anyone can walk to from this one, and where their doubtful ways lead. `None` if the rooms are very
/// many, or one is `outside`.
fn pocket(
    game: &mut Game,
    room: Entity,
    outside: &[Entity],
    known: &HashSet<Entity>,
) -> Outcome<Option<(Vec<Entity>, Vec<Entity>)>> {
    let (mut rooms, mut beyond, mut found, mut done) =
        (vec![room], Vec::new(), HashSet::from_iter([room]), 0);
    while let Some(&room) = rooms.get(done) {
        if outside.contains(&room) || rooms.len() > LARGEST {
            return Ok(None);
        }
        game.spend(u64::from(done % 2 == 0))?;
        for exit in game.exits(room).filter(|exit| exit.door.is_none_or(|door| opens(game, None, door))) {
            if is_doubtful(game, room, &exit) {
                beyond.push(exit.to);
            } else if !known.contains(&exit.to) && found.insert(exit.to) {
                rooms.push(exit.to);
            }
        }
        done += 1;
    }
    Ok(Some((rooms, beyond)))
}

/// Whether a player might not know of the way, or might not be let through.
fn is_doubtful(world: &World, room: Entity, exit: &Exit<'_>) -> bool {
    exit.hidden
        || exit.is_computed
        || world.passage(room, exit.direction).is_some_and(|passage| passage.allow.is_some())
        || exit.door.into_iter().chain([exit.to]).any(|on_the_way| world.has(on_the_way, Flag::Allow))
}
