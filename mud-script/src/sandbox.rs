//! A Lua with no way out, no clock, and nothing that can change once the world has loaded.

use std::sync::LazyLock;

use mlua::{Function, Lua, LuaOptions, MultiValue, StdLib, Table, Value};
use mud_core::{Fault, Halt, Limits};
use rand::RngExt;

use crate::bridge::{self, Exports, context};
use crate::errors::{self, mistake, raise};
use crate::{backend, load, raw};

/// The name of our own Lua code in Lua's messages.
pub const PRELUDE: &str = "[mud]";
const LOADING_MEMORY: usize = 2 << 30;

static COMPILED: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| {
    [backend::SETUP, include_str!("prelude.lua")]
        .map(|code| backend::compile(PRELUDE, code).expect("our own Lua compiles"))
});

pub struct Sandbox {
    pub lua: Lua,
    /// Runs one of the world's files, given them all compiled.
    pub run: Function,
    freeze: Function,
}

impl Sandbox {
    pub fn new() -> mlua::Result<Self> {
        let libraries = StdLib::TABLE | StdLib::STRING | StdLib::UTF8 | StdLib::MATH | backend::LIBRARY;
        let lua = Lua::new_with(libraries, LuaOptions::new())?;
        lua.set_memory_limit(LOADING_MEMORY)?;
        let (globals, native) = (Exports { lua: &lua, table: lua.globals() }, Exports::new(&lua)?);
        bridge::install(&globals, &native)?;
        load::declare::install(&globals, &native)?;
        load::library::install(&globals, &native)?;
        install(&globals, &native)?;
        backend::install(&native)?;
        let [setup, prelude] = COMPILED.each_ref().map(|code| backend::from_bytecode(&lua, PRELUDE, code));
        let (run, freeze) = prelude?.call((&native.table, setup?.call::<Function>(&native.table)?))?;
        backend::count_steps(&lua)?;
        Ok(Self { lua, run, freeze })
    }

    /// Ends loading. `functions` are those that the rules hold.
    pub fn freeze(&self, functions: Table, limits: Limits) -> mlua::Result<()> {
        self.freeze.call::<()>(functions)?;
        self.lua.gc_collect()?;
        // The collector lets garbage pile up to about twice what is live.
        let allowed = usize::try_from(limits.memory).unwrap_or(usize::MAX);
        self.lua.set_memory_limit((self.lua.used_memory() * 3).saturating_add(allowed)).map(drop)
    }
}

/// Charges the running command or, before there is one, the loading.
#[inline]
pub fn spend(steps: u64) -> Result<(), Fault> {
    context::try_with(|context| context.game.spend(steps)).unwrap_or_else(|| load::spend(steps))
}

/// What the prelude needs from Rust to close Lua's gaps.
fn install(globals: &Exports<'_>, native: &Exports<'_>) -> mlua::Result<()> {
    native.add("spend", |_, steps: f64| spend(steps as u64).map_err(raise))?;
    native.add("upvalues", raw::upvalues)?;
    native.add("missing", |lua, (_, name): (Value, Value)| {
        let name = name.as_string().map(|name| name.to_string_lossy());
        errors::remember_missing(lua, name.unwrap_or_default());
        Ok(Value::Nil)
    })?;
    native.add("seal", |lua, table: Table| backend::seal(lua, &table))?;
    let pcall: Function = globals.table.get("pcall")?;
    globals.add("pcall", move |lua, args| protected_call(lua, &pcall, args))?;
    Exports { lua: globals.lua, table: globals.table.get("math")? }.add("random", |_, bounds| random(bounds))
}

/// `pcall` is a savepoint, and lets refusals, stops and overruns through.
fn protected_call(lua: &Lua, pcall: &Function, args: MultiValue) -> mlua::Result<MultiValue> {
    let mut results = MultiValue::new();
    let call = || {
        results = pcall.call(args).map_err(|error| errors::to_halt(lua, &error))?;
        match (results.front(), results.get(1)) {
            (Some(Value::Boolean(true)), _) => Ok(()),
            (_, Some(Value::Error(error))) => Err(errors::to_halt(lua, error)),
            (_, Some(Value::String(text))) if *text == "not enough memory" => {
                Err(errors::out_of_memory(lua).into())
            }
            _ => Err(Fault::new("").into()),
        }
    };
    match context::in_savepoint(call) {
        Ok(()) => {}
        Err(Halt::Fault(fault)) if !fault.is_overrun() => {
            if let Some(error @ Value::Error(_)) = results.get_mut(1) {
                *error = Value::String(lua.create_string(fault.to_string())?);
            }
        }
        Err(halt) => return Err(raise(halt)),
    }
    Ok(results)
}

fn random(bounds: (Option<f64>, Option<f64>)) -> mlua::Result<Value> {
    let range = match bounds {
        (None, _) => None,
        (Some(high), None) => Some(1..=high as i64),
        (Some(low), Some(high)) => Some(low as i64..=high as i64),
    };
    if range.as_ref().is_some_and(|range| range.is_empty()) {
        return Err(mistake("math.random was given an empty range"));
    }
    let roll = |rng: &mut dyn rand::Rng| match range.clone() {
        Some(range) => Value::Integer(rng.random_range(range)),
        None => Value::Number(rng.random()),
    };
    context::try_with(|context| roll(context.game.rng()))
        .map_or_else(|| load::with(|loading| roll(&mut loading.rng)), Ok)
}
