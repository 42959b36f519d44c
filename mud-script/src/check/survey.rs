//! Lists the names that a world's functions use, without running them.

use foldhash::{HashMap, HashSet};
use full_moon::ast::{
    Ast, Call, Expression, Field, FunctionArgs, Index, Prefix, Suffix, TableConstructor, Var,
};
use full_moon::tokenizer::{TokenReference, TokenType};
use mud_core::{Kind, Origin, Str};

use super::modules::entry_argument;
use crate::Module;
use crate::load::scopes::{Listener, PARSER_STACK, Scopes, name, parse, walk};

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
    Action,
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
pub struct Survey {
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
    around: Vec<Context>,
    /// The module that each of this file's locals holds.
    modules: HashMap<String, String>,
}

/// What a call or a field tells of the code inside it.
#[derive(Clone, Default)]
struct Context {
    definition: Option<String>,
    action: Option<String>,
    /// Its keys are actions.
    holds_hooks: bool,
}

/// An argument, as far as it is plain to see.
enum Argument<'a> {
    Text(&'a TokenReference),
    Table(&'a TableConstructor),
    Other,
}

impl Listener for Survey {
    fn assign(&mut self, scopes: &Scopes, _: usize, target: &Var) {
        let target = match target {
            Var::Expression(target) => target,
            Var::Name(variable) => return self.variable(scopes, variable, false),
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
            self.note(Usage::Global { may_be_nil }, variable);
        }
    }

    fn chain(&mut self, scopes: &Scopes, prefix: &Prefix, suffixes: &[&Suffix]) {
        let mut context = Context { holds_hooks: false, ..self.around.last().cloned().unwrap_or_default() };
        self.module_call(scopes, prefix, suffixes);
        for (index, suffix) in suffixes.iter().enumerate() {
            let owner = root(prefix).filter(|_| index == 0);
            let global = owner.clone().filter(|owner| scopes.depth_of(owner).is_none());
            // Only as parameters are `self` and `act` what the engine passes.
            let owner = owner.filter(|owner| scopes.is_parameter(owner));
            match suffix {
                Suffix::Call(Call::AnonymousCall(args)) => {
                    self.call(global.as_deref().unwrap_or_default(), &arguments(args), scopes, &mut context);
                }
                _ if scopes.functions.is_empty() => {}
                Suffix::Index(Index::Dot { name: field, .. }) => {
                    self.note(Usage::Field(global.or(owner.filter(|owner| owner == "act"))), field);
                }
                Suffix::Call(Call::MethodCall(call)) => {
                    self.note(Usage::Call, call.name());
                    let (method, first) = (name(call.name()), self.uses.len());
                    self.method_call(owner.as_deref(), &method, &arguments(call.args()), &context);
                    for found in self.uses[first..].iter_mut().filter(|_| owner.as_deref() != Some("act")) {
                        found.through = Some(method.clone());
                    }
                }
                _ => {}
            }
        }
        self.around.push(context);
    }

    fn field(&mut self, _: &Scopes, field: &Field) {
        let (mut context, key) = (self.around.last().cloned().unwrap_or_default(), entry(field).0);
        if context.holds_hooks {
            context.action = key.as_ref().and_then(|key| key.split('.').next()).map(str::to_owned);
        }
        let is_own = context.definition.is_none() && matches!(entry(field).1, Some(Expression::Function(_)));
        self.own_methods.extend(key.clone().filter(|_| is_own && !context.holds_hooks));
        context.holds_hooks = matches!(key.as_deref(), Some("before" | "instead" | "after" | "witness"));
        self.set.extend(key);
        self.around.push(context);
    }

    fn end(&mut self) {
        self.around.pop();
    }

    fn expression(&mut self, scopes: &Scopes, expression: &Expression) {
        if let Expression::String(token) = expression {
            // At the top of a file, only a local's tables are code; the rest is declarations.
            let is_declared = self.around.last().is_some_and(|context| context.definition.is_some());
            self.mentioned.extend((!scopes.functions.is_empty() || !is_declared).then(|| text(token)));
        }
    }

    fn local(&mut self, local: &TokenReference, value: Option<&Expression>) {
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

impl Survey {
    pub fn add_file(&mut self, path: &str, ast: &Ast) {
        (self.file, self.modules) = (path.into(), HashMap::default());
        walk(ast, self);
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

    /// Notes the id in a call such as `quest.start(player, "id")` or `use("quest").start(player, "id")`.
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
            self.note(Usage::Entry(registry), id);
        }
        Some(())
    }

    fn call(&mut self, function: &str, args: &[Argument<'_>], scopes: &Scopes, context: &mut Context) {
        let first = if let Some(Argument::Text(first)) = args.first() { Some(*first) } else { None };
        match (function, first) {
            ("the" | "spawn" | "instances" | "count_instances" | "cell" | "copy" | "defined", Some(id)) => {
                self.note(Usage::Id, id)
            }
            ("wording", Some(key)) if args.len() == 1 => self.note(Usage::Wording, key),
            ("refuse", _) => self.template(args, context),
            ("command" | "before" | "instead" | "after", _) => {
                *context = Context { action: first.map(text), ..Context::default() };
            }
            _ if function == "extend" || Kind::DECLARED.iter().any(|kind| kind.word() == function) => {
                *context =
                    Context { definition: Some(first.map(text).unwrap_or_default()), ..Context::default() };
            }
            _ => self.mentioned.extend(first.map(text).filter(|_| !scopes.functions.is_empty())),
        }
    }

    fn method_call(&mut self, owner: Option<&str>, method: &str, args: &[Argument<'_>], context: &Context) {
        let on = || Usage::Method(context.definition.clone().filter(|_| owner == Some("self")));
        if let ("once" | "every", [Argument::Text(delay), ..]) = (method, args) {
            self.note(Usage::Delay, delay);
        }
        match (method, args) {
            ("is" | "holds" | "contents", [Argument::Text(id)]) => self.note(Usage::Id, id),
            ("once" | "every" | "ask", [_, Argument::Text(method), ..])
            | ("cancel" | "time_left", [Argument::Text(method)]) => self.note(on(), method),
            ("ask", [_, Argument::Table(answers)]) => {
                for field in answers.fields() {
                    if let Some(Expression::String(method)) = entry(field).1 {
                        self.note(on(), method);
                    }
                }
            }
            ("must" | "try", [Argument::Text(action), rest @ ..]) => {
                self.note(Usage::Action, action);
                self.slots.extend(keys(rest).into_iter().flatten());
            }
            ("tell" | "reply" | "stop" | "draw", _) => self.template(args, context),
            _ => {}
        }
    }

    fn template(&mut self, args: &[Argument<'_>], context: &Context) {
        if let [Argument::Text(template), rest @ ..] = args
            && let Some(slots) = keys(rest).filter(|_| !text(template).contains("\\u"))
        {
            self.note(Usage::Template(context.action.clone(), slots), template);
        }
    }

    fn note(&mut self, usage: Usage, token: &TokenReference) {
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

fn root(prefix: &Prefix) -> Option<String> {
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

/// The slots in an optional last argument; `None` if only running it would tell.
fn keys(rest: &[Argument<'_>]) -> Option<Vec<String>> {
    match rest {
        [] => Some(Vec::new()),
        [Argument::Table(slots)] => slots.fields().iter().map(|field| entry(field).0).collect(),
        _ => None,
    }
}
