//! Which things a player can mean.

use smallvec::SmallVec;

use super::pattern::{SlotKind, SlotSpec};
use super::vocabulary::Fit;
use super::{Failure, Parser, Word, phrase};
use crate::rules::Verb;
use crate::world::Node;
use crate::{Allow, Entity, Flag, Key, Kind, Str, Value, World};

/// A thing that the words fit, and all that makes it more or less likely.
#[derive(Clone, Copy)]
pub(super) struct Candidate<'a> {
    pub node: &'a Node,
    pub fit: Fit,
    pub plural: bool,
    /// It is carried, or not, as the slot would like.
    pub suits: bool,
    /// It has the traits that the slot names.
    pub likely: bool,
    /// It is not inside something else there.
    pub direct: bool,
}

pub(super) type Candidates<'a> = SmallVec<[Candidate<'a>; 4]>;

/// Where to look.
#[derive(Clone, Copy)]
pub(super) enum Within {
    Sight,
    Carried,
    Holder(Entity),
}

impl World {
    /// Calls `each` with what the actor carries and then what they see, and whether it is carried and is direct.
    #[inline]
    fn visit<'a>(&'a self, actor: Entity, within: Within, mut each: impl FnMut(&'a Node, bool, bool)) {
        let mut visit = |holder, carried: bool| {
            let direct = |node| {
                self.above(node)
                    .next()
                    .is_some_and(|above| above.entity == holder || !carried && above.has(Flag::Supporter))
            };
            for node in self
                .walk(holder, |node| node.is_see_through() && !node.has(Flag::Hidden))
                .filter(|node| !node.has(Flag::Hidden))
            {
                each(node, carried, direct(node));
            }
        };
        let place = self.enclosure(actor, Node::is_see_through);
        let lit = place.filter(|place| !self.is_dark(place));
        match within {
            Within::Holder(holder) if lit.is_some() || self.holds(actor, holder) => {
                return visit(holder, false);
            }
            Within::Holder(_) => return,
            Within::Carried => return visit(actor, true),
            Within::Sight => visit(actor, true),
        }
        if let Some(place) = lit {
            visit(place.entity, false);
            self.doors(place.entity)
                .filter_map(|door| self.node(door))
                .for_each(|door| each(door, false, true));
        }
        // What one is in can be felt, and is not otherwise in view if it is closed.
        if let Some(holder) = self
            .node(actor)
            .and_then(|actor| self.above(actor).next())
            .filter(|holder| holder.kind != Kind::Room)
            && lit.is_none_or(|place| place.entity == holder.entity)
        {
            each(holder, false, true);
        }
    }

    /// Everything that the actor could name.
    pub(crate) fn scope(&self, actor: Entity) -> Vec<&Node> {
        let mut all = Vec::new();
        self.visit(actor, Within::Sight, |node, _, _| all.push(node));
        all
    }

    /// How well the words name a thing, and whether they ask for several. A door also answers to its direction.
    #[inline]
    pub(crate) fn fit(&self, actor: Entity, node: &Node, typed: &[&str]) -> Option<(Fit, bool)> {
        let is_its_way = |word: &str| {
            node.kind == Kind::Door
                && self.way_to(actor, node.entity).is_some_and(|way| {
                    way == self.rules.directions.compass(word).unwrap_or(word)
                        || phrase(self.rules.direction_label(way)).iter().any(|known| known == word)
                })
        };
        self.vocabulary(node).fit(typed, is_its_way)
    }

    /// Tells whether the actor has a command here and now. It looks around once, however often it is asked.
    #[inline]
    pub(crate) fn offers(&self, actor: Entity) -> impl Fn(&Verb) -> bool {
        let ids = std::cell::LazyCell::new(move || {
            let defs = self.around(actor).filter_map(|entity| self.node(entity));
            foldhash::HashSet::from_iter(
                defs.flat_map(|node| self.rules.lineage(node.def)).map(|def| &def.id),
            )
        });
        move |verb| {
            !matches!(verb.allow, Some(Allow::Role(role)) if role > self.role(actor))
                && (verb.owners.is_empty() || verb.owners.iter().any(|id| ids.contains(id)))
        }
    }

    /// The thing in sight, or else the room, that a command belongs to.
    pub(crate) fn owner(&self, actor: Entity, verb: &Verb) -> Option<Entity> {
        self.around(actor).find(|&entity| verb.owners.iter().any(|id| self.is(entity, id)))
    }

    fn around(&self, actor: Entity) -> impl Iterator<Item = Entity> {
        self.scope(actor).into_iter().map(|node| node.entity).chain(self.room(actor))
    }

    /// The way to a door from where the actor is.
    pub(crate) fn way_to(&self, actor: Entity, door: Entity) -> Option<&str> {
        self.exits(self.room(actor)?).find(|exit| exit.door == Some(door)).map(|exit| exit.direction)
    }

    /// The entity, in the actor's sight, that has a detail of this name, and the detail's key.
    pub fn detail(&self, actor: Entity, name: &str) -> Option<(Entity, &Str)> {
        let lexicon = &self.rules.lexicon;
        let words: Vec<Word> = super::Words::new(name).collect();
        let typed = &words[lexicon.length(&words, super::Meaning::Article)..];
        let fits = |names: &str| {
            names
                .split('|')
                .map(phrase)
                .any(|name| typed.iter().all(|word| name.iter().any(|known| *known == *word.text)))
        };
        let place = self.enclosure(actor, Node::is_see_through).filter(|place| !self.is_dark(place));
        place.into_iter().chain(self.scope(actor)).filter(|_| !typed.is_empty()).find_map(|node| {
            let mut keys = self.prop_of(node, "details").as_table()?.iter();
            keys.find_map(|(key, _)| {
                if let Key::Text(names) = key { fits(names).then_some((node.entity, names)) } else { None }
            })
        })
    }
}

impl<'a> Parser<'a> {
    /// With no words, everything there is a candidate.
    pub(super) fn candidates(
        &mut self,
        slot: &SlotSpec,
        within: Within,
        typed: &[&str],
    ) -> Result<Candidates<'a>, Failure> {
        let mut seen = 0;
        let (world, mut found) = (self.world, Candidates::new());
        let mut consider = |found: &mut Candidates<'a>, node: &'a Node, carried: bool, direct: bool| {
            seen += 1;
            if let Some((fit, plural)) = world.fit(self.actor, node, typed) {
                let suits = match slot.kind {
                    SlotKind::Held | SlotKind::Carried => carried,
                    SlotKind::Loose => !carried || !direct,
                    _ => true,
                };
                let is_portable = || {
                    !node.has(Flag::Fixed) && !node.has(Flag::Scenery) && !node.kind.is_person() && !carried
                };
                let likely = slot.traits.iter().all(|(name, wanted)| self.has_trait(node, name) == *wanted)
                    && (slot.kind != SlotKind::Loose || is_portable());
                found.push(Candidate { node, fit, plural, suits, likely, direct });
            }
        };
        world.visit(self.actor, within, |node, carried, direct| consider(&mut found, node, carried, direct));
        // What others wear and wield shows too, but is seldom meant.
        if found.is_empty() && matches!(within, Within::Sight) {
            let others = world
                .scope(self.actor)
                .into_iter()
                .filter(|node| node.kind.is_person() && node.entity != self.actor);
            let shown = others
                .flat_map(|other| world.children(other.entity))
                .filter(|node| node.has(Flag::Worn) || node.has(Flag::Wielded));
            shown
                .filter(|node| !node.has(Flag::Hidden))
                .for_each(|node| consider(&mut found, node, false, false));
        }
        // The second goblin is not the first one's corpse.
        if found.len() > 1 && slot.is_for_people() && found.iter().any(|one| one.node.kind.is_person()) {
            found.retain(|one| one.node.kind.is_person());
        }
        self.look_up(seen, typed.len()).map(|()| found)
    }

    /// A trait is `person`, a property that is set, or a definition or kind to descend from.
    fn has_trait(&self, node: &Node, name: &str) -> bool {
        match Flag::named(name) {
            Some(flag) => node.has(flag),
            None if name == "person" => node.kind.is_person(),
            None => Value::is_true(&self.world.get(node.entity, name)) || self.world.is(node.entity, name),
        }
    }
}
