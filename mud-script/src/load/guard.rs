//! Catches state kept in a captured local, which no rollback, reload or save could see.
//!
//! Lua has no hook for that, so each assignment to a local of an enclosing function gets a guard put before it,
//! on the same line. The guard passes for locals that were made in play, since those die with their command.

use std::collections::BTreeMap;

use full_moon::ast::{Ast, Var};

use super::scopes::{Listener, Scopes, name, walk};

/// The source with its guards, if it needs any.
pub fn guard(ast: &Ast, text: &str) -> Option<String> {
    let mut found = Insertions::default();
    walk(ast, &mut found);
    let insertions = found.0;
    if insertions.is_empty() {
        return None;
    }
    let (mut guarded, mut copied) = (String::new(), 0);
    for ((at, _), code) in insertions {
        guarded.extend([&text[copied..at], &code]);
        copied = at;
    }
    Some(guarded + &text[copied..])
}

/// By offset; a function's own flag goes before a guard at the same place.
#[derive(Default)]
struct Insertions(BTreeMap<(usize, bool), String>);

impl Listener for Insertions {
    fn assign(&mut self, scopes: &Scopes, statement: usize, target: &Var) {
        let Var::Name(target) = target else { return };
        let name = name(target);
        let Some(depth) = scopes.depth_of(&name).filter(|&depth| depth < scopes.functions.len()) else {
            return;
        };
        let flag = match depth {
            0 => "true".into(),
            _ => {
                let flag = format!("__from_loading_{depth}");
                self.0.insert((scopes.functions[depth - 1], false), format!(" local {flag} = __loading(); "));
                flag
            }
        };
        self.0.entry((statement, true)).or_default().push_str(&format!(" __assigning({flag}, \"{name}\"); "));
    }
}
