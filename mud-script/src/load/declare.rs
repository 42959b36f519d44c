//! The Lua functions that add to the rules.

use mlua::{Lua, Table};
use mud_core::internal::Scripting;
use mud_core::text::did_you_mean;
use mud_core::{Command, Definition, Event, Key, Kind, Phase, Problem, RulesBuilder, Str, Value};

use super::{is_loading, with};
use crate::bridge::convert::entries_from_lua;
use crate::bridge::{Data, Exports, Text, entity};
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

pub fn install(globals: &Exports<'_>, native: &Exports<'_>) -> mlua::Result<()> {
    native.add("declare", declare)?;
    native.add("fill_in", |lua, args| match fill_in(lua, args) {
        Err(error) if is_loading() && spend(0).is_ok() => report(errors::to_problem(lua, &error)),
        other => other,
    })?;
    native.add("loading", |_, ()| Ok(is_loading()))?;
    native.add("find_file", find_file)?;
    native.add("enter_file", |_, Text(file)| {
        with(|loading| std::mem::replace(&mut loading.file, file).to_string())
    })?;

    for phase in [Phase::Before, Phase::Instead, Phase::After] {
        globals.add(phase.word(), move |lua, (Text(action), Data(hook))| {
            let hook = function(hook)?;
            add(|rules| rules.hook_function(phase, &action, hook, caller(lua)))
        })?;
    }
    globals.add("on", on)?;
    globals.add("migration", |lua, (number, Data(migration)): (mlua::Value, Data)| {
        let number = number.as_u32().filter(|&number| number > 0);
        let number = number.ok_or_else(|| mistake("migrations are numbered from 1"))?;
        let migration = function(migration)?;
        add(|rules| rules.migration(number, migration, caller(lua)))
    })?;
    globals
        .add("language", |lua, Text(language)| add(|rules| rules.language(&language, Some(caller(lua)))))?;
    globals.add("styles", |lua, styles: Table| {
        styles.for_each(|Text(name), Text(look)| add(|rules| rules.style(&name, &look, Some(caller(lua)))))
    })?;
    globals.add("help", |lua, topics: Table| {
        topics.for_each(|Text(names), Text(text)| add(|rules| rules.help(&names, &text, caller(lua))))
    })?;
    globals.add("messages", |lua, messages: Table| {
        messages.for_each(|Text(key), Text(text)| add(|rules| rules.message_at(&key, &text, caller(lua))))
    })
}

fn on(_: &Lua, (Text(name), Data(handler)): (Text, Data)) -> mlua::Result<()> {
    let event: Event = name.parse().map_err(|_| {
        let hint = did_you_mean(&name, Event::NAMES.iter().copied());
        mistake(format!("`on` takes {}, not \"{name}\"{hint}", Event::NAMES.join(", ")))
    })?;
    let handler = function(handler)?;
    add(|rules| rules.on(event, handler))
}

fn report(problem: Problem) -> mlua::Result<()> {
    with(|loading| loading.problems.push(problem))
}

/// Lua drops a nil field without a word, so `at = hall` would load as no `at` at all.
pub(crate) fn report_unquoted() -> mlua::Result<()> {
    let Some((global, origin)) = take_missing() else { return Ok(()) };
    let why = format!("`{global}` is not defined; if it is an id or text, write \"{global}\" in quotes");
    report(Problem::new(why, origin))
}

pub(crate) fn add(rule: impl FnOnce(&mut RulesBuilder) -> &mut RulesBuilder) -> mlua::Result<()> {
    with(|loading| _ = rule(&mut loading.rules))
}

pub(crate) fn function(value: Value) -> mlua::Result<mud_core::script::Function> {
    spend(20).map_err(raise)?;
    match value {
        Value::Function(function) => Ok(function),
        other => Err(mistake(format!("expected a function, not {other}"))),
    }
}

/// The id that must follow a word such as `room`.
pub(super) fn id_after(word: &str, id: Value) -> mlua::Result<Str> {
    let Value::Text(id) = id else {
        return Err(mistake(format!("`{word}` needs an id first, as in {word} \"my_id\" {{ ... }}")));
    };
    Ok(id)
}

fn declare(lua: &Lua, (word, Data(id)): (Text, Data)) -> mlua::Result<usize> {
    spend(20).map_err(raise)?;
    let id = id_after(&word, id)?;
    take_missing();
    with(|loading| {
        let (origin, area) = (loading.origin(lua), loading.area());
        let kind = Kind::DECLARED.into_iter().find(|kind| kind.word() == &*word);
        loading.declarations.push(match &*word {
            "command" if origin.is_module() => {
                Declaration::Command(Command::declared(&id, origin).standard().into())
            }
            "command" => Declaration::Command(Command::declared(&id, origin).area(area).into()),
            _ => Declaration::Definition(Definition::new(kind, &id, origin).area(area)),
        });
        loading.declarations.len() - 1
    })
}

fn fill_in(lua: &Lua, (index, table): (usize, mlua::Value)) -> mlua::Result<()> {
    let table =
        table.as_table().ok_or_else(|| mistake("an id must be followed by a table of fields in braces"))?;
    report_unquoted()?;
    let entries = entries_from_lua(lua, table)?;
    let (mut listed, mut fields) = (Vec::new(), Vec::with_capacity(entries.len()));
    for (key, value) in entries {
        match key {
            Key::Text(name) => fields.push((name, value)),
            _ => listed.push(value),
        }
    }
    let is_grid = with(|loading| match &loading.declarations[index] {
        Declaration::Definition(definition) => definition.kind() == Some(Kind::Grid),
        _ => false,
    })?;
    let tile = if is_grid { table.raw_get("map")? } else { mlua::Value::Nil };
    let map = tile.as_function().map(|tile| super::maps::draw(lua, tile, &fields)).transpose()?;
    with(|loading| {
        let declaration = &mut loading.declarations[index];
        *declaration = match std::mem::replace(declaration, Declaration::Taken) {
            Declaration::Command(command) => {
                Declaration::Command(fill_in_command(*command, listed, fields)?.into())
            }
            Declaration::Definition(definition) => {
                if let Some(stray) = listed.first() {
                    let why = format!("{stray} is not the value of any field; write name = ... before it");
                    return Err(mistake(why));
                }
                if let Some((name, _)) = fields.iter().find(|(name, value)| entity::is_taken(name, value)) {
                    let why =
                        format!("every entity already has `{name}`; choose another name for this field");
                    return Err(mistake(why));
                }
                Declaration::Definition(map.into_iter().fold(definition.fields(fields), Definition::map))
            }
            Declaration::Taken => Declaration::Taken,
        };
        Ok(())
    })?
}

fn fill_in_command(
    mut command: Command,
    patterns: Vec<Value>,
    fields: Vec<(Str, Value)>,
) -> mlua::Result<Command> {
    for pattern in patterns {
        let why = || {
            format!("a pattern is text, not {pattern}; the command's code goes in perform = function(act)")
        };
        command = command.pattern(pattern.as_str().ok_or_else(|| mistake(why()))?);
    }
    let known = [
        ("help", "text"),
        ("perform", "a function"),
        ("hooks", "true or false"),
        ("hidden", "true or false"),
        ("consent", "true or false"),
        ("allow", ""),
        ("at", "an id or a list of ids"),
        ("candidates", "a table of functions, by the names of slots"),
        ("offers", "a function"),
        ("group", "text"),
        ("menu", "true or false"),
    ];
    fields.into_iter().try_fold(command, |command, (name, value)| match (name.as_str(), value) {
        ("help", Value::Text(help)) => Ok(command.help(&help)),
        ("perform", Value::Function(effect)) => Ok(command.function(effect)),
        ("hooks", Value::Bool(hooks)) => Ok(command.hooks(hooks)),
        ("hidden", Value::Bool(hidden)) => Ok(command.hidden(hidden)),
        ("consent", Value::Bool(consent)) => Ok(command.consent(consent)),
        ("at", Value::Text(id)) => Ok(command.at(&id)),
        ("at", Value::Table(ids)) if ids.values().all(|id| id.as_str().is_some()) => {
            Ok(ids.values().filter_map(Value::as_str).fold(command, Command::at))
        }
        ("group", Value::Text(group)) => Ok(command.group(&group)),
        ("menu", Value::Bool(in_menus)) => Ok(command.in_menus(in_menus)),
        ("offers", Value::Function(list)) => Ok(command.offers_function(list)),
        ("candidates", Value::Table(lists))
            if lists
                .iter()
                .all(|(slot, list)| slot.as_str().is_some() && matches!(list, Value::Function(_))) =>
        {
            lists.iter().try_fold(command, |command, (slot, list)| {
                Ok(command.candidates_function(slot.as_str().unwrap_or_default(), function(list.clone())?))
            })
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
        let why = format!("\"{name}\" is outside the world; `require` loads only the world's own files");
        return Err(mistake(why));
    }
    let (from, name) = (caller(lua).file, name.replace('.', "/"));
    let folders = [from.rsplit_once('/').map(|(folder, _)| folder), area_of(&from)].into_iter().flatten();
    for path in folders.map(|folder| format!("{folder}/{name}.lua")).chain([format!("{name}.lua")]) {
        if files.contains_key(&*path)? {
            return Ok(path);
        }
    }
    let known = crate::backend::named_entries(&files);
    let hint = did_you_mean(&name, known.iter().map(|(path, _)| path.trim_end_matches(".lua")));
    Err(mistake(format!(
        "the world has no file {name}.lua; only a world that is a folder can have several{hint}"
    )))
}
