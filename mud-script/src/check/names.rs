//! Lists the names that a world's functions use, without running them.

use foldhash::{HashMap, HashSet};
use full_moon::ast::{
    Ast, Call, Expression, Field, FunctionArgs, Index, Parameter, Prefix, Suffix, TableConstructor, Var,
};
use full_moon::tokenizer::{TokenReference, TokenType};
use mud_core::internal::Given;
use mud_core::{Kind, Origin, Str};

use super::entities::Evidence;
use super::modules::entry_argument;
use crate::bridge::methods::Takes;
use crate::bridge::{act, entity};
use crate::load::scopes::{Listener, PARSER_STACK, Scopes, name, parse, parse_all, start, walk};
use crate::modules::Module;

/// What a name is used as.
pub enum Usage {
    Global {
        may_be_nil: bool,
    },
    Delay,
    /// `owner.name`, where the owner is a global, or `act`, or anything else.
    Field(Option<String>),
    /// `x:name()`
    Call,
    Id,
    /// An action, and its slots if they are written out.
    Action(Option<Vec<Given>>),
    /// Text where an entity is needed.
    Entity,
    /// Text that an entity is compared with.
    Compared(Evidence),
    /// `x.name(...)`, where the first argument is not `x`.
    Dotted {
        /// `x` is an entity, or `act`.
        is_certain: bool,
        /// The first argument may be another entity.
        may_pass_another: bool,
    },
    /// An option of a question, and its value if that is text.
    Option(Option<String>),
    /// The id of an entry in this registry.
    Entry(&'static str),
    /// A key of the catalogue.
    Wording,
    /// The method that a timer or question names, and the definition that `self` is, if it is on `self`.
    Method(Option<String>),
    /// A template, the action that it is told in, and the slots that it is given.
    Template(Option<String>, Vec<String>),
}

pub struct Use {
    pub usage: Usage,
    pub name: String,
    pub origin: Origin,
    /// The method that it is an argument of.
    pub through: Option<String>,
}

#[derive(Default)]
pub struct Names {
    file: Str,
    pub uses: Vec<Use>,
    /// Functions that the scripts put in tables of their own. A call by such a name may not be to the engine.
    pub own_methods: HashSet<String>,
    /// Keys of tables, and fields that are assigned.
    pub set: HashSet<String>,
    /// Slots that scripts fill, beyond those of the patterns.
    pub slots: HashSet<String>,
    /// Every text and field that a function mentions.
    pub mentioned: HashSet<String>,
    /// The methods of definitions whose first parameter is `self`.
    pub take_self: HashSet<String>,
    /// This file's locals that hold entities, by where they are declared.
    pub(super) entities: HashMap<usize, Evidence>,
    around: Vec<Site>,
    /// The module that each of this file's locals holds.
    modules: HashMap<String, String>,
}

/// What a call or a field tells of the code inside it.
#[derive(Clone, Default)]
pub(super) struct Site {
    pub definition: Option<String>,
    pub action: Option<String>,
    /// How many functions deep the definition is declared.
    depth: usize,
    /// Its keys are actions.
    holds_hooks: bool,
}

/// An argument, as far as it is plain to see.
enum Argument<'a> {
    Text(&'a TokenReference),
    Table(&'a TableConstructor),
    Other,
}

impl Listener for Names {
    fn assign(&mut self, scopes: &Scopes, _: usize, target: &Var) {
        let target = match target {
            Var::Expression(target) => target,
            Var::Name(variable) => {
                scopes.declared_at(&name(variable)).and_then(|local| self.entities.remove(&local));
                return self.variable(scopes, variable, false);
            }
            _ => return,
        };
        let field = match target.suffixes().last() {
            Some(Suffix::Index(Index::Dot { name: field, .. })) => field,
            Some(Suffix::Index(Index::Brackets { expression, .. }))
                if let Expression::String(field) = &**expression =>
            {
                field
            }
            _ => return,
        };
        self.method(field);
        self.slots.extend((root(target.prefix()).as_deref() == Some("act")).then(|| text(field)));
    }

    fn variable(&mut self, scopes: &Scopes, variable: &TokenReference, may_be_nil: bool) {
        if !scopes.functions.is_empty() && scopes.depth_of(&name(variable)).is_none() {
            self.add(Usage::Global { may_be_nil }, variable);
        }
    }

    fn chain(&mut self, scopes: &Scopes, prefix: &Prefix, suffixes: &[&Suffix]) {
        let mut site = Site { holds_hooks: false, ..self.around.last().cloned().unwrap_or_default() };
        self.module_call(scopes, prefix, suffixes);
        for (index, suffix) in suffixes.iter().enumerate() {
            let owner = root(prefix).filter(|_| index == 0);
            let global = owner.clone().filter(|owner| scopes.depth_of(owner).is_none());
            // Only as parameters are `self` and `act` what the engine passes.
            let owner = owner.filter(|owner| scopes.is_parameter(owner));
            match suffix {
                Suffix::Call(Call::AnonymousCall(args)) => {
                    self.call(global.as_deref().unwrap_or_default(), &arguments(args), scopes, &mut site);
                }
                _ if scopes.functions.is_empty() => {}
                Suffix::Index(Index::Dot { name: field, .. }) => {
                    if let Some(Suffix::Call(Call::AnonymousCall(args))) = suffixes.get(index + 1) {
                        self.dotted_call(scopes, (prefix, &suffixes[..index]), field, args);
                    }
                    self.add(Usage::Field(global.or(owner.filter(|owner| owner == "act"))), field);
                }
                Suffix::Call(Call::MethodCall(call)) => {
                    self.add(Usage::Call, call.name());
                    let (method, first) = (name(call.name()), self.uses.len());
                    self.method_call(owner.as_deref(), &method, &arguments(call.args()), &site);
                    for found in self.uses[first..].iter_mut().filter(|_| owner.as_deref() != Some("act")) {
                        found.through = Some(method.clone());
                    }
                }
                _ => {}
            }
        }
        self.around.push(site);
    }

    fn field(&mut self, scopes: &Scopes, field: &Field) {
        let (mut site, key) = (self.around.last().cloned().unwrap_or_default(), entry(field).0);
        if site.holds_hooks {
            site.action = key.as_ref().and_then(|key| key.split('.').next()).map(str::to_owned);
        }
        let is_declared = site.definition.is_some() && site.depth == scopes.functions.len();
        let is_own = !is_declared && matches!(entry(field).1, Some(Expression::Function(_)));
        self.own_methods.extend(key.clone().filter(|_| is_own && !site.holds_hooks));
        if let Some(Expression::Function(function)) = entry(field).1
            && let Some(Parameter::Name(first)) = function.body().parameters().iter().next()
            && name(first) == "self"
            && is_declared
            && !site.holds_hooks
        {
            self.take_self.extend(key.clone());
        }
        site.holds_hooks = matches!(key.as_deref(), Some("before" | "instead" | "after" | "witness"));
        self.set.extend(key);
        self.around.push(site);
    }

    fn end(&mut self) {
        self.around.pop();
    }

    fn expression(&mut self, scopes: &Scopes, expression: &Expression) {
        self.comparison(scopes, expression);
        if let Expression::String(token) = expression {
            // At the top of a file, only a local's tables are code; the rest is declarations.
            let is_declared = self.around.last().is_some_and(|site| site.definition.is_some());
            self.mentioned.extend((!scopes.functions.is_empty() || !is_declared).then(|| text(token)));
        }
    }

    fn local(&mut self, scopes: &Scopes, local: &TokenReference, value: Option<&Expression>) {
        let evidence = value.and_then(|value| self.evidence(scopes, value));
        self.entities.extend(evidence.map(|evidence| (start(local), evidence)));
        let module = match value {
            Some(Expression::FunctionCall(call)) => {
                used(call.prefix(), call.suffixes().next()).filter(|_| {
                    call.suffixes().all(|suffix| matches!(suffix, Suffix::Call(Call::AnonymousCall(_))))
                })
            }
            _ => None,
        };
        self.modules.insert(name(local), module.unwrap_or_default());
    }

    fn method(&mut self, method: &TokenReference) {
        self.set.insert(text(method));
        self.own_methods.insert(text(method));
    }
}

impl Names {
    pub fn add_file(&mut self, path: &str, ast: &Ast) {
        (self.file, self.modules, self.entities) = (path.into(), HashMap::default(), HashMap::default());
        walk(ast, self);
    }

    /// Adds a file that has loaded, if the loader had no need to parse it and it may hand data to the others.
    pub fn add_data(&mut self, path: &str, text: &str) {
        let assigns = |line: &str| {
            line.starts_with(char::is_alphabetic) && line.split('{').next().is_some_and(|it| it.contains('='))
        };
        if !text.contains("function") && (text.contains("return") || text.lines().any(assigns)) {
            stacker::grow(PARSER_STACK, || {
                parse_all(path, text).iter().for_each(|ast| self.add_file(path, ast))
            });
        }
    }

    pub(super) fn site(&self) -> Site {
        self.around.last().cloned().unwrap_or_default()
    }

    pub(super) fn is_module(&self, local: &str) -> bool {
        self.modules.get(local).is_some_and(|module| !module.is_empty())
    }

    /// Of a module, it matters only what it provides.
    pub fn add_module(&mut self, module: &Module) {
        let mut provided = Self::default();
        stacker::grow(PARSER_STACK, || {
            parse(module.name, module.code).into_iter().flatten().for_each(|ast| walk(&ast, &mut provided));
        });
        self.set.extend(provided.set);
        self.slots.extend(provided.slots);
    }

    /// Adds the id in a call such as `quest.start(player, "id")` or `use("quest").start(player, "id")`.
    fn module_call(&mut self, scopes: &Scopes, prefix: &Prefix, suffixes: &[&Suffix]) -> Option<()> {
        let (module, rest) = match used(prefix, suffixes.first().copied()) {
            Some(module) => (module, &suffixes[1..]),
            None => (
                self.modules.get(&root(prefix).filter(|local| !scopes.is_parameter(local))?)?.clone(),
                suffixes,
            ),
        };
        if let [Suffix::Index(Index::Dot { name: function, .. }), Suffix::Call(Call::AnonymousCall(args)), ..] =
            rest
            && let (registry, position) = entry_argument(&module, &name(function))?
            && let Argument::Text(id) = arguments(args).get(position)?
        {
            self.add(Usage::Entry(registry), id);
        }
        Some(())
    }

    fn call(&mut self, function: &str, args: &[Argument<'_>], scopes: &Scopes, site: &mut Site) {
        let first = if let Some(Argument::Text(first)) = args.first() { Some(*first) } else { None };
        if let ("spawn", [_, Argument::Text(holder)]) = (function, args) {
            self.add(Usage::Entity, holder);
        }
        match (function, first) {
            ("the" | "spawn" | "instances" | "count_instances" | "cell" | "copy" | "defined", Some(id)) => {
                self.add(Usage::Id, id)
            }
            ("wording", Some(key)) if args.len() == 1 => self.add(Usage::Wording, key),
            ("refuse", _) => self.template(args, site),
            ("command" | "before" | "instead" | "after", _) => {
                *site = Site { action: first.map(text), ..Site::default() };
            }
            _ if function == "extend" || Kind::DECLARED.iter().any(|kind| kind.word() == function) => {
                let (definition, depth) = (Some(first.map(text).unwrap_or_default()), scopes.functions.len());
                *site = Site { definition, depth, ..Site::default() };
            }
            _ => self.mentioned.extend(first.map(text).filter(|_| !scopes.functions.is_empty())),
        }
    }

    fn method_call(&mut self, owner: Option<&str>, method: &str, args: &[Argument<'_>], site: &Site) {
        let on = || Usage::Method(site.definition.clone().filter(|_| owner == Some("self")));
        let Some(method) = entity::METHODS.iter().chain(act::METHODS).find(|known| known.name == method)
        else {
            return;
        };
        if let (Takes::Timer, [Argument::Text(delay), ..]) = (method.takes, args) {
            self.add(Usage::Delay, delay);
        }
        if let (Takes::Answers, [_, _, Argument::Table(options)]) = (method.takes, args) {
            self.question_options(options, on());
        }
        match (method.takes, args) {
            (Takes::Entity, [Argument::Text(id)]) => self.add(Usage::Entity, id),
            (Takes::Id, [Argument::Text(id)]) => self.add(Usage::Id, id),
            (Takes::Timer | Takes::Answers, [_, Argument::Text(method), ..])
            | (Takes::MethodName, [Argument::Text(method)]) => self.add(on(), method),
            (Takes::Answers, [_, Argument::Table(answers), ..]) => {
                for field in answers.fields() {
                    if let Some(Expression::String(method)) = entry(field).1 {
                        self.add(on(), method);
                    }
                }
            }
            (Takes::Action, [Argument::Text(action), rest @ ..]) => {
                self.add(Usage::Action(given(rest)), action);
                self.slots.extend(keys(rest).into_iter().flatten());
            }
            (Takes::Template, _) => self.template(args, site),
            _ => {}
        }
    }

    fn question_options(&mut self, options: &TableConstructor, on_asker: Usage) {
        let mut on_asker = Some(on_asker);
        for field in options.fields() {
            let Field::NameKey { key, value, .. } = field else { continue };
            let value = if let Expression::String(value) = &**value { Some(value) } else { None };
            self.add(Usage::Option(value.map(text)), key);
            match (&*name(key), value) {
                ("text", Some(template)) => self.add(Usage::Template(None, Vec::new()), template),
                ("lapsed", Some(method)) => {
                    on_asker.take().into_iter().for_each(|usage| self.add(usage, method))
                }
                _ => {}
            }
        }
    }

    fn template(&mut self, args: &[Argument<'_>], site: &Site) {
        if let [Argument::Text(template), rest @ ..] = args
            && let Some(slots) = keys(rest).filter(|_| !text(template).contains("\\u"))
        {
            self.add(Usage::Template(site.action.clone(), slots), template);
        }
    }

    pub(super) fn add(&mut self, usage: Usage, token: &TokenReference) {
        let line = token.token().start_position().line() as u32;
        self.mentioned.insert(text(token));
        let origin = Origin { file: self.file.clone(), line };
        self.uses.push(Use { usage, name: text(token), origin, through: None });
    }
}

/// The module that `use "name"` names.
fn used(prefix: &Prefix, call: Option<&Suffix>) -> Option<String> {
    let Suffix::Call(Call::AnonymousCall(args)) = call? else { return None };
    match (root(prefix)?.as_str(), arguments(args).first()?) {
        ("use", Argument::Text(module)) => Some(text(module)),
        _ => None,
    }
}

pub(super) fn root(prefix: &Prefix) -> Option<String> {
    if let Prefix::Name(token) = prefix { Some(name(token)) } else { None }
}

/// A name, or a string without its quotes.
fn text(token: &TokenReference) -> String {
    match token.token_type() {
        TokenType::StringLiteral { literal, .. } => literal.to_string(),
        _ => name(token),
    }
}

fn arguments<'a>(args: &'a FunctionArgs) -> Vec<Argument<'a>> {
    let plain = |argument: &'a Expression| match argument {
        Expression::String(text) => Argument::Text(text),
        Expression::TableConstructor(table) => Argument::Table(table),
        _ => Argument::Other,
    };
    match args {
        FunctionArgs::Parentheses { arguments, .. } => arguments.iter().map(plain).collect(),
        FunctionArgs::String(text) => vec![Argument::Text(text)],
        FunctionArgs::TableConstructor(table) => vec![Argument::Table(table)],
        _ => vec![Argument::Other],
    }
}

fn entry(field: &Field) -> (Option<String>, Option<&Expression>) {
    match field {
        Field::NameKey { key, value, .. } => (Some(name(key)), Some(value)),
        Field::ExpressionKey { key, value, .. } => {
            let key: &Expression = key;
            (if let Expression::String(key) = key { Some(text(key)) } else { None }, Some(value))
        }
        _ => (None, None),
    }
}

/// The slots in an optional last argument, each with its value if that is text; `None` if only running it would tell.
fn given(rest: &[Argument<'_>]) -> Option<Vec<Given>> {
    let written = |value: Option<&Expression>| {
        if let Some(Expression::String(value)) = value { Some(text(value)) } else { None }
    };
    match rest {
        [] => Some(Vec::new()),
        [Argument::Table(slots)] => {
            slots.fields().iter().map(entry).map(|(key, value)| Some((key?, written(value)))).collect()
        }
        _ => None,
    }
}

fn keys(rest: &[Argument<'_>]) -> Option<Vec<String>> {
    Some(given(rest)?.into_iter().map(|(key, _)| key).collect())
}
