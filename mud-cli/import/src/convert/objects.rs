//! Objects, as items and containers.

use super::Converter;
use super::index::Sort;
use super::mobs::set_blow;
use crate::data::Fields;
use crate::model::{Detail, Dice, Object, Purpose};

const SLOTS: [&str; 13] = [
    "finger", "neck", "body", "head", "legs", "feet", "hands", "arms", "shield", "about", "waist", "wrist",
    "float",
];
/// The bonuses that have a counterpart, and the property that each changes.
const MODIFIERS: [(&str, &str); 7] = [
    ("strength", "strength"),
    ("dexterity", "dexterity"),
    ("intelligence", "intelligence"),
    ("health", "max_hp"),
    ("to_hit", "accuracy"),
    ("damage", "bonus_damage"),
    ("armour_class", "armour"),
];

pub fn is_wieldable(object: &Object) -> bool {
    object.wear.has("wield") || matches!(object.purpose, Purpose::Weapon { .. }) && object.wear.has("take")
}

/// Where it is worn. Holding a thing matters only for its bonuses.
pub fn slot(object: &Object) -> Option<&'static str> {
    let is_held = (object.wear.has("hold") || object.kind == "light") && !object.bonuses.is_empty();
    SLOTS
        .into_iter()
        .find(|slot| object.wear.has(slot))
        .or((is_held && !is_wieldable(object)).then_some("held"))
}

impl Converter<'_> {
    pub(super) fn object(&mut self, mut object: Object) -> (String, Fields) {
        (self.place, self.kept) = (object.place.clone(), std::mem::take(&mut object.kept));
        let mut fields = self.names(&object.names);
        let lists = object.details.iter().map(|detail| &detail.keywords).chain([&object.names.keywords]);
        self.warn_of_bars(lists);
        // The servers show the last extra description that answers to the object's own name.
        let own = self.keywords(&object.names.keywords);
        let answering = |words: &[String]| {
            let answers =
                |detail: &Detail| self.keywords(&detail.keywords).iter().any(|word| words.contains(word));
            object.details.iter().rposition(answers)
        };
        if let Some(at) = own.get(..1).and_then(answering).or_else(|| answering(&own)) {
            let detail = object.details.remove(at);
            fields.maybe("desc", self.wording.template(&detail.text));
            let others = self.keywords(&detail.keywords).into_iter().filter(|word| !own.contains(word));
            fields.maybe("adjectives", Vec::from_iter(others));
        }
        fields.maybe("text", self.wording.template(&object.text)).set("category", &*object.kind);

        let (slot, wieldable) = (slot(&object), is_wieldable(&object));
        let is_unlisted = self.wording.plain(&object.names.long).is_empty();
        fields.maybe(if is_unlisted { "scenery" } else { "fixed" }, !object.wear.take("take"));
        fields.maybe("weight", self.amount("weight", object.weight));
        // A ware that costs nothing is still for sale.
        fields.set("price", self.amount("cost", object.cost));
        fields.maybe("wearable", slot.unwrap_or_default()).maybe("wieldable", wieldable);
        if slot.is_some() || wieldable {
            let level = self.amount("level", object.level);
            fields.maybe("min_level", if level > 1 { level } else { 0 });
            fields.maybe("cursed", object.flags.take("no_remove"));
        } else {
            self.kept.maybe("level", object.level);
        }
        object.wear.0.retain(|place| !["wield", "hold", slot.unwrap_or_default()].contains(&place.as_str()));
        let heading = if let Purpose::Container { .. } = object.purpose { "container" } else { "item" };
        self.purpose(&mut object, &mut fields);
        fields.maybe("modifiers", modifiers(&object.bonuses, &mut self.kept));
        fields.maybe("details", self.details(object.details));
        object.flags.0.append(&mut object.wear.0);
        self.kept.maybe("flags", object.flags);
        self.kept.maybe("limit", self.spawns.loose_limits.get(&object.vnum).copied().unwrap_or(0));
        (format!("{heading}.{}", Sort::Object.id(object.vnum)), self.finish(fields))
    }

    fn purpose(&mut self, object: &mut Object, fields: &mut Fields) {
        // Merc works out a weapon's and an armour's worth from its bearer, so its builders may give none.
        let level = self.spawns.levels.get(&object.vnum).map_or(0, |level| (level - 2).clamp(0, 1000));
        match std::mem::take(&mut object.purpose) {
            Purpose::None => {}
            Purpose::Light { hours } => drop(fields.maybe("light", hours != 0)),
            Purpose::Weapon { damage, attack } => {
                let by_level = Dice::between(level / 4 + 2, level * 3 / 4 + 6);
                fields.set("damage", self.dice("damage", damage.unwrap_or(by_level), 0));
                set_blow(&attack, fields, &mut self.kept);
            }
            Purpose::Armour(armour) => drop(fields.maybe("armour", armour.unwrap_or(level / 4 + 2))),
            Purpose::Container { max_weight, mut flags, key } => {
                let (closed, locked) = (flags.take("closed"), flags.take("locked"));
                if !flags.take("closeable") && !closed {
                    fields.set("openable", false);
                }
                if closed {
                    fields.set("open", false).maybe("locked", locked);
                }
                let key = key.and_then(|key| self.refer(Sort::Object, key, "so this container has no key"));
                fields.maybe("key", key.unwrap_or_default()).maybe("pickproof", flags.take("pickproof"));
                fields.maybe("supporter", flags.take("put_on"));
                fields.set("max_weight", self.amount("max_weight", max_weight));
                object.flags.0.append(&mut flags.0);
            }
            Purpose::Drink { measures, liquid, poisoned } => {
                match measures {
                    Some((left, most)) => fields.set("drinkable", left).set("draughts", most.max(left)),
                    None => fields.set("drinkable", true),
                };
                let liquid = mud_core::text::verbatim(&liquid);
                fields.maybe("liquid", &*liquid).maybe("poisoned", poisoned);
                // A bar may list three things that are all called "bottle".
                if measures.is_some_and(|(left, _)| left > 0)
                    && object.cost > 0
                    && !object.names.short.contains(&*liquid)
                {
                    fields.maybe("blurb", &*liquid);
                }
            }
            Purpose::Food { hours, poisoned } => {
                let hours = self.amount("hours", hours);
                fields.set("edible", true).maybe("heals", if poisoned { 0 } else { hours });
                fields.maybe("poisoned", poisoned);
            }
            Purpose::Money(amount) => {
                fields.set("parent", "money_pile").set("money", self.amount("money", amount));
            }
            Purpose::Portal { to } => {
                if let Some(to) = self.refer(Sort::Room, to, "so this portal leads nowhere") {
                    fields.set("enterable", true).set("leads_to", to);
                }
            }
        }
    }
}

fn modifiers(bonuses: &[(String, i64)], kept: &mut Fields) -> Fields {
    let mut modifiers = Fields::default();
    for (bonus, property) in MODIFIERS {
        let amount: i64 = bonuses.iter().filter(|(name, _)| name == bonus).map(|(_, amount)| amount).sum();
        // A lower armour class is better.
        modifiers.maybe(property, if property == "armour" { -amount } else { amount });
    }
    for (name, amount) in bonuses {
        if *amount != 0 && MODIFIERS.iter().all(|(bonus, _)| bonus != name) {
            kept.push("bonuses", format!("{name} {amount:+}"));
        }
    }
    modifiers
}
