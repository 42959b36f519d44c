//! What is copied along with a place.

use super::{Def, DefId, Kind, Rules};

/// Each definition that exists once, under the index of each room or grid that it is, starts in or is a door of; sorted.
pub(super) type Belongings = Vec<(usize, DefId)>;

impl Rules {
    /// A place's area's other places, their doors, and what starts in them, in the order of their ids.
    pub(crate) fn companions(&self, first: DefId) -> Vec<DefId> {
        let places = match self[first].id.split_inclusive(':').next().filter(|area| area.ends_with(':')) {
            Some(area) if self[first].unique => {
                let start = self.defs.partition_point(|def| def.id.as_str() < area);
                start..start + self.defs[start..].partition_point(|def| def.id.starts_with(area))
            }
            _ => first.index()..first.index() + 1,
        };
        let all = self.belongings.get_or_init(|| self.gather_belongings());
        let inside = all[all.partition_point(|&(place, _)| place < places.start)..]
            .iter()
            .take_while(|(place, _)| places.contains(place));
        let mut companions: Vec<_> = inside.map(|&(_, id)| id).filter(|&id| id != first).collect();
        companions.sort_unstable_by_key(|id| id.index());
        companions.dedup();
        companions
    }

    fn gather_belongings(&self) -> Belongings {
        let places_of = |(id, def): (DefId, &Def)| {
            let outermost = std::iter::successors(Some(id), |&thing| self[thing].at).last();
            let places = def.sides.into_iter().flatten().chain(outermost.filter(|_| def.kind != Kind::Door));
            places.map(move |place| (self.whole(place).index(), id))
        };
        let mut all: Belongings = self.all().filter(|(_, def)| def.unique).flat_map(places_of).collect();
        all.sort_unstable_by_key(|&(place, _)| place);
        all
    }
}
