//! The things that a name could mean.

use smallvec::SmallVec;

use super::names::fit_name;
use super::{Failure, Parser};

use crate::perception::{Within, scope, visit};
use crate::rules::{Flag, SlotKind, SlotSpec};
use crate::text::Fit;
use crate::world::{Node, World};

/// A thing that the words fit, and all that makes it more or less likely.
#[derive(Clone, Copy)]
pub(super) struct Match<'a> {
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

pub(super) type Matches<'a> = SmallVec<[Match<'a>; 4]>;

impl<'a> Parser<'a> {
    /// With no words, everything there matches.
    pub(super) fn matches(
        &mut self,
        slot: &SlotSpec,
        within: Within,
        typed: &[&str],
    ) -> Result<Matches<'a>, Failure> {
        let mut seen = 0;
        let (world, mut found) = (self.world, Matches::new());
        let mut consider = |found: &mut Matches<'a>, node: &'a Node, carried: bool, direct: bool| {
            seen += 1;
            if let Some((fit, plural)) = fit_name(world, self.actor, node, typed) {
                let suits = match slot.kind {
                    SlotKind::Held | SlotKind::Carried => carried,
                    SlotKind::Loose => !carried || !direct,
                    _ => true,
                };
                let is_portable = || {
                    !node.has(Flag::Fixed) && !node.has(Flag::Scenery) && !node.kind.is_person() && !carried
                };
                let likely = slot.traits.iter().all(|(name, wanted)| has_trait(world, node, name) == *wanted)
                    && (slot.kind != SlotKind::Loose || is_portable());
                found.push(Match { node, fit, plural, suits, likely, direct });
            }
        };
        visit(world, self.actor, within, |node, carried, direct| consider(&mut found, node, carried, direct));
        // What others wear and wield shows too, but is seldom meant.
        if found.is_empty() && matches!(within, Within::Sight) {
            let is_other = |node: &&Node| node.kind.is_person() && node.entity != self.actor;
            for other in scope(world, self.actor).into_iter().filter(is_other) {
                let is_used = |node: &&Node| node.has(Flag::Worn) || node.has(Flag::Wielded);
                let shown = world.children(other.entity).filter(|node| !node.has(Flag::Hidden));
                shown.filter(is_used).for_each(|node| consider(&mut found, node, false, false));
            }
        }
        // The second goblin is not the first one's corpse.
        if found.len() > 1 && slot.is_for_people() && found.iter().any(|one| one.node.kind.is_person()) {
            found.retain(|one| one.node.kind.is_person());
        }
        self.look_up(seen, typed.len()).map(|()| found)
    }
}

/// A trait is `person`, a property that is set, or a definition or kind to descend from.
pub(crate) fn has_trait(world: &World, node: &Node, name: &str) -> bool {
    match Flag::named(name) {
        Some(flag) => node.has(flag),
        None if name == "person" => node.kind.is_person(),
        None => {
            // An area's command names that area's definitions without it.
            let is_it =
                |id: &str| id.strip_suffix(name).is_some_and(|area| area.is_empty() || area.ends_with(':'));
            world.flag(node.entity, name) || world.rules.lineage(node.def).any(|def| is_it(&def.id))
        }
    }
}
