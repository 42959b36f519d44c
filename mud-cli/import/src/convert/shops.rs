//! Shops, which the `shop` module puts on their keepers.

use foldhash::HashMap;

use super::Converter;
use super::index::{Index, Sort};
use super::resets::Spawns;
use crate::data::{Data, Fields};
use crate::model::{Area, Shop, Vnum};
use crate::report::Report;

/// By their keepers. CircleMUD lets one keep several.
pub type Shops = HashMap<Vnum, Vec<Shop>>;

/// What never runs out is made to order, so the resets no longer give it to the keeper.
pub fn plan(areas: &mut [Area], index: &Index, spawns: &mut Spawns, report: &mut Report) -> Shops {
    let mut shops = Shops::default();
    for area in areas {
        for shop in std::mem::take(&mut area.shops) {
            if index.has(Sort::Mob, shop.keeper) {
                shops.entry(shop.keeper).or_default().push(shop);
                continue;
            }
            let why = if shop.keeper < 0 { "it has no keeper".into() } else { Sort::Mob.absent(shop.keeper) };
            report.warn(&shop.place, format!("{why}, so this shop is only kept as data"));
            area.kept.push("shops", as_data(shop));
        }
    }
    let mut given = HashMap::<Vnum, Vec<Vnum>>::default();
    for mob in 0..spawns.all.len() {
        let keeper = &spawns.all[mob];
        let Some(shop) = shops.get(&keeper.vnum).filter(|_| keeper.sort == Sort::Mob) else { continue };
        let is_endless = |&thing: &usize| {
            let thing = &spawns.all[thing];
            let is_listed = shop[0].goods.as_ref().is_none_or(|goods| goods.contains(&thing.vnum));
            is_listed && thing.mark.is_none() && thing.contents.is_empty()
        };
        let (endless, others): (Vec<_>, Vec<_>) = keeper.contents.iter().copied().partition(is_endless);
        given.entry(keeper.vnum).or_default().extend(endless.into_iter().map(|thing| spawns.all[thing].vnum));
        spawns.all[mob].contents = others;
    }
    for (keeper, shop) in &mut shops {
        shop[0].goods.get_or_insert_with(|| given.remove(keeper).unwrap_or_default());
    }
    shops
}

fn as_data(shop: Shop) -> Fields {
    let mut fields = Fields::default();
    fields.set("keeper", shop.keeper).maybe("sells", shop.goods.unwrap_or_default()).maybe("buys", shop.buys);
    fields.set("markup", shop.sell_rate).set("offer", shop.buy_rate);
    fields.maybe("hours", Vec::from_iter(shop.hours.into_iter().map(Vec::from))).0.extend(shop.kept.0);
    fields
}

impl Converter<'_> {
    pub(super) fn shop(&mut self, mut shops: Vec<Shop>) -> Fields {
        let (shop, mut fields, mut seen) = (shops.remove(0), Fields::default(), foldhash::HashSet::default());
        self.place = shop.place;
        let goods = shop.goods.into_iter().flatten().filter(|&vnum| seen.insert(vnum));
        let goods = goods.filter_map(|vnum| self.refer(Sort::Object, vnum, "so the shop does not sell it"));
        fields.maybe("sells", Vec::from_iter(goods));
        fields.set("buys", if shop.buys.is_empty() { false.into() } else { Data::from(shop.buys) });
        for (field, rate) in [("markup", shop.sell_rate), ("offer", shop.buy_rate)] {
            fields.set(field, self.within(field, rate, [0.0, 1000.0]));
        }
        let hours = shop.hours.into_iter().map(|hours| hours.map(|hour| hour.clamp(0, 24)));
        let hours = Vec::from_iter(hours.filter(|[opens, closes]| opens != closes).map(Vec::from));
        if !hours.contains(&vec![0, 24]) {
            fields.maybe("hours", hours);
        }
        self.kept.maybe("shop", shop.kept);
        for other in shops {
            let why = format!("mob {} already has a shop, so this one is only kept as data", other.keeper);
            self.report.warn(&other.place, why);
            self.kept.push("shops", as_data(other));
        }
        fields
    }
}
