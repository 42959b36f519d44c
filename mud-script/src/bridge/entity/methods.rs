//! The methods that every entity has.

use mlua::Lua;
use mud_core::input::{Answers, Question};
use mud_core::internal::Lookup;
use mud_core::text::did_you_mean;
use mud_core::{Action, Delay, Entity, Fault, Game, Halt, Key, Outcome, Value, World};

use crate::backend::fast::{Borrowed, Reply};
use crate::bridge::globals::list;
use crate::bridge::methods::methods;
use crate::bridge::{Context, Data, Handle, Rest, Slots, Text, context, resolve, with_game, with_id};
use crate::errors::{mistake, raise};

methods! {
    /// The methods that every entity has in Lua.
    "contents", Id, contents;
    "holds", Id, holds;
    "is", Id, is, fast: fast_is;
    "move_to", Entity, |_, (Handle(thing), Handle(holder))| with_game(|game| game.move_to(thing, holder));
    "destroy", Other, |_, Handle(thing)| with_game(|game| game.destroy(thing));
    "tell", Template, tell;
    "say", Other, say;
    "must", Action, |_, args| with_game(|game| perform(game, args));
    "try", Action, |_, args| try_to(args).map(|(is_done, why, _)| (is_done, why));
    "ask", Answers, ask;
    "ask_lines", Other, ask_lines;
    "give_bot", Other, give_bot;
    "ask_bot", Other, ask_bot;
    "once", Timer, |lua, args| start_timer(lua, World::once, args);
    "every", Timer, |lua, args| start_timer(lua, World::every, args);
    "cancel", MethodName, |_, (Handle(entity), Text(method))| with_game(|game| Ok(game.cancel(entity, &method)));
    "time_left", MethodName, time_left;
    "send", Other, send;
    "keys", Other, keys;
    "draw", Template, draw;
    "bell", Other, |_, Handle(player)| with_game(|game| Ok(game.bell(player)?));
}

fn contents(lua: &Lua, (Handle(holder), id): (Handle, Option<Text>)) -> mlua::Result<Vec<Handle>> {
    with_game(|game| {
        let id = id.map(|id| resolve(lua, game.rules(), &id)).transpose()?;
        list(game, game.contents(holder).collect(), id.as_deref())
    })
}

fn holds(lua: &Lua, (Handle(holder), thing): (Handle, mlua::Value)) -> mlua::Result<bool> {
    match thing {
        mlua::Value::Nil => Ok(false),
        mlua::Value::String(id) => with_id(lua, &id.to_str()?, |game, id| {
            Ok(game.descendants(holder).any(|thing| game.is(thing, id)))
        }),
        other => lua.unpack(other).and_then(|Handle(thing)| with_game(|game| Ok(game.holds(holder, thing)))),
    }
}

fn is(lua: &Lua, (Handle(entity), Text(id)): (Handle, Text)) -> mlua::Result<bool> {
    with_id(lua, &id, |game, id| Ok(game.is(entity, id)))
}

fn fast_is(_: &Lua, args: [Borrowed<'_>; 2]) -> Option<Reply> {
    let [Borrowed::Entity(entity), Borrowed::Text(id)] = args else { return None };
    context::try_with(|Context { game, .. }| {
        let (rules, is) = (game.rules(), game.is(entity, id));
        (!rules.depends_on_area(id) && (is || rules.resolve(id, None).is_ok_and(|full| full == id)))
            .then_some(Reply::Data(is.into()))
    })?
}

fn tell(_: &Lua, (Handle(audience), template, slots): (Handle, Text, Slots)) -> mlua::Result<()> {
    slots.narrate(&template, |game, message| game.tell(audience, message))
}

fn draw(_: &Lua, (Handle(player), template, slots): (Handle, Text, Slots)) -> mlua::Result<()> {
    slots.narrate(&template, |game, message| game.draw(player, message))
}

fn say(_: &Lua, (Handle(speaker), Text(text)): (Handle, Text)) -> mlua::Result<()> {
    with_game(|game| game.perform(Action::new(speaker, "say").with("text", text)))
}

fn perform(game: &mut Game, (Handle(actor), name, Slots(slots)): (Handle, Text, Slots)) -> Outcome {
    let action = Action::new(actor, &name);
    game.perform(slots.into_iter().fold(action, |action, (slot, value)| action.with(&slot, value)))
}

/// Whether it was done and, if it was refused, the reason and its key.
pub fn try_to(args: (Handle, Text, Slots)) -> mlua::Result<(bool, Option<String>, Option<String>)> {
    with_game(|game| match perform(game, args) {
        Ok(()) => Ok((true, None, None)),
        Err(Halt::Refused(why)) => {
            Ok((false, Some(mud_core::text::verbatim(&why).into_owned()), why.key().map(String::from)))
        }
        Err(Halt::Stopped) => Ok((false, None, None)),
        Err(fault) => Err(fault),
    })
}

fn ask(_: &Lua, args: (Handle, Handle, Data, Slots)) -> mlua::Result<()> {
    let (Handle(asker), Handle(player), Data(answers), Slots(options)) = args;
    with_game(|game| {
        let pairs = text_pairs(&answers);
        let pairs = pairs.as_deref().map(borrowed);
        let answers = match (&answers, &pairs) {
            (Value::Bool(false), _) => return Ok(game.withdraw(asker, player).map(drop)?),
            (Value::Text(method), _) => Answers::Any(method),
            (_, Some(pairs)) => Answers::OneOf(pairs),
            _ => {
                return Err(Fault::new(
                    "`ask` takes answers and the names of methods, as in { yes = \"hire\" }",
                )
                .into());
            }
        };
        let question = options.iter().try_fold(Question::new(answers), |question, (name, value)| {
            with_option(question, name, value).map_err(Fault::new)
        })?;
        Ok(game.ask(asker, player, question)?)
    })
}

/// Sets one of a question's options.
pub fn with_option<'a>(question: Question<'a>, name: &str, value: &'a Value) -> Result<Question<'a>, String> {
    let known = [
        ("text", "a template"),
        ("modal", "true or false"),
        ("anywhere", "true or false"),
        ("lapse", "\"leave\" or \"line\""),
        ("lapsed", "the name of a method"),
    ];
    match (name, value) {
        ("text", Value::Text(text)) => Ok(question.text(text)),
        ("modal", &Value::Bool(is_modal)) => Ok(question.modal(is_modal)),
        ("anywhere", &Value::Bool(is_anywhere)) => Ok(question.anywhere(is_anywhere)),
        ("lapse", Value::Text(word)) if let Ok(when) = word.parse() => Ok(question.lapse(when)),
        ("lapsed", Value::Text(method)) => Ok(question.lapsed(method)),
        _ => Err(match known.iter().find(|(known, _)| *known == name) {
            Some((_, wanted)) => format!("a question's `{name}` must be {wanted}, not {value}"),
            None => format!("a question has no `{name}`{}", did_you_mean(name, known.map(|(name, _)| name))),
        }),
    }
}

fn ask_lines(_: &Lua, (Handle(asker), Handle(player), method): (Handle, Handle, Text)) -> mlua::Result<()> {
    with_game(|game| Ok(game.ask_lines(asker, player, &method)?))
}

#[cfg(feature = "bots")]
fn give_bot(_: &Lua, args: (Handle, Option<Text>, Option<Handle>)) -> mlua::Result<()> {
    let (Handle(entity), source, owner) = args;
    with_game(|game| match source.is_none() || cfg!(feature = "luau") {
        true => Ok(mud_core::bots::give_bot(game, entity, source.as_deref(), owner.map(|owner| owner.0))?),
        false => game.refuse(mud_core::Message::key("engine.no_bots")),
    })
}

#[cfg(feature = "bots")]
fn ask_bot(_: &Lua, args: (Handle, Option<Text>, Data, Text)) -> mlua::Result<()> {
    let (Handle(entity), function, Data(input), method) = args;
    with_game(|game| Ok(mud_core::bots::ask_bot(game, entity, function.as_deref(), input, &method)?))
}

#[cfg(not(feature = "bots"))]
use {no_bots as give_bot, no_bots as ask_bot};
#[cfg(not(feature = "bots"))]
fn no_bots(_: &Lua, (): ()) -> mlua::Result<()> {
    Err(crate::errors::without_bots("this method"))
}

type StartTimer = fn(&mut World, Entity, Delay, &str, &[Value]) -> Result<(), Fault>;

fn start_timer(
    lua: &Lua,
    start: StartTimer,
    (Handle(entity), Data(delay), method, Rest(args)): (Handle, Data, mlua::Value, Rest),
) -> mlua::Result<()> {
    if method.is_function() {
        return Err(mistake("a timer takes the name of a method, not a function, so that it can be saved"));
    }
    let (delay, Text(method)) = (Delay::try_from(&delay).map_err(raise)?, lua.unpack(method)?);
    with_game(|game| Ok(start(game, entity, delay, &method, &args)?))
}

fn time_left(_: &Lua, (Handle(entity), Text(method)): (Handle, Text)) -> mlua::Result<Data> {
    with_game(|game| {
        let seconds = game.time_left(entity, &method).map(|left| left.as_secs_f64());
        Ok(Data(seconds.map_or_else(|| game.turns_left(entity, &method).map(i64::from).into(), Value::Float)))
    })
}

fn send(_: &Lua, (Handle(player), package, Data(value)): (Handle, Text, Data)) -> mlua::Result<()> {
    with_game(|game| Ok(game.send(player, &package, value)?))
}

fn keys(_: &Lua, (Handle(player), Data(keys)): (Handle, Data)) -> mlua::Result<()> {
    let keys = if keys.is_nil() { Some(Vec::new()) } else { text_pairs(&keys) };
    let keys = keys
        .ok_or_else(|| mistake("`keys` takes keys and the lines that they type, as in { up = \"north\" }"))?;
    with_game(|game| Ok(game.set_keys(player, &borrowed(&keys))?))
}

/// The entries of a table of texts, whose keys are texts or whole numbers.
fn text_pairs(table: &Value) -> Option<Vec<(String, &str)>> {
    let name = |key: &Key| match key {
        Key::Text(name) => Some(name.to_string()),
        Key::Int(number) => Some(number.to_string()),
        _ => None,
    };
    table.as_table()?.iter().map(|(key, text)| name(key).zip(text.as_str())).collect()
}

fn borrowed<'a>(pairs: &'a [(String, &str)]) -> Vec<(&'a str, &'a str)> {
    pairs.iter().map(|(key, text)| (key.as_str(), *text)).collect()
}
