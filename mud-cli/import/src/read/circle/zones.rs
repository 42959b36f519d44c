//! `.zon` files: a zone's header and its resets.

use super::bits;
use crate::model::{Area, Format, Reset, Schedule, Step};
use crate::read::records::{extra_fields, vnum};
use crate::read::scanner::{Read, Scanner};
use crate::read::tables::TBA_ZONES;

pub fn zone(file: &mut Scanner<'_>, area: &mut Area) -> Read {
    if let None | Some('$') = file.peek() {
        return Ok(());
    }
    header(file, area)?;
    credit_comments(file.rest(), area);
    let mut resets = Vec::new();
    while !matches!(file.peek(), None | Some('S' | '$')) {
        let line = &mut file.line();
        let (place, written) = (line.place(), line.rest().into());
        resets.push(Reset { place, line: written, step: step(line)?, loose_limit: None });
    }
    if file.eat('S') && file.clone().line().rest().starts_with('#') && file.rest().contains("\nS") {
        return file.fail("this file holds several zones, as in DikuMUD, a dialect that is not supported");
    }
    area.resets = resets;
    Ok(())
}

/// CircleMUD has no field for the builders, who are named in comments.
fn credit_comments(resets: &str, area: &mut Area) {
    let is_credit = |comment: &&str| {
        let comment = format!(" {}", comment.to_lowercase());
        [" by ", " by:", "author", "created ", "copyright", "(c)"].iter().any(|sign| comment.contains(sign))
    };
    let comments =
        resets.lines().filter_map(|line| Some(line.strip_prefix('*')?.trim_matches(['*', ' ', '\t'])));
    let builders = Some(&*area.credits).filter(|builders| !builders.is_empty());
    area.credits = Vec::from_iter(builders.into_iter().chain(comments.filter(is_credit))).join("; ");
}

fn header(file: &mut Scanner<'_>, area: &mut Area) -> Read {
    let line = &mut file.line();
    if !line.eat('#') {
        return line.expected("a # and the zone's number");
    }
    let number = line.number("the zone's number")?;
    let is_numbers = |line: &str| !line.contains('~') && line.starts_with(|c: char| c.is_ascii_digit());
    let mut texts = Vec::new();
    while texts.len() < 3 && (texts.is_empty() || !is_numbers(file.peek_line())) {
        // A name may start with a star, and is no comment.
        texts.push(file.raw_line().split('~').next().unwrap_or_default().trim().to_owned());
    }
    let line = &mut file.line();
    let fields = line.words().len();
    if fields >= 10 {
        area.format = Format::Tba;
    }
    // tbaMUD has the builders first. Editors for CircleMUD 3.0 put them after the name.
    area.name = texts.remove(usize::from(texts.len() > 1 && fields > 3));
    area.credits = texts.join(", ");
    // Before CircleMUD 3.1 a zone had no bottom, and its top would be the lifespan here.
    let has_bottom = fields > 3 && line.clone().numbers([""; 2]).is_ok_and(|[bottom, top]| bottom <= top);
    let bottom = if has_bottom { line.number("the zone's first vnum")? } else { number * 100 };
    let [top, minutes, mode] = line.numbers(["the zone's last vnum", "its lifespan", "its reset mode"])?;
    area.vnums = Some(bottom..=top);
    area.schedule = match mode {
        0 => Schedule::Never,
        1 => Schedule::WhenEmpty(minutes),
        _ => Schedule::Always(minutes),
    };
    if fields >= 10 {
        area.kept.maybe("flags", TBA_ZONES.flags(bits(line, Format::Tba, "the zone's flags")?));
        area.kept.maybe("levels", line.numbers(["the zone's least level", "its greatest level"])?.to_vec());
    }
    extra_fields(line, &mut area.kept);
    Ok(())
}

fn step(line: &mut Scanner<'_>) -> Read<Step> {
    let letter = line.letter("a reset such as M 0 3000 1 3001, or S to end the zone")?;
    // Whether it depends on the one before. What is given or put always does here, and nothing else can.
    line.number("the reset's if-flag")?;
    let limited = ["the vnum to load", "the most that there may be", "where it goes"];
    Ok(match letter {
        'M' | 'O' | 'E' | 'P' => {
            let [id, limit, to] = line.numbers(limited)?;
            let limit = Some(limit);
            match (letter, vnum(to)) {
                ('M', _) => Step::Mob { vnum: id, room: to, room_limit: None, limit },
                ('O', Some(room)) => Step::Object { vnum: id, room, limit },
                ('O', None) => Step::Other { room: None },
                ('E', _) => Step::Give { vnum: id, position: Some(to), limit },
                _ => Step::Put { vnum: id, container: to, count: 1, limit },
            }
        }
        'G' => {
            let [vnum, limit] = line.numbers([limited[0], limited[1]])?;
            Step::Give { vnum, position: None, limit: Some(limit) }
        }
        'D' => {
            let [room, direction, state] = line.numbers(["the door's room", "its direction", "its state"])?;
            Step::Door { room, direction, state }
        }
        'R' => {
            let [room, vnum] = line.numbers(["a room", "the object to remove from it"])?;
            Step::Remove { vnum, room }
        }
        _ => Step::Other { room: None },
    })
}
