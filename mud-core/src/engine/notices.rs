//! What the log and the players are told of an edit.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::{Entity, Str, Value};
use crate::game::{awaiting_draft, questions};
use crate::rules::Rules;
use crate::save::listed;
use crate::world::{Record, World, displaced_from, method_of};

/// A definition that has gone may only have been renamed, so its author should hear of it.
pub(super) fn dormancy(rules: &Rules, dormant: &[(Entity, Record)]) -> Option<String> {
    let ids = dormant.iter().map(|(_, record)| record.definition.clone());
    let ids: BTreeSet<_> = ids.filter(|id| rules.find(id).is_none()).collect();
    let shown = listed(&ids);
    (!ids.is_empty()).then(|| {
        format!("The save has things whose definitions are gone: {shown}. They lie dormant; after a rename, add `renamed_from`.")
    })
}

/// A line for each method that is gone, and that a timer of one of `timed`, a question or a draft would call.
pub(super) fn missing_methods(world: &World, timed: &[Entity], players: &[Entity]) -> Vec<String> {
    const TIMER: (&str, &str) = ("A timer", "It waits until the method is back, or a migration cancels it.");
    const QUESTION: (&str, &str) =
        ("An open question", "Unless the method is back by then, an answer closes it.");
    const DRAFT: (&str, &str) =
        ("A draft", "Unless the method is back by then, its writer gets the text back.");
    let mut calls = Vec::new();
    for &entity in timed {
        let methods = world.timers_of(entity).into_iter().map(|(name, _)| Str::from(method_of(&name)));
        calls.extend(methods.filter(|method| !method.starts_with('$')).map(|method| (TIMER, entity, method)));
    }
    for &player in players {
        for question in questions(world, player) {
            let methods = question.takes.with_entries().filter_map(Value::as_str);
            calls.extend(methods.map(|method| (QUESTION, question.asker, method.into())));
        }
        calls.extend(awaiting_draft(world, player).map(|(asker, method)| (DRAFT, asker, method.into())));
    }
    let mut missing = BTreeMap::<_, BTreeSet<_>>::new();
    for (caller, entity, method) in calls {
        if let Some(id) = world.definition(entity).filter(|_| !world.has_method(entity, &method)) {
            missing.entry((caller, method)).or_default().insert(id.clone());
        }
    }
    let line = |(((caller, outcome), method), ids)| {
        format!("{caller} names the method \"{method}\", which is gone from {}. {outcome}", listed(&ids))
    };
    missing.into_iter().map(line).collect()
}

/// The catalogue's key for what to tell a player whom the edit has moved. `before` is the player, the holder that they
/// had, and so on.
pub(super) fn move_of(
    world: &World,
    before: &[Entity],
    sent_back: &BTreeSet<Entity>,
) -> Option<&'static str> {
    let now: Vec<_> = std::iter::successors(before.first().copied(), |&inner| world.holder(inner)).collect();
    if now == before {
        None
    } else if now.iter().any(|&entity| displaced_from(world, entity).is_some()) {
        Some("engine.room_gone")
    } else {
        now.iter().any(|entity| sent_back.contains(entity)).then_some("engine.room_back")
    }
}
