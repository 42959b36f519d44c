//! Commands for builders. What they make is saved like anything else, and [`export`] writes it as definitions.

mod export;
mod inspect;
pub(crate) mod names;
mod profile;

pub use export::{Export, export};

use crate::base::{fold, opposite};
use crate::rules::Storage;
use crate::world::{FUTURE_ID, id_of};
use crate::{
    Act, Command, Entity, Flag, Game, Halt, Kind, Message, Note, Outcome, Role, Rules, RulesBuilder, Str,
    Table, Value, World,
};

/// What a builder has set on an entity, whatever play has done to it since; and its exits, as `exit:north`.
pub(crate) const EDITED: Note<Table> = Note::new("$edited");
const TRACING: Note<bool> = Note::new(Flag::Tracing.name());
const EXIT: &str = "exit:";

type Effect = fn(&mut Act<'_>) -> Outcome;

/// Their names start with `build_`, so that a world's own `dig` is not taken for a replacement.
pub(super) fn add_to(rules: &mut RulesBuilder) {
    let all: [(&str, Effect); 9] = [
        ("build_goto", goto),
        ("build_dig", dig),
        ("build_describe", describe),
        ("build_spawn", spawn),
        ("build_set", set),
        ("build_destroy", destroy),
        ("build_inspect", inspect::inspect),
        ("build_trace", trace),
        ("build_profile", profile::profile),
    ];
    for (name, effect) in all {
        rules.command(Command::new(name).role(Role::Builder).hooks(false).perform(effect).standard());
    }
    rules.extensions().opening.push(|game, _| {
        Ok(game.with_note(EDITED).into_iter().try_for_each(|entity| export::settle(game, entity))?)
    });
}

/// The entity with this id, or else the player or room with this name.
fn find(act: &mut Act<'_>, name: &str) -> Outcome<Entity> {
    let folded = fold(name);
    let is_called =
        |&entity: &Entity| act.kind(entity) == Some(Kind::Room) && fold(act.name(entity)) == folded;
    let found = named(act, name).or_else(|| act.player_named(name));
    match found.or_else(|| act.entities().into_iter().find(is_called)) {
        Some(found) => Ok(found),
        None => act.refuse(Message::key("build_goto.unknown").with("topic", name)),
    }
}

/// What has this id, from its definition or from being built, or the cell that `grid@x,y` names.
fn named(world: &World, id: &str) -> Option<Entity> {
    // An id that is not defined is no mistake here, so nothing is spent on guessing what was meant.
    let the = |id| world.rules.find(id).and_then(|_| world.the(id).ok()?);
    let cell = || {
        let (grid, square) = id.split_once('@')?;
        let (x, y) = square.split_once(',')?;
        world.cell(the(grid)?, x.parse().ok()?, y.parse().ok()?)
    };
    let built = || {
        id.rsplit_once('_')?.1.parse::<u64>().ok()?;
        world
            .entities()
            .into_iter()
            .find(|&entity| world.note(entity, FUTURE_ID).is_some_and(|own| own == id))
    };
    the(id).or_else(cell).or_else(built)
}

fn goto(act: &mut Act<'_>) -> Outcome {
    let (actor, topic) = (act.actor(), act.text("topic")?);
    let target = find(act, &topic)?;
    let Some(room) = act.room(target) else {
        return act.refuse(Message::key("reach.absent").with("thing", target));
    };
    let others = |game: &Game| {
        let mut players = game.room(actor).map(|here| game.listeners(here)).unwrap_or_default();
        players.retain(|&mut other| other != actor);
        players
    };
    act.tell_each(&others(act), Message::key("build_goto.leaves"))?;
    act.move_and(actor, room, |game| game.show_room(actor))?;
    act.tell_each(&others(act), Message::key("build_goto.arrives"))
}

/// A name that is a room's id joins that room; any other makes a new one.
fn dig(act: &mut Act<'_>) -> Outcome {
    let (here, direction, name) = (act.here()?, act.text("direction")?, act.text("text")?);
    if act.exit(here, &direction).is_some() {
        return act.refuse(Message::key("build_dig.taken"));
    }
    let known = named(act, &name).map(|place| act.entrance(place));
    let room = match known.filter(|&room| act.kind(room) == Some(Kind::Room)) {
        Some(room) => room,
        None => {
            let room = act.spawn("room", None)?;
            mark_built(act, room, &name)?;
            edit(act, room, "name", name.into()).map(|()| room)?
        }
    };
    let back = opposite(&direction).filter(|back| act.exit(room, back).is_none());
    for (from, way, to) in
        [(here, direction.as_str(), room)].into_iter().chain(back.map(|back| (room, back, here)))
    {
        act.set_exit(from, way, Some(to))?;
        act.set_note_entry(from, EDITED, &*format!("{EXIT}{way}"), true)?;
    }
    let (id, label) = (id_of(act, room), Str::from(act.rules().direction_label(&direction)));
    act.reply(Message::key("build_dig.done").with("to", room).with("topic", &id).with("direction", &label))
}

fn describe(act: &mut Act<'_>) -> Outcome {
    let (item, text) = (act.entity("item")?, act.text("text")?);
    edit(act, item, "desc", text.into())?;
    act.reply(Message::key("build_describe.done"))
}

fn spawn(act: &mut Act<'_>) -> Outcome {
    let (id, here) = (act.text("topic")?, act.here()?);
    let thing = match act.spawn(&id, here) {
        Err(Halt::Fault(why)) if why.origin().is_none() => {
            return act.refuse(Message::plain(why.message()));
        }
        other => other?,
    };
    mark_built(act, thing, id.rsplit(':').next().unwrap_or(&id))?;
    act.tell(Message::key("build_spawn.done").with("item", thing))
}

fn set(act: &mut Act<'_>) -> Outcome {
    let (item, property, text) = (act.entity("item")?, act.text("topic")?, act.text("text")?);
    let value = match (&*text, text.strip_prefix('"').and_then(|text| text.strip_suffix('"'))) {
        (_, Some(quoted)) => quoted.into(),
        ("true" | "false", _) => (text == "true").into(),
        ("nil", _) => Value::Nil,
        _ if let Ok(number) = text.parse() => Value::Int(number),
        _ => text.parse().ok().filter(|number: &f64| number.is_finite()).map_or(text.into(), Value::Float),
    };
    if let Err(why) = check_setting(act.rules(), &property, &value) {
        return act.refuse(Message::plain(&why));
    }
    names::check(act, item, &property, &value)?;
    edit(act, item, &property, value.clone())?;
    act.reply(Message::key("build_set.done").with("text", &*value.to_string()))
}

/// Checks what a builder sets in play, so that it will also load once it is exported.
fn check_setting(rules: &Rules, name: &str, value: &Value) -> Result<(), String> {
    let field = rules.field(name);
    if field.is_some_and(|field| field.storage == Storage::Linked)
        || ["room", "holder", "exists", "definition"].contains(&name)
        || !name.chars().all(|c| c.is_alphanumeric() || c == '_')
    {
        return Err(format!("`{name}` cannot be set in play"));
    }
    field
        .filter(|_| !value.is_nil())
        .map_or(Ok(()), |field| field.fit(&mut value.clone()).map_err(|mistake| mistake.0))
}

fn destroy(act: &mut Act<'_>) -> Outcome {
    let item = act.entity("item")?;
    if act.kind(item) == Some(Kind::Player) || item == act.start() {
        return act.refuse(Message::key("build_destroy.cannot"));
    }
    act.tell(Message::key("build_destroy.done"))?;
    act.destroy(item)
}

fn trace(act: &mut Act<'_>) -> Outcome {
    let (actor, was_on) = (act.actor(), act.has(act.actor(), Flag::Tracing));
    act.set_note(actor, TRACING, (!was_on).then_some(true))?;
    act.reply(Message::key(if was_on { "build_trace.off" } else { "build_trace.on" }))
}

fn edit(act: &mut Act<'_>, entity: Entity, property: &str, value: Value) -> Outcome {
    act.set(entity, property, value.clone())?;
    Ok(act.set_note_entry(entity, EDITED, property, value)?)
}

fn mark_built(act: &mut Act<'_>, entity: Entity, name: &str) -> Outcome {
    let name = fold(name);
    let words: Vec<_> =
        name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).take(3).collect();
    // Another save of the same world may have exported that number already.
    let ids = (entity.id()..).map(|number| format!("{}_{number}", words.join("_")));
    let id = { ids }.find(|id| act.rules().find(id).is_none());
    Ok(act.set_note(entity, FUTURE_ID, id.map(Str::from))?)
}
