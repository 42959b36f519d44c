//! The ways to fill a command's slots that are worth trying.

use smallvec::SmallVec;

use super::{Entry, Interest};
use crate::base::{Action, Entity, Str, Value};
use crate::parse::has_trait;
use crate::perception::{details, has_seen, is_in_the_dark, owner, scope};
use crate::rules::{
    ANY, Amount, Candidate, CommandId, Form, Kind, Offer, Phase, Rules, SlotKind, SlotSpec, Trigger, Verb,
};
use crate::world::World;

/// The most things that are tried in a slot: what the actor carries, and then what is around them.
const MAX_THINGS: usize = 1024;

/// A command, and the slot that a hook is for. Without one, it is the first.
type Hooks<'r> = SmallVec<[(CommandId, Option<&'r str>); 2]>;

struct Thing<'r> {
    entity: Entity,
    is_carried: bool,
    hooks: Hooks<'r>,
}

/// What is around the actor.
pub(super) struct Scene<'r> {
    rules: &'r Rules,
    actor: Entity,
    about: Option<Entity>,
    things: Vec<Thing<'r>>,
    /// The commands that the room or the actor has a hook for.
    hooked: Vec<CommandId>,
    most_of_a_form: usize,
    pub is_cut_short: bool,
}

/// What may fill a slot, and whether a hook is waiting for it.
#[derive(Clone)]
enum Filling<'c> {
    Value(Value, bool),
    Candidate(&'c Candidate),
}

fn hooks_of<'r>(
    world: &World,
    rules: &'r Rules,
    entity: Entity,
) -> impl Iterator<Item = (CommandId, Option<&'r str>)> + use<'r> {
    let hooks =
        world.def_id(entity).into_iter().flat_map(|def| rules.lineage(def)).flat_map(|def| &def.hooks);
    hooks.filter_map(|hook| match &hook.trigger {
        Trigger::Action(phase, command, slot) if *phase != Phase::Witness && *command != ANY => {
            Some((*command, slot.as_deref()))
        }
        _ => None,
    })
}

impl<'r> Scene<'r> {
    pub fn new(
        world: &World,
        rules: &'r Rules,
        actor: Entity,
        about: Option<Entity>,
        most_of_a_form: usize,
    ) -> Self {
        let mut seen: Vec<_> =
            scope(world, actor).into_iter().map(|node| node.entity).filter(|&thing| thing != actor).collect();
        let is_cut_short = seen.len() > MAX_THINGS;
        let beyond = seen.split_off(seen.len().min(MAX_THINGS));
        seen.extend(about.filter(|about| *about == actor || beyond.contains(about)));
        let thing = |entity| Thing {
            entity,
            is_carried: world.holds(actor, entity),
            hooks: hooks_of(world, rules, entity).collect(),
        };
        let of_room = world.room(actor).into_iter().flat_map(|room| hooks_of(world, rules, room));
        let of_actor = hooks_of(world, rules, actor).filter(|&(_, slot)| slot == Some("actor"));
        let hooked = of_room.chain(of_actor).map(|(command, _)| command).collect();
        Self {
            rules,
            actor,
            about,
            things: seen.into_iter().map(thing).collect(),
            hooked,
            most_of_a_form,
            is_cut_short,
        }
    }

    pub fn is_about(&self, action: &Action) -> bool {
        self.about.is_none_or(|about| action.slots().any(|(_, value)| value.as_entity() == Some(about)))
    }

    /// Adds a command's actions to the entries, of which those from `first` on are its own.
    pub fn add_actions(
        &mut self,
        world: &World,
        command: CommandId,
        interest: Interest,
        candidates: &[(&Str, Candidate)],
        entries: &mut Vec<Entry>,
        first: usize,
    ) {
        let verb = &self.rules.commands.verbs[command];
        let is_hooked_here = verb.has_global_hook || self.hooked.contains(&command);
        let has_hook = |thing: &Thing<'_>| thing.hooks.iter().any(|&(hooked, _)| hooked == command);
        let is_hooked_at_all =
            is_hooked_here || verb.hooked != [false; 4] && self.things.iter().any(has_hook);
        if interest == Interest::Hooked && !is_hooked_at_all {
            return;
        }
        let may_repeat = entries.len() > first || !candidates.is_empty();
        let blank = Action::named(self.actor, verb.name.clone());
        let is_about_owner = !verb.owners.is_empty() && owner(world, self.actor, verb) == self.about;
        for form in verb.forms() {
            // "open the door with the spoon" and "take the gem from the box" add nothing, unless a hook says so.
            let needs_hook = interest == Interest::Hooked || form.is_elaborate && !verb.is_the_worlds();
            if needs_hook && !is_hooked_at_all {
                continue;
            }
            let mut fillings = SmallVec::<[Vec<Filling<'_>>; 2]>::new();
            for index in 0..form.slots.len() {
                fillings.push(self.fillings(world, command, form, index, is_hooked_here, candidates));
                if fillings[index].is_empty() {
                    break;
                }
            }
            let (start, mut left) = (entries.len(), MAX_THINGS * 64);
            let is_whole = combine(&fillings, &mut SmallVec::new(), &mut |chosen| {
                left -= 1;
                let is_hooked = || chosen.iter().any(|filling| matches!(filling, Filling::Value(_, true)));
                if (!needs_hook || is_hooked_here && interest == Interest::Hooked || is_hooked())
                    && let Some((action, candidate)) = fill(world, &blank, form, chosen)
                    && (is_about_owner || self.is_about(&action))
                    && !(may_repeat && entries[first..].iter().any(|entry| entry.offer.action == action))
                {
                    if entries.len() - start == self.most_of_a_form {
                        return false;
                    }
                    let offer = Offer { action, label: String::new(), group: verb.group.clone() };
                    entries.push(Entry { command, offer, candidate: candidate.cloned().map(Box::new) });
                }
                left > 0
            });
            self.is_cut_short |= !is_whole;
        }
    }

    fn fillings<'c>(
        &self,
        world: &World,
        command: CommandId,
        form: &Form,
        index: usize,
        is_hooked_here: bool,
        candidates: &'c [(&Str, Candidate)],
    ) -> Vec<Filling<'c>> {
        let (verb, specs): (&Verb, _) = (&self.rules.commands.verbs[command], &form.slots[index]);
        let SlotSpec { name, kind, has_candidates, .. } = &specs[0];
        let plain = |value: &str| Filling::Value(value.into(), false);
        let mut fillings: Vec<_> = match kind {
            _ if *has_candidates && !kind.is_thing() => Vec::new(),
            SlotKind::Direction => {
                let exits = world.room(self.actor).into_iter().flat_map(|room| world.exits(room));
                // In the dark one knows only the ways to where one has been.
                let is_lit = !is_in_the_dark(world, self.actor);
                let known =
                    exits.filter(|exit| !exit.hidden && (is_lit || has_seen(world, self.actor, exit.to)));
                known.map(|exit| plain(exit.direction)).collect()
            }
            SlotKind::Detail => {
                details(world, self.actor).filter_map(|names| names.split('|').next()).map(plain).collect()
            }
            _ if kind.is_thing() || *kind == SlotKind::Player => {
                let is_first = verb.slots[0].name == *name;
                let is_for_it = |&(hooked, slot): &(CommandId, Option<&str>)| {
                    hooked == command && slot.map_or(is_first, |slot| slot == name)
                };
                let filling = |thing: &Thing<'_>| {
                    let is_hooked = thing.hooks.iter().any(is_for_it);
                    let is_likely = |spec: &SlotSpec| {
                        // To the standard verbs, nothing else is open or shut.
                        let can_open =
                            || matches!(world.kind(thing.entity), Some(Kind::Door | Kind::Container));
                        let is_about_opening =
                            !verb.is_the_worlds() && spec.traits.iter().any(|(name, _)| name == "open");
                        (!is_about_opening || can_open()) && has_traits(world, thing.entity, spec)
                    };
                    let suits = |spec: &SlotSpec| {
                        let can_be = match spec.kind {
                            SlotKind::Held | SlotKind::Carried => thing.is_carried,
                            SlotKind::Player => world.is_playing(thing.entity),
                            _ => true,
                        };
                        can_be && (is_hooked || is_hooked_here || is_likely(spec))
                    };
                    specs.iter().any(suits).then(|| Filling::Value(thing.entity.into(), is_hooked))
                };
                self.things.iter().filter_map(filling).collect()
            }
            _ => Vec::new(),
        };
        fillings.extend(
            candidates.iter().filter(|(slot, _)| *slot == name).map(|(_, one)| Filling::Candidate(one)),
        );
        fillings
    }
}

pub(super) fn has_traits(world: &World, thing: Entity, spec: &SlotSpec) -> bool {
    spec.traits
        .iter()
        .all(|(name, wanted)| world.node(thing).is_some_and(|node| has_trait(world, node, name) == *wanted))
}

/// Calls `each` with every way to choose one from each list, until it returns false. Says whether it got to the end.
fn combine<'a, T>(
    lists: &'a [Vec<T>],
    chosen: &mut SmallVec<[&'a T; 3]>,
    each: &mut impl FnMut(&[&T]) -> bool,
) -> bool {
    let Some((list, rest)) = lists.split_first() else { return each(chosen) };
    list.iter().all(|one| {
        chosen.push(one);
        let goes_on = combine(rest, chosen, each);
        chosen.pop();
        goes_on
    })
}

/// `None` if they do not go together.
fn fill<'c>(
    world: &World,
    blank: &Action,
    form: &Form,
    chosen: &[&Filling<'c>],
) -> Option<(Action, Option<&'c Candidate>)> {
    let (mut action, mut named) = (blank.clone(), None);
    let slots = || form.slots.iter().map(|specs| &specs[0]).zip(chosen);
    for (spec, filling) in slots() {
        if let Filling::Value(value, _) = filling {
            if value.as_entity().is_some() && action.slots().any(|(_, other)| other == value) {
                return None;
            }
            action.fill(spec.name.clone(), value.clone());
        }
    }
    for (spec, filling) in slots() {
        if let Filling::Candidate(candidate) = filling {
            candidate.agrees_with(&action).then(|| candidate.fill(&mut action, &spec.name))?;
            // The pipeline need not ask for them all again, except to find what is done in the command's place.
            action.is_on_offer = candidate.action.is_none() && candidate.stock != Some(Amount::Only(0));
            named = named.or(Some(*candidate));
        }
        if let (SlotKind::In(holder), Filling::Value(thing, _)) = (&spec.kind, filling) {
            world.holds(action.slot(holder).as_entity()?, thing.as_entity()?).then_some(())?;
        }
    }
    Some((action, named))
}
