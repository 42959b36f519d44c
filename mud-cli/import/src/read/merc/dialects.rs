//! Tells apart the descendants of Merc whose files look alike, but whose numbers mean other things.

use crate::read::scanner::{Read, Scanner};

const SECTIONS: [(&str, &[&str]); 2] = [
    ("SMAUG", &["FUSSAREA", "VERSION", "AUTHOR", "RANGES", "RESETMSG", "ECONOMY", "REPAIRS", "CLIMATE"]),
    ("Envy", &["RECALL", "ROOMDATA", "ROOMDB", "MOBDB", "OBJDB", "GAMES"]),
];

fn refuse_if(is_seen: bool, file: &Scanner<'_>, dialect: &str, sign: &str) -> Read {
    if !is_seen {
        return Ok(());
    }
    file.fail(format!("this area is for {dialect}, a dialect that is not supported ({sign})"))
}

pub fn check_start(file: &Scanner<'_>) -> Read {
    let has = |prefix| file.rest().lines().take(8).any(|line| line.starts_with(prefix));
    refuse_if(has("DSA Format~"), file, "Devil's Silence", "its header says DSA Format")?;
    refuse_if(has("K ") && has("L ") && has("N "), file, "ACK!MUD", "its header has K, L and N lines")
}

pub fn check_section(file: &Scanner<'_>, name: &str) -> Read {
    let sign = format!("it has a #{name} section");
    SECTIONS.iter().try_for_each(|(dialect, names)| refuse_if(names.contains(&name), file, dialect, &sign))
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
    refuse_if(file.peek_line() == letter, file, "GodWars", "it has texts for rooms or powers for objects")
}

/// At the line after a ROM mob's race.
pub fn check_rom_mob(file: &mut Scanner<'_>) -> Read {
    let has_more = matches!(file.clone().line().words().len(), 5 | 6);
    refuse_if(has_more, file, "ROT", "its mobs have more sets of flags")
}

/// At the line of a Merc mob's positions, or of an object's values.
pub fn check_numbers(file: &mut Scanner<'_>) -> Read {
    refuse_if(file.peek_line().contains('~'), file, "Envy", "it has text where Merc has numbers")
}

/// At the letter for a Merc mob's type.
pub fn check_mob_type(file: &mut Scanner<'_>) -> Read {
    refuse_if(matches!(file.peek(), Some('C' | 'V')), file, "SMAUG", "it has complex mobs")
}
