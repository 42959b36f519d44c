//! Shortens the way to a fault or an ending.
//!
//! Each step is tied to the room that it was taken in. When some are cut out, the explorer walks to where the next one
//! belongs by the shortest way that it knows, so a cut need not begin and end in one room.

use super::routes::{Blocked, Routes};
use super::trial::{Step, Trial, wait, waited};
use super::{Goal, PLAYERS};
use crate::features::transcript::Run;

/// After so many steps, the shortest so far will do.
const EFFORT: u64 = 80_000;
/// In one replay.
const MOST_DETOURS: usize = 8;

struct Shrinker<'a> {
    routes: &'a Routes,
    goal: &'a Goal<'a>,
    spent: u64,
}

pub(super) fn shrink(start: &Run, routes: &Routes, mut best: Vec<Step>, goal: &Goal<'_>) -> Vec<Step> {
    let mut shrinker = Shrinker { routes, goal, spent: 0 };
    // What two players did, one may do.
    let alone = best.iter().filter(|step| !step.text.ends_with(&format!("connect {}", PLAYERS[1])));
    let alone = alone.map(|step| Step { text: step.text.replace(PLAYERS[1], PLAYERS[0]), ..step.clone() });
    if let Some(shorter) = shrinker.replay(start, alone.collect(), best.len()) {
        best = shorter;
    }
    loop {
        let before = best.len();
        for simplify in [
            join_waits,
            |steps: &[Step]| deeds(steps, |_, step| waited(&step.text).is_some()),
            |steps: &[Step]| deeds(steps, |_, _| false),
        ] {
            best = shrinker.replay(start, simplify(&best), best.len()).unwrap_or(best);
        }
        let mut length = best.len().saturating_sub(1);
        while length > 0 {
            shrinker.cut(start, &mut best, length);
            length = if length <= 4 { length - 1 } else { length.min(best.len()).div_ceil(2) };
        }
        // A step that could be taken anywhere need not be walked to.
        for at in (1..best.len()).rev() {
            let is_walked_to =
                best.get(at).is_some_and(|step| step.from == step.to && step.from != best[at - 1].from);
            if is_walked_to && shrinker.spent <= EFFORT {
                best =
                    shrinker.replay(start, deeds(&best, |index, _| index == at), best.len()).unwrap_or(best);
            }
        }
        if best.len() == before || shrinker.spent > EFFORT {
            return best;
        }
    }
}

/// The steps without the walking, and with some of them no longer tied to a room.
fn deeds(steps: &[Step], is_free: impl Fn(usize, &Step) -> bool) -> Vec<Step> {
    let deeds =
        steps.iter().enumerate().filter(|&(index, step)| step.from == step.to || index + 1 == steps.len());
    deeds
        .map(|(index, step)| Step { from: step.from.filter(|_| !is_free(index, step)), ..step.clone() })
        .collect()
}

fn join_waits(steps: &[Step]) -> Vec<Step> {
    let join = |run: &[Step]| match run.iter().map(|step| waited(&step.text)).sum::<Option<u128>>() {
        Some(time) => Step { text: wait(time), ..run[0].clone() },
        None => run[0].clone(),
    };
    steps.chunk_by(|one, next| waited(&one.text).and(waited(&next.text)).is_some()).map(join).collect()
}

impl Shrinker<'_> {
    /// Cuts out each run of this length that the goal can do without.
    fn cut(&mut self, start: &Run, best: &mut Vec<Step>, length: usize) {
        let (mut at, mut run) = (0, start.fork());
        while at + 1 < best.len() && self.spent <= EFFORT {
            let rest = &best[(at + length).min(best.len() - 1)..];
            if let Some(shorter) = self.replay(&run, rest.to_vec(), best.len() - at) {
                best.splice(at.., shorter);
                continue;
            }
            for step in best.iter().skip(at).take(if length <= 4 { 1 } else { length }) {
                run.play(&step.text);
                (at, self.spent) = (at + 1, self.spent + 1);
            }
        }
    }

    /// The steps that reached the goal, if they were fewer than `limit`.
    fn replay(&mut self, from: &Run, steps: Vec<Step>, limit: usize) -> Option<Vec<Step>> {
        let (mut trial, mut taken, mut blocked) = (Trial::new(from), Vec::new(), Blocked::default());
        let (mut route, mut steps) = (Vec::new(), steps.into_iter().peekable());
        while taken.len() + 1 < limit && blocked.len() <= MOST_DETOURS {
            if let Some((here, there)) =
                trial.room().zip(steps.peek()?.from).filter(|(here, there)| here != there)
                && route.is_empty()
            {
                route = self.routes.find(None, (here, 0), &blocked, |room| room == there).unwrap_or_default();
            }
            let is_walking = !route.is_empty();
            let step = route.pop().or_else(|| steps.next())?;
            let effect = trial.attempt(&step.text);
            self.spent += effect.cost;
            if effect.output.contains("[error]") {
                return None;
            }
            if self.goal.is_met_by(&effect) {
                taken.push(effect.step);
                return Some(taken);
            }
            if is_walking && effect.step.to != step.to {
                blocked.insert((step.from?, step.text));
                route.clear();
                trial.take_back(&effect);
            } else if effect.is_idle && !effect.has_rolled {
                trial.take_back(&effect);
            } else {
                trial.keep(&effect);
                taken.push(effect.step);
            }
        }
        None
    }
}
