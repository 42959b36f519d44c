//! The objects of a Tiled map, and the cells that they cover.

use std::ops::RangeInclusive;

use crate::base::{Str, Value};

/// Something placed on a Tiled map.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Object {
    /// Its number in the map.
    pub id: u32,
    /// Its name, which may be empty.
    pub name: Str,
    /// Its class, which may be empty.
    pub class: Str,
    /// The name of its layer.
    pub layer: Str,
    /// The x and y of the cell under its centre, unless that is off the map.
    pub cell: Option<(u32, u32)>,
    /// Its corners, measured in cells.
    pub outline: Vec<(f64, f64)>,
    /// Whether the outline is a line, and not the edge of an area.
    pub is_line: bool,
    /// Its custom properties, with its tile's and its template's.
    pub properties: Vec<(Str, Value)>,
    pub(crate) line: u32,
}

impl Object {
    /// Rows, and the runs in them, of the cells whose centres it covers or that its line passes through. One too small
    /// to cover a centre has the cell under its own.
    pub(crate) fn covers(&self, width: u32, height: u32) -> Vec<(u32, RangeInclusive<u32>)> {
        let following = self.outline.iter().cycle().skip(1);
        let edges = self.outline.iter().zip(following).take(self.outline.len() - usize::from(self.is_line));
        let ys = || self.outline.iter().map(|&(_, y)| y);
        let (top, bottom) = (ys().fold(f64::MAX, f64::min) as u32, ys().fold(0., f64::max) as u32);
        let mut runs = Vec::new();
        for row in top..=bottom.min(height - 1) {
            let y = f64::from(row);
            let along = |(from, to): (&(f64, f64), &(f64, f64)), y: f64| {
                from.0 + (y - from.1) / (to.1 - from.1) * (to.0 - from.0)
            };
            let spans: Vec<_> = if self.is_line {
                let within =
                    edges.clone().filter(|(from, to)| from.1.min(to.1) < y + 1. && from.1.max(to.1) >= y);
                let end = |edge, (x, at): (f64, f64)| {
                    if (y..y + 1.).contains(&at) { x } else { along(edge, at.clamp(y, y + 0.999)) }
                };
                within
                    .map(|edge| (end(edge, *edge.0), end(edge, *edge.1)))
                    .map(|(a, b)| (a.min(b).floor(), a.max(b).floor()))
                    .collect()
            } else {
                let crossing = edges.clone().filter(|(from, to)| (from.1 <= y + 0.5) != (to.1 <= y + 0.5));
                let mut xs: Vec<_> = crossing.map(|edge| along(edge, y + 0.5)).collect();
                xs.sort_by(f64::total_cmp);
                xs.as_chunks()
                    .0
                    .iter()
                    .map(|&[left, right]| ((left - 0.5).ceil(), (right - 0.5).ceil() - 1.))
                    .collect()
            };
            let on_map = spans
                .into_iter()
                .filter(|&(left, right)| left <= right && right >= 0. && left < f64::from(width));
            runs.extend(on_map.map(|(left, right)| (row, left as u32..=(right as u32).min(width - 1))));
        }
        runs.extend(self.cell.filter(|_| runs.is_empty()).map(|(x, y)| (y, x..=x)));
        runs
    }
}
