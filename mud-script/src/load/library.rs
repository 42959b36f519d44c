//! What `use`, `fields` and `registry` need from Rust.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use mlua::chunk::ChunkMode;
use mlua::{Function, Lua, Table};
use mud_core::text::did_you_mean;
use mud_core::{Entry, Origin, Str, Value};

use super::declare::{add, note_unquoted};
use super::{is_loading, with};
use crate::bridge::{Text, from_lua};
use crate::errors::{caller, mistake, take_missing};
use crate::source::area_of;
use crate::{MODULES, Module};

/// Each module is compiled once, however many worlds and reloads use it.
static COMPILED: Mutex<BTreeMap<&str, Vec<u8>>> = Mutex::new(BTreeMap::new());

pub fn install(lua: &Lua, native: &Table) -> mlua::Result<()> {
    native.set("module", lua.create_function(module)?)?;
    native.set(
        "module_awaiter",
        lua.create_function(|_, name: Text| find(&name).and(with(|loading| Ok(loading.file.to_string()))))?,
    )?;
    native.set(
        "expect",
        lua.create_function(|lua, (name, options, shape): (Text, mlua::Value, mlua::Value)| {
            let (value, shape) = (from_lua(lua, &options)?, from_lua(lua, &shape)?);
            // A module reads its options as they were written, so the ids in them must be whole.
            let entry = Entry { registry: "use".into(), id: name.0, area: None, value, origin: caller(lua) };
            add(|rules| rules.expect(entry, shape))
        })?,
    )?;
    native.set(
        "registry",
        lua.create_function(|lua, (word, shape): (Text, mlua::Value)| {
            let shape = from_lua(lua, &shape)?;
            add(|rules| rules.registry(&word, shape))
        })?,
    )?;
    native.set(
        "begin_entry",
        lua.create_function(|lua, ()| {
            take_missing();
            lua.create_any_userdata(with(|loading| Ok(loading.origin(lua)))?)
        })?,
    )?;
    native.set("entry", lua.create_function(entry)?)?;
    lua.globals().set(
        "fields",
        lua.create_function(|lua, shapes: Table| {
            shapes.for_each(|property: Text, shape: mlua::Value| {
                let shape = from_lua(lua, &shape)?;
                add(|rules| rules.shape(&property, shape))
            })
        })?,
    )
}

fn find(name: &str) -> mlua::Result<&'static Module> {
    MODULES.iter().find(|module| module.name == name).ok_or_else(|| {
        let names: Vec<_> = MODULES.iter().map(|module| module.name).collect();
        let hint = Some(did_you_mean(name, names.iter().copied())).filter(|hint| !hint.is_empty());
        let hint = hint.unwrap_or_else(|| format!("; there are {}", names.join(", ")));
        mistake(format!("there is no module \"{name}\"{hint}"))
    })
}

/// Adds a module's messages, and returns the name of its file and its code.
fn module(lua: &Lua, name: Text) -> mlua::Result<(String, Function)> {
    let module = find(&name)?;
    if !is_loading() {
        return Err(mistake(format!(
            "write use \"{}\" at the top of a file, outside any function",
            module.name
        )));
    }
    with(|loading| {
        for (language, toml) in module.catalogues {
            loading.rules.catalogue(language, toml);
        }
        loading.modules.push(module);
        Ok(())
    })?;
    let file = Origin::module_file(module.name);
    let mut compiled = COMPILED.lock().unwrap_or_else(PoisonError::into_inner);
    if !compiled.contains_key(module.name) {
        compiled.insert(module.name, crate::backend::compile(&file, module.code)?);
    }
    let chunk = lua.load(&compiled[module.name]).set_mode(ChunkMode::Binary).set_name(format!("={file}"));
    Ok((file.to_string(), chunk.into_function()?))
}

fn entry(
    lua: &Lua,
    (word, id, origin, value): (Text, mlua::Value, mlua::AnyUserData, mlua::Value),
) -> mlua::Result<()> {
    let Value::Text(id) = from_lua(lua, &id)? else {
        return Err(mistake(format!("`{0}` needs an id first, as in {0} \"my_id\" {{ ... }}", &*word)));
    };
    note_unquoted()?;
    let (value, origin) = (from_lua(lua, &value)?, origin.borrow::<Origin>()?.clone());
    let area = with(|loading| Ok(area_of(&loading.file).map(Str::from)))?;
    add(|rules| rules.entry(Entry { registry: word.0, id, area, value, origin }))
}
