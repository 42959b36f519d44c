//! Finds every problem in a world at once, in functions that have not run too.

mod entities;
mod modules;
mod names;
mod unloaded;
mod verify;

use std::sync::Arc;

use foldhash::HashSet;
use mud_core::internal::{Lookup, Scripting, lint_rules, lint_world};
use mud_core::{Engine, Output, Problem, Problems, Rules, RulesBuilder, Severity};

use crate::source::{area_of, is_lua};
use crate::{Loader, Source, errors};
use names::{Names, Use};
use unloaded::Unloaded;
use verify::Verifier;

/// In functions. Each suggestion costs a pass over all the ids.
const MAX_ERRORS: usize = 200;

/// What [`check`] found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Report {
    /// Errors and warnings, in the order of their lines.
    pub problems: Problems,
    /// As much of the world as could be loaded.
    pub rules: Option<Arc<Rules>>,
}

/// Checks a world. `rules` may hold a host's own components and commands.
pub fn check(source: &Source, rules: &mut RulesBuilder) -> Report {
    let (mut problems, mut loader, mut names) = (Vec::new(), Loader::default(), Names::default());
    let sandbox = loader.declare(source, rules, &mut problems, &mut |path, ast| names.add_file(path, ast));
    for (path, text) in
        source.files.iter().filter(|(path, _)| is_lua(path) && !loader.unfinished.contains(path))
    {
        names.add_data(path, text);
    }
    let unloaded = Unloaded::of(source, problems.iter().chain(rules.reported().iter()), &loader.unfinished);
    let (rules, unlinked) = rules.build_leniently();
    problems.extend(unlinked.iter().filter(|problem| !unloaded.explains(problem, rules.as_ref())).cloned());

    let rules = rules.map(Arc::new);
    if let Some((rules, sandbox)) = rules.as_ref().zip(sandbox) {
        loader.modules.iter().for_each(|module| names.add_module(module));
        let verifier = Verifier::new(rules, &names, &sandbox.lua, &unloaded);
        let is_certain =
            |found: &&Use| found.through.as_ref().is_none_or(|name| !names.own_methods.contains(name));
        let mut errors = 0;
        for Use { usage, name, origin, .. } in names.uses.iter().filter(is_certain) {
            let Some(problem) = verifier.verify(usage, name, area_of(&origin.file)) else { continue };
            errors += usize::from(problem.severity == Severity::Error);
            let word = problem.word().unwrap_or(name).to_owned();
            problems.push(problem.at(origin.clone()).about(&word));
            if errors == MAX_ERRORS {
                break;
            }
        }
        let in_code = |name: &str| names.mentioned.contains(name) || unloaded.words.contains(name);
        problems.extend(lint_rules(rules, in_code));
        // A room that many exits miss is misspelt where it is declared, and then all beyond it seems cut off.
        let mut unknown = HashSet::default();
        let words = unlinked
            .iter()
            .filter(|problem| !unloaded.explains(problem, Some(rules)))
            .filter_map(Problem::word);
        if words.filter(|id| rules.resolve(id, None).is_err()).all(|id| unknown.insert(id)) {
            problems.extend(start(rules, in_code, problems.is_empty()));
        }
        if unloaded.texts.is_empty() {
            problems.extend(modules::lint(rules, &loader.modules, in_code));
        }
    }
    let mut seen = HashSet::default();
    problems.retain(|problem| {
        seen.insert((problem.origin.as_ref().map(ToString::to_string), problem.message.clone()))
    });
    Report { problems: Problems::from_iter(problems).quoting(|file| source.file(file)), rules }
}

/// Makes the world, to see what can be reached. Faults on the way are news only if nothing else is wrong.
fn start(rules: &Arc<Rules>, in_code: impl Fn(&str) -> bool, with_faults: bool) -> Vec<Problem> {
    match Engine::new(Arc::clone(rules), 0) {
        Ok(mut engine) => {
            let fault = |output| match output {
                Output::Fault(fault) if with_faults => Some(errors::problem(fault)),
                Output::Log(line) => Some(modules::warning(rules, line.strip_prefix("warning: ")?)),
                _ => None,
            };
            let faults: Vec<_> = engine.output().filter_map(fault).collect();
            [faults, lint_world(engine.world(), in_code)].concat()
        }
        Err(error) => Vec::from_iter(
            with_faults.then(|| Problem::new(format!("the world could not start: {error}"), None)),
        ),
    }
}
