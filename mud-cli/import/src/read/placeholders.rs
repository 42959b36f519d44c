//! Areas were often published with letters for their zone, as in `#QQ00`, for each server to number.

use std::borrow::Cow;

use crate::report::Report;

/// Above the zones of any stock world.
const FIRST_ZONE: u32 = 1000;

/// The zone that two capitals stand for, and the two digits after them, if any.
fn parts(word: &str) -> Option<(u32, &str)> {
    let &[first @ b'A'..=b'Z', second @ b'A'..=b'Z', ref digits @ ..] = word.as_bytes() else { return None };
    let zone = FIRST_ZONE + 26 * u32::from(first - b'A') + u32::from(second - b'A');
    (matches!(digits.len(), 0 | 2) && digits.iter().all(u8::is_ascii_digit)).then(|| (zone, &word[2..]))
}

/// Each pair of letters always gets the same number, so that the files of a zone agree.
pub fn fill<'a>(name: &str, text: &'a str, report: &mut Report) -> Cow<'a, str> {
    // A record's heading, or the first thing that a shop sells.
    let placeholder = |line: &'a str| {
        let word = line.trim_start_matches('#').trim_end();
        let is_heading = line.starts_with('#') || word.len() == 4 && word.get(..1) == word.get(1..2);
        Some((word.get(..2)?, parts(word).filter(|_| is_heading)?.0))
    };
    let Some((own, zone)) = text.lines().find_map(placeholder) else { return text.into() };
    report.warn(&name, format!("the vnums have letters for their zone, so {own}00 has become {zone}00"));
    let mut out = String::with_capacity(text.len());
    for piece in text.split_inclusive(|c: char| !c.is_ascii_alphanumeric()) {
        let word = piece.trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
        match parts(word).filter(|(_, digits)| !digits.is_empty() || word == own) {
            Some((zone, digits)) => out.extend([&zone.to_string(), digits, &piece[word.len()..]]),
            None => out.push_str(piece),
        }
    }
    out.into()
}
