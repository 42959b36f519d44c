//! Ways from one place to another, over rooms and grids alike.
//!
//! What a step costs depends only on the place entered, so the first way found into a place is its cheapest, and a
//! cell needs one byte. A general search, with a heap and a hash map, is ten times slower on a large grid.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::base::{Square, step};
use crate::features::ways;
use crate::perception::{has_seen, in_view};
use crate::rules::Ground;
use crate::world::Node;
use crate::{Entity, Flag, Game, Outcome, Str, World};

/// Straight steps come first, so that a way does not zigzag for nothing.
const STEPS: [(&str, (i32, i32)); 8] = [
    ("north", (0, -1)),
    ("east", (1, 0)),
    ("south", (0, 1)),
    ("west", (-1, 0)),
    ("northeast", (1, -1)),
    ("southeast", (1, 1)),
    ("southwest", (-1, 1)),
    ("northwest", (-1, -1)),
];
/// In [`Board::came`]: the cell has not been reached, or it was by an exit. Otherwise, one more than the step.
const UNREACHED: u8 = 0;
const BY_EXIT: u8 = u8::MAX;
/// What looking at a place costs, in halves of a script's step.
const CELL_WORK: u64 = 1;
const ROOM_WORK: u64 = 16;

/// What a depth-first search did.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Walk {
    /// The directions of the way that it found, which need not be the shortest.
    pub way: Option<Vec<Str>>,
    /// Every place that it went to, in order.
    pub visits: Vec<Entity>,
}

pub(crate) enum Goal<'a> {
    Place(Entity),
    /// The nearest room or tile that passes.
    Any(&'a dyn Fn(&World, &Node) -> bool),
}

pub(crate) struct Search<'a> {
    goal: Goal<'a>,
    walker: Option<Entity>,
    /// It keeps out of uncharted places that the walker has not seen.
    pub avoids_uncharted: bool,
    /// The work after which it gives up.
    pub max_steps: u64,
    work: u64,
    boards: Vec<Board>,
    /// How each place was reached that was not by a step on a grid.
    came: HashMap<Entity, Option<(Entity, Str)>>,
}

/// A grid that the search has got into.
struct Board {
    grid: Entity,
    ground: Arc<Ground>,
    tiles: Arc<Vec<u16>>,
    going: Vec<Going>,
    steps: usize,
    is_rewired: bool,
    guarded: HashSet<Entity>,
    came: Vec<u8>,
}

/// What a tile means to this search.
#[derive(Clone, Copy)]
struct Going {
    cost: u32,
    is_wall: bool,
    is_goal: bool,
    has_exits: bool,
    is_uncharted: bool,
    /// `None` until it has been asked.
    is_allowed: Option<bool>,
}

/// The directions of the cheapest way between two places, or the places where two things are. It goes through
/// closed doors, and through locked ones if the walker has the key; and it keeps to the ways that the walker may
/// take. The search counts against the budget.
pub fn path(game: &mut Game, from: Entity, to: Entity, walker: Option<Entity>) -> Outcome<Option<Vec<Str>>> {
    let Some((from, to)) = ends(game, from, to) else { return Ok(None) };
    Search::new(Goal::Place(to), walker).cheapest(game, from)
}

/// Like [`path`](path), but it tries each exit in turn as far as it goes, and says where it has been.
pub fn depth_first(game: &mut Game, from: Entity, to: Entity, walker: Option<Entity>) -> Outcome<Walk> {
    let Some((from, to)) = ends(game, from, to) else { return Ok(Walk { way: None, visits: Vec::new() }) };
    let mut search = Search::new(Goal::Place(to), walker);
    search.arrive(game, from, None);
    let (mut trail, mut visits) = (vec![from], vec![from]);
    while let Some(&at) = trail.last().filter(|&&at| at != to) {
        let mut next = None;
        search.expand(game, at, true, |place, _| next = Some(place))?;
        trail.truncate(trail.len() - usize::from(next.is_none()));
        trail.extend(next);
        visits.extend(next);
    }
    Ok(Walk { way: trail.last().map(|_| search.way_to(to)), visits })
}

fn ends(game: &Game, from: Entity, to: Entity) -> Option<(Entity, Entity)> {
    let room = |entity| game.room(entity).filter(|_| game.exists(entity));
    room(from).zip(room(to))
}

impl<'a> Search<'a> {
    pub fn new(goal: Goal<'a>, walker: Option<Entity>) -> Self {
        Self {
            goal,
            walker,
            avoids_uncharted: false,
            max_steps: u64::MAX,
            work: 0,
            boards: Vec::new(),
            came: HashMap::default(),
        }
    }

    pub fn has_given_up(&self) -> bool {
        self.work / 2 > self.max_steps
    }

    pub fn cheapest(&mut self, game: &mut Game, from: Entity) -> Outcome<Option<Vec<Str>>> {
        self.arrive(game, from, None);
        let (mut nearest, mut next) = (vec![from], Vec::new());
        // Most steps cost 1, and never touch this.
        let (mut distance, mut further) = (0u64, BTreeMap::<u64, Vec<Entity>>::new());
        loop {
            for place in nearest.drain(..) {
                if self.is_goal(game, place) {
                    return Ok(Some(self.way_to(place)));
                }
                self.expand(game, place, false, |place, cost| match cost {
                    1 => next.push(place),
                    _ => further.entry(distance + u64::from(cost)).or_default().push(place),
                })?;
            }
            distance = match further.first_key_value() {
                _ if self.has_given_up() => return Ok(None),
                _ if !next.is_empty() => distance + 1,
                Some((&least, _)) => least,
                None => return Ok(None),
            };
            std::mem::swap(&mut nearest, &mut next);
            nearest.extend(further.remove(&distance).into_iter().flatten());
        }
    }

    #[inline]
    fn is_goal(&mut self, world: &World, place: Entity) -> bool {
        match self.goal {
            Goal::Place(goal) => goal == place,
            Goal::Any(passes) => match self.locate(world, place) {
                Some((board, index)) => self.boards[board].going(index).is_goal,
                None => world.node(place).is_some_and(|node| passes(world, node)),
            },
        }
    }

    /// Reaches the places next to this one that have not been reached yet, or only the first of them.
    #[inline]
    fn expand(
        &mut self,
        game: &mut Game,
        place: Entity,
        only_one: bool,
        mut reach: impl FnMut(Entity, u32),
    ) -> Outcome {
        let plain = self.locate(game, place).filter(|&(board, index)| {
            let board = &self.boards[board];
            !(board.going(index).has_exits
                || board.is_rewired && game.is_rewired(place)
                || board.guarded.contains(&place))
        });
        let (Some((number, _)), Some((grid, square))) = (plain, place.square()) else {
            return self.expand_by_exits(game, place, only_one, &mut reach);
        };
        self.charge(game, CELL_WORK)?;
        let Ground { width, height, .. } = *self.boards[number].ground;
        for (way, &(direction, offset)) in (1..).zip(&STEPS[..self.boards[number].steps]) {
            let (board, to) = (
                &self.boards[number],
                (square.0.wrapping_add_signed(offset.0), square.1.wrapping_add_signed(offset.1)),
            );
            let index = |(x, y): Square| (y * width + x) as usize;
            if to.0 >= width || to.1 >= height || board.came[index(to)] != UNREACHED {
                continue;
            }
            let (cell, going) = (Entity::cell(grid, to), board.going(index(to)));
            let is_easy = going.is_allowed == Some(true) && !going.is_uncharted;
            if step(square, offset, |square| !board.going(index(square)).is_wall).is_some()
                && (is_easy || self.may_enter(game, cell, direction)?)
            {
                self.boards[number].came[index(to)] = way;
                reach(cell, going.cost);
                if only_one {
                    break;
                }
            }
        }
        Ok(())
    }

    fn expand_by_exits(
        &mut self,
        game: &mut Game,
        place: Entity,
        only_one: bool,
        reach: &mut dyn FnMut(Entity, u32),
    ) -> Outcome {
        self.charge(game, ROOM_WORK)?;
        let exits = game.exits(place).filter(|exit| !exit.hidden && !self.has_reached(game, exit.to));
        let mut exits: smallvec::SmallVec<[_; 4]> =
            exits.map(|exit| (Str::from(exit.direction), exit.to, exit.door)).collect();
        if place.is_cell() {
            exits.sort_by_key(|(direction, ..)| {
                STEPS.iter().position(|(known, _)| known == direction).unwrap_or(STEPS.len())
            });
        }
        for (direction, to, door) in exits {
            if !self.has_reached(game, to) && self.may_pass(game, place, &direction, to, door)? {
                self.arrive(game, to, Some((place, direction)));
                reach(to, cost(game, to));
                if only_one {
                    break;
                }
            }
        }
        Ok(())
    }

    fn may_pass(
        &mut self,
        game: &mut Game,
        from: Entity,
        direction: &str,
        to: Entity,
        door: Option<Entity>,
    ) -> Outcome<bool> {
        // Where a private exit leads is not known until someone goes.
        let is_unknown =
            game.passage(from, direction).is_some_and(|it| it.private) && game.copy_of(to).is_none();
        if is_unknown || door.is_some_and(|door| !ways::opens(game, self.walker, door)) {
            return Ok(false);
        }
        if !self.walker.map_or(Ok(true), |walker| ways::may_leave(game, walker, from, direction, door))? {
            return Ok(false);
        }
        self.may_enter(game, to, direction)
    }

    #[inline(never)]
    fn may_enter(&mut self, game: &mut Game, place: Entity, direction: &str) -> Outcome<bool> {
        let is_known = |walker| has_seen(game, walker, place);
        if self.avoids_uncharted && game.flag(place, "uncharted") && !self.walker.is_some_and(is_known) {
            return Ok(false);
        }
        let tile = self
            .locate(game, place)
            .map(|(board, index)| (board, usize::from(self.boards[board].tiles[index])));
        if let Some(is_allowed) = tile.and_then(|(board, tile)| self.boards[board].going[tile].is_allowed) {
            return Ok(is_allowed);
        }
        let is_allowed =
            self.walker.map_or(Ok(true), |walker| ways::may_enter(game, walker, place, direction))?;
        if let Some((board, tile)) = tile {
            self.boards[board].going[tile].is_allowed = Some(is_allowed);
        }
        Ok(is_allowed)
    }

    #[inline]
    fn charge(&mut self, game: &mut Game, work: u64) -> Outcome {
        const BATCH: u64 = 256;
        self.work += work;
        if self.work % BATCH < work {
            game.spend(BATCH / 2)?;
        }
        Ok(())
    }

    fn has_reached(&self, world: &World, place: Entity) -> bool {
        let on_board = |(grid, square)| Some(self.came_to(grid, square)? != UNREACHED);
        !world.exists(place)
            || place.square().and_then(on_board).unwrap_or_else(|| self.came.contains_key(&place))
    }

    fn came_to(&self, grid: Entity, square: Square) -> Option<u8> {
        let board = self.boards.iter().find(|board| board.grid == grid)?;
        Some(board.came[board.ground.index(square)?])
    }

    fn arrive(&mut self, world: &World, place: Entity, by: Option<(Entity, Str)>) {
        if let Some((board, index)) = self.locate(world, place) {
            self.boards[board].came[index] = BY_EXIT;
        }
        self.came.insert(place, by);
    }

    fn way_to(&self, mut place: Entity) -> Vec<Str> {
        let mut way = Vec::new();
        loop {
            let stepped = place.square().and_then(|(grid, (x, y))| {
                let &(direction, (east, south)) = STEPS.get(usize::from(self.came_to(grid, (x, y))?) - 1)?;
                let from = (x.wrapping_add_signed(-east), y.wrapping_add_signed(-south));
                Some((Entity::cell(grid, from), Str::from(direction)))
            });
            let Some((from, direction)) = stepped.or_else(|| self.came.get(&place)?.clone()) else { break };
            way.push(direction);
            place = from;
        }
        way.reverse();
        way
    }

    /// A cell's board, and its position there.
    #[inline]
    fn locate(&mut self, world: &World, place: Entity) -> Option<(usize, usize)> {
        let (grid, square) = place.square()?;
        let known = self.boards.iter().rposition(|board| board.grid == grid);
        let board = known.or_else(|| self.add_board(world, grid))?;
        Some((board, self.boards[board].ground.index(square)?))
    }

    #[cold]
    fn add_board(&mut self, world: &World, entity: Entity) -> Option<usize> {
        let (grid, terrain) = world.terrain(entity)?;
        let going = grid.tiles.iter().map(|surface| {
            let (def, node) = (&world.rules[surface.def], world.stand_in(surface.def));
            Going {
                cost: surface.cost,
                is_wall: surface.is_wall,
                is_goal: matches!(self.goal, Goal::Any(passes) if passes(world, node)),
                has_exits: !def.exits.is_empty(),
                is_uncharted: self.avoids_uncharted && world.prop_of(node, "uncharted").is_true(),
                is_allowed: (!node.has(Flag::Allow) && !ways::is_closed_to_npcs(world, node)).then_some(true),
            }
        });
        self.boards.push(Board {
            grid: entity,
            ground: terrain.ground.clone(),
            tiles: terrain.tiles.clone(),
            going: going.collect(),
            steps: if grid.has_diagonals { 8 } else { 4 },
            is_rewired: !terrain.rewired.is_empty(),
            guarded: world
                .made_cells(entity)
                .filter(|&cell| ways::guards(world, cell).next().is_some())
                .collect(),
            came: vec![UNREACHED; terrain.tiles.len()],
        });
        Some(self.boards.len() - 1)
    }
}

impl Board {
    #[inline]
    fn going(&self, index: usize) -> Going {
        self.going[usize::from(self.tiles[index])]
    }
}

/// What it costs to enter a place: its `cost`, as a whole number, and 1 at the least.
pub(crate) fn cost(world: &World, place: Entity) -> u32 {
    (world.prop(place, "cost").as_float().unwrap_or(1.).ceil() as u32).max(1)
}

/// What someone carries that is the key of a lock.
pub(crate) fn key_to(world: &World, carrier: Entity, lock: Entity) -> Option<Entity> {
    in_view(world, carrier).find(|&thing| fits(world, thing, lock))
}

/// Whether a thing is the key of a lock.
pub(crate) fn fits(world: &World, key: Entity, lock: Entity) -> bool {
    let wanted = world.prop(lock, "key");
    wanted.as_entity() == Some(key) || wanted.as_str().is_some_and(|id| world.is(key, id))
}
