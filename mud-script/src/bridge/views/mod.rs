//! Tables stored in the world, as Lua sees them.
//!
//! A view is an empty Lua table whose reads and writes go to the world. It follows the table and not its position:
//! one that is moved within a list, removed from it, or stored somewhere else is still the same table to the script.
//! A plain table turns into a view when it is stored, so `local job = {}; e.job = job; job.done = true` works.

mod places;

use mlua::{Lua, Table};
use mud_core::{Entity, Fault, Game, Key, Value};

pub use places::{Place, Scope};
use places::{Root, ViewId, Views};

use super::convert::{from_lua, from_lua_at, to_lua};
use super::{frame, shared};
use crate::errors::{mistake, raise};

pub fn metatable(lua: &Lua, native: &Table) -> mlua::Result<Table> {
    let next = lua.create_function(next)?;
    native.set("next", &next)?;
    let meta = lua.create_table()?;
    meta.set("__metatable", "stored")?;
    meta.set("__iter", lua.create_function(move |_, table: Table| Ok((next.clone(), table)))?)?;
    meta.set(
        "__len",
        lua.create_function(|lua, table: Table| {
            Ok(value_of(lua, &table)?.as_table().map_or(0, mud_core::Table::len))
        })?,
    )?;
    meta.set(
        "__index",
        lua.create_function(|lua, (table, key): (Table, mlua::Value)| {
            let view = view_of(lua, &table)?;
            let key = from_lua(lua, &key).ok().and_then(|key| Key::try_from(key).ok());
            let Some(place) = key.map(|key| Place::Entry(view, key)) else { return Ok(mlua::Value::Nil) };
            let value = with(|views, game| views.read(game, &place))?;
            show(lua, value, || place)
        })?,
    )?;
    meta.set(
        "__newindex",
        lua.create_function(|lua, (table, key, value): (Table, mlua::Value, mlua::Value)| {
            let key = Key::try_from(from_lua(lua, &key)?).map_err(raise)?;
            write(lua, Place::Entry(view_of(lua, &table)?, key), &value)
        })?,
    )?;
    Ok(meta)
}

/// The entries of a table that has a metatable, which must be a view.
pub fn value_of(lua: &Lua, table: &Table) -> mlua::Result<Value> {
    let view = view_of(lua, table)?;
    with(|views, game| views.entries(game, view))
}

/// A value that was read from `place`, as Lua should see it.
pub fn show(lua: &Lua, value: Value, place: impl FnOnce() -> Place) -> mlua::Result<mlua::Value> {
    match value {
        Value::Table(_) => {
            let place = place();
            let known =
                places::with(|views| views.by_place.get(&place).map(|&view| views.all[view].table.clone()));
            if let Some(table) = known {
                return Ok(mlua::Value::Table(table));
            }
            let table = lua.create_table()?;
            table.set_metatable(Some(shared(lua).view_meta.clone()))?;
            open(table.clone(), place);
            Ok(mlua::Value::Table(table))
        }
        // What was destroyed reads as nil, except in a list, which must not get holes.
        Value::Entity(entity) if !frame::with(|frame| Ok(frame.game.exists(entity)))? => match place() {
            Place::Entry(_, Key::Int(_)) => to_lua(lua, &value),
            _ => Ok(mlua::Value::Nil),
        },
        other => to_lua(lua, &other),
    }
}

/// Whether Lua has a view of this property, which a write must then cut loose.
#[inline]
pub fn is_viewed(entity: Entity, name: &str) -> bool {
    places::any() && places::with(|views| views.by_place.contains_key(&Place::Property(entity, name.into())))
}

pub fn write(lua: &Lua, place: Place, written: &mlua::Value) -> mlua::Result<()> {
    let incoming = written.as_table().and_then(|table| known(lua, table));
    let routes = with(|views, game| views.routes(game, &place, false, incoming))?;
    let value = from_lua_at(lua, written, routes.iter().map(|(_, path)| path.len()).max().unwrap_or(0))?;
    let outgoing = with(|views, game| {
        let outgoing = views.by_place.get(&place).copied();
        if let Some(view) = outgoing {
            views.all[view].loose = views.read(game, &place)?;
        }
        routes
            .iter()
            .try_for_each(|(root, path)| store(views, game, root, path, value.clone()))
            .map(|()| outgoing)
    })?;
    let incoming = adopt(lua, written, &value)?;
    if incoming == outgoing {
        return Ok(());
    }
    with(|views, game| {
        if routes.iter().any(|(root, _)| !matches!(root, Root::Loose(_))) {
            places::restore_on_rollback(game, place.clone(), outgoing);
        }
        views.occupy(place, incoming);
        Ok(())
    })
}

fn store(views: &mut Views, game: &mut Game, root: &Root, path: &[Key], value: Value) -> Result<(), Fault> {
    match (root, path, &value) {
        (Root::Property(entity, name), ..) => game.set_at(*entity, name, path, value),
        (Root::Loose(view), ..) => {
            let loose = &mut views.all[*view].loose;
            *loose = std::mem::take(loose).with(path, value);
            Ok(())
        }
        (Root::Exits(room), [Key::Text(direction)], Value::Nil | Value::Entity(_)) => {
            game.set_exit(*room, direction, value.as_entity())
        }
        (Root::Exits(_), ..) => {
            Err(Fault::new("an exit is set to a room or to nil, as in self.exits.north = the \"cave\""))
        }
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
