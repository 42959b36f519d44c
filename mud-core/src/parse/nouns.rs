//! Noun phrases: "the second red box", "all coins but the bent one", "it".

use std::ops::Range;

use foldhash::HashSet;
use smallvec::{SmallVec, smallvec};

use super::matches::{Match, Matches};
use super::{Failure, Parser};
use crate::base::{Entity, Word};
use crate::perception::{Within, scope, surroundings};
use crate::rules::{Flag, Kind, SlotKind, SlotSpec};
use crate::text::{Fit, Meaning};
use crate::world::Node;

/// The choices that one question offers.
pub(super) const MAX_CHOICES: usize = 12;
/// No name has more words, and the cost of a lookup grows with them.
const MAX_NAME: usize = 24;

pub(super) type Things = SmallVec<[Entity; 1]>;

/// What a phrase stands for.
pub(super) struct Found {
    pub things: Things,
    /// Others of the same name, which would have done as well.
    pub twins: Things,
    /// The words asked for more than one, so `things` are all meant. Otherwise any more than one is a tie.
    pub several: bool,
    pub fit: Fit,
    /// It is the sort of thing that the slot wants, where it wants it.
    pub likely: bool,
    /// How many were asked for, of those that are candidates.
    pub counts: Vec<(Entity, i64)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Quantity {
    Unsaid,
    All,
    Count(usize),
    Nth(usize),
}

impl Found {
    pub fn is_tie(&self) -> bool {
        !self.several && self.things.len() > 1
    }

    pub fn exactly(things: Things) -> Self {
        Self {
            several: things.len() > 1,
            things,
            twins: Things::new(),
            fit: Fit::Words,
            likely: true,
            counts: Vec::new(),
        }
    }
}

impl Parser<'_> {
    /// A name is tried whole first, since it may hold "and" or "in".
    pub(super) fn phrase(
        &mut self,
        slot: &SlotSpec,
        within: Within,
        words: Range<usize>,
    ) -> Result<Found, Failure> {
        let whole = self.item(slot, within, words.clone());
        if whole.as_ref().is_ok_and(|found| found.fit > Fit::Prefix) || words.len() == 1 {
            return whole;
        }
        // Each way of splitting it goes through every word.
        *self.effort = self.effort.saturating_sub(words.len());
        if let Some((kept, excepted)) = self.splits(words.clone(), Meaning::Except).first().cloned() {
            let mut found = self.phrase(slot, within, kept)?;
            for part in self.parts(excepted) {
                let left_out = self.item_of(slot, within, part, Quantity::All)?.things;
                // To keep the lamp, one keeps the bag that it is in.
                let is_carried = |&bag: &Entity| self.world.holds(self.actor, bag);
                let with_bags = |thing| self.world.holders(thing).take_while(is_carried).chain([thing]);
                let left_out: HashSet<_> = left_out.into_iter().flat_map(with_bags).collect();
                found.things.retain(|thing| !left_out.contains(thing));
                if found.things.is_empty() {
                    return Err(Failure::Words("parse.nothing_left", words));
                }
            }
            return Ok(found);
        }
        let parts = self.parts(words.clone());
        if parts.len() < 2 {
            return whole.or_else(|failure| {
                slot.kind.is_thing().then(|| self.located(slot, within, words)).flatten().ok_or(failure)
            });
        }
        let mut list = Found { several: true, ..Found::exactly(Things::new()) };
        let mut listed = HashSet::default();
        for part in parts {
            let found = self.item(slot, within, part)?;
            if found.is_tie() {
                return Ok(found);
            }
            (list.fit, list.likely) = (list.fit.min(found.fit), list.likely && found.likely);
            list.counts.extend(found.counts);
            list.things.extend(found.things.into_iter().filter(|&thing| listed.insert(thing)));
        }
        Ok(list)
    }

    /// "the ship in the bottle"
    fn located(&mut self, slot: &SlotSpec, within: Within, words: Range<usize>) -> Option<Found> {
        let holder_first =
            self.splits(words.clone(), Meaning::Within).into_iter().map(|(holder, thing)| (thing, holder));
        self.splits(words, Meaning::In).into_iter().chain(holder_first).find_map(|(thing, holder)| {
            let any = SlotSpec { kind: SlotKind::Near, traits: Vec::new(), ..slot.clone() };
            let holds = SlotSpec { has_candidates: false, ..any.clone() };
            let holders = self.item(&holds, within, holder).ok().filter(|holders| !holders.several)?;
            let (world, all) = (self.world, holders.things.into_iter().chain(holders.twins));
            let mut open = all.filter(|&holder| world.is_see_through(holder));
            let found = open.find_map(|bag| self.item(&any, Within::Holder(bag), thing.clone()).ok())?;
            let carried = found.things.iter().all(|&thing| self.world.holds(self.actor, thing));
            let likely = carried || !matches!(slot.kind, SlotKind::Held | SlotKind::Carried);
            Some(Found { fit: found.fit.min(Fit::Words), likely, ..found })
        })
    }

    fn item(&mut self, slot: &SlotSpec, within: Within, words: Range<usize>) -> Result<Found, Failure> {
        self.item_of(slot, within, words, Quantity::Unsaid)
    }

    fn item_of(
        &mut self,
        slot: &SlotSpec,
        mut within: Within,
        words: Range<usize>,
        usual: Quantity,
    ) -> Result<Found, Failure> {
        if *self.effort == 0 {
            return Err(Failure::TooHard);
        }
        let (lexicon, all) = (&self.world.rules.lexicon, &self.line.words[words.clone()]);
        let plain = lexicon.find(all, |_| true).is_none() && !all[0].text.contains('.');
        if plain || all.len() > 1 || all[0].text.contains('.') {
            // "second hand" may be a name.
            match self.select(slot, within, &texts(all), usual, &words) {
                Ok(found) if plain || found.fit > Fit::Prefix => return Ok(found),
                Err(failure) if plain && all.len() == 1 => return Err(failure),
                _ => {}
            }
        }
        let mut rest = all;
        if let Some((meaning, length)) =
            lexicon.find(rest, |meaning| matches!(meaning, Meaning::Article | Meaning::My))
            && length < rest.len()
            // 这里 is "here", and not "this" before a name.
            && lexicon.length(rest, Meaning::Here) < rest.len()
        {
            if meaning == Meaning::My && matches!(within, Within::Sight) {
                within = Within::Carried;
            }
            rest = &rest[length..];
        }
        if let Some((meaning, _)) = lexicon.find(rest, |_| true).filter(|&(_, length)| length == rest.len())
            && let Some(things) = self.pronoun(meaning, &words)?
        {
            return Ok(Found::exactly(things));
        }
        let (quantity, typed) = self.quantity(rest);
        self.select(slot, within, &typed, quantity.unwrap_or(usual), &words)
    }

    /// Splits "all of the", "3", "second", "2." or a final "2" from the name.
    fn quantity<'w>(&self, words: &'w [Word]) -> (Option<Quantity>, SmallVec<[&'w str; 4]>) {
        let lexicon = &self.world.rules.lexicon;
        if let Some((before, after)) = words[0].text.split_once('.') {
            let head = [Word { text: before.into(), ..words[0].clone() }];
            let name = || [after].into_iter().chain(texts(&words[1..])).collect();
            match lexicon.find(&head, |_| true) {
                Some((Meaning::All, _)) => return (Some(Quantity::All), name()),
                Some((Meaning::Number(nth), _)) => return (Some(Quantity::Nth(nth)), name()),
                _ => {}
            }
        }
        let number = lexicon.number(words).filter(|&(_, length)| length < words.len());
        let (quantity, length) = match (lexicon.length(words, Meaning::All), number) {
            (length @ 1.., _) => (Quantity::All, length + lexicon.length(&words[length..], Meaning::Counter)),
            (_, Some((Meaning::Ordinal(nth), length))) => (Quantity::Nth(nth), length),
            (_, Some((Meaning::Number(count), length))) => (Quantity::Count(count), length),
            _ => {
                return match words.split_last().map(|(last, name)| (last.text.parse(), name)) {
                    Some((Ok(nth), name @ [_, ..])) => (Some(Quantity::Nth(nth)), texts(name)),
                    _ => (None, texts(words)),
                };
            }
        };
        let rest = &words[length..];
        let article = lexicon.find(rest, |meaning| matches!(meaning, Meaning::Article | Meaning::My));
        let skipped = article.map_or(0, |(_, length)| length).min(rest.len().saturating_sub(1));
        (Some(quantity), texts(&rest[skipped..]))
    }

    /// `None` if the word is no pronoun.
    fn pronoun(&mut self, meaning: Meaning, words: &Range<usize>) -> Result<Option<Things>, Failure> {
        let meant = match meaning {
            Meaning::Me => return Ok(Some(smallvec![self.actor])),
            Meaning::Here => return Ok(Some(surroundings(self.world, self.actor).into_iter().collect())),
            Meaning::It => self.memory.it.as_slice(),
            Meaning::Him => self.memory.him.as_slice(),
            Meaning::Her => self.memory.her.as_slice(),
            Meaning::Them => &self.memory.them,
            _ => return Ok(None),
        };
        let scope: HashSet<_> = scope(self.world, self.actor).into_iter().map(|node| node.entity).collect();
        self.look_up(scope.len(), 1)?;
        let things: Things =
            meant.iter().copied().filter(|&thing| scope.contains(&thing) || self.supply.has(thing)).collect();
        let why = if meant.is_empty() { "parse.no_pronoun" } else { "parse.pronoun_gone" };
        if things.is_empty() { Err(Failure::Words(why, words.clone())) } else { Ok(Some(things)) }
    }

    fn select(
        &mut self,
        slot: &SlotSpec,
        within: Within,
        typed: &[&str],
        quantity: Quantity,
        words: &Range<usize>,
    ) -> Result<Found, Failure> {
        let fail = |key| Err(Failure::Words(key, words.clone()));
        let may_be_things = typed.len() <= MAX_NAME && slot.kind.is_thing();
        let mut found = if may_be_things { self.matches(slot, within, typed)? } else { Matches::new() };
        if slot.has_candidates && !self.supply.all.is_empty() {
            self.look_up(self.supply.all.len(), typed.len())?;
            if let Some(supplied) = self.select_supplied(slot, within, typed, quantity, &found) {
                return supplied.or_else(fail);
            }
        }
        if typed.is_empty() {
            found.retain(|matched| self.belongs_to_all(slot, matched));
        }
        if found.is_empty() {
            return fail(match within {
                _ if typed.is_empty() => "parse.nothing_at_all",
                Within::Holder(_) => "parse.not_inside",
                Within::Carried => "parse.not_carried",
                Within::Sight => "parse.unseen",
            });
        }
        prefer(&mut found, |matched| matched.fit > Fit::Prefix);
        prefer(&mut found, |matched| matched.suits);
        let several = match quantity {
            Quantity::Nth(nth) => {
                let Some(&chosen) = found.get(nth.wrapping_sub(1)) else { return fail("parse.too_few") };
                found = smallvec![chosen];
                false
            }
            Quantity::Unsaid => found.iter().all(|matched| matched.plural),
            Quantity::All | Quantity::Count(_) => true,
        };
        prefer(&mut found, |matched| matched.likely);
        if found.len() > 1 && quantity != Quantity::All {
            self.order_twins(slot, &mut found);
        }
        if let Quantity::Count(count) = quantity {
            if !(1..=found.len()).contains(&count) {
                return fail(if count == 0 { "parse.nothing_at_all" } else { "parse.too_few" });
            }
            found.sort_by_key(|matched| !matched.direct);
            if count < found.len() {
                let choices = self.choose(&mut found);
                if choices.len() > 1 {
                    return Ok(Found { several: false, ..Found::exactly(choices) });
                }
            }
            if found.len() < count {
                return fail("parse.too_few");
            }
            found.truncate(count);
        } else {
            prefer(&mut found, |matched| several || matched.fit == Fit::Whole);
            prefer(&mut found, |matched| matched.direct);
        }
        let (fit, likely) = (found[0].fit, found[0].suits && found[0].likely);
        let things: Things = if several || found.len() == 1 {
            found.iter().map(|matched| matched.node.entity).collect()
        } else {
            self.choose(&mut found)
        };
        let twins = if things.len() == 1 { &found[1..] } else { &[] };
        let twins = twins.iter().take(MAX_CHOICES).map(|twin| twin.node.entity).collect();
        Ok(Found { things, twins, several, fit, likely, counts: Vec::new() })
    }

    /// Of several with one name the first is taken, so someone whom the actor has to do with goes first, and a spare
    /// before one in use.
    fn order_twins(&self, slot: &SlotSpec, found: &mut Matches<'_>) {
        let world = self.world;
        let alike = |one: &Match<'_>, other: &Match<'_>| world.name_of(one.node) == world.name_of(other.node);
        if found[0].node.kind.is_person() {
            if let Some(at) = found.iter().position(|one| world.refers_to(self.actor, one.node.entity)) {
                let first = found.iter().position(|one| alike(one, &found[at])).unwrap_or(at);
                found[first..=at].rotate_right(1);
            }
        } else if &*slot.name == "item" {
            for at in (0..found.len()).rev() {
                let is_spare = |one: &Match<'_>| alike(one, &found[at]) && !is_kept(slot, one.node);
                if is_kept(slot, found[at].node)
                    && let Some(spare) = found[at..].iter().rposition(is_spare)
                {
                    found[at..=at + spare].rotate_left(1);
                }
            }
        }
    }

    /// Narrows to what the player has picked when asked, and returns one of each that can be told from the rest.
    fn choose(&self, found: &mut Matches<'_>) -> Things {
        let alike = |one: &Match<'_>, other: Entity| {
            one.node.entity == other
                || one.node.kind != Kind::Door && self.world.name_of(one.node) == self.world.name(other)
        };
        prefer(found, |matched| self.picks.iter().any(|&pick| alike(matched, pick)));
        let mut choices = Things::new();
        for matched in found.iter() {
            if choices.len() < MAX_CHOICES && !choices.iter().any(|&choice| alike(matched, choice)) {
                choices.push(matched.node.entity);
            }
        }
        // Two earlier answers may both fit here.
        if let Some(&last) =
            self.picks.last().filter(|&&last| found.iter().any(|one| one.node.entity == last))
        {
            choices.retain(|choice| *choice == last);
        }
        choices
    }

    fn belongs_to_all(&self, slot: &SlotSpec, matched: &Match<'_>) -> bool {
        let Match { node, suits, likely, direct, .. } = *matched;
        let is_or_holds_actor = node.entity == self.actor || self.world.holds(node.entity, self.actor);
        suits && likely && direct && !is_kept(slot, node) && !node.has(Flag::Scenery) && !is_or_holds_actor
    }

    /// The words on either side of each word that has this meaning.
    fn splits(&self, words: Range<usize>, meaning: Meaning) -> SmallVec<[(Range<usize>, Range<usize>); 2]> {
        let split = |at: usize| {
            let after = at + self.world.rules.lexicon.length(&self.line.words[at..words.end], meaning);
            (at < after && after < words.end).then_some((words.start..at, after..words.end))
        };
        (words.start + 1..words.end).filter_map(split).take(8).collect()
    }

    /// The parts of "a, b, and c".
    fn parts(&self, words: Range<usize>) -> SmallVec<[Range<usize>; 2]> {
        let (mut parts, mut start, mut at) = (SmallVec::new(), words.start, words.start);
        while at <= words.end {
            let length = self.world.rules.lexicon.length(&self.line.words[at..words.end], Meaning::And);
            if length > 0 || at == words.end {
                parts.extend(Some(start..at).filter(|part| !part.is_empty()));
                start = at + length;
            }
            at += length.max(1);
        }
        parts
    }
}

/// Whether the actor wears or wields it, and the slot does not ask for such a thing.
fn is_kept(slot: &SlotSpec, node: &Node) -> bool {
    let named = |flag: Flag| slot.traits.iter().any(|(name, _)| name == flag.name());
    [Flag::Worn, Flag::Wielded].into_iter().any(|flag| node.has(flag) && !named(flag))
        && matches!(slot.kind, SlotKind::Held | SlotKind::Carried)
}

fn texts(words: &[Word]) -> SmallVec<[&str; 4]> {
    let mut texts = SmallVec::new();
    words.iter().take(MAX_NAME + 2).for_each(|word| texts.push(&*word.text));
    texts
}

/// Keeps only those that pass, if any do.
#[inline]
pub(super) fn prefer<T>(found: &mut SmallVec<[T; 4]>, test: impl Fn(&T) -> bool) {
    if found.len() > 1 && found.iter().any(&test) {
        found.retain(|matched| test(matched));
    }
}
