//! Entities and values as authors read them.

use super::World;
use crate::base::{Entity, Key, Note, Str, Value};

/// The id that an entity made in play is to have. It becomes that definition's one instance once the rules have it.
pub(crate) const FUTURE_ID: Note<Str> = Note::new("$built");

const WIDEST: usize = 50;

impl World {
    /// A value on one line, cut short if it is long.
    pub fn show(&self, value: &Value) -> String {
        shown(self, value, 0)
    }
}

fn shown(world: &World, value: &Value, depth: usize) -> String {
    let inner = |value: &Value| shown(world, value, depth + 1);
    let entry = |(key, value): (&Key, &Value)| match key {
        Key::Int(_) => inner(value),
        Key::Text(name) => format!("{name} = {}", inner(value)),
        other => format!("[{}] = {}", inner(&other.clone().into()), inner(value)),
    };
    let text = match value {
        &Value::Entity(entity) => format!("{} #{}", id_of(world, entity), entity.id()),
        Value::Function(_) => "function".into(),
        Value::Table(table) if table.is_empty() => "{}".into(),
        Value::Table(table) if depth < 3 => {
            format!("{{ {} }}", table.iter().take(12).map(entry).collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    };
    if text.chars().count() > WIDEST { format!("{text:.WIDEST$}...") } else { text }
}

pub(crate) fn id_of(world: &World, entity: Entity) -> Str {
    match (world.note(entity, FUTURE_ID), world.position(entity)) {
        (Some(id), _) => id.clone(),
        (_, Some((grid, x, y))) if world.tile_map(grid).is_some() => {
            ecow::eco_format!("{}@{x},{y}", id_of(world, grid))
        }
        _ => world.definition(entity).cloned().unwrap_or_default(),
    }
}
