//! Answers a checker's questions about the names that scripts use.

use crate::base::did_you_mean;
use crate::rules::{Def, DefExit, Slot, SlotKind, no_such};
use crate::text::{check, styles_in};
use crate::{Origin, Problem, Rules, Str, Value};

/// Checks that the definition `id` or one that descends from it has the method; with no id, that any has.
pub fn check_method(rules: &Rules, id: Option<&str>, method: &str) -> Result<(), String> {
    let has = |def: &Def| matches!(def.props.get(method), Some(Value::Function(_)));
    if id.and_then(|id| rules.find(id)).is_some_and(|def| rules.lineage(def).any(has)) {
        return Ok(());
    }
    let family =
        rules.all().filter(|&(def, _)| id.is_none_or(|id| rules.lineage(def).any(|def| def.id == id)));
    let family = || family.clone().flat_map(|(def, _)| rules.lineage(def));
    if family().any(has) {
        return Ok(());
    }
    let methods =
        family().flat_map(|def| def.props.iter()).filter(|(_, value)| matches!(value, Value::Function(_)));
    let owner = id.map_or("nothing has a".into(), |id| format!("\"{id}\" has no"));
    let hint = did_you_mean(method, methods.map(|(name, _)| name.as_str()));
    Err(format!("{owner} method \"{method}\"{hint}"))
}

/// Where an entry of a registry is declared, if it is.
pub fn entry_origin<'a>(rules: &'a Rules, registry: &str, id: &str) -> Result<&'a Origin, String> {
    rules.entry_origins.get(&(registry.into(), id.into())).ok_or_else(|| {
        let known = rules.entry_origins.keys().filter(|(word, _)| word == registry);
        no_such(registry, id, known.map(|(_, id)| id.as_str()))
    })
}

/// Where the definition with this whole id is declared.
pub fn definition_origin<'a>(rules: &'a Rules, id: &str) -> Option<&'a Origin> {
    rules.find(id).map(|def| &rules[def].origin)
}

/// Checks a template's syntax and styles, and that it names no slots but these.
pub fn check_template(rules: &Rules, template: &str, slots: &[&str]) -> Result<(), String> {
    check(template, slots)?;
    let unknown = styles_in(template).find(|style| rules.theme.get(style).is_none());
    unknown.map_or(Ok(()), |style| Err(no_such("style", style, rules.theme.names())))
}

/// The standard fields, and the name of every definition's properties and methods, with repeats.
pub fn properties(rules: &Rules) -> impl Iterator<Item = &str> {
    let own = rules.defs.iter().flat_map(|def| def.props.iter()).map(|(name, _)| name.as_str());
    own.chain(rules.shaped.iter().map(Str::as_str)).chain(rules.fields.iter().map(|field| field.name as &str))
}

/// The slots of an action.
pub fn slots_of<'a>(rules: &'a Rules, action: &str) -> Result<Vec<&'a str>, String> {
    let verb = &rules.commands.verbs[rules.commands.lookup(action)?];
    Ok(verb.slots.iter().map(|slot| slot.name.as_str()).collect())
}

/// Whether a slot takes an entity: in this action or, with none, in every action that has it.
pub fn is_for_things(rules: &Rules, action: Option<&str>, slot: &str) -> bool {
    let verbs = rules.commands.verbs.iter();
    let action = action.filter(|action| rules.commands.find(action).is_some());
    let verbs = verbs.filter(|verb| action.is_none_or(|action| verb.name == action));
    let mut slots = verbs.flat_map(|verb| &verb.slots).filter(|it| it.name == slot).peekable();
    slots.peek().is_some() && slots.all(takes_an_entity)
}

fn takes_an_entity(slot: &Slot) -> bool {
    slot.kind.is_thing() || slot.kind == SlotKind::Player
}

/// A slot that a script fills, and its value if that is text which is written out.
pub type Given = (String, Option<String>);

/// Checks the slots with which a script performs an action. `is_made` says whether a script may make such an exit.
pub fn check_slots(
    rules: &Rules,
    action: &str,
    given: &[Given],
    is_made: impl Fn(&str) -> bool,
) -> Option<Problem> {
    let verb = &rules.commands.verbs[rules.commands.find(action)?];
    let error = |message: String, word: &str| Some(Problem::new(message, None).about(word));
    for (name, text) in given.iter().filter(|_| !verb.patterns.is_empty()) {
        let Some(slot) = verb.slots.iter().find(|slot| slot.name == *name) else {
            let known: Vec<_> = verb.slots.iter().map(|slot| slot.name.as_str()).collect();
            let only = if known.is_empty() { String::new() } else { format!(", only {}", known.join(", ")) };
            return error(
                format!("\"{action}\" has no slot `{name}`{only}{}", did_you_mean(name, known)),
                name,
            );
        };
        let Some(text) = text else { continue };
        if takes_an_entity(slot) {
            return error(format!("the slot `{name}` takes an entity, not text; write the \"{text}\""), text);
        }
        let exits = || rules.defs.iter().flat_map(|def| &def.exits).map(DefExit::direction);
        let is_known =
            |way: Str| rules.directions.compass(&way).is_some() || exits().any(|known| known == way);
        if slot.kind == SlotKind::Direction && !rules.exit_name(text).is_ok_and(is_known) && !is_made(text) {
            let hint = did_you_mean(text, rules.directions.words().chain(exits()));
            let problem =
                error(format!("\"{text}\" is neither a direction nor the name of any exit{hint}"), text);
            // A builder may dig it, or a script put its name together.
            return if hint.is_empty() { problem.map(Problem::warning) } else { problem };
        }
    }
    let lacking =
        verb.slots.iter().find(|slot| slot.required && given.iter().all(|(name, _)| slot.name != *name))?;
    error(format!("\"{action}\" needs its slot `{0}`, as in {{ {0} = ... }}", lacking.name), action)
}
