//! Finds what players can never get to.

use foldhash::HashMap;
use foldhash::HashSet;
use std::collections::VecDeque;

use crate::base::Entity;
use crate::rules::{Flag, Kind, Problem};
use crate::world::World;

/// More rooms out of reach than this, in one file, get one warning.
const MOST_ROOMS_LISTED: usize = 5;

/// Rooms that no exit leads to, and keys that are behind their own locks. A script can do anything, so a room or
/// thing whose id is `in_code` is taken to be within reach.
pub fn lint_world(world: &World, in_code: impl Fn(&str) -> bool) -> Vec<Problem> {
    let scripted = |entity: &Entity| {
        world
            .def(*entity)
            .is_some_and(|def| def.unique && in_code(def.id.rsplit(':').next().unwrap_or_default()))
    };
    let all = world.entities();
    let given: Vec<_> = all.iter().copied().filter(scripted).chain([world.charted(world.start())]).collect();
    let (unlocked, _) = reach(world, &given, |_| None);
    let key_of = |lock: Entity| {
        world.prop(lock, "key").as_str().filter(|_| world.has(lock, Flag::Locked) && !scripted(&lock))
    };
    let (_, stuck) = reach(world, &given, key_of);

    let mut problems = Vec::new();
    let mut warn = |entity, message: String| {
        problems.extend(world.def(entity).map(|def| def.problem(message).warning()))
    };
    let mut cut_off = std::collections::BTreeMap::<_, Vec<_>>::new();
    for room in world.rooms().into_iter().filter(|room| !unlocked.contains(room)) {
        cut_off.entry(world.def(room).map(|def| def.origin.file.as_str())).or_default().push(room);
    }
    for rooms in cut_off.into_values() {
        if rooms.len() > MOST_ROOMS_LISTED {
            let others = rooms.len() - 1;
            warn(
                rooms[0],
                format!(
                    "no way leads here from the start, nor to {others} other rooms in this file; add exits to them"
                ),
            );
            continue;
        }
        for room in rooms {
            warn(room, "no way leads here from the start; add an exit to it".into());
        }
    }
    // A key that is nowhere at all is a script's to make.
    let keys: HashSet<_> = unlocked
        .iter()
        .filter_map(|&thing| world.node(thing))
        .flat_map(|node| world.rules.lineage(node.def))
        .map(|def| def.id.as_str())
        .collect();
    for (lock, key) in stuck.into_iter().filter(|(_, key)| keys.contains(key)) {
        warn(
            lock,
            format!(
                "its key \"{key}\" can only be reached through this lock, or another like it; move the key"
            ),
        );
    }
    problems
}

/// All that can be got to from `given`, and the locks whose keys cannot.
fn reach<'a>(
    world: &'a World,
    given: &[Entity],
    key_of: impl Fn(Entity) -> Option<&'a str>,
) -> (HashSet<Entity>, Vec<(Entity, &'a str)>) {
    let (mut reached, mut keys) = (HashSet::default(), HashSet::default());
    let player =
        world.rules.find(Kind::Player.word()).into_iter().flat_map(|player| world.rules.stock(player));
    keys.extend(player.flat_map(|stock| world.rules.lineage(stock.def)).map(|def| def.id.as_str()));
    // By key: each lock, and what is behind it.
    let mut locked = HashMap::<&str, Vec<(Entity, Entity)>>::default();
    let mut waiting: VecDeque<_> = given.iter().copied().collect();
    while let Some(entity) = waiting.pop_front() {
        let Some(node) = world.node(entity).filter(|_| reached.insert(entity)) else { continue };
        for id in world.rules.lineage(node.def).map(|def| def.id.as_str()).filter(|&id| keys.insert(id)) {
            waiting.extend(locked.remove(id).into_iter().flatten().map(|(_, behind)| behind));
        }
        for (lock, behind) in world
            .contents(entity)
            .map(|thing| (Some(entity), thing))
            .chain(world.made_cells(entity).map(|cell| (None, cell)))
            .chain(world.charted_exits(entity).map(|exit| (exit.door, exit.to)))
        {
            match lock.and_then(|lock| Some((lock, key_of(lock).filter(|key| !keys.contains(key))?))) {
                Some((lock, key)) => locked.entry(key).or_default().push((lock, behind)),
                None => waiting.push_back(behind),
            }
        }
    }
    let mut stuck: Vec<_> = locked
        .into_iter()
        .flat_map(|(key, locks)| locks.into_iter().map(move |(lock, _)| (lock, key)))
        .collect();
    stuck.sort_unstable();
    stuck.dedup();
    (reached, stuck)
}
