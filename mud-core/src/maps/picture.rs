//! Maps drawn in text, a character to a cell.

use foldhash::HashMap;

use super::{MapError, TileMap, check_size};

impl TileMap {
    /// Reads a picture. Blank lines around it, and indentation that all its rows share, are no part of it.
    pub fn from_picture(text: &str) -> Result<Self, MapError> {
        let mut rows: Vec<_> = (1..).zip(text.trim_start_matches('\u{feff}').lines()).collect();
        let is_drawn = |(_, row): &(usize, &str)| !row.trim().is_empty();
        rows.truncate(rows.iter().rposition(is_drawn).map_or(0, |last| last + 1));
        rows.drain(..rows.iter().position(is_drawn).unwrap_or(0));
        rows.retain(|(_, row)| !row.is_empty());
        let indent = |row: &str| row.len() - row.trim_start_matches([' ', '\t']).len();
        let shared = rows.iter().filter(|row| is_drawn(row)).map(|(_, row)| indent(row)).min().unwrap_or(0);
        rows.iter_mut().for_each(|(_, row)| *row = &row[shared.min(indent(row))..]);

        // Spaces past the end of the longest drawn row cannot be seen, so they were not meant.
        let longest = rows.iter().map(|(_, row)| row.trim_end().chars().count()).max().unwrap_or(0);
        let lengths: Vec<_> =
            rows.iter().map(|&(line, row)| (line, row.chars().count().min(longest))).collect();
        for (y, &(line, length)) in lengths.iter().enumerate() {
            check_size(line, length.max(1), y + 1)?;
        }
        let (mut map, mut known) = (Self::default(), HashMap::default());
        let characters = rows.iter().flat_map(|(_, row)| row.chars().take(longest));
        let tiles =
            characters.map(|c| *known.entry(c).or_insert_with(|| map.name(c.encode_utf8(&mut [0; 4]))));
        let tiles = tiles.collect();
        map.with_rows(&lengths, "", tiles)
    }
}
