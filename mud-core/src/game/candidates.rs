//! Asks commands for their candidates, and keeps actions to those that are on offer.

use std::sync::Arc;

use super::Game;
use crate::base::{Action, Entity, Fault, Halt, Outcome, Str, Value};
use crate::parse::is_name_of;
use crate::rules::{Amount, COUNT, Candidate, Supplier, Verb};
use crate::text::Message;

/// Of a candidate whose stock has no end.
const MOST_AT_ONCE: i64 = 100;

impl Game {
    /// All that a command supplies for its slots now. A source that refuses has none.
    pub fn candidates(&mut self, actor: Entity, command: &str) -> Result<Vec<Candidate>, Fault> {
        let (rules, mut all) = (Arc::clone(&self.rules), Vec::new());
        for source in &rules.commands.verbs[rules.commands.lookup(command).map_err(Fault::new)?].sources {
            match self.supply(actor, &source.supplier) {
                Ok(candidates) => all.extend(candidates),
                Err(Halt::Fault(fault)) => return Err(fault),
                Err(_) => {}
            }
        }
        Ok(all)
    }

    pub(crate) fn supply<T>(&mut self, actor: Entity, supplier: &Supplier<T>) -> Outcome<Vec<T>> {
        self.read_only(actor, |game| game.deeper(|game| supplier.0(game, actor)))
    }

    /// Finds the candidates that an action names, and fills the slots that go with them. It returns any action that one
    /// of them has in place of this.
    #[inline]
    pub(super) fn take_up_candidates(&mut self, verb: &Verb, action: &mut Action) -> Outcome<Option<Action>> {
        if !verb.takes_candidate(action) {
            return Ok(None);
        }
        match self.match_candidates(verb, action) {
            // A hook may yet make something of what is not on offer.
            Err(Halt::Refused(_)) if verb.sources.iter().all(|source| !source.is_open) => Ok(None),
            outcome => outcome,
        }
    }

    /// Just before the command's own effect, refuses what is not on offer.
    #[inline]
    pub(super) fn require_candidates(&mut self, verb: &Verb, action: &mut Action) -> Outcome {
        if verb.takes_candidate(action) { self.match_candidates(verb, action).map(drop) } else { Ok(()) }
    }

    fn match_candidates(&mut self, verb: &Verb, action: &mut Action) -> Outcome<Option<Action>> {
        for (index, source) in verb.sources.iter().enumerate() {
            let (slot, value) = (&source.slot, action.slot(&source.slot).clone());
            let is_done = verb.sources[..index].iter().any(|earlier| earlier.slot == *slot);
            if is_done || !verb.needs_candidate(source, &value) {
                continue;
            }
            let candidate = self.find_candidate(verb, slot, action)?;
            candidate.fill(action, slot);
            if let Some(name) = &candidate.action {
                let commands = &self.rules.commands;
                let takes_any = commands.find(name).is_some_and(|id| commands.verbs[id].patterns.is_empty());
                let others = action.slots().filter(|&(other, _)| takes_any || other != slot.as_str());
                let instead = Action::new(action.actor(), name);
                return Ok(Some(
                    others.fold(instead, |instead, (slot, value)| instead.with(slot, value.clone())),
                ));
            }
            self.check_count(verb, &candidate, action)?;
        }
        action.is_on_offer = true;
        Ok(None)
    }

    /// The candidate whose id is in the slot or, since scripts write them by hand, whose name is.
    pub(super) fn find_candidate(&mut self, verb: &Verb, slot: &str, action: &Action) -> Outcome<Candidate> {
        let (mut all, mut refusal) = (Vec::new(), None);
        for source in verb.sources.iter().filter(|source| source.slot == slot) {
            match self.supply(action.actor(), &source.supplier) {
                Ok(some) => all.extend(some),
                Err(Halt::Fault(fault)) => return Err(fault.into()),
                Err(halt) => refusal = refusal.or(Some(halt)),
            }
        }
        let value = action.slot(slot);
        let is_named = |one: &&Candidate| value.as_str().is_some_and(|text| is_name_of(self, one, text));
        let meant = || all.iter().filter(|one| one.id == *value).chain(all.iter().filter(is_named));
        if let Some(candidate) = meant().find(|one| one.agrees_with(action)) {
            return Ok(candidate.clone());
        }
        if let Some(refusal) = refusal {
            return Err(refusal);
        }
        let others = meant().flat_map(|one| &one.slots);
        let asked = { others }
            .find_map(|(slot, theirs)| action.slot(slot).as_entity().filter(|_| action.slot(slot) != theirs));
        let words = match value {
            Value::Text(text) => format!("{text:.60}"),
            Value::Entity(entity) => {
                self.format(self.reader, Message::key("menu.thing").with("item", *entity))?
            }
            other => other.to_string(),
        };
        let key = if asked.is_some() { "candidate.not_theirs".into() } else { self.key_for(verb, "unknown") };
        let message = Message::key(&key).about(action).with("words", &*words);
        self.refuse(asked.into_iter().fold(message, |message, asked| message.with("thing", asked)))
    }

    fn check_count(&mut self, verb: &Verb, candidate: &Candidate, action: &Action) -> Outcome {
        let Some(stock) = candidate.stock else { return Ok(()) };
        let (key, stock) = match (stock, action.slot(COUNT).as_int()) {
            (Amount::Only(stock), Some(count)) if count > stock || stock == 0 => ("too_few", stock),
            (Amount::Only(_), Some(1..)) | (Amount::Endless, Some(1..=MOST_AT_ONCE)) => return Ok(()),
            (Amount::Only(stock), _) => ("how_many", stock.max(MOST_AT_ONCE)),
            (Amount::Endless, _) => ("how_many", MOST_AT_ONCE),
        };
        let key = self.key_for(verb, key);
        self.refuse(Message::key(&key).about(action).with("count", stock).with("most", stock))
    }

    /// A command may have its own words for each of these refusals.
    fn key_for(&self, verb: &Verb, refusal: &str) -> Str {
        let own = ecow::eco_format!("{}.{refusal}", verb.name);
        if self.rules.message(&own).is_empty() { ecow::eco_format!("candidate.{refusal}") } else { own }
    }
}
