//! Tells apart the descendants of Merc whose files look alike, but whose numbers mean other things.

use crate::read::scanner::{Read, Scanner};

const SECTIONS: [(&str, &[&str]); 2] = [
    ("SMAUG", &["FUSSAREA", "VERSION", "AUTHOR", "RANGES", "RESETMSG", "ECONOMY", "REPAIRS", "CLIMATE"]),
    ("Envy", &["RECALL", "ROOMDATA", "ROOMDB", "MOBDB", "OBJDB", "GAMES"]),
];

fn unsupported(file: &Scanner<'_>, dialect: &str, sign: &str) -> Read {
    file.fail(format!("this area is for {dialect}, a dialect that is not supported ({sign})"))
}

pub fn check_start(file: &Scanner<'_>) -> Read {
    let start = Vec::from_iter(file.rest().lines().take(8));
    let has = |prefix| start.iter().any(|line| line.starts_with(prefix));
    if has("DSA Format~") {
        return unsupported(file, "Devil's Silence", "its header says DSA Format");
    }
    if has("K ") && has("L ") && has("N ") {
        return unsupported(file, "ACK!MUD", "its header has K, L and N lines");
    }
    Ok(())
}

pub fn check_section(file: &Scanner<'_>, name: &str) -> Read {
    match SECTIONS.into_iter().find(|(_, sections)| sections.contains(&name)) {
        Some((dialect, _)) => unsupported(file, dialect, &format!("it has a #{name} section")),
        None => Ok(()),
    }
}

pub fn check_rest(file: &mut Scanner<'_>) -> Read {
    while file.peek().is_some() {
        let line = file.line();
        super::section_name(line.rest()).map_or(Ok(()), |name| check_section(&line, name))?;
    }
    Ok(())
}

/// At a room's or an object's part that Merc does not have. `letter` is how GodWars starts its own.
pub fn check_part(file: &mut Scanner<'_>, letter: &str) -> Read {
    match file.peek_line() == letter {
        true => unsupported(file, "GodWars", "it has texts for rooms or powers for objects"),
        false => Ok(()),
    }
}

/// At the line after a ROM mob's race.
pub fn check_rom_mob(file: &mut Scanner<'_>) -> Read {
    match file.clone().line().words().len() {
        5 | 6 => unsupported(file, "ROT", "its mobs have more sets of flags"),
        _ => Ok(()),
    }
}

/// At the line of a Merc mob's positions, or of an object's values.
pub fn check_numbers(file: &mut Scanner<'_>) -> Read {
    match file.peek_line().contains('~') {
        true => unsupported(file, "Envy", "it has text where Merc has numbers"),
        false => Ok(()),
    }
}

/// At the letter for a Merc mob's type.
pub fn check_mob_type(file: &mut Scanner<'_>) -> Read {
    match file.peek() {
        Some('C' | 'V') => unsupported(file, "SMAUG", "it has complex mobs"),
        _ => Ok(()),
    }
}
