//! The global functions that look at the game or change it.

use mlua::{Function, Lua, MultiValue};
use mud_core::perception::{can_name, can_see, in_view, is_in_the_dark};
use mud_core::{Entity, Flag, Game, Kind, Outcome, Value, space};

use super::{Context, Data, Exports, Handle, Slots, Text, context, resolve, with_game, with_id};
use crate::errors::{mistake, raise};
use crate::load;

/// Globals that give way to a host's function of the same name. The modules get ours by another route.
pub const YIELDING: &[&str] = &[
    "base_value",
    "can_name",
    "can_see",
    "has_room",
    "may_approach",
    "set_base_value",
    "set_modifiers",
    "shut_off_by",
];

pub fn install(globals: &Exports<'_>) -> mlua::Result<()> {
    globals.add("the", |lua, Text(id)| context::with(|context| Ok(the(lua, &context, &id)?.map(Handle))))?;
    globals.add("spawn", |lua, (id, holder): (Text, Option<Handle>)| {
        with_id(lua, &id, |game, id| Ok(Handle(game.spawn(id, holder.map(|Handle(holder)| holder))?)))
    })?;
    globals.add("refuse", |_, (reason, slots): (Text, Slots)| {
        slots.narrate(&reason, |game, message| game.refuse::<()>(message))
    })?;
    globals.add("players", |_, ()| with_game(|game| list(game, game.players().collect(), None)))?;
    globals.add("instances", |lua, Text(id)| {
        with_id(lua, &id, |game, id| {
            let all = game.instances(id)?;
            list(game, all, None)
        })
    })?;
    globals.add("count_instances", |lua, Text(id)| {
        with_id(lua, &id, |game, id| Ok(game.count_instances(id)?))
    })?;
    globals.add("award", |_, (Handle(player), points, deed): (Handle, i64, Option<Text>)| {
        with_game(|game| Ok(game.award(player, points, deed.as_deref())?))
    })?;
    globals.add("ending", |_, (Handle(player), Text(words), options): (_, _, Option<mlua::Table>)| {
        match options.map_or(Ok(false), |options| options.raw_get("play_on"))? {
            true => with_game(|game| game.conclude_story(player, &words)),
            false => with_game(|game| game.end_story(player, &words)),
        }
    })?;
    globals.add("has_ended", |_, Handle(player)| with_game(|game| Ok(game.has(player, Flag::Ended))))?;
    globals.add("role", |_, Handle(player)| with_game(|game| Ok(game.role(player).word())))?;
    globals.add("is_guest", |_, Handle(player)| with_game(|game| Ok(game.is_guest(player))))?;
    globals.add("is_outfitted", |_, Handle(who)| {
        with_game(|game| Ok(crate::conventions::is_outfitted(game, who)))
    })?;
    globals.add("in_the_dark", |_, Handle(viewer)| with_game(|game| Ok(is_in_the_dark(game, viewer))))?;
    globals.add("can_see", |_, (Handle(viewer), Handle(thing))| {
        with_game(|game| Ok(can_see(game, viewer, thing)))
    })?;
    globals.add("can_name", |_, (Handle(viewer), Handle(thing))| {
        with_game(|game| Ok(can_name(game, viewer, thing)))
    })?;
    globals.add("may_approach", |_, (Handle(player), Handle(other))| {
        with_game(|game| Ok(game.may_approach(player, other)))
    })?;
    globals.add("set_modifiers", set_modifiers)?;
    globals.add("base_value", |_, (Handle(entity), Text(name))| {
        with_game(|game| Ok(Data(if name.starts_with('$') { Value::Nil } else { game.base(entity, &name) })))
    })?;
    globals.add("set_base_value", |_, (Handle(entity), Text(name), Data(base))| {
        with_game(|game| Ok(game.set_base(entity, &name, base)?))
    })?;
    globals.add("shut_off_by", |_, Handle(door)| {
        with_game(|game| {
            let rooms = space::shut_off_by(game, door)?;
            list(game, rooms, None)
        })
    })?;
    globals.add("check_room", |_, (Handle(thing), Handle(holder))| {
        with_game(|game| game.require_room(thing, holder))
    })?;
    globals.add("has_room", |_, (Handle(thing), Handle(holder))| {
        with_game(|game| Ok(game.has_room(thing, holder)))
    })?;
    globals.add("start_room", |_, ()| with_game(|game| Ok(Handle(game.start()))))?;
    globals.add("now", |_, ()| with_game(|game| Ok(game.now().as_secs_f64())))?;
    globals.add("seconds", |_, Data(delay)| Ok(Data(delay.to_duration().map_err(raise)?.into())))?;
    globals.add("people", people)?;
    globals.add("ways_out", ways_out)?;
    globals.add("with_self", with_self)?;
    globals.add("print", print)
}

/// The one instance of a definition, as the running code means it: in a private copy, that copy's own.
pub fn the(lua: &Lua, context: &Context<'_>, id: &str) -> mlua::Result<Option<Entity>> {
    let id = resolve(lua, context.game.rules(), id).map_err(raise)?;
    match context.this.or(context.action.as_ref().map(|action| action.actor())) {
        Some(near) => context.game.the_near(&id, near),
        None => context.game.the(&id),
    }
    .map_err(raise)
}

/// A list for Lua of the entities, or of those that descend from the definition `id`.
pub fn list(game: &mut Game, entities: Vec<Entity>, id: Option<&str>) -> Outcome<Vec<Handle>> {
    game.spend(entities.len() as u64 / 4)?;
    Ok(entities.into_iter().filter(|&entity| id.is_none_or(|id| game.is(entity, id))).map(Handle).collect())
}

fn people(lua: &Lua, (Handle(place), id): (Handle, Option<Text>)) -> mlua::Result<Vec<Handle>> {
    with_game(|game| {
        let id = id.map(|id| resolve(lua, game.rules(), &id)).transpose()?;
        let all = in_view(game, place).filter(|&one| game.kind(one).is_some_and(Kind::is_person)).collect();
        list(game, all, id.as_deref())
    })
}

fn ways_out(
    _: &Lua,
    (Handle(room), walker): (Handle, Option<Handle>),
) -> mlua::Result<(Vec<Data>, Vec<Handle>)> {
    with_game(|game| {
        let ways = space::ways_out(game, room, walker.map(|Handle(walker)| walker))?;
        Ok(ways.into_iter().map(|(direction, to)| (Data(direction.into()), Handle(to))).unzip())
    })
}

fn set_modifiers(_: &Lua, (Handle(entity), Data(modifiers)): (Handle, Data)) -> mlua::Result<()> {
    let modifiers =
        modifiers.as_table().ok_or_else(|| mistake("expected modifiers, such as { strength = 2 }"))?;
    with_game(|game| Ok(game.set_modifiers(entity, modifiers)?))
}

fn with_self(_: &Lua, (this, function, args): (Handle, Function, MultiValue)) -> mlua::Result<MultiValue> {
    context::with(|context| {
        context::lend(Context { this: Some(this.0), ..context }, || function.call((this, args)))
    })
}

fn print(lua: &Lua, values: MultiValue) -> mlua::Result<()> {
    let tostring: Function = lua.globals().get("tostring")?;
    let words = values.iter().map(|value| tostring.call(value).map(|Text(text)| text));
    let line = words.collect::<mlua::Result<Vec<_>>>()?.join("\t");
    if load::is_loading() { load::print(&line) } else { with_game(|game| Ok(game.log(&line)?)) }
}
