//! Boxes that run, fall and stop at walls. Lengths are in tiles, times in seconds, and y grows downwards.

use std::ops::RangeInclusive;

use mud_core::{Entity, World};
use serde::{Deserialize, Serialize};

const GRAVITY: f32 = 60.0;
const FASTEST_FALL: f32 = 28.0;
/// A box that rests against a tile is not in it, whatever the rounding.
const SKIN: f32 = 0.002;

/// Where a thing is and how it moves. Lua has it as `thing.body`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Body {
    /// Its middle.
    pub x: f32,
    /// Its feet.
    pub y: f32,
    /// Its speed to the right.
    pub vx: f32,
    /// Its speed downwards.
    pub vy: f32,
    /// Of its box.
    pub width: f32,
    /// Of its box.
    pub height: f32,
    /// How many steps ago it last stood on something.
    pub airborne: u32,
    /// Whether it last headed left.
    pub faces_left: bool,
    /// It has no weight.
    pub floats: bool,
    /// Walls do not stop it.
    pub ghost: bool,
}

/// How a body runs. Only Lua writes it, so an edit of `gait` reaches the things that are in play.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Gait {
    speed: f32,
    acceleration: f32,
    friction: f32,
}

/// What a body met in one step.
#[derive(Default)]
pub struct Contact {
    pub wall: bool,
    pub landed: bool,
    /// It stands with nothing under its leading edge.
    pub brink: bool,
    /// The tile that it hit with its head.
    pub ceiling: Option<Entity>,
    pub fell_out: bool,
}

/// A grid as bodies find it: walled at the sides, and open above and below.
pub struct Level<'a> {
    world: &'a World,
    grid: Entity,
    width: i32,
    height: i32,
}

impl<'a> Level<'a> {
    pub fn new(world: &'a World, grid: Entity) -> Self {
        let (width, height) = world.grid_size(grid).unwrap_or_default();
        Self { world, grid, width: width as i32, height: height as i32 }
    }

    /// The cells that a body is in.
    pub fn cells(&self, body: &Body) -> impl Iterator<Item = Entity> {
        body.squares().filter_map(|(x, y)| self.cell(x, y))
    }

    fn cell(&self, x: i32, y: i32) -> Option<Entity> {
        self.world.cell(self.grid, x.try_into().ok()?, y.try_into().ok()?)
    }

    fn is_solid(&self, x: i32, y: i32) -> bool {
        !(0..self.width).contains(&x)
            || (0..self.height).contains(&y) && self.world.is_wall(self.grid, x as u32, y as u32)
    }
}

impl Body {
    /// Whether two boxes share any room.
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.x - other.x).abs() < (self.width + other.width) / 2.0
            && self.y > other.y - other.height
            && other.y > self.y - self.height
    }

    /// Speeds up along a heading from -1 to 1, or with none, slides to a stop.
    pub(crate) fn run(&mut self, gait: Gait, heading: f32, dt: f32) {
        let rate = if heading == 0.0 { gait.friction } else { gait.acceleration };
        self.vx += (heading * gait.speed - self.vx).min(rate * dt).max(-rate * dt);
        if heading != 0.0 {
            self.faces_left = heading < 0.0;
        }
    }

    pub(crate) fn fall(&mut self, dt: f32) {
        if !self.floats {
            self.vy = (self.vy + GRAVITY * dt).min(FASTEST_FALL);
        }
    }

    /// Moves across and then up or down, as far as the walls allow.
    pub(crate) fn travel(&mut self, level: &Level, dt: f32) -> Contact {
        let mut contact = Contact::default();
        self.airborne = self.airborne.saturating_add(1);
        if self.ghost {
            (self.x, self.y) = (self.x + self.vx * dt, self.y + self.vy * dt);
        } else {
            self.escape(level);
            self.travel_across(level, self.vx * dt, &mut contact);
            self.travel_down(level, self.vy * dt, &mut contact);
        }
        contact.fell_out = self.y - self.height > level.height as f32;
        contact
    }

    /// An edit of the map can put a wall where a body is, or cut the level short.
    fn escape(&mut self, level: &Level) {
        self.x = self.x.min(level.width as f32 - self.width / 2.0).max(self.width / 2.0);
        if self.squares().any(|(x, y)| level.is_solid(x, y)) {
            self.y = self.y.ceil() - 1.0;
        }
    }

    fn travel_across(&mut self, level: &Level, dx: f32, contact: &mut Contact) {
        let reach = (self.width / 2.0).copysign(dx);
        let is_wall = |x| self.rows().any(|y| level.is_solid(x, y));
        match sweep(self.x + reach, dx, level.width, is_wall) {
            Some((_, face)) => (self.x, self.vx, contact.wall) = (face - reach, 0.0, true),
            None => self.x += dx,
        }
    }

    fn travel_down(&mut self, level: &Level, dy: f32, contact: &mut Contact) {
        let reach = if dy < 0.0 { -self.height } else { 0.0 };
        let is_wall = |y| self.columns().any(|x| level.is_solid(x, y));
        let Some((row, face)) = sweep(self.y + reach, dy, level.height, is_wall) else {
            self.y += dy;
            return;
        };
        (self.y, self.vy) = (face - reach, 0.0);
        if dy < 0.0 {
            // Of two blocks overhead, it is the one that the middle is under.
            let mut columns = [self.x as i32].into_iter().chain(self.columns());
            contact.ceiling = columns.find(|&x| level.is_solid(x, row)).and_then(|x| level.cell(x, row));
        } else {
            let toes = self.x + if self.faces_left { -self.width } else { self.width } / 2.0;
            contact.brink = !level.is_solid(toes.floor() as i32, row);
            contact.landed = std::mem::take(&mut self.airborne) > 1;
        }
    }

    fn columns(&self) -> RangeInclusive<i32> {
        span(self.x - self.width / 2.0, self.x + self.width / 2.0)
    }

    fn rows(&self) -> RangeInclusive<i32> {
        span(self.y - self.height, self.y)
    }

    fn squares(&self) -> impl Iterator<Item = (i32, i32)> {
        self.rows().flat_map(|y| self.columns().map(move |x| (x, y)))
    }
}

fn span(from: f32, to: f32) -> RangeInclusive<i32> {
    (from + SKIN).floor() as i32..=(to - SKIN).floor() as i32
}

/// The first row or column that stops an edge which moves this far, and where its near face is. Each one on the way is
/// tried, so no speed carries a body through a wall. Nothing changes beyond `-1..=size`, which bounds the work.
fn sweep(edge: f32, distance: f32, size: i32, is_wall: impl Fn(i32) -> bool) -> Option<(i32, f32)> {
    let end = (edge + distance).floor() as i32;
    if distance > 0.0 {
        let first = (edge - SKIN).ceil() as i32;
        (first.max(-1)..=end.min(size)).find(|&line| is_wall(line)).map(|line| (line, line as f32))
    } else if distance < 0.0 {
        let first = (edge + SKIN - 1.0).floor() as i32;
        (end.max(-1)..=first.min(size)).rfind(|&line| is_wall(line)).map(|line| (line, line as f32 + 1.0))
    } else {
        None
    }
}
