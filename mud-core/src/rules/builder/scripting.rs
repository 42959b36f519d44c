//! What a loader of scripts needs of the builder.

use super::{AREA, RENAMED_FROM, RulesBuilder};
use crate::base::{Function, Origin, Value, Watchdog, printable};
use crate::rules::{Entry, Field, Phase, Problem, Problems, Rules, Schema, Supplier, ValueType};

/// More methods of [`RulesBuilder`].
#[easy_ext::ext(Scripting)]
pub impl RulesBuilder {
    /// Adds a field to those that the engine and its tools know.
    fn field(&mut self, field: Field) -> &mut Self {
        self.rules.fields.push(field);
        self
    }

    /// Adds a word to the notation of shapes.
    fn value_type(&mut self, value_type: ValueType) -> &mut Self {
        self.declared.shapes.types.push(value_type);
        self
    }

    /// Sets how to make the watchdog of each engine that runs these rules.
    fn watchdog(&mut self, make: fn() -> Box<dyn Watchdog>) -> &mut Self {
        self.rules.watchdog = Some(make);
        self
    }

    /// Like [`hook`](RulesBuilder::hook), for a script.
    fn hook_function(&mut self, phase: Phase, action: &str, hook: Function, origin: Origin) -> &mut Self {
        self.declared.hooks.push((phase, action.into(), hook, origin));
        self
    }

    /// Like [`candidates`](RulesBuilder::candidates), for a script.
    fn candidates_function(&mut self, slot: &str, list: Function, origin: Origin) -> &mut Self {
        self.declared.candidates.push((slot.into(), Supplier::of_candidates(list), origin));
        self
    }

    /// Like [`view`](RulesBuilder::view), for a script. One with no origin, or a module's, gives way to the world's.
    fn view_function(&mut self, name: &str, show: Function, origin: Option<Origin>) -> &mut Self {
        match self.rules.views.add(name, show, origin.filter(|origin| !origin.is_module())) {
            Ok(()) => self,
            Err(problem) => self.report(problem),
        }
    }

    /// Those that [`function`](RulesBuilder::function) has added, for a scripting layer to offer.
    fn functions(&self) -> impl Iterator<Item = (&str, &Function, &Origin)> {
        self.declared.functions.iter().map(|(name, function, origin)| (name.as_str(), function, origin))
    }

    /// Like [`message`](RulesBuilder::message), for a script.
    fn message_at(&mut self, key: &str, template: &str, origin: Origin) -> &mut Self {
        self.declared.messages.push((key.into(), template.into(), origin));
        self
    }

    /// Says what a property must look like on any definition, and so which parts of it are ids.
    fn shape(&mut self, property: &str, shape: Value) -> &mut Self {
        self.declared.shapes.fields.insert(property.into(), Schema::of_shape(&shape));
        self
    }

    /// Lets worlds declare entries of this shape under a word of their own, such as `quest`.
    fn registry(&mut self, word: &str, shape: Value) -> &mut Self {
        self.declared.shapes.registries.insert(word.into(), Schema::of_shape(&shape));
        self
    }

    /// Adds an entry to its registry. One in `"area"` may say what that area was `renamed_from`.
    fn entry(&mut self, mut entry: Entry) -> &mut Self {
        if let Value::Table(fields) = &mut entry.value
            && entry.registry == AREA
            && let Some(value) = fields.put(&RENAMED_FROM.into(), None)
        {
            let says_no_more = fields.is_empty();
            self.declared.shapes.renamed_areas.push(Entry { value, ..entry.clone() });
            if says_no_more {
                return self;
            }
        }
        let (key, origin) = ((entry.registry.clone(), entry.id.clone()), entry.origin.clone());
        let Some(old) = self.declared.shapes.entries.insert(key, entry) else { return self };
        let message = format!("{} \"{}\": it is already declared at {}", old.registry, old.id, old.origin);
        self.report(Problem::new(message, Some(origin)))
    }

    /// Checks an entry that is in no registry, such as a library's options, against a shape.
    fn expect(&mut self, entry: Entry, shape: Value) -> &mut Self {
        self.declared.shapes.loose.push((entry, Schema::of_shape(&shape)));
        self
    }

    /// Keeps a line that a script printed while it loaded, for the log of each engine that takes these rules.
    /// The first thousand are kept.
    fn log(&mut self, line: &str) -> &mut Self {
        if self.rules.log.len() < 1000 {
            self.rules.log.push(printable(&format!("{line:.10000}")).into_owned());
        }
        self
    }

    /// Adds a mistake that a loader found.
    fn report(&mut self, problem: Problem) -> &mut Self {
        self.problems.push(problem);
        self
    }

    /// The mistakes so far. Each may have cost its file a declaration.
    fn reported(&self) -> &Problems {
        &self.problems
    }

    /// Links as much as it can, for a tool that goes on to look for more problems. If there are any, the rules
    /// lack whatever was wrong, and are not fit to play.
    fn build_leniently(&mut self) -> (Option<Rules>, Problems) {
        let Self { rules, declared, sources, mut problems } = std::mem::take(self);
        let rules = declared.assemble(rules, &mut problems);
        (rules, problems.with_excerpts(|file| sources.get(file).map(String::as_str)))
    }
}
