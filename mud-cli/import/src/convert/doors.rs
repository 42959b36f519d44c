//! The files give each side of a door to its own room. The engine has one door for both.

use foldhash::{HashMap, HashSet};

use super::Converter;
use super::index::{Index, Sort};
use super::resets::Spawns;
use crate::data::Fields;
use crate::model::{Area, Exit, Flags, Room, Vnum};
use crate::text;

const CLOSED: i64 = 1;
const LOCKED: i64 = 2;
/// Builders list a door's keywords in any order, as in "steel door" and "door steel".
const NOUNS: &str = "door doors gate gates trapdoor portcullis grate grating hatch manhole drawbridge portal curtain \
                     curtains tapestry panel bookcase window bars lid cover slab boulder wall";

/// A room, and the way to the door from it.
type Side = (Vnum, &'static str);

pub struct Door {
    beyond: Option<Side>,
    keywords: String,
    /// What is seen from each room.
    views: Vec<(Vnum, String)>,
    flags: Flags,
    keys: Vec<Vnum>,
    /// With none, no reset touches it.
    state: Option<i64>,
}

#[derive(Default)]
pub struct Doors {
    pub by_first_side: HashMap<Side, Door>,
    pub sides: HashSet<Side>,
}

pub fn plan(areas: &[Area], index: &Index, spawns: &Spawns) -> Doors {
    let state = |room: &Room, exit: &Exit| spawns.doors.get(&(room.vnum, exit.direction)).copied();
    // CircleMUD closes an exit when a reset says so, even one that has no door to open again.
    let has_door = |room, exit: &Exit| exit.door.is_some() || state(room, exit) >= Some(CLOSED);
    let mut doors = Doors::default();
    for room in areas.iter().flat_map(|area| &area.rooms) {
        for exit in room.exits.iter().filter(|exit| has_door(room, exit)) {
            let Some((area, at)) = exit.to.and_then(|to| index.find(Sort::Room, to)) else { continue };
            if !doors.sides.insert((room.vnum, exit.direction)) {
                continue;
            }
            let other = &areas[area].rooms[at];
            let back = other.exits.iter().find(|back| {
                Some(back.direction) == mud_core::space::opposite(exit.direction)
                    && back.to == Some(room.vnum)
                    && other.vnum != room.vnum
                    && has_door(other, back)
                    // One that is locked from one side only is two doors, so that it can be passed from the other.
                    && (state(room, exit) == Some(LOCKED)) == (state(other, back) == Some(LOCKED))
            });
            let back = back.filter(|back| doors.sides.insert((other.vnum, back.direction)));
            let sides = || [exit].into_iter().chain(back);
            let views = sides().map(|side| side.desc.clone());
            let mut door = Door {
                beyond: back.map(|back| (other.vnum, back.direction)),
                keywords: Vec::from_iter(sides().map(|side| &*side.keywords)).join(" "),
                views: [room.vnum, other.vnum].into_iter().zip(views).collect(),
                flags: Flags(sides().flat_map(|side| side.door.clone()).flat_map(|flags| flags.0).collect()),
                keys: sides().filter_map(|side| side.key).collect(),
                state: state(room, exit).max(back.and_then(|back| state(other, back))),
            };
            door.flags.0.sort();
            door.flags.0.dedup();
            door.keys.dedup();
            door.keys.sort_by_key(|&key| !index.has(Sort::Object, key));
            doors.by_first_side.insert((room.vnum, exit.direction), door);
        }
    }
    doors
}

impl Converter<'_> {
    pub(super) fn door(&mut self, (room, way): Side, mut door: Door) -> (String, Fields) {
        let (mut fields, mut kept, mut between) = (Fields::default(), Fields::default(), Fields::default());
        let keywords = self.keywords(&door.keywords);
        let noun =
            keywords.iter().find(|word| NOUNS.split(' ').any(|noun| noun == *word)).or(keywords.first());
        let noun = noun.map_or("door", String::as_str);
        let article = if noun.ends_with('s') && noun != "portcullis" { "some" } else { "a" };
        text::name(&format!("{article} {noun}"), [&keywords[..], &["door".into()]].concat(), &mut fields);
        let id = |room| self.index.id(Sort::Room, room, self.area).unwrap_or_default();
        for (room, way) in [(room, way)].into_iter().chain(door.beyond) {
            between.set(id(room), way);
        }
        let mut views = Fields::default();
        for (room, view) in &door.views {
            views.maybe(id(*room), self.wording.template(view));
        }
        fields.set("between", between).maybe("views", views);
        fields.maybe("open", door.state < Some(CLOSED)).maybe("locked", door.state == Some(LOCKED));
        if let Some((&key, others)) = door.keys.split_first() {
            match self.refer(Sort::Object, key, &format!("so the door {way} has no key")) {
                Some(id) => fields.set("key", id),
                None => kept.set("key", key),
            };
            kept.maybe("other_key", others.to_vec());
        }
        // The exit itself is what is hidden, and only on the side that says so.
        door.flags.take("hidden");
        fields.maybe("pickproof", door.flags.take("pickproof")).maybe("resets", door.state.is_some());
        kept.maybe("flags", door.flags);
        self.report.keep(kept, &mut fields);
        (format!("door.door_{room}_{way}"), fields)
    }
}
