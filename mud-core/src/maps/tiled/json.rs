//! Tiled's JSON: `.tmj`, `.tsj` and `.tj`. It is read as it comes, since a tree of a large map's numbers is very large.

use std::borrow::Cow;
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, de};
use serde_json::Value as Json;

use super::element::{Data, Element, Lines};
use crate::base::{Str, Table, Value};
use crate::maps::MapError;

pub fn parse(text: &str) -> Result<Element, MapError> {
    let text = text.trim_start_matches('\u{feff}');
    let (lines, mut reader) = (Lines::of(text), serde_json::Deserializer::from_str(text));
    let root = One { kind: "", text, lines: &lines }.deserialize(&mut reader);
    root.and_then(|root| reader.end().map(|()| root)).map_err(|error| {
        let what =
            if error.is_data() { "this is not a file of Tiled's" } else { "this is not JSON in UTF-8" };
        let why = error.to_string();
        let why = why.rsplit_once(" at line ").map_or(&*why, |(why, _)| why);
        // Column 0 is the line break before the line.
        let line = error.line().saturating_sub(usize::from(error.column() == 0)).max(1);
        MapError::new(line, format!("{what}: {why}"))
    })
}

/// Reads an element. One whose kind is empty says itself what it is.
#[derive(Clone, Copy)]
struct One<'a> {
    kind: &'static str,
    text: &'a str,
    lines: &'a Lines,
}

/// Reads a list of elements or, from Tiled 1.1 and earlier, a tileset's tiles by their ids.
struct Many<'a>(One<'a>);

struct Tiles;

#[derive(Deserialize)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

#[derive(Deserialize)]
struct Point {
    x: f64,
    y: f64,
}

macro_rules! seeds {
    ($($seed:ty => $value:ty),+) => {
        $(impl<'de> DeserializeSeed<'de> for $seed {
            type Value = $value;

            fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<$value, D::Error> {
                from.deserialize_any(self)
            }
        })+
    };
}

seeds!(One<'_> => Element, Many<'_> => Vec<Element>, Tiles => Option<Data>);

impl One<'_> {
    /// A name without escapes is a slice of the text, which says where it is.
    fn line_of(self, name: &Name<'_>) -> Option<usize> {
        let Cow::Borrowed(name) = name.0 else { return None };
        Some(self.lines.at(name.as_ptr().addr() - self.text.as_ptr().addr()))
    }
}

impl<'de> Visitor<'de> for One<'_> {
    type Value = Element;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Element, A::Error> {
        let (mut made, mut first_line) = (Element::default(), None);
        let (mut has_layers, mut tile_properties) = (false, serde_json::Map::new());
        while let Some(name) = entries.next_key::<Name<'_>>()? {
            first_line = first_line.or_else(|| self.line_of(&name));
            let of = |kind| Self { kind, ..self };
            match &*name.0 {
                "layers" => {
                    has_layers = true;
                    made.children.extend(entries.next_value_seed(Many(of("")))?)
                }
                "tilesets" => made.children.extend(entries.next_value_seed(Many(of("tileset")))?),
                "tiles" => made.children.extend(entries.next_value_seed(Many(of("tile")))?),
                "chunks" => made.children.extend(entries.next_value_seed(Many(of("chunk")))?),
                "objects" => made.children.extend(entries.next_value_seed(Many(of("object")))?),
                "tileset" => made.children.push(entries.next_value_seed(of("tileset"))?),
                "object" => made.children.push(entries.next_value_seed(of("object"))?),
                "data" => {
                    let line = self.line_of(&name).unwrap_or(1);
                    made.data = entries.next_value_seed(Tiles)?.map(|data| (line, data));
                }
                "properties" => made.properties = properties(&entries.next_value()?),
                "tileproperties" => tile_properties = entries.next_value()?,
                shape @ ("polygon" | "polyline") => {
                    let Some(points) = entries.next_value::<Option<Vec<Point>>>()? else { continue };
                    made.points = points.into_iter().map(|Point { x, y }| (x, y)).collect();
                    made.attributes.push(("shape".into(), shape.into()));
                }
                name => made.attributes.extend(attribute(name, entries.next_value()?)),
            }
        }
        made.children.extend(tile_properties.iter().map(|(id, list)| Element {
            kind: "tile".into(),
            attributes: vec![("id".into(), id.as_str().into())],
            properties: properties(list),
            ..Element::default()
        }));
        made.line = first_line.unwrap_or(1);
        made.kind = match (self.kind, made.get("type")) {
            ("", Some("tilelayer")) => "layer",
            ("", Some(kind)) => kind,
            // Before 1.0, a file did not say.
            ("", None) if has_layers => "map",
            ("", None) if made.get("tilewidth").is_some() => "tileset",
            (kind, _) => kind,
        }
        .into();
        Ok(made)
    }
}

impl<'de> Visitor<'de> for Many<'_> {
    type Value = Vec<Element>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Vec::new())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| list.next_element_seed(self.0).transpose()).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
        let mut all = Vec::new();
        while let Some(id) = entries.next_key()? {
            let mut one = entries.next_value_seed(self.0)?;
            one.attributes.push(("id".into(), id));
            all.push(one);
        }
        Ok(all)
    }
}

impl<'de> Visitor<'de> for Tiles {
    type Value = Option<Data>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of tiles' numbers, or Base64")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(None)
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok((!text.is_empty()).then(|| Data::Text(text.into())))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let mut gids = Vec::new();
        // Some programs write every number with a decimal point.
        while let Some(gid) = list.next_element::<f64>()? {
            if f64::from(gid as u32) != gid {
                return Err(de::Error::custom(format!("{gid} is not a tile")));
            }
            gids.push(gid as u32);
        }
        Ok((!gids.is_empty()).then_some(Data::Numbers(gids)))
    }
}

/// As the XML would have it.
fn attribute(name: &str, value: Json) -> Option<(Str, Str)> {
    let (name, value) = match (name, value) {
        ("ellipse" | "capsule" | "point", Json::Bool(true)) | ("text", Json::Object(_)) => {
            ("shape", name.into())
        }
        (_, Json::Bool(flag)) => (name, ecow::eco_format!("{}", u8::from(flag))),
        (_, Json::Number(number)) => (name, ecow::eco_format!("{}", number.as_f64()?)),
        (_, Json::String(text)) => (name, text.into()),
        _ => return None,
    };
    Some((name.into(), value))
}

/// They are a list or, from Tiled 1.1 and earlier, an object.
fn properties(all: &Json) -> Vec<(Str, Value)> {
    let listed = all.as_array().into_iter().flatten();
    let listed =
        listed.map(|property| (property["name"].as_str().unwrap_or_default().into(), typed(property)));
    listed.chain(members(all)).collect()
}

fn members(object: &Json) -> impl Iterator<Item = (Str, Value)> {
    object.as_object().into_iter().flatten().map(|(name, member)| (name.as_str().into(), value(member)))
}

/// The value of a property or of a list's item, which is beside its type.
fn typed(holder: &Json) -> Value {
    match (holder["type"].as_str(), holder["value"].as_f64()) {
        (Some("float"), Some(number)) => number.into(),
        _ => value(&holder["value"]),
    }
}

fn value(json: &Json) -> Value {
    let item = |item: &Json| {
        if item["type"].is_string() && item.get("value").is_some() { typed(item) } else { value(item) }
    };
    match json {
        Json::Null => Value::Nil,
        Json::Bool(flag) => (*flag).into(),
        Json::Number(number) => number.as_i64().map_or(number.as_f64().into(), Value::Int),
        Json::String(text) => text.as_str().into(),
        Json::Array(items) => Table::list(items.iter().map(item)).into(),
        Json::Object(_) => Value::Table(members(json).collect()),
    }
}
