//! The tiles of a layer, in any of Tiled's encodings.

use std::io::Read;
use std::num::NonZeroU32;

use base64::Engine;

use super::element::{Data, Element};
use crate::maps::{MapError, Tile, csv, ragged};

/// The x and y of its top left cell, as Tiled counts them, then its width and height.
pub type Area = [i64; 4];

/// What holds a layer's tiles, each with its area. `whole` is the map's, if it is finite.
pub fn pieces(layer: &Element, whole: Option<Area>) -> Result<Vec<(&Element, Area)>, MapError> {
    let chunks = layer.all("chunk").map(|chunk| Ok((chunk, area(chunk, "x", "y")?)));
    let chunks = chunks.collect::<Result<Vec<_>, _>>()?;
    Ok(match whole {
        _ if !chunks.is_empty() => chunks,
        Some(whole) => vec![(layer, whole)],
        // Before there were chunks, a layer of an infinite map said where it starts.
        None if layer.data.is_some() => vec![(layer, area(layer, "startx", "starty")?)],
        None => Vec::new(),
    })
}

pub fn area(element: &Element, x: &str, y: &str) -> Result<Area, MapError> {
    let corner = |name| element.get(name).map_or(Ok(0), |_| element.number::<i32>(name)).map(i64::from);
    let side = |name| element.number::<NonZeroU32>(name).map(|side| i64::from(side.get()));
    Ok([corner(x)?, corner(y)?, side("width")?, side("height")?])
}

pub fn read(layer: &Element, piece: &Element, width: usize, height: usize) -> Result<Vec<Tile>, MapError> {
    let (line, data) = piece.data.as_ref().map_or((piece.line, None), |(line, data)| (*line, Some(data)));
    let text = if let Some(Data::Text(text)) = data { text } else { "" };
    let unpacked: Vec<u32>;
    let gids = match (data, layer.get("encoding")) {
        (Some(Data::Numbers(gids)), _) => gids,
        (_, Some("csv") | None) => {
            let (tiles, rows) = csv::read(text, line, |gid| tile(gid.try_into().ok()?))?;
            // Other programs write it all on one line, so rows only matter for finding a slip.
            let odd =
                rows.iter().enumerate().find(|(_, row)| row.1 != width && tiles.len() != width * height);
            return match odd {
                Some((y, &(line, length))) => Err(ragged(line, y, length, width)),
                None => check_count(line, tiles, width, height),
            };
        }
        (_, Some("base64")) => {
            let bytes = unpack(text, layer.get("compression"), width * height * 4);
            let bytes = bytes.map_err(|why| MapError::new(line, why))?;
            unpacked = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
            &unpacked
        }
        (_, Some(other)) => return Err(MapError::new(line, format!("its encoding \"{other}\" is unknown"))),
    };
    let found = |(at, &gid)| {
        tile(gid).ok_or_else(|| MapError::at(line, (at % width, at / width), format!("{gid} is not a tile")))
    };
    check_count(line, gids.iter().enumerate().map(found).collect::<Result<_, _>>()?, width, height)
}

/// In Tiled's own files, 0 is empty and numbers start from 1.
pub fn tile(gid: u32) -> Option<Tile> {
    if gid & Tile::NUMBER == 0 {
        Some(Tile::EMPTY)
    } else {
        Tile::numbered(i64::from(gid & !Tile::NAMED) - 1)
    }
}

fn check_count(line: usize, tiles: Vec<Tile>, width: usize, height: usize) -> Result<Vec<Tile>, MapError> {
    if tiles.len() == width * height {
        return Ok(tiles);
    }
    let (at, what) =
        if tiles.len() < width * height { (tiles.len(), "end") } else { (width * height, "go on") };
    let why = format!("the tiles {what} here, and it is {width}×{height}");
    Err(MapError::at(line, (at % width, at / width), why))
}

/// Reads little more than `length` bytes, however many there are.
fn unpack(text: &str, compression: Option<&str>, length: usize) -> Result<Vec<u8>, String> {
    let packed = base64::prelude::BASE64_STANDARD.decode(text.split_whitespace().collect::<String>());
    let (packed, mut bytes) =
        (packed.map_err(|error| format!("its Base64 is damaged: {error}"))?, Vec::new());
    let reader: Box<dyn Read> = match compression {
        None => Box::new(&packed[..]),
        Some("zlib") => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
        Some("gzip") => Box::new(flate2::read::GzDecoder::new(&packed[..])),
        Some(other) => {
            return Err(format!("it is compressed with {other}; in Map Properties, choose zlib or CSV"));
        }
    };
    let read = reader.take(length as u64 + 4).read_to_end(&mut bytes);
    read.map(|_| bytes).map_err(|error| format!("its tiles cannot be unpacked: {error}"))
}
