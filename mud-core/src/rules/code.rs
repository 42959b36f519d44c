//! Lists the functions that a world has, by the names that authors know them by.

use foldhash::HashSet;

use super::{Event, Rules, Trigger};
use crate::base::{Function, Origin, Value};

/// A piece of a world's code.
pub(crate) struct Code<'a> {
    pub label: String,
    pub origin: Origin,
    pub function: &'a Function,
    /// It is one of the world's own commands or hooks, which a transcript can be expected to reach.
    pub is_rule: bool,
}

impl Rules {
    pub(crate) fn code<'a>(&'a self) -> Vec<Code<'a>> {
        let (mut all, mut seen) = (Vec::new(), HashSet::default());
        let mut add = |label, function: &'a Function, near: &Origin, is_rule| {
            if seen.insert(Function::address(function)) {
                let origin = Function::origin(function).unwrap_or(near.clone());
                all.push(Code { label, is_rule: is_rule && !origin.is_module(), origin, function });
            }
        };
        for (id, verb) in self.commands.verbs.iter().enumerate() {
            add(format!("command \"{}\"", verb.name), &verb.perform, &verb.origin, verb.is_the_worlds());
            for (phase, hook) in &verb.global_hooks {
                add(Trigger::Action(*phase, id, None).label(&self.commands), hook, &verb.origin, true);
            }
        }
        for (event, handler) in &self.events {
            add(
                format!("on(\"{}\")", Event::NAMES[*event as usize]),
                handler,
                &self[self.start].origin,
                false,
            );
        }
        for (id, request) in &self.requests.0 {
            add(format!("request {id}"), &request.handler, &request.origin, true);
        }
        for def in &self.defs {
            for hook in &def.hooks {
                let label = format!("{} of \"{}\"", hook.trigger.label(&self.commands), def.id);
                add(label, &hook.function, &def.origin, true);
            }
            for (name, value) in def.props.iter() {
                for value in value.with_entries() {
                    if let Value::Function(function) = value {
                        add(format!("{name} of \"{}\"", def.id), function, &def.origin, false);
                    }
                }
            }
        }
        all
    }

    pub(crate) fn label(&self, function: &Function) -> Option<&String> {
        let label = |code: Code<'_>| match code.function.origin() {
            Some(origin) => (code.function.address(), format!("{} ({origin})", code.label)),
            None => (code.function.address(), code.label),
        };
        self.labels.get_or_init(|| self.code().into_iter().map(label).collect()).get(&function.address())
    }
}
