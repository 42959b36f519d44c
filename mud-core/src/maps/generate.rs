//! Mazes and dungeons from a seed. Each has a way from its start to its exit.

use std::collections::VecDeque;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::base::{Key, MAX_SIDE, Square, Table, Value, did_you_mean, step};

const STEPS: [(i32, i32); 4] = [(0, -1), (1, 0), (0, 1), (-1, 0)];
/// The cells that each room of a dungeon has to itself, at the least.
const PLOT: Square = (10, 7);

/// A name, and what digs that style out of solid wall, given the density.
type Style = (&'static str, fn(&mut Layout, f64, &mut Pcg64Mcg));

const STYLES: [Style; 4] = [
    ("maze", |layout, _, rng| layout.maze(rng)),
    ("braided", |layout, _, rng| layout.braided_maze(rng)),
    ("scatter", Layout::scatter),
    ("dungeon", |layout, _, rng| layout.dungeon(rng)),
];

#[derive(Debug, Clone, Copy)]
pub struct Recipe {
    style: Style,
    width: u32,
    height: u32,
    density: f64,
    /// With none, each grid rolls its own.
    pub seed: Option<u64>,
}

/// What was generated. A save holds this and not the seed, so that it does not depend on the generator.
pub struct Layout {
    pub width: u32,
    pub height: u32,
    /// Row by row.
    pub walls: Vec<bool>,
    pub start: Square,
    pub exit: Square,
}

impl Default for Recipe {
    fn default() -> Self {
        Self { style: STYLES[0], width: 21, height: 21, density: 0.3, seed: None }
    }
}

impl Recipe {
    pub const FIELDS: [&str; 5] = ["generate", "width", "height", "density", "seed"];

    /// Sets one of the [`FIELDS`](Self::FIELDS).
    pub fn set(&mut self, field: &str, value: &Value) -> Result<(), String> {
        let wrong = |what: &str| format!("`{field}` must be {what}, not {value}");
        let side = || {
            let side = value.as_int().filter(|side| (2..=MAX_SIDE.into()).contains(side));
            side.map(|side| side as u32).ok_or_else(|| wrong(&format!("a whole number from 2 to {MAX_SIDE}")))
        };
        match field {
            "width" => self.width = side()?,
            "height" => self.height = side()?,
            "seed" => self.seed = Some(value.as_int().ok_or_else(|| wrong("a whole number"))? as u64),
            "density" => {
                let density = value.as_float().filter(|density| (0.0..=1.0).contains(density));
                self.density = density.ok_or_else(|| wrong("from 0 to 1, as in 0.3 for 30%"))?;
            }
            _ => {
                let style = STYLES.iter().find(|(name, _)| value.as_str() == Some(name));
                let hint = did_you_mean(value.as_str().unwrap_or_default(), STYLES.map(|(name, _)| name));
                self.style =
                    *style.ok_or_else(|| wrong(r#""maze", "braided", "scatter" or "dungeon""#) + &hint)?;
            }
        }
        Ok(())
    }

    pub fn cells(&self) -> u64 {
        u64::from(self.width * self.height)
    }

    /// Text that changes when the recipe does.
    pub fn label(&self) -> String {
        let Self { style: (style, _), width, height, density, seed } = *self;
        let seed = seed.map(|seed| seed.to_string()).unwrap_or_default();
        format!("{style} {width} {height} {density} {seed}")
    }

    pub fn generate(&self, seed: u64) -> Layout {
        let Self { style: (_, dig), width, height, density, .. } = *self;
        let walls = vec![true; self.cells() as usize];
        let mut layout = Layout { width, height, walls, start: (0, 0), exit: (width - 1, height - 1) };
        dig(&mut layout, density, &mut Pcg64Mcg::seed_from_u64(seed));
        layout
    }
}

impl Layout {
    /// A list of the sizes, the ends, and the walls at six to a character.
    pub fn to_value(&self) -> Value {
        let pack = |six: &[bool]| {
            char::from(b'0' + six.iter().rev().fold(0, |bits, &wall| bits << 1 | u8::from(wall)))
        };
        let numbers =
            [self.width, self.height, self.start.0, self.start.1, self.exit.0, self.exit.1].map(Value::from);
        Table::list(numbers.into_iter().chain([self.walls.chunks(6).map(pack).collect::<String>().into()]))
            .into()
    }

    pub fn from_value(value: &Value) -> Option<Self> {
        let entry = |position| value.at(&[Key::Int(position)]);
        let number =
            |position| u32::try_from(entry(position).as_int()?).ok().filter(|&number| number <= MAX_SIDE);
        let (width, height) = (number(1)?, number(2)?);
        let unpack = |byte: u8| (0..6).map(move |bit| byte.wrapping_sub(b'0') >> bit & 1 == 1);
        let walls: Vec<_> =
            entry(7).as_str()?.bytes().flat_map(unpack).take((width * height) as usize).collect();
        let layout =
            Self { width, height, walls, start: (number(3)?, number(4)?), exit: (number(5)?, number(6)?) };
        let is_whole = layout.walls.len() == (width * height) as usize;
        (is_whole && layout.has(layout.start) && layout.has(layout.exit)).then_some(layout)
    }

    pub fn index(&self, (x, y): Square) -> usize {
        (y * self.width + x) as usize
    }

    fn has(&self, (x, y): Square) -> bool {
        x < self.width && y < self.height
    }

    fn is_wall(&self, square: Square) -> bool {
        self.walls[self.index(square)]
    }

    /// Opens every cell of the rectangle that has these corners.
    fn dig(&mut self, one: Square, other: Square) {
        for y in one.1.min(other.1)..=one.1.max(other.1) {
            let (first, last) = (self.index((one.0.min(other.0), y)), self.index((one.0.max(other.0), y)));
            self.walls[first..=last].fill(false);
        }
    }

    fn corridor(&mut self, from: Square, to: Square) {
        self.dig(from, (to.0, from.1));
        self.dig((to.0, from.1), to);
    }

    /// Its junctions are the cells whose x and y are both even.
    fn maze(&mut self, rng: &mut Pcg64Mcg) {
        let size = (self.width.div_ceil(2), self.height.div_ceil(2));
        spanning_tree(size, rng, |from, to| self.dig((from.0 * 2, from.1 * 2), (to.0 * 2, to.1 * 2)));
        self.corridor(self.exit, (self.exit.0 & !1, self.exit.1 & !1));
    }

    /// Each of its dead ends is opened into another passage.
    fn braided_maze(&mut self, rng: &mut Pcg64Mcg) {
        self.maze(rng);
        let (width, height) = (self.width, self.height);
        for at in (0..height).step_by(2).flat_map(|y| (0..width).step_by(2).map(move |x| (x, y))) {
            let junctions = around((at.0 / 2, at.1 / 2), (width.div_ceil(2), height.div_ceil(2)));
            let (shut, open): (Vec<_>, Vec<_>) = junctions
                .map(|(x, y)| (at.0 / 2 + x, at.1 / 2 + y))
                .partition(|&between| self.is_wall(between));
            if let Some(&between) = shut.choose(rng).filter(|_| open.len() == 1) {
                self.dig(between, between);
            }
        }
    }

    /// Walls that are in the way are moved elsewhere, so the density holds for as long as there is room.
    fn scatter(&mut self, density: f64, rng: &mut Pcg64Mcg) {
        let count = (self.walls.len() as f64 * density).round() as usize;
        let mut order: Vec<u32> = (0..self.walls.len() as u32).collect();
        order.shuffle(rng);
        let build = |walls: &mut [bool], is_way: &[bool]| {
            walls.fill(false);
            let sites = order.iter().map(|&index| index as usize).filter(|&index| !is_way[index]);
            sites.take(count).for_each(|index| walls[index] = true);
        };
        let nowhere = vec![false; self.walls.len()];
        build(&mut self.walls, &nowhere);
        let is_way = self.way_through_fewest_walls(rng);
        build(&mut self.walls, &is_way);
    }

    fn way_through_fewest_walls(&self, rng: &mut Pcg64Mcg) -> Vec<bool> {
        let mut came = vec![None; self.walls.len()];
        let (mut open, mut shut) = (VecDeque::from([self.start]), Vec::new());
        came[self.index(self.start)] = Some(0);
        while came[self.index(self.exit)].is_none() {
            let Some(at) = open.pop_front() else {
                shut.shuffle(rng);
                open.extend(shut.drain(..));
                continue;
            };
            for next in around(at, (self.width, self.height)) {
                if came[self.index(next)].is_none() {
                    came[self.index(next)] = Some(self.index(at) as u32);
                    if self.is_wall(next) { shut.push(next) } else { open.push_back(next) }
                }
            }
        }
        let mut is_way = vec![false; self.walls.len()];
        let mut at = self.index(self.exit);
        while !std::mem::replace(&mut is_way[at], true) {
            at = came[at].unwrap_or(0) as usize;
        }
        is_way
    }

    /// A room on each plot, and corridors between neighbours.
    fn dungeon(&mut self, rng: &mut Pcg64Mcg) {
        let plots = ((self.width / PLOT.0).max(1), (self.height / PLOT.1).max(1));
        let mut span = |plot: u32, count: u32, side: u32| {
            let (first, last) = (plot * side / count, (plot + 1) * side / count - 1);
            let (margin, slack) = (u32::from(last - first >= 4), (last - first) / 4);
            (
                first + margin + rng.random_range(0..=slack) * margin,
                last - margin - rng.random_range(0..slack.max(1)),
            )
        };
        let mut rooms = Vec::new();
        for (x, y) in (0..plots.1).flat_map(|y| (0..plots.0).map(move |x| (x, y))) {
            let ((left, right), (top, bottom)) =
                (span(x, plots.0, self.width), span(y, plots.1, self.height));
            self.dig((left, top), (right, bottom));
            self.start = if rooms.is_empty() { (left, top) } else { self.start };
            self.exit = (right, bottom);
            rooms.push((left.midpoint(right), top.midpoint(bottom)));
        }
        let centre = |(x, y): Square| rooms[(y * plots.0 + x) as usize];
        spanning_tree(plots, rng, |from, to| self.corridor(centre(from), centre(to)));
    }
}

fn around(square: Square, (width, height): Square) -> impl Iterator<Item = Square> {
    STEPS.into_iter().filter_map(move |by| step(square, by, |(x, y)| x < width && y < height))
}

/// Joins all the points of a lattice, with no loop, by wandering until stuck and then backing up.
fn spanning_tree(size: Square, rng: &mut Pcg64Mcg, mut join: impl FnMut(Square, Square)) {
    let index = |(x, y): Square| (y * size.0 + x) as usize;
    let (mut joined, mut trail) = (vec![false; (size.0 * size.1) as usize], vec![(0, 0)]);
    joined[0] = true;
    while let Some(&at) = trail.last() {
        let fresh: smallvec::SmallVec<[_; 4]> =
            around(at, size).filter(|&next| !joined[index(next)]).collect();
        match fresh.choose(rng) {
            Some(&next) => {
                joined[index(next)] = true;
                join(at, next);
                trail.push(next);
            }
            None => drop(trail.pop()),
        }
    }
}
