//! A grid's tiles, numbered in the order that they are met.

use foldhash::HashMap;

use crate::base::{Key, Str, Table, Value};
use crate::maps::key_of;
use crate::rules::Mistake;
use crate::rules::link::fields::{Read, expected};

const MAX_TILES: usize = 10_000;

/// A tile's key, the tile that it inherits from, and its fields.
type Entry = (Str, Option<u16>, Vec<(Str, Value)>);

#[derive(Default)]
pub(super) struct Legend {
    pub entries: Vec<Entry>,
    pub numbers: HashMap<Str, u16>,
}

impl Legend {
    pub fn add(&mut self, key: &str) -> Read<u16> {
        if self.entries.len() >= MAX_TILES {
            return Err(Mistake(format!("a legend may have {MAX_TILES} tiles"), "legend".into()));
        }
        Ok(*self.numbers.entry(key.into()).or_insert_with(|| {
            self.entries.push((key.into(), None, vec![("template".into(), true.into())]));
            self.entries.len() as u16 - 1
        }))
    }

    pub fn set(&mut self, tile: u16, field: &str, value: Value) {
        let fields = &mut self.entries[usize::from(tile)].2;
        fields.retain(|(name, _)| name != field);
        fields.push((field.into(), value));
    }

    pub fn is_wall(&self, tile: u16) -> bool {
        let (_, parent, fields) = &self.entries[usize::from(tile)];
        let own = fields.iter().find(|(name, _)| name == "wall").map(|(_, value)| value.is_true());
        own.unwrap_or_else(|| parent.is_some_and(|parent| self.is_wall(parent)))
    }

    pub fn read(&mut self, legend: &Value, walls: &Value) -> Read {
        let example = "a table such as { [\"~\"] = { name = \"Lake\" } }";
        if !legend.is_nil() && legend.as_table().is_none() {
            return expected("legend", example, legend);
        }
        for (key, entry) in legend.as_table().into_iter().flat_map(Table::iter) {
            let Some((key, entry)) = key_of(&key.clone().into()).zip(entry.as_table()) else {
                return Err(Mistake(format!("`legend` must be {example}"), "legend".into()));
            };
            let tile = self.add(&key)?;
            for (field, value) in entry.iter() {
                match field {
                    Key::Text(field)
                        if !["parent", "template", "tile", "x", "y", "grid"].contains(&field.as_str()) =>
                    {
                        self.set(tile, field, value.clone())
                    }
                    other => {
                        return Err(Mistake(
                            format!("the tile \"{key}\" cannot have a field {}", Value::from(other.clone())),
                            key,
                        ));
                    }
                }
            }
        }
        let walls = walls
            .as_table()
            .cloned()
            .unwrap_or_else(|| Table::list(Some(walls.clone()).filter(|wall| !wall.is_nil())));
        for wall in walls.values() {
            let Some(key) = key_of(wall) else {
                return expected("walls", "a list of tiles, such as { 1, 2 }", wall);
            };
            self.add(&key).map(|tile| self.set(tile, "wall", true.into()))?;
        }
        Ok(())
    }
}
