//! Carries halts through Lua, and turns Lua's errors into faults that say where and what to do.

use std::cell::RefCell;

use mlua::{Error, Lua};
use mud_core::text::did_you_mean;
use mud_core::{Fault, Halt, Origin, Problem};

use crate::backend;
use crate::source::is_lua;

const FRAMES_SHOWN: usize = 12;

/// What Lua lacks here, and what to use.
const WITHHELD: [(&[&str], &str); 6] = [
    (&["io", "dofile", "loadfile", "package"], "scripts have no files; `require` loads the world's own"),
    (&["os"], "scripts have no operating system; `now()` gives the game's time"),
    (&["coroutine"], "a paused function could not be saved; use a timer or `ask`"),
    (
        &["load", "loadstring", "debug", "getfenv", "setfenv", "collectgarbage"],
        "it would reach outside the sandbox",
    ),
    (
        &["area", "effect", "quest", "recipe", "scene", "skill"],
        "a module declares it, so `use` that module first, in this file",
    ),
    (&["self"], "name it as the function's first parameter"),
];

thread_local! {
    /// The last global that was read and found missing. Reading one is legal, so it is only a clue.
    static MISSING: RefCell<Option<(String, Option<Origin>)>> = const { RefCell::new(None) };
}

pub fn raise(halt: impl Into<Halt>) -> Error {
    Error::external(halt.into())
}

pub fn mistake(message: impl AsRef<str>) -> Error {
    raise(Fault::new(message))
}

pub fn without_bots(what: &str) -> Error {
    mistake(format!("{what} needs players' bots; build this program with the feature `bots`"))
}

pub fn remember_missing(lua: &Lua, global: String) {
    MISSING.set(Some((global, Some(caller(lua)))));
}

/// The global that was last found missing, which is then forgotten.
pub fn take_missing() -> Option<(String, Option<Origin>)> {
    MISSING.take()
}

/// The innermost line of the world's own code that is running.
pub fn caller(lua: &Lua) -> Origin {
    known_caller(lua).unwrap_or(Origin { file: "?".into(), line: 0 })
}

pub fn known_caller(lua: &Lua) -> Option<Origin> {
    running_lines(lua).find(|origin| is_lua(&origin.file))
}

/// The innermost line of the world or of a module.
pub fn innermost(lua: &Lua) -> Option<Origin> {
    running_lines(lua).find(|origin| is_lua(&origin.file) || origin.is_module())
}

fn running_lines(lua: &Lua) -> impl Iterator<Item = Origin> {
    let frame = |debug: &mlua::debug::Debug<'_>| {
        let line = debug.current_line()? as u32;
        let source = debug.source().source.filter(|source| !source.ends_with(crate::sandbox::PRELUDE))?;
        Some(Origin { file: source.strip_prefix('=')?.into(), line })
    };
    (0..).map_while(move |level| lua.inspect_stack(level, frame)).flatten()
}

/// The halt that a Lua error stands for.
pub fn to_halt(lua: &Lua, error: &Error) -> Halt {
    let (mut cause, mut trace) = (error, "");
    while let Error::CallbackError { traceback, cause: inner } = cause {
        (cause, trace) = (inner, traceback);
    }
    let (fault, origin) = match (cause, cause.downcast_ref::<Halt>()) {
        (_, Some(Halt::Fault(fault))) => (fault.clone(), None),
        (_, Some(halt)) => return halt.clone(),
        (Error::MemoryError(_), _) => (out_of_memory(lua), None),
        (Error::RuntimeError(text), _) => {
            let (text, own_trace) = text.rsplit_once("\nstack traceback:").unwrap_or((text, trace));
            trace = own_trace;
            let (origin, message) = locate(text);
            (Fault::new(explain(lua, &format!("{message:.1000}"), origin.as_ref())), origin)
        }
        (Error::BadArgument { cause, .. }, _) => {
            return to_halt(lua, &Error::CallbackError { traceback: trace.into(), cause: cause.clone() });
        }
        (Error::FromLuaConversionError { from, to, .. }, _) => {
            (Fault::new(format!("expected {}, not {from}", to.to_lowercase())), None)
        }
        (other, _) => (Fault::new(other.to_string()), None),
    };
    let frames: Vec<_> =
        trace.lines().map(str::trim).filter(|frame| locate(frame).0.is_some()).take(FRAMES_SHOWN).collect();
    let origin = origin.or_else(|| locate(frames.first()?).0);
    fault.at(origin, &if frames.len() > 1 { frames.join("\n") } else { String::new() }).into()
}

/// An error in loading, as a problem. One that has no line yet is at the line that is running, if any.
pub fn to_problem(lua: &Lua, error: &Error) -> Problem {
    match to_halt(lua, error) {
        Halt::Fault(fault) => problem(&fault.at(known_caller(lua), "")),
        other => Problem::new(other.to_string(), None),
    }
}

pub fn problem(fault: &Fault) -> Problem {
    Problem::new(fault.message(), fault.origin().cloned())
}

pub fn out_of_memory(lua: &Lua) -> Fault {
    // What the failed script made is garbage now, and must not count against the next.
    let _ = lua.gc_collect();
    Fault::overrun("the script used more memory than it may")
}

/// Where a syntax error is, and what to say of it.
pub fn syntax(error: &Error, file: &str, text: &str) -> Problem {
    let message =
        if let Error::SyntaxError { message, .. } = error { message.clone() } else { error.to_string() };
    let (line, message) = message
        .split_once(": ")
        .and_then(|(line, rest)| Some((line.rsplit(':').next()?.parse().ok()?, rest)))
        .unwrap_or((1, &message));
    // An unfinished block is reported past the last line.
    let line = line.clamp(1, text.lines().count().max(1));
    let written = text.lines().nth(line - 1).unwrap_or_default();
    let advice =
        backend::FOREIGN_SYNTAX.iter().find(|(marks, _)| marks.iter().any(|mark| written.contains(mark)));
    let retype = "this line has a no-break space (U+00A0); retype it";
    let message = if written.contains('\u{a0}') { retype } else { message };
    let message = advice.map_or_else(|| message.into(), |(_, advice)| format!("{message} ({advice})"));
    Problem::new(message, Some(Origin { file: file.into(), line: line as u32 }))
}

/// Splits `file.lua:12: message`.
pub fn locate(text: &str) -> (Option<Origin>, &str) {
    let place = text.match_indices(':').take(8).find_map(|(colon, _)| {
        let (line, message) = text[colon + 1..].split_once(':')?;
        Some((&text[..colon], line.parse().ok()?, message.trim_start()))
    });
    match place {
        Some((file, line, message)) if is_lua(file) => (Some(Origin { file: file.into(), line }), message),
        Some((crate::sandbox::PRELUDE, _, message)) => (None, message),
        _ => (None, text),
    }
}

fn explain(lua: &Lua, message: &str, origin: Option<&Origin>) -> String {
    if message.contains("readonly table") {
        return "a global, or a table made while the world loaded, cannot change in play: the change would be lost \
                on a reload or restart; keep it in `state` or on an entity"
            .into();
    }
    if ["'stop'", "'reply'", "'default'"].iter().any(|method| message.contains(method))
        && message.contains("of userdata")
    {
        return format!("{message}; a hook on a definition is written function(self, act)");
    }
    // Its address would differ from run to run.
    if message.starts_with("table: 0x") {
        return "error was called with a table".into();
    }
    let missing = MISSING.take().filter(|(_, read_at)| read_at.as_ref() == origin && message.contains("nil"));
    let Some((global, _)) = missing else { return message.into() };
    let known = backend::named_entries(&lua.globals());
    format!("{message}: {}", no_such_global(&global, known.iter().map(|(name, _)| name.as_str())))
}

pub fn no_such_global<'a>(global: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let withheld = WITHHELD.iter().find(|(names, _)| names.contains(&global));
    let hint = withheld.map_or_else(|| did_you_mean(global, known), |(_, why)| format!(": {why}"));
    format!("there is no `{global}`{hint}")
}
