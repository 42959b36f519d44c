//! Puts an action into words: a label to read, and a line to type.

use std::sync::Arc;

use super::forms::has_traits;
use crate::base::{Action, Entity, Line, Value, printable};
use crate::game::Game;
use crate::parse::{EFFORT, first_command, is_claimed, with_candidates};
use crate::rules::{COUNT, Candidate, Pattern, SlotKind, SlotSpec, Verb};
use crate::text::Message;

/// How far "box 2", "box 3" and so on are tried.
const MAX_ORDINAL: usize = 1000;

/// The patterns that can say an action, the most fitting first.
fn patterns<'v>(
    game: &Game,
    verb: &'v Verb,
    action: &Action,
    candidate: Option<&Candidate>,
) -> Vec<&'v Pattern> {
    let is_implied = |slot: &str| {
        slot == "owner"
            || candidate.is_some_and(|one| {
                slot == COUNT && one.stock.is_some() || one.slots.iter().any(|(own, _)| own == slot)
            })
    };
    let says_it = |pattern: &&Pattern| {
        let specs = || Pattern::slots_of(&pattern.tokens);
        specs().all(|spec| !action.slot(&spec.name).is_nil())
            && action.slots().all(|(slot, _)| is_implied(slot) || specs().any(|spec| spec.name == slot))
    };
    let mut patterns: Vec<_> = verb.patterns.iter().filter(says_it).collect();
    patterns.sort_by_key(|pattern| {
        let specs = || Pattern::slots_of(&pattern.tokens);
        let misfits = |spec: &&SlotSpec| {
            action.slot(&spec.name).as_entity().is_some_and(|thing| !has_traits(game, thing, spec))
        };
        (specs().count(), specs().filter(misfits).count())
    });
    patterns
}

fn spell(pattern: &Pattern, space: &str, mut name: impl FnMut(&SlotSpec) -> String) -> String {
    let mut text = String::new();
    for token in &pattern.tokens {
        text.push_str(if text.is_empty() { "" } else { space });
        text.push_str(&token.slot().map_or_else(|| token.usual_words(), &mut name));
    }
    text
}

impl Game {
    pub(super) fn label(&mut self, verb: &Verb, action: &Action, candidate: Option<&Candidate>) -> String {
        if let Some(label) = candidate.and_then(|one| one.label.as_ref()) {
            return printable(label).into_owned();
        }
        let rules = Arc::clone(&self.rules);
        let mut label = match patterns(self, verb, action, candidate).first() {
            Some(pattern) => {
                spell(pattern, &rules.catalogue.grammar.space, |spec| self.filling(spec, action, candidate))
            }
            None => candidate.map_or_else(|| verb.name.replace("_", " "), |one| one.name.clone()).into(),
        };
        if let Some(note) = candidate.and_then(|one| one.note.as_ref()) {
            let noted = Message::key("menu.noted").with("name", &*label).with("note", note);
            label = self.format(None, noted).unwrap_or(label);
        }
        let label = printable(&label);
        let mut letters = label.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
    }

    /// What fills a slot, as the actor would name it.
    fn filling(&mut self, spec: &SlotSpec, action: &Action, candidate: Option<&Candidate>) -> String {
        match (action.slot(&spec.name), candidate) {
            (value, Some(candidate)) if spec.has_candidates && *value == candidate.id => {
                candidate.name.to_string()
            }
            (&Value::Entity(thing), _) => self.typed_name(action.actor(), thing),
            (Value::Text(way), _) if spec.kind == SlotKind::Direction => {
                self.rules.direction_label(way).into()
            }
            (Value::Text(text), _) => text.into(),
            (other, _) => other.to_string(),
        }
    }

    pub(crate) fn typed_name(&mut self, actor: Entity, thing: Entity) -> String {
        let word = |key| self.rules.message(key).split('|').next().unwrap_or_default().to_owned();
        match thing {
            _ if thing == actor => word("words.me"),
            _ if self.room(actor) == Some(thing) => word("words.here"),
            _ => self.format(Some(actor), Message::key("menu.thing").with("item", thing)).unwrap_or_default(),
        }
    }

    /// A line that does the same as the action. See [`Engine::line`](crate::Engine::line).
    pub fn line(&mut self, action: &Action) -> Option<String> {
        let rules = Arc::clone(&self.rules);
        let verb = &rules.commands.verbs[rules.commands.find(action.name())?];
        let (actor, mut action) = (action.actor(), action.clone());
        self.room(actor)?;
        action.set("owner", Value::Nil);
        self.read_only(actor, |game| {
            let mut candidates = Vec::new();
            for source in &verb.sources {
                if verb.needs_candidate(source, action.slot(&source.slot)) {
                    let found = game.find_candidate(verb, &source.slot, &action).ok()?;
                    found.fill(&mut action, &source.slot);
                    candidates.push(found);
                }
            }
            if let Some(line) = candidates.iter().find_map(|one| one.line.as_ref()) {
                return Some(printable(line).into_owned());
            }
            let patterns = patterns(game, verb, &action, candidates.first());
            let spaces = [rules.catalogue.grammar.space.as_str(), " "];
            let mut ways = patterns.iter().flat_map(|pattern| spaces.map(|space| (pattern, space)));
            ways.find_map(|(pattern, space)| game.line_by(pattern, space, &action, &candidates))
        })
    }

    /// Names each thing more exactly for as long as the parser takes it for another.
    fn line_by(
        &mut self,
        pattern: &Pattern,
        space: &str,
        action: &Action,
        candidates: &[Candidate],
    ) -> Option<String> {
        let specs: Vec<_> = Pattern::slots_of(&pattern.tokens).collect();
        let has_count_slot = specs.iter().any(|spec| spec.name == COUNT);
        let count = action.slot(COUNT).as_int().filter(|&count| count != 1 && !has_count_slot);
        let mut name = |spec: &SlotSpec| {
            let candidate =
                candidates.iter().find(|one| spec.has_candidates && one.id == *action.slot(&spec.name));
            let name = printable(&self.filling(spec, action, candidate)).into_owned();
            (name, count.filter(|_| candidate.is_some_and(|one| one.stock.is_some())))
        };
        let names: Vec<_> = specs.iter().map(|spec| name(spec)).collect();
        let can_vary = |spec: &SlotSpec| spec.kind.is_thing() || spec.has_candidates;
        [false, true].into_iter().find_map(|is_quoted| {
            let mut ordinals = vec![0; specs.len()];
            while ordinals.iter().all(|&ordinal| ordinal <= MAX_ORDINAL) {
                let mut each = names.iter().zip(&ordinals);
                let line = spell(pattern, space, |spec| {
                    let ((name, count), &ordinal) = each.next().expect("there is one for each slot");
                    let name = if is_quoted && can_vary(spec) { format!("\"{name}\"") } else { name.clone() };
                    let name = count.map_or(name.clone(), |count| format!("{count} {name}"));
                    if ordinal > 0 { format!("{name} {ordinal} ") } else { name }
                });
                let line = line.trim_end().replace("  ", " ");
                let (read, tied) = self.read_back(action.actor(), &line)?;
                if read == *action && tied.is_none() {
                    return Some(line);
                }
                let is_wrong = |spec: &&SlotSpec| {
                    let filled_by = candidates
                        .iter()
                        .filter(|one| spec.has_candidates && one.id == *action.slot(&spec.name));
                    let mut slots =
                        filled_by.flat_map(|one| &one.slots).map(|(slot, _)| slot).chain([&spec.name]);
                    can_vary(spec)
                        && (tied.as_deref() == Some(&*spec.name)
                            || slots.any(|slot| read.slot(slot) != action.slot(slot)))
                };
                ordinals[specs.iter().position(is_wrong).filter(|_| read.name() == action.name())?] += 1;
            }
            None
        })
    }

    /// The one action that a line stands for, and any slot that the parser would ask about.
    fn read_back(&mut self, actor: Entity, text: &str) -> Option<(Action, Option<String>)> {
        let (line, rest): (Line<'_>, _) = first_command(&self.rules, text, || self.role(actor));
        let reading = self.read_by(actor, &line, &[], &mut { EFFORT }, |parser| match parser.parse() {
            Err(_) if !is_claimed(parser.world, actor, &line.words) => parser.parse_spare(),
            parsed => parsed,
        });
        let reading = reading.ok().filter(|_| rest.is_empty())?;
        let several =
            reading.several.as_ref().filter(|(_, things)| things.len() > 1).map(|(slot, _)| &**slot);
        let is_tied =
            |(_, value): &(&str, &Value)| value.as_entity().is_some_and(|thing| reading.tie.contains(&thing));
        let tied = several.or(reading.action.slots().find(is_tied).map(|(slot, _)| slot)).map(String::from);
        Some((with_candidates(reading.action, &reading.chosen), tied))
    }
}
