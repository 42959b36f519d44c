//! `#ROOMS`.

use crate::model::{Room, Vnum};
use crate::read::records::{self, extra_fields};
use crate::read::scanner::{Read, Scanner};
use crate::read::tables::MERC;

pub fn room(file: &mut Scanner<'_>, vnum: Vnum) -> Read<Room> {
    let mut room = Room { vnum, place: file.place(), ..Room::default() };
    room.name = file.string("the room's name")?;
    room.desc = file.string("the room's description")?;
    file.number("the room's area")?;
    room.flags = MERC.rooms.flags(file.bits('A', "the room's flags")?);
    room.sector = MERC.sectors.name(file.number("the room's sector")?);
    loop {
        let Some(letter) = file.peek() else { return file.expected("S to end the room") };
        if letter == '-' || letter.is_ascii_digit() {
            extra_fields(&file.line(), &mut room.kept);
            continue;
        }
        super::dialects::check_part(file, "T")?;
        let start = file.clone();
        file.eat(letter);
        match letter {
            'S' => return Ok(room),
            'D' => {
                let mut exit = records::exit(records::direction(file)?, file)?;
                records::exit_numbers(file, &mut exit, &MERC)?;
                exit.to = exit.to.filter(|&to| to != 0);
                room.exits.push(exit);
            }
            'E' => room.details.push(file.detail()?),
            'H' => drop(room.kept.set("heal_rate", file.number("the room's rate of healing")?)),
            'M' => drop(room.kept.set("mana_rate", file.number("the room's rate of mana")?)),
            'C' => drop(room.kept.maybe("clan", file.string("the room's clan")?)),
            'O' => drop(room.kept.maybe("owner", file.string("the room's owner")?)),
            _ => return start.expected("D for an exit, E for an extra description, or S to end the room"),
        }
    }
}
