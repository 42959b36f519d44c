//! Finds every problem in a world at once, in functions that have not run too.

mod modules;
mod survey;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use foldhash::HashSet;
use mud_core::text::{did_you_mean, nearest};
use mud_core::{Engine, Kind, Output, Problem, Problems, Rules, RulesBuilder, Value};

use crate::backend::contents;
use crate::bridge::{ACT_METHODS, built_in_names};
use crate::load::scopes::{PARSER_STACK, walk};
use crate::source::area_of;
use crate::{Loader, Source, errors};
use survey::{Survey, Usage, Use};

/// What [`check`] found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Report {
    /// Errors and warnings, in the order of their lines.
    pub problems: Problems,
    /// As much of the world as could be loaded.
    pub rules: Option<Arc<Rules>>,
}

/// Each global, with the fields of those that are tables.
type Globals = BTreeMap<String, Vec<String>>;

/// Checks a world. `rules` may hold a host's own components and commands.
pub fn check(source: &Source, rules: &mut RulesBuilder) -> Report {
    let (mut problems, mut loader) = (Vec::new(), Loader::default());
    let sandbox = loader.declare(source, rules, &mut problems);
    let (rules, unlinked) = rules.build_leniently();
    let failed = problems
        .iter()
        .chain(unlinked.iter())
        .filter_map(|problem| Some(problem.origin.as_ref()?.file.as_str()));
    let unread = Unread::of(source, failed.collect(), &loader.unfinished);
    let is_news = |problem: &&Problem| {
        !problem
            .word()
            .is_some_and(|word| unread.declares(word) && problem.message.contains("nothing is defined"))
    };
    problems.extend(unlinked.iter().filter(is_news).cloned());

    let rules = rules.map(Arc::new);
    if let Some((rules, sandbox)) = rules.as_ref().zip(sandbox) {
        let survey = survey(source, &loader);
        let judge = Judge::new(rules, &survey, globals_of(&sandbox.lua), &unread);
        let certain = survey
            .uses
            .iter()
            .filter(|found| found.through.as_ref().is_none_or(|method| !survey.own_methods.contains(method)));
        problems.extend(certain.filter_map(|Use { usage, name, origin, .. }| {
            let problem = judge.judge(usage, name, area_of(&origin.file))?;
            Some(problem.at(origin.clone()).about(name))
        }));
        let in_code = |name: &str| survey.mentioned.contains(name) || unread.words.contains(name);
        problems.extend(rules.lint(in_code));
        problems.extend(start(rules, in_code, problems.is_empty()));
        if unread.texts.is_empty() {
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
                Output::Log(line) => Some(Problem::new(line.strip_prefix("warning: ")?, None).warning()),
                _ => None,
            };
            let faults: Vec<_> = engine.output().filter_map(fault).collect();
            [faults, engine.world().lint(in_code)].concat()
        }
        Err(error) => Vec::from_iter(
            with_faults.then(|| Problem::new(format!("the world could not start: {error}"), None)),
        ),
    }
}

/// Only what has compiled is known not to be nested too deep to walk.
fn survey(source: &Source, loader: &Loader) -> Survey {
    let mut survey = Survey::default();
    stacker::grow(PARSER_STACK, || {
        for (path, text) in source.files.iter().filter(|(path, _)| loader.has_compiled(path)) {
            survey.file = path.into();
            // The loader has walked it once already, so this cannot fail.
            let _ = walk(path, text, &mut survey);
        }
        // Of a module, it matters only what it provides.
        let mut provided = Survey::default();
        loader.modules.iter().for_each(|module| drop(walk(module.name, module.code, &mut provided)));
        survey.set.extend(provided.set);
        survey.slots.extend(provided.slots);
    });
    survey
}

fn globals_of(lua: &mlua::Lua) -> Globals {
    let keys =
        |table: &mlua::Table| contents(table).pairs::<String, mlua::Value>().flatten().collect::<Vec<_>>();
    let fields = |value: mlua::Value| {
        let plain = value.as_table().filter(|table| !contents(table).has_metatable());
        plain.map(keys).unwrap_or_default().into_iter().map(|(name, _)| name).collect()
    };
    keys(&lua.globals()).into_iter().map(|(name, value)| (name, fields(value))).collect()
}

/// What a file would have declared or used, had it loaded, is not reported as unknown or unused.
struct Unread<'a> {
    /// The files with a mistake, which may have cost them a declaration.
    flawed: Vec<&'a str>,
    /// Those that did not run to their end, and their words.
    texts: Vec<&'a str>,
    words: HashSet<&'a str>,
}

impl<'a> Unread<'a> {
    fn of(source: &'a Source, flawed: HashSet<&str>, unfinished: &[String]) -> Self {
        let texts: Vec<_> = unfinished.iter().filter_map(|file| source.file(file)).collect();
        let words =
            texts.iter().flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_')).collect();
        Self {
            flawed: flawed.into_iter().filter_map(|file| source.file(file)).chain(texts.clone()).collect(),
            texts,
            words,
        }
    }

    fn declares(&self, id: &str) -> bool {
        let id = id.rsplit(':').next().unwrap_or(id);
        let written = [format!("\"{id}\""), format!("'{id}'"), format!(".{id}]")];
        let follows_a_kind = |before: &str| {
            let before = before.trim_end_matches([' ', '(']);
            Kind::DECLARED.into_iter().map(Kind::word).chain(["command"]).any(|kind| before.ends_with(kind))
        };
        self.flawed.iter().any(|text| {
            written.iter().flat_map(|id| text.match_indices(id)).any(|(at, _)| follows_a_kind(&text[..at]))
        })
    }
}

struct Judge<'a> {
    rules: &'a Rules,
    survey: &'a Survey,
    unread: &'a Unread<'a>,
    globals: Globals,
    /// Those of every action.
    slots: Vec<&'a str>,
    /// All that something or other has.
    fields: BTreeSet<&'a str>,
}

impl<'a> Judge<'a> {
    fn new(rules: &'a Rules, survey: &'a Survey, globals: Globals, unread: &'a Unread<'a>) -> Self {
        let slots = rules.commands().flat_map(|command| rules.slots_of(command.name()).unwrap_or_default());
        let slots = Vec::from_iter(BTreeSet::from_iter(slots));
        let set = survey.set.iter().map(String::as_str);
        let fields =
            rules.properties().chain(built_in_names()).chain(ACT_METHODS).chain(["actor", "action", "owner"]);
        let fields = fields.chain(set).chain(slots.iter().copied()).collect();
        Self { rules, survey, unread, globals, slots, fields }
    }

    fn judge(&self, usage: &Usage, name: &str, area: Option<&str>) -> Option<Problem> {
        let error = |message: String| Some(Problem::new(message, None));
        let library = |owner: &str| self.globals.get(owner).filter(|fields| !fields.is_empty());
        let known = |name| self.fields.contains(name);
        let fields = || self.fields.iter().copied();
        match usage {
            Usage::Global { .. } if self.globals.contains_key(name) => None,
            Usage::Global { .. }
                if self.unread.texts.iter().any(|text| {
                    text.contains(&format!("function {name}")) || text.contains(&format!("\n{name} ="))
                }) =>
            {
                None
            }
            Usage::Global { may_be_nil } => {
                error(errors::no_such_global(name, self.globals.keys().map(String::as_str)))
                    .map(|problem| if *may_be_nil { problem.warning() } else { problem })
            }
            Usage::Delay => error(Value::from(name).to_duration().err()?.to_string()),
            Usage::Field(Some(owner)) if owner == "act" => {
                let slots = || self.slots_for(None).into_iter().chain(["action"]);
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
                .filter(|_| !self.unread.declares(name)),
            Usage::Wording => error(self.rules.wording(name).err()?.message().into()),
            Usage::Action => error(self.rules.slots_of(name).err()?).filter(|_| !self.unread.declares(name)),
            Usage::Method(_) if !self.unread.texts.is_empty() && self.survey.set.contains(name) => None,
            Usage::Method(id) => {
                let id = id.as_ref().and_then(|id| self.rules.resolve(id, area).ok());
                error(self.rules.check_method(id.map(|id| id.as_str()), name).err()?)
            }
            Usage::Template(action, given) => {
                let slots = [
                    self.slots_for(action.as_deref()),
                    given.iter().map(String::as_str).collect(),
                    vec!["self"],
                ];
                error(self.rules.check_template(name, &slots.concat()).err()?)
            }
        }
    }

    /// Where the action is not known, any slot may be meant.
    fn slots_for(&self, action: Option<&str>) -> Vec<&'a str> {
        let own =
            action.and_then(|action| self.rules.slots_of(action).ok()).unwrap_or_else(|| self.slots.clone());
        own.into_iter()
            .chain(self.survey.slots.iter().map(String::as_str))
            .chain(["actor", "owner"])
            .collect()
    }
}
