//! The sections that have an entry to a line: `#RESETS`, `#SHOPS`, `#SPECIALS` and Merc's `#MOBPROGS`.

use super::ends_section;
use crate::model::{Area, Attachment, Reset, Shop, Step};
use crate::read::scanner::{Read, Scanner};
use crate::read::tables::MERC;

/// The next entry, unless an `S` or another section comes first.
fn entry<'a>(file: &mut Scanner<'a>) -> Option<Scanner<'a>> {
    let line =
        Some(file.peek_line()).filter(|line| !line.is_empty() && !ends_section(line)).map(|_| file.line());
    line.filter(|line| !line.rest().starts_with('S'))
}

pub fn resets(file: &mut Scanner<'_>, area: &mut Area) -> Read {
    while let Some(mut line) = entry(file) {
        let mut numbers = line.clone();
        let (place, written, step) = (line.place(), line.rest().into(), step(&mut line)?);
        // Merc ignores the limit on an object, and ROM passes it one time in five.
        let is_object = "OPGE".chars().any(|letter| numbers.eat(letter));
        let loose_limit = match numbers.numbers([""; 3]) {
            Ok([_, vnum, limit]) if is_object && limit > 0 => Some((vnum, limit)),
            _ => None,
        };
        area.resets.push(Reset { place, line: written, step, loose_limit });
    }
    Ok(())
}

fn step(line: &mut Scanner<'_>) -> Read<Step> {
    let letter = line.letter("a reset such as M 0 3000 1 3001, or S to end the section")?;
    let [_, vnum] = line.numbers(["the reset's first field", "a vnum"])?;
    if !"MOPGED".contains(letter) {
        return Ok(Step::Other { room: (letter == 'R').then_some(vnum) });
    }
    let limit = line.number("the reset's limit")?;
    if letter == 'G' {
        return Ok(Step::Give { vnum, position: None, limit: None });
    }
    let to = line.number("where the reset puts it")?;
    // Only ROM 2.4 has this one.
    let count = line.number("").ok().filter(|&count| count > 0);
    Ok(match letter {
        'M' => {
            Step::Mob { vnum, room: to, room_limit: count, limit: Some(limit).filter(|&limit| limit >= 0) }
        }
        'O' => Step::Object { vnum, room: to, limit: None },
        'P' => Step::Put { vnum, container: to, count: count.unwrap_or(1), limit: None },
        'E' => Step::Give { vnum, position: Some(to), limit: None },
        _ => Step::Door { room: vnum, direction: limit, state: to },
    })
}

pub fn shops(file: &mut Scanner<'_>, shops: &mut Vec<Shop>) -> Read {
    while let Some(mut line) = entry(file) {
        let mut shop =
            Shop { place: line.place(), keeper: line.number("a keeper's vnum, or 0")?, ..Shop::default() };
        if shop.keeper == 0 {
            break;
        }
        let kinds = line.numbers(["each of the five types that the shop buys"; 5])?;
        shop.buys = kinds.into_iter().filter(|&kind| kind > 0).map(|kind| MERC.kinds.name(kind)).collect();
        let percentages =
            line.numbers(["the percentage that it sells at", "the percentage that it buys at"])?;
        [shop.sell_rate, shop.buy_rate] = percentages.map(|percentage| percentage as f64 / 100.0);
        let [opens, last] = line.numbers(["the hour that it opens", "the last hour that it is open"])?;
        shop.hours.push([opens, last + 1]);
        shops.push(shop);
    }
    Ok(())
}

/// Lines such as `M 3000 spec_cast_mage`.
pub fn attachments(file: &mut Scanner<'_>, field: &'static str, area: &mut Area) -> Read {
    while let Some(mut line) = entry(file) {
        if line.eat('M') {
            let (place, mob) = (line.place(), line.number("a mob's vnum")?);
            area.attachments.push(Attachment { place, mob, field, value: line.word("a name")?.into() });
        } else {
            area.kept.push(field, line.rest());
        }
    }
    Ok(())
}
