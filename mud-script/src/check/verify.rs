//! Says what is wrong with a name that a function uses, if anything.

use std::collections::{BTreeMap, BTreeSet};

use mud_core::input::Answers;
use mud_core::internal::{
    Lookup, check_method, check_slots, check_template, entry_origin, is_for_things, properties, slots_of,
};
use mud_core::text::{did_you_mean, nearest};
use mud_core::{Delay, Problem, Rules, Value};

use super::entities::Evidence;
use super::names::{Names, Usage};
use super::unloaded::Unloaded;
use crate::backend::{contents, named_entries};
use crate::bridge::{act, entity};
use crate::errors;

/// Each global, with the fields of those that are tables.
type Globals = BTreeMap<String, Vec<String>>;

pub struct Verifier<'a> {
    rules: &'a Rules,
    names: &'a Names,
    unloaded: &'a Unloaded<'a>,
    globals: Globals,
    /// Those of every action.
    slots: Vec<&'a str>,
    /// All that something or other has.
    fields: BTreeSet<&'a str>,
}

impl<'a> Verifier<'a> {
    pub fn new(rules: &'a Rules, names: &'a Names, lua: &mlua::Lua, unloaded: &'a Unloaded<'a>) -> Self {
        let slots = rules.commands().flat_map(|command| slots_of(rules, command.name()).unwrap_or_default());
        let slots = Vec::from_iter(BTreeSet::from_iter(slots));
        let set = names.set.iter().map(String::as_str);
        let methods = entity::METHODS.iter().chain(act::METHODS).map(|method| method.name);
        let fields = properties(rules)
            .chain(methods)
            .chain(entity::FIELDS)
            .chain(act::FIELDS)
            .chain(["owner", act::VERB]);
        let fields = fields.chain(set).chain(slots.iter().copied()).collect();
        Self { rules, names, unloaded, globals: globals_of(lua), slots, fields }
    }

    pub fn verify(&self, usage: &Usage, name: &str, area: Option<&str>) -> Option<Problem> {
        let error = |message: String| Some(Problem::new(message, None));
        let library = |owner: &str| self.globals.get(owner).filter(|fields| !fields.is_empty());
        let known = |name| self.fields.contains(name);
        let fields = || self.fields.iter().copied();
        let assigns =
            |text: &&str| text.contains(&format!("function {name}")) || text.contains(&format!("\n{name} ="));
        match usage {
            Usage::Global { .. } if self.globals.contains_key(name) => None,
            Usage::Global { .. } if self.unloaded.texts.iter().any(assigns) => None,
            Usage::Global { may_be_nil } => {
                error(errors::no_such_global(name, self.globals.keys().map(String::as_str)))
                    .map(|problem| if *may_be_nil { problem.warning() } else { problem })
            }
            Usage::Delay => error(Delay::try_from(&Value::from(name)).err()?.to_string()),
            Usage::Field(Some(owner)) if owner == "act" && !act::is_method(name) => {
                let slots = || self.slots_for(None).into_iter().chain(["action", act::VERB]);
                (!slots().any(|slot| slot == name))
                    .then(|| error(format!("no action has a slot `{name}`{}", did_you_mean(name, slots()))))?
            }
            Usage::Field(Some(owner)) if let Some(fields) = library(owner) => {
                let hint = || did_you_mean(name, fields.iter().map(String::as_str));
                (!fields.iter().any(|field| field == name))
                    .then(|| Problem::new(format!("`{owner}` has no `{name}`{}", hint()), None).warning())
            }
            Usage::Field(_) if known(name) || name.len() < 4 || self.rules.is_compass(name) => None,
            Usage::Field(_) => {
                let near = nearest(name, fields())?;
                error(format!("nothing sets `{name}`; did you mean `{near}`?")).map(Problem::warning)
            }
            Usage::Call if known(name) || library("string")?.iter().any(|method| method == name) => None,
            Usage::Call => error(format!("nothing has a method `{name}`{}", did_you_mean(name, fields()))),
            Usage::Id => error(self.rules.resolve(name, area).err()?.message().into())
                .filter(|_| !self.unloaded.declares(name)),
            Usage::Entry(registry) => error(entry_origin(self.rules, registry, name).err()?)
                .filter(|_| !self.unloaded.words.contains(name)),
            Usage::Wording => error(self.rules.wording(name).err()?.message().into()),
            Usage::Action(_) if self.unloaded.declares(name) => None,
            Usage::Action(_) if let Err(why) = slots_of(self.rules, name) => error(why),
            Usage::Action(given) => {
                let is_made = |way: &str| self.names.set.contains(way) || self.unloaded.words.contains(way);
                check_slots(self.rules, name, given.as_ref()?, is_made)
            }
            Usage::Entity => error(format!("this needs an entity, not text; write the \"{name}\"")),
            Usage::Compared(evidence) => self.comparison(evidence, name, area),
            &Usage::Dotted { is_certain, may_pass_another } => {
                let is_built_in =
                    entity::METHODS.iter().chain(act::METHODS).any(|method| method.name == name);
                let is_a_method = is_built_in || !may_pass_another && self.names.take_self.contains(name);
                (is_a_method && (is_certain && is_built_in || !self.names.own_methods.contains(name)))
                    .then(|| {
                        error(format!(
                            "`{name}` is a method, so call it with a colon: `:{name}`, not `.{name}`"
                        ))
                    })?
                    .map(|problem| if is_certain { problem } else { problem.warning() })
            }
            Usage::Option(text) => {
                // A value that is not written out may be of either type.
                let values =
                    text.as_deref().map_or([true.into(), "leave".into()], |text| [text; 2].map(Value::from));
                let tried =
                    values.each_ref().map(|value| entity::with_option(Answers::Any("").into(), name, value));
                let [Err(why), Err(_)] = tried else { return None };
                error(why)
            }
            Usage::Method(_) if self.unloaded.is_any_flawed() && self.names.set.contains(name) => None,
            Usage::Method(id) => {
                let name = name.split('#').next().unwrap_or(name);
                let id = id.as_ref().and_then(|id| self.rules.resolve(id, area).ok());
                error(check_method(self.rules, id.map(|id| id.as_str()), name).err()?)
            }
            Usage::Template(action, given) => {
                let slots = [
                    self.slots_for(action.as_deref()),
                    given.iter().map(String::as_str).collect(),
                    vec!["self"],
                ];
                error(check_template(self.rules, name, &slots.concat()).err()?)
            }
        }
    }

    fn comparison(&self, evidence: &Evidence, text: &str, area: Option<&str>) -> Option<Problem> {
        let is_an_id = self.rules.resolve(text, area).is_ok();
        let fix = if is_an_id {
            format!("write `x:is \"{text}\"`")
        } else {
            "compare its `name` or `definition`".into()
        };
        let problem = Problem::new(format!("an entity is never equal to text; {fix}"), None);
        match evidence {
            Evidence::Certain => Some(problem),
            Evidence::Slot(action, slot) => {
                is_for_things(self.rules, action.as_deref(), slot).then_some(problem)
            }
            Evidence::Field(field) => {
                (is_an_id && !self.names.set.contains(field)).then(|| problem.warning())
            }
        }
    }

    /// Where the action is not known, any slot may be meant.
    fn slots_for(&self, action: Option<&str>) -> Vec<&'a str> {
        let own =
            action.and_then(|action| slots_of(self.rules, action).ok()).unwrap_or_else(|| self.slots.clone());
        own.into_iter().chain(self.names.slots.iter().map(String::as_str)).chain(["actor", "owner"]).collect()
    }
}

fn globals_of(lua: &mlua::Lua) -> Globals {
    let fields = |value: mlua::Value| {
        let plain = value.as_table().filter(|table| !contents(table).has_metatable());
        plain.map(named_entries).unwrap_or_default().into_iter().map(|(name, _)| name).collect()
    };
    named_entries(&lua.globals()).into_iter().map(|(name, value)| (name, fields(value))).collect()
}
