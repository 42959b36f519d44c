//! Tiled's XML: `.tmx`, `.tsx` and `.tx`.

use roxmltree::{Document, Node};

use super::element::{Data, Element, Lines};
use crate::base::{Str, Table, Value};
use crate::maps::MapError;

/// About as deep as JSON may go.
const DEEPEST: usize = 100;

pub fn parse(text: &str) -> Result<Element, MapError> {
    let text = text.trim_start_matches('\u{feff}');
    // Early versions of Tiled wrote a DOCTYPE.
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = Document::parse_with_options(text, options).map_err(|error| {
        MapError::new(error.pos().row as usize, format!("this is not XML in UTF-8: {error}"))
    })?;
    let lines = Lines::of(text);
    let is_too_deep = |node: &Node<'_, '_>| node.has_children() && node.ancestors().nth(DEEPEST).is_some();
    match document.descendants().find(is_too_deep) {
        Some(node) => Err(MapError::new(lines.at(node.range().start), "this is nested too deep")),
        None => element(document.root_element(), &lines),
    }
}

fn element(node: Node<'_, '_>, lines: &Lines) -> Result<Element, MapError> {
    let (kind, line) = (node.tag_name().name(), lines.at(node.range().start));
    let mut made =
        Element { kind: kind.into(), line, attributes: attributes(node).collect(), ..Element::default() };
    if ["data", "chunk"].contains(&kind) {
        made.data = data(node, lines)?.map(|data| (line, data));
    }
    for child in node.children().filter(Node::is_element) {
        match child.tag_name().name() {
            "properties" => made.properties.extend(properties(child)),
            "tile" if made.data.is_some() => {}
            "data" => {
                let data = element(child, lines)?;
                made.attributes.extend(data.attributes);
                made.children.extend(data.children);
                made.data = data.data;
            }
            // The size of a tile that has a picture of its own.
            "image" if kind == "tile" => made
                .attributes
                .extend(attributes(child).map(|(name, value)| (ecow::eco_format!("image{name}"), value))),
            shape if kind == "object" => {
                made.attributes.push(("shape".into(), shape.into()));
                made.points =
                    child.attribute("points").unwrap_or_default().split(' ').filter_map(point).collect();
            }
            _ => made.children.push(element(child, lines)?),
        }
    }
    Ok(made)
}

fn attributes(node: Node<'_, '_>) -> impl Iterator<Item = (Str, Str)> {
    node.attributes().map(|attribute| (attribute.name().into(), attribute.value().into()))
}

fn data(node: Node<'_, '_>, lines: &Lines) -> Result<Option<Data>, MapError> {
    let gid = |tile: Node<'_, '_>| {
        let gid = tile.attribute("gid").map_or(Ok(0), |gid| gid.trim().parse());
        gid.map_err(|_| MapError::new(lines.at(tile.range().start), "this tile needs a number for its `gid`"))
    };
    let tiles = node.children().filter(|tile| tile.has_tag_name("tile"));
    let gids = tiles.map(gid).collect::<Result<Vec<_>, _>>()?;
    let text = node.text().filter(|text| !text.trim().is_empty());
    Ok(if gids.is_empty() { text.map(|text| Data::Text(text.into())) } else { Some(Data::Numbers(gids)) })
}

fn point(pair: &str) -> Option<(f64, f64)> {
    let number = |text: &str| text.parse().ok().filter(|number: &f64| number.is_finite());
    pair.split_once(',').and_then(|(x, y)| number(x).zip(number(y)))
}

fn properties(list: Node<'_, '_>) -> Vec<(Str, Value)> {
    let property = |node: Node<'_, '_>| (node.attribute("name").unwrap_or_default().into(), value(node));
    list.children().filter(Node::is_element).map(property).collect()
}

fn value(node: Node<'_, '_>) -> Value {
    let text = node.attribute("value").or(node.text()).unwrap_or_default();
    let inner = |name| node.children().filter(move |child| child.has_tag_name(name));
    let value = match node.attribute("type") {
        Some("bool") => Some((text == "true").into()),
        Some("int" | "object") => text.parse().ok().map(Value::Int),
        Some("float") => text.parse().ok().map(Value::Float),
        Some("list") => Some(Table::list(inner("item").map(value)).into()),
        Some("class") => Some(Value::Table(inner("properties").flat_map(properties).collect())),
        _ => None,
    };
    value.unwrap_or_else(|| text.into())
}
