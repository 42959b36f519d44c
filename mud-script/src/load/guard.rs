//! Catches state kept in a captured local, which no rollback, reload or save could see.
//!
//! Lua has no hook for that, so each assignment to a local of an enclosing function gets a check put before it,
//! on the same line. The check passes for locals that were made in play, since those die with their command.

use std::collections::BTreeMap;

use foldhash::HashMap;
use full_moon::ast::{self, Block, Parameter, Var};
use full_moon::node::Node;
use full_moon::tokenizer::TokenReference;
use full_moon::visitors::Visitor;
use mud_core::{Origin, Problem};

/// The source with its checks, if it needs any.
pub fn guard(path: &str, text: &str) -> Result<Option<String>, Problem> {
    if !text.contains("function") {
        return Ok(None);
    }
    let ast = full_moon::parse(text).map_err(|errors| {
        let line = errors.first().map_or(1, |error| error.range().0.line() as u32);
        Problem::new(
            "this syntax is not supported; write it as plain Lua",
            Some(Origin { file: path.into(), line }),
        )
    })?;
    let mut finder = Finder::default();
    finder.visit_ast(&ast);
    if finder.insertions.is_empty() {
        return Ok(None);
    }
    let (mut guarded, mut copied) = (String::new(), 0);
    for ((at, _), code) in finder.insertions {
        guarded.extend([&text[copied..at], &code]);
        copied = at;
    }
    Ok(Some(guarded + &text[copied..]))
}

#[derive(Default)]
struct Finder {
    /// Each local in scope, with how many functions deep it was declared.
    locals: Vec<(String, usize)>,
    /// For each open block, how many locals there were before it, and whether it is a function's body.
    blocks: Vec<(usize, bool)>,
    /// Where each open function's body starts.
    functions: Vec<usize>,
    /// The parameters and loop variables of blocks that are yet to be entered.
    awaited: HashMap<*const Block, (Vec<String>, bool)>,
    /// By offset; a function's own flag goes before a check at the same place.
    insertions: BTreeMap<(usize, bool), String>,
}

fn name(token: &TokenReference) -> String {
    token.token().to_string()
}

fn start(node: &impl Node) -> usize {
    node.start_position().map_or(0, |position| position.bytes())
}

impl Finder {
    fn declare(&mut self, names: impl IntoIterator<Item = String>) {
        self.locals.extend(names.into_iter().map(|name| (name, self.functions.len())));
    }

    fn assign(&mut self, statement: &impl Node, target: &TokenReference) {
        let name = name(target);
        let declared = self.locals.iter().rfind(|(local, _)| *local == name);
        let Some(&(_, depth)) = declared.filter(|(_, depth)| *depth < self.functions.len()) else { return };
        let flag = match depth {
            0 => "true".into(),
            _ => {
                let flag = format!("__from_loading_{depth}");
                self.insertions
                    .insert((self.functions[depth - 1], false), format!(" local {flag} = __loading(); "));
                flag
            }
        };
        let check = format!(" __assigning({flag}, \"{name}\"); ");
        self.insertions.entry((start(statement), true)).or_default().push_str(&check);
    }
}

impl Visitor for Finder {
    fn visit_block(&mut self, block: &Block) {
        let (names, is_function) = self.awaited.remove(&std::ptr::from_ref(block)).unwrap_or_default();
        self.blocks.push((self.locals.len(), is_function));
        self.functions.extend(is_function.then(|| start(block)));
        self.declare(names);
    }

    fn visit_block_end(&mut self, _: &Block) {
        let (locals, is_function) = self.blocks.pop().unwrap_or_default();
        self.locals.truncate(locals);
        self.functions.pop_if(|_| is_function);
    }

    fn visit_function_body(&mut self, body: &ast::FunctionBody) {
        let named = |parameter: &Parameter| {
            if let Parameter::Name(token) = parameter { Some(name(token)) } else { None }
        };
        self.awaited.insert(body.block(), (body.parameters().iter().filter_map(named).collect(), true));
    }

    fn visit_numeric_for(&mut self, each: &ast::NumericFor) {
        self.awaited.insert(each.block(), (vec![name(each.index_variable())], false));
    }

    fn visit_generic_for(&mut self, each: &ast::GenericFor) {
        self.awaited.insert(each.block(), (each.names().iter().map(name).collect(), false));
    }

    fn visit_local_assignment_end(&mut self, local: &ast::LocalAssignment) {
        self.declare(local.names().iter().map(name));
    }

    fn visit_local_function(&mut self, function: &ast::LocalFunction) {
        self.declare([name(function.name())]);
    }

    fn visit_assignment(&mut self, assignment: &ast::Assignment) {
        for target in assignment.variables() {
            if let Var::Name(target) = target {
                self.assign(assignment, target);
            }
        }
    }

    fn visit_compound_assignment(&mut self, assignment: &ast::CompoundAssignment) {
        if let Var::Name(target) = assignment.lhs() {
            self.assign(assignment, target);
        }
    }

    fn visit_function_declaration(&mut self, function: &ast::FunctionDeclaration) {
        let names = function.name().names();
        if let (Some(target), 1, None) = (names.iter().next(), names.len(), function.name().method_name()) {
            self.assign(function, target);
        }
    }
}
