//! Automatic players, who try a world's own verbs on its own things in search of faults.

use std::sync::Arc;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::{Mode, Run, update};
use crate::base::printable;
use crate::features::verbs::socials;
use crate::perception::{offers, scope};
use crate::rules::{Lookup, SlotKind, SlotSpec, Verb};
use crate::{Engine, Entity, Fault, Flag, Rules, Str, Table, World};

const PLAYERS: [&str; 2] = ["Alice", "Bob"];
const WORDS: [&str; 6] = ["hello", "yes", "1", "two words", "{odd}", "东"];
const NUMBERS: [i32; 7] = [0, 1, 1, 2, 3, -1, 1_000_000];

/// A fault, and the shortest way to it that could be found.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Finding {
    /// The fault.
    pub fault: Fault,
    /// A transcript that ends in it.
    pub transcript: String,
}

/// Plays seeded games, and remembers the faults that it has reported.
#[derive(derive_more::Debug)]
#[debug("Explorer {{ .. }}")]
pub struct Explorer {
    rules: Arc<Rules>,
    known: Vec<Fault>,
}

impl Explorer {
    /// An explorer who has found nothing yet.
    pub fn new(rules: Arc<Rules>) -> Self {
        Self { rules, known: Vec::new() }
    }

    /// Plays one game of about this many steps, and returns the faults in it that are new.
    pub fn play(&mut self, seed: u64, steps: usize) -> Vec<Finding> {
        let (rng, mut run) = (&mut Pcg64Mcg::seed_from_u64(seed), Run::default());
        let (mut script, mut findings) = (Vec::new(), Vec::new());
        let mut opening = [format!("@seed {seed}"), format!("@connect {}", PLAYERS[0])].into_iter();
        while script.len() < steps
            && let Some(step) = opening.next().or_else(|| Some(next_step(&run.game.as_ref()?.0, rng)))
        {
            run.step(&step, Mode::Straight, &mut || Arc::clone(&self.rules));
            script.push(step);
            // The engine's notice that a timer is paused has no line, and is no new fault.
            for fault in run.faults.drain(..).filter(|fault| !fault.message().starts_with("the timer ")) {
                if !self.known.iter().any(|known| is_same(known, &fault)) {
                    let shortest = self.shrink(script.clone(), &fault).join("\n");
                    findings.push(Finding {
                        transcript: update(&shortest, || Arc::clone(&self.rules)),
                        fault: fault.clone(),
                    });
                    self.known.push(fault);
                }
            }
        }
        findings
    }

    /// Cuts out ever shorter runs of steps, for as long as the fault still comes.
    fn shrink(&self, mut script: Vec<String>, fault: &Fault) -> Vec<String> {
        let still_fails = |script: &[String]| {
            let mut run = Run::default();
            let is_valid = script.iter().all(|step| {
                !run.step(step, Mode::Straight, &mut || Arc::clone(&self.rules)).contains("[error]")
            });
            is_valid && run.faults.iter().any(|other| is_same(other, fault))
        };
        let mut length = script.len();
        while length > 0 {
            let before = script.len();
            for start in (0..script.len()).step_by((length / 2).max(1)).rev() {
                let mut shorter = script.clone();
                shorter.drain(start.min(script.len())..script.len().min(start + length));
                if shorter.len() < script.len() && still_fails(&shorter) {
                    script = shorter;
                }
            }
            // A step there and a step back can only go together, so each length is tried again after a gain.
            length = match length {
                ..=2 if script.len() < before => 4,
                ..=4 => length - 1,
                _ => length / 2,
            };
        }
        // What two players did, one may do in fewer steps.
        let alone = script.iter().filter(|step| !step.ends_with(&format!("connect {}", PLAYERS[1])));
        let alone: Vec<_> = alone.map(|step| step.replace(PLAYERS[1], PLAYERS[0])).collect();
        if alone.len() < script.len() && still_fails(&alone) { self.shrink(alone, fault) } else { script }
    }
}

fn is_same(one: &Fault, other: &Fault) -> bool {
    one.origin() == other.origin() && (one.origin().is_some() || one.message() == other.message())
}

fn next_step(engine: &Engine, rng: &mut Pcg64Mcg) -> String {
    let (world, name) = (engine.world(), PLAYERS[usize::from(rng.random_bool(0.15))]);
    let Some(player) = engine.player_named(name).filter(|&player| world.is_playing(player)) else {
        return format!("@connect {name}");
    };
    let answers = engine.game.open_answers(player);
    let line = match (rng.random_range(0..100), engine.next_deadline(), answers.choose(rng).map(Str::as_str))
    {
        (0, ..) => return format!("@disconnect {name}"),
        (1..10, Some(deadline), _) => return format!("@wait {}ms", deadline.as_millis() + 1),
        (..50, _, Some(answer)) => answer.into(),
        _ if world.has(player, Flag::Ended) => {
            world.rules.message("restart.patterns").split(['|', '\n']).next().unwrap_or_default().into()
        }
        _ => command(world, player, rng),
    };
    format!("{name}> {}", printable(&line).replace('\n', " "))
}

fn command(world: &World, player: Entity, rng: &mut Pcg64Mcg) -> String {
    let socials = world.rules.entries(socials::REGISTRY);
    let offers = offers(world, player);
    let weight = |verb: &&Verb| match &*verb.name {
        _ if verb.patterns.is_empty() || verb.skips_hooks && !verb.is_the_worlds() || !offers(verb) => 0,
        "go" => 40,
        // A world may have hundreds, and they run none of its code.
        name if socials.is_some_and(|socials| !socials.field(name).is_nil()) => 1,
        name if verb.is_the_worlds() || name == "take" => 24,
        "open" | "unlock" | "ask" | "examine" => 8,
        _ if verb.hooked.contains(&true) || verb.origin.is_module() => 8,
        _ => 1,
    };
    let weighted: Vec<_> =
        world.rules.commands.verbs.iter().flat_map(|verb| std::iter::repeat_n(verb, weight(&verb))).collect();
    let pattern = weighted.choose(rng).and_then(|verb| verb.patterns.choose(rng));
    let scope: Vec<_> = scope(world, player).into_iter().map(|node| node.entity).collect();
    pattern.map(|pattern| pattern.sample(|slot| fill(world, player, &scope, slot, rng))).unwrap_or_default()
}

fn fill(world: &World, player: Entity, scope: &[Entity], slot: &SlotSpec, rng: &mut Pcg64Mcg) -> String {
    let keys_of = |property| {
        let near = scope.iter().copied().chain(world.room(player));
        let entries = near.filter_map(|entity| world.prop(entity, property).as_table()).flat_map(Table::iter);
        entries.filter_map(|(key, _)| key.as_str()?.split('|').next()).collect::<Vec<_>>()
    };
    let choices: Vec<&str> = match slot.kind {
        SlotKind::Number => return NUMBERS.choose(rng).unwrap_or(&1).to_string(),
        SlotKind::Direction => world
            .room(player)
            .into_iter()
            .flat_map(|room| world.exits(room))
            .map(|exit| exit.direction)
            .collect(),
        SlotKind::Player => world.players().map(|player| world.name(player)).collect(),
        SlotKind::Detail => keys_of("details"),
        SlotKind::Topic => keys_of("topics"),
        SlotKind::Word | SlotKind::Text => Vec::new(),
        _ => {
            // Mostly what suits the slot, since little else gets past the first check; but faults lie in the rest too.
            let suits = |thing| match slot.kind {
                SlotKind::Loose => !world.holds(player, thing),
                SlotKind::Held | SlotKind::Carried if !world.holds(player, thing) => false,
                _ => !slot.is_for_people() || world.kind(thing).is_some_and(|kind| kind.is_person()),
            };
            let any = rng.random_bool(0.2) || !scope.iter().any(|&thing| suits(thing));
            scope.iter().filter(|&&thing| any || suits(thing)).map(|&thing| world.name(thing)).collect()
        }
    };
    choices.choose(rng).or_else(|| WORDS.choose(rng)).copied().unwrap_or_default().into()
}
