//! Finds what players can never get to.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use foldhash::{HashMap, HashSet};

use crate::{Entity, Flag, Kind, Problem, World};

/// More rooms out of reach than this, in one file, get one warning.
const MOST_ROOMS_LISTED: usize = 5;

/// Rooms that no exit leads to, and keys that are behind their own locks. A script can do anything, so a room or
/// thing whose id is `in_code` is taken to be within reach.
pub fn lint_world(world: &World, in_code: impl Fn(&str) -> bool) -> Vec<Problem> {
    let is_named = |id: &str| in_code(id.rsplit(':').next().unwrap_or(id));
    let scripted = |&entity: &Entity| world.def(entity).is_some_and(|def| def.unique && is_named(&def.id));
    let all = world.entities();
    let given: Vec<_> =
        all.iter().copied().filter(scripted).chain([world.grid_or_self(world.start())]).collect();
    let (unlocked, _) = reach(world, &given, |_| None);
    let key_of = |lock: Entity| {
        world.prop(lock, "key").as_str().filter(|_| world.has(lock, Flag::Locked) && !scripted(&lock))
    };
    let (_, stuck) = reach(world, &given, key_of);

    let mut problems = Vec::new();
    let mut warn = |entity, message: String| {
        problems.extend(world.def(entity).map(|def| def.problem(message).warning()))
    };
    let mut cut_off = BTreeMap::<_, Vec<_>>::new();
    for room in world.rooms().into_iter().filter(|room| !unlocked.contains(room)) {
        cut_off.entry(world.def(room).map(|def| def.origin.file.as_str())).or_default().push(room);
    }
    for rooms in cut_off.into_values() {
        const CUT_OFF: &str = "no way leads here from the start";
        if rooms.len() > MOST_ROOMS_LISTED {
            let others = rooms.len() - 1;
            warn(rooms[0], format!("{CUT_OFF}, nor to {others} other rooms in this file; add exits to them"));
        } else {
            rooms.into_iter().for_each(|room| warn(room, format!("{CUT_OFF}; add an exit to it")));
        }
    }
    // A key that is nowhere at all is a script's to make.
    let defs =
        unlocked.iter().filter_map(|&thing| world.node(thing)).flat_map(|it| world.rules.lineage(it.def));
    let keys: HashSet<_> = defs.map(|def| def.id.as_str()).collect();
    for (lock, key) in stuck.into_iter().filter(|(_, key)| keys.contains(key)) {
        let why = "can only be reached through this lock, or another like it; move the key";
        warn(lock, format!("its key \"{key}\" {why}"));
    }
    problems
}

/// All that can be got to from `given`, and the locks whose keys cannot.
fn reach<'a>(
    world: &'a World,
    given: &[Entity],
    key_of: impl Fn(Entity) -> Option<&'a str>,
) -> (HashSet<Entity>, BTreeSet<(Entity, &'a str)>) {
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
        let inside = world.contents(entity).map(|thing| (Some(entity), thing));
        let cells = world.made_cells(entity).map(|cell| (None, cell));
        for (lock, behind) in
            inside.chain(cells).chain(world.charted_exits(entity).map(|it| (it.door, it.to)))
        {
            match lock.and_then(|lock| Some((lock, key_of(lock).filter(|key| !keys.contains(key))?))) {
                Some((lock, key)) => locked.entry(key).or_default().push((lock, behind)),
                None => waiting.push_back(behind),
            }
        }
    }
    let stuck =
        locked.iter().flat_map(|(&key, locks)| locks.iter().map(move |&(lock, _)| (lock, key))).collect();
    (reached, stuck)
}
