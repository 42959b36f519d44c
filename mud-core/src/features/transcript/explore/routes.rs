//! Finds the way between rooms, by their exits and by whatever else has been seen to move the explorer.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use super::moves::typed;
use super::trial::{Effect, Step, Trial};
use crate::{Entity, Str, World};

/// A search gives up after this many rooms or cells.
const FURTHEST: usize = 20_000;
/// From one room.
const MOST_WAYS: usize = 24;

#[derive(Default)]
pub(super) struct Routes {
    /// By the room that they start from: the steps that have led out of it, and where to.
    taken: HashMap<Entity, Vec<(Str, Entity)>>,
    /// The rooms in which any game has tried moves.
    pub searched: HashSet<Entity>,
}

/// A room, and a step that does not lead out of it for now.
pub(super) type Blocked = HashSet<(Entity, Str)>;

impl Routes {
    pub fn learn(&mut self, trial: &Trial, effect: &Effect) {
        let Step { text, from: Some(from), to: Some(to) } = &effect.step else { return };
        if from == to {
            return;
        }
        let mut exits = trial.world().exits(*from).filter(|exit| exit.to == *to).peekable();
        // Where there is an exit, fleeing or following through it is no second way.
        if exits.peek().is_none() || exits.any(|exit| going(trial.world(), exit.direction) == *text) {
            let ways = self.taken.entry(*from).or_default();
            if ways.len() < MOST_WAYS && !ways.iter().any(|(step, _)| step == text) {
                ways.push((text.clone(), *to));
            }
        }
    }

    /// The steps to the nearest room that is wanted, the first of them last. `turn` chooses among those as near. With
    /// no world, it goes only by ways that have been taken.
    pub fn find(
        &self,
        world: Option<&World>,
        (start, turn): (Entity, usize),
        blocked: &Blocked,
        is_wanted: impl Fn(Entity) -> bool,
    ) -> Option<Vec<Step>> {
        let (mut came, mut queue) = (HashMap::<Entity, (Entity, Str)>::default(), VecDeque::from([start]));
        while let Some(room) = queue.pop_front().filter(|_| came.len() < FURTHEST) {
            let exits = world.into_iter().flat_map(|world| {
                let unseen = world.exits(room).filter(|exit| !came.contains_key(&exit.to));
                unseen.map(move |exit| (going(world, exit.direction), exit.to))
            });
            let mut ways: Vec<_> =
                exits.chain(self.taken.get(&room).into_iter().flatten().cloned()).collect();
            let turn = turn % ways.len().max(1);
            ways.rotate_left(turn);
            for (text, to) in ways {
                if to == start || came.contains_key(&to) || blocked.contains(&(room, text.clone())) {
                    continue;
                }
                came.insert(to, (room, text));
                queue.push_back(to);
                if is_wanted(to) {
                    let step_to = |to| {
                        came.get(&to).map(|(from, text)| Step {
                            text: text.clone(),
                            from: Some(*from),
                            to: Some(to),
                        })
                    };
                    return Some(std::iter::successors(step_to(to), |step| step_to(step.from?)).collect());
                }
            }
        }
        None
    }
}

/// The step that leaves by an exit.
pub(super) fn going(world: &World, direction: &str) -> Str {
    let (rules, label) = (world.rules(), world.rules().direction_label(direction));
    let go = rules.commands.find("go").and_then(|go| rules.commands.verbs[go].patterns.first());
    match go.filter(|_| rules.directions.compass(direction).is_none()) {
        Some(go) => typed(&go.sample(|_| label.into())),
        None => typed(label),
    }
}
