//! The Tiled editor's own formats. The `tiled` crate is not used: it reads no JSON, cannot say where a layer is short,
//! and panics on reading it.

mod element;
mod files;
mod json;
mod layers;
mod outline;
mod xml;

use std::collections::BTreeMap;

use element::Element;
use files::{Files, Tilesets};
use outline::Projection;

use super::{Layer, MapError, Object, Tile, TileMap, check_size};

impl TileMap {
    /// Reads a map in Tiled's XML. `beside` returns the text of a tileset or template, in XML or JSON, by its path from
    /// the map's folder. Tiles are numbered from 0, on through the tilesets.
    pub fn from_tmx(text: &str, beside: impl Fn(&str) -> Option<String>) -> Result<Self, MapError> {
        read(&xml::parse(text)?, Files::new(&beside))
    }

    /// Like [`from_tmx`](Self::from_tmx), for a map in Tiled's JSON.
    pub fn from_tmj(text: &str, beside: impl Fn(&str) -> Option<String>) -> Result<Self, MapError> {
        read(&json::parse(text)?, Files::new(&beside))
    }
}

/// A layer, with how far it and its groups are shifted, in pixels.
type Shifted<'a> = (&'a Element, (f64, f64));

fn read(root: &Element, mut files: Files<'_>) -> Result<TileMap, MapError> {
    let is_isometric = match (&*root.kind, root.get("orientation")) {
        ("map", Some("orthogonal") | None) => false,
        ("map", Some("isometric")) => true,
        ("map", Some(other)) => {
            return Err(root.error(format!("a grid has square cells, and this map is {other}")));
        }
        _ => return Err(root.error("this is not a Tiled map")),
    };
    let tile_size = (root.number("tilewidth")?, root.number("tileheight")?);
    let mut layers = Vec::new();
    list_layers(root, (0., 0.), &mut layers);
    let of_kind = |kind| layers.iter().filter(move |(layer, _)| layer.kind == kind);

    let tilesets = files.tilesets(root, "")?;
    let mut map = read_tiles(root, of_kind("layer").map(|&(layer, _)| layer))?;
    (map.tilesets, map.classes) = (tilesets.names(), tilesets.classes());
    let projection = Projection { is_isometric, tile_size, corner: map.corner.unwrap_or_default() };
    for &layer in of_kind("objectgroup") {
        for object in layer.0.all("object") {
            map.objects.push(read_object(object, layer, &map, &projection, &tilesets, &mut files)?);
        }
    }
    Ok(map)
}

/// The lowest first.
fn list_layers<'a>(group: &'a Element, (x, y): (f64, f64), found: &mut Vec<Shifted<'a>>) {
    for layer in &group.children {
        let shift = (x + layer.float("offsetx").unwrap_or(0.), y + layer.float("offsety").unwrap_or(0.));
        match &*layer.kind {
            "group" => list_layers(layer, shift, found),
            _ => found.push((layer, shift)),
        }
    }
}

fn read_tiles<'a>(root: &Element, layers: impl Iterator<Item = &'a Element>) -> Result<TileMap, MapError> {
    let whole = || layers::area(root, "x", "y");
    let finite = (root.get("infinite") != Some("1")).then(whole).transpose()?;
    let layers = layers.map(|layer| Ok((layer, layers::pieces(layer, finite)?)));
    let layers = layers.collect::<Result<Vec<_>, MapError>>()?;
    let mut areas: Vec<_> = layers.iter().flat_map(|(_, pieces)| pieces).map(|&(_, area)| area).collect();
    if areas.is_empty() {
        areas.push(whole()?);
    }
    let span = |axis: usize| {
        let first = areas.iter().map(|area| area[axis]).min().unwrap_or(0);
        (first, (areas.iter().map(|area| area[axis] + area[axis + 2]).max().unwrap_or(0) - first) as usize)
    };
    let ((left, width), (top, height)) = (span(0), span(1));
    check_size(root.line, width, height)?;
    let mut map = TileMap {
        width: width as u32,
        height: height as u32,
        corner: Some((left, top)),
        lines: layers.first().map(|(layer, _)| vec![layer.line; height]).unwrap_or_default(),
        ..TileMap::default()
    };
    for (layer, pieces) in layers {
        let (name, mut tiles) = (layer.name(), vec![Tile::EMPTY; width * height]);
        for (piece, [x, y, across, down]) in pieces {
            let read = layers::read(layer, piece, across as usize, down as usize).map_err(|error| {
                MapError { message: format!("layer \"{name}\", {}", error.message), ..error }
            })?;
            for (row, read) in ((y - top) as usize..).zip(read.chunks(across as usize)) {
                tiles[row * width + (x - left) as usize..][..read.len()].copy_from_slice(read);
            }
        }
        map.add_layer(layer.line, Layer { name, tiles })?;
    }
    Ok(map)
}

/// An object takes what it lacks from its template, and then from its tile.
fn read_object(
    own: &Element,
    (layer, shift): Shifted<'_>,
    map: &TileMap,
    projection: &Projection,
    tilesets: &Tilesets,
    files: &mut Files<'_>,
) -> Result<Object, MapError> {
    let template = own.get("template").map(|path| files.template(own, path)).transpose()?;
    let its_tile = template.as_ref().and_then(|template| template.tilesets.tile_of(&template.object));
    let tile = tilesets.tile_of(own).or(its_tile);
    let both = || [own].into_iter().chain(template.as_ref().map(|template| &template.object));
    let classes = both().map(Element::class).chain([its_tile, tile].map(|tile| tile?.class.as_deref()));
    let inherited = tile.into_iter().flat_map(|tile| &tile.properties);
    let properties: BTreeMap<_, _> =
        inherited.chain(both().rev().flat_map(|one| &one.properties)).cloned().collect();

    let shaped = both().find(|one| one.get("shape").is_some()).unwrap_or(own);
    let size = both().find_map(|one| one.size("width", "height")).or_else(|| tile?.size);
    let [x, y, width, height, degrees] = ["x", "y", "width", "height", "rotation"]
        .map(|name| both().find_map(|one| one.float(name)).unwrap_or(0.));
    let size = size.unwrap_or((width, height));
    let points = match tile {
        Some(tile) => projection.picture(size, tile.alignment.as_deref()),
        None => projection.shape(shaped.get("shape"), size, &shaped.points),
    };
    let outline = projection.place(points, (x, y), degrees, shift);
    let (x, y) = outline::middle(&outline);
    let is_on_map = (0.0..map.width.into()).contains(&x) && (0.0..map.height.into()).contains(&y);
    Ok(Object {
        id: own.number("id").unwrap_or(map.objects.len() as u32),
        name: both().find_map(|one| one.get("name")).unwrap_or_default().into(),
        class: classes.flatten().next().unwrap_or_default().into(),
        layer: layer.name(),
        cell: is_on_map.then_some((x as u32, y as u32)),
        outline,
        is_line: tile.is_none() && shaped.get("shape") == Some("polyline"),
        properties: properties.into_iter().collect(),
        line: own.line as u32,
    })
}
