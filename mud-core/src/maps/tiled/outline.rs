//! Where Tiled draws an object, measured in cells.

type Point = (f64, f64);

/// How a map's cells lie on Tiled's screen.
pub struct Projection {
    pub is_isometric: bool,
    pub tile_size: Point,
    /// What Tiled calls the top left cell.
    pub corner: (i64, i64),
}

const RECTANGLE: [Point; 4] = [(0., 0.), (1., 0.), (1., 1.), (0., 1.)];
const DIAMOND: [Point; 4] = [(0.5, 0.), (1., 0.5), (0.5, 1.), (0., 0.5)];

impl Projection {
    /// A tile's corners on the screen, from its position. `alignment` says which part of it is at that position.
    pub fn picture(&self, (width, height): Point, alignment: Option<&str>) -> Vec<Point> {
        let (left, top) = match alignment {
            Some("topleft") => (0., 0.),
            Some("top") => (0.5, 0.),
            Some("topright") => (1., 0.),
            Some("left") => (0., 0.5),
            Some("center") => (0.5, 0.5),
            Some("right") => (1., 0.5),
            Some("bottomleft") => (0., 1.),
            Some("bottom") => (0.5, 1.),
            Some("bottomright") => (1., 1.),
            _ => (if self.is_isometric { 0.5 } else { 0. }, 1.),
        };
        // The corners of an isometric picture are blank, and lie over other cells.
        let corners = if self.is_isometric { DIAMOND } else { RECTANGLE };
        corners.map(|(x, y)| ((x - left) * width, (y - top) * height)).into()
    }

    /// Likewise for a shape, which lies on the ground. There is one at least.
    pub fn shape(&self, shape: Option<&str>, (width, height): Point, points: &[Point]) -> Vec<Point> {
        let rounded = |(across, down): Point| {
            let turns = (0..32).map(|part| (f64::from(part) * std::f64::consts::TAU / 32.).sin_cos());
            let along = |length: f64, radius: f64, part: f64| {
                length / 2. + (length / 2. - radius).copysign(part) + radius * part
            };
            turns.map(|(sine, cosine)| (along(width, across, cosine), along(height, down, sine))).collect()
        };
        let points: Vec<_> = match shape {
            _ if !points.is_empty() => points.into(),
            Some("point") => vec![(0., 0.)],
            Some("ellipse") => rounded((width / 2., height / 2.)),
            Some("capsule") => rounded((width.min(height) / 2., width.min(height) / 2.)),
            _ => RECTANGLE.map(|(x, y)| (x * width, y * height)).into(),
        };
        points.into_iter().map(|point| self.on_screen(point)).collect()
    }

    /// Turns corners about an object's position, shifts them with its layer, and measures them in cells.
    pub fn place(&self, corners: Vec<Point>, (x, y): Point, degrees: f64, shift: Point) -> Vec<Point> {
        let (width, height) = self.tile_size;
        let ((x, y), (sine, cosine)) = (self.on_screen((x, y)), degrees.to_radians().sin_cos());
        let place = |(across, down): Point| {
            let x = (x + shift.0 + across * cosine - down * sine) / width;
            let y = (y + shift.1 + across * sine + down * cosine) / height;
            let (x, y) = if self.is_isometric { (y + x, y - x) } else { (x, y) };
            (x - self.corner.0 as f64, y - self.corner.1 as f64)
        };
        corners.into_iter().map(place).collect()
    }

    /// An isometric map measures along its two axes, both in tiles' heights.
    fn on_screen(&self, (x, y): Point) -> Point {
        let (width, height) = self.tile_size;
        if self.is_isometric { ((x - y) * width / (2. * height), (x + y) / 2.) } else { (x, y) }
    }
}

pub fn middle(outline: &[Point]) -> Point {
    let middle = |axis: fn(&Point) -> f64| {
        let values = || outline.iter().map(axis);
        values().fold(f64::MAX, f64::min).midpoint(values().fold(f64::MIN, f64::max))
    };
    (middle(|point| point.0), middle(|point| point.1))
}
