//! Which area each vnum is in, and so its id.

use std::collections::hash_map::Entry;

use foldhash::HashMap;

use crate::model::{Area, Place, Room, Vnum};
use crate::report::Report;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Sort {
    Room,
    Mob,
    Object,
}

impl Sort {
    fn word(self) -> &'static str {
        ["room", "mob", "object"][self as usize]
    }

    /// Within its own area.
    pub fn id(self, vnum: Vnum) -> String {
        format!("{}_{vnum}", self.word())
    }

    pub fn absent(self, vnum: Vnum) -> String {
        format!("{} {vnum} is not in these files", self.word())
    }
}

pub struct Index {
    folders: Vec<String>,
    /// The area, and the position in its list.
    positions: HashMap<(Sort, Vnum), (usize, usize)>,
}

impl Index {
    /// Of records with one vnum, only the first stays.
    pub fn of(areas: &mut [Area], report: &mut Report) -> Self {
        let mut positions = HashMap::default();
        for (number, area) in areas.iter_mut().enumerate() {
            area.rooms.iter_mut().for_each(|room| drop_repeated_exits(room, report));
            let mut counts = [0; 3];
            let mut is_new = |sort: Sort, vnum, place: &Place| {
                let Entry::Vacant(entry) = positions.entry((sort, vnum)) else {
                    let word = sort.word();
                    report.warn(place, format!("there is already a {word} {vnum}, so this one is left out"));
                    return false;
                };
                entry.insert((number, counts[sort as usize]));
                counts[sort as usize] += 1;
                true
            };
            area.rooms.retain(|room| is_new(Sort::Room, room.vnum, &room.place));
            area.mobs.retain(|mob| is_new(Sort::Mob, mob.vnum, &mob.place));
            area.objects.retain(|object| is_new(Sort::Object, object.vnum, &object.place));
        }
        Self { folders: areas.iter().map(|area| area.id.clone()).collect(), positions }
    }

    pub fn find(&self, sort: Sort, vnum: Vnum) -> Option<(usize, usize)> {
        self.positions.get(&(sort, vnum)).copied()
    }

    pub fn has(&self, sort: Sort, vnum: Vnum) -> bool {
        self.find(sort, vnum).is_some()
    }

    /// As the area `from` writes it.
    pub fn id(&self, sort: Sort, vnum: Vnum, from: usize) -> Option<String> {
        let (area, _) = self.find(sort, vnum)?;
        Some(if area == from { sort.id(vnum) } else { format!("{}:{}", self.folders[area], sort.id(vnum)) })
    }
}

/// The servers keep the last.
fn drop_repeated_exits(room: &mut Room, report: &mut Report) {
    for exit in std::mem::take(&mut room.exits) {
        if let Some(at) = room.exits.iter().position(|old| old.direction == exit.direction) {
            let way = room.exits.remove(at).direction;
            report.warn(&room.place, format!("there are two exits {way}, so the first is left out"));
        }
        room.exits.push(exit);
    }
}
