//! An automatic player, who searches a world for faults and endings.
//!
//! It tries [moves] on a [game that can take them back](trial), and reads what each one changed as
//! [facts]. A moment at which something was so for the first time goes into the [archive]. Each game
//! goes on from one of those: most [tour] the world and keep what gains something, and a few type
//! [at random](wild). The way to each fault and ending is then [shortened](shrink).

mod archive;
mod clues;
mod facts;
mod guesses;
mod moves;
mod records;
mod routes;
mod shrink;
mod tour;
mod trial;
mod wild;

use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use foldhash::HashMap;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::coverage::Coverage;
use super::update;
use crate::rules::DefId;
use crate::{Error, Fault, Problem, Rules, Str};
use archive::{Archive, Moment, Trail};
use clues::Clues;
use facts::Facts;
use moves::{Move, Moves};
use records::Records;
use routes::Routes;
use trial::{Effect, Trial};

/// The first is the one who explores.
const PLAYERS: [&str; 2] = ["Alice", "Bob"];
/// The share of games that are typed at random.
const WILD: f64 = 0.15;
/// More faults or endings than this are not kept, as each takes time to shorten.
const MOST_FOUND: usize = 100;

/// A fault, and the shortest way to it that could be found.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Finding {
    /// The fault.
    pub fault: Fault,
    /// A transcript that ends in it.
    pub transcript: String,
}

/// An end of the story, and the shortest way to it that could be found.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Ending {
    /// What the player is told, such as "You have won".
    pub words: String,
    /// A transcript that ends in it.
    pub transcript: String,
    /// How many commands and waits that has.
    pub steps: usize,
}

/// Plays a world to find its faults and endings. Each game builds on those before it, and the same rules, seed and
/// calls always find the same.
///
/// ```
/// # use mud_core::{Definition, Rules, transcript::Explorer};
/// let (hall, attic) = (Definition::room("hall").set("start", true), Definition::room("attic"));
/// let mut explorer = Explorer::new(Rules::builder().define(hall).define(attic).build()?, 0)?;
/// assert!(explorer.play().is_empty());
/// assert_eq!(explorer.unreached()[0].message, "room \"attic\"");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(derive_more::Debug)]
#[debug("Explorer {{ .. }}")]
pub struct Explorer {
    rules: Arc<Rules>,
    seed: u64,
    rng: Pcg64Mcg,
    steps: u64,
    coverage: Coverage,
    archive: Archive,
    facts: Facts,
    moves: Moves,
    routes: Routes,
    clues: Clues,
    records: Records,
    /// Into how many rooms it has carried each kind of thing.
    travelled: HashMap<DefId, u32>,
    /// Each with the shortest trail to it so far.
    faults: Vec<(Fault, Trail)>,
    endings: Vec<(Str, Trail)>,
    /// How many of the faults have been returned.
    reported: usize,
}

/// What a way leads to.
enum Goal<'a> {
    Fault(&'a Fault),
    Ending(&'a str),
}

impl Explorer {
    /// An explorer who has just come into a new game. It fails if the world cannot be started.
    pub fn new(rules: impl Into<Arc<Rules>>, seed: u64) -> Result<Self, Error> {
        let rules = rules.into();
        let mut run = super::Run::probed(Arc::clone(&rules), seed)?;
        run.play(&format!("@connect {}", PLAYERS[0]));
        let mut explorer = Self {
            seed,
            rng: Pcg64Mcg::seed_from_u64(seed),
            steps: 0,
            coverage: Coverage::default(),
            facts: Facts::new(run.engine().world()),
            moves: Moves::new(&rules),
            routes: Routes::default(),
            clues: Clues::default(),
            records: Records::default(),
            travelled: HashMap::default(),
            faults: Vec::new(),
            endings: Vec::new(),
            reported: 0,
            archive: Archive::new(&run),
            rules,
        };
        std::mem::take(&mut run.faults).iter().for_each(|fault| explorer.found(fault, Trail::default()));
        run.probe().map(|probe| explorer.coverage.add(probe));
        Ok(explorer)
    }

    /// Lets it read the world's source, for the passwords and numbers that scripts compare what is typed with.
    pub fn read(&mut self, source: &str) {
        self.clues.read_source(source);
    }

    /// Plays one game, of at most a few thousand steps, and returns the faults that are new.
    pub fn play(&mut self) -> Vec<Finding> {
        let moment = self.archive.pick(&mut self.rng);
        let mut trial = Trial::new(&moment.run);
        if trial.player().is_none() || self.archive.games > 1 && self.rng.random_bool(WILD) {
            wild::play(self, &mut trial, moment);
        } else {
            tour::play(self, &mut trial, moment);
        }
        let new = self.faults[std::mem::replace(&mut self.reported, self.faults.len())..].to_vec();
        let finding =
            |(fault, trail)| Finding { transcript: self.shortest(trail, &Goal::Fault(&fault)).0, fault };
        new.into_iter().map(finding).collect()
    }

    /// How many commands it has tried and timers it has waited for, apart from those to shorten a transcript.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// How many rooms it has been in, and how many there are.
    pub fn rooms(&self) -> (usize, usize) {
        self.coverage.rooms(&self.rules)
    }

    /// The rooms, commands and hooks that it has not reached, as warnings in the order of their lines.
    pub fn unreached(&self) -> Vec<Problem> {
        self.coverage.unreached(&self.rules)
    }

    /// The endings that it has come to. Each is shortened now, which may take as long as many games.
    pub fn endings(&self) -> impl Iterator<Item = Ending> {
        self.endings.iter().map(|(words, trail)| {
            let (transcript, steps) = self.shortest(*trail, &Goal::Ending(words));
            Ending { words: words.to_string(), transcript, steps }
        })
    }

    fn shortest(&self, trail: Trail, goal: &Goal<'_>) -> (String, usize) {
        let steps = shrink::shrink(&self.archive.start().run, &self.routes, self.archive.steps(trail), goal);
        let opening = format!("@seed {}\n@connect {}\n", self.seed, PLAYERS[0]);
        let script = steps.iter().fold(opening, |script, step| script + &step.text + "\n");
        (update(&script, || Arc::clone(&self.rules)), steps.len())
    }

    /// Makes a move, which the caller must then keep or take back, and learns from it.
    fn attempt(&mut self, trial: &mut Trial, at: &Moment, chosen: &Move) -> Tried {
        let step = chosen.text(trial.now.engine_mut());
        let mut effect = trial.attempt(&step);
        self.steps += effect.cost;
        self.clues.read_output(&effect.output);
        self.routes.learn(trial, &effect);
        let has_new_code = trial.now.probe().is_some_and(|probe| self.coverage.add(probe));
        if !effect.faults.is_empty() || effect.ending.is_some() {
            let trail = self.archive.extend(at.trail, effect.step.clone());
            effect.faults.iter().for_each(|fault| self.found(fault, trail));
            effect.ending.iter().for_each(|words| record(&mut self.endings, words, trail, Str::eq));
        }
        let changes = std::mem::take(&mut effect.changes);
        let news = self.facts.learn(trial, &effect, changes, chosen, at);
        let worth = news.worth.max(if has_new_code && !effect.is_idle { facts::NEW_CODE } else { 0.0 });
        if self.rng.random::<f32>() < worth {
            let mut moment = Moment { run: trial.now.fork().into(), ..at.clone() };
            moment.advance(self.archive.extend(at.trail, effect.step.clone()), &news);
            self.archive.add(moment, worth);
        }
        Tried { is_new: news.progress >= 1.0 || has_new_code, has_new_code, effect, news }
    }

    fn keep(&mut self, trial: &mut Trial, at: &mut Moment, tried: &Tried) {
        trial.keep(&tried.effect);
        at.advance(self.archive.extend(at.trail, tried.effect.step.clone()), &tried.news);
    }

    fn found(&mut self, fault: &Fault, trail: Trail) {
        // The engine's notice that a timer is paused has no line, and is no new fault.
        if !fault.message().starts_with("the timer ") {
            record(&mut self.faults, fault, trail, is_same);
        }
    }
}

/// What came of a move.
struct Tried {
    effect: Effect,
    news: facts::News,
    /// It brought something that no game had seen.
    is_new: bool,
    has_new_code: bool,
}

impl Goal<'_> {
    fn is_met_by(&self, effect: &Effect) -> bool {
        match self {
            Self::Fault(fault) => effect.faults.iter().any(|other| is_same(fault, other)),
            Self::Ending(words) => effect.ending.as_deref() == Some(words),
        }
    }
}

/// Adds what has been found, or a shorter trail to it.
fn record<T: Clone>(all: &mut Vec<(T, Trail)>, found: &T, trail: Trail, is_same: fn(&T, &T) -> bool) {
    match all.iter().position(|(known, _)| is_same(known, found)) {
        Some(index) if trail.length < all[index].1.length => all[index].1 = trail,
        None if all.len() < MOST_FOUND => all.push((found.clone(), trail)),
        _ => {}
    }
}

fn is_same(one: &Fault, other: &Fault) -> bool {
    one.origin() == other.origin() && (one.origin().is_some() || one.message() == other.message())
}

/// The same in every run.
fn hash(parts: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(parts)
}
