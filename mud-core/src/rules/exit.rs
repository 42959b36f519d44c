//! An exit as a definition has it.

use super::{Allow, DefId};
use crate::base::{COMPASS, Function, Str, direction_order};

/// A world has several for each room, so the usual one, which only goes a way of the compass, is kept small.
#[derive(Clone)]
pub(crate) struct DefExit {
    /// `None` for one that only gives a message, or is computed.
    pub to: Option<DefId>,
    /// Its place in [`COMPASS`], or just past the end.
    compass: u8,
    more: Option<Box<More>>,
}

#[derive(Clone)]
struct More {
    direction: Str,
    door: Option<DefId>,
    passage: Option<Passage>,
}

/// What a definition says of an exit, beside where it leads.
#[derive(Debug, Clone)]
pub(crate) struct Passage {
    /// It is not listed.
    pub hidden: bool,
    /// It leads into a [private copy](crate::space::copy).
    pub private: bool,
    /// A template for whoever goes this way; the refusal, if it leads nowhere.
    pub message: Option<Str>,
    /// Who may go this way.
    pub allow: Option<Allow>,
    /// Gets the room and the walker, and says where it leads this time.
    pub destination: Option<Function>,
}

impl DefExit {
    pub fn new(direction: Str, to: Option<DefId>, door: Option<DefId>, passage: Option<Passage>) -> Self {
        let compass = direction_order(&direction).0;
        let is_usual = compass < COMPASS.len() && door.is_none() && passage.is_none();
        let more = (!is_usual).then(|| Box::new(More { direction, door, passage }));
        Self { to, compass: compass as u8, more }
    }

    #[inline]
    pub fn direction(&self) -> &str {
        self.more.as_ref().map_or_else(|| COMPASS[usize::from(self.compass)], |more| &more.direction)
    }

    pub fn leads_somewhere(&self) -> bool {
        self.to.is_some() || self.is_computed()
    }

    #[inline]
    pub fn is_computed(&self) -> bool {
        self.passage().is_some_and(|passage| passage.destination.is_some())
    }

    /// Sorts as [`direction_order`] does.
    pub fn order(&self) -> (u8, &str) {
        (self.compass, self.direction())
    }

    #[inline]
    pub fn door(&self) -> Option<DefId> {
        self.more.as_ref()?.door
    }

    #[inline]
    pub fn passage(&self) -> Option<&Passage> {
        self.more.as_ref()?.passage.as_ref()
    }
}
