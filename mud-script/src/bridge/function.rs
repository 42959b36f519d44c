//! Functions, from either side to the other.

use mlua::{Lua, MultiValue, RegistryKey};
use mud_core::script::{Call, Function, Script};
use mud_core::{Fault, Game, Halt, Origin, Outcome, Value};

use super::lock::Lock;
use super::{Context, Data, Handle, Rest, context, from_lua, proxies, shared, to_lua, with_game};
use crate::errors::{mistake, raise, to_halt};
use crate::load;
use crate::source::is_lua;

struct LuaFunction {
    /// The VM lives as long as any of its functions are in some rules.
    lua: Lua,
    /// Not an `mlua::Function`, of which there can only be about a million.
    key: RegistryKey,
    lock: Lock,
}

impl LuaFunction {
    #[inline]
    fn run(&self, game: &mut Game, call: Call<'_>, needs_result: bool) -> Outcome<Value> {
        let (lua, Call { this, action, args }) = (&self.lua, call);
        let _held = self.lock.take();
        let _proxies = proxies::Scope::open(game);
        let is_hook = action.is_some();
        let result = context::lend(Context { game, action, this }, || {
            crate::backend::begin_call(lua)?;
            let function: mlua::Function = lua.registry_value(&self.key)?;
            let act = is_hook.then(|| shared(lua).act.clone());
            match (this, act) {
                // Only a predicate's result means anything.
                (Some(this), Some(act)) => function.call((Handle(this), act)).map(Value::Bool),
                (None, Some(act)) => function.call(act).map(Value::Bool),
                (this, None) => {
                    let mut all = MultiValue::with_capacity(args.len() + 1);
                    for arg in this.map(Value::from).iter().chain(args) {
                        all.push_back(to_lua(lua, arg)?);
                    }
                    from_lua(lua, &function.call(all)?)
                        .or_else(|error| self.unconverted(&error, needs_result))
                }
            }
        });
        result.map_err(|error| to_halt(lua, &error))
    }

    /// A hook or a timer may well end in a call that returns a function, and nobody wants that.
    #[cold]
    fn unconverted(&self, error: &mlua::Error, needs_result: bool) -> mlua::Result<Value> {
        match to_halt(&self.lua, error) {
            _ if !needs_result => Ok(Value::Nil),
            Halt::Fault(why) if !why.is_overrun() => {
                let fault = Fault::new(format!("this function must return plain data: {}", why.message()));
                Err(raise(fault.at(self.origin(), "")))
            }
            halt => Err(raise(halt)),
        }
    }
}

impl Script for LuaFunction {
    fn call(&self, game: &mut Game, call: Call<'_>) -> Outcome<Value> {
        self.run(game, call, false)
    }

    fn evaluate(&self, game: &mut Game, call: Call<'_>) -> Outcome<Value> {
        self.run(game, call, true)
    }

    fn origin(&self) -> Option<Origin> {
        let info = self.lua.registry_value::<mlua::Function>(&self.key).ok()?.info();
        let file = info.source.as_deref()?.strip_prefix('=')?;
        Some(Origin { file: file.into(), line: info.line_defined? as u32 })
            .filter(|origin| is_lua(file) || origin.is_module())
    }
}

/// Keeps a function for the rules.
pub fn wrap(lua: &Lua, function: &mlua::Function) -> mlua::Result<Function> {
    if !load::is_loading() {
        let advice = "make it a method of the definition and store its name";
        return Err(mistake(format!("a function cannot be stored, because it could not be saved; {advice}")));
    }
    load::with(|loading| loading.functions.raw_push(function))??;
    let (key, lock) = (lua.create_registry_value(function)?, shared(lua).lock.clone());
    Ok(Function::script(LuaFunction { lua: lua.clone(), key, lock }))
}

/// Where a function is kept, if it is this VM's.
#[inline]
pub fn key_of<'a>(lua: &Lua, function: &'a Function) -> Option<&'a RegistryKey> {
    Some(&function.downcast::<LuaFunction>()?.key).filter(|key| lua.owns_registry_value(key))
}

pub fn unwrap(lua: &Lua, function: &Function) -> mlua::Result<mlua::Function> {
    if let Some(key) = key_of(lua, function) {
        return lua.registry_value(key);
    }
    let function = function.clone();
    lua.create_function(move |_, (Handle(this), Rest(args))| {
        context::with(|Context { game, action, .. }| {
            game.invoke(&function, Call { this: Some(this), action, args: &args }).map(Data).map_err(raise)
        })
    })
}

/// Makes a host's function a global.
pub fn add_global(lua: &Lua, name: &str, function: Function) -> mlua::Result<()> {
    let global = lua.create_function(move |_, Rest(args)| {
        with_game(|game| game.invoke(&function, Call { args: &args, ..Call::default() }).map(Data))
    })?;
    lua.globals().raw_set(name, global)
}
