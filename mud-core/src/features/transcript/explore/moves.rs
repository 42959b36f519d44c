//! What the explorer might do where it stands: all that its menu would try, and what a menu leaves out.
//!
//! It does not have the menu try them, which would cost as much as making them all.

use std::time::Duration;

use ecow::eco_format;
use foldhash::HashSet;

use super::clues::Clues;
use super::guesses::Guesser;
use super::routes::going;
use super::trial::wait;
use super::{PLAYERS, hash};
use crate::base::printable;
use crate::features::verbs::socials;
use crate::menu::Offer;
use crate::perception::{offers, scope};
use crate::rules::{CommandId, Lookup, Phase, Trigger, group};
use crate::{Action, Engine, Entity, Flag, Kind, Rules, Str, Value, World};

/// How many beats of a repeating timer it waits for, when not just one.
const BEATS: u128 = 10;
const SOON: Duration = Duration::from_secs(4);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// An answer to a question, which is gone once another has been given.
    Answer,
    /// The world has code of its own for just this.
    Aimed,
    /// It drops something, because something else cannot be taken.
    MakingRoom,
    /// It waits for a timer that is the world's own or is soon due, and so may be the point of the last move.
    Waiting { is_own: bool },
    /// This is the chance that it is tried at first sight.
    Other(f32),
}

pub(super) enum Doing {
    Action(Action),
    Step(Str),
}

pub(super) struct Move {
    /// Moves with one key are expected to do the same.
    pub key: u64,
    /// Those of one sort are expected to gain about as often.
    pub sort: u64,
    pub verb: Option<CommandId>,
    pub purpose: Purpose,
    pub doing: Doing,
}

impl Move {
    pub fn step(step: Str) -> Self {
        Self::keyed(hash(&step), step)
    }

    pub fn keyed(key: u64, step: Str) -> Self {
        Self { key, sort: hash(key), verb: None, purpose: Purpose::Other(1.0), doing: Doing::Step(step) }
    }

    pub fn with(self, verb: Option<CommandId>, purpose: Purpose) -> Self {
        Self { verb, purpose, ..self }
    }

    pub fn is_aimed(&self) -> bool {
        matches!(self.purpose, Purpose::Answer | Purpose::Aimed)
    }

    /// The step of a transcript that makes it.
    pub fn text(&self, engine: &mut Engine) -> Str {
        match &self.doing {
            Doing::Action(action) => typed(&engine.line(action).unwrap_or_default()),
            Doing::Step(step) => step.clone(),
        }
    }
}

/// The step in which the explorer types a line.
pub(super) fn typed(line: &str) -> Str {
    eco_format!("{}> {}", PLAYERS[0], printable(line).replace('\n', " "))
}

/// What is known of a world's own code, as against the engine's and the modules'.
pub(super) struct Moves {
    /// Its commands and hooks, by address.
    functions: HashSet<usize>,
    /// Its methods too.
    methods: HashSet<usize>,
    /// The commands that run some of it whenever they are typed.
    commands: HashSet<CommandId>,
}

/// Where moves are being listed.
pub(super) struct Scene<'a> {
    pub world: &'a World,
    pub player: Entity,
    pub room: Entity,
    /// Each with the commands that the world's hooks on it are for.
    pub things: Vec<(Entity, Vec<CommandId>)>,
}

impl Moves {
    pub fn new(rules: &Rules) -> Self {
        let own = rules.code().into_iter().filter(|code| code.is_rule).map(|code| code.function.address());
        let (functions, socials) = (own.collect::<HashSet<_>>(), rules.entries(socials::REGISTRY));
        let methods = rules.code().into_iter().filter(|code| !code.origin.is_module());
        let methods = methods.map(|code| code.function.address()).collect();
        let is_own = |&command: &CommandId| {
            let verb = &rules.commands.verbs[command];
            let is_social = socials.is_some_and(|socials| !socials.field(&verb.name).is_nil());
            let hooks = verb.global_hooks.iter().map(|(_, hook)| hook);
            hooks.chain((!is_social).then_some(&verb.perform)).any(|code| functions.contains(&code.address()))
        };
        Self { commands: (0..rules.commands.verbs.len()).filter(is_own).collect(), functions, methods }
    }

    /// `turn` varies the things that are tried where there is no reason to choose one.
    pub fn list(&self, engine: &mut Engine, player: Entity, clues: &Clues, turn: usize) -> Vec<Move> {
        let offered = engine.game.untried_offers(player);
        let loose = loose_thing(engine.world(), player, turn);
        let take = loose.map(|thing| Action::new(player, "take").with("item", thing));
        let can_take = take.clone().is_some_and(|take| engine.check(take).is_ok());
        let (world, mut moves) = (engine.world(), Vec::new());
        let Some(room) = world.room(player) else { return moves };
        let things =
            scope(world, player).into_iter().map(|node| node.entity).filter(|&thing| thing != player);
        let things = things.map(|thing| (thing, self.hooked(world, thing, false).collect())).collect();
        let scene = Scene { world, player, room, things };
        let witnessed = scene.things.iter().flat_map(|&(thing, _)| self.hooked(world, thing, true));
        let hooked = [room, player].into_iter().flat_map(|entity| self.hooked(world, entity, false));
        let hooked_here: Vec<_> = hooked.chain(witnessed).collect();
        let is_own = |command| self.commands.contains(&command) || hooked_here.contains(&command);

        let mut keys = HashSet::default();
        for Offer { action, group, .. } in offered {
            let Some(command) = world.rules.commands.find(action.name()).filter(|_| action.name() != "go")
            else {
                continue;
            };
            let is_hooked = |(thing, hooked): &(Entity, Vec<_>)| {
                hooked.contains(&command)
                    && action.slots().any(|(_, value)| value.as_entity() == Some(*thing))
            };
            let is_owned = self.commands.contains(&command)
                && self.functions.contains(&world.rules.commands.verbs[command].perform.address());
            let things = action.slots().filter(|(_, value)| value.as_entity().is_some()).count();
            let (purpose, key) = match loose {
                _ if group == group::ANSWER => (Purpose::Answer, scene.key(&action)),
                // However often it was refused with full hands.
                _ if can_take && take.as_ref() == Some(&action) => {
                    (Purpose::Other(1.0), hash((scene.key(&action), true)))
                }
                Some(thing) if !can_take && action.name() == "drop" => {
                    (Purpose::MakingRoom, hash(world.def_id(thing)))
                }
                _ if is_owned || hooked_here.contains(&command) || scene.things.iter().any(is_hooked) => {
                    (Purpose::Aimed, scene.local(scene.key(&action)))
                }
                // A recipe or a spell may work in one place alone.
                _ if things == 0 && action.slots().next().is_some() => {
                    (Purpose::Other(1.0), scene.local(scene.key(&action)))
                }
                _ => (Purpose::Other(if things > 1 { 0.5 } else { 1.0 }), scene.key(&action)),
            };
            let sort = hash((command, things, purpose == Purpose::Aimed));
            // Of things that are alike, one will do.
            if keys.insert(if purpose == Purpose::MakingRoom { scene.key(&action) } else { key }) {
                moves.push(Move { key, sort, verb: Some(command), purpose, doing: Doing::Action(action) });
            }
        }

        let (guesser, offers) = (Guesser { scene: &scene, clues, turn }, offers(world, player));
        for (command, verb) in world.rules.commands.verbs.iter().enumerate() {
            let is_hooked = || scene.things.iter().any(|(_, hooked)| hooked.contains(&command));
            if (is_own(command) || is_hooked()) && verb.name != "go" && offers(verb) {
                guesser.add_commands(command, is_own(command), &mut moves);
            }
        }
        guesser.add_answers(&mut moves);
        scene.add_exits(&mut moves);
        scene.add_waits(&self.methods, &mut moves);
        moves
    }

    /// The commands for which the world has put hooks on an entity: those by which it witnesses, or the rest.
    fn hooked<'a>(
        &'a self,
        world: &'a World,
        entity: Entity,
        as_witness: bool,
    ) -> impl Iterator<Item = CommandId> {
        let hooks = world
            .def_id(entity)
            .into_iter()
            .flat_map(|def| world.rules.lineage(def))
            .flat_map(|def| &def.hooks);
        hooks.filter(|hook| self.functions.contains(&hook.function.address())).filter_map(move |hook| {
            match hook.trigger {
                Trigger::Action(phase, command, _) if (phase == Phase::Witness) == as_witness => {
                    Some(command)
                }
                _ => None,
            }
        })
    }
}

/// One of the things that lie there to be taken.
fn loose_thing(world: &World, player: Entity, turn: usize) -> Option<Entity> {
    let mut things = scope(world, player);
    things.retain(|node| {
        matches!(node.kind, Kind::Item | Kind::Container)
            && !(node.has(Flag::Fixed) || node.has(Flag::Scenery) || world.holds(player, node.entity))
    });
    let has_verb = world.rules.commands.find("take").is_some();
    things.get(turn % things.len().max(1)).filter(|_| has_verb).map(|node| node.entity)
}

impl Scene<'_> {
    /// A key that holds only in this room, or its like.
    pub fn local(&self, key: u64) -> u64 {
        hash((key, self.world.def_id(self.room)))
    }

    fn key(&self, action: &Action) -> u64 {
        action.slots().fold(hash(action.name()), |key, (slot, value)| match value {
            &Value::Entity(thing) => {
                let (world, holder) =
                    (self.world, self.world.holder(thing).filter(|&holder| holder != self.room));
                hash((
                    key,
                    slot,
                    world.def_id(thing),
                    world.name(thing),
                    holder.and_then(|holder| world.def_id(holder)),
                ))
            }
            other => hash((key, slot, other.as_str(), other.as_int())),
        })
    }

    /// Hidden ones too, and those that lead nowhere. From a cell, the routes are enough.
    fn add_exits(&self, moves: &mut Vec<Move>) {
        let defined = self.world.def(self.room).into_iter().flat_map(|def| &def.exits);
        for step in defined.map(|exit| going(self.world, exit.direction())) {
            moves.push(Move::keyed(self.local(hash(&step)), step));
        }
    }

    /// For each timer of what is near, and of the world itself.
    fn add_waits(&self, own: &HashSet<usize>, moves: &mut Vec<Move>) {
        let world = self.world;
        for entity in
            self.things.iter().map(|&(thing, _)| thing).chain([self.player, self.room, Entity::WORLD])
        {
            for (method, timer) in world.timers_of(entity) {
                let Some(left) = world.time_left(entity, &method) else { continue };
                let is_own = matches!(world.prop(entity, &method), Value::Function(code) if own.contains(&code.address()));
                let purpose =
                    if is_own || left <= SOON { Purpose::Waiting { is_own } } else { Purpose::Other(0.1) };
                let periods = [Some(0), timer.every.map(|every| u128::from(every) * BEATS)];
                for later in periods.into_iter().flatten() {
                    let step = wait((left.as_nanos() + later).div_ceil(1_000_000).max(1));
                    moves.push(
                        Move::keyed(hash((world.def_id(entity), &method, later > 0)), step)
                            .with(None, purpose),
                    );
                }
            }
        }
    }
}
