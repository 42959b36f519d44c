//! Slips in data for the game modules that the modules cannot see themselves.

use mud_core::internal::{Lookup, definition_origin, entry_origin, lint_property, properties};
use mud_core::text::nearest;
use mud_core::{Problem, Rules, Value};

use crate::modules::Module;

/// Properties that do nothing without a module.
const NEEDS: [(&str, &str); 7] = [
    ("aggressive", "combat"),
    ("dialogue", "dialogue"),
    ("guards", "npc"),
    ("patrol", "npc"),
    ("resets", "resets"),
    ("shop", "shop"),
    ("wander", "npc"),
];

/// The functions that take the id of an entry: their module, its registry, their names, and which argument it is.
const TAKE_ENTRIES: [(&str, &str, &[&str], usize); 5] = [
    ("craft", "recipe", &["knows", "teach"], 1),
    ("effects", "effect", &["apply", "remove", "stacks"], 1),
    ("quest", "quest", &["advance", "can_start", "start", "status"], 1),
    ("scenes", "scene", &["play"], 0),
    ("skills", "skill", &["knows", "teach"], 1),
];

/// The registry of which a module's function takes an entry, and which argument that is.
pub(super) fn entry_argument(module: &str, function: &str) -> Option<(&'static str, usize)> {
    let &(_, registry, functions, position) = TAKE_ENTRIES.iter().find(|(name, ..)| *name == module)?;
    functions.contains(&function).then_some((registry, position))
}

/// One that begins by naming an entry, as `quest "id"`, or a definition, as `"id"`, is put at its declaration.
pub(super) fn warning(rules: &Rules, message: &str) -> Problem {
    let origin = message.split_once('"').and_then(|(word, rest)| {
        let id = rest.split_once('"')?.0;
        entry_origin(rules, word.trim(), id).ok().or_else(|| definition_origin(rules, id))
    });
    Problem::new(message, origin.cloned()).warning()
}

/// `in_code` says whether any of the world's scripts uses a name, and so may give it a meaning of its own.
pub(super) fn lint(rules: &Rules, used: &[&Module], in_code: impl Fn(&str) -> bool) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (property, module) in NEEDS {
        if !in_code(property) && used.iter().all(|used| used.name != module) {
            let message = format!("`{property}` needs use \"{module}\"");
            problems.extend(lint_property(rules, property, |value| value.is_true().then(|| message.clone())));
        }
    }
    let known: std::collections::BTreeSet<_> = properties(rules).collect();
    let misspelt = |modifiers: &Value| {
        modifiers.as_table()?.iter().find_map(|(key, _)| {
            let key = Value::from(key.clone());
            let name = key.as_str().filter(|name| !known.contains(name) && !in_code(name))?;
            let near = nearest(name, known.iter().copied())?;
            Some(format!("nothing uses the modifier `{name}`; did you mean `{near}`?"))
        })
    };
    problems.extend(lint_property(rules, "modifiers", misspelt));
    for (id, effect) in rules.entries("effect").into_iter().flat_map(|entries| entries.iter()) {
        if let Some(message) = effect.as_table().and_then(|effect| misspelt(effect.field("modifiers"))) {
            problems.push(warning(rules, &format!("effect {}: {message}", Value::from(id.clone()))));
        }
    }
    problems
}
