//! What the modules `actions` and `views` need from Rust.

use mlua::Lua;
use mud_core::internal::Scripting;
use mud_core::menu::{Filter, Offer};
use mud_core::text::verbatim;
use mud_core::{Action, Table, Value};

use super::{Data, Exports, Handle, Rest, Slots, Text, with_game};
use crate::errors::mistake;
use crate::load::declare::function;
use crate::load::{add, origin};

pub fn install(native: &Exports<'_>) -> mlua::Result<()> {
    native.add("add_view", |lua, (Text(name), Data(show))| {
        let (show, origin) = (function(show)?, origin(lua)?);
        add(|rules| rules.view_function(&name, show, Some(origin)))
    })?;
    native.add("add_candidates", |lua, (Text(slot), Data(list))| {
        let (list, origin) = (function(list)?, origin(lua)?);
        add(|rules| rules.candidates_function(&slot, list, origin))
    })?;
    native.add("read_view", |_, (Handle(viewer), Text(name), Rest(args))| {
        with_game(|game| game.view(viewer, &name, &args).map(Data))
    })?;
    native.add(
        "spoke",
        |_, (Handle(speaker), Text(manner), to, Text(text)): (Handle, Text, Option<Handle>, Text)| {
            with_game(|game| Ok(game.announce_speech(speaker, &manner, to.map(|Handle(to)| to), &text)?))
        },
    )?;
    native.add("action_line", |_, (Handle(actor), Text(name), Slots(slots))| {
        let action = slots
            .into_iter()
            .fold(Action::new(actor, &name), |action, (slot, value)| action.with(&slot, value));
        with_game(|game| Ok(game.line(&action).map(|line| verbatim(&line).into_owned())))
    })?;
    native.add("try_action", |_, args| super::entity::try_to(args))?;
    native.add("list_actions", list_actions)
}

fn list_actions(_: &Lua, (Handle(actor), Slots(wanted)): (Handle, Slots)) -> mlua::Result<(Data, bool)> {
    let mut filter = Filter::new();
    for (field, value) in &wanted {
        for value in value.as_table().map_or(vec![value], |list| list.values().collect()) {
            filter = match (field.as_str(), value) {
                ("about", &Value::Entity(thing)) => filter.about(thing),
                ("verb", Value::Text(verb)) => filter.verb(verb),
                ("group", Value::Text(group)) => filter.group(group),
                _ => {
                    return Err(mistake(
                        "a filter may have an entity in `about`, and names in `verb` and `group`",
                    ));
                }
            };
        }
    }
    let menu = with_game(|game| Ok(game.menu(actor, &filter)))?;
    let entry = |Offer { action, label, group, .. }: &Offer| {
        let slots: Table = action.slots().map(|(slot, value)| (slot, value.clone())).collect();
        let label = Value::from(&*verbatim(label));
        Table::from_iter([
            ("action", action.name().into()),
            ("slots", slots.into()),
            ("label", label),
            ("group", group.clone().into()),
        ])
    };
    Ok((Data(Table::list(menu.offers.iter().map(entry)).into()), menu.is_cut_short))
}
