//! `#AREA` and `#AREADATA`.

use super::ends_section;
use crate::model::{Area, Format};
use crate::read::scanner::{Read, Scanner};

pub fn area(file: &mut Scanner<'_>, area: &mut Area) -> Read {
    let first = file.string("the area's name")?;
    if file.peek_line().contains('~') && !ends_section(file.peek_line()) {
        // ROM 2.4 starts with the name of the file.
        area.format = Format::Rom;
        area.name = file.string("the area's name")?;
        area.credits = file.string("the area's credits")?;
        // The range is not used, and a template has letters in it.
        if !ends_section(file.peek_line()) {
            area.kept.maybe("vnums", file.raw_line());
        }
    } else {
        // Merc has one line, such as "{ 5 35} Author  Name".
        let mut after_levels =
            first.split_once(['}', ']']).map_or("", |(_, rest)| rest).trim().splitn(2, ' ');
        area.name = after_levels.nth(1).unwrap_or(&first).trim().into();
        area.credits = first;
    }
    area.kept.maybe("extra_fields", file.up_to(ends_section).trim());
    Ok(())
}

/// The header that the on-line editor writes: a keyword to a line, up to `End`.
pub fn area_data(file: &mut Scanner<'_>, area: &mut Area) -> Read {
    let mut credits = Vec::new();
    while !ends_section(file.peek_line()) {
        let line = file.peek_line();
        match &*file.word("End, to end the header")?.to_lowercase() {
            "end" => break,
            "name" => area.name = file.string("the area's name")?,
            "credits" | "builders" | "author" => credits.push(file.string("the area's credits")?),
            _ => {
                area.kept.push("extra_fields", line);
                file.raw_line();
            }
        }
    }
    credits.retain(|credit| !credit.is_empty() && !credit.eq_ignore_ascii_case("none"));
    area.credits = credits.join("; ");
    Ok(())
}
