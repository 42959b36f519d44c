//! Reads what a step changed as facts, such as "the lever is down", and knows which have been so before.
//!
//! Facts speak of definitions, so one rat's wounds are no news after another's.

use foldhash::HashMap;

use super::archive::Moment;
use super::hash;
use super::moves::{Move, Purpose};
use super::trial::{Effect, Trial, waited};
use crate::rules::DefId;
use crate::world::Change;
use crate::{Entity, Key, Value, World};

/// What it is worth to run a function for the first time. The first value of a property is worth 1.
pub(super) const NEW_CODE: f32 = 3.0;
const NEW_ROOM: f32 = 3.0;
const NEW_POSSESSION: f32 = 4.0;
/// Further values of one property are no news, or a clock would be news for ever.
const MOST_VALUES: usize = 128;
/// Having more of one thing than this is no gain.
const MOST_ALIKE: usize = 10;
/// What so many commands change, with no hook of their own to do it, only counts turns or the like.
const MOST_CAUSES: usize = 8;

/// A subject, such as one definition's one property, and its value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Fact(u64, u64);

#[derive(Default)]
struct Subject {
    /// Each with its place in the order of discovery, from 1, and the fewest steps in which it has been reached.
    values: HashMap<u64, (usize, usize)>,
    causes: Vec<usize>,
}

/// How far on each subject is in one game: the place of its value in the order of discovery.
pub(super) type Standing = HashMap<u64, usize>;

/// What a step came to.
#[derive(Default)]
pub(super) struct News {
    /// What it made so, that might be of use.
    pub gains: Vec<Fact>,
    /// The possessions that it cost, and those of them that could be taken back.
    pub lost: Vec<DefId>,
    pub given_up: Vec<Fact>,
    pub has_acquired: bool,
    pub standing: Vec<(u64, usize)>,
    /// It put something back to a value that was found earlier, as a wrong move does to a combination.
    pub is_setback: bool,
    /// That, or it put something back as it was defined.
    pub has_undone: bool,
    /// The worth of the best of it that had never been so. A step that stirs up much is not many discoveries.
    pub progress: f32,
    /// That, or of what it reached by a much shorter way than before.
    pub worth: f32,
}

#[derive(Clone, Copy, PartialEq)]
enum Sort {
    Room,
    Possession,
    State,
    /// It follows from a loss: where the thing is now, or that it is gone.
    Remains,
    /// A property is as it was defined again.
    Reset,
}

pub(super) struct Facts {
    subjects: HashMap<u64, Subject>,
    /// Of what was there at the start, since a change does not say what a destroyed thing was.
    defs: HashMap<Entity, DefId>,
}

impl Facts {
    pub fn new(world: &World) -> Self {
        let defs = world.entities().into_iter().filter_map(|entity| Some((entity, world.def_id(entity)?)));
        Self { subjects: HashMap::default(), defs: defs.collect() }
    }

    pub fn learn(
        &mut self,
        trial: &Trial,
        effect: &Effect,
        changes: Vec<Change>,
        by: &Move,
        at: &Moment,
    ) -> News {
        let (world, mut news) = (trial.world(), News::default());
        let Some(player) = world.player_named(super::PLAYERS[0]).filter(|_| !effect.is_idle) else {
            return news;
        };
        let lost = effect.carried.iter().filter(|&&(thing, _)| !world.holds(player, thing));
        news.lost = lost.clone().map(|&(_, def)| def).collect();
        news.given_up = lost
            .filter(|&&(thing, _)| world.exists(thing))
            .map(|&(_, def)| Fact(hash(("has", def)), 1))
            .collect();
        let is_waiting = waited(&effect.step.text).is_some();
        for change in changes {
            // While time passes much goes on elsewhere, and timers come and go.
            let is_afar = world.room(change.entity()).is_some_and(|room| Some(room) != effect.step.to);
            if is_waiting
                && (is_afar && by.purpose != Purpose::Waiting { is_own: true }
                    || matches!(change, Change::Timer { .. }))
            {
                continue;
            }
            let Some((sort, fact)) = self.read(world, player, effect, &change) else { continue };
            let subject = self.subjects.entry(fact.0).or_default();
            if let Some(verb) = by.verb.filter(|verb| !by.is_aimed() && !subject.causes.contains(verb))
                && sort == Sort::State
            {
                subject.causes.push(verb);
            }
            let (count, known) = (subject.values.len(), subject.values.get(&fact.1).copied());
            if subject.causes.len() > MOST_CAUSES || known.is_none() && count >= MOST_VALUES {
                continue;
            }
            let rank = known.map_or(count + 1, |(rank, _)| rank);
            let worth = match sort {
                Sort::Room => NEW_ROOM,
                Sort::Possession => NEW_POSSESSION,
                Sort::State => 1.0,
                Sort::Remains | Sort::Reset => 0.5,
            } / (rank as f32).sqrt();
            if known.is_none_or(|(_, fewest)| 3 * at.trail.length < 2 * fewest) {
                subject.values.insert(fact.1, (rank, at.trail.length));
                news.worth = news.worth.max(if known.is_none() { worth } else { worth / 2.0 });
                news.progress = news.progress.max(if known.is_none() { worth } else { 0.0 });
            }
            news.has_acquired |= sort == Sort::Possession;
            if matches!((&change, sort), (Change::Set { .. }, Sort::State | Sort::Reset)) {
                let rank = if sort == Sort::Reset { 0 } else { rank };
                let is_back = at.standing.get(&fact.0).is_some_and(|&before| rank < before);
                news.is_setback |= is_back && rank > 0;
                news.has_undone |= is_back;
                news.standing.push((fact.0, rank));
            }
            // To put a thing where the world's own code takes notice may be the point of it.
            let is_placed = sort == Sort::Remains && by.is_aimed();
            if (is_placed || matches!(sort, Sort::Possession | Sort::State)) && !news.gains.contains(&fact) {
                news.gains.push(fact);
            }
        }
        news
    }

    fn read(&self, world: &World, player: Entity, effect: &Effect, change: &Change) -> Option<(Sort, Fact)> {
        let entity = change.entity();
        let carried = effect.carried.iter().find(|&&(thing, _)| thing == entity).map(|&(_, def)| def);
        let def = world.def_id(entity).or(carried).or_else(|| self.defs.get(&entity).copied())?;
        let parted = if carried.is_some() { Sort::Remains } else { Sort::State };
        let (sort, subject, value) = match change {
            Change::Put(..) => (Sort::State, hash(("made", def)), 0),
            Change::Remove(_) => (parted, hash(("gone", def)), 0),
            Change::Move(_, place) => match place.holder? {
                room if entity == player && world.room(player) == Some(room) => {
                    (Sort::Room, hash(("visited", world.def_id(room))), room.id())
                }
                _ if carried.is_none() && world.holds(player, entity) => {
                    let alike = effect.carried.iter().filter(|&&(_, other)| other == def).count();
                    (Sort::Possession, hash(("has", def)), alike.min(MOST_ALIKE - 1) as u64 + 1)
                }
                holder => (parted, hash(("in", def)), hash(world.def_id(holder))),
            },
            Change::Set { name, path, value, .. } => {
                let is_off =
                    |value: &Value| !value.is_true() && !world.rules.default_of(def, name).at(path).is_true();
                let sort = if value.as_ref().is_none_or(is_off) { Sort::Reset } else { Sort::State };
                // Each named entry is a subject of its own, as each quest is.
                let (entry, keys) = (path.first().and_then(Key::as_str), path.iter());
                let keys = keys.fold(0, |sum, key| hash((sum, digest_key(world, key))));
                (
                    sort,
                    hash((def, name, entry)),
                    hash((keys, value.as_ref().map(|value| digest(world, value)))),
                )
            }
            Change::Timer { method, timer, .. } => {
                let sort = if timer.is_some() { Sort::State } else { Sort::Reset };
                (sort, hash(("timer", def, method)), u64::from(timer.is_some()))
            }
        };
        Some((sort, Fact(subject, value)))
    }
}

fn digest(world: &World, value: &Value) -> u64 {
    match value {
        Value::Bool(value) => hash(value),
        Value::Int(number) => hash(number),
        Value::Float(number) => hash(number.to_bits()),
        Value::Text(text) => hash(text),
        Value::Entity(entity) => hash(world.def_id(*entity)),
        // Summed, since entities' order as keys depends on when they were made.
        Value::Table(table) => (table.iter().take(MOST_VALUES)).fold(1, |sum, (key, value)| {
            sum.wrapping_add(hash((digest_key(world, key), digest(world, value))))
        }),
        Value::Nil | Value::Function(_) => 0,
    }
}

fn digest_key(world: &World, key: &Key) -> u64 {
    key.as_entity().map_or_else(|| hash(key), |entity| hash(world.def_id(entity)))
}
