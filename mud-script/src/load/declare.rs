//! The Lua functions that add to the rules.

use mlua::{Lua, Table};
use mud_core::text::did_you_mean;
use mud_core::{
    Command, Definition, Event, Key, Kind, MAX_NESTING, Phase, Problem, RulesBuilder, Str, Value,
};

use super::{is_loading, with};
use crate::bridge::{Text, from_lua, plain_copy};
use crate::errors::{self, caller, mistake, raise, take_missing};
use crate::sandbox::spend;
use crate::source::area_of;

/// `room "id"` makes one, and the table that follows fills it in.
pub enum Declaration {
    Definition(Definition),
    Command(Box<Command>),
    /// Only while it is being filled in.
    Taken,
}

impl Declaration {
    pub fn add_to(self, rules: &mut RulesBuilder) {
        match self {
            Self::Definition(definition) => rules.define(definition),
            Self::Command(command) => rules.command(*command),
            Self::Taken => rules,
        };
    }
}

pub fn install(lua: &Lua, native: &Table) -> mlua::Result<()> {
    native.set("declare", lua.create_function(declare)?)?;
    native.set(
        "describe",
        lua.create_function(|lua, args| match describe(lua, args) {
            Err(error) if is_loading() && spend(0).is_ok() => note(errors::describe(lua, &error)),
            other => other,
        })?,
    )?;
    native.set("loading", lua.create_function(|_, ()| Ok(is_loading()))?)?;
    native.set("find_file", lua.create_function(find_file)?)?;
    native.set(
        "enter_file",
        lua.create_function(|_, file: Text| {
            with(|loading| Ok(std::mem::replace(&mut loading.file, file.0).to_string()))
        })?,
    )?;

    let globals = lua.globals();
    for phase in [Phase::Before, Phase::Instead, Phase::After] {
        globals.set(
            phase.word(),
            lua.create_function(move |lua, (action, hook): (Text, mlua::Value)| {
                let hook = function(lua, hook)?;
                add(|rules| rules.hook_function(phase, &action, hook, caller(lua)))
            })?,
        )?;
    }
    globals.set(
        "on",
        lua.create_function(|lua, (name, handler): (Text, mlua::Value)| {
            let (_, event) = Event::ALL.into_iter().find(|(known, _)| *known == &*name).ok_or_else(|| {
                let names = Event::ALL.map(|(name, _)| name);
                mistake(format!(
                    "`on` takes {}, not \"{}\"{}",
                    names.join(", "),
                    &*name,
                    did_you_mean(&name, names)
                ))
            })?;
            let handler = function(lua, handler)?;
            add(|rules| rules.on(event, handler))
        })?,
    )?;
    globals.set(
        "migration",
        lua.create_function(|lua, (number, migration): (mlua::Value, mlua::Value)| {
            let number = number
                .as_u32()
                .filter(|&number| number > 0)
                .ok_or_else(|| mistake("migrations are numbered from 1"))?;
            let migration = function(lua, migration)?;
            add(|rules| rules.migration(number, migration, caller(lua)))
        })?,
    )?;
    globals.set(
        "language",
        lua.create_function(|lua, language: Text| add(|rules| rules.language(&language, Some(caller(lua)))))?,
    )?;
    globals.set(
        "styles",
        lua.create_function(|lua, styles: Table| {
            styles
                .for_each(|name: Text, look: Text| add(|rules| rules.style(&name, &look, Some(caller(lua)))))
        })?,
    )?;
    globals.set(
        "help",
        lua.create_function(|lua, topics: Table| {
            topics.for_each(|names: Text, text: Text| add(|rules| rules.help(&names, &text, caller(lua))))
        })?,
    )?;
    globals.set(
        "messages",
        lua.create_function(|lua, messages: Table| {
            messages.for_each(|key: Text, text: Text| add(|rules| rules.message_at(&key, &text, caller(lua))))
        })?,
    )
}

fn note(problem: Problem) -> mlua::Result<()> {
    with(|loading| {
        loading.problems.push(problem);
        Ok(())
    })
}

/// Lua drops a nil field without a word, so `at = hall` would load as no `at` at all.
pub(crate) fn note_unquoted() -> mlua::Result<()> {
    let Some((global, origin)) = take_missing() else { return Ok(()) };
    let why = format!("`{global}` is not defined; if it is an id or text, write \"{global}\" in quotes");
    note(Problem::new(why, origin))
}

pub(crate) fn add(rule: impl FnOnce(&mut RulesBuilder) -> &mut RulesBuilder) -> mlua::Result<()> {
    with(|loading| {
        rule(&mut loading.rules);
        Ok(())
    })
}

fn function(lua: &Lua, value: mlua::Value) -> mlua::Result<mud_core::script::Function> {
    spend(20).map_err(raise)?;
    match from_lua(lua, &value)? {
        Value::Function(function) => Ok(function),
        other => Err(mistake(format!("expected a function, not {other}"))),
    }
}

fn declare(lua: &Lua, (word, id): (Text, mlua::Value)) -> mlua::Result<usize> {
    spend(20).map_err(raise)?;
    let Value::Text(id) = from_lua(lua, &id)? else {
        return Err(mistake(format!("`{0}` needs an id first, as in {0} \"my_id\" {{ ... }}", &*word)));
    };
    take_missing();
    with(|loading| {
        let origin = loading.origin(lua);
        let kind = Kind::DECLARED.into_iter().find(|kind| kind.word() == &*word);
        loading.declarations.push(match &*word {
            "command" if origin.is_module() => {
                Declaration::Command(Command::declared(&id, origin).standard().into())
            }
            "command" => Declaration::Command(
                Command::declared(&id, origin).area(area_of(&loading.file).map(Str::from)).into(),
            ),
            _ => Declaration::Definition(
                Definition::new(kind, &id, origin).area(area_of(&loading.file).map(Str::from)),
            ),
        });
        Ok(loading.declarations.len() - 1)
    })
}

fn describe(lua: &Lua, (index, table): (usize, mlua::Value)) -> mlua::Result<()> {
    let table =
        table.as_table().ok_or_else(|| mistake("an id must be followed by a table of fields in braces"))?;
    note_unquoted()?;
    let copy = plain_copy(lua, table, MAX_NESTING + 1)?;
    let (mut listed, mut fields) =
        (Vec::new(), Vec::with_capacity(copy.iter().flat_map(|copy| copy.iter()).count()));
    let mut add = |key, value| match key {
        Key::Text(name) => fields.push((name, value)),
        key => listed.push((key, value)),
    };
    match copy {
        Some(copy) => copy.iter().for_each(|(key, value)| add(key.clone(), value.clone())),
        None => table.for_each(|key: mlua::Value, value: mlua::Value| {
            add(Key::try_from(from_lua(lua, &key)?).map_err(raise)?, from_lua(lua, &value)?);
            Ok(())
        })?,
    }
    let is_grid = with(|loading| {
        Ok(
            matches!(&loading.declarations[index], Declaration::Definition(own) if own.kind() == Some(Kind::Grid)),
        )
    })?;
    let tile = if is_grid { table.raw_get("map")? } else { mlua::Value::Nil };
    let map = tile.as_function().map(|tile| super::maps::draw(lua, tile, &fields)).transpose()?;
    listed.sort_by(|(a, _), (b, _)| a.cmp(b));
    with(|loading| {
        let declaration = &mut loading.declarations[index];
        *declaration = match std::mem::replace(declaration, Declaration::Taken) {
            Declaration::Command(command) => {
                Declaration::Command(describe_command(*command, listed, fields)?.into())
            }
            Declaration::Definition(definition) => {
                if let Some((_, stray)) = listed.first() {
                    return Err(mistake(format!(
                        "{stray} is not the value of any field; write name = ... before it"
                    )));
                }
                if let Some((name, _)) = fields
                    .iter()
                    .find(|(name, value)| crate::bridge::is_built_in(name, value) && name != "exits")
                {
                    return Err(mistake(format!(
                        "every entity already has `{name}`; choose another name for this field"
                    )));
                }
                Declaration::Definition(map.into_iter().fold(definition.fields(fields), Definition::map))
            }
            Declaration::Taken => Declaration::Taken,
        };
        Ok(())
    })
}

fn describe_command(
    mut command: Command,
    patterns: Vec<(Key, Value)>,
    fields: Vec<(Str, Value)>,
) -> mlua::Result<Command> {
    for (_, pattern) in patterns {
        let why = || {
            mistake(format!(
                "a pattern is text, not {pattern}; the command's code goes in perform = function(act)"
            ))
        };
        command = command.pattern(pattern.as_str().ok_or_else(why)?);
    }
    let known = [
        ("help", "text"),
        ("perform", "a function"),
        ("hooks", "true or false"),
        ("allow", ""),
        ("at", "an id or a list of ids"),
    ];
    fields.into_iter().try_fold(command, |command, (name, value)| match (name.as_str(), value) {
        ("help", Value::Text(help)) => Ok(command.help(&help)),
        ("perform", Value::Function(effect)) => Ok(command.function(effect)),
        ("hooks", Value::Bool(hooks)) => Ok(command.hooks(hooks)),
        ("at", Value::Text(id)) => Ok(command.at(&id)),
        ("at", Value::Table(ids)) if ids.values().all(|id| id.as_str().is_some()) => {
            Ok(ids.values().filter_map(Value::as_str).fold(command, Command::at))
        }
        ("allow", value) => Ok(command.allow((&value).try_into().map_err(|why: String| mistake(why))?)),
        (name, value) => Err(mistake(match known.iter().find(|(known, _)| *known == name) {
            Some((_, wanted)) => format!("a command's `{name}` must be {wanted}, not {value}"),
            None => format!("a command has no `{name}`{}", did_you_mean(name, known.map(|(name, _)| name))),
        })),
    })
}

/// The file that `require(name)` means: beside the caller, at the top of its area, or at the top of the world.
fn find_file(lua: &Lua, (name, files): (Text, Table)) -> mlua::Result<String> {
    let name = name.trim_start_matches("./").trim_end_matches(".lua");
    if name.contains("..") || name.starts_with(['/', '\\', '~']) || name.contains(':') {
        return Err(mistake(format!(
            "\"{name}\" is outside the world; `require` loads only the world's own files"
        )));
    }
    let (from, name) = (caller(lua).file, name.replace('.', "/"));
    let folders = [from.rsplit_once('/').map(|(folder, _)| folder), area_of(&from)].into_iter().flatten();
    for path in folders.map(|folder| format!("{folder}/{name}.lua")).chain([format!("{name}.lua")]) {
        if files.contains_key(&*path)? {
            return Ok(path);
        }
    }
    let known: Vec<String> = crate::backend::contents(&files)
        .pairs::<String, mlua::Value>()
        .flatten()
        .map(|(path, _)| path)
        .collect();
    let hint = did_you_mean(&name, known.iter().map(|path| path.trim_end_matches(".lua")));
    Err(mistake(format!(
        "the world has no file {name}.lua; only a world that is a folder can have several{hint}"
    )))
}
