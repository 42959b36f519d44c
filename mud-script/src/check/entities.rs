//! Tells from the syntax alone which expressions are entities, to find those that are mistaken for their ids, and
//! methods that are called with a dot.

use full_moon::ast::{BinOp, Call, Expression, FunctionArgs, Index, Prefix, Suffix, Var};
use full_moon::node::Node;
use full_moon::tokenizer::TokenReference;

use super::names::{Names, Usage, root};
use crate::load::scopes::{Scopes, name};

/// Why an expression is taken for an entity.
#[derive(Clone)]
pub enum Evidence {
    Certain,
    /// It is a slot of this action, or of one that is not known, and so is an entity if that slot is for things.
    Slot(Option<String>, String),
    /// It is this field of something else, which an entity has and a script's own table may.
    Field(String),
}

impl Names {
    /// Adds the text in `x == "text"`, if `x` is an entity.
    pub(super) fn comparison(&mut self, scopes: &Scopes, expression: &Expression) {
        let Expression::BinaryOperator { lhs, binop: BinOp::TwoEqual(_) | BinOp::TildeEqual(_), rhs } =
            expression
        else {
            return;
        };
        if let (other, Expression::String(text)) | (Expression::String(text), other) = (&**lhs, &**rhs)
            && let Some(evidence) = self.evidence(scopes, other)
        {
            self.add(Usage::Compared(evidence), text);
        }
    }

    /// Adds `method` if in `receiver.method(args)` it is not given its receiver, which a colon would do.
    pub(super) fn dotted_call(
        &mut self,
        scopes: &Scopes,
        (prefix, before): (&Prefix, &[&Suffix]),
        method: &TokenReference,
        args: &FunctionArgs,
    ) {
        let first = match args {
            FunctionArgs::Parentheses { arguments, .. } => arguments.iter().next(),
            _ => None,
        };
        let receiver = prefix.tokens().chain(before.iter().flat_map(|suffix| suffix.tokens()));
        if first.is_some_and(|first| spelling(first.tokens()) == spelling(receiver)) {
            return;
        }
        let root = root(prefix).unwrap_or_default();
        let is_act = root == "act" && before.is_empty() && scopes.is_parameter("act");
        let is_certain = is_act || self.evidence_in(scopes, prefix, before).is_some();
        // A global is a library or a table of the world's, and a local may hold a module.
        if is_certain || scopes.depth_of(&root).is_some_and(|depth| depth > 0) && !self.is_module(&root) {
            let may_pass_another =
                first.is_some_and(|first| matches!(first, Expression::Var(_) | Expression::FunctionCall(_)));
            self.add(Usage::Dotted { is_certain, may_pass_another }, method);
        }
    }

    pub(super) fn evidence(&self, scopes: &Scopes, expression: &Expression) -> Option<Evidence> {
        match expression {
            Expression::Parentheses { expression, .. } => self.evidence(scopes, expression),
            Expression::Var(Var::Name(variable)) => self.evidence_of_variable(scopes, &name(variable)),
            Expression::Var(Var::Expression(chain)) => {
                self.evidence_in(scopes, chain.prefix(), &Vec::from_iter(chain.suffixes()))
            }
            Expression::FunctionCall(call) => {
                self.evidence_in(scopes, call.prefix(), &Vec::from_iter(call.suffixes()))
            }
            _ => None,
        }
    }

    fn evidence_of_variable(&self, scopes: &Scopes, variable: &str) -> Option<Evidence> {
        match variable {
            "self" if scopes.is_parameter("self") => self.site().definition.map(|_| Evidence::Certain),
            "player" if scopes.is_parameter("player") => Some(Evidence::Field(variable.into())),
            _ => self.entities.get(&scopes.declared_at(variable)?).cloned(),
        }
    }

    fn evidence_in(&self, scopes: &Scopes, prefix: &Prefix, suffixes: &[&Suffix]) -> Option<Evidence> {
        let field = |suffix: &Suffix| match suffix {
            Suffix::Index(Index::Dot { name: field, .. }) => Some(name(field)),
            _ => None,
        };
        let of = |owner: &[&Suffix], field: String| match self.evidence_in(scopes, prefix, owner) {
            Some(Evidence::Field(_)) | None if root(prefix).as_deref() != Some("player") => {
                Evidence::Field(field)
            }
            _ => Evidence::Certain,
        };
        let root = root(prefix).unwrap_or_default();
        match suffixes {
            [] if let Prefix::Expression(inner) = prefix => self.evidence(scopes, inner),
            [] => self.evidence_of_variable(scopes, &root),
            [Suffix::Call(Call::AnonymousCall(_))] => {
                let gives_one =
                    matches!(&*root, "the" | "spawn" | "start_room") && scopes.depth_of(&root).is_none();
                gives_one.then_some(Evidence::Certain)
            }
            [slot] if root == "act" && scopes.is_parameter("act") => Some(match field(slot)? {
                slot if slot == "actor" || slot == "owner" => Evidence::Certain,
                slot => Evidence::Slot(self.site().action, slot),
            }),
            [owner @ .., exits, Suffix::Index(_)] if field(exits).as_deref() == Some("exits") => {
                // A definition's `exits` are ids, and so only an entity's are certain.
                Some(of(owner, "exits".into())).filter(|evidence| matches!(evidence, Evidence::Certain))
            }
            [owner @ .., last] => {
                field(last).filter(|it| it == "room" || it == "holder").map(|it| of(owner, it))
            }
        }
    }
}

/// Some code without its spaces and comments.
fn spelling<'a>(tokens: impl Iterator<Item = &'a TokenReference>) -> Vec<String> {
    let mut tokens: Vec<_> = tokens.collect();
    tokens.sort_by_key(|token| token.token().start_position().bytes());
    tokens.into_iter().map(name).collect()
}
