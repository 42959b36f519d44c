//! Slips in data for the game modules that the modules cannot see themselves.

use mud_core::text::nearest;
use mud_core::{Problem, Rules, Value};

use crate::Module;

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

/// `in_code` says whether any of the world's scripts uses a name, and so may give it a meaning of its own.
pub(super) fn lint(rules: &Rules, used: &[&Module], in_code: impl Fn(&str) -> bool) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (property, module) in NEEDS {
        if !in_code(property) && used.iter().all(|used| used.name != module) {
            let message = format!("`{property}` needs use \"{module}\"");
            problems.extend(rules.lint_property(property, |value| value.is_true().then(|| message.clone())));
        }
    }
    let known: std::collections::BTreeSet<_> = rules.properties().collect();
    let misspelt = |modifiers: &Value| {
        modifiers.as_table()?.iter().find_map(|(key, _)| {
            let key = Value::from(key.clone());
            let name = key.as_str().filter(|name| !known.contains(name) && !in_code(name))?;
            let near = nearest(name, known.iter().copied())?;
            Some(format!("nothing uses the modifier `{name}`; did you mean `{near}`?"))
        })
    };
    problems.extend(rules.lint_property("modifiers", misspelt));
    for (id, effect) in rules.entries("effect").into_iter().flat_map(|entries| entries.iter()) {
        if let Some(message) = effect.as_table().and_then(|effect| misspelt(effect.field("modifiers"))) {
            problems
                .push(Problem::new(format!("effect {}: {message}", Value::from(id.clone())), None).warning());
        }
    }
    problems
}
