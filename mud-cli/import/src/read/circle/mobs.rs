//! `.mob` files.

use super::{bits, format_of, triggers};
use crate::model::{Format, Mob, Vnum};
use crate::read::records::{bearing, extra_fields};
use crate::read::scanner::{Read, Scanner};
use crate::read::tables::{CIRCLE, CIRCLE_AFFECTS};

pub fn mob(file: &mut Scanner<'_>, vnum: Vnum, format: &mut Format) -> Read<Mob> {
    let mut mob = Mob { vnum, place: file.place(), names: file.names()?, ..Mob::default() };
    mob.desc = file.string("the mob's description")?;

    let line = &mut file.line();
    let format = format_of(line, 10, format);
    mob.flags = CIRCLE.mobs.flags(bits(line, format, "the mob's flags")?);
    let affects = bits(line, format, "what the mob is affected by")? >> u8::from(format == Format::Tba);
    mob.kept.maybe("affects", CIRCLE_AFFECTS.flags(affects));
    mob.kept.maybe("alignment", line.number("the mob's alignment")?);
    let is_enhanced = line.eat('E') || line.eat('e');
    if !(is_enhanced || line.eat('S') || line.eat('s')) {
        return line.expected("S or E, the type of the mob");
    }
    extra_fields(line, &mut mob.kept);

    let line = &mut file.line();
    let thac0;
    [mob.level, thac0, mob.armour_class] =
        line.numbers(["the mob's level", "its THAC0", "its armour class"])?;
    mob.to_hit = 20 - thac0 - mob.level;
    mob.health = line.dice("its hit points")?;
    mob.damage = line.dice("its damage")?;
    extra_fields(line, &mut mob.kept);

    let line = &mut file.line();
    mob.money = line.number("the mob's gold")?;
    mob.experience = Some(line.number("its experience")?);
    extra_fields(line, &mut mob.kept);

    let line = &mut file.line();
    bearing(line, &mut mob)?;
    extra_fields(line, &mut mob.kept);

    if is_enhanced {
        enhancements(file, &mut mob)?;
    }
    triggers(file, &mut mob.kept).map(|()| mob)
}

/// Lines such as `Str: 18`, up to an `E`.
fn enhancements(file: &mut Scanner<'_>, mob: &mut Mob) -> Read {
    loop {
        let line = file.line();
        match line.rest().split_once(':') {
            _ if line.rest() == "E" => return Ok(()),
            _ if line.rest().is_empty() || line.rest().starts_with(['#', '$']) => {
                return line.expected("an E to end the mob");
            }
            Some((name, number)) if name.eq_ignore_ascii_case("BareHandAttack") => {
                mob.attack = Some(CIRCLE.attacks.name_or_word(number.trim()));
            }
            _ => drop(mob.kept.push("attributes", line.rest())),
        }
    }
}
