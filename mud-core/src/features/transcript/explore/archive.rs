//! The moments that games can go on from, and the steps that led to them.

use std::rc::Rc;

use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::facts::{Fact, News, Standing};
use super::trial::Step;
use crate::features::transcript::Run;

/// Each moment is a copy of the world, so a larger world gets fewer of them.
const ENTITIES_KEPT: usize = 400_000;
const MOMENTS_KEPT: (usize, usize) = (8, 1000);
/// The share of games that begin anew, in case every moment that is kept has something spoilt in it.
const ANEW: f64 = 0.1;

/// The steps from the start to some moment.
#[derive(Clone, Copy, Default)]
pub(super) struct Trail {
    last: usize,
    pub length: usize,
}

#[derive(Clone)]
pub(super) struct Moment {
    pub run: Rc<Run>,
    pub trail: Trail,
    /// How much was discovered on the way to it.
    pub progress: f32,
    /// What its last step parted with. Picking that up again would undo the point of it.
    pub given_up: Vec<Fact>,
    pub standing: Rc<Standing>,
}

impl Moment {
    /// Moves on by a step, but for the `run`.
    pub fn advance(&mut self, trail: Trail, news: &News) {
        (self.trail, self.progress) = (trail, self.progress + news.progress);
        self.given_up.clone_from(&news.given_up);
        Rc::make_mut(&mut self.standing).extend(news.standing.iter().copied());
    }
}

struct Entry {
    moment: Moment,
    worth: f32,
    picks: f32,
}

impl Entry {
    fn weight(&self) -> f32 {
        self.worth.powi(3) / ((1.0 + self.picks) * (1.0 + self.picks))
    }
}

pub(super) struct Archive {
    start: Moment,
    entries: Vec<Entry>,
    capacity: usize,
    /// Each with the position of the one before it.
    steps: Vec<(Step, usize)>,
    pub games: u64,
}

impl Archive {
    pub fn new(start: &Run) -> Self {
        let capacity = ENTITIES_KEPT / (start.engine().world().entities().len() + 1);
        Self {
            start: Moment {
                run: start.fork().into(),
                trail: Trail::default(),
                progress: 0.0,
                given_up: Vec::new(),
                standing: Rc::default(),
            },
            entries: Vec::new(),
            capacity: capacity.clamp(MOMENTS_KEPT.0, MOMENTS_KEPT.1),
            steps: Vec::new(),
            games: 0,
        }
    }

    pub fn start(&self) -> &Moment {
        &self.start
    }

    pub fn add(&mut self, moment: Moment, worth: f32) {
        if self.entries.len() >= self.capacity {
            let weight = |&index: &usize| self.entries[index].weight();
            let lightest = (0..self.entries.len()).min_by(|one, other| weight(one).total_cmp(&weight(other)));
            self.entries.remove(lightest.unwrap_or_default());
        }
        self.entries.push(Entry { moment, worth, picks: 0.0 });
    }

    /// Favours what is rare and has seldom been gone on from and, half of the time, what is furthest on.
    pub fn pick(&mut self, rng: &mut Pcg64Mcg) -> Moment {
        self.games += 1;
        let total: f32 = self.entries.iter().map(Entry::weight).sum();
        let draws = if rng.random_bool(ANEW) { 0 } else { [1, 8][rng.random_range(0..2)] };
        let draw = |_| {
            let mut left = rng.random::<f32>() * total;
            self.entries.iter().position(|entry| {
                left -= entry.weight();
                left <= 0.0
            })
        };
        let progress = |&index: &usize| self.entries[index].moment.progress;
        let best = (0..draws).filter_map(draw).max_by(|one, other| progress(one).total_cmp(&progress(other)));
        let Some(entry) = best.map(|index| &mut self.entries[index]) else { return self.start.clone() };
        entry.picks += 1.0;
        entry.moment.clone()
    }

    pub fn extend(&mut self, trail: Trail, step: Step) -> Trail {
        self.steps.push((step, trail.last));
        Trail { last: self.steps.len() - 1, length: trail.length + 1 }
    }

    pub fn steps(&self, trail: Trail) -> Vec<Step> {
        let back =
            std::iter::successors(Some(trail.last), |&at| self.steps.get(at).map(|&(_, before)| before));
        let mut steps: Vec<_> = back.take(trail.length).map(|at| self.steps[at].0.clone()).collect();
        steps.reverse();
        steps
    }
}
