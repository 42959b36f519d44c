//! A game in which the last step can be taken back.

use ecow::eco_format;

use super::PLAYERS;
use crate::features::transcript::Run;
use crate::game::{Game, Memories, Probe};
use crate::rules::DefId;
use crate::world::Change;
use crate::{Entity, Fault, Flag, Str, World};

/// A wait is cut short once timers have fallen due this often.
const MOST_BEATS: u64 = 300;

/// A line of a transcript.
#[derive(Clone)]
pub(super) struct Step {
    pub text: Str,
    /// Where the explorer was before it, and after.
    pub from: Option<Entity>,
    pub to: Option<Entity>,
}

pub(super) struct Effect {
    pub step: Step,
    pub output: String,
    pub faults: Vec<Fault>,
    pub ending: Option<Str>,
    pub changes: Vec<Change>,
    /// What the explorer had before it.
    pub carried: Vec<(Entity, DefId)>,
    /// It changed nothing, unless the dice.
    pub is_idle: bool,
    pub has_rolled: bool,
    pub is_refused: bool,
    /// In steps.
    pub cost: u64,
}

/// What a step may alter without recording a change.
type Unrecorded = (Memories, Box<dyn FnOnce(&mut World)>);

pub(super) struct Trial {
    pub now: Run,
    /// The game as it was before the `kept` steps. Playing those twice costs less than a copy of the world for each.
    earlier: Run,
    kept: Vec<Str>,
    before: Option<Unrecorded>,
}

impl Trial {
    pub fn new(run: &Run) -> Self {
        Self { now: watched(run), earlier: run.fork(), kept: Vec::new(), before: None }
    }

    pub fn world(&self) -> &World {
        self.now.engine().world()
    }

    /// The explorer, while they are in the game and their story goes on.
    pub fn player(&self) -> Option<Entity> {
        let world = self.world();
        world
            .player_named(PLAYERS[0])
            .filter(|&player| world.is_playing(player) && !world.has(player, Flag::Ended))
    }

    pub fn room(&self) -> Option<Entity> {
        self.world().room(self.player()?)
    }

    /// Takes a step, which must then be [kept](Self::keep) or [taken back](Self::take_back).
    pub fn attempt(&mut self, text: &str) -> Effect {
        let (from, player, game) = (self.room(), self.player(), &self.now.engine().game);
        let carried = player.into_iter().flat_map(|player| game.descendants(player));
        let carried = carried.filter_map(|thing| Some((thing, game.def_id(thing)?))).collect();
        let refusals = |game: &Game| game.stats.refusals.values().sum::<u64>();
        let (rng, refused) = (game.header().rng, refusals(game));
        self.before = Some((game.memories.clone(), Box::new(game.counters())));
        let (text, output, cost) = match waited(text) {
            Some(time) => self.wait(time),
            None => (text.into(), self.now.play(text), 1),
        };
        let ending = self.now.probe().and_then(|probe| probe.ending.take());
        let game = &mut self.now.engine_mut().game;
        let changes = game.take_changes();
        Effect {
            ending: ending.filter(|_| player.is_some_and(|player| game.has_reached_an_ending(player))),
            is_idle: changes.is_empty() && !text.starts_with('@'),
            has_rolled: game.header().rng != rng,
            is_refused: refusals(game) > refused,
            faults: std::mem::take(&mut self.now.faults),
            step: Step { text, from, to: self.room() },
            output,
            changes,
            carried,
            cost,
        }
    }

    pub fn keep(&mut self, effect: &Effect) {
        self.kept.push(effect.step.text.clone());
    }

    pub fn take_back(&mut self, effect: &Effect) {
        match self.before.take() {
            Some((memories, put_back)) if effect.is_idle => {
                let game = &mut self.now.engine_mut().game;
                game.memories = memories;
                put_back(game);
            }
            _ => {
                self.kept.drain(..).for_each(|step| drop(self.earlier.play(&step)));
                self.now = watched(&self.earlier);
            }
        }
    }

    /// Returns the step as it came out, the output and the cost.
    fn wait(&mut self, time: u128) -> (Str, String, u64) {
        let (mut waited, mut output, mut beats) = (0, String::new(), 0);
        while waited < time && beats < MOST_BEATS && self.now.faults.is_empty() {
            let due =
                self.now.engine().next_deadline().map_or(time, |due| due.as_nanos().div_ceil(1_000_000));
            let beat = due.clamp(1, time - waited);
            output += &self.now.play(&wait(beat));
            (waited, beats) = (waited + beat, beats + 1);
        }
        (wait(waited), output, beats)
    }
}

/// The step that waits for so many milliseconds.
pub(super) fn wait(time: u128) -> Str {
    if time.is_multiple_of(1000) {
        eco_format!("@wait {}s", time / 1000)
    } else {
        eco_format!("@wait {time}ms")
    }
}

/// For how many milliseconds a step waits, if it is a wait.
pub(super) fn waited(step: &str) -> Option<u128> {
    Some(crate::Value::from(step.strip_prefix("@wait ")?).to_duration().ok()?.as_millis())
}

/// A copy that records its changes, and what code runs.
fn watched(run: &Run) -> Run {
    let mut run = run.fork();
    let game = &mut run.engine_mut().game;
    game.probe = Some(Probe::kept());
    game.record_changes();
    run
}
