//! What only our other crates need. It may change in any release.

use crate::base::{Entity, Value};
use crate::world::World;

pub use crate::engine::{Allowance, Hosting, Rejection, is_open_request};
pub use crate::features::building::names::{built_npc_names, defined_npc_names};
pub use crate::features::community::{
    channels::{channels, hears},
    moderation::set_address,
};
pub use crate::features::lint::{
    Counts, Given, check_method, check_slots, check_template, count_with, counts, definition_origin,
    entry_origin, is_for_things, lint_property, lint_rules, lint_world, properties, slots_of,
};
pub use crate::features::sheets::{Sheet, sheets};
pub use crate::game::{Typed, ends_draft, find_command, has_sound_draft, newest_client};
pub use crate::parse::match_name;
pub use crate::rules::{Entry, Field, Lookup, MAP_FILES, Scripting, ValueType, joined};
pub use crate::world::{Growth, on_rollback};

/// What play has set on an entity, whatever its definition or components say.
#[inline]
pub fn own_value<'a>(world: &'a World, entity: Entity, name: &str) -> &'a Value {
    world.own(entity, name)
}
