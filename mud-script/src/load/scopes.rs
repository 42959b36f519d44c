//! Walks a file's syntax, and knows at each point which names are locals.

use foldhash::HashMap;
use full_moon::ast::punctuated::Punctuated;
use full_moon::ast::{self, Ast, Block, Expression, Field, Parameter, Prefix, Suffix, Var};
use full_moon::node::Node;
use full_moon::tokenizer::TokenReference;
use full_moon::visitors::Visitor;
use mud_core::{Origin, Problem};

/// Both parsers recurse. Luau's goes first, and refuses what is nested too deep for this stack.
pub const PARSER_STACK: usize = 256 << 20;

struct Local {
    name: String,
    /// How many functions deep it was declared.
    depth: usize,
    is_parameter: bool,
    /// Where its name is, if a `local` statement declared it.
    start: Option<usize>,
}

#[derive(Default)]
pub struct Scopes {
    locals: Vec<Local>,
    /// Where each open function's body starts.
    pub functions: Vec<usize>,
}

impl Scopes {
    /// How many functions deep a local was declared; `None` for a global.
    pub fn depth_of(&self, name: &str) -> Option<usize> {
        self.locals.iter().rfind(|local| local.name == name).map(|local| local.depth)
    }

    pub fn is_parameter(&self, name: &str) -> bool {
        self.locals.iter().rfind(|local| local.name == name).is_some_and(|local| local.is_parameter)
    }

    /// Where a `local` statement names the variable that is in scope, which tells it from others of its name.
    pub fn declared_at(&self, name: &str) -> Option<usize> {
        self.locals.iter().rfind(|local| local.name == name)?.start
    }

    fn declare(&mut self, names: impl IntoIterator<Item = String>, is_parameter: bool) {
        let depth = self.functions.len();
        self.locals.extend(names.into_iter().map(|name| Local { name, depth, is_parameter, start: None }));
    }
}

/// Hears of what the walk passes.
pub trait Listener {
    /// An assignment, in the statement that starts at this offset.
    fn assign(&mut self, scopes: &Scopes, statement: usize, target: &Var);
    /// A variable. One that is called or indexed must not be nil.
    fn variable(&mut self, _: &Scopes, _name: &TokenReference, _may_be_nil: bool) {}
    /// Something like `a.b:c(d)`. What is inside it follows, and then [`Self::end`].
    fn chain(&mut self, _: &Scopes, _: &Prefix, _: &[&Suffix]) {}
    /// A table's field. What is inside it follows, and then [`Self::end`].
    fn field(&mut self, _: &Scopes, _: &Field) {}
    fn end(&mut self) {}
    fn expression(&mut self, _: &Scopes, _: &Expression) {}
    /// A local is declared, perhaps with a value.
    fn local(&mut self, _: &Scopes, _name: &TokenReference, _: Option<&Expression>) {}
    /// The last name of `function a.b:c()`.
    fn method(&mut self, _name: &TokenReference) {}
}

/// A file with no function has nothing that runs later, so it is passed over.
pub fn parse(path: &str, text: &str) -> Result<Option<Ast>, Problem> {
    text.contains("function").then(|| parse_all(path, text)).transpose()
}

pub fn parse_all(path: &str, text: &str) -> Result<Ast, Problem> {
    full_moon::parse_fallible(text, crate::backend::syntax()).into_result().map_err(|errors| {
        let line = errors.first().map_or(1, |error| error.range().0.line() as u32);
        let origin = Origin { file: path.into(), line };
        Problem::new("this syntax is not supported; write it as plain Lua", Some(origin))
    })
}

pub fn walk(ast: &Ast, listener: &mut impl Listener) {
    let mut walk =
        Walk { listener, scopes: Scopes::default(), blocks: Vec::new(), awaited: HashMap::default() };
    walk.visit_ast(ast);
}

pub fn name(token: &TokenReference) -> String {
    token.token().to_string()
}

pub fn start(node: &impl Node) -> usize {
    node.start_position().map_or(0, |position| position.bytes())
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Body {
    #[default]
    Plain,
    Function,
    /// Its locals last until the end of its `until`.
    Repeat,
}

struct Walk<'a, L> {
    listener: &'a mut L,
    scopes: Scopes,
    /// For each open block, how many locals there were before it.
    blocks: Vec<(usize, Body)>,
    /// The parameters and loop variables of blocks that are yet to be entered.
    awaited: HashMap<*const Block, (Vec<String>, Body)>,
}

impl<L> Walk<'_, L> {
    fn expect(&mut self, block: &Block, names: impl IntoIterator<Item = String>, body: Body) {
        let awaited = self.awaited.entry(block).or_default();
        awaited.0.extend(names);
        awaited.1 = body;
    }

    fn close(&mut self) {
        let (locals, body) = self.blocks.pop().unwrap_or_default();
        self.scopes.locals.truncate(locals);
        self.scopes.functions.pop_if(|_| body == Body::Function);
    }
}

fn names(tokens: &Punctuated<TokenReference>) -> impl Iterator<Item = String> {
    tokens.iter().map(name)
}

impl<L: Listener> Visitor for Walk<'_, L> {
    fn visit_block(&mut self, block: &Block) {
        let (names, body) = self.awaited.remove(&std::ptr::from_ref(block)).unwrap_or_default();
        self.blocks.push((self.scopes.locals.len(), body));
        self.scopes.functions.extend((body == Body::Function).then(|| start(block)));
        self.scopes.declare(names, body == Body::Function);
    }

    fn visit_block_end(&mut self, _: &Block) {
        if self.blocks.last().is_some_and(|&(_, body)| body != Body::Repeat) {
            self.close();
        }
    }

    fn visit_repeat(&mut self, repeat: &ast::Repeat) {
        self.expect(repeat.block(), [], Body::Repeat);
    }

    fn visit_repeat_end(&mut self, _: &ast::Repeat) {
        self.close();
    }

    fn visit_function_body(&mut self, body: &ast::FunctionBody) {
        let named = |parameter: &Parameter| {
            if let Parameter::Name(token) = parameter { Some(name(token)) } else { None }
        };
        self.expect(body.block(), body.parameters().iter().filter_map(named), Body::Function);
    }

    fn visit_numeric_for(&mut self, each: &ast::NumericFor) {
        self.expect(each.block(), [name(each.index_variable())], Body::Plain);
    }

    fn visit_generic_for(&mut self, each: &ast::GenericFor) {
        self.expect(each.block(), names(each.names()), Body::Plain);
    }

    fn visit_local_assignment_end(&mut self, local: &ast::LocalAssignment) {
        let mut values = local.expressions().iter();
        local.names().iter().for_each(|name| self.listener.local(&self.scopes, name, values.next()));
        let depth = self.scopes.functions.len();
        let declared =
            |token| Local { name: name(token), depth, is_parameter: false, start: Some(start(token)) };
        self.scopes.locals.extend(local.names().iter().map(declared));
    }

    fn visit_local_function(&mut self, function: &ast::LocalFunction) {
        self.scopes.declare([name(function.name())], false);
    }

    fn visit_assignment(&mut self, assignment: &ast::Assignment) {
        for target in assignment.variables() {
            self.listener.assign(&self.scopes, start(assignment), target);
        }
    }

    fn visit_compound_assignment(&mut self, assignment: &ast::CompoundAssignment) {
        self.listener.assign(&self.scopes, start(assignment), assignment.lhs());
    }

    fn visit_function_declaration(&mut self, function: &ast::FunctionDeclaration) {
        let (names, method) = (function.name().names(), function.name().method_name());
        self.expect(function.body().block(), method.map(|_| "self".into()), Body::Function);
        match method.or(names.iter().last()) {
            Some(only) if names.len() == 1 && method.is_none() => {
                self.listener.assign(&self.scopes, start(function), &Var::Name(only.clone()));
            }
            last => last.into_iter().for_each(|last| self.listener.method(last)),
        }
    }

    fn visit_var(&mut self, var: &Var) {
        if let Var::Name(name) = var {
            self.listener.variable(&self.scopes, name, true);
        }
    }

    fn visit_prefix(&mut self, prefix: &Prefix) {
        if let Prefix::Name(name) = prefix {
            self.listener.variable(&self.scopes, name, false);
        }
    }

    fn visit_function_call(&mut self, call: &ast::FunctionCall) {
        self.listener.chain(&self.scopes, call.prefix(), &Vec::from_iter(call.suffixes()));
    }

    fn visit_function_call_end(&mut self, _: &ast::FunctionCall) {
        self.listener.end();
    }

    fn visit_var_expression(&mut self, var: &ast::VarExpression) {
        self.listener.chain(&self.scopes, var.prefix(), &Vec::from_iter(var.suffixes()));
    }

    fn visit_var_expression_end(&mut self, _: &ast::VarExpression) {
        self.listener.end();
    }

    fn visit_field(&mut self, field: &Field) {
        self.listener.field(&self.scopes, field);
    }

    fn visit_field_end(&mut self, _: &Field) {
        self.listener.end();
    }

    fn visit_expression(&mut self, expression: &Expression) {
        self.listener.expression(&self.scopes, expression);
    }
}
