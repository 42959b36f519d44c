//! Tables stored in the world, as Lua sees them.
//!
//! A view is an empty Lua table whose reads and writes go to the world. It follows the table and not its position:
//! one that is moved within a list, removed from it, or stored somewhere else is still the same table to the script.
//! A plain table turns into a view when it is stored, so `local job = {}; e.job = job; job.done = true` works.

mod places;

use mlua::{Lua, Table};
use mud_core::{Entity, Fault, Game, Key, Value};

pub use places::{Place, Scope};
use places::{ViewId, Views};

use super::convert::{from_lua, from_lua_at, to_lua};
use super::frame::{self, Frame};
use super::{function, shared};
use crate::backend::{Quick, Reply, with_short_cut};
use crate::errors::{mistake, raise};

pub fn metatable(lua: &Lua, native: &Table) -> mlua::Result<Table> {
    let next = lua.create_function(next)?;
    native.set("next", &next)?;
    let meta = lua.create_table()?;
    meta.set("__metatable", "stored")?;
    meta.set("__iter", lua.create_function(move |_, table: Table| Ok((next.clone(), table)))?)?;
    let length = lua.create_function(|lua, table: Table| Ok(length_of(&value_of(lua, &table)?)))?;
    meta.set("__len", with_short_cut(lua, length, None, quick_length)?)?;
    let index = lua.create_function(|lua, (table, key): (Table, mlua::Value)| {
        let view = view_of(lua, &table)?;
        let key = from_lua(lua, &key).ok().and_then(|key| Key::try_from(key).ok());
        let Some(place) = key.map(|key| Place::Entry(view, key)) else { return Ok(mlua::Value::Nil) };
        let value = with(|views, game| views.read(game, &place))?;
        show(lua, value, || place)
    })?;
    let new_index = lua.create_function(|lua, (table, key, value): (Table, mlua::Value, mlua::Value)| {
        let key = Key::try_from(from_lua(lua, &key)?).map_err(raise)?;
        write(lua, Place::Entry(view_of(lua, &table)?, key), &value)
    })?;
    meta.set("__index", with_short_cut(lua, index, None, quick_get)?)?;
    meta.set("__newindex", with_short_cut(lua, new_index, None, quick_set)?)?;
    Ok(meta)
}

fn length_of(entries: &Value) -> i64 {
    entries.as_table().map_or(0, mud_core::Table::len) as i64
}

fn quick_length(_: &Lua, [table]: [Quick<'_>; 1]) -> Option<Reply> {
    let Quick::Table(address) = table else { return None };
    let entries = |frame: Frame<'_>| {
        places::with(|views| views.entries(frame.game, *views.by_table.get(&address)?).ok())
    };
    Some(Reply::Data(length_of(&frame::try_with(entries)??).into()))
}

#[inline]
fn quick_place(views: &Views, table: Quick<'_>, key: Quick<'_>) -> Option<Place> {
    let Quick::Table(address) = table else { return None };
    Some(Place::Entry(*views.by_table.get(&address)?, key.value()?.try_into().ok()?))
}

fn quick_get(lua: &Lua, [table, key]: [Quick<'_>; 2]) -> Option<Reply> {
    let (value, place) = frame::try_with(|frame| {
        places::with(|views| {
            let place = quick_place(views, table, key)?;
            Some((views.read(frame.game, &place).ok()?, place))
        })
    })??;
    reply(lua, value, || place)
}

/// For a write that neither brings a table nor cuts a view loose.
fn quick_set(_: &Lua, [table, key, value]: [Quick<'_>; 3]) -> Option<Reply> {
    let value = value.value()?;
    frame::try_with(|frame| {
        places::with(|views| {
            let place = quick_place(views, table, key).filter(|place| !views.by_place.contains_key(place))?;
            store(views, frame.game, &place, &value).ok().map(|()| Reply::NOTHING)
        })
    })?
}

/// The entries of a table that has a metatable, which must be a view.
pub fn value_of(lua: &Lua, table: &Table) -> mlua::Result<Value> {
    let view = view_of(lua, table)?;
    with(|views, game| views.entries(game, view))
}

/// A value that was read from `place`, as Lua should see it.
pub fn show(lua: &Lua, value: Value, place: impl FnOnce() -> Place) -> mlua::Result<mlua::Value> {
    match value {
        Value::Table(_) => view_at(lua, place()).map(mlua::Value::Table),
        // What was destroyed reads as nil, except in a list, which must not get holes.
        Value::Entity(entity) if !frame::with(|frame| Ok(frame.game.exists(entity)))? => match place() {
            Place::Entry(_, Key::Int(_)) => to_lua(lua, &value),
            _ => Ok(mlua::Value::Nil),
        },
        other => to_lua(lua, &other),
    }
}

/// Like [`show`], for a short cut.
#[inline(always)]
pub fn reply(lua: &Lua, value: Value, place: impl FnOnce() -> Place) -> Option<Reply> {
    match value {
        Value::Table(_) => view_at(lua, place()).ok().map(Reply::Table),
        Value::Function(code) => function::key_of(lua, &code).map(|key| Reply::Registered(key.id())),
        Value::Entity(entity) if !frame::try_with(|frame| frame.game.exists(entity))? => None,
        other => Some(Reply::Data(other)),
    }
}

fn view_at(lua: &Lua, place: Place) -> mlua::Result<Table> {
    if let Some(known) = places::with(|views| Some(views.all[*views.by_place.get(&place)?].table.clone())) {
        return Ok(known);
    }
    let table = lua.create_table()?;
    table.set_metatable(Some(shared(lua).view_meta.clone()))?;
    open(table.clone(), place);
    Ok(table)
}

/// Whether Lua has a view of this property, which a write must then cut loose.
#[inline]
pub fn is_viewed(entity: Entity, name: &str) -> bool {
    places::any() && places::with(|views| views.by_place.contains_key(&Place::Property(entity, name.into())))
}

pub fn write(lua: &Lua, place: Place, written: &mlua::Value) -> mlua::Result<()> {
    let incoming = written.as_table().and_then(|table| known(lua, table));
    let (depth, in_world) = with(|views, game| views.locate(game, &place, incoming))?;
    let value = from_lua_at(lua, written, depth)?;
    let outgoing = with(|views, game| {
        let outgoing = views.by_place.get(&place).copied();
        if let Some(view) = outgoing {
            views.all[view].loose = views.read(game, &place)?;
        }
        store(views, game, &place, &value).map(|()| outgoing)
    })?;
    let incoming = adopt(lua, written, &value)?;
    if incoming == outgoing {
        return Ok(());
    }
    with(|views, game| {
        if in_world {
            places::restore_on_rollback(game, place.clone(), outgoing);
        }
        views.occupy(place, incoming);
        Ok(())
    })
}

#[inline]
fn store(views: &mut Views, game: &mut Game, place: &Place, value: &Value) -> Result<(), Fault> {
    match place {
        Place::Property(entity, name) => game.set(*entity, name, value.clone()),
        Place::Exits(_) => Err(Fault::new("set one exit at a time, as in self.exits.north = the \"cave\"")),
        Place::Entry(view, key) => views.store(game, *view, std::slice::from_ref(key), value),
    }
}

/// Makes a table that has just been stored into a view of what was stored. A frozen one stays as it is.
fn adopt(lua: &Lua, written: &mlua::Value, stored: &Value) -> mlua::Result<Option<ViewId>> {
    let Some(table) = written.as_table().filter(|table| !crate::backend::is_sealed(table)) else {
        return Ok(None);
    };
    if let Some(view) = known(lua, table) {
        // A room's exits are not a table that can be shared.
        return Ok(places::with(|views| {
            Some(view).filter(|&view| !matches!(views.all[view].places[..], [Place::Exits(_)]))
        }));
    }
    let view = places::with(|views| views.add(table.clone(), stored.clone()));
    let inner = stored
        .as_table()
        .into_iter()
        .flat_map(|stored| stored.iter())
        .filter(|(_, value)| value.as_table().is_some());
    for (key, value) in inner {
        let child = adopt(lua, &table.raw_get(to_lua(lua, &key.clone().into())?)?, value)?;
        places::with(|views| views.occupy(Place::Entry(view, key.clone()), child));
    }
    table.clear()?;
    table.set_metatable(Some(shared(lua).view_meta.clone()))?;
    Ok(Some(view))
}

fn next(lua: &Lua, (table, after): (Table, mlua::Value)) -> mlua::Result<(mlua::Value, mlua::Value)> {
    let view = view_of(lua, &table)?;
    let entries = with(|views, game| views.entries(game, view))?;
    let mut after = Key::try_from(from_lua(lua, &after)?).ok();
    while let Some((key, value)) = entries.as_table().and_then(|entries| entries.next(after.as_ref())) {
        let shown = show(lua, value.clone(), || Place::Entry(view, key.clone()))?;
        if !shown.is_nil() {
            return Ok((to_lua(lua, &key.clone().into())?, shown));
        }
        after = Some(key.clone());
    }
    Ok((mlua::Value::Nil, mlua::Value::Nil))
}

fn open(table: Table, place: Place) -> ViewId {
    places::with(|views| {
        let view = views.add(table, Value::Nil);
        views.occupy(place, Some(view));
        view
    })
}

fn known(lua: &Lua, table: &Table) -> Option<ViewId> {
    table.has_metatable().then(|| view_of(lua, table).ok())?
}

fn view_of(lua: &Lua, table: &Table) -> mlua::Result<ViewId> {
    let find = || with(|views, _| Ok(views.by_table.get(&table.to_pointer().addr()).copied()));
    match find() {
        Ok(Some(view)) => Ok(view),
        // `state` is the one view that outlives a call.
        found if *table == shared(lua).state => {
            found?;
            Ok(open(table.clone(), Place::Property(Entity::WORLD, "state".into())))
        }
        _ => Err(mistake("a table with a metatable cannot be stored, because that could not be saved")),
    }
}

fn with<T>(body: impl FnOnce(&mut Views, &mut Game) -> Result<T, Fault>) -> mlua::Result<T> {
    frame::with(|frame| places::with(|views| body(views, frame.game)).map_err(raise))
}
