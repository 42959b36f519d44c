//! One part of a Tiled file. Its XML and its JSON have the same parts, under nearly the same names.

use std::str::FromStr;

use crate::base::{Str, Value};
use crate::maps::MapError;

/// A map, tileset, tile, layer, chunk, group, template or object.
#[derive(Default)]
pub struct Element {
    /// What the XML calls it.
    pub kind: Str,
    pub line: usize,
    /// As the XML spells them. An object's `shape` is among them, and a layer's `encoding` and `compression`.
    pub attributes: Vec<(Str, Str)>,
    pub properties: Vec<(Str, Value)>,
    pub children: Vec<Element>,
    /// Of a polygon or polyline.
    pub points: Vec<(f64, f64)>,
    /// A layer's or chunk's tiles, with the line that they begin on.
    pub data: Option<(usize, Data)>,
}

pub enum Data {
    /// CSV or Base64.
    Text(String),
    Numbers(Vec<u32>),
}

impl Element {
    /// An empty attribute counts as none, as it does in Tiled.
    pub fn get(&self, name: &str) -> Option<&str> {
        let (_, value) = self.attributes.iter().find(|(own, value)| own == name && !value.is_empty())?;
        Some(value)
    }

    pub fn name(&self) -> Str {
        self.get("name").unwrap_or_default().into()
    }

    /// Tiled 1.9 alone writes it as `class`.
    pub fn class(&self) -> Option<&str> {
        self.get("type").or(self.get("class"))
    }

    pub fn float(&self, name: &str) -> Option<f64> {
        self.get(name)?.trim().parse().ok().filter(|number: &f64| number.is_finite())
    }

    /// A width and a height, if it has both and they are above 0.
    pub fn size(&self, width: &str, height: &str) -> Option<(f64, f64)> {
        self.float(width).zip(self.float(height)).filter(|&(width, height)| width > 0. && height > 0.)
    }

    pub fn number<T: FromStr>(&self, name: &str) -> Result<T, MapError> {
        let number = self.get(name).and_then(|number| number.trim().parse().ok());
        number.ok_or_else(|| self.error(format!("this {} needs a number for its `{name}`", self.kind)))
    }

    pub fn all<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.kind == kind)
    }

    pub fn error(&self, message: impl Into<String>) -> MapError {
        MapError::new(self.line, message)
    }
}

/// Finds the line of a place in a text.
pub struct Lines(Vec<usize>);

impl Lines {
    pub fn of(text: &str) -> Self {
        Self(memchr::memchr_iter(b'\n', text.as_bytes()).collect())
    }

    pub fn at(&self, offset: usize) -> usize {
        self.0.partition_point(|&end| end < offset) + 1
    }
}
