//! The parts of records that both branches of the family have alike.

use super::scanner::{Read, Scanner, bits};
use super::tables::{CONTAINERS, Family, LIQUIDS, POSITIONS};
use crate::data::{Data, Fields};
use crate::model::{DIRECTIONS, Dice, Exit, Flags, Format, Mob, Object, Purpose, Vnum};

/// The builder of a fountain that should never run dry gives it at least this many measures.
const ENDLESS: i64 = 1000;

/// Both -1 and its unsigned form stand for none.
pub fn vnum(number: i64) -> Option<Vnum> {
    Some(number).filter(|&number| number >= 0 && number != 65535)
}

/// Nothing has the key 0, which editors write for none.
pub fn key(number: i64) -> Option<Vnum> {
    vnum(number).filter(|&key| key != 0)
}

/// The number after a `D`.
pub fn direction(direction: &mut Scanner<'_>) -> Read<&'static str> {
    let start = direction.clone();
    let number = usize::try_from(direction.number("a direction")?).ok();
    let way = number.and_then(|number| DIRECTIONS.get(number).copied());
    way.map_or_else(|| start.expected("a direction from 0 to 9"), Ok)
}

/// An exit as far as its texts.
pub fn exit(direction: &'static str, file: &mut Scanner<'_>) -> Read<Exit> {
    let (desc, keywords) = (file.string("the exit's description")?, file.string("the exit's keywords")?);
    Ok(Exit { direction, desc, keywords, ..Exit::default() })
}

pub fn exit_numbers(numbers: &mut Scanner<'_>, exit: &mut Exit, family: &Family) -> Read {
    let [kind, lock, to] =
        numbers.numbers(["the kind of door", "the door's key", "the room that the exit leads to"])?;
    let flags = match usize::try_from(kind - 1).ok().and_then(|index| family.doors.get(index)) {
        Some(flags) => flags.iter().map(|&flag| flag.to_owned()).collect(),
        None => vec![format!("unknown_{kind}")],
    };
    exit.door = (kind > 0).then_some(Flags(flags));
    (exit.key, exit.to) = (key(lock), vnum(to));
    Ok(())
}

/// A mob's two positions and its sex, which are numbers or words.
pub fn bearing(fields: &mut Scanner<'_>, mob: &mut Mob) -> Read {
    mob.is_standing = true;
    for (field, what) in [("position", "the mob's position"), ("default_position", "its default position")] {
        let position = POSITIONS.name_or_word(fields.word(what)?);
        // Merc ignores these, and its builders write 0.
        if !position.starts_with("stand") && position != "dead" {
            mob.kept.set(field, position);
            mob.is_standing = false;
        }
    }
    mob.pronouns = match &*fields.word("the mob's sex")?.to_lowercase() {
        "1" | "male" => "he",
        "2" | "female" => "she",
        "3" | "either" | "random" => "they",
        _ => "it",
    };
    Ok(())
}

/// Keeps whatever is left on a line.
pub fn extra_fields(line: &Scanner<'_>, kept: &mut Fields) {
    let words = line.words();
    if !words.is_empty() {
        kept.push("extra_fields", words.join(" "));
    }
}

/// Gives an object the purpose that its kind and values describe.
pub fn interpret(object: &mut Object, values: &[&str], family: &Family, format: Format) {
    let word = |index: usize| values.get(index).copied().unwrap_or("0");
    let set = |index| bits(word(index), family.first).unwrap_or(0);
    let number = |index| -> i64 { word(index).parse::<i32>().unwrap_or_else(|_| set(index) as i32).into() };
    object.purpose = match &*object.kind {
        "light" => Purpose::Light { hours: if number(2) >= 999 { -1 } else { number(2) } },
        "weapon" => Purpose::Weapon {
            damage: Some(Dice { count: number(1), sides: number(2), bonus: 0 })
                .filter(|dice| dice.count > 0 || format != Format::Merc),
            attack: family.attacks.name_or_word(word(3)),
        },
        // ROM has one value each against piercing, bashing and slashing.
        "armour" if format == Format::Rom => Purpose::Armour(Some((number(0) + number(1) + number(2)) / 3)),
        "armour" => Purpose::Armour(Some(number(0)).filter(|&armour| armour != 0 || format != Format::Merc)),
        "container" => Purpose::Container {
            // ROM weighs things in tenths of a pound, but gives this in pounds.
            max_weight: number(0) * if format == Format::Rom { 10 } else { 1 },
            flags: CONTAINERS.flags(set(1)),
            key: key(number(2)),
        },
        kind @ ("drink" | "fountain") => Purpose::Drink {
            measures: Some((number(1), number(0)))
                .filter(|&(left, most)| left >= 0 && most >= 0)
                .filter(|&(left, _)| kind == "drink" || format < Format::Merc && left < ENDLESS),
            liquid: LIQUIDS.name_or_word(word(2)).replace('_', " "),
            poisoned: number(3) != 0,
        },
        "food" => Purpose::Food { hours: number(0), poisoned: number(3) != 0 },
        // ROM has silver, and gold that is worth a hundred of it.
        "money" => Purpose::Money(number(0) + if format == Format::Rom { 100 * number(1) } else { 0 }),
        "portal" => Purpose::Portal { to: number(3) },
        _ => Purpose::None,
    };
    object.kept.maybe("values", Vec::from_iter(values.iter().map(|value| Data::word(value))));
}
