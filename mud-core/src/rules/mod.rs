//! Everything that an author writes: definitions, commands, hooks and messages. It never changes in play.

mod builder;
mod candidate;
mod code;
mod command;
mod definition;
mod directions;
mod exit;
mod extensions;
mod fields;
mod forms;
mod grid;
mod help;
mod hooks;
mod link;
mod lookup;
mod pattern;
mod permission;
mod problem;
mod registries;
mod rephrasing;
mod requests;
mod schema;
mod toml;
mod views;

use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

use foldhash::HashMap;

pub(crate) use builder::view_of;
pub use builder::{RulesBuilder, Scripting};
pub use candidate::{Amount, Candidate, Offer};
pub(crate) use candidate::{COUNT, Source, Supplier};
pub(crate) use code::Code;
pub use command::{Command, CommandInfo};
pub(crate) use command::{CommandId, CommandRegistry, GivesWay, PatternIndex, Verb};
pub use definition::{Definition, Kind};
pub(crate) use directions::Directions;
pub(crate) use exit::{DefExit, Passage};
pub use fields::{Field, Flag};
pub(crate) use fields::{Flags, Storage};
pub(crate) use forms::{Form, group};
pub(crate) use grid::{DEFAULT, Grid, Ground, Shape, Space, Surface};
use help::Help;
pub(crate) use hooks::{ANY, EntityEvent, Hook, Trigger};
pub use hooks::{Event, Phase};
pub use link::{MAP_FILES, joined};
pub use lookup::Lookup;
pub(crate) use pattern::{Pattern, Slot, SlotKind, SlotSpec, Token};
pub use permission::Allow;
pub use problem::{Problem, Problems, Severity};
pub use registries::Entry;
pub(crate) use registries::no_such;
pub(crate) use rephrasing::Rephrasing;
pub use requests::{Asked, Client, Request};
pub(crate) use requests::{RESERVED, Requests};
pub(crate) use schema::{Context, Mistake, mistake, whole};
pub use schema::{Schema, ValueType};

use crate::base::{
    Column, Fault, Function, Limits, NIL, Origin, Props, Str, Table, Value, Watchdog, did_you_mean,
};
use crate::text::{Catalogue, Lexicon, Theme, Vocabulary};
use extensions::Extensions;

/// The definition of [`Entity::WORLD`](crate::Entity::WORLD).
pub(crate) const WORLD: &str = "$world";

/// One more than its index, so that an absent one takes no more room.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct DefId(NonZeroU32);

impl DefId {
    /// From the first.
    fn all() -> impl Iterator<Item = Self> + Clone {
        (0..).map(|index| Self(NonZeroU32::MIN.saturating_add(index)))
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// A definition with its ids resolved.
pub(crate) struct Def {
    pub id: Str,
    pub kind: Kind,
    pub origin: Origin,
    /// These three follow from its properties and its parents'.
    pub name: Str,
    pub flags: Flags,
    pub vocabulary: std::sync::OnceLock<Box<Vocabulary>>,
    /// It exists once, and is not a template.
    pub unique: bool,
    pub parent: Option<DefId>,
    pub at: Option<DefId>,
    pub sides: Option<[DefId; 2]>,
    /// Its own; the rest are its parents'.
    pub props: Props,
    pub hooks: Box<[Hook]>,
    pub exits: Box<[DefExit]>,
    /// `None` leaves it to the parent.
    pub stock: Option<std::sync::Arc<[Stock]>>,
    pub space: Option<Box<Space>>,
}

impl Def {
    /// A problem at its declaration.
    pub fn problem(&self, message: impl std::fmt::Display) -> Problem {
        Problem::new(format!("{} \"{}\": {message}", self.kind.word(), self.id), Some(self.origin.clone()))
    }

    #[inline]
    pub fn grid(&self) -> Option<&Grid> {
        if let Space::Grid(grid) = self.space.as_deref()? { Some(grid) } else { None }
    }

    /// The grid that it is a tile of.
    #[inline]
    pub fn tile_of(&self) -> Option<DefId> {
        if let &Space::Tile(grid, _) = self.space.as_deref()? { Some(grid) } else { None }
    }

    #[inline]
    pub fn exit(&self, direction: &str) -> Option<&DefExit> {
        self.exits.iter().find(|exit| exit.direction() == direction)
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Stock {
    pub def: DefId,
    pub count: u32,
    pub every: Option<crate::base::Delay>,
}

/// A checked set of rules, ready for an [`Engine`](crate::Engine). Many engines can share one.
#[derive(derive_more::Debug)]
#[debug("Rules {{ id: {id:?}, .. }}")]
pub struct Rules {
    pub(crate) id: Str,
    pub(crate) name: Str,
    pub(crate) fingerprint: u64,
    pub(crate) limits: Limits,
    /// Sorted by id, so that the order of files changes nothing.
    pub(crate) defs: Vec<Def>,
    /// Also under the old names of areas.
    pub(crate) ids: HashMap<Str, DefId>,
    pub(crate) renamed: HashMap<Str, DefId>,
    /// Where an extension last set a definition's field.
    pub(crate) extended: HashMap<(Str, Str), Origin>,
    pub(crate) start: DefId,
    pub(crate) grids: Vec<DefId>,
    /// The things that are in several rooms, by each place or parent of places that their `at` lists.
    pub(crate) shared: HashMap<DefId, Vec<DefId>>,
    /// The ids that are defined in areas, without them.
    pub(crate) area_ids: std::sync::OnceLock<foldhash::HashSet<Str>>,
    /// What `trace` calls each function, by its address.
    pub(crate) labels: std::sync::OnceLock<HashMap<usize, String>>,
    pub(crate) fields: Vec<Field>,
    /// The properties that have a shape, sorted.
    pub(crate) shaped: Vec<Str>,
    pub(crate) registries: Vec<(Str, Table)>,
    /// By the registry's word and the id, even of an entry that did not fit its shape.
    pub(crate) entry_origins: HashMap<(Str, Str), Origin>,
    pub(crate) commands: CommandRegistry,
    /// By [`EntityEvent`]: whether any definition has a hook for it.
    pub(crate) has_hooks_for: [bool; 4],
    pub(crate) directions: Directions,
    pub(crate) lexicon: Lexicon,
    help: Help,
    pub(crate) catalogue: Catalogue,
    pub(crate) theme: Theme,
    pub(crate) events: Vec<(Event, Function)>,
    pub(crate) requests: Requests,
    pub(crate) views: views::Views,
    pub(crate) extensions: Extensions,
    /// Sorted by number.
    pub(crate) migrations: Vec<(u32, Function, Origin)>,
    pub(crate) columns: Vec<Box<dyn Column>>,
    pub(crate) log: Vec<String>,
    pub(crate) watchdog: Option<fn() -> Box<dyn Watchdog>>,
}

impl Rules {
    /// Starts a set of rules with the standard verbs in it. [`RulesBuilder::bare`] starts one without.
    pub fn builder() -> RulesBuilder {
        RulesBuilder::default()
    }

    fn empty() -> Self {
        Self {
            id: "world".into(),
            name: Str::new(),
            fingerprint: 0,
            limits: Limits::default(),
            defs: Vec::new(),
            ids: HashMap::default(),
            renamed: HashMap::default(),
            extended: HashMap::default(),
            start: DefId(NonZeroU32::MIN),
            grids: Vec::new(),
            shared: HashMap::default(),
            area_ids: Default::default(),
            labels: Default::default(),
            fields: Field::standard(),
            shaped: Vec::new(),
            registries: Vec::new(),
            entry_origins: HashMap::default(),
            commands: Default::default(),
            has_hooks_for: [false; 4],
            directions: Default::default(),
            lexicon: Default::default(),
            help: Help::default(),
            catalogue: Catalogue::english(),
            theme: Theme::default(),
            events: Vec::new(),
            requests: Requests::default(),
            views: Default::default(),
            extensions: Extensions::default(),
            migrations: Vec::new(),
            columns: Vec::new(),
            log: Vec::new(),
            watchdog: None,
        }
    }

    pub(crate) fn handlers(&self, wanted: Event) -> impl Iterator<Item = &Function> {
        self.events.iter().filter(move |(event, _)| *event == wanted).map(|(_, handler)| handler)
    }

    /// What ties a save to this world.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The world's name, for players.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A number that changes when the world's source does.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// What one command may do.
    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// How each style looks on a terminal.
    pub fn theme(&self) -> &Theme {
        &self.theme
    }

    /// A fresh watchdog of the kind that these rules ask for.
    pub fn watchdog(&self) -> Option<Box<dyn Watchdog>> {
        self.watchdog.map(|make| make())
    }

    pub(crate) fn origin_of<'a>(&'a self, def: &'a Def, field: &str) -> &'a Origin {
        self.extended.get(&(def.id.clone(), field.into())).unwrap_or(&def.origin)
    }

    pub(crate) fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    pub(crate) fn find(&self, id: &str) -> Option<DefId> {
        self.ids.get(id).copied()
    }

    pub(crate) fn find_or_renamed(&self, id: &str) -> Option<DefId> {
        self.find(id).or_else(|| self.renamed.get(id).copied())
    }

    pub(crate) fn lookup(&self, id: &str) -> Result<DefId, Fault> {
        self.lookup_in(id, None)
    }

    fn lookup_in(&self, id: &str, area: Option<&str>) -> Result<DefId, Fault> {
        find_in(&self.ids, id, area)
            .or_else(|why| self.renamed.get(id).copied().ok_or_else(|| Fault::new(why)))
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = (DefId, &Def)> + Clone {
        DefId::all().zip(&self.defs)
    }

    /// A definition, its parent, and so on.
    #[inline]
    pub(crate) fn lineage(&self, def: DefId) -> impl Iterator<Item = &Def> {
        std::iter::successors(Some(&self[def]), |def| def.parent.map(|parent| &self[parent]))
    }

    #[inline]
    pub(crate) fn default_of(&self, def: DefId, name: &str) -> &Value {
        self.lineage(def).find_map(|def| def.props.get(name)).unwrap_or(&NIL)
    }

    /// The things that are in several rooms, one of which is of this definition.
    pub(crate) fn shared_in(&self, room: DefId) -> impl Iterator<Item = DefId> {
        let lineage = std::iter::successors(Some(room), |&def| self[def].parent);
        lineage.filter_map(|place| self.shared.get(&place)).flatten().copied()
    }

    /// A tile's grid; any other definition itself.
    pub(crate) fn grid_or_self(&self, def: DefId) -> DefId {
        self[def].tile_of().unwrap_or(def)
    }

    pub(crate) fn stock(&self, def: DefId) -> &[Stock] {
        self.lineage(def).find_map(|def| def.stock.as_deref()).unwrap_or_default()
    }

    /// Every command.
    pub fn commands(&self) -> impl Iterator<Item = CommandInfo<'_>> {
        self.commands.verbs.iter().map(|verb| CommandInfo { verb, catalogue: &self.catalogue })
    }

    /// The name of every view.
    pub fn views(&self) -> impl Iterator<Item = &str> {
        self.views.names()
    }

    /// An entry of the catalogue as it is written, or nothing.
    pub fn message(&self, key: &str) -> &str {
        self.catalogue.text(key)
    }

    /// A direction as players read it.
    pub fn direction_label<'a>(&'a self, direction: &'a str) -> &'a str {
        self.directions.label(direction)
    }

    /// The name of the exit that a word stands for: `"north"` for `"N"`.
    pub fn exit_name(&self, word: &str) -> Result<Str, Fault> {
        self.directions.exit_name(word).map_err(Fault::new)
    }
}

fn find_in(ids: &HashMap<Str, DefId>, id: &str, area: Option<&str>) -> Result<DefId, String> {
    let own = area
        .filter(|_| !id.contains(':'))
        .and_then(|area| ids.get(ecow::eco_format!("{area}:{id}").as_str()));
    own.or_else(|| ids.get(id)).copied().ok_or_else(|| {
        let known = || ids.keys().map(Str::as_str).filter(|id| !id.starts_with('$'));
        let elsewhere =
            known().filter(|known| known.split_once(':').is_some_and(|(_, bare)| bare == id)).min();
        let as_written = known()
            .map(|known| area.and_then(|area| known.strip_prefix(area)?.strip_prefix(':')).unwrap_or(known));
        let hint = elsewhere
            .map_or_else(|| did_you_mean(id, as_written), |full| format!("; did you mean \"{full}\"?"));
        format!("nothing is defined as \"{id}\"{hint}")
    })
}

impl Index<DefId> for Rules {
    type Output = Def;

    #[inline]
    fn index(&self, def: DefId) -> &Def {
        &self.defs[def.index()]
    }
}

impl IndexMut<DefId> for Rules {
    fn index_mut(&mut self, def: DefId) -> &mut Def {
        &mut self.defs[def.index()]
    }
}
