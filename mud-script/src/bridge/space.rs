//! The global functions for cells, paths, private copies and maps.

use mlua::{IntoLuaMulti, Lua, MultiValue};
use mud_core::perception::has_seen;
use mud_core::space::{Destination, View, copy, depth_first, stop_travelling};
use mud_core::text::did_you_mean;
use mud_core::{Halt, Key, Str, Value};

use super::globals::{list, the};
use super::{Context, Data, Exports, Handle, Slots, Text, context, with_game, with_id};
use crate::errors::{mistake, raise};

pub fn install(globals: &Exports<'_>) -> mlua::Result<()> {
    globals.add("cell", cell)?;
    globals.add("path", path)?;
    globals.add("travel", travel)?;
    globals.add("sketch", sketch)?;
    globals.add("copy", |lua, (Text(id), Slots(fields))| {
        let fields: Vec<_> = fields.iter().map(|(name, value)| (name.as_str(), value.clone())).collect();
        with_id(lua, &id, |game, id| Ok(Handle(copy(game, id, &fields)?)))
    })?;
    globals.add("copy_of", |_, Handle(place)| with_game(|game| Ok(game.copy_of(place).map(Handle))))?;
    globals.add("has_seen", |_, (Handle(player), Handle(place))| {
        with_game(|game| Ok(has_seen(game, player, place)))
    })
}

fn cell(lua: &Lua, (Data(grid), x, y): (Data, f64, f64)) -> mlua::Result<Option<Handle>> {
    if x.fract() != 0. || y.fract() != 0. {
        return Err(mistake(format!("a cell's x and y are whole numbers, not {x} and {y}")));
    }
    context::with(|context| {
        let entity = if let Value::Text(id) = &grid { the(lua, &context, id)? } else { grid.as_entity() };
        let found = entity.filter(|&entity| context.game.grid_size(entity).is_some());
        let found = found
            .ok_or_else(|| mistake(format!("`cell` takes a grid or its id first, and {grid} is not one")))?;
        Ok(context.game.cell(found, x as u32, y as u32).filter(|_| x >= 0. && y >= 0.).map(Handle))
    })
}

fn path(lua: &Lua, (Handle(from), Handle(to), options): (Handle, Handle, Slots)) -> mlua::Result<MultiValue> {
    let [walker, is_depth_first] = pick("path", options, ["walker", "depth_first"])?;
    context::with(|Context { game, .. }| {
        let is_person = game.kind(from).is_some_and(mud_core::Kind::is_person);
        let walker = walker.as_entity().or(is_person.then_some(from));
        let listed = |way: Vec<Str>| lua.create_sequence_from(way.iter().map(Str::as_str));
        if !is_depth_first.is_true() {
            let way = mud_core::space::path(game, from, to, walker).map_err(raise)?;
            return way.map(listed).transpose()?.into_lua_multi(lua);
        }
        let walk = depth_first(game, from, to, walker).map_err(raise)?;
        (walk.way.map(listed).transpose()?, list(game, walk.visits, None).map_err(raise)?).into_lua_multi(lua)
    })
}

fn travel(_: &Lua, (Handle(walker), place): (Handle, Option<Handle>)) -> mlua::Result<bool> {
    with_game(|game| {
        let Some(Handle(place)) = place else { return Ok(stop_travelling(game, walker)?) };
        match game.attempt(|game| mud_core::space::travel(game, walker, Destination::Place(place))) {
            Ok(()) => Ok(true),
            Err(Halt::Refused(_) | Halt::Stopped) => Ok(false),
            Err(fault) => Err(fault),
        }
    })
}

fn sketch(_: &Lua, (Handle(viewer), options): (Handle, Slots)) -> mlua::Result<String> {
    let [width, height, all, marks] = pick("sketch", options, ["width", "height", "all", "marks"])?;
    let mut view = View::default();
    let side = |given: Value, usual| given.as_float().map_or(usual, |side| side as u32);
    (view.size, view.shows_all) = ((side(width, view.size.0), side(height, view.size.1)), all.is_true());
    for mark in marks.as_table().into_iter().flat_map(|marks| marks.iter()) {
        let (&Key::Entity(place), Value::Text(glyph)) = mark else {
            return Err(mistake(
                "`marks` has a glyph for each place, as in { [cell(\"cave\", 1, 2)] = \"x\" }",
            ));
        };
        view.marks.insert(place, glyph.clone());
    }
    with_game(|game| {
        let sketch = mud_core::space::sketch(game, viewer, &view);
        game.spend(8 * sketch.rows.iter().map(|row| row.len() as u64).sum::<u64>())?;
        Ok(sketch.template())
    })
}

/// The options of these names; any other is a mistake.
fn pick<const N: usize>(function: &str, Slots(given): Slots, names: [&str; N]) -> mlua::Result<[Value; N]> {
    if let Some((name, _)) = given.iter().find(|(name, _)| !names.contains(&name.as_str())) {
        return Err(mistake(format!("`{function}` has no option `{name}`{}", did_you_mean(name, names))));
    }
    Ok(names.map(|wanted| {
        given.iter().find(|(name, _)| name == wanted).map(|(_, value)| value.clone()).unwrap_or_default()
    }))
}
