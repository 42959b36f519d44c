//! `.wld` files.

use super::{bits, format_of, triggers};
use crate::model::{Format, Room, Vnum};
use crate::read::records::{self, extra_fields};
use crate::read::scanner::{Read, Scanner};
use crate::read::tables::CIRCLE;

pub fn room(file: &mut Scanner<'_>, vnum: Vnum, format: &mut Format) -> Read<Room> {
    let mut room = Room { vnum, place: file.place(), ..Room::default() };
    room.name = file.string("the room's name")?;
    room.desc = file.string("the room's description")?;
    let line = &mut file.line();
    let format = format_of(line, 6, format);
    line.number("the room's zone")?;
    room.flags = CIRCLE.rooms.flags(bits(line, format, "the room's flags")?);
    room.sector = CIRCLE.sectors.name(line.number("the room's sector")?);
    extra_fields(line, &mut room.kept);
    loop {
        triggers(file, &mut room.kept)?;
        let mut line = file.line();
        match line.words()[..] {
            ["S", ..] => return triggers(file, &mut room.kept).map(|()| room),
            ["E"] => room.details.push(file.detail()?),
            _ if line.eat('D') => {
                let mut exit = records::exit(records::direction(&mut line)?, file)?;
                let line = &mut file.line();
                records::exit_numbers(line, &mut exit, &CIRCLE)?;
                // tbaMUD's editor writes 0 for an exit that has not been given a room.
                exit.to = exit.to.filter(|&to| to != 0 || format != Format::Tba);
                room.exits.push(exit);
                extra_fields(line, &mut room.kept);
            }
            _ => return line.expected("D for an exit, E for an extra description, or S to end the room"),
        }
    }
}
