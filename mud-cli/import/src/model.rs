//! An area as every dialect describes it. Text is as the file has it, colour codes and line breaks included.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::data::{Data, Fields};
use super::text::Codes;

pub type Vnum = i64;

/// By their numbers in the files. Only tbaMUD has the last four.
pub const DIRECTIONS: [&str; 10] =
    ["north", "east", "south", "west", "up", "down", "northwest", "northeast", "southeast", "southwest"];

/// Where a record starts.
#[derive(Debug, Clone, Default)]
pub struct Place {
    pub file: Arc<str>,
    pub line: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

#[derive(Default)]
pub struct Area {
    /// The name of its folder.
    pub id: String,
    pub name: String,
    pub credits: String,
    pub format: Format,
    pub codes: Codes,
    pub vnums: Option<RangeInclusive<Vnum>>,
    pub schedule: Schedule,
    pub rooms: Vec<Room>,
    pub mobs: Vec<Mob>,
    pub objects: Vec<Object>,
    pub resets: Vec<Reset>,
    pub shops: Vec<Shop>,
    pub helps: Vec<Help>,
    pub socials: Vec<Social>,
    pub programs: Vec<Program>,
    pub attachments: Vec<Attachment>,
    /// What has no counterpart. Each kind of record has such a field.
    pub kept: Fields,
}

/// An area whose records are in several is in the latest of them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Format {
    #[default]
    Circle,
    Tba,
    Merc,
    Rom,
}

impl Format {
    pub fn name(self) -> &'static str {
        ["CircleMUD", "tbaMUD", "Merc", "ROM"][self as usize]
    }
}

/// When an area's resets run again, in minutes.
#[derive(Debug, Clone, Copy, Default)]
pub enum Schedule {
    #[default]
    Never,
    WhenEmpty(i64),
    Always(i64),
}

#[derive(Debug, Clone, Default)]
pub struct Flags(pub Vec<String>);

impl Flags {
    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|flag| flag == name)
    }

    /// Removes a flag that has found its counterpart, and says whether it was set.
    pub fn take(&mut self, name: &str) -> bool {
        self.0.extract_if(.., |flag| flag == name).count() > 0
    }
}

impl From<Flags> for Data {
    fn from(flags: Flags) -> Self {
        flags.0.into()
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Dice {
    pub count: i64,
    pub sides: i64,
    pub bonus: i64,
}

impl Dice {
    pub fn between(least: i64, most: i64) -> Self {
        Self { count: 1, sides: most - least + 1, bonus: least - 1 }
    }
}

impl fmt::Display for Dice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}d{}", self.count, self.sides)?;
        if self.bonus == 0 { Ok(()) } else { write!(f, "{:+}", self.bonus) }
    }
}

/// An extra description.
#[derive(Debug, Clone)]
pub struct Detail {
    pub keywords: String,
    pub text: String,
}

#[derive(Default)]
pub struct Room {
    pub vnum: Vnum,
    pub place: Place,
    pub name: String,
    pub desc: String,
    pub flags: Flags,
    pub sector: String,
    pub exits: Vec<Exit>,
    pub details: Vec<Detail>,
    pub kept: Fields,
}

#[derive(Default)]
pub struct Exit {
    pub direction: &'static str,
    pub desc: String,
    pub keywords: String,
    /// With `pickproof`, `hidden` and the like.
    pub door: Option<Flags>,
    pub key: Option<Vnum>,
    pub to: Option<Vnum>,
}

/// How a mob or an object is spoken of.
#[derive(Default)]
pub struct Names {
    pub keywords: String,
    /// "a loaf of bread".
    pub short: String,
    /// "A loaf of bread lies here."
    pub long: String,
}

#[derive(Default)]
pub struct Mob {
    pub vnum: Vnum,
    pub place: Place,
    pub names: Names,
    pub desc: String,
    pub flags: Flags,
    pub pronouns: &'static str,
    pub is_standing: bool,
    pub level: i64,
    /// Beyond what its level gives.
    pub to_hit: i64,
    /// 10 for bare skin; lower is better.
    pub armour_class: i64,
    pub health: Dice,
    pub damage: Dice,
    pub attack: Option<String>,
    pub money: i64,
    pub experience: Option<i64>,
    pub kept: Fields,
}

#[derive(Default)]
pub struct Object {
    pub vnum: Vnum,
    pub place: Place,
    pub names: Names,
    /// "weapon", "potion": what shops go by.
    pub kind: String,
    pub purpose: Purpose,
    pub flags: Flags,
    /// `take`, `wield` and the parts of the body.
    pub wear: Flags,
    pub level: i64,
    pub weight: i64,
    pub cost: i64,
    pub bonuses: Vec<(String, i64)>,
    pub details: Vec<Detail>,
    /// What is written on a note.
    pub text: String,
    pub kept: Fields,
}

/// What an object's values mean, for the kinds that have a counterpart.
#[derive(Default)]
pub enum Purpose {
    #[default]
    None,
    /// Negative hours never run out.
    Light {
        hours: i64,
    },
    /// With no figure, it goes by the level of its bearer. So does armour.
    Weapon {
        damage: Option<Dice>,
        attack: String,
    },
    Armour(Option<i64>),
    /// The flags are `closeable`, `pickproof`, `closed`, `locked` and `put_on`.
    Container {
        max_weight: i64,
        flags: Flags,
        key: Option<Vnum>,
    },
    /// With no measures, it never runs dry.
    Drink {
        measures: Option<(i64, i64)>,
        liquid: String,
        poisoned: bool,
    },
    Food {
        hours: i64,
        poisoned: bool,
    },
    Money(i64),
    Portal {
        to: Vnum,
    },
}

pub struct Reset {
    pub place: Place,
    /// As it is written.
    pub line: String,
    pub step: Step,
    /// A limit on its object that the server does not keep to.
    pub loose_limit: Option<(Vnum, i64)>,
}

/// A `limit` is the most that there may be in the whole world.
pub enum Step {
    Mob {
        vnum: Vnum,
        room: Vnum,
        room_limit: Option<i64>,
        limit: Option<i64>,
    },
    Object {
        vnum: Vnum,
        room: Vnum,
        limit: Option<i64>,
    },
    /// To the mob before it. A position is a number of the body's places.
    Give {
        vnum: Vnum,
        position: Option<i64>,
        limit: Option<i64>,
    },
    Put {
        vnum: Vnum,
        container: Vnum,
        count: i64,
        limit: Option<i64>,
    },
    Remove {
        vnum: Vnum,
        room: Vnum,
    },
    Door {
        room: Vnum,
        direction: i64,
        state: i64,
    },
    Other {
        room: Option<Vnum>,
    },
}

#[derive(Default)]
pub struct Shop {
    pub place: Place,
    pub keeper: Vnum,
    /// What never runs out. With none, it is whatever the resets give the keeper.
    pub goods: Option<Vec<Vnum>>,
    /// Kinds of object.
    pub buys: Vec<String>,
    /// Times an object's cost: what a player pays, and is paid.
    pub sell_rate: f64,
    pub buy_rate: f64,
    /// When it opens and closes.
    pub hours: Vec<[i64; 2]>,
    pub kept: Fields,
}

pub struct Help {
    pub place: Place,
    pub keywords: String,
    /// The least level that may read it.
    pub level: i64,
    pub text: String,
}

#[derive(Default)]
pub struct Social {
    pub place: Place,
    pub name: String,
    /// What the actor and the others read.
    pub alone: [String; 2],
    /// What the actor, the others and the target read.
    pub at: [String; 3],
    pub at_self: [String; 2],
    pub kept: Fields,
}

/// A script or quest that has a vnum of its own.
pub struct Program {
    /// `triggers`, `quests` or `mob_programs`.
    pub sort: &'static str,
    pub vnum: Vnum,
    pub fields: Fields,
}

/// Something to keep on a mob that may be in another file, such as a special procedure.
pub struct Attachment {
    pub place: Place,
    pub mob: Vnum,
    pub field: &'static str,
    pub value: String,
}
