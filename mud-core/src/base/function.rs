//! Game code, whatever language it is written in.
//!
//! Values and rules hold functions, and a function takes the game. This file is the only place where a layer names one
//! that is built on it.

use std::any::Any;
use std::sync::Arc;

use super::action::Action;
use super::entity::Entity;
use super::fault::{Fault, Outcome};
use super::origin::Origin;
use super::value::Value;
pub(crate) use crate::game::{Act, Game};

/// What a function is called with. A script receives them in this order, leaving out those that are absent.
#[derive(Debug, Default)]
pub struct Call<'a> {
    /// The entity that the hook or method belongs to.
    pub this: Option<Entity>,
    /// The action under way.
    pub action: Option<&'a mut Action>,
    /// Anything else.
    pub args: &'a [Value],
}

/// A scripting language's side of a [`Function`].
pub trait Script: Any + Send + Sync {
    /// Runs the code.
    fn call(&self, game: &mut Game, call: Call<'_>) -> Outcome<Value>;

    /// Runs the code for a caller who needs its result, so that one which is no [`Value`] is a fault and not nil.
    fn evaluate(&self, game: &mut Game, call: Call<'_>) -> Outcome<Value> {
        self.call(game, call)
    }

    /// Where it is written.
    fn origin(&self) -> Option<Origin> {
        None
    }
}

/// A command's effect, a hook or a method.
#[derive(Clone, derive_more::Debug)]
#[debug("function")]
pub struct Function(Arc<dyn Script>);

struct Closure<F>(F);

impl<F: Fn(&mut Game, Call<'_>) -> Outcome<Value> + Send + Sync + 'static> Script for Closure<F> {
    fn call(&self, game: &mut Game, call: Call<'_>) -> Outcome<Value> {
        self.0(game, call)
    }
}

impl Function {
    /// Wraps code from a scripting language.
    pub fn script(script: impl Script) -> Self {
        Self(Arc::new(script))
    }

    /// Wraps a Rust closure that takes the call as it comes.
    pub fn new(code: impl Fn(&mut Game, Call<'_>) -> Outcome<Value> + Send + Sync + 'static) -> Self {
        Self::script(Closure(code))
    }

    /// Wraps a Rust closure that takes part in an action.
    pub fn action(code: impl Fn(&mut Act<'_>) -> Outcome + Send + Sync + 'static) -> Self {
        Self::new(move |game, call| {
            let action =
                call.action.ok_or_else(|| Fault::new("this function must be called with an action"))?;
            code(&mut Act::new(game, action, call.this)).map(|()| Value::Nil)
        })
    }

    /// Wraps a Rust closure that is an entity's method.
    pub fn method(
        code: impl Fn(&mut Game, Entity, &[Value]) -> Outcome<Value> + Send + Sync + 'static,
    ) -> Self {
        Self::new(move |game, call| {
            let this = call.this.ok_or_else(|| Fault::new("this method must be called on an entity"))?;
            code(game, this, call.args)
        })
    }

    /// The script that this wraps, if it is a `T`.
    pub fn downcast<T: Script>(&self) -> Option<&T> {
        (&*self.0 as &dyn Any).downcast_ref()
    }

    pub(crate) fn origin(&self) -> Option<Origin> {
        self.0.origin()
    }

    pub(crate) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub(crate) fn run(&self, game: &mut Game, call: Call<'_>) -> Outcome<Value> {
        self.0.call(game, call)
    }

    pub(crate) fn evaluate(&self, game: &mut Game, call: Call<'_>) -> Outcome<Value> {
        self.0.evaluate(game, call)
    }
}

/// [`Function::run`] or [`Function::evaluate`].
pub(crate) type Run = fn(&Function, &mut Game, Call<'_>) -> Outcome<Value>;

impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
