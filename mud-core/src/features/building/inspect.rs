//! `inspect`: an entity's values, and where each was defined.

use std::collections::BTreeMap;

use super::find;
use crate::base::{Entity, Outcome, printable, verbatim};
use crate::game::Act;
use crate::rules::Def;
use crate::text::{Message, columns};
use crate::world::{World, id_of};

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
    let mut rows = vec![[
        def.kind.word().into(),
        format!("{} #{}", id_of(world, entity), entity.id()),
        def.origin.to_string(),
    ]];
    rows.extend(
        world.holder(entity).map(|holder| ["holder".into(), world.show(&holder.into()), String::new()]),
    );
    rows.extend(
        defined
            .into_iter()
            .map(|(name, place)| [name.to_string(), world.show(&world.get(entity, &name)), place]),
    );
    rows.extend(world.exits(entity).map(|exit| {
        let is_defined =
            def.exit(exit.direction).and_then(|defined| world.instance(defined.to?)) == Some(exit.to);
        [
            format!("exits.{}", exit.direction),
            world.show(&exit.to.into()),
            if is_defined { place(def, "exits") } else { in_play.into() },
        ]
    }));
    for (def, hook) in rules.lineage(node.def).flat_map(|def| def.hooks.iter().map(move |hook| (def, hook))) {
        let origin = hook.function.origin().unwrap_or(def.origin.clone());
        rows.push([hook.trigger.label(&rules.commands), "function".into(), format!("{} ({origin})", def.id)]);
    }
    for (method, _) in world.timers_of(entity) {
        rows.push([
            format!("timer {method}"),
            format!("{:.1?}", world.time_left(entity, &method).unwrap_or_default()),
            in_play.into(),
        ]);
    }
    rows.into_iter().map(|row| row.map(|cell| verbatim(&printable(&cell)).into_owned())).collect()
}
