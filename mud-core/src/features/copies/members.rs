//! What is copied along with a place.

use super::Settings;
use crate::rules::{Def, DefId};
use crate::{Kind, Rules};

/// Each definition that exists once, under the index of each room or grid that it is, starts in or is a door of; sorted.
pub(super) type Belongings = Vec<(usize, DefId)>;

/// A place's area's other places, their doors, and what starts in them, in the order of their ids.
pub(crate) fn companions(rules: &Rules, first: DefId) -> Vec<DefId> {
    let places = match rules[first].id.split_inclusive(':').next().filter(|area| area.ends_with(':')) {
        Some(area) if rules[first].unique => {
            let start = rules.defs.partition_point(|def| def.id.as_str() < area);
            start..start + rules.defs[start..].partition_point(|def| def.id.starts_with(area))
        }
        _ => first.index()..first.index() + 1,
    };
    let all = rules.extensions.data::<Settings>().belongings.get_or_init(|| gather_belongings(rules));
    let inside = all[all.partition_point(|&(place, _)| place < places.start)..]
        .iter()
        .take_while(|(place, _)| places.contains(place));
    let mut companions: Vec<_> = inside.map(|&(_, id)| id).filter(|&id| id != first).collect();
    companions.sort_unstable_by_key(|id| id.index());
    companions.dedup();
    companions
}

fn gather_belongings(rules: &Rules) -> Belongings {
    let places_of = |(id, def): (DefId, &Def)| {
        let outermost = std::iter::successors(Some(id), |&thing| rules[thing].at).last();
        let places = def.sides.into_iter().flatten().chain(outermost.filter(|_| def.kind != Kind::Door));
        places.map(move |place| (rules.grid_or_self(place).index(), id))
    };
    let mut all: Belongings = rules.all().filter(|(_, def)| def.unique).flat_map(places_of).collect();
    all.sort_unstable_by_key(|&(place, _)| place);
    all
}
