//! One game in which two players type at random, come and go. It finds what no sensible player would do.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64Mcg;

use super::archive::Moment;
use super::moves::Move;
use super::trial::Trial;
use super::{Explorer, PLAYERS};
use crate::base::printable;
use crate::features::verbs::socials;
use crate::perception::{offers, scope};
use crate::rules::{Lookup, SlotKind, SlotSpec, Verb};
use crate::{Engine, Entity, Flag, Str, Table, World};

const STEPS: usize = 300;
const WORDS: [&str; 6] = ["hello", "yes", "1", "two words", "{odd}", "东"];
const NUMBERS: [i32; 7] = [0, 1, 1, 2, 3, -1, 1_000_000];

pub(super) fn play(explorer: &mut Explorer, trial: &mut Trial, mut at: Moment) {
    for _ in 0..STEPS {
        let step = next_step(trial.now.engine(), &mut explorer.rng);
        let tried = explorer.attempt(trial, &at, &Move::step(step.into()));
        if tried.effect.is_idle && !tried.effect.has_rolled {
            trial.take_back(&tried.effect);
        } else {
            explorer.keep(trial, &mut at, &tried);
        }
    }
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
