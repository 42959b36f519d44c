//! One game, which goes from room to room, tries moves in each, and keeps those that gain something.
//!
//! So it gathers what a puzzle needs without knowing the puzzle. No one policy suits every world, as the thing to do
//! may be to leave something behind, so each game has a temperament of its own.

use foldhash::{HashMap, HashSet};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::archive::Moment;
use super::facts::Fact;
use super::moves::{Move, Purpose};
use super::records::Occasion;
use super::routes::Blocked;
use super::trial::{Step, Trial, wait};
use super::{Explorer, Tried, hash};
use crate::Entity;

const MOST_STEPS: u64 = 3000;
/// In one visit to a room, apart from those that are kept.
const MOST_TRIES: usize = 60;
const MOST_WAITS: usize = 8;
/// It parts freely with a kind of thing once it has carried one into so many rooms.
const WELL_TRAVELLED: f64 = 60.0;
/// How long it waits, in seconds, when it can go nowhere new. A fight may end, or a ferry come.
const PAUSES: [u128; 8] = [1, 1, 5, 5, 30, 30, 30, 600];
/// It gives up after so many of those in a row.
const MOST_PAUSES: usize = 4;

struct Temperament {
    /// Steps with nothing new, after which it gives up.
    patience: u64,
    /// It makes straight for rooms that it has never searched, and so for the doors that have stopped it.
    is_hasty: bool,
    /// The chance that it keeps a gain, and one that costs a possession.
    greed: f64,
    generosity: f64,
    /// The chance that it keeps a change that gains nothing. Some things come only of blundering about.
    whim: f64,
    /// It goes where there seems to be no way back.
    is_rash: bool,
    /// It never keeps a setback.
    is_careful: bool,
    /// How often the same gain counts. A conversation has to be begun again for each answer.
    repeats: u8,
    /// It does without so many in ten of the commands, which this number chooses.
    shuns: (u64, u64),
}

struct Tour<'a> {
    explorer: &'a mut Explorer,
    trial: &'a mut Trial,
    at: Moment,
    temperament: Temperament,
    gained: HashMap<Fact, u8>,
    /// By a move's key: how often it has been tried and taken back.
    wasted: HashMap<u64, u32>,
    /// In this round of the world.
    searched: HashSet<Entity>,
    blocked: Blocked,
    /// The step at which it ends, unless something new turns up; and the last that it may take.
    deadline: u64,
    last: u64,
}

pub(super) fn play(explorer: &mut Explorer, trial: &mut Trial, at: Moment) {
    let (rng, is_first) = (&mut explorer.rng, explorer.archive.games == 1);
    let mut one_of = |choices: &[f64]| *choices.choose(rng).filter(|_| !is_first).unwrap_or(&choices[0]);
    let temperament = Temperament {
        patience: one_of(&[1000.0, 400.0, 150.0, 60.0]) as u64,
        is_hasty: one_of(&[0.0, 1.0]) > 0.0,
        whim: one_of(&[0.01, 0.01, 0.01, 0.3]),
        is_rash: one_of(&[0.0, 0.0, 0.0, 0.0, 1.0]) > 0.0,
        is_careful: one_of(&[1.0, 1.0, 0.0]) > 0.0,
        greed: one_of(&[1.0, 1.0, 1.0, 0.7, 0.2]),
        generosity: one_of(&[0.0, 0.1, 0.5, 0.9]),
        repeats: one_of(&[3.0, 3.0, 2.0, 8.0]) as u8,
        shuns: (one_of(&[0.0, 0.0, 2.0, 5.0]) as u64, rng.random()),
    };
    Tour {
        gained: at.given_up.iter().map(|&fact| (fact, u8::MAX)).collect(),
        wasted: HashMap::default(),
        searched: HashSet::default(),
        blocked: Blocked::default(),
        deadline: explorer.steps + temperament.patience,
        last: explorer.steps + MOST_STEPS,
        temperament,
        explorer,
        trial,
        at,
    }
    .run();
}

impl Tour<'_> {
    fn run(&mut self) {
        let mut pauses = 0;
        while let Some(room) = self.trial.room().filter(|_| self.has_time() && pauses < MOST_PAUSES) {
            self.search(room, false);
            let (is_hasty, explorer) = (self.temperament.is_hasty, &mut *self.explorer);
            let (world, from) = (Some(self.trial.world()), (room, explorer.rng.random::<u8>().into()));
            let find = |searched: &HashSet<Entity>| {
                explorer.routes.find(world, from, &self.blocked, |room| !searched.contains(&room))
            };
            let far = is_hasty.then(|| find(&explorer.routes.searched)).flatten();
            // A long way to somewhere new is not time spent in vain.
            self.deadline += far.as_ref().map_or(0, |route| route.len() as u64 - 1);
            self.temperament.is_hasty = far.is_some();
            match far.or_else(|| find(&self.searched)) {
                Some(route) => self.travel(route),
                None => {
                    self.begin_again();
                    pauses += 1;
                }
            }
            if self.trial.room() != Some(room) {
                pauses = 0;
            }
        }
    }

    fn has_time(&self) -> bool {
        self.explorer.steps < self.deadline.min(self.last)
    }

    /// Starts another round of the world, in which what it has gained may open what was shut.
    fn begin_again(&mut self) {
        self.searched.clear();
        self.blocked.clear();
        self.temperament.is_hasty = self.explorer.rng.random();
        let pause = *PAUSES.choose(&mut self.explorer.rng).unwrap_or(&0);
        let tried = self.attempt(&Move::step(wait(pause * 1000)));
        self.settle(&tried, tried.effect.step.to.is_some() && tried.news.lost.is_empty());
    }

    fn travel(&mut self, mut route: Vec<Step>) {
        while let Some(step @ Step { from: Some(from), .. }) = route.pop() {
            let mut reached = self.go(&step);
            // It may have the key with it.
            if reached.is_none() && !step.to.is_some_and(|to| self.is_a_trap(to)) {
                self.search(from, true);
                reached = self.go(&step);
            }
            if reached != step.to {
                self.blocked.insert((from, step.text));
                return;
            }
        }
    }

    /// Whether no way out of a room is known, though it has been searched. Some games go in all the same.
    fn is_a_trap(&self, room: Entity) -> bool {
        let routes = &self.explorer.routes;
        let way_out = || routes.find(Some(self.trial.world()), (room, 0), &Blocked::default(), |_| true);
        !self.temperament.is_rash && routes.searched.contains(&room) && way_out().is_none()
    }

    /// Returns where it led, if anywhere.
    fn go(&mut self, step: &Step) -> Option<Entity> {
        let tried = self.attempt(&Move::step(step.text.clone()));
        let reached = tried.effect.step.to.filter(|&to| Some(to) != step.from && !self.is_a_trap(to));
        self.settle(&tried, reached.is_some());
        for &(_, def) in tried.effect.carried.iter().filter(|_| reached.is_some()) {
            *self.explorer.travelled.entry(def).or_default() += 1;
        }
        reached
    }

    /// Tries moves, without leaving the room, until none is left that seems worth it.
    fn search(&mut self, room: Entity, is_stuck: bool) {
        self.searched.insert(room);
        self.explorer.routes.searched.insert(room);
        let turn = self.explorer.rng.random::<u8>().into();
        let (mut listed, mut done, mut left) = (HashSet::default(), HashSet::default(), MOST_TRIES);
        let (mut waits, mut last_wait) = (0, None);
        'listing: while let Some(player) = self.trial.player() {
            let Explorer { moves, clues, .. } = &*self.explorer;
            let (is_first, mut ranked) = (listed.is_empty(), Vec::new());
            for chosen in moves.list(self.trial.now.engine_mut(), player, clues, turn) {
                let mut is_fresh = listed.insert(chosen.key) && !is_first;
                // One wait starts other timers without end, so only the same one is worth another.
                if let Purpose::Waiting { is_own } = chosen.purpose {
                    is_fresh = waits < MOST_WAITS
                        && last_wait.map_or(is_fresh || is_stuck || is_own, |last| {
                            last == chosen.key || is_own && is_fresh
                        });
                }
                let rank =
                    (!done.contains(&chosen.key)).then(|| self.rank(&chosen, is_fresh, is_stuck)).flatten();
                if rank.is_none() && !self.explorer.records.is_worth_retrying(&chosen) {
                    done.insert(chosen.key);
                }
                ranked.extend(rank.map(|rank| (rank, chosen)));
            }
            ranked.sort_by(|(one, _), (other, _)| other.total_cmp(one));
            for (_, chosen) in ranked {
                if left == 0 || !self.has_time() {
                    return;
                }
                if self.try_move(&chosen) {
                    last_wait = matches!(chosen.purpose, Purpose::Waiting { .. }).then_some(chosen.key);
                    left = left.max(if chosen.is_aimed() { MOST_TRIES / 2 } else { 0 });
                    waits += usize::from(last_wait.is_some());
                    continue 'listing;
                }
                left -= 1;
                if !self.explorer.records.is_worth_retrying(&chosen) {
                    done.insert(chosen.key);
                }
            }
            return;
        }
    }

    /// Whether to try a move now and, if so, how soon.
    fn rank(&mut self, chosen: &Move, is_fresh: bool, is_stuck: bool) -> Option<f32> {
        let Temperament { shuns: (shunned, salt), generosity, .. } = self.temperament;
        let is_shunned = match chosen.purpose {
            Purpose::Answer => false,
            Purpose::MakingRoom => generosity == 0.0,
            _ => hash((salt, chosen.verb)) % 10 < shunned,
        };
        let wasted = self.wasted.get(&chosen.key).copied().unwrap_or(0);
        let (chance, urgency) = self.explorer.records.rate(chosen, Occasion { wasted, is_fresh, is_stuck });
        let rng = &mut self.explorer.rng;
        // What the last step brought up may not be there after the next.
        (!is_shunned && rng.random::<f32>() < chance)
            .then(|| rng.random::<f32>() + urgency + f32::from(u8::from(is_fresh)))
    }

    /// Says whether it was kept.
    fn try_move(&mut self, chosen: &Move) -> bool {
        let tried = self.attempt(chosen);
        let (Tried { effect, news, is_new, has_new_code }, temperament) = (&tried, &self.temperament);
        // Or it would put a thing on and take it off by turns.
        let is_toggle = news.has_undone && !chosen.is_aimed() && !news.has_acquired;
        let repeats = if is_toggle { 1 } else { temperament.repeats };
        let is_gain = |fact| self.gained.get(fact).is_none_or(|&count| count < repeats);
        let is_spurned = |fact| self.gained.get(fact) == Some(&u8::MAX);
        // What it has seldom had may be wanted somewhere that it has not yet been taken.
        let rooms_seen = |def| self.explorer.travelled.get(def).copied().unwrap_or(0);
        let least = news.lost.iter().map(rooms_seen).min().unwrap_or(0);
        let generosity = temperament.generosity * (f64::from(least) / WELL_TRAVELLED).min(1.0).powi(2);
        let chance = match () {
            () if effect.step.to != effect.step.from || news.gains.iter().any(is_spurned) => 0.0,
            () if chosen.purpose == Purpose::MakingRoom => 1.0,
            // A retry must not meet the same dice.
            () if effect.is_idle => 0.5 * f64::from(u8::from(effect.has_rolled)),
            () if news.is_setback
                && temperament.is_careful
                && chosen.purpose == Purpose::Aimed
                && !is_new =>
            {
                0.0
            }
            () if !news.gains.iter().any(is_gain) => {
                if *is_new {
                    0.2
                } else {
                    temperament.whim
                }
            }
            () if news.lost.is_empty() => temperament.greed,
            // It may be what the thing was for.
            () if news.has_acquired => temperament.generosity.max(0.8),
            () if chosen.is_aimed() && *has_new_code => temperament.generosity.max(0.6),
            () if news.gains.is_empty() => 0.2 * generosity,
            () => generosity,
        };
        self.explorer.records.add(chosen, &tried);
        let is_kept = self.explorer.rng.random_bool(chance);
        if !(is_kept || effect.is_refused && self.explorer.records.has_gained(chosen)) {
            *self.wasted.entry(chosen.key).or_default() += 1;
        }
        if is_kept && matches!(chosen.purpose, Purpose::Aimed | Purpose::MakingRoom) {
            self.gained.extend(news.given_up.iter().map(|&fact| (fact, u8::MAX)));
        }
        self.settle(&tried, is_kept);
        is_kept
    }

    fn attempt(&mut self, chosen: &Move) -> Tried {
        let tried = self.explorer.attempt(self.trial, &self.at, chosen);
        let news = if tried.is_new { 1.0 } else { tried.news.progress.powi(2) };
        self.deadline =
            self.deadline.max(self.explorer.steps + (news * self.temperament.patience as f32) as u64);
        tried
    }

    fn settle(&mut self, tried: &Tried, is_kept: bool) {
        if !is_kept {
            return self.trial.take_back(&tried.effect);
        }
        self.explorer.keep(self.trial, &mut self.at, tried);
        for &fact in &tried.news.gains {
            let count = self.gained.entry(fact).or_default();
            if *count == 0 && (tried.news.has_acquired || !tried.news.lost.is_empty()) {
                self.deadline = self.deadline.max(self.explorer.steps + self.temperament.patience / 4);
            }
            *count += u8::from(*count < self.temperament.repeats);
        }
    }
}
