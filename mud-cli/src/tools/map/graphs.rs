//! A world as a graph, for Mermaid or Graphviz to lay out.

use std::collections::BTreeMap;

use mud_core::{Entity, World};

use super::{RoomNames, label, ways};

pub fn mermaid(world: &World) -> String {
    let code = |c: char| {
        if c.is_alphanumeric() || " ,'.-".contains(c) { c.to_string() } else { format!("#{};", u32::from(c)) }
    };
    let quoted = |text: &str| format!("\"{}\"", text.chars().map(code).collect::<String>());
    let names = RoomNames::of(world);
    let (mut lines, mut edges) = (vec!["flowchart LR".to_owned()], Vec::new());
    for (index, (area, rooms)) in areas(world).into_iter().enumerate() {
        lines.extend(area.map(|area| format!("  subgraph a{index} [{}]", quoted(area))));
        for room in rooms {
            lines.push(format!("  r{}[{}]", room.id(), quoted(&names.full(room))));
            edges.extend(ways(world, room).map(|(exit, both)| {
                let arrow = if both { "<-->" } else { "-->" };
                format!("  r{} {arrow}|{}| r{}", room.id(), quoted(&label(world, &exit)), exit.to.id())
            }));
        }
        lines.extend(area.map(|_| "  end".into()));
    }
    [lines, edges].concat().join("\n") + "\n"
}

pub fn dot(world: &World) -> String {
    let quoted =
        |text: &str| format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;"));
    let names = RoomNames::of(world);
    let (mut lines, mut edges) = (vec!["digraph {\n  node [shape=box]".to_owned()], Vec::new());
    for (index, (area, rooms)) in areas(world).into_iter().enumerate() {
        lines.extend(area.map(|area| format!("  subgraph cluster_{index} {{ label={}", quoted(area))));
        for room in rooms {
            lines.push(format!("  r{} [label={}]", room.id(), quoted(&names.full(room))));
            edges.extend(ways(world, room).map(|(exit, both)| {
                let arrows = if both { "both" } else { "forward" };
                let label = quoted(&label(world, &exit));
                format!("  r{} -> r{} [label={label}, dir={arrows}]", room.id(), exit.to.id())
            }));
        }
        lines.extend(area.map(|_| "  }".into()));
    }
    [lines, edges].concat().join("\n") + "\n}\n"
}

fn areas(world: &World) -> BTreeMap<Option<&str>, Vec<Entity>> {
    let mut areas = BTreeMap::<_, Vec<_>>::new();
    for room in world.rooms() {
        areas.entry(world.area(room)).or_default().push(room);
    }
    areas
}
