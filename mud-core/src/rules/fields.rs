//! The fields that the engine gives a meaning to.

use super::Mistake;
use super::schema::Schema;
use crate::base::{Props, Value};

macro_rules! flags {
    ($($(#[$doc:meta])+ $flag:ident = $name:literal: $takes:literal,)+) => {
        /// A standard property, for [`World::has`](crate::World::has), which is quicker than asking by name.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Flag {
            $($(#[$doc])+ $flag,)+
        }

        /// Each flag's name, and what it takes.
        const FLAGS: &[(&str, &str)] = &[$(($name, $takes)),+];

        impl Flag {
            /// The property's name.
            pub const fn name(self) -> &'static str {
                FLAGS[self as usize].0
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
    Fixed = "fixed": "boolean",
    /// It is part of the room's description: not listed, and not to be moved.
    Scenery = "scenery": "boolean",
    /// It cannot be seen or named until this is cleared.
    Hidden = "hidden": "boolean",
    /// The door or container is open.
    Open = "open": "boolean",
    /// The door or container is locked.
    Locked = "locked": "boolean",
    /// The container can be seen into when closed.
    Transparent = "transparent": "boolean",
    /// Things can be put on it.
    Supporter = "supporter": "boolean",
    /// People can get into or onto it. If the property is `"ride"`, it goes where they `go`.
    Enterable = "enterable": "boolean|=ride",
    /// The room needs a light.
    Dark = "dark": "boolean",
    /// It gives light, unless it is switchable and off.
    Light = "light": "any",
    /// It can be switched on and off.
    Switchable = "switchable": "boolean",
    /// It is switched on.
    Active = "active": "boolean",
    /// Its holder is wearing it.
    Worn = "worn": "boolean",
    /// Its holder is wielding it.
    Wielded = "wielded": "boolean",
    /// It holds only so many things.
    Capacity = "capacity": "any number",
    /// It holds only so much weight.
    MaxWeight = "max_weight": "any number",
    /// It goes wherever someone else does.
    Following = "following": "any",
    /// Not everyone may act on it.
    Allow = "allow": "role or function",
    /// Not everyone may touch it, or anything inside it.
    AllowTouch = "allow_touch": "role or function",
    /// Its method `bar_way` is asked about everyone who would leave its room.
    Guards = "guards": "any",
    /// Its name is plural.
    Many = "many": "boolean",
    /// Its name takes no article.
    Proper = "proper": "boolean",
    /// It has an article of its own.
    Article = "article": "text",
    /// It has a sentence of its own in a room's listing.
    Here = "here": "own message|function|only false",
    /// The player's story has ended.
    Ended = "$ended": "any",
    /// The player has been asked a question.
    Asked = "$prompt": "any",
    /// The builder is shown what decides each of their commands.
    Tracing = "$tracing": "any",
    /// The player has a prompt.
    Prompt = "prompt": "own message",
    /// The player ignores someone.
    Ignoring = "$ignoring": "any",
    /// The player is muted or, on the world, someone has been.
    Muted = "$muted": "any",
    /// The player was last shown darkness.
    InTheDark = "$dark": "any",
    /// Modifiers are in force on some of its properties.
    Modified = "$modifiers": "any",
    /// It is part of a private copy.
    Copied = "$copy": "any",
    /// They are in the middle of something that a typed command interrupts.
    Busy = "$route": "any",
    /// The player uses a screen reader.
    ScreenReader = "$screen_reader": "any",
}

/// What the engine or a feature knows of a field.
#[derive(Debug, Clone)]
pub struct Field {
    pub(crate) name: &'static str,
    pub(crate) storage: Storage,
    schema: Schema,
    /// Its text is a template about `self`.
    pub(crate) is_template: bool,
    /// An extension adds to its entries, where any other is replaced.
    pub(crate) merges: bool,
}

/// Where a field's value is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Storage {
    /// The linker makes it part of the rules, so it cannot be set in play.
    Linked,
    /// It is a plain property, which is read without looking for a component.
    Plain,
    /// It may be a property or a component.
    Either,
    /// Play gives it, so it is not suggested for a misspelt field of a definition.
    InPlay,
}

impl Field {
    pub(crate) fn new(name: &'static str, storage: Storage, schema: impl Into<Schema>) -> Self {
        Self { name, storage, schema: schema.into(), is_template: false, merges: false }
    }

    /// A plain property, which takes what these words of the notation do.
    pub fn plain(name: &'static str, takes: &str) -> Self {
        Self::new(name, Storage::Plain, takes)
    }

    /// One that no definition need have.
    pub fn in_play(name: &'static str) -> Self {
        Self::new(name, Storage::InPlay, Schema::Any)
    }

    /// A table of texts or functions by name.
    pub(crate) fn texts(name: &'static str) -> Self {
        let entries = Schema::Fields(vec![("*".into(), "text|function".into())]);
        Self { merges: true, ..Self::new(name, Storage::Plain, entries) }
    }

    pub(crate) fn template(self) -> Self {
        Self { is_template: true, ..self }
    }

    /// Those of the engine itself.
    pub(super) fn standard() -> Vec<Self> {
        let words = |name| Self::new(name, Storage::Plain, Schema::List(Schema::Text.into()));
        let mut fields = vec![
            Self::plain("name", "own name"),
            Self::plain("desc", "own message|function").template(),
            Self::texts("details").template(),
            words("aliases"),
            words("adjectives"),
            Self::plain("plural", "text"),
            Self::plain("counter", "text"),
            Self::plain("pronouns", "=he|=she|=it|=they"),
            Self::plain("keep", "boolean"),
            Self::new("weight", Storage::Either, "any number"),
        ];
        for &(name, takes) in FLAGS.iter().filter(|(name, _)| !name.starts_with('$')) {
            fields.push(Self { is_template: takes.starts_with("own message"), ..Self::plain(name, takes) });
        }
        let untyped = [
            (Storage::Linked, "parent exits start at stock between template renamed_from key"),
            (Storage::Linked, "before instead after witness on"),
            (Storage::Either, "score max_score sight"),
            (Storage::InPlay, "grid tile x y width height wall cost glyph"),
        ];
        for (storage, names) in untyped {
            fields.extend(names.split(' ').map(|name| Self::new(name, storage, Schema::Any)));
        }
        fields
    }

    /// Checks a value and writes it out in full.
    pub(crate) fn fit(&self, value: &mut Value) -> Result<(), Mistake> {
        self.schema.fit(value, &()).map_err(|misfit| misfit.for_author(self.name))
    }
}

/// A bit for each [`Flag`], and for four more facts.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Flags(u64);

/// The bits after the flags' own.
const fn extra(index: usize) -> Flags {
    assert!(FLAGS.len() + index < u64::BITS as usize, "the flags do not fit; make `Flags` wider");
    Flags(1 << (FLAGS.len() + index))
}

impl Flags {
    /// `proper` is set, to true or to false, and so is not guessed from the name.
    pub const PROPER_GIVEN: Self = extra(0);
    /// It is called something else than its definition is.
    pub const RENAMED: Self = extra(1);
    pub const WITNESS: Self = extra(2);
    /// `enterable` is "ride".
    pub const RIDABLE: Self = extra(3);

    pub const fn of(mut flags: &[Flag]) -> Self {
        let mut bits = 0;
        while let [flag, rest @ ..] = flags {
            (bits, flags) = (bits | 1 << *flag as u32, rest);
        }
        Self(bits)
    }

    #[inline]
    pub fn has(self, flag: Flag) -> bool {
        self.0 & 1 << flag as u32 != 0
    }

    #[inline]
    pub fn are(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// These flags, as the properties change them.
    pub fn under(self, props: &Props) -> Self {
        props.iter().fold(self, |flags, (name, value)| match Flag::named(name) {
            Some(flag) => {
                let flags = Self(flags.0 & !(1 << flag as u32) | u64::from(value.is_true()) << flag as u32);
                match flag {
                    Flag::Proper if !value.is_nil() => flags.and(Self::PROPER_GIVEN),
                    Flag::Enterable if value.as_str() == Some("ride") => flags.and(Self::RIDABLE),
                    Flag::Enterable => Self(flags.0 & !Self::RIDABLE.0),
                    _ => flags,
                }
            }
            None => flags,
        })
    }
}
