//! From one typed command to an action: every reading of it is tried, and the likeliest wins.

mod chains;
mod gaps;
mod loosely;
mod matches;
mod names;
mod nouns;
mod readings;
mod supplied;

use std::ops::{Range, RangeInclusive};

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

pub(crate) use chains::{first_command, patterns_for, speedwalk, starts_a_command, takes_text};
pub(crate) use loosely::is_claimed;
pub(crate) use matches::has_trait;
pub use names::match_name;
pub(crate) use names::{fit_name, vocabulary_from};
pub(crate) use supplied::{Chosen, Supplied, Supply, is_handle, is_name_of, with_candidates};

use crate::base::{Action, Entity, Line, Str};
use crate::rules::CommandId;
use crate::world::World;
use gaps::Gap;
use readings::Rank;

/// What all the commands of one line may cost to parse, where trying one word of a pattern costs 1.
pub(crate) const EFFORT: usize = 12_000;
/// Looking a name up costs more where there are more things, but an ordinary command must work anywhere.
const LOOKUP: RangeInclusive<usize> = 20..=EFFORT / 24;

/// What a player's pronouns stand for.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Pronouns {
    pub it: Option<Entity>,
    pub him: Option<Entity>,
    pub her: Option<Entity>,
    pub them: Vec<Entity>,
}

pub(crate) struct Reading {
    pub command: CommandId,
    pub action: Action,
    /// A slot, and the things to do the action to in turn.
    pub several: Option<(Str, Vec<Entity>)>,
    /// Things that the words fit equally well, for the player to choose from.
    pub tie: Vec<Entity>,
    /// The candidates whose handles are among all those.
    pub chosen: Vec<Chosen>,
    /// No candidate could fit better than the things that were found.
    pub is_sure: bool,
    pub rank: Rank,
}

impl Reading {
    /// Whether it acts on this thing, or on one of the same name.
    pub fn has(&self, world: &World, thing: Entity) -> bool {
        let several = self.several.iter().flat_map(|(_, things)| things.iter().copied());
        let mut things = self.action.slots().filter_map(|(_, value)| value.as_entity()).chain(several);
        things.any(|other| other == thing || !is_handle(thing) && world.name(other) == world.name(thing))
    }
}

pub(crate) enum Failure {
    /// The catalogue's key for why, and the words at fault.
    Words(&'static str, Range<usize>),
    Closed(Entity),
    /// The words fit none of this command's patterns.
    Usage(CommandId),
    Unknown,
    TooHard,
    Missing(Box<Gap>),
}

pub(crate) struct Parser<'a> {
    pub world: &'a World,
    pub actor: Entity,
    pub line: &'a Line<'a>,
    pub memory: &'a Pronouns,
    /// The player's answers to "Which do you mean".
    pub picks: &'a [Entity],
    pub effort: &'a mut usize,
    pub supply: Supply<'a>,
}

/// The words that each slot gets.
pub(crate) type Division = SmallVec<[Range<usize>; 3]>;

impl Parser<'_> {
    #[inline]
    fn look_up(&mut self, things: usize, words: usize) -> Result<(), Failure> {
        *self.effort =
            self.effort.saturating_sub((LOOKUP.start() + things * words.max(1) / 4).min(*LOOKUP.end()));
        if *self.effort == 0 { Err(Failure::TooHard) } else { Ok(()) }
    }
}
