//! One bot's Lua.

use std::sync::LazyLock;

use mlua::chunk::Compiler;
use mlua::{Error, Function, Lua, LuaOptions, LuaString, StdLib, Table};
use mud_core::Value;
use mud_core::bots::{Answer, Cause, Job, Trouble};
use mud_core::text::printable;

use super::meter;
use crate::backend::{from_bytecode, on_each_step};
use crate::bridge::convert::{Allow, Unfit, from_lua_with, to_lua, to_lua_with};
use crate::load::scopes::PARSER_STACK;
use crate::sandbox::PRELUDE;
use crate::{errors, raw};

/// The name of a bot's source in Lua's messages.
const FILE: &str = "bot.lua";
/// A VM that has grown past this is not kept for the next job.
const SMALL: usize = 1 << 20;
/// How deep a bot's tables may nest. It leaves a world room to store an answer inside tables of its own.
const LEVELS: usize = 16;

/// In a coroutine, a call of these goes straight to Luau's own, past our sandbox, unless the source assigns to them.
const OUR_PCALL: &str = "if false then pcall, xpcall = nil, nil end ";

static SANDBOX: LazyLock<Vec<u8>> =
    LazyLock::new(|| Compiler::new().compile(include_str!("sandbox.lua")).expect("our own Lua compiles"));

pub struct Vm {
    lua: Lua,
    /// Runs the source afresh, and calls one of its functions.
    call: Function,
    /// What it took before the bot's code was in it.
    bare: usize,
}

impl Vm {
    pub fn new(job: &Job) -> Result<Self, Trouble> {
        if job.source.len() > job.limits.source {
            let why = format!("its source is longer than {} bytes", job.limits.source);
            return Err(Trouble::new(Cause::Size, why));
        }
        let source = printable(job.source.trim_start_matches('\u{feff}'));
        // The only bytecode that is ever loaded is what this compiler has just made.
        let compiler = Compiler::new().set_mutable_globals(["memory"]);
        let code = format!("{OUR_PCALL}{source}");
        let bytecode = stacker::grow(PARSER_STACK, || compiler.compile(&code)).map_err(|error| {
            let problem = errors::syntax(&error, FILE, &source);
            let line = problem.origin.map(|origin| origin.line);
            Trouble { line, ..Trouble::new(Cause::Error, problem.message) }
        })?;
        Self::around(&bytecode).map_err(|error| trouble(&error))
    }

    fn around(bytecode: &[u8]) -> mlua::Result<Self> {
        let libraries =
            StdLib::TABLE | StdLib::STRING | StdLib::UTF8 | StdLib::MATH | StdLib::BIT | StdLib::COROUTINE;
        let lua = Lua::new_with(libraries, LuaOptions::new())?;
        let stop = |cause| {
            lua.create_function(move |_, ()| {
                meter::stop(cause);
                Ok(())
            })
        };
        let print = lua.create_function(|_, text: LuaString| {
            meter::print(&text.as_bytes());
            Ok(())
        })?;
        let natives = (stop(Cause::Steps)?, stop(Cause::Memory)?, print);
        let caller: Function = from_bytecode(&lua, PRELUDE, &SANDBOX)?.call(natives)?;
        // From here on the library is read-only, and the globals are a table over it that each job empties.
        lua.sandbox(true)?;
        on_each_step(&lua, meter::step, meter::interrupt)?;
        raw::interrupts::watch_long_strings(&lua)?;
        let bare = lua.used_memory();
        let call = caller.call((from_bytecode(&lua, FILE, bytecode)?, lua.globals()))?;
        Ok(Self { lua, call, bare })
    }

    pub fn is_small(&self) -> bool {
        self.lua.used_memory() < SMALL
    }

    pub fn run(&self, job: &Job) -> Result<Answer, Trouble> {
        let results = self.call(job).map_err(|error| trouble(&error));
        if let Some(overrun) = meter::overrun() {
            return Err(overrun);
        }
        let (value, memory) = results?;
        let value = self.copy_out(&value, "its answer", job.limits.output)?;
        let memory = self.copy_out(&mlua::Value::Table(memory), "`memory`", job.limits.remembered)?;
        let is_empty = memory.as_table().is_some_and(mud_core::Table::is_empty);
        Ok(Answer { value, memory: if is_empty { Value::Nil } else { memory } })
    }

    fn call(&self, job: &Job) -> mlua::Result<(mlua::Value, Table)> {
        let lua = &self.lua;
        lua.set_memory_limit(self.bare.saturating_add(job.limits.memory))?;
        let (input, memory) = (to_lua_with(lua, &job.input, printable)?, to_lua(lua, &job.memory)?);
        self.call.call((job.function.as_deref(), input, memory, job.seed >> 1))
    }

    /// Copies what the bot hands back. `what` names it for its author.
    fn copy_out(&self, value: &mlua::Value, what: &str, bytes: usize) -> Result<Value, Trouble> {
        from_lua_with(&self.lua, value, Allow::PlainData { bytes, levels: LEVELS }, 0).map_err(|error| {
            let unfit = match error.downcast_ref() {
                Some(Unfit::Size) => {
                    return Trouble::new(Cause::Size, format!("{what} holds more than {bytes} bytes"));
                }
                Some(Unfit::Text) => "text that is not UTF-8".into(),
                Some(Unfit::Depth) => format!("itself, or tables more than {LEVELS} deep"),
                Some(Unfit::Key(_)) => "a key that is not text, a whole number or a boolean".into(),
                Some(Unfit::Type(name)) => format!("a {name}"),
                None => "a table that cannot be read".into(),
            };
            Trouble::new(Cause::Error, format!("{what} must be plain data, and holds {unfit}"))
        })
    }
}

fn trouble(error: &Error) -> Trouble {
    let text = match error {
        Error::RuntimeError(text) => text.clone(),
        Error::CallbackError { cause, .. } => return trouble(cause),
        other => other.to_string(),
    };
    let (message, trace) = text.rsplit_once("\nstack traceback:").unwrap_or((&text, ""));
    if matches!(error, Error::MemoryError(_)) || message.ends_with("not enough memory") {
        meter::stop(Cause::Memory);
    }
    let (origin, message) = errors::locate(message);
    let origin = origin.or_else(|| trace.lines().find_map(|frame| errors::locate(frame.trim()).0));
    // An address would differ from run to run.
    let message = match message.split_once(": 0x") {
        Some((kind @ ("table" | "function" | "thread"), _)) => format!("error was called with a {kind}"),
        _ => format!("{message:.300}"),
    };
    Trouble { line: origin.map(|origin| origin.line), ..Trouble::new(Cause::Error, message) }
}
