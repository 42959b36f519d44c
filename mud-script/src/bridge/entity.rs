//! An entity's properties and methods.

mod hidden;

use mlua::{FromLuaMulti, Function, IntoLuaMulti, LightUserData, Lua, MultiValue, Table};
use mud_core::{Action, Answers, Entity, Fault, Game, Halt, Value, World};

use super::convert::{Handle, Slots, Text, from_lua};
use super::frame::{self, Frame};
use super::resolve;
use super::views::{self, Place};
use crate::backend::{Quick, Reply, with_short_cut};
use crate::errors::{mistake, raise};

/// Lists some names, with a test for them that compiles to a few comparisons.
macro_rules! names {
    ($(#[$doc:meta])* $list:ident, $test:ident: $($name:literal)+) => {
        $(#[$doc])*
        pub const $list: [&str; [$($name),+].len()] = [$($name),+];

        #[inline(always)]
        fn $test(name: &str) -> bool {
            matches!(name, $($name)|+)
        }
    };
}

names!(FIELDS, is_field: "room" "holder" "exits" "exists" "definition");
names! {
    /// The methods that every entity has in Lua.
    METHODS, is_method:
    "contents" "holds" "is" "move_to" "destroy" "tell" "say" "must" "try" "ask" "ask_lines" "give_bot" "ask_bot"
    "once" "every" "cancel" "time_left" "send" "keys" "draw" "bell"
}

pub fn built_in_names<'a>() -> impl Iterator<Item = &'a str> {
    FIELDS.into_iter().chain(METHODS)
}

/// Whether a world's field would take the place of something that every entity has. Data leaves a method callable.
pub fn is_built_in(name: &str, value: &Value) -> bool {
    is_field(name) || is_method(name) && matches!(value, Value::Function(_))
}

pub fn install(lua: &Lua) -> mlua::Result<()> {
    let methods =
        METHODS.into_iter().map(|name| Ok((name, method(lua, name)?))).collect::<mlua::Result<Vec<_>>>()?;
    let methods = lua.create_table_from(methods)?;
    let known = methods.clone();
    let index = lua.create_function(move |lua, (Handle(entity), Text(name))| {
        let value = frame::with(|frame| Ok(field(lua, frame.game, entity, &name)))?;
        if value.is_nil() && is_method(&name) {
            return known.get(&*name);
        }
        views::show(lua, value, || place_of(entity, &name))
    })?;
    let new_index = lua.create_function(
        |lua, (Handle(entity), name, value): (Handle, Text, mlua::Value)| match &*name {
            "room" | "holder" => Err(mistake(format!("`{}` cannot be set; use move_to", &*name))),
            name if is_field(name) && name != "exits" => {
                Err(mistake(format!("`{name}` is built in, and cannot be set")))
            }
            name => views::write(lua, place_of(entity, name), &value),
        },
    )?;
    let meta = lua.create_table()?;
    meta.set("__metatable", "entity")?;
    meta.set("__index", with_short_cut(lua, index, Some(methods.clone()), quick_get)?)?;
    meta.set("__newindex", with_short_cut(lua, new_index, None, quick_set)?)?;
    meta.set(
        "__tostring",
        lua.create_function(|lua, entity: mlua::Value| as_text(lua, entity).map(|text| text.to_string()))?,
    )?;
    meta.set(
        "__concat",
        lua.create_function(|lua, (left, right)| {
            Ok([&*as_text(lua, left)?, &*as_text(lua, right)?].concat())
        })?,
    )?;
    lua.set_type_metatable::<LightUserData>(Some(meta.clone()));
    let view_meta = super::shared(lua).view_meta.clone();
    hidden::install(lua, methods, [meta, view_meta])
}

fn as_text(lua: &Lua, value: mlua::Value) -> mlua::Result<Text> {
    match Handle::of(&value) {
        Some(entity) => frame::with(|frame| Ok(Text(frame.game.name(entity).into()))),
        None => lua.unpack(value),
    }
}

#[inline]
fn field(lua: &Lua, world: &World, entity: Entity, name: &str) -> Value {
    match name {
        "room" => world.room(entity).into(),
        "holder" => world.holder(entity).into(),
        "exists" => world.exists(entity).into(),
        "definition" => world.definition(entity).cloned().into(),
        "exits" => mud_core::Table::new().into(),
        _ if name.starts_with('$') => Value::Nil,
        _ if is_method(name) => hidden::field(lua, world, entity, name),
        _ => world.get(entity, name),
    }
}

fn place_of(entity: Entity, field: &str) -> Place {
    if field == "exits" { Place::Exits(entity) } else { Place::Property(entity, field.into()) }
}

#[inline]
fn quick_get(lua: &Lua, args: [Quick<'_>; 2]) -> Option<Reply> {
    match args {
        [Quick::Entity(entity), Quick::Text(name)] => {
            let value = frame::try_with(|frame| field(lua, frame.game, entity, name))
                .filter(|value| !(value.is_nil() && is_method(name)))?;
            views::reply(lua, value, || place_of(entity, name))
        }
        _ => None,
    }
}

#[inline]
fn quick_set(_: &Lua, args: [Quick<'_>; 3]) -> Option<Reply> {
    let [Quick::Entity(entity), Quick::Text(name), value] = args else { return None };
    let value = value.value()?;
    let is_plain = !is_field(name) && !views::is_viewed(entity, name);
    frame::try_with(|frame| {
        (is_plain && frame.game.set(entity, name, value).is_ok()).then_some(Reply::NOTHING)
    })?
}

fn quick_is(_: &Lua, args: [Quick<'_>; 2]) -> Option<Reply> {
    let [Quick::Entity(entity), Quick::Text(id)] = args else { return None };
    frame::try_with(|Frame { game, .. }| {
        let (rules, is) = (game.rules(), game.is(entity, id));
        (!rules.depends_on_area(id) && (is || rules.resolve(id, None).is_ok_and(|full| full == id)))
            .then_some(Reply::Data(is.into()))
    })?
}

/// Makes a method from a function of the game, the entity and the other arguments.
fn with_game<A: FromLuaMulti, R: IntoLuaMulti, E: Into<Halt>>(
    lua: &Lua,
    body: impl Fn(&mut Game, Entity, A) -> Result<R, E> + Send + 'static,
) -> mlua::Result<Function> {
    lua.create_function(move |_, (Handle(entity), args)| {
        frame::with(|frame| body(frame.game, entity, args).map_err(raise))
    })
}

fn method(lua: &Lua, name: &str) -> mlua::Result<Function> {
    match name {
        "contents" => lua.create_function(|lua, (Handle(holder), id): (Handle, Option<Text>)| {
            frame::with(|Frame { game, .. }| {
                let id = id.map(|id| resolve(lua, game.rules(), &id)).transpose()?;
                let all: Vec<_> = game.contents(holder).collect();
                list(lua, game, all, id.as_deref())
            })
        }),
        "holds" => lua.create_function(|lua, (Handle(holder), thing): (Handle, mlua::Value)| {
            frame::with(|Frame { game, .. }| match thing {
                mlua::Value::Nil => Ok(false),
                mlua::Value::String(id) => {
                    let id = resolve(lua, game.rules(), &id.to_str()?)?;
                    Ok(game.descendants(holder).any(|thing| game.is(thing, &id)))
                }
                other => Ok(game.holds(holder, lua.unpack::<Handle>(other)?.0)),
            })
        }),
        "is" => {
            let is = lua.create_function(|lua, (Handle(entity), id): (Handle, Text)| {
                frame::with(|Frame { game, .. }| Ok(game.is(entity, &resolve(lua, game.rules(), &id)?)))
            })?;
            with_short_cut(lua, is, None, quick_is)
        }
        "move_to" => with_game(lua, |game, thing, Handle(holder)| game.move_to(thing, holder)),
        "destroy" => with_game(lua, |game, thing, ()| game.destroy(thing)),
        "tell" => lua.create_function(|_, (Handle(audience), template, slots): (Handle, Text, Slots)| {
            slots.fill(&template, |message| {
                frame::with(|frame| frame.narrate(message, |game, message| game.tell(audience, message)))
            })
        }),
        "say" => with_game(lua, |game, speaker, Text(text)| {
            game.must(Action::new(speaker, "say").with("text", text))
        }),
        "must" => with_game(lua, |game, actor, (name, slots)| game.must(action(actor, name, slots))),
        "try" => with_game(lua, |game, actor, (name, slots)| match game.must(action(actor, name, slots)) {
            Ok(()) => Ok((true, None)),
            Err(Halt::Refused(why)) => Ok((false, Some(mud_core::text::verbatim(&why).into_owned()))),
            Err(Halt::Stopped) => Ok((false, None)),
            Err(fault) => Err(fault),
        }),
        "ask" => lua.create_function(
            |lua, (Handle(asker), Handle(player), answers): (Handle, Handle, mlua::Value)| {
                let answers = from_lua(lua, &answers)?;
                frame::with(|frame| ask(frame.game, asker, player, &answers).map_err(raise))
            },
        ),
        "send" => {
            lua.create_function(|lua, (Handle(player), package, value): (Handle, Text, mlua::Value)| {
                let value = from_lua(lua, &value)?;
                frame::with(|frame| frame.game.send(player, &package, value).map_err(raise))
            })
        }
        "keys" => lua.create_function(|lua, (Handle(player), keys): (Handle, mlua::Value)| {
            let keys = from_lua(lua, &keys)?;
            let keys = if keys.is_nil() { Some(Vec::new()) } else { text_pairs(&keys) };
            let keys = keys.ok_or_else(|| {
                mistake("`keys` takes keys and the lines that they type, as in { up = \"north\" }")
            })?;
            frame::with(|frame| frame.game.set_keys(player, &borrowed(&keys)).map_err(raise))
        }),
        "draw" => lua.create_function(|_, (Handle(player), template, slots): (Handle, Text, Slots)| {
            slots.fill(&template, |message| {
                frame::with(|frame| frame.narrate(message, |game, message| game.draw(player, message)))
            })
        }),
        "bell" => with_game(lua, |game, player, ()| game.bell(player)),
        "ask_lines" => super::bots::ask_lines(lua),
        "give_bot" => super::bots::give_bot(lua),
        "ask_bot" => super::bots::ask_bot(lua),
        "once" => timer(lua, World::once),
        "every" => timer(lua, World::every),
        "cancel" => with_game(lua, |game, entity, method: Text| Ok::<_, Halt>(game.cancel(entity, &method))),
        _ => with_game(lua, |game, entity, method: Text| {
            Ok::<_, Halt>(game.time_left(entity, &method).map(|left| left.as_secs_f64()))
        }),
    }
}

/// A Lua list of the entities, or of those that descend from the definition `id`.
pub fn list(lua: &Lua, game: &mut Game, entities: Vec<Entity>, id: Option<&str>) -> mlua::Result<Table> {
    game.spend(entities.len() as u64 / 4).map_err(raise)?;
    lua.create_sequence_from(
        entities.into_iter().filter(|&entity| id.is_none_or(|id| game.is(entity, id))).map(Handle),
    )
}

fn action(actor: Entity, name: Text, Slots(slots): Slots) -> Action {
    slots.into_iter().fold(Action::new(actor, &name), |action, (slot, value)| action.with(&slot, value))
}

fn ask(game: &mut Game, asker: Entity, player: Entity, answers: &Value) -> Result<(), Fault> {
    if let Value::Text(method) = answers {
        return game.ask(asker, player, Answers::Any(method));
    }
    let pairs = text_pairs(answers).ok_or_else(|| {
        Fault::new("`ask` takes answers and the names of methods, as in { yes = \"hire\" }")
    })?;
    game.ask(asker, player, Answers::OneOf(&borrowed(&pairs)))
}

/// The entries of a table of texts, whose keys are texts or whole numbers.
fn text_pairs(table: &Value) -> Option<Vec<(String, String)>> {
    let pair = |(key, text): (&mud_core::Key, &Value)| match Value::from(key.clone()) {
        Value::Text(key) => Some((key.to_string(), text.as_str()?.to_owned())),
        number => Some((number.as_int()?.to_string(), text.as_str()?.to_owned())),
    };
    table.as_table()?.iter().map(pair).collect()
}

fn borrowed(pairs: &[(String, String)]) -> Vec<(&str, &str)> {
    pairs.iter().map(|(key, text)| (key.as_str(), text.as_str())).collect()
}

type StartTimer = fn(&mut World, Entity, std::time::Duration, &str, &[Value]) -> Result<(), Fault>;

fn timer(lua: &Lua, start: StartTimer) -> mlua::Result<Function> {
    lua.create_function(
        move |lua, (Handle(entity), delay, method, args): (Handle, mlua::Value, mlua::Value, MultiValue)| {
            if method.is_function() {
                return Err(mistake(
                    "a timer takes the name of a method, not a function, so that it can be saved",
                ));
            }
            let (delay, method) =
                (from_lua(lua, &delay)?.to_duration().map_err(raise)?, lua.unpack::<Text>(method)?);
            let args = args.iter().map(|arg| from_lua(lua, arg)).collect::<mlua::Result<Vec<_>>>()?;
            frame::with(|frame| start(frame.game, entity, delay, &method, &args).map_err(raise))
        },
    )
}
