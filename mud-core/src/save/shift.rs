//! Keeps a saved game on the same ground when an infinite map grows or shrinks to the west or north.
//!
//! A cell's id comes from its place, counted from the top left of the map. So the grid records where that corner is in
//! Tiled's own terms, and when it has moved, every cell's id in the save is changed. Places wrap round: a cell that has
//! been cut off lies past the far edge, and comes back if it is painted again.

use foldhash::HashMap;

use super::changes_between;
use super::edits::Editor;
use super::renames::rewrite;
use crate::base::{Entity, Key, MAX_SIDE, Square, Value};
use crate::game::{CORNER, corner_note};
use crate::perception::{SEEN, move_seen};
use crate::world::{Record, TILES, square_key, square_of};

/// What to add to the x and y of each grid's cells.
struct Shifts(HashMap<Entity, (i64, i64)>);

/// Returns a line for the log about each map.
pub(super) fn follow_corners(editor: &mut Editor<'_>) -> Vec<String> {
    let (rules, mut shifts) = (editor.rules, Shifts(HashMap::default()));
    let (mut notes, mut notices) = (Vec::new(), Vec::new());
    let corner = |note: &Value| note.at(&[Key::Int(1)]).as_int().zip(note.at(&[Key::Int(2)]).as_int());
    for (&grid, record) in &editor.records {
        let Some(old) = record.props.get(CORNER.name()).and_then(corner) else { continue };
        let def = editor.renames.find(rules, &record.definition).and_then(|def| rules[def].grid());
        let note = def.map(|grid| corner_note(&grid.shape)).unwrap_or_default();
        let Some(new) = corner(&note).filter(|&new| new != old) else { continue };
        let (x, y) = (old.0.wrapping_sub(new.0), old.1.wrapping_sub(new.1));
        shifts.0.insert(grid, (x, y));
        notes.push((grid, note));
        let notice = format!(
            "The top left of the map of \"{}\" has moved. All that is saved keeps its ground, so x changes by {x:+} \
             and y by {y:+}; change any \"x,y\" in the world's files likewise.",
            record.definition
        );
        notices.extend((!notices.contains(&notice)).then_some(notice));
    }
    if notes.is_empty() {
        return notices;
    }
    let shift = |(&entity, record)| (shifts.entity(entity), shifts.record(entity, record));
    let shifted = editor.records.iter().map(shift).collect();
    editor.changes.extend(changes_between(&editor.records, &shifted));
    editor.records = shifted;
    notes.into_iter().for_each(|(grid, note)| editor.set_note(grid, CORNER, Some(note)));
    notices
}

impl Shifts {
    fn square(&self, grid: Entity, (x, y): Square) -> Square {
        let (east, south) = self.0.get(&grid).copied().unwrap_or_default();
        let add = |at: u32, by: i64| at.wrapping_add(by as u32) % MAX_SIDE;
        (add(x, east), add(y, south))
    }

    fn entity(&self, entity: Entity) -> Entity {
        let cell = entity.square().filter(|(grid, _)| self.0.contains_key(grid));
        cell.map_or(entity, |(grid, square)| Entity::cell(grid, self.square(grid, square)))
    }

    fn record(&self, entity: Entity, record: &Record) -> Record {
        let mut record = record.clone();
        record.place.holder = record.place.holder.map(|holder| self.entity(holder));
        rewrite(&mut record, &|value| Some(self.entity(value.as_entity()?).into()));
        // Two of the engine's notes name cells by number.
        record.props.for_each_mut(|name, value| match value {
            Value::Table(tiles) if name == TILES.name() => {
                let key = |key: &Key| match *key {
                    Key::Int(key) => square_key(self.square(entity, square_of(key))),
                    _ => key.clone(),
                };
                *tiles = tiles.iter().map(|(old, tile)| (key(old), tile.clone())).collect();
            }
            Value::Table(bits) if SEEN.suffix(name).is_some() => {
                *bits = move_seen(bits, |place| self.entity(place))
            }
            _ => {}
        });
        record
    }
}
