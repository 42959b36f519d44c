//! What each player has seen: a bit for each room and cell, 64 to an entry of a note.

use std::collections::BTreeMap;

use super::senses::{is_in_the_dark, surroundings};
use crate::base::{Entity, Fault, Key, Note, Square, Str, Table};
use crate::world::World;

pub(crate) const SEEN: Note<Table> = Note::new("$seen");
/// How many cells away one sees, unless the tile has a `sight`, and at the most.
const SIGHT: i64 = 5;
const FURTHEST: i64 = 32;

/// The entry that a place is in, and its bit. The cells of an entry are 8 by 8, so that a view touches few.
fn bit_of(place: Entity) -> (Key, i64) {
    let (first, bit) = match place.square() {
        Some((grid, (x, y))) => (Entity::cell(grid, (x & !7, y & !7)).id(), y % 8 * 8 + x % 8),
        None => (place.id() & !63, place.id() as u32 & 63),
    };
    (Key::Int(first as i64), 1 << bit)
}

/// A note of what has been seen, once its places have new ids.
pub(crate) fn move_seen(seen: &Table, new_id: impl Fn(Entity) -> Entity) -> Table {
    let mut entries = BTreeMap::<Key, i64>::new();
    for (key, bits) in seen.iter() {
        let (&Key::Int(first), Some(bits)) = (key, bits.as_int()) else { continue };
        let place = |bit: u32| match Entity::from_id(first as u64).and_then(Entity::square) {
            Some((grid, (x, y))) => Some(Entity::cell(grid, (x | (bit % 8), y | (bit / 8)))),
            None => Entity::from_id(first as u64 | u64::from(bit)),
        };
        let places = (0..64).filter(|bit| bits >> bit & 1 == 1).filter_map(place);
        for (key, bit) in places.map(&new_id).map(bit_of) {
            *entries.entry(key).or_default() |= bit;
        }
    }
    entries.into_iter().collect()
}

/// Whether the player has been in a room while it was lit, or on a grid, or has had a cell in sight.
#[inline]
pub fn has_seen(world: &World, player: Entity, place: Entity) -> bool {
    let ((keeper, note), (key, bit)) = (memory_of(world, player, place), bit_of(place));
    world.note(keeper, note).and_then(|seen| seen.get(&key).as_int()).is_some_and(|bits| bits & bit != 0)
}

/// Records where a player is, and what they can see from there. Says whether the place may be new to them, as a cell
/// always may.
#[inline]
pub(crate) fn look_around(world: &mut World, player: Entity) -> Result<bool, Fault> {
    let Some(room) = world.room(player) else { return Ok(false) };
    let place = world.grid_or_self(room);
    let is_new = !has_seen(world, player, place);
    if is_new && (room.is_cell() || !is_in_the_dark(world, player)) {
        remember(world, player, place, [bit_of(place)])?;
    }
    if room.is_cell() {
        let mut entries = BTreeMap::new();
        for (key, bit) in cells_in_sight(world, player).into_iter().map(bit_of) {
            *entries.entry(key).or_default() |= bit;
        }
        remember(world, player, place, entries)?;
    }
    Ok(is_new || room.is_cell())
}

/// The cells that someone on a grid can see now, row by row. In the dark, it is only their own.
pub fn cells_in_sight(world: &World, viewer: Entity) -> Vec<Entity> {
    let Some(here) = world.room(viewer) else { return Vec::new() };
    let Some((entity, eye)) = here.square() else { return Vec::new() };
    let is_blind = is_in_the_dark(world, viewer) || surroundings(world, viewer) != Some(here);
    let Some((grid, terrain)) = world.terrain(entity).filter(|_| !is_blind) else { return vec![here] };
    let sight = world.prop(here, "sight").as_int().unwrap_or(SIGHT).clamp(0, FURTHEST) as u32;
    let is_opaque = |square| terrain.surface(grid, square).is_none_or(|surface| surface.is_opaque);
    let is_near = |(x, y): Square| x.abs_diff(eye.0).pow(2) + y.abs_diff(eye.1).pow(2) <= sight * (sight + 1);
    let (left, top) = (eye.0.saturating_sub(sight), eye.1.saturating_sub(sight));
    let (right, bottom) =
        ((eye.0 + sight).min(terrain.ground.width - 1), (eye.1 + sight).min(terrain.ground.height - 1));
    let window = || (top..=bottom).flat_map(|y| (left..=right).map(move |x| (x, y)));
    let is_lit = |square| {
        square == eye
            || is_near(square) && !is_opaque(square) && between(eye, square).all(|on| !is_opaque(on))
    };
    let lit: Vec<_> = window().map(is_lit).collect();
    let lit = |(x, y): Square| lit[((y - top) * (right - left + 1) + x - left) as usize];
    // A wall shows from the floor before it, or the sides of a corridor would have gaps.
    let towards = |at: u32, eye: u32| at.wrapping_add_signed(eye.cmp(&at) as i32);
    let is_faced = |(x, y): Square| {
        let (nearer_x, nearer_y) = (towards(x, eye.0), towards(y, eye.1));
        is_near((x, y))
            && is_opaque((x, y))
            && [(nearer_x, y), (x, nearer_y), (nearer_x, nearer_y)].into_iter().any(lit)
    };
    let seen = window().filter(|&square| lit(square) || is_faced(square));
    seen.map(|square| Entity::cell(entity, square)).collect()
}

fn remember(
    world: &mut World,
    player: Entity,
    place: Entity,
    entries: impl IntoIterator<Item = (Key, i64)>,
) -> Result<(), Fault> {
    let (keeper, note) = memory_of(world, player, place);
    for (key, bits) in entries {
        let old = world.note_entry(keeper, note.clone(), key.clone()).as_int().unwrap_or(0);
        if old | bits != old {
            world.set_note_entry(keeper, note.clone(), key, old | bits)?;
        }
    }
    Ok(())
}

/// What is known of a place that was made in play is kept on that place, so that it goes when the place does.
#[inline]
fn memory_of(world: &World, player: Entity, place: Entity) -> (Entity, Note<Table, Str>) {
    let place = world.grid_or_self(place);
    match world.node(place).is_none_or(|node| node.placed) {
        true => (player, SEEN.of("")),
        false => (place, SEEN.of(&ecow::eco_format!(":{}", player.id()))),
    }
}

/// The cells on the straight line between two, without its ends.
fn between(from: Square, to: Square) -> impl Iterator<Item = Square> {
    let steps = from.0.abs_diff(to.0).max(from.1.abs_diff(to.1));
    let along =
        move |from: u32, to: u32, step: u32| (2 * (from * (steps - step) + to * step) + steps) / (2 * steps);
    (1..steps).map(move |step| (along(from.0, to.0, step), along(from.1, to.1, step)))
}
