//! A grid's tiles, numbered in the order that they are met.

use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::base::{Str, Table, Value};
use crate::maps::key_of;
use crate::rules::link::fields::{Read, expected};
use crate::rules::mistake;

const MAX_TILES: usize = 10_000;
/// The fields that a tile gets from its grid.
const RESERVED: [&str; 6] = ["parent", "template", "tile", "x", "y", "grid"];

pub(super) struct Entry {
    pub key: Str,
    /// The tile that it inherits from.
    pub parent: Option<u16>,
    pub fields: BTreeMap<Str, Value>,
}

#[derive(Default)]
pub(super) struct Legend {
    pub entries: Vec<Entry>,
    pub numbers: HashMap<Str, u16>,
}

impl Legend {
    pub fn add(&mut self, key: &str) -> Read<u16> {
        if self.entries.len() >= MAX_TILES {
            return mistake(format!("a legend may have {MAX_TILES} tiles"), "legend");
        }
        Ok(*self.numbers.entry(key.into()).or_insert_with(|| {
            let fields = [("template".into(), true.into())].into();
            self.entries.push(Entry { key: key.into(), parent: None, fields });
            self.entries.len() as u16 - 1
        }))
    }

    pub fn set(&mut self, tile: u16, field: &str, value: Value) {
        self.entries[usize::from(tile)].fields.insert(field.into(), value);
    }

    pub fn is_wall(&self, tile: u16) -> bool {
        let Entry { parent, fields, .. } = &self.entries[usize::from(tile)];
        fields.get("wall").map_or_else(|| parent.is_some_and(|parent| self.is_wall(parent)), Value::is_true)
    }

    pub fn read(&mut self, legend: &Value, walls: &Value) -> Read {
        let example = "a table such as { [\"~\"] = { name = \"Lake\" } }";
        if !legend.is_nil() && legend.as_table().is_none() {
            return expected("legend", example, legend);
        }
        for (key, entry) in legend.as_table().into_iter().flat_map(Table::iter) {
            let Some((key, entry)) = key_of(&key.clone().into()).zip(entry.as_table()) else {
                return mistake(format!("`legend` must be {example}"), "legend");
            };
            let tile = self.add(&key)?;
            for (field, value) in entry.iter() {
                let Some(field) = field.as_str().filter(|field| !RESERVED.contains(field)) else {
                    let field = Value::from(field.clone());
                    return mistake(format!("the tile \"{key}\" cannot have a field {field}"), &key);
                };
                self.set(tile, field, value.clone());
            }
        }
        let alone = (!walls.is_nil() && walls.as_table().is_none()).then_some(walls);
        for wall in walls.as_table().into_iter().flat_map(Table::values).chain(alone) {
            let Some(key) = key_of(wall) else {
                return expected("walls", "a list of tiles, such as { 1, 2 }", wall);
            };
            self.add(&key).map(|tile| self.set(tile, "wall", true.into()))?;
        }
        Ok(())
    }
}
