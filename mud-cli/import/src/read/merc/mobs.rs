//! `#MOBILES`, in the layouts of Merc, ROM 2.3 and ROM 2.4.

use super::dialects;
use crate::data::Data;
use crate::model::{Dice, Format, Mob, Vnum};
use crate::read::records::{bearing, extra_fields};
use crate::read::scanner::{Read, Scanner};
use crate::read::tables::{MERC, MERC_AFFECTS, ROM_HARMS, ROM_TACTICS, Table};

/// ROM's sets of flags, by how an `F` line names them.
const SETS: [(&str, &str, Table); 6] = [
    ("act", "flags", MERC.mobs),
    ("aff", "affects", MERC_AFFECTS),
    ("off", "tactics", ROM_TACTICS),
    ("imm", "immune", ROM_HARMS),
    ("res", "resists", ROM_HARMS),
    ("vul", "vulnerable", ROM_HARMS),
];

pub fn mob(file: &mut Scanner<'_>, vnum: Vnum, format: &mut Format) -> Read<Mob> {
    let mut mob = Mob { vnum, place: file.place(), names: file.names()?, ..Mob::default() };
    mob.desc = file.string("the mob's description")?;
    let has_race = file.peek_line().contains('~');
    if has_race {
        *format = Format::Rom;
        mob.kept.maybe("race", file.string("the mob's race")?);
        dialects::check_rom_mob(file)?;
    }
    let mut sets = [0; SETS.len()];
    sets[0] = file.bits('A', "the mob's flags")?;
    // ROM 2.3 takes a minus for the end of an empty set, and one of its own mobs depends on that.
    if !matches!(file.clone().line().words()[..], [alignment, "S"] if alignment.starts_with('-')) {
        sets[1] = file.bits('A', "what the mob is affected by")?;
    }
    mob.kept.maybe("alignment", file.number("the mob's alignment")?);
    if has_race {
        rom_numbers(file, &mut mob, &mut sets)?
    } else {
        merc_numbers(file, &mut mob)?
    }
    additions(file, &mut mob, &mut sets)?;
    mob.flags = MERC.mobs.flags(sets[0]);
    for ((_, name, table), bits) in SETS.into_iter().zip(sets).skip(1) {
        let mut flags = table.flags(bits);
        for (tactic, flag) in [("assist_all", "helper"), ("assist_vnum", "helps_its_like")] {
            mob.flags.0.extend(flags.take(tactic).then(|| flag.into()));
        }
        mob.kept.maybe(name, flags);
    }
    Ok(mob)
}

/// Merc reads past a mob's figures and works them out from its level, so builders left any at all there.
fn merc_numbers(file: &mut Scanner<'_>, mob: &mut Mob) -> Read {
    dialects::check_mob_type(file)?;
    if !file.eat('S') {
        return file.expected("S, the type of the mob");
    }
    let [level, to_hit, armour] =
        file.numbers(["the mob's level", "its bonus to hit", "its armour class"])?;
    let (health, damage) = (file.dice("its hit points")?, file.dice("its damage")?);
    let [money, experience] = file.numbers(["its gold", "its experience"])?;
    if health.count + health.bonus > 0 {
        mob.kept.set("unused_figures", format!("{to_hit} {armour} {health} {damage} {experience}"));
    }
    (mob.level, mob.money) = (level, money);
    let level = level.clamp(1, 1000);
    mob.health = Dice::between(level * 8 + level * level / 4, level * 8 + level * level);
    mob.damage = Dice::between((level / 2).max(1), (level * 3 / 2).max(2));
    mob.armour_class = 10 - level * 20 / 32;
    dialects::check_numbers(file)?;
    bearing(file, mob)
}

fn rom_numbers(file: &mut Scanner<'_>, mob: &mut Mob, sets: &mut [u128; SETS.len()]) -> Read {
    // ROM 2.3 has Merc's letter here.
    if !file.eat('S') {
        mob.kept.maybe("group", file.number("the mob's group")?);
    }
    [mob.level, mob.to_hit] = file.numbers(["the mob's level", "its bonus to hit"])?;
    mob.health = file.dice("its hit points")?;
    mob.kept.set("mana", file.dice("its mana")?.to_string());
    mob.damage = file.dice("its damage")?;
    mob.attack = Some(MERC.attacks.name_or_word(file.word("its kind of attack")?));
    let armour = file.numbers(["each of its four armour classes"; 4])?;
    // The last is against magic.
    mob.armour_class = armour[..3].iter().sum::<i64>() / 3;
    mob.kept.maybe("armour_classes", armour.to_vec());
    for set in &mut sets[2..] {
        *set = file.bits('A', "each of its four sets of flags for fighting")?;
    }
    bearing(file, mob)?;
    mob.money = file.number("its wealth")?;
    for field in ["form", "parts", "size", "material"] {
        mob.kept.maybe(field, Data::word(file.word("its form, parts, size and material")?));
    }
    Ok(())
}

fn additions(file: &mut Scanner<'_>, mob: &mut Mob, sets: &mut [u128; SETS.len()]) -> Read {
    loop {
        if file.eat('F') {
            let (name, bits) =
                (file.word("a set of flags")?.to_lowercase(), file.bits('A', "the flags to remove")?);
            match SETS.iter().position(|(start, ..)| name.starts_with(start)) {
                Some(index) => sets[index] &= !bits,
                None => drop(mob.kept.push("removed_flags", format!("{name} {bits}"))),
            }
        } else if file.eat('M') {
            mob.kept.push("attached_programs", file.string("when a mob program runs")?);
        } else if file.eat('E') {
            let detail = file.detail()?;
            mob.kept.push("descriptions", vec![detail.keywords, detail.text]);
        } else if file.eat('>') {
            let when = file.string("when a mob program runs")?;
            mob.kept.push("mob_programs", format!("{when}\n{}", file.string("a mob program")?));
        } else if file.peek().is_some_and(|next| next == '-' || next.is_ascii_digit()) {
            extra_fields(&file.line(), &mut mob.kept);
        } else if !file.eat('|') {
            return Ok(());
        }
    }
}
