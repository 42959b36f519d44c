//! What someone could do, found by trying it and undoing it.

mod forms;
mod wording;

use std::sync::Arc;

use serde::Serialize;

use super::Game;
use super::pipeline::check_slots;
use crate::base::{Action, Entity, Fault, Halt, Str, printable};
use crate::perception::offers;
use crate::rules::{Candidate, CommandId, Offer, Rules, Verb, group};
use forms::Scene;

/// The most actions that are tried for one menu, and for each form of a command unless the menu is for that command.
const MAX_TRIED: usize = 4096;
const MAX_OF_A_FORM: usize = 512;
/// A menu may take this many commands' worth of steps.
const STEPS_SCALE: u64 = 4;

/// What someone could do now.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Menu {
    /// Answers come first, and then invitations and ways to go.
    pub offers: Vec<Offer>,
    /// There was too much to try, so some are missing. A narrower [`Filter`] may find them.
    pub is_cut_short: bool,
    /// Those that were tried, and failed for a mistake in the game's code.
    #[serde(skip)]
    pub faults: Vec<(Action, Fault)>,
}

/// Which actions a [`Menu`] is to have.
#[derive(Debug, Clone, Default)]
pub struct Filter {
    about: Option<Entity>,
    verbs: Vec<Str>,
    groups: Vec<Str>,
    every_group: bool,
}

impl Filter {
    /// The usual ones. That leaves out the groups `"game"`, `"staff"` and `"secret"`, and has `"social"` and `"idle"` only
    /// where a hook gives them a meaning.
    pub fn new() -> Self {
        Self::default()
    }

    /// Only those that name this thing or person.
    pub fn about(self, thing: Entity) -> Self {
        Self { about: Some(thing), ..self }
    }

    /// Only those of this command, by the name of its action. Call it again to allow another.
    pub fn verb(mut self, name: &str) -> Self {
        self.verbs.push(name.into());
        self
    }

    /// Only those of this group. Call it again to allow another.
    pub fn group(mut self, name: &str) -> Self {
        self.groups.push(name.into());
        self
    }

    /// Also `"social"`, `"idle"` and `"secret"` in full. It is for testing a world, and would spoil one for a player.
    pub fn every_group(self) -> Self {
        Self { every_group: true, ..self }
    }

    fn interest(&self, verb: &Verb, name: &str, is_about_a_person: bool) -> Interest {
        let passes = |wanted: &[Str], name: &str| wanted.is_empty() || wanted.iter().any(|one| one == name);
        match name {
            _ if !passes(&self.verbs, &verb.name) || !passes(&self.groups, name) => Interest::None,
            _ if !self.verbs.is_empty() || !self.groups.is_empty() => Interest::All,
            group::GAME | group::STAFF => Interest::None,
            _ if self.every_group => Interest::All,
            group::SECRET => Interest::None,
            group::SOCIAL if is_about_a_person => Interest::All,
            group::SOCIAL | group::IDLE => Interest::Hooked,
            _ => Interest::All,
        }
    }
}

/// Which of a command's actions are wanted.
#[derive(Clone, Copy, PartialEq)]
enum Interest {
    None,
    Hooked,
    All,
}

/// An action to try.
struct Entry {
    command: CommandId,
    offer: Offer,
    candidate: Option<Box<Candidate>>,
}

impl Entry {
    fn line(&self) -> Option<&Str> {
        self.candidate.as_ref()?.line.as_ref()
    }
}

impl Game {
    /// What the actor could do now. See [`Engine::menu`](crate::Engine::menu).
    pub fn menu(&mut self, actor: Entity, filter: &Filter) -> Menu {
        self.list_offers(actor, filter, true)
    }

    pub(crate) fn list_offers(&mut self, actor: Entity, filter: &Filter, has_labels: bool) -> Menu {
        let (rules, mut menu) = (Arc::clone(&self.rules), Menu::default());
        if self.room(actor).is_none() {
            return menu;
        }
        self.read_only(actor, |game| {
            let mut entries = game.entries(&rules, actor, filter, &mut menu);
            game.keep_those_that_work(&rules, &mut entries, &mut menu);
            menu.offers.reserve(entries.len());
            for Entry { command, mut offer, candidate } in entries {
                let verb = &rules.commands.verbs[command];
                if has_labels {
                    offer.label = match offer.label.is_empty() {
                        true => game.label(verb, &offer.action, candidate.as_deref()),
                        false => printable(&offer.label).into_owned(),
                    };
                }
                menu.offers.push(offer);
            }
        });
        menu
    }

    /// What the usual menu would try, for one who means to do the trying.
    pub(crate) fn untried_offers(&mut self, actor: Entity) -> Vec<Offer> {
        let rules = Arc::clone(&self.rules);
        let entries =
            self.read_only(actor, |game| game.entries(&rules, actor, &Filter::new(), &mut Menu::default()));
        entries.into_iter().map(|entry| entry.offer).collect()
    }

    fn entries(&mut self, rules: &Rules, actor: Entity, filter: &Filter, menu: &mut Menu) -> Vec<Entry> {
        let is_about_a_person =
            filter.about.and_then(|about| self.kind(about)).is_some_and(|kind| kind.is_person());
        let verbs = &rules.commands.verbs;
        let mut wanted: Vec<_> = {
            let (has, must_answer) = (offers(self, actor), self.must_answer(actor));
            let offers = |verb: &Verb| has(verb) && (verb.skips_hooks || !must_answer);
            let interest = |command: CommandId| {
                filter.interest(&verbs[command], &verbs[command].group, is_about_a_person)
            };
            let each = (0..verbs.len()).map(|command| (command, interest(command)));
            each.filter(|&(command, interest)| {
                (interest != Interest::None || verbs[command].offers.is_some()) && offers(&verbs[command])
            })
            .collect()
        };
        wanted.sort_by_key(|&(command, _)| group::rank(&verbs[command].group));
        let most = if filter.verbs.is_empty() { MAX_OF_A_FORM } else { MAX_TRIED };
        let (mut scene, mut entries) = (Scene::new(self, rules, actor, filter.about, most), Vec::new());
        for (command, interest) in wanted {
            let (verb, first) = (&verbs[command], entries.len());
            let mut report = |halt| {
                if let Halt::Fault(fault) = halt {
                    menu.faults.push((Action::new(actor, &verb.name), fault));
                }
            };
            let may_be_wanted = filter.verbs.is_empty() || filter.verbs.contains(&verb.name);
            if let Some(supplier) = verb.offers.as_ref().filter(|_| may_be_wanted) {
                for mut offer in self.supply(actor, supplier).map_err(&mut report).unwrap_or_default() {
                    if offer.group.is_empty() {
                        offer.group = verb.group.clone();
                    }
                    if filter.interest(verb, &offer.group, is_about_a_person) != Interest::None
                        && scene.is_about(&offer.action)
                    {
                        match check_slots(verb, &offer.action) {
                            Ok(()) => entries.push(Entry { command, offer, candidate: None }),
                            Err(fault) => report(fault.into()),
                        }
                    }
                }
            }
            if interest != Interest::None && verb.in_menus {
                let mut candidates = Vec::new();
                for source in &verb.sources {
                    let some = self.supply(actor, &source.supplier).map_err(&mut report).unwrap_or_default();
                    candidates
                        .extend(some.into_iter().filter(|one| one.in_menus).map(|one| (&source.slot, one)));
                }
                scene.add_actions(self, command, interest, &candidates, &mut entries, first);
            }
            if entries.len() > MAX_TRIED {
                entries.truncate(MAX_TRIED);
                menu.is_cut_short = true;
                break;
            }
        }
        menu.is_cut_short |= scene.is_cut_short;
        // An offer may be in another group than its command.
        let rank = |entry: &Entry| group::rank(&entry.offer.group);
        if !entries.is_sorted_by_key(rank) {
            entries.sort_by_key(rank);
        }
        // Where two are typed alike, one with a label says more than a bare number does.
        let has_label = |entry: &Entry| entry.candidate.as_ref().is_some_and(|one| one.label.is_some());
        let labelled: Vec<_> =
            entries.iter().filter(|entry| has_label(entry)).filter_map(Entry::line).cloned().collect();
        if !labelled.is_empty() {
            entries
                .retain(|entry| has_label(entry) || entry.line().is_none_or(|line| !labelled.contains(line)));
        }
        entries
    }

    fn keep_those_that_work(&mut self, rules: &Rules, entries: &mut Vec<Entry>, menu: &mut Menu) {
        let (mut steps_left, mut runaway) = (rules.limits.steps.saturating_mul(STEPS_SCALE), None);
        let was_trying = std::mem::replace(&mut self.is_trying, true);
        entries.retain(|Entry { command, offer, .. }| {
            // The player has been shown the answers, and trying them would give away which are wrong.
            if offer.group == group::ANSWER {
                return true;
            }
            if steps_left == 0 || runaway == Some(*command) || self.budget.is_spent() {
                menu.is_cut_short = true;
                return false;
            }
            let outcome =
                self.undone(|game| game.checked(|game| game.run(rules, *command, offer.action.clone())));
            if self.budget.depth == 0 {
                steps_left = steps_left.saturating_sub(self.budget.steps_used());
            }
            let Err(Halt::Fault(fault)) = outcome else { return !matches!(outcome, Err(Halt::Refused(_))) };
            runaway = fault.is_overrun().then_some(*command);
            menu.faults.push((offer.action.clone(), fault));
            false
        });
        self.is_trying = was_trying;
    }
}
