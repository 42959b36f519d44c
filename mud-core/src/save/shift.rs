//! Keeps a saved game on the same ground when an infinite map grows or shrinks to the west or north.
//!
//! A cell's id comes from its place, counted from the top left of the map. So the grid records where that corner is in
//! Tiled's own terms, and when it has moved, every cell's id in the save is changed. Places wrap round: a cell that has
//! been cut off lies past the far edge, and comes back if it is painted again.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::Snapshot;
use super::renames::{HISTORY, Renames};
use crate::base::{Entity, Key, MAX_SIDE, NIL, Square, Str, Value};
use crate::game::{CORNER, corner_note};
use crate::perception::{SEEN, move_seen};
use crate::rules::Rules;
use crate::world::{Change, Header, Record, TILES, square_key, square_of};

/// What to add to the x and y of each grid's cells.
struct Shifts(HashMap<Entity, (i64, i64)>);

/// Returns the changes that it has made, and a line for the log about each map.
pub(crate) fn follow_corners(
    rules: &Rules,
    header: &Header,
    records: &mut BTreeMap<Entity, Record>,
) -> (Vec<Change>, Vec<String>) {
    let (mut shifts, mut notices) = (Shifts(HashMap::default()), Vec::new());
    let corner = |note: &Value| note.at(&[Key::Int(1)]).as_int().zip(note.at(&[Key::Int(2)]).as_int());
    let history = records.get(&Entity::WORLD).and_then(|world| world.props.get(HISTORY.name()));
    let renames = std::cell::LazyCell::new(|| Renames::new(rules, history.unwrap_or(&NIL)));
    let mut notes = Vec::new();
    for (&grid, record) in records.iter() {
        let Some(old) = record.props.get(CORNER.name()).and_then(corner) else { continue };
        let def = renames.find(rules, &record.definition);
        let note =
            def.and_then(|def| rules[def].grid()).map(|grid| corner_note(&grid.shape)).unwrap_or_default();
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
        return (Vec::new(), notices);
    }
    let shift = |(&entity, record)| (shifts.entity(entity), shifts.record(entity, record));
    let mut shifted = Snapshot::new(header.clone(), records.iter().map(shift).collect());
    for (grid, note) in notes {
        shifted
            .records
            .entry(grid)
            .and_modify(|record| drop(record.props.set(&CORNER.name().into(), Some(note))));
    }
    let changes = Snapshot::new(header.clone(), std::mem::take(records)).changes_to(&shifted);
    *records = shifted.records;
    (changes, notices)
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
        record.props.for_each_mut(|name, value| *value = self.property(entity, name, value));
        let args = record.timers.iter_mut().flat_map(|(_, timer)| &mut timer.args);
        args.for_each(|arg| *arg = self.value(arg));
        record
    }

    /// Two of the engine's notes name cells by number.
    fn property(&self, owner: Entity, name: &Str, value: &Value) -> Value {
        match value {
            Value::Table(tiles) if name == TILES.name() => {
                let key = |key: &Key| match *key {
                    Key::Int(key) => square_key(self.square(owner, square_of(key))),
                    _ => key.clone(),
                };
                Value::Table(tiles.iter().map(|(old, tile)| (key(old), tile.clone())).collect())
            }
            Value::Table(bits) if SEEN.suffix(name).is_some() => {
                move_seen(bits, |place| self.entity(place)).into()
            }
            _ => self.value(value),
        }
    }

    fn value(&self, value: &Value) -> Value {
        let table = match value {
            Value::Entity(entity) => return self.entity(*entity).into(),
            Value::Table(table) => table,
            other => return other.clone(),
        };
        // It may be a patch, or hold nils, so it is changed and not made anew.
        let mut shifted = table.clone();
        for key in table.own().keys() {
            shifted.put(key, None);
        }
        for (key, value) in table.own().iter() {
            let key = key.as_entity().map_or_else(|| key.clone(), |entity| self.entity(entity).into());
            shifted.put(&key, Some(self.value(value)));
        }
        shifted.into()
    }
}
