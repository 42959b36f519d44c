//! Tables stored in the world, as Lua sees them.
//!
//! A proxy is an empty Lua table whose reads and writes go to the world. It follows the table and not its position:
//! one that is moved within a list, removed from it, or stored somewhere else is still the same table to the script.
//! A plain table turns into a proxy when it is stored, so `local job = {}; e.job = job; job.done = true` works.

mod places;

use mlua::{Lua, Table};
use mud_core::{Entity, Fault, Game, Key, Value};

pub use places::{Place, Scope, has_proxy};
use places::{Proxies, ProxyId};

use super::convert::{Allow, from_lua_with};
use super::{Context, Exports, context, from_lua, function, shared, to_lua, with_game};
use crate::backend::fast::{self, Borrowed, Reply};
use crate::errors::{mistake, raise};

pub fn metatable(native: &Exports<'_>) -> mlua::Result<Table> {
    let lua = native.lua;
    let next = lua.create_function(next)?;
    native.table.set("next", &next)?;
    let meta = lua.create_table()?;
    meta.set("__metatable", "stored")?;
    meta.set("__iter", lua.create_function(move |_, table: Table| Ok((next.clone(), table)))?)?;
    let length = lua.create_function(|lua, table: Table| Ok(length_of(&value_of(lua, &table)?)))?;
    meta.set("__len", fast::function(lua, length, None, fast_length)?)?;
    let index = lua.create_function(|lua, (table, key): (Table, mlua::Value)| {
        let proxy = proxy_of(lua, &table)?;
        let key = from_lua(lua, &key).ok().and_then(|key| Key::try_from(key).ok());
        let Some(place) = key.map(|key| Place::Entry(proxy, key)) else { return Ok(mlua::Value::Nil) };
        let value = with(|proxies, game| proxies.read(game, &place))?;
        show(lua, value, || place)
    })?;
    let new_index = lua.create_function(|lua, (table, key, value): (Table, mlua::Value, mlua::Value)| {
        let key = Key::try_from(from_lua(lua, &key)?).map_err(raise)?;
        write(lua, Place::Entry(proxy_of(lua, &table)?, key), &value)
    })?;
    meta.set("__index", fast::function(lua, index, None, fast_get)?)?;
    meta.set("__newindex", fast::function(lua, new_index, None, fast_set)?)?;
    Ok(meta)
}

fn length_of(entries: &Value) -> i64 {
    entries.as_table().map_or(0, mud_core::Table::len) as i64
}

fn fast_length(_: &Lua, [table]: [Borrowed<'_>; 1]) -> Option<Reply> {
    let entries = try_with(table, |proxies, game, proxy| proxies.entries(game, proxy).ok())?;
    Some(Reply::Data(length_of(&entries).into()))
}

fn fast_get(lua: &Lua, [table, key]: [Borrowed<'_>; 2]) -> Option<Reply> {
    let (value, place) = try_with(table, |proxies, game, proxy| {
        let place = Place::Entry(proxy, key.to_value()?.try_into().ok()?);
        Some((proxies.read(game, &place).ok()?, place))
    })?;
    reply(lua, value, || place)
}

/// For a write that neither brings a table nor cuts a proxy loose.
fn fast_set(_: &Lua, [table, key, value]: [Borrowed<'_>; 3]) -> Option<Reply> {
    try_with(table, |proxies, game, proxy| {
        let (place, value) = (Place::Entry(proxy, key.to_value()?.try_into().ok()?), value.to_value()?);
        let is_free = !proxies.by_place.contains_key(&place);
        (is_free && store(proxies, game, &place, &value).is_ok()).then_some(Reply::NOTHING)
    })
}

#[inline(always)]
fn try_with<T>(
    table: Borrowed<'_>,
    body: impl FnOnce(&mut Proxies, &mut Game, ProxyId) -> Option<T>,
) -> Option<T> {
    let Borrowed::Table(address) = table else { return None };
    context::try_with(|Context { game, .. }| {
        places::with(|all| body(all, game, *all.by_table.get(&address)?))
    })?
}

/// The entries of a table that has a metatable, which must be a proxy.
pub fn value_of(lua: &Lua, table: &Table) -> mlua::Result<Value> {
    let proxy = proxy_of(lua, table)?;
    with(|proxies, game| proxies.entries(game, proxy))
}

/// A value that was read from `place`, as Lua should see it.
pub fn show(lua: &Lua, value: Value, place: impl FnOnce() -> Place) -> mlua::Result<mlua::Value> {
    match value {
        Value::Table(_) => proxy_at(lua, place()).map(mlua::Value::Table),
        // What was destroyed reads as nil, except in a list, which must not get holes.
        Value::Entity(entity) if !with_game(|game| Ok(game.exists(entity)))? => match place() {
            Place::Entry(_, Key::Int(_)) => to_lua(lua, &value),
            _ => Ok(mlua::Value::Nil),
        },
        other => to_lua(lua, &other),
    }
}

/// Like [`show`], for a fast path.
#[inline(always)]
pub fn reply(lua: &Lua, value: Value, place: impl FnOnce() -> Place) -> Option<Reply> {
    match value {
        Value::Table(_) => proxy_at(lua, place()).ok().map(Reply::Table),
        Value::Function(code) => function::key_of(lua, &code).map(|key| Reply::Registered(key.id())),
        Value::Entity(entity) if !context::try_with(|context| context.game.exists(entity))? => None,
        other => Some(Reply::Data(other)),
    }
}

fn proxy_at(lua: &Lua, place: Place) -> mlua::Result<Table> {
    if let Some(known) = places::with(|open| Some(open.all[*open.by_place.get(&place)?].table.clone())) {
        return Ok(known);
    }
    let table = lua.create_table()?;
    table.set_metatable(Some(shared(lua).proxy_meta.clone()))?;
    open(table.clone(), place);
    Ok(table)
}

pub fn write(lua: &Lua, place: Place, written: &mlua::Value) -> mlua::Result<()> {
    let incoming = written.as_table().and_then(|table| known(lua, table));
    let (depth, in_world) = with(|proxies, game| proxies.locate(game, &place, incoming))?;
    let value = from_lua_with(lua, written, Allow::Storable, depth)?;
    let outgoing = with(|proxies, game| {
        let outgoing = proxies.by_place.get(&place).copied();
        if let Some(proxy) = outgoing {
            proxies.all[proxy].loose = proxies.read(game, &place)?;
        }
        store(proxies, game, &place, &value).map(|()| outgoing)
    })?;
    let incoming = adopt(lua, written, &value)?;
    if incoming == outgoing {
        return Ok(());
    }
    with(|proxies, game| {
        if in_world {
            places::restore_on_rollback(game, place.clone(), outgoing);
        }
        proxies.occupy(place, incoming);
        Ok(())
    })
}

#[inline]
fn store(proxies: &mut Proxies, game: &mut Game, place: &Place, value: &Value) -> Result<(), Fault> {
    match place {
        Place::Property(entity, name) => game.set(*entity, name, value.clone()),
        Place::Exits(_) => Err(Fault::new("set one exit at a time, as in self.exits.north = the \"cave\"")),
        Place::Entry(proxy, key) => proxies.store(game, *proxy, std::slice::from_ref(key), value),
    }
}

/// Makes a table that has just been stored into a proxy of what was stored. A frozen one stays as it is.
fn adopt(lua: &Lua, written: &mlua::Value, stored: &Value) -> mlua::Result<Option<ProxyId>> {
    let Some(table) = written.as_table().filter(|table| !crate::backend::is_sealed(table)) else {
        return Ok(None);
    };
    if let Some(proxy) = known(lua, table) {
        // A room's exits are not a table that can be shared.
        return Ok(places::with(|proxies| {
            Some(proxy).filter(|&proxy| !matches!(proxies.all[proxy].places[..], [Place::Exits(_)]))
        }));
    }
    let proxy = places::with(|proxies| proxies.add(table.clone(), stored.clone()));
    let entries = stored.as_table().into_iter().flat_map(mud_core::Table::iter);
    for (key, value) in entries.filter(|(_, value)| value.as_table().is_some()) {
        let child = adopt(lua, &table.raw_get(to_lua(lua, &key.clone().into())?)?, value)?;
        places::with(|proxies| proxies.occupy(Place::Entry(proxy, key.clone()), child));
    }
    table.clear()?;
    table.set_metatable(Some(shared(lua).proxy_meta.clone()))?;
    Ok(Some(proxy))
}

fn next(lua: &Lua, (table, after): (Table, mlua::Value)) -> mlua::Result<(mlua::Value, mlua::Value)> {
    let proxy = proxy_of(lua, &table)?;
    let entries = with(|proxies, game| proxies.entries(game, proxy))?;
    let mut after = Key::try_from(from_lua(lua, &after)?).ok();
    while let Some((key, value)) = entries.as_table().and_then(|entries| entries.next(after.as_ref())) {
        let shown = show(lua, value.clone(), || Place::Entry(proxy, key.clone()))?;
        if !shown.is_nil() {
            return Ok((to_lua(lua, &key.clone().into())?, shown));
        }
        after = Some(key.clone());
    }
    Ok((mlua::Value::Nil, mlua::Value::Nil))
}

fn open(table: Table, place: Place) -> ProxyId {
    places::with(|proxies| {
        let proxy = proxies.add(table, Value::Nil);
        proxies.occupy(place, Some(proxy));
        proxy
    })
}

fn known(lua: &Lua, table: &Table) -> Option<ProxyId> {
    table.has_metatable().then(|| proxy_of(lua, table).ok())?
}

fn proxy_of(lua: &Lua, table: &Table) -> mlua::Result<ProxyId> {
    match with(|proxies, _| Ok(proxies.by_table.get(&table.to_pointer().addr()).copied())) {
        Ok(Some(proxy)) => Ok(proxy),
        // `state` is the one proxy that outlives a call.
        found if *table == shared(lua).state => {
            found?;
            Ok(open(table.clone(), Place::Property(Entity::WORLD, "state".into())))
        }
        _ => Err(mistake("a table with a metatable cannot be stored, because that could not be saved")),
    }
}

fn with<T>(body: impl FnOnce(&mut Proxies, &mut Game) -> Result<T, Fault>) -> mlua::Result<T> {
    with_game(|game| Ok(places::with(|proxies| body(proxies, game))?))
}
