//! `inspect`: an entity's values, and where each was defined.

use std::collections::BTreeMap;

use super::find;
use crate::base::Delay;
use crate::base::{printable, verbatim};
use crate::rules::Def;
use crate::text::columns;
use crate::world::{Exit, id_of};
use crate::{Act, Entity, Message, Outcome, World};

pub(super) fn inspect(act: &mut Act<'_>) -> Outcome {
    let entity = match act.text("topic") {
        Ok(id) => find(act, &id)?,
        Err(_) => act.entity("item")?,
    };
    let table = columns(&rows(act, entity));
    act.reply(Message::plain(&table))
}

fn rows(world: &World, entity: Entity) -> Vec<[String; 3]> {
    let Some(node) = world.node(entity) else { return Vec::new() };
    let (rules, in_play) = (&world.rules, world.rules.message("build_inspect.in_play"));
    let place = |def: &Def, name: &str| format!("{} ({})", def.id, rules.origin_of(def, name));
    let mut defined = BTreeMap::new();
    for def in rules.lineage(node.def) {
        for (name, _) in def.props.iter() {
            defined.entry(name.clone()).or_insert_with(|| place(def, name));
        }
    }
    defined.extend(world.own_properties(entity).into_iter().map(|name| (name, in_play.to_owned())));

    let def = &rules[node.def];
    let mut rows = Vec::new();
    let mut add = |name: &str, value: &str, from: &str| {
        rows.push([name, value, from].map(|cell| verbatim(&printable(cell)).into_owned()))
    };
    add(def.kind.word(), &format!("{} #{}", id_of(world, entity), entity.id()), &def.origin.to_string());
    if let Some(holder) = world.holder(entity) {
        add("holder", &world.show(&holder.into()), "");
    }
    for (name, from) in defined {
        add(&name, &world.show(&world.get(entity, &name)), &from);
    }
    for Exit { direction, to, is_computed, .. } in world.exits(entity) {
        let is_defined =
            is_computed || def.exit(direction).and_then(|defined| world.instance(defined.to?)) == Some(to);
        let from = if is_defined { &place(def, "exits") } else { in_play };
        add(
            &format!("exits.{direction}"),
            &if is_computed { "function".into() } else { world.show(&to.into()) },
            from,
        );
    }
    for (def, hook) in rules.lineage(node.def).flat_map(|def| def.hooks.iter().map(move |hook| (def, hook))) {
        let origin = hook.function.origin().unwrap_or(def.origin.clone());
        add(&hook.trigger.label(&rules.commands), "function", &format!("{} ({origin})", def.id));
    }
    for (name, left) in world.delays_of(entity) {
        let left = match left {
            Delay::Time(time) => format!("{time:.1?}"),
            Delay::Turns(1) => "1 turn".into(),
            Delay::Turns(turns) => format!("{turns} turns"),
        };
        add(&format!("timer {name}"), &left, in_play);
    }
    rows
}
