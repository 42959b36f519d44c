//! Muting and ignoring. For a while each also covers newcomers with the same name or address, so that coming back as
//! a guest or with a new account sheds neither.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::World;
use super::people::ACCOUNT;
use crate::base::{Entity, Fault, Note, Role, Str, Table, Value, fold};
use crate::rules::{Flag, Kind};

/// How long a sanction covers newcomers. Names and addresses pass to strangers, so it must end.
pub(crate) const TERM: Duration = Duration::from_secs(60 * 60);

const IS_MUTED: Note<bool> = Note::new(Flag::Muted.name());
/// On the world, a [`Suspect`] under each of its keys.
const MUTED: Note<Table> = Note::new(IS_MUTED.name());
/// `true` under each player who is ignored, and a [`Suspect`] under each of its keys.
const IGNORING: Note<Table> = Note::new(Flag::Ignoring.name());
/// What stands for the address that a player last came from.
pub(crate) const ADDRESS: Note<Str> = Note::new("$address");

/// What a player can be known by when they come back as someone else.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Suspect {
    pub player: Entity,
    pub name: Str,
    pub address: Option<Str>,
    /// A newcomer's id is at least this.
    first_id: u64,
    /// In seconds of the game's clock.
    until: u64,
}

impl Suspect {
    pub fn of(world: &World, player: Entity) -> Self {
        Self {
            player,
            name: world.note(player, ACCOUNT).cloned().unwrap_or_else(|| world.name(player).into()),
            address: world.note(player, ADDRESS).cloned(),
            first_id: world.next_id.get(),
            until: (world.now() + TERM).as_secs(),
        }
    }

    /// The one that is stored in a value, unless its term is over.
    pub fn read(world: &World, value: &Value) -> Option<Self> {
        value.as_table()?;
        value.to_serde().ok().filter(|suspect: &Self| suspect.is_current(world))
    }

    pub fn is_current(&self, world: &World) -> bool {
        world.now().as_secs() < self.until
    }

    /// Whether the two have a name or an address in common.
    pub fn matches(&self, other: &Self) -> bool {
        self.keys().any(|key| other.keys().any(|other| other == key))
    }

    fn keys(&self) -> impl Iterator<Item = Str> {
        // No name starts with "@".
        let address = self.address.as_ref().map(|address| ecow::eco_format!("@{address}"));
        [fold(&self.name).as_ref().into()].into_iter().chain(address)
    }
}

/// A note that holds suspects: the world's of the muted, or a reader's of the ignored.
#[derive(Clone, Copy)]
pub(crate) struct Sanctions(Entity, Note<Table>);

impl Sanctions {
    pub const MUTED: Self = Self(Entity::WORLD, MUTED);

    pub(crate) fn ignored_by(reader: Entity) -> Self {
        Self(reader, IGNORING)
    }

    pub fn suspects(self, world: &World) -> impl Iterator<Item = Suspect> {
        let all = world.note(self.0, self.1).into_iter().flat_map(Table::values);
        all.filter_map(|value| Suspect::read(world, value))
    }

    pub fn covers(self, world: &World, suspect: &Suspect) -> bool {
        let Some(all) = world.note(self.0, self.1) else { return false };
        let mut suspects = suspect.keys().filter_map(|key| Suspect::read(world, all.field(&key)));
        suspects.any(|listed| {
            listed.player == suspect.player
                || suspect.player.id() >= listed.first_id && world.role(suspect.player) == Role::Player
        })
    }

    /// Starts the term for newcomers like this one afresh.
    pub fn add(self, world: &mut World, suspect: &Suspect) -> Result<(), Fault> {
        let mut all = self.current(world, |_| true);
        for key in suspect.keys() {
            let earlier = Suspect::read(world, all.field(&key)).map_or(u64::MAX, |earlier| earlier.first_id);
            let until = (world.now() + TERM).as_secs();
            let suspect = Suspect { first_id: suspect.first_id.min(earlier), until, ..suspect.clone() };
            all.insert(&*key, Value::from_serde(&suspect)?);
        }
        world.set_note(self.0, self.1, all)
    }

    /// Ends the term for all who have this one's name or address.
    pub fn lift(self, world: &mut World, suspect: &Suspect) -> Result<(), Fault> {
        let all = self.current(world, |other| !other.matches(suspect));
        world.set_note(self.0, self.1, Some(all).filter(|all| !all.is_empty()))
    }

    /// The note without what has lapsed.
    fn current(self, world: &World, keeps: impl Fn(&Suspect) -> bool) -> Table {
        let all = world.note_entries(self.0, self.1);
        let kept = all.filter(|(key, value)| match key.as_entity() {
            Some(player) => world.exists(player),
            None => Suspect::read(world, value).is_some_and(|suspect| keeps(&suspect)),
        });
        kept.map(|(key, value)| (key.clone(), value.clone())).collect()
    }

    #[inline]
    fn covers_player(self, world: &World, player: Entity) -> bool {
        world.has_note(self.0, self.1)
            && world.kind(player) == Some(Kind::Player)
            && self.covers(world, &Suspect::of(world, player))
    }

    /// Whether the sanction was put on this very player.
    pub fn names(self, world: &World, player: Entity) -> bool {
        match self.0 {
            Entity::WORLD => world.has_note(player, IS_MUTED),
            reader => world.note_entry(reader, IGNORING, player).is_true(),
        }
    }
}

impl World {
    /// Whether anyone has ever been muted or ignored.
    #[inline]
    pub(crate) fn has_sanctions(&self) -> bool {
        self.has_ever(Flag::Muted) || self.has_ever(Flag::Ignoring)
    }

    /// Whether the player may not speak.
    pub(crate) fn is_muted(&self, player: Entity) -> bool {
        self.has_sanctions()
            && (Sanctions::MUTED.names(self, player) || Sanctions::MUTED.covers_player(self, player))
    }

    /// Stops a player speaking, or lets them again. For an hour it also covers new players with their name or address.
    pub(crate) fn set_muted(&mut self, player: Entity, muted: bool) -> Result<(), Fault> {
        self.set_note(player, IS_MUTED, muted.then_some(true))?;
        let suspect = Suspect::of(self, player);
        if muted { Sanctions::MUTED.add(self, &suspect) } else { Sanctions::MUTED.lift(self, &suspect) }
    }

    /// Whether the reader does not want to hear from the speaker.
    #[inline(always)]
    pub(crate) fn ignores(&self, reader: Entity, speaker: Entity) -> bool {
        let ignored = Sanctions::ignored_by(reader);
        self.node(reader).is_some_and(|node| node.has(Flag::Ignoring))
            && (ignored.names(self, speaker) || ignored.covers_player(self, speaker))
    }

    /// Whether one player may approach another: the first is not muted, and the second does not ignore them.
    pub fn may_approach(&self, player: Entity, other: Entity) -> bool {
        !self.is_muted(player) && !self.ignores(other, player)
    }

    /// Those whom the reader ignores, oldest first.
    pub(crate) fn ignored(&self, reader: Entity) -> impl Iterator<Item = Entity> {
        let all = self.note_entries(reader, IGNORING);
        all.filter_map(|(key, _)| key.as_entity()).filter(|&other| self.exists(other))
    }

    /// Has the reader ignore the speaker, or hear them again. It covers new players as [`set_muted`](Self::set_muted) does.
    pub(crate) fn set_ignoring(
        &mut self,
        reader: Entity,
        speaker: Entity,
        ignoring: bool,
    ) -> Result<(), Fault> {
        self.set_note_entry(reader, IGNORING, speaker, ignoring.then_some(true))?;
        let (ignored, suspect) = (Sanctions::ignored_by(reader), Suspect::of(self, speaker));
        if ignoring { ignored.add(self, &suspect) } else { ignored.lift(self, &suspect) }
    }
}
