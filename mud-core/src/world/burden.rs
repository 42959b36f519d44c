//! How much a holder has in it. A transaction keeps its last few sums, and brings them up to date from the journal, so
//! that `take all` does not count and weigh everything again for each thing.

use smallvec::SmallVec;

use super::journal::Undo;
use super::{Entity, Flag, Node, World};

/// Enough for a thing that goes into a bag, in someone's hands, in a boat.
const KEPT: usize = 4;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Burden {
    /// What is directly inside, and not worn.
    pub count: usize,
    /// Of all that is inside, however deep.
    pub weight: f64,
}

/// Each holder's burden when the journal had this length.
pub(super) type Burdens = SmallVec<[(Entity, usize, Burden); KEPT]>;

impl World {
    pub(crate) fn burden(&mut self, holder: Entity) -> Burden {
        let kept = &mut self.journal.burdens;
        let old = kept.iter().position(|&(other, ..)| other == holder).map(|index| kept.remove(index));
        let burden =
            old.and_then(|(_, length, old)| self.catch_up(holder, old, &self.journal.undo[length..]));
        let burden = burden.unwrap_or_else(|| Burden {
            count: self.children(holder).filter(|node| !node.has(Flag::Worn)).count(),
            weight: self.descendants(holder).map(|thing| self.own_weight(thing)).sum(),
        });
        self.journal.burdens.truncate(KEPT - 1);
        self.journal.burdens.insert(0, (holder, self.journal.undo.len(), burden));
        burden
    }

    /// A thing's weight, with all that is in it.
    pub(crate) fn whole_weight(&self, thing: Entity) -> f64 {
        [thing].into_iter().chain(self.descendants(thing)).map(|thing| self.own_weight(thing)).sum()
    }

    fn own_weight(&self, thing: Entity) -> f64 {
        self.get(thing, "weight").as_float().unwrap_or(0.0)
    }

    /// `None` unless all that could matter among the changes is one move.
    fn catch_up(&self, holder: Entity, mut burden: Burden, changes: &[Undo]) -> Option<Burden> {
        let mut relevant = changes.iter().filter(|change| match change {
            Undo::Set { name, .. } => name == "weight" || name == Flag::Worn.name(),
            Undo::Moved(..) | Undo::Destroyed(_) | Undo::Component(_) => true,
            Undo::Spawned(_) | Undo::Timer { .. } | Undo::Run(_) | Undo::Announced(_) => false,
        });
        let (thing, from) = match (relevant.next(), relevant.next()) {
            (None, _) => return Some(burden),
            (Some(Undo::Moved(thing, from)), None) => (&self.nodes[*thing], from.holder),
            _ => return None,
        };
        let is_counted = |place: &Node| place.entity == holder && !thing.has(Flag::Worn);
        let is_weighed = |place: &Node| place.entity == holder || self.holds(holder, place.entity);
        let (from, to) = (from.map(|from| &self.nodes[from]), self.above(thing).next());
        burden.count += usize::from(to.is_some_and(is_counted));
        burden.count -= usize::from(from.is_some_and(is_counted));
        match (from.is_some_and(is_weighed), to.is_some_and(is_weighed)) {
            (false, true) => burden.weight += self.whole_weight(thing.entity),
            // Taking a large weight away again would not give back the small ones exactly.
            (true, false) => return None,
            _ => {}
        }
        Some(burden)
    }
}
