//! Rooms and their exits.

use super::doors::Doors;
use super::index::Sort;
use super::{Converter, Definitions};
use crate::data::{Data, Fields};
use crate::model::{Detail, Exit, Room, Vnum};

impl Converter<'_> {
    /// The room, and then the doors that it is the first side of.
    pub(super) fn room(&mut self, mut room: Room, start: Option<Vnum>, doors: &mut Doors) -> Definitions {
        (self.place, self.kept) = (room.place, room.kept);
        let (name, flags) = (self.uncoloured(&room.name), &mut room.flags);
        let name = mud_core::text::verbatim(if name.is_empty() { "Somewhere" } else { &name });
        let mut fields = Fields::default().with("name", &*name);
        fields.maybe("start", start == Some(room.vnum));
        fields.maybe("desc", self.wording.template(&room.desc));
        fields.maybe("parent", if flags.take("death") { "death_trap" } else { "" });
        fields.maybe("outdoors", !flags.take("indoors") && room.sector != "inside");
        fields.set("sector", room.sector).maybe("dark", flags.take("dark"));
        fields.maybe("safe", flags.take("safe")).maybe("no_npcs", flags.take("no_mob"));

        let lists = room.details.iter().map(|detail| &detail.keywords);
        self.warn_of_bars(lists.chain(room.exits.iter().map(|exit| &exit.keywords)));
        let (mut exits, mut own_doors) = (Fields::default(), Vec::new());
        for exit in &room.exits {
            let (side, mut keywords) =
                ((room.vnum, exit.direction), format!("{} {}", exit.direction, abbreviation(exit.direction)));
            match self.exit(exit) {
                Some(to) => drop(exits.set(exit.direction, to)),
                // Such an exit is there to be looked at, by its keywords too.
                None => keywords = format!("{keywords} {}", exit.keywords),
            }
            own_doors.extend(doors.by_first_side.remove(&side).map(|door| self.door(side, door)));
            // A door answers to its direction itself.
            if !doors.sides.contains(&side) {
                room.details.push(Detail { keywords, text: exit.desc.clone() });
            }
        }
        fields.maybe("exits", exits);
        fields.maybe("resets", self.entries(self.spawns.rooms.get(&room.vnum).map_or(&[], Vec::as_slice)));
        fields.maybe("details", self.details(room.details));
        self.kept.maybe("flags", room.flags);
        let room = (format!("room.{}", Sort::Room.id(room.vnum)), self.finish(fields));
        std::iter::once(room).chain(own_doors).collect()
    }

    fn exit(&mut self, exit: &Exit) -> Option<Data> {
        let otherwise = format!("so the exit {} is only kept as data", exit.direction);
        let Some(to) = exit.to.and_then(|to| self.refer(Sort::Room, to, &otherwise)) else {
            *match exit.to {
                Some(_) => &mut self.report.exits_to_absent_rooms,
                None => &mut self.report.exits_to_nowhere,
            } += 1;
            let mut fields = Fields::default().with("direction", exit.direction);
            fields.set("to", exit.to.unwrap_or(-1)).maybe("keywords", &*exit.keywords);
            fields.maybe("door", exit.door.is_some()).maybe("key", exit.key.unwrap_or(0));
            self.kept.push("exits", fields);
            return None;
        };
        let is_hidden = exit.door.as_ref().is_some_and(|flags| flags.has("hidden"));
        Some(if is_hidden { Fields::default().with("to", to).with("hidden", true).into() } else { to.into() })
    }
}

fn abbreviation(direction: &str) -> String {
    direction.chars().take(1).chain(direction.chars().skip(5).take(1)).collect()
}
