//! The tilesets and templates that a map names. Each file is read once, whichever of the two formats it is in.

use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::HashMap;

use super::element::Element;
use super::{json, layers, xml};
use crate::base::{Str, Value};
use crate::maps::MapError;

pub struct Files<'a> {
    /// Returns a file's text, by its path from the map's folder.
    beside: &'a dyn Fn(&str) -> Option<String>,
    tilesets: HashMap<String, Rc<Tileset>>,
    templates: HashMap<String, Rc<Template>>,
}

pub struct Template {
    pub object: Element,
    /// It numbers tiles in its own way, and not as the map does.
    pub tilesets: Tilesets,
}

/// By the number of their first tile.
pub struct Tilesets(BTreeMap<u32, Rc<Tileset>>);

struct Tileset {
    name: Str,
    /// What holds for a tile that it does not list.
    default: TileInfo,
    tiles: BTreeMap<u32, TileInfo>,
}

/// What a tileset says of one tile.
#[derive(Clone, Default)]
pub struct TileInfo {
    pub class: Option<Str>,
    pub size: Option<(f64, f64)>,
    pub alignment: Option<Str>,
    pub properties: Vec<(Str, Value)>,
}

impl<'a> Files<'a> {
    pub fn new(beside: &'a dyn Fn(&str) -> Option<String>) -> Self {
        Self { beside, tilesets: HashMap::default(), templates: HashMap::default() }
    }

    /// Those of a map or template. `folder` leads from the map's to that file's, and is empty or ends in a slash.
    pub fn tilesets(&mut self, file: &Element, folder: &str) -> Result<Tilesets, MapError> {
        let mut all = BTreeMap::new();
        for named in file.all("tileset") {
            let first = named.number::<u32>("firstgid")?.saturating_sub(1);
            let tileset = match named.get("source").map(|path| format!("{folder}{path}")) {
                None => Tileset::read(named),
                Some(path) if let Some(known) = self.tilesets.get(&path) => known.clone(),
                Some(path) => {
                    let tileset = Tileset::read(&self.open(named, &path, "tileset")?);
                    self.tilesets.entry(path).or_insert(tileset).clone()
                }
            };
            all.insert(first, tileset);
        }
        Ok(Tilesets(all))
    }

    pub fn template(&mut self, user: &Element, path: &str) -> Result<Rc<Template>, MapError> {
        if let Some(known) = self.templates.get(path) {
            return Ok(known.clone());
        }
        let file = self.open(user, path, "template")?;
        let folder = path.rfind(['/', '\\']).map_or("", |slash| &path[..=slash]);
        let tilesets = self.tilesets(&file, folder).map_err(|error| within(user, path, &error))?;
        let object = file.children.into_iter().find(|child| child.kind == "object").unwrap_or_default();
        Ok(self.templates.entry(path.into()).or_insert(Template { object, tilesets }.into()).clone())
    }

    fn open(&self, user: &Element, path: &str, kind: &str) -> Result<Element, MapError> {
        let missing = || user.error(format!("it needs \"{path}\", which is not in the world's folder"));
        let text = (self.beside)(path).ok_or_else(missing)?;
        let is_json = text.trim_start_matches('\u{feff}').trim_start().starts_with('{');
        let file = if is_json { json::parse(&text) } else { xml::parse(&text) };
        let file = file.map_err(|error| within(user, path, &error))?;
        if file.kind == kind {
            Ok(file)
        } else {
            Err(user.error(format!("\"{path}\" is not a Tiled {kind}")))
        }
    }
}

fn within(user: &Element, path: &str, error: &MapError) -> MapError {
    user.error(format!("at line {} of \"{path}\", {error}", error.line))
}

impl Tileset {
    fn read(tileset: &Element) -> Rc<Self> {
        let default = TileInfo {
            size: tileset.size("tilewidth", "tileheight"),
            alignment: tileset.get("objectalignment").map(Str::from),
            ..TileInfo::default()
        };
        let mut tiles = BTreeMap::new();
        // Early JSON has a tile's properties apart from the rest of it.
        for (id, tile) in tileset.all("tile").filter_map(|tile| Some((tile.number("id").ok()?, tile))) {
            let info = tiles.entry(id).or_insert_with(|| default.clone());
            info.class = info.class.take().or(tile.class().map(Str::from));
            info.size = tile.size("width", "height").or(tile.size("imagewidth", "imageheight")).or(info.size);
            info.properties.extend_from_slice(&tile.properties);
        }
        Rc::new(Self { name: tileset.name(), default, tiles })
    }
}

impl Tilesets {
    pub fn names(&self) -> Vec<(u32, Str)> {
        self.0.iter().map(|(&first, tileset)| (first, tileset.name.clone())).collect()
    }

    pub fn classes(&self) -> BTreeMap<u32, Str> {
        let tiles = self.0.iter().flat_map(|(first, set)| set.tiles.iter().map(move |tile| (first, tile)));
        tiles
            .filter_map(|(first, (&id, tile))| Some((first.saturating_add(id), tile.class.clone()?)))
            .collect()
    }

    /// The tile that an object shows.
    pub fn tile_of(&self, object: &Element) -> Option<&TileInfo> {
        static UNKNOWN: TileInfo =
            TileInfo { class: None, size: None, alignment: None, properties: Vec::new() };
        let id = layers::tile(object.number("gid").ok()?)?.id()?;
        let tileset = self.0.range(..=id).next_back();
        Some(tileset.map_or(&UNKNOWN, |(first, set)| set.tiles.get(&(id - first)).unwrap_or(&set.default)))
    }
}
