//! Rooms and their exits.

use super::doors::Doors;
use super::index::Sort;
use super::resets::Spawns;
use super::{Converter, Definitions};
use crate::data::{Data, Fields};
use crate::model::{Detail, Exit, Place, Room, Vnum};

impl Converter<'_> {
    /// Adds the room, and then the doors that it is the first side of.
    pub(super) fn room(
        &mut self,
        mut room: Room,
        start: Option<Vnum>,
        spawns: &Spawns,
        doors: &mut Doors,
        all: &mut Definitions,
    ) {
        let (mut fields, mut kept, flags) = (Fields::default(), room.kept, &mut room.flags);
        let name = self.uncoloured(&room.name, &mut kept);
        fields.set(
            "name",
            if name.is_empty() { "Somewhere".into() } else { mud_core::text::verbatim(&name).into_owned() },
        );
        fields.maybe("start", start == Some(room.vnum));
        fields.maybe("desc", self.wording.template(&room.desc));
        let is_deadly = flags.take("death");
        fields.maybe("parent", if is_deadly { "death_trap" } else { "" });
        fields
            .maybe("outdoors", !flags.take("indoors") && room.sector != "inside")
            .set("sector", room.sector);
        fields
            .maybe("dark", flags.take("dark"))
            .maybe("safe", flags.take("safe"))
            .maybe("no_npcs", flags.take("no_mob"));

        let lists = room.details.iter().map(|detail| &detail.keywords);
        self.warn_of_bars(lists.chain(room.exits.iter().map(|exit| &exit.keywords)), &room.place, &mut kept);
        let (mut exits, mut own_doors) = (Fields::default(), Vec::new());
        for exit in &room.exits {
            let (side, mut keywords) =
                ((room.vnum, exit.direction), format!("{} {}", exit.direction, abbreviation(exit.direction)));
            match self.exit(exit, &room.place, &mut kept) {
                Some(to) => drop(exits.set(exit.direction, to)),
                // Such an exit is there to be looked at, by its keywords too.
                None => keywords = format!("{keywords} {}", exit.keywords),
            }
            own_doors
                .extend(doors.by_first_side.remove(&side).map(|door| self.door(side, door, &room.place)));
            // A door answers to its direction itself.
            if !doors.sides.contains(&side) {
                room.details.push(Detail { keywords, text: exit.desc.clone() });
            }
        }
        fields.maybe("exits", exits);
        fields.maybe("resets", self.entries(spawns, spawns.rooms.get(&room.vnum).map_or(&[], Vec::as_slice)));
        fields.maybe("details", self.details(room.details, &mut kept));
        kept.maybe("flags", room.flags);
        self.report.keep(kept, &mut fields);
        all.push((format!("room.{}", Sort::Room.id(room.vnum)), fields));
        all.append(&mut own_doors);
    }

    fn exit(&mut self, exit: &Exit, place: &Place, kept: &mut Fields) -> Option<Data> {
        let otherwise = format!("so the exit {} is only kept as data", exit.direction);
        let Some(to) = exit.to.and_then(|to| self.refer(Sort::Room, to, place, &otherwise)) else {
            *match exit.to {
                Some(_) => &mut self.report.exits_to_absent_rooms,
                None => &mut self.report.exits_to_nowhere,
            } += 1;
            let mut fields = Fields::default();
            fields
                .set("direction", exit.direction)
                .set("to", exit.to.unwrap_or(-1))
                .maybe("keywords", &*exit.keywords);
            fields.maybe("door", exit.door.is_some()).maybe("key", exit.key.unwrap_or(0));
            kept.push("exits", fields);
            return None;
        };
        if !exit.door.as_ref().is_some_and(|flags| flags.has("hidden")) {
            return Some(to.into());
        }
        let mut fields = Fields::default();
        fields.set("to", to).set("hidden", true);
        Some(fields.into())
    }
}

fn abbreviation(direction: &str) -> String {
    direction.chars().take(1).chain(direction.chars().skip(5).take(1)).collect()
}
