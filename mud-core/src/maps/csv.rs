//! Numbers with commas, semicolons or tabs between them, as Tiled and spreadsheets save them.

use super::{MapError, Row, Tile, TileMap, check_size};

impl TileMap {
    /// Reads one layer, and gives it a name.
    pub fn from_csv(name: &str, text: &str) -> Result<Self, MapError> {
        let (tiles, rows) = read(text, 1, Tile::numbered)?;
        Self::default().with_rows(&rows, name, tiles)
    }
}

pub(super) fn read(
    text: &str,
    first_line: usize,
    tile: impl Fn(i64) -> Option<Tile>,
) -> Result<(Vec<Tile>, Vec<Row>), MapError> {
    let text = text.trim_start_matches('\u{feff}');
    let separator = text.bytes().find(|byte| b",;\t".contains(byte)).unwrap_or(b',');
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes());
    let (mut tiles, mut rows, mut record) = (Vec::new(), Vec::new(), csv::StringRecord::new());
    let (mut line, mut counted) = (first_line, 0);
    while reader.read_record(&mut record).map_err(|error| MapError::new(line, error.to_string()))? {
        // The reader's own count is from before any blank lines that it skipped.
        let start = record.position().map_or(0, |position| position.byte() as usize);
        let start = text.len() - text[start..].trim_start_matches(['\r', '\n']).len();
        line += memchr::memchr_iter(b'\n', &text.as_bytes()[std::mem::replace(&mut counted, start)..start])
            .count();

        let length = record.len() - record.iter().rev().take_while(|field| field.trim().is_empty()).count();
        // Excel can start a file by naming its separator.
        if length == 0 || rows.is_empty() && &record[0] == "sep=" {
            continue;
        }
        check_size(line, length, rows.len() + 1)?;
        for (x, field) in record.iter().take(length).enumerate() {
            let found = field.parse().ok().or_else(|| whole_number(field)).and_then(&tile);
            tiles.push(found.ok_or_else(|| MapError::at(line, (x, rows.len()), not_a_tile(field.trim())))?);
        }
        rows.push((line, length));
    }
    tiles.shrink_to_fit();
    Ok((tiles, rows))
}

/// As a spreadsheet may format one: padded, or with decimals that are all zero.
#[cold]
fn whole_number(field: &str) -> Option<i64> {
    let field = field.trim().replace('\u{2212}', "-");
    let (whole, decimals) = field.split_once(['.', ',']).unwrap_or((&field, ""));
    // "1.000" may mean a thousand.
    whole.parse().ok().filter(|_| decimals.len() != 3 && decimals.bytes().all(|digit| digit == b'0'))
}

fn not_a_tile(field: &str) -> String {
    match field {
        "" => "this is blank; write -1 for a cell with no tile".into(),
        _ if field.contains(['\0', '\u{fffd}']) => "this is not UTF-8 text; save the file as UTF-8".into(),
        _ => format!("\"{field:.20}\" is not a tile's number, and a map has no headings"),
    }
}
