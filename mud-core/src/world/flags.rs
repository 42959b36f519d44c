//! The properties that the engine asks about all the time, kept as bits beside each entity.

use super::{Entity, Node, Props, Slot, World};

macro_rules! flags {
    ($($(#[$doc:meta])+ $flag:ident = $name:literal,)+) => {
        /// A standard property, for [`World::has`], which is quicker than asking by name.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Flag {
            $($(#[$doc])+ $flag,)+
        }

        impl Flag {
            /// The property's name.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$flag => $name,)+
                }
            }

            #[inline]
            pub(crate) fn named(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$flag),)+
                    _ => None,
                }
            }
        }
    };
}

flags! {
    /// It cannot be moved.
    Fixed = "fixed",
    /// It is part of the room's description: not listed, and not to be moved.
    Scenery = "scenery",
    /// It cannot be seen or named until this is cleared.
    Hidden = "hidden",
    /// The door or container is open.
    Open = "open",
    /// The door or container is locked.
    Locked = "locked",
    /// The container can be seen into when closed.
    Transparent = "transparent",
    /// Things can be put on it.
    Supporter = "supporter",
    /// People can get into or onto it.
    Enterable = "enterable",
    /// The room needs a light.
    Dark = "dark",
    /// It gives light, unless it is switchable and off.
    Light = "light",
    /// It can be switched on and off.
    Switchable = "switchable",
    /// It is switched on.
    Active = "active",
    /// Its holder is wearing it.
    Worn = "worn",
    /// Its holder is wielding it.
    Wielded = "wielded",
    /// It holds only so many things.
    Capacity = "capacity",
    /// It holds only so much weight.
    MaxWeight = "max_weight",
    /// It goes wherever someone else does.
    Following = "following",
    /// Not everyone may act on it.
    Allow = "allow",
    /// Its name is plural.
    Many = "many",
    /// Its name takes no article.
    Proper = "proper",
    /// It has an article of its own.
    Article = "article",
    /// It has a sentence of its own in a room's listing.
    Here = "here",
    /// The player's story has ended.
    Ended = "$ended",
    /// The builder is shown what decides each of their commands.
    Tracing = "$tracing",
    /// The player has a prompt.
    Prompt = "prompt",
    /// The player ignores someone.
    Ignoring = "$ignoring",
    /// It is part of a private copy.
 Copied = "$copy",
 /// They are walking a route.
 Travelling = "$route",
    /// The player uses a screen reader.
    ScreenReader = "$screen_reader",
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Flags(u32);

impl Flags {
    /// `proper` is set, to true or to false, and so is not guessed from the name.
    pub const PROPER_GIVEN: Self = Self(1 << 29);
    /// It is called something else than its definition is.
    pub const RENAMED: Self = Self(1 << 30);
    pub const WITNESS: Self = Self(1 << 31);

    #[inline]
    pub fn has(self, flag: Flag) -> bool {
        self.0 & 1 << flag as u32 != 0
    }

    #[inline]
    pub fn are(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// These flags, as the properties change them.
    pub fn under(self, props: &Props) -> Self {
        props.iter().fold(self, |flags, (name, value)| match Flag::named(name) {
            Some(flag) => {
                let flags = Self(flags.0 & !(1 << flag as u32) | u32::from(value.is_true()) << flag as u32);
                if flag == Flag::Proper && !value.is_nil() { flags.and(Self::PROPER_GIVEN) } else { flags }
            }
            None => flags,
        })
    }
}

#[inline]
fn is_a_name(property: &str) -> bool {
    matches!(property, "name" | "aliases" | "adjectives" | "plural")
}

impl Node {
    #[inline]
    pub fn has(&self, flag: Flag) -> bool {
        self.flags.has(flag)
    }
}

impl World {
    /// Whether a standard property is anything but nil or false.
    #[inline(always)]
    pub fn has(&self, entity: Entity, flag: Flag) -> bool {
        self.node(entity).is_some_and(|node| node.has(flag))
    }

    /// Keeps up what is derived from properties, after one has changed.
    #[inline]
    pub(super) fn changed(&mut self, slot: Slot, property: &str, path: &[crate::Key]) {
        let Node { kind, entity, .. } = self.nodes[slot];
        if kind == crate::Kind::Grid || entity.is_cell() {
            self.space_changed(entity, property, path);
        }
        if Flag::named(property).is_some() || is_a_name(property) {
            self.derive(slot);
        }
    }

    pub(super) fn derive(&mut self, slot: Slot) {
        let node = &mut self.nodes[slot];
        let was_notable = node.is_notable();
        node.flags = self.rules[node.def].flags.under(&node.props);
        if node.props.iter().any(|(name, _)| is_a_name(name)) {
            node.flags = node.flags.and(Flags::RENAMED);
        }
        node.vocabulary.take();
        self.has_copies |= node.has(Flag::Copied);
        if was_notable != node.is_notable() {
            let entity = node.entity;
            self.note_above(slot, &[entity], !was_notable);
        }
    }
}
