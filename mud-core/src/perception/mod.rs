//! What someone can see and reach, what they have seen, and how things are named to them.

mod commands;
mod naming;
mod render;
mod scope;
mod seen;
mod senses;

pub use commands::commands;
pub(crate) use commands::{has_role, offers, owner};
pub(crate) use naming::plural_of;
pub use naming::pronouns;
pub(crate) use render::{Viewpoint, render};
pub use render::{plain_text, prompt};
pub use scope::detail;
pub(crate) use scope::{Within, details, scope, visit, way_to};
pub(crate) use seen::{SEEN, look_around, move_seen};
pub use seen::{cells_in_sight, has_seen};
pub(crate) use senses::{barrier, is_concealed, is_lit_from};
pub use senses::{can_name, can_reach, can_see, in_view, is_in_the_dark, surroundings};
