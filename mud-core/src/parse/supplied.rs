//! Names the candidates that commands supply. Each has a handle, an id that no entity has, so that lists, pronouns and
//! questions treat it as they do a thing.

use std::hash::BuildHasher;
use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::matches::Matches;
use super::names::vocabulary_from;
use super::nouns::{Found, MAX_CHOICES, Quantity, Things, prefer};
use super::{Failure, Parser, Reading};
use crate::base::{Action, Entity, Str, Value};
use crate::perception::Within;
use crate::rules::{Amount, COUNT, Candidate, CommandId, SlotSpec};
use crate::text::{Fit, Vocabulary};
use crate::world::World;

const HANDLE: u64 = 1 << 63;

pub(crate) fn is_handle(entity: Entity) -> bool {
    entity.id() & HANDLE != 0
}

/// A candidate, ready to be named.
pub(crate) struct Supplied {
    pub handle: Entity,
    pub candidate: Candidate,
    command: CommandId,
    slot: Str,
    vocabulary: Vocabulary,
}

impl Supplied {
    pub fn new(world: &World, command: CommandId, slot: Str, candidate: Candidate) -> Self {
        // It is the same from line to line, and for each command that supplies the same.
        let identity = format!("{:?}{:?}{}", candidate.id, candidate.slots, candidate.name);
        let hash = foldhash::quality::FixedState::default().hash_one(identity);
        let handle = Entity::from_id(hash | HANDLE).expect("it is not zero");
        Self { handle, command, slot, vocabulary: vocabulary_of(world, &candidate), candidate }
    }
}

fn vocabulary_of(world: &World, candidate: &Candidate) -> Vocabulary {
    let Candidate { name, plural, aliases, adjectives, .. } = candidate;
    let plural = plural.as_deref().map_or_else(|| world.rules.catalogue.grammar.plural(name), String::from);
    vocabulary_from(world, name, &plural, aliases.iter().map(Str::as_str), adjectives.iter().map(Str::as_str))
}

/// Whether the text is the whole of a candidate's name or plural, or of an alias.
pub(crate) fn is_name_of(world: &World, candidate: &Candidate, text: &str) -> bool {
    let words = crate::base::words(text);
    let typed: Vec<_> = words.iter().map(Str::as_str).collect();
    vocabulary_of(world, candidate)
        .fit(&typed, |_| false)
        .is_some_and(|(fit, plural)| fit == Fit::Whole || plural && fit > Fit::Prefix)
}

/// A candidate that a reading names.
pub(crate) struct Chosen {
    pub handle: Entity,
    pub candidate: Candidate,
    pub count: Option<i64>,
}

/// Puts candidates in place of their handles.
#[inline]
pub(crate) fn with_candidates(mut action: Action, chosen: &[Chosen]) -> Action {
    for Chosen { handle, candidate, count } in chosen {
        let slot = action.slots().find(|(_, value)| value.as_entity() == Some(*handle));
        if let Some(slot) = slot.map(|(slot, _)| Str::from(slot)) {
            candidate.fill(&mut action, &slot);
            count.iter().for_each(|&count| action.set(COUNT, count));
        }
    }
    action
}

/// The parser cannot run game code. So it first reads a line with no candidates, and notes whose it wants.
#[derive(Default)]
pub(crate) struct Supply<'a> {
    pub all: &'a [Supplied],
    /// Commands, and whether nothing but a candidate could fill their slot.
    pub wanted: SmallVec<[(CommandId, bool); 2]>,
    /// The reading whose slot is being filled.
    reading: Option<(CommandId, Action)>,
}

impl<'a> Supply<'a> {
    pub fn of(all: &'a [Supplied]) -> Self {
        Self { all, ..Self::default() }
    }

    pub(super) fn has(&self, handle: Entity) -> bool {
        self.all.iter().any(|supplied| supplied.handle == handle)
    }

    fn for_slot(&self, slot: &SlotSpec) -> impl Iterator<Item = &'a Supplied> {
        self.all.iter().filter(move |supplied| {
            self.reading.as_ref().is_some_and(|(command, action)| {
                supplied.command == *command
                    && supplied.slot == slot.name
                    && supplied.candidate.agrees_with(action)
            })
        })
    }
}

#[derive(Clone, Copy)]
struct Fitting<'a> {
    supplied: &'a Supplied,
    fit: Fit,
    plural: bool,
}

impl Parser<'_> {
    /// Fills a slot that has candidates, by way of `find`.
    pub(super) fn supplied_slot(
        &mut self,
        slot: &SlotSpec,
        reading: &mut Reading,
        words: Range<usize>,
        find: impl FnOnce(&mut Self, &Action) -> Result<Found, Failure>,
    ) -> Result<Found, Failure> {
        let wanted = (reading.command, !slot.kind.is_thing());
        if !self.supply.wanted.contains(&wanted) {
            self.supply.wanted.push(wanted);
        }
        if !self.supply.all.is_empty() {
            self.supply.reading = Some((reading.command, reading.action.clone()));
        }
        let found = find(self, &reading.action)?;
        for &thing in &found.things {
            let Some(supplied) = self.supply.for_slot(slot).find(|supplied| supplied.handle == thing) else {
                // A pronoun may stand for what this slot does not take.
                if is_handle(thing) || !slot.kind.is_thing() {
                    return Err(Failure::Words("parse.unseen", words));
                }
                continue;
            };
            let counts = found.counts.iter().filter(|&&(counted, _)| counted == thing);
            let count = counts.map(|&(_, count)| count).reduce(i64::saturating_add);
            // In "buy 2 loaves and cheese", the pattern's number must not be taken to count both.
            let is_counted_twice = !reading.action.slot(COUNT).is_nil() && (count.is_some() || found.several);
            if is_counted_twice && supplied.candidate.stock.is_some() {
                return Err(Failure::Words("parse.unseen", words));
            }
            reading.chosen.push(Chosen { handle: thing, candidate: supplied.candidate.clone(), count });
        }
        Ok(found)
    }

    /// The candidates that the words mean, unless they mean some of these things instead.
    pub(super) fn select_supplied(
        &mut self,
        slot: &SlotSpec,
        within: Within,
        typed: &[&str],
        mut quantity: Quantity,
        things: &Matches<'_>,
    ) -> Option<Result<Found, &'static str>> {
        let is_within = |supplied: &&Supplied| match within {
            Within::Holder(holder) => {
                supplied.candidate.slots.iter().any(|(_, value)| *value == Value::Entity(holder))
            }
            _ => true,
        };
        let all = self.supply.for_slot(slot).filter(|_| !typed.is_empty()).filter(is_within);

        let mut found: SmallVec<[Fitting<'_>; 4]> =
            all.filter_map(|supplied| supplied.fitting(typed)).collect();
        // A slip of the finger must not drop a coin.
        found.retain(|one| {
            one.fit > Fit::Prefix || !slot.kind.is_thing() || one.supplied.candidate.stock.is_none()
        });
        prefer(&mut found, |one| one.fit > Fit::Prefix);
        let Some(&best) = found.first() else {
            // "-5 coins" and "1.5 coins" are told what a count is, as "0 coins" is.
            let (number, name) = typed.split_first().filter(|_| quantity == Quantity::Unsaid)?;
            let is_no_count = number.contains(['-', '.']) && number.parse::<f64>().is_ok();
            return is_no_count
                .then(|| self.select_supplied(slot, within, name, Quantity::Count(0), things))?;
        };
        let rivals =
            things.iter().filter(|thing| thing.suits && (thing.fit > Fit::Prefix || best.fit == Fit::Prefix));
        let things_win = match quantity {
            // "2 coins" is not two piles of coins.
            Quantity::Count(count) => {
                rivals.filter(|thing| thing.plural || !best.plural).count() >= count.max(1)
            }
            // They are counted on from the things.
            Quantity::Nth(nth) => {
                let rivals = rivals.count();
                quantity = Quantity::Nth(nth.saturating_sub(rivals));
                rivals >= nth.max(1)
            }
            _ => rivals.count() > 0,
        };
        (!things_win).then(|| self.narrow(slot, found, typed, quantity))
    }

    fn narrow(
        &self,
        slot: &SlotSpec,
        mut found: SmallVec<[Fitting<'_>; 4]>,
        typed: &[&str],
        quantity: Quantity,
    ) -> Result<Found, &'static str> {
        let stock = |one: &Fitting<'_>| one.supplied.candidate.stock;
        match quantity {
            Quantity::Nth(nth) => found = smallvec![*found.get(nth.wrapping_sub(1)).ok_or("parse.too_few")?],
            Quantity::Count(count) => {
                prefer(
                    &mut found,
                    |one| !matches!(stock(one), Some(Amount::Only(stock)) if (stock as usize) < count),
                );
            }
            _ => {}
        }
        if quantity != Quantity::All {
            prefer(&mut found, |one| self.picks.contains(&one.supplied.handle));
            prefer(&mut found, |one| one.fit == Fit::Whole);
            // A name counts for more than an alias, or "bread" could never be had beside a "waybread".
            prefer(&mut found, |one| one.supplied.vocabulary.names[0].iter().eq(typed));
            prefer(&mut found, |one| {
                typed.iter().all(|word| one.supplied.vocabulary.names[0].iter().any(|own| own == word))
            });
            let mut distinct = SmallVec::<[Fitting<'_>; 4]>::new();
            for one in found {
                let looks = |one: &Fitting<'_>| {
                    (one.supplied.candidate.name.clone(), one.supplied.candidate.note.clone())
                };
                if distinct.len() < MAX_CHOICES && distinct.iter().all(|other| looks(other) != looks(&one)) {
                    distinct.push(one);
                }
            }
            found = distinct;
        }
        let mut counts = Vec::new();
        for one in &found {
            let count = match (quantity, stock(one)) {
                (Quantity::Count(1), None) => continue,
                (Quantity::Count(_), None) => return Err("parse.too_few"),
                (Quantity::Count(count), _) => i64::try_from(count).unwrap_or(i64::MAX),
                (Quantity::All, Some(Amount::Only(stock))) => stock,
                (Quantity::All, Some(Amount::Endless)) => return Err("parse.how_many"),
                (_, Some(Amount::Only(0))) => 0,
                // "give gold to Bob" might be meant for one, or for all.
                (Quantity::Unsaid, Some(_)) if one.plural && slot.kind.is_thing() => {
                    return Err("parse.how_many");
                }
                _ => continue,
            };
            counts.push((one.supplied.handle, count));
        }
        let things: Things = found.iter().map(|one| one.supplied.handle).collect();
        let several = quantity == Quantity::All && things.len() > 1;
        Ok(Found { several, fit: found[0].fit, counts, ..Found::exactly(things) })
    }
}

impl Supplied {
    fn fitting<'a>(&'a self, typed: &[&str]) -> Option<Fitting<'a>> {
        self.vocabulary.fit(typed, |_| false).map(|(fit, plural)| Fitting { supplied: self, fit, plural })
    }
}
