//! Finds commands that get in the way of each other, of exits, or of the standard effect that they keep.

use std::collections::BTreeSet;

use foldhash::HashMap;

use crate::base::Line;
use crate::parse::patterns_for;
use crate::rules::{Def, DefId, Pattern, Slot, Verb};
use crate::{Problem, Rules};

pub(super) fn lint(rules: &Rules) -> Vec<Problem> {
    let optional = rules.commands.verbs.iter().filter_map(|verb| optional_slot(rules, verb));
    clashes(rules).into_iter().chain(hidden_exits(rules)).chain(optional).collect()
}

/// A slot that a standard command always fills, and the patterns that a script has given it do not.
fn optional_slot(rules: &Rules, verb: &Verb) -> Option<Problem> {
    let is_scripted = |file: &str| file.ends_with(".lua");
    if !verb.is_the_worlds() || !is_scripted(&verb.origin.file) {
        return None;
    }
    let written = rules.message(&format!("{}.patterns", verb.name)).lines();
    let standard: Vec<_> = written.filter_map(|line| Pattern::compile(line).ok()).flatten().collect();
    let is_filled = |name: &str| verb.slots.iter().any(|slot| slot.name == name && slot.required);
    let slot = Slot::merge(&standard).into_iter().find(|slot| slot.required && !is_filled(&slot.name))?.name;
    let is_the_worlds =
        |function: &crate::base::Function| function.origin().is_some_and(|it| !it.is_module());
    let problem = |why: &str| {
        let message =
            format!("command \"{}\": a pattern can leave out the slot `{slot}`, which {why}", verb.name);
        Problem::new(message, Some(verb.origin.clone()))
    };
    if !is_the_worlds(&verb.perform) {
        let fix = "give every pattern that slot, or make the short form a command of its own";
        return Some(problem(&format!("the standard effect needs; {fix}")));
    }
    let is_hooked = verb.global_hooks.iter().any(|(_, hook)| !is_the_worlds(hook));
    is_hooked.then(|| problem("a module's hooks count on; give this command another name").warning())
}

/// Exits whose word, typed alone, is a command instead.
fn hidden_exits(rules: &Rules) -> Vec<Problem> {
    let (mut takers, mut told, mut problems) = (HashMap::default(), BTreeSet::new(), Vec::new());
    for (id, room) in rules.all() {
        for way in room.exits.iter().filter(|exit| exit.leads_somewhere()).map(|exit| exit.direction()) {
            for (verb, word) in takers.entry(way).or_insert_with(|| takers_of(rules, way)).iter() {
                if !is_offered_in(rules, verb, id) || !told.insert((&verb.name, way)) {
                    continue;
                }
                let (name, label) = (&verb.name, rules.direction_label(way));
                problems.push(if verb.is_the_worlds() {
                    let message = format!(
                        "command \"{name}\": it takes \"{word}\", and so hides the exit {label} of \"{}\"; reword it, or hook `go`",
                        room.id
                    );
                    Problem::new(message, Some(verb.origin.clone()))
                } else {
                    let message = format!("the command \"{name}\" takes \"{word}\", and so hides this exit; rename the exit");
                    room.problem(message).at(rules.origin_of(room, "exits").clone()).about(way)
                });
            }
        }
    }
    problems.into_iter().map(Problem::warning).collect()
}

/// The commands that have one of the words for an exit as a whole pattern, and that word.
fn takers_of<'a>(rules: &'a Rules, way: &'a str) -> Vec<(&'a Verb, &'a str)> {
    let others =
        rules.directions.words().filter(|&word| word != way && rules.directions.compass(word) == Some(way));
    let mut takers = Vec::new();
    for word in [way].into_iter().chain(BTreeSet::from_iter(others)) {
        let words = Line::new(word).words;
        let is_whole =
            |pattern: &Pattern| pattern.tokens.len() == 1 && pattern.verb_in(&words) == Some(words.len());
        let verbs =
            patterns_for(rules, &words).filter(|(verb, pattern)| verb.name != "go" && is_whole(pattern));
        // A standard command that has a word of the compass goes that way itself.
        let verbs = verbs.filter(|(verb, _)| verb.is_the_worlds() || rules.directions.compass(way).is_none());
        takers.extend(verbs.map(|(verb, _)| (verb, word)));
    }
    takers
}

/// As the world starts.
fn is_offered_in(rules: &Rules, verb: &Verb, room: DefId) -> bool {
    let is_here = |id: &str| {
        let is_it = |def: &Def| def.id == id;
        rules.lineage(room).any(is_it) || rules.find(id).is_some_and(|owner| rules[owner].at == Some(room))
    };
    verb.role() == crate::Role::Player && (verb.owners.is_empty() || verb.owners.iter().any(|id| is_here(id)))
}

fn clashes(rules: &Rules) -> Vec<Problem> {
    let verbs = &rules.commands.verbs;
    let mut rivals = HashMap::<_, Vec<_>>::default();
    for (word, patterns) in rules
        .commands
        .by_word
        .values()
        .chain([&rules.commands.wordless, &rules.commands.catch_alls])
        .enumerate()
    {
        for &(verb, pattern) in patterns.iter().filter(|&&(verb, _)| verbs[verb].is_the_worlds()) {
            rivals.entry((word, &verbs[verb].owners)).or_default().push((verb, pattern));
        }
    }
    let mut clashing = BTreeSet::new();
    for patterns in rivals.values() {
        let pairs = patterns.iter().flat_map(|one| patterns.iter().map(move |other| (*one, *other)));
        let pairs = pairs.filter(|&((one, _), (other, _))| one < other);
        let clashes = pairs
            .filter(|&((one, a), (other, b))| verbs[one].patterns[a].clashes_with(&verbs[other].patterns[b]));
        clashing.extend(clashes.map(|((one, _), (other, _))| (one, other)));
    }
    let report = |(one, other): (usize, usize)| {
        let (one, other) = (&verbs[one], &verbs[other]);
        let (name, rival, origin) = (&other.name, &one.name, &one.origin);
        let message = format!(
            "command \"{name}\": \"{rival}\" at {origin} takes the same words first; reword one, or tell them apart with `at` or a trait"
        );
        Problem::new(message, Some(other.origin.clone())).warning()
    };
    clashing.into_iter().map(report).collect()
}
