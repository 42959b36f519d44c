//! Mobs, as NPCs of the `combat` and `npc` modules.

use super::Converter;
use super::index::{Index, Sort};
use super::shops::Shops;
use crate::data::{Data, Fields};
use crate::model::{Area, Attachment, Dice, Mob};
use crate::report::Report;

/// The percentage of its health at which a wimpy mob runs.
const WIMPY: i64 = 25;
/// Each of the `combat` module's blows, and the attacks that are nearest to it.
const BLOWS: [(&str, &str); 8] = [
    ("slash", "slash slice cleave chop"),
    ("stab", "stab pierce thrust peck"),
    ("crush", "crush pound bludgeon smash beating charge thwack peckb"),
    ("bite", "bite chomp shbite flbite frbite acbite"),
    ("claw", "claw scratch maul"),
    ("sting", "sting"),
    ("whip", "whip thrash"),
    ("blast", "blast magic wrath divine flame chill shock drain"),
];

/// Sets the blow that is nearest to an attack, and keeps the attack's own name if that is another.
pub fn set_blow(attack: &str, fields: &mut Fields, kept: &mut Fields) {
    let blow = BLOWS.into_iter().find(|(_, attacks)| attacks.split(' ').any(|known| known == attack));
    let blow = blow.map_or("", |(blow, _)| blow);
    fields.maybe("blow", blow);
    if ![blow, "hit", "none"].contains(&attack) {
        kept.set("attack", attack);
    }
}

/// Moves special procedures and programs to their mobs.
pub fn attach(areas: &mut [Area], index: &Index, report: &mut Report) {
    let all = Vec::from_iter(areas.iter_mut().flat_map(|area| area.attachments.drain(..)));
    for Attachment { place, mob, field, value } in all {
        match index.find(Sort::Mob, mob) {
            Some((area, at)) => drop(areas[area].mobs[at].kept.push(field, value)),
            None => report.warn(&place, format!("{}, so this entry is left out", Sort::Mob.absent(mob))),
        }
    }
}

impl Converter<'_> {
    pub(super) fn mob(&mut self, mut mob: Mob, shops: &mut Shops) -> (String, Fields) {
        (self.place, self.kept) = (mob.place, mob.kept);
        let (mut fields, flags) = (self.names(&mob.names), &mut mob.flags);
        fields.maybe("desc", self.wording.sentence(&mob.desc)).set("pronouns", mob.pronouns);

        self.warn_of_bars([&mob.names.keywords]);
        let level = self.within("level", mob.level, [1, 1000]);
        fields.set("level", level);
        match self.dice("health", mob.health, 1) {
            Data::Int(health) => fields.set("max_hp", health),
            rolled => fields.set("hit_dice", rolled),
        };
        // A weapon takes the place of the dice, and the bonus stays.
        let damage = self.dice("damage", Dice { bonus: 0, ..mob.damage }, 0);
        fields.set("damage", damage).maybe("bonus_damage", mob.damage.bonus);
        set_blow(mob.attack.as_deref().unwrap_or("hit"), &mut fields, &mut self.kept);
        fields.maybe("accuracy", mob.to_hit).maybe("armour", 10 - mob.armour_class);
        // tbaMUD's own rule, for the dialects that have no such field.
        let experience = mob.experience.unwrap_or(100 * level * level);
        fields.set("xp_reward", self.amount("experience", experience));
        fields.maybe("money", self.amount("money", mob.money));

        let (wanders, stays) = (!flags.take("sentinel") && mob.is_standing, flags.take("stay_area"));
        fields.maybe("wander", wanders).maybe("roams", wanders && !stays);
        // Those who cannot be attacked start no fights either.
        let is_peaceful = flags.take("no_kill");
        if !is_peaceful && !shops.contains_key(&mob.vnum) {
            // One that is also wimpy attacks only those who sleep, which nobody here does.
            fields.maybe("aggressive", !flags.has("wimpy") && flags.take("aggressive"));
            if flags.take("helps_its_like") {
                fields.set("assists", vec![Sort::Mob.id(mob.vnum)]);
            }
            fields.maybe("assists", flags.take("helper"));
        }
        fields.maybe("peaceful", is_peaceful).maybe("scavenges", flags.take("scavenger"));
        fields.maybe("wimpy", if flags.take("wimpy") { WIMPY } else { 0 });
        flags.take("npc");
        if let Some(shops) = shops.remove(&mob.vnum) {
            fields.set("shop", self.shop(shops));
        }
        self.kept.maybe("flags", mob.flags);
        (format!("npc.{}", Sort::Mob.id(mob.vnum)), self.finish(fields))
    }
}
