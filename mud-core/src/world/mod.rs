//! Everything that changes in play. All writes go through the journal, so they can be undone and saved.

mod budget;
mod capacity;
mod cells;
mod components;
mod containment;
mod copies;
mod displaced;
mod events;
mod exits;
mod flags;
mod growth;
mod index;
mod instances;
mod journal;
mod light;
mod loads;
mod modifiers;
mod notes;
mod overload;
mod people;
mod props;
mod record;
mod sanctions;
mod saving;
mod shared;
mod show;
mod tiles;
mod timers;
mod tracked;

use std::collections::BTreeSet;
use std::num::NonZeroU64;
use std::sync::Arc;
use std::time::Duration;

use foldhash::HashMap;
use rand_pcg::Pcg64Mcg;
use slotmap::SlotMap;

pub(crate) use cells::LAYOUT;
pub(crate) use components::{check_components, finish_loading_components};
pub(crate) use containment::Place;
pub(crate) use copies::{COPY, INNER, LEFT_BY, MEMBERS, OUTSIDE};
pub(crate) use displaced::{CHANGED_BY_MOVING, DISPLACED, IN_USE, displace, displaced_from, is_unmoved};
pub use events::WorldEvent;
pub use exits::Exit;
pub(crate) use growth::Baseline;
pub use growth::Growth;
pub use journal::on_rollback;
pub(crate) use journal::{Deed, Mark};
pub(crate) use people::{ACCOUNT, GUEST};
pub(crate) use record::{Change, Header, Record};
pub(crate) use sanctions::{ADDRESS, Sanctions, Suspect};
pub(crate) use show::{FUTURE_ID, id_of};
pub(crate) use tiles::{TILES, square_key, square_of};
pub(crate) use timers::{MAX_FAULTS, Timer, method_of};

use crate::base::{Column, Entity, Fault, Props, Slot, Str, Value, did_you_mean, fold};
use crate::rules::{Def, DefId, Flags, Kind, Rules};
use crate::text::Vocabulary;
use budget::Budget;

#[derive(Clone)]
pub(crate) struct Node {
    pub entity: Entity,
    pub def: DefId,
    pub kind: Kind,
    /// It is the one instance of a definition that exists once.
    pub placed: bool,
    /// Destroyed, but kept until the commit so that it can still be named and brought back.
    pub(crate) dead: bool,
    /// It has not moved since it was made.
    original: bool,
    pub flags: Flags,
    links: containment::Links,
    tracked: tracked::Tracked,
    /// Made when first needed, if it is not the definition's.
    pub vocabulary: std::cell::OnceCell<Box<Vocabulary>>,
    /// Only what differs from the definition.
    props: Props,
    /// The [`name_bit`](props::name_bit) of each name that `props` has ever held, so that most misses need no search.
    name_bits: u32,
}

impl Node {
    fn new(entity: Entity, def: DefId, rules: &Rules) -> Self {
        Self {
            entity,
            def,
            kind: rules[def].kind,
            placed: false,
            dead: false,
            original: false,
            flags: Default::default(),
            links: Default::default(),
            tracked: None,
            vocabulary: Default::default(),
            props: Default::default(),
            name_bits: 0,
        }
    }
}

/// The state of a game: entities, their properties and places, timers, the clock and the dice.
#[derive(derive_more::Debug)]
#[debug("World {{ .. }}")]
pub struct World {
    pub(crate) rules: Arc<Rules>,
    pub(crate) budget: Budget,
    nodes: SlotMap<Slot, Node>,
    slots: index::Index,
    /// By definition.
    placed: Vec<Option<Entity>>,
    instances: std::cell::OnceCell<instances::Instances>,
    cells: cells::Cells,
    /// Every flag that any entity has ever had. The rules for the rest cost nothing.
    flags_ever: Flags,
    /// The private copies that a player has left in this transaction.
    pub(crate) vacated: Vec<Entity>,
    /// The players, and holders of players, whose light may have changed in this transaction.
    pub(crate) relit: Vec<Entity>,
    present: BTreeSet<Entity>,
    /// Players by folded name. An entry may be for one who no longer exists.
    pub(crate) accounts: HashMap<Str, Entity>,
    columns: Vec<Box<dyn Column>>,
    timers: timers::Timers,
    overload: overload::Overload,
    capacity: capacity::Capacity,
    /// Entities whose definition is missing, and what they hold.
    dormant: Vec<(Entity, Record)>,
    journal: journal::Journal,
    loads: loads::Loads,
    /// Those that the host has not taken yet; `None` unless it wants them.
    pub(crate) events: Option<Vec<WorldEvent>>,
    /// Nanoseconds of play.
    now: u64,
    /// Neither of these two is rewound by a rollback: ids must stay unique, and a retry must roll again.
    rng: Pcg64Mcg,
    next_id: NonZeroU64,
    /// Orders arrivals in a holder, and timers that fall due together.
    next_order: u64,
}

impl World {
    /// The rules in force.
    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    /// How long the game has been running, over all its life.
    pub fn now(&self) -> Duration {
        Duration::from_nanos(self.now)
    }

    /// The game's only source of chance.
    pub fn rng(&mut self) -> &mut impl rand::Rng {
        &mut self.rng
    }

    /// Whether the entity is in this world and has not been destroyed.
    #[inline]
    pub fn exists(&self, entity: Entity) -> bool {
        self.node(entity).is_some_and(|node| !node.dead)
    }

    /// Every entity, oldest first.
    pub fn entities(&self) -> Vec<Entity> {
        self.entities_where(|node| node.entity != Entity::WORLD)
    }

    /// Oldest first. It goes through the whole world.
    fn entities_where(&self, wanted: impl Fn(&Node) -> bool) -> Vec<Entity> {
        let nodes = self.nodes.values().filter(|node| !node.dead && wanted(node));
        let mut entities: Vec<_> = nodes.map(|node| node.entity).collect();
        entities.sort_unstable();
        entities
    }

    /// Every room and grid but those that a library keeps for itself, oldest first.
    pub fn rooms(&self) -> Vec<Entity> {
        let is_a_place = |def: &Def| {
            matches!(def.kind, Kind::Room | Kind::Grid) && def.tile_of().is_none() && !def.origin.is_module()
        };
        self.entities_where(|node| node.entity != Entity::WORLD && is_a_place(&self.rules[node.def]))
    }

    /// The players who are in the game, oldest first.
    pub fn players(&self) -> impl Iterator<Item = Entity> {
        self.present.iter().copied()
    }

    /// The player who connects under this name, in any letter case, whether present or not.
    pub fn player_named(&self, name: &str) -> Option<Entity> {
        self.accounts.get(&*fold(name)).copied().filter(|&player| self.exists(player))
    }

    /// Whether the entity is a player who is in the game.
    #[inline]
    pub fn is_playing(&self, entity: Entity) -> bool {
        self.node(entity).is_some_and(|node| node.kind == Kind::Player && self.above(node).next().is_some())
    }

    /// What kind of entity it is.
    #[inline]
    pub fn kind(&self, entity: Entity) -> Option<Kind> {
        self.node(entity).map(|node| node.kind)
    }

    /// The id of the entity's definition.
    pub fn definition(&self, entity: Entity) -> Option<&Str> {
        self.def(entity).map(|def| &def.id)
    }

    /// Whether the entity was made from the definition `id`, or from one that descends from it.
    pub fn is(&self, entity: Entity, id: &str) -> bool {
        self.node(entity).is_some_and(|node| self.rules.lineage(node.def).any(|def| def.id == id))
    }

    /// The one instance of a room, a door or a thing with `at`; `None` once it has been destroyed.
    pub fn the(&self, id: &str) -> Result<Option<Entity>, Fault> {
        let def = self.rules.lookup(id)?;
        if !self.rules[self.rules.grid_or_self(def)].unique {
            let why = "is a template, so there is no single one; give it `at`, or spawn it";
            return Err(Fault::new(format!("\"{id}\" {why}")));
        }
        Ok(self.instance(def))
    }

    /// The area that an entity's definition is in.
    pub fn area(&self, entity: Entity) -> Option<&str> {
        Some(self.definition(entity)?.split_once(':')?.0)
    }

    /// Where new players begin.
    pub fn start(&self) -> Entity {
        self.instance(self.rules.start).expect("the start room cannot be destroyed")
    }

    /// Counts work against the running command's [`Limits::steps`](crate::Limits::steps).
    #[inline]
    pub fn spend(&mut self, steps: u64) -> Result<(), Fault> {
        self.budget.steps(steps)
    }

    pub(crate) fn has_method(&self, entity: Entity, method: &str) -> bool {
        matches!(self.prop(entity, method), Value::Function(_))
    }

    /// Checks that the entity has a method, so that a typo fails where it was written and not when it is due.
    pub(crate) fn check_method(&self, entity: Entity, method: &str) -> Result<(), Fault> {
        if self.has_method(entity, method) {
            return Ok(());
        }
        let def = self.node(entity).filter(|node| !node.dead).ok_or_else(|| self.gone(entity))?.def;
        let props = self.rules.lineage(def).flat_map(|def| def.props.iter());
        let methods = props.filter(|(_, value)| matches!(value, Value::Function(_)));
        let hint = did_you_mean(method, methods.map(|(name, _)| name.as_str()));
        Err(Fault::new(format!("\"{}\" has no method \"{method}\"{hint}", self.rules[def].id)))
    }

    #[inline]
    pub(crate) fn instance(&self, def: DefId) -> Option<Entity> {
        self.placed[def.index()]
            .or_else(|| self.landmark(self.placed[self.rules[def].tile_of()?.index()]?, def))
    }

    #[inline(always)]
    pub(crate) fn node(&self, entity: Entity) -> Option<&Node> {
        match self.slots.get(entity) {
            Some(slot) => Some(&self.nodes[slot]),
            None => self.unmade_cell(entity),
        }
    }

    #[inline]
    pub(crate) fn def(&self, entity: Entity) -> Option<&Def> {
        self.node(entity).map(|node| &self.rules[node.def])
    }

    #[inline]
    pub(crate) fn def_id(&self, entity: Entity) -> Option<DefId> {
        self.node(entity).map(|node| node.def)
    }

    /// The id of the entity's definition, or nothing if it is gone.
    pub(crate) fn id(&self, entity: Entity) -> &str {
        self.definition(entity).map_or("", |id| id)
    }

    /// The slot of an entity that may be changed.
    #[inline]
    pub(crate) fn living(&mut self, entity: Entity) -> Result<Slot, Fault> {
        match self.slots.get(entity) {
            Some(slot) if !self.nodes[slot].dead => Ok(slot),
            Some(_) => Err(self.gone(entity)),
            None => self.make_cell(entity).unwrap_or_else(|| Err(self.gone(entity))),
        }
    }

    #[cold]
    fn gone(&self, entity: Entity) -> Fault {
        match self.definition(entity) {
            Some(id) => Fault::new(format!("this \"{id}\" has been destroyed")),
            None => Fault::new(format!("{entity} no longer exists")),
        }
    }

    pub(crate) fn order(&mut self) -> u64 {
        self.next_order += 1;
        self.next_order
    }

    #[inline]
    pub(crate) fn last_order(&self) -> u64 {
        self.next_order
    }
}
