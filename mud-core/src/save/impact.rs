//! What new rules would do to a game, worked out without changing it or running any script.

use std::collections::BTreeSet;
use std::fmt;

use super::renames::{HISTORY, Renames};
use super::{Snapshot, world_note};
use crate::base::{Entity, Note, Square, Str};
use crate::rules::{Def, Grid, Kind, Rules, Shape};
use crate::world::World;

/// The world's note of the number of its last migration. One that has not started has none.
pub(crate) const VERSION: Note<i64> = Note::new("$version");
/// How many ids a message names.
const LISTED: usize = 10;

/// What a reload would do that a host may want to ask about first, or make a backup for.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Impact {
    /// The numbers of the migrations that would run.
    pub migrations: Vec<u32>,
    /// The ids of the places that would be taken from under players who are in the game.
    pub occupied: BTreeSet<Str>,
    /// The ids of the things that would be taken from players, whether in the game or not.
    pub carried: BTreeSet<Str>,
    /// The ids of the rooms and containers that would be taken from around things that exist once, and were put there in play.
    pub holding: BTreeSet<Str>,
}

impl Impact {
    /// Whether it would do none of these.
    pub fn is_harmless(&self) -> bool {
        *self == Self::default()
    }
}

/// A sentence for each thing that it would do.
impl fmt::Display for Impact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let migration = |number| format!("It would run migration {number}, which changes the save for good.");
        let mut lines: Vec<_> = self.migrations.iter().map(migration).collect();
        for (ids, what) in [
            (&self.occupied, "places that players are in"),
            (&self.carried, "things that players carry"),
            (&self.holding, "places where things have been put"),
        ] {
            lines.extend((!ids.is_empty()).then(|| format!("It would take away {what}: {}.", listed(ids))));
        }
        f.write_str(&lines.join("\n"))
    }
}

impl Snapshot {
    /// The numbers of the migrations that restoring it under these rules would run.
    pub fn migrations_due(&self, rules: &Rules) -> Vec<u32> {
        migrations_after(world_note(&self.records, VERSION.name()).as_int(), rules)
    }
}

pub(crate) fn impact(world: &World, rules: &Rules) -> Impact {
    let old = |entity| world.node(entity).map(|node| &world.rules[world.rules.grid_or_self(node.def)]);
    let renames = Renames::new(rules, world.own(Entity::WORLD, HISTORY.name()));
    let is_place = |def: &Def| matches!(def.kind, Kind::Room | Kind::Grid);
    let lost = |entity| {
        let old = old(entity)?;
        let stays = renames
            .find(rules, &old.id)
            .map(|new| &rules[new])
            .is_some_and(|new| is_place(old) == is_place(new) && !loses_ground(world, entity, new));
        (!stays).then(|| old.id.clone())
    };
    let around = |entity| {
        let holders = std::iter::successors(world.holder(entity), |&inner| world.holder(inner));
        holders.chain(world.copy_of(entity))
    };
    // Such a thing would go back to its `at`, where anyone could take it.
    let is_put_away = |&thing: &Entity| {
        let has_moved = |node| {
            !world.place(node).original && !world.above(node).chain([node]).any(|it| it.kind.is_person())
        };
        world.node(thing).is_some_and(has_moved) && lost(thing).is_none()
    };
    let unique = world.rules.all().filter(|(_, def)| def.at.is_some());
    let put_away = unique.filter_map(|(id, _)| world.instance(id)).filter(is_put_away);
    let carried = world.accounts.values().flat_map(|&player| world.descendants(player));
    Impact {
        holding: put_away.flat_map(around).filter_map(lost).collect(),
        migrations: migrations_after(world.note(Entity::WORLD, VERSION), rules),
        occupied: world.players().flat_map(around).filter_map(lost).collect(),
        carried: carried.filter_map(lost).collect(),
    }
}

fn migrations_after(version: Option<i64>, rules: &Rules) -> Vec<u32> {
    let numbers = rules.migrations.iter().map(|&(number, ..)| number);
    numbers.filter(|&number| version.is_some_and(|version| i64::from(number) > version)).collect()
}

/// Whether a cell would be walled in, cut off or generated afresh, if this were its grid's definition.
fn loses_ground(world: &World, cell: Entity, def: &Def) -> bool {
    let Some((entity, square)) = cell.square() else { return false };
    let (Some((old, terrain)), Some(new)) = (world.terrain(entity), def.grid()) else { return true };
    let is_wall = |grid: &Grid, tile: u16| grid.tiles[usize::from(tile)].is_wall;
    match (&old.shape, &new.shape) {
        (_, Shape::Drawn(map, ground)) => {
            ground.index(shifted(square, &old.shape, map.corner)).is_none_or(|index| {
                let was_open = |index: usize| !is_wall(old, terrain.ground.tiles[index]);
                is_wall(new, ground.tiles[index]) && terrain.ground.index(square).is_some_and(was_open)
            })
        }
        (Shape::Generated(old), Shape::Generated(new)) => {
            old.label() != new.label() && world.node(entity).is_some_and(|node| node.placed)
        }
        (Shape::Drawn(..), Shape::Generated(_)) => true,
    }
}

/// Where a square will be once the top left of its infinite map is at `corner`.
fn shifted((x, y): Square, old: &Shape, corner: Option<(i64, i64)>) -> Square {
    let (Shape::Drawn(map, _), Some(new)) = (old, corner) else { return (x, y) };
    let old = map.corner.unwrap_or(new);
    (x.wrapping_add(old.0.wrapping_sub(new.0) as u32), y.wrapping_add(old.1.wrapping_sub(new.1) as u32))
}

/// The first few, in quotes.
pub(crate) fn listed(ids: &BTreeSet<Str>) -> String {
    let shown: Vec<_> = ids.iter().take(LISTED).map(|id| format!("\"{id}\"")).collect();
    shown.join(", ") + if ids.len() > LISTED { " and more" } else { "" }
}
