//! Tiled's own format. The `tiled` crate is not used: it cannot say where a layer is short, and panics on reading it.

use std::io::Read;

use base64::Engine;
use roxmltree::{Document, Node};

use super::{Layer, MapError, Object, Tile, TileMap, check_size, ragged};
use crate::{Str, Value};

/// Returns the text of a tileset or template, by its path from the map's folder.
type Beside<'a> = &'a dyn Fn(&str) -> Option<String>;

struct Reader<'a> {
    map: TileMap,
    beside: Beside<'a>,
    /// The top left cell, which on an infinite map need not be (0, 0).
    origin: (i64, i64),
    /// Pixels to a cell.
    scale: (f64, f64),
    is_isometric: bool,
    /// The custom properties of tiles, by their numbers.
    tile_properties: foldhash::HashMap<u32, Vec<(Str, Value)>>,
    /// Where each line of the text ends.
    ends: Vec<usize>,
}

impl TileMap {
    /// Reads a TMX file. `beside` returns the text of a tileset or template, by its path from the map's folder.
    /// Tiles are numbered from 0, on through the tilesets.
    pub fn from_tmx(text: &str, beside: impl Fn(&str) -> Option<String>) -> Result<Self, MapError> {
        let document = parse(text)?;
        let root = document.root_element();
        let ends = memchr::memchr_iter(b'\n', document.input_text().as_bytes()).collect();
        let mut reader = Reader {
            map: Self::default(),
            beside: &beside,
            origin: (0, 0),
            scale: (1., 1.),
            is_isometric: false,
            tile_properties: Default::default(),
            ends,
        };
        reader.read_header(root)?;
        for node in root.descendants() {
            match node.tag_name().name() {
                "tileset" => reader.read_tileset(node)?,
                "layer" => reader.read_layer(node)?,
                // A tileset has objects too, for its tiles' outlines.
                "object" if !node.ancestors().any(|outer| outer.has_tag_name("tileset")) => {
                    reader.read_object(node)?
                }
                _ => {}
            }
        }
        Ok(reader.map)
    }
}

impl Reader<'_> {
    fn read_header(&mut self, root: Node<'_, '_>) -> Result<(), MapError> {
        self.is_isometric = match (root.tag_name().name(), root.attribute("orientation")) {
            ("map", Some("orthogonal") | None) => false,
            ("map", Some("isometric")) => true,
            ("map", Some(other)) => {
                return Err(self.error(root, format!("a grid has square cells, and this map is {other}")));
            }
            _ => return Err(self.error(root, "this is not a Tiled map")),
        };
        let (across, down) = (self.number(root, "tilewidth")?, self.number(root, "tileheight")?);
        self.scale = (if self.is_isometric { down } else { across }, down);
        let chunks = root.descendants().filter(|node| node.has_tag_name("chunk"));
        let mut areas = chunks.map(|chunk| self.area(chunk)).collect::<Result<Vec<_>, _>>()?;
        if areas.is_empty() {
            areas.push(self.area(root)?);
        }
        let span = |axis: usize| {
            let first = areas.iter().map(|area| area[axis]).min().unwrap_or(0);
            (first, areas.iter().map(|area| area[axis] + area[axis + 2]).max().unwrap_or(0) - first)
        };
        let ((left, width), (top, height)) = (span(0), span(1));
        check_size(self.line(root), width as usize, height as usize)?;
        (self.origin, self.map.width, self.map.height) = ((left, top), width as u32, height as u32);
        Ok(())
    }

    fn read_tileset(&mut self, node: Node<'_, '_>) -> Result<(), MapError> {
        let first = (self.number::<u32>(node, "firstgid")?).saturating_sub(1);
        let text = node.attribute("source").map(|path| self.file(node, path)).transpose()?;
        let document = text.as_deref().map(|text| self.parse_beside(node, text)).transpose()?;
        let tileset = document.as_ref().map_or(node, Document::root_element);
        self.map.tilesets.push((first, attribute(tileset, "name")));
        for tile in tileset.children().filter(|tile| tile.has_tag_name("tile")) {
            let Some(id) = tile.attribute("id").and_then(|id| id.parse::<u32>().ok()) else { continue };
            self.map
                .classes
                .extend(Some((first.saturating_add(id), class(tile))).filter(|(_, class)| !class.is_empty()));
            self.tile_properties.insert(first.saturating_add(id), properties(tile).collect());
        }
        Ok(())
    }

    fn read_layer(&mut self, node: Node<'_, '_>) -> Result<(), MapError> {
        let (width, name) = (self.map.width as usize, attribute(node, "name"));
        let mut tiles = vec![Tile::EMPTY; width * self.map.height as usize];
        for data in node.children().filter(|data| data.has_tag_name("data")) {
            let mut pieces: Vec<_> = data.children().filter(|chunk| chunk.has_tag_name("chunk")).collect();
            let is_infinite = node.document().root_element().attribute("infinite") == Some("1");
            pieces.extend((pieces.is_empty() && !is_infinite).then_some(data));
            for piece in pieces {
                let [x, y, across, down] = match piece == data {
                    true => [self.origin.0, self.origin.1, width as i64, self.map.height.into()],
                    false => self.area(piece)?,
                };
                let read = self.read_tiles(data, piece, across as usize, down as usize).map_err(|error| {
                    MapError { message: format!("layer \"{name}\", {}", error.message), ..error }
                })?;
                for (row, read) in ((y - self.origin.1) as usize..).zip(read.chunks(across as usize)) {
                    tiles[row * width + (x - self.origin.0) as usize..][..read.len()].copy_from_slice(read);
                }
            }
        }
        if self.map.lines.is_empty() {
            self.map.lines = vec![self.line(node) as u32; self.map.height as usize];
        }
        self.map.add_layer(self.line(node), Layer { name, tiles })
    }

    fn read_tiles(
        &self,
        data: Node<'_, '_>,
        piece: Node<'_, '_>,
        width: usize,
        height: usize,
    ) -> Result<Vec<Tile>, MapError> {
        let (text, line) = (piece.text().unwrap_or_default(), self.line(piece));
        let gids: Vec<u32> = match data.attribute("encoding") {
            Some("csv") => {
                let (tiles, rows) = super::csv::read(text, line, |gid| tile(gid.try_into().ok()?))?;
                // Other programs write it all on one line, so rows only matter for finding a slip.
                let odd =
                    rows.iter().enumerate().find(|(_, row)| row.1 != width && tiles.len() != width * height);
                return match odd {
                    Some((y, &(line, length))) => Err(ragged(line as usize, y, length, width)),
                    None => check_count(line, tiles, width, height),
                };
            }
            Some("base64") => {
                let bytes = unpack(text, data.attribute("compression"), width * height * 4);
                let bytes = bytes.map_err(|why| MapError::new(line, why))?;
                bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
            }
            Some(other) => return Err(MapError::new(line, format!("its encoding \"{other}\" is unknown"))),
            None => {
                let gid =
                    |node: Node<'_, '_>| node.attribute("gid").map_or(Ok(0), |_| self.number(node, "gid"));
                piece
                    .children()
                    .filter(|node| node.has_tag_name("tile"))
                    .map(gid)
                    .collect::<Result<_, _>>()?
            }
        };
        let found = |(at, gid)| {
            tile(gid)
                .ok_or_else(|| MapError::at(line, (at % width, at / width), format!("{gid} is not a tile")))
        };
        check_count(line, gids.into_iter().enumerate().map(found).collect::<Result<_, _>>()?, width, height)
    }

    fn read_object(&mut self, node: Node<'_, '_>) -> Result<(), MapError> {
        let text = node.attribute("template").map(|path| self.file(node, path)).transpose()?;
        let document = text.as_deref().map(|text| self.parse_beside(node, text)).transpose()?;
        let template =
            document.as_ref().and_then(|all| all.descendants().find(|node| node.has_tag_name("object")));
        let both = || [node].into_iter().chain(template);
        let get = |name: &str| both().find_map(|node| node.attribute(name));
        let shape = both()
            .flat_map(|node| node.children())
            .find(|shape| shape.is_element() && !shape.has_tag_name("properties"));
        let outline = self.outline(node, shape, &get);
        let middle = |axis: fn(&(f64, f64)) -> f64| {
            let (least, most) = outline
                .iter()
                .map(axis)
                .fold((f64::MAX, f64::MIN), |(least, most), at| (least.min(at), most.max(at)));
            least.midpoint(most)
        };
        let (x, y) = (middle(|point| point.0), middle(|point| point.1));
        let is_on_map =
            (0.0..self.map.width.into()).contains(&x) && (0.0..self.map.height.into()).contains(&y);

        let its_tile = node.attribute("gid").and_then(|gid| tile(gid.parse().ok()?)?.id());
        let inherited = its_tile.and_then(|id| self.tile_properties.get(&id)).into_iter().flatten().cloned();
        self.map.objects.push(Object {
            id: node.attribute("id").and_then(|id| id.parse().ok()).unwrap_or(self.map.objects.len() as u32),
            name: get("name").unwrap_or_default().into(),
            class: both()
                .map(class)
                .find(|class| !class.is_empty())
                .or_else(|| self.map.classes.get(&its_tile?).cloned())
                .unwrap_or_default(),
            layer: node.parent().map(|layer| attribute(layer, "name")).unwrap_or_default(),
            cell: is_on_map.then_some((x as u32, y as u32)),
            outline,
            is_line: shape.is_some_and(|shape| shape.has_tag_name("polyline")),
            properties: inherited.chain(both().rev().flat_map(properties)).collect(),
            line: self.line(node) as u32,
        });
        Ok(())
    }

    /// An object's corners, turned and shifted, in cells. There is one at least.
    fn outline<'t>(
        &self,
        node: Node<'_, '_>,
        shape: Option<Node<'_, '_>>,
        get: &dyn Fn(&str) -> Option<&'t str>,
    ) -> Vec<(f64, f64)> {
        let number = |text: Option<&str>| {
            text.and_then(|text| text.parse().ok()).filter(|number: &f64| number.is_finite())
        };
        let [x, y, width, height, degrees] =
            ["x", "y", "width", "height", "rotation"].map(|name| number(get(name)).unwrap_or(0.));
        let point = |pair: &str| pair.split_once(',').and_then(|(x, y)| number(Some(x)).zip(number(Some(y))));
        let mut points: Vec<_> = shape
            .and_then(|shape| shape.attribute("points"))
            .unwrap_or_default()
            .split(' ')
            .filter_map(point)
            .collect();
        if shape.is_some_and(|shape| shape.has_tag_name("ellipse")) {
            let turns = (0..32).map(|part| (f64::from(part) * std::f64::consts::TAU / 32.).sin_cos());
            points
                .extend(turns.map(|(sine, cosine)| (width * (1. + cosine) / 2., height * (1. + sine) / 2.)));
        } else if points.is_empty() {
            // A tile stands on its position, and a shape hangs from it.
            let (left, top) =
                get("gid").map_or((0., 0.), |_| (if self.is_isometric { -width } else { 0. }, -height));
            points.extend(
                [(0., 0.), (width, 0.), (width, height), (0., height)].map(|(x, y)| (left + x, top + y)),
            );
        }
        let shift = |name| node.ancestors().filter_map(|layer| number(layer.attribute(name))).sum::<f64>();
        let (x, y, (sine, cosine)) =
            (x + shift("offsetx"), y + shift("offsety"), degrees.to_radians().sin_cos());
        let place = |(across, down): (f64, f64)| {
            let (x, y) = (x + across * cosine - down * sine, y + across * sine + down * cosine);
            (x / self.scale.0 - self.origin.0 as f64, y / self.scale.1 - self.origin.1 as f64)
        };
        points.into_iter().map(place).collect()
    }

    /// x, y, width and height, in cells.
    fn area(&self, node: Node<'_, '_>) -> Result<[i64; 4], MapError> {
        let corner = |name| node.attribute(name).map_or(Ok(0), |_| self.number::<i32>(node, name));
        let side = |name| self.number::<std::num::NonZeroU32>(node, name).map(|side| i64::from(side.get()));
        Ok([corner("x")?.into(), corner("y")?.into(), side("width")?, side("height")?])
    }

    fn number<T: std::str::FromStr>(&self, node: Node<'_, '_>, name: &str) -> Result<T, MapError> {
        let number = node.attribute(name).and_then(|number| number.trim().parse().ok());
        number.ok_or_else(|| {
            self.error(node, format!("<{}> needs a number for its `{name}`", node.tag_name().name()))
        })
    }

    fn file(&self, node: Node<'_, '_>, path: &str) -> Result<String, MapError> {
        (self.beside)(path).ok_or_else(|| {
            self.error(node, format!("it needs \"{path}\", which is not in the world's folder"))
        })
    }

    fn parse_beside<'t>(&self, node: Node<'_, '_>, text: &'t str) -> Result<Document<'t>, MapError> {
        parse(text).map_err(|error| self.error(node, format!("in the file that this names, {error}")))
    }

    fn line(&self, node: Node<'_, '_>) -> usize {
        self.ends.partition_point(|&end| end < node.range().start) + 1
    }

    fn error(&self, node: Node<'_, '_>, message: impl Into<String>) -> MapError {
        MapError::new(self.line(node), message)
    }
}

fn parse(text: &str) -> Result<Document<'_>, MapError> {
    // Early versions of Tiled wrote a DOCTYPE.
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    Document::parse_with_options(text.trim_start_matches('\u{feff}'), options).map_err(|error| {
        MapError::new(error.pos().row as usize, format!("this is not XML in UTF-8: {error}"))
    })
}

/// In a TMX file, 0 is empty and numbers start from 1.
fn tile(gid: u32) -> Option<Tile> {
    if gid & Tile::NUMBER == 0 {
        Some(Tile::EMPTY)
    } else {
        Tile::numbered(i64::from(gid & !Tile::NAMED) - 1)
    }
}

fn check_count(line: usize, tiles: Vec<Tile>, width: usize, height: usize) -> Result<Vec<Tile>, MapError> {
    let at = tiles.len().min(width * height);
    match tiles.len().cmp(&(width * height)) {
        std::cmp::Ordering::Equal => Ok(tiles),
        order => {
            let what = if order.is_lt() { "end" } else { "go on" };
            Err(MapError::at(
                line,
                (at % width, at / width),
                format!("the tiles {what} here, and it is {width}×{height}"),
            ))
        }
    }
}

/// Reads little more than `length` bytes, however many there are.
fn unpack(text: &str, compression: Option<&str>, length: usize) -> Result<Vec<u8>, String> {
    let packed = base64::prelude::BASE64_STANDARD.decode(text.split_whitespace().collect::<String>());
    let (packed, mut bytes) =
        (packed.map_err(|error| format!("its Base64 is damaged: {error}"))?, Vec::new());
    let reader: Box<dyn Read> = match compression {
        None | Some("") => Box::new(&packed[..]),
        Some("zlib") => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
        Some("gzip") => Box::new(flate2::read::GzDecoder::new(&packed[..])),
        Some(other) => {
            return Err(format!("it is compressed with {other}; in Map Properties, choose zlib or CSV"));
        }
    };
    let read = reader.take(length as u64 + 4).read_to_end(&mut bytes);
    read.map(|_| bytes).map_err(|error| format!("its tiles cannot be unpacked: {error}"))
}

fn attribute(node: Node<'_, '_>, name: &str) -> Str {
    node.attribute(name).unwrap_or_default().into()
}

/// Tiled 1.9 alone writes it as `class`.
fn class(node: Node<'_, '_>) -> Str {
    node.attribute("type").or(node.attribute("class")).unwrap_or_default().into()
}

fn properties(node: Node<'_, '_>) -> impl Iterator<Item = (Str, Value)> {
    let lists = node.children().filter(|list| list.has_tag_name("properties"));
    lists.flat_map(|list| list.children()).filter(Node::is_element).map(property)
}

fn property(node: Node<'_, '_>) -> (Str, Value) {
    let text = node.attribute("value").or(node.text()).unwrap_or_default();
    let value = match node.attribute("type") {
        Some("bool") => Some((text == "true").into()),
        Some("int" | "object") => text.parse().ok().map(Value::Int),
        Some("float") => text.parse().ok().map(Value::Float),
        _ => None,
    };
    (attribute(node, "name"), value.unwrap_or_else(|| text.into()))
}
