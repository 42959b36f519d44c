//! What `use`, `fields` and `registry` need from Rust.

use std::collections::BTreeMap;

use mlua::{Function, Lua, Table};
use mud_core::Origin;
use mud_core::internal::{Entry, Scripting};
use mud_core::text::did_you_mean;
use parking_lot::Mutex;

use super::declare::{add, id_after, report_unquoted};
use super::{is_loading, with};
use crate::backend;
use crate::bridge::{Data, Exports, Text, from_lua};
use crate::errors::{caller, mistake, take_missing, without_bots};
use crate::modules::{MODULES, Module};

/// Each module is compiled once, however many worlds and reloads use it.
static COMPILED: Mutex<BTreeMap<&str, Vec<u8>>> = Mutex::new(BTreeMap::new());

pub fn install(globals: &Exports<'_>, native: &Exports<'_>) -> mlua::Result<()> {
    native.add("module", module)?;
    native
        .add("module_awaiter", |_, Text(name)| find(&name).and(with(|loading| loading.file.to_string())))?;
    native.add("expect", |lua, (Text(id), Data(value), Data(shape))| {
        // A module reads its options as they were written, so the ids in them must be whole.
        let entry = Entry { registry: "use".into(), id, area: None, value, origin: caller(lua) };
        add(|rules| rules.expect(entry, shape))
    })?;
    native.add("registry", |_, (Text(word), Data(shape))| add(|rules| rules.registry(&word, shape)))?;
    native.add("begin_entry", |lua, ()| {
        take_missing();
        lua.create_any_userdata(with(|loading| loading.origin(lua))?)
    })?;
    native.add("entry", entry)?;
    globals.add("fields", |_, shapes: Table| {
        shapes.for_each(|Text(property), Data(shape)| add(|rules| rules.shape(&property, shape)))
    })
}

fn find(name: &str) -> mlua::Result<&'static Module> {
    MODULES.iter().find(|module| module.name == name).ok_or_else(|| {
        if ["bots", "matchmaking", "snake"].contains(&name) {
            return without_bots(&format!("the module \"{name}\""));
        }
        let names: Vec<_> = MODULES.iter().map(|module| module.name).collect();
        let hint = Some(did_you_mean(name, names.iter().copied())).filter(|hint| !hint.is_empty());
        let hint = hint.unwrap_or_else(|| format!("; there are {}", names.join(", ")));
        mistake(format!("there is no module \"{name}\"{hint}"))
    })
}

/// Adds a module's messages, and returns the name of its file and its code.
fn module(lua: &Lua, Text(name): Text) -> mlua::Result<(String, Function)> {
    let module = find(&name)?;
    if !is_loading() {
        return Err(mistake(format!("write use \"{name}\" at the top of a file, outside any function")));
    }
    with(|loading| {
        for (language, toml) in module.catalogues {
            loading.rules.catalogue(language, toml);
        }
        loading.modules.push(module);
    })?;
    let file = Origin::module_file(module.name);
    let mut compiled = COMPILED.lock();
    if !compiled.contains_key(module.name) {
        compiled.insert(module.name, backend::compile(&file, module.code)?);
    }
    Ok((file.to_string(), backend::from_bytecode(lua, &file, &compiled[module.name])?))
}

fn entry(
    lua: &Lua,
    (Text(registry), Data(id), origin, value): (Text, Data, mlua::AnyUserData, mlua::Value),
) -> mlua::Result<()> {
    let id = id_after(&registry, id)?;
    report_unquoted()?;
    let (value, origin) = (from_lua(lua, &value)?, origin.borrow::<Origin>()?.clone());
    let area = with(|loading| loading.area())?;
    add(|rules| rules.entry(Entry { registry, id, area, value, origin }))
}
