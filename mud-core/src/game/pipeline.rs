//! The steps of an action: reach, `before` hooks, `instead` hooks or its own effect, `after` hooks, witnesses, and consent.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Action, Game, stands};
use crate::base::{Call, Entity, Fault, Function, Halt, Outcome, did_you_mean};
use crate::rules::{ANY, CommandId, Flags, Kind, Phase, Rules, Trigger, Verb};
use crate::text::{Message, style};
use crate::world::{Node, WorldEvent};

/// Hooks that are due, each with the entity that it belongs to.
type Due<'a> = SmallVec<[(Option<Entity>, &'a Function); 4]>;

impl Game {
    /// Performs an action, with all its checks and hooks. If it is refused it is undone, and the refusal is passed up; so
    /// is a stop.
    pub fn perform(&mut self, mut action: Action) -> Outcome {
        action.is_on_offer = false;
        action.command = self.rules.commands.lookup(action.name()).map_err(Fault::new)?;
        check_slots(&self.rules.commands.verbs[action.command], &action)?;
        self.run(&Arc::clone(&self.rules), action.command, action)
    }

    /// Shows a player what one of their commands would, such as `look`, with no checks or hooks. Rules that lack the command
    /// show nothing.
    pub(super) fn show_command(&mut self, player: Entity, name: &str) -> Outcome {
        let Some(command) = self.rules.commands.find(name) else { return Ok(()) };
        let effect = self.rules.commands.verbs[command].perform.clone();
        let mut action = Action::new(player, name);
        action.command = command;
        self.invoke(&effect, Call { action: Some(&mut action), ..Call::default() }).map(drop)
    }

    /// Runs an action that only shows something, with the hooks that name it. Whatever they do, the action that it is
    /// part of goes on.
    pub(crate) fn run_display(&mut self, command: CommandId, player: Entity, room: Entity) -> Outcome {
        let rules = Arc::clone(&self.rules);
        let action = &mut Action::named(player, rules.commands.verbs[command].name.clone());
        action.command = command;
        let outcome = self.on_behalf_of(player, |game| {
            game.run_hooks(&rules, Phase::Before, room, action)?;
            game.carry_out(action, 0)?;
            game.run_hooks(&rules, Phase::After, room, action)
        });
        match outcome {
            Err(Halt::Refused(why)) => Ok(self.tell(player, Message::plain(&why).style(style::REFUSAL))?),
            Err(Halt::Fault(fault)) => Err(fault.into()),
            Ok(_) | Err(Halt::Stopped) => Ok(()),
        }
    }

    pub(crate) fn run(&mut self, rules: &Rules, command: CommandId, mut action: Action) -> Outcome {
        (action.command, action.instead) = (command, None);
        let verb = &rules.commands.verbs[command];
        self.attempt(|game| {
            game.spend(10)?;
            game.living(action.actor)?;
            let room = game.room(action.actor).ok_or_else(|| Fault::new("the actor is not in the game"))?;
            if let Some(instead) = game.take_up_candidates(verb, &mut action)? {
                return game.perform(instead);
            }
            let approach = game.begin_approach(verb, &action);
            let outcome = game.take_steps(rules, verb, room, &mut action);
            if stands(&outcome) {
                game.waivers = game.waivers.wrapping_add(verb.skips_consent.into());
                approach.into_iter().try_for_each(|approach| game.end_approach(*approach, verb, &action))?;
            }
            outcome?;
            game.announce(|_| {
                (action.command, action.is_typed, action.is_secret, action.is_step) =
                    (0, false, false, false);
                WorldEvent::Acted(action)
            });
            Ok(())
        })
    }

    #[inline]
    fn take_steps(&mut self, rules: &Rules, verb: &Verb, room: Entity, action: &mut Action) -> Outcome {
        self.prepare(verb, room, action)?;
        // A world's own `look` shows the light too.
        if verb.name == "look" {
            self.note_light(action.actor)?;
        }
        if verb.skips_hooks || verb.hooked == [false; 4] {
            self.require_candidates(verb, action)?;
            return self.invoke(&verb.perform, Call { action: Some(action), ..Call::default() }).map(drop);
        }
        if self.run_hooks(rules, Phase::Before, room, action)? {
            self.check_reach(verb, action)?;
        }
        self.carry_out(action, 0)?;
        self.run_hooks(rules, Phase::After, room, action)?;
        self.tell_witnesses(rules, room, action);
        Ok(())
    }

    /// Runs the `instead` hook at `turn` or, when none is left, the command's own effect.
    pub(super) fn carry_out(&mut self, action: &mut Action, turn: usize) -> Outcome {
        let rules = Arc::clone(&self.rules);
        let room = self.room(action.actor).unwrap_or(action.actor);
        let hook = self.hooks_due(&rules, Phase::Instead, room, action).get(turn).copied();
        if hook.is_none() {
            self.require_candidates(&rules.commands.verbs[action.command], action)?;
        }
        let (this, function) = hook.unwrap_or((None, &rules.commands.verbs[action.command].perform));
        let outer = std::mem::replace(&mut action.instead, hook.map(|_| (turn as u16).saturating_add(1)));
        let outcome = self.invoke(function, Call { this, action: Some(action), args: &[] });
        action.instead = outer;
        outcome.map(drop)
    }

    /// Says whether there were any.
    fn run_hooks(&mut self, rules: &Rules, phase: Phase, room: Entity, action: &mut Action) -> Outcome<bool> {
        let due = self.hooks_due(rules, phase, room, action);
        for &(this, function) in &due {
            // What was eaten still gets its `after`.
            if phase == Phase::After || this.is_none_or(|this| self.exists(this)) {
                self.invoke(function, Call { this, action: Some(action), args: &[] })?;
            }
        }
        Ok(!due.is_empty())
    }

    /// In their fixed order: global, room, the vehicle for `go`, actor, slots.
    fn hooks_due<'a>(&self, rules: &'a Rules, phase: Phase, room: Entity, action: &Action) -> Due<'a> {
        let verb = &rules.commands.verbs[action.command];
        let mut due = Due::new();
        if !verb.hooked[phase as usize] {
            return due;
        }
        due.extend(verb.global_hooks.iter().filter(|(when, _)| *when == phase).map(|(_, hook)| (None, hook)));
        let any = if verb.is_a_display() { action.command } else { ANY };
        let mut add = |entity, applies: &dyn Fn(Option<&str>) -> bool| {
            self.add_hooks(&mut due, rules, entity, |trigger| {
                matches!(trigger, Trigger::Action(when, command, slot)
                    if *when == phase && [action.command, any].contains(command) && applies(slot.as_deref()))
            });
        };
        add(room, &|slot| slot.is_none());
        if verb.name == "go"
            && let Some(vehicle) = self.vehicle_of(action.actor)
        {
            add(vehicle, &|slot| slot.is_none());
        }
        add(action.actor, &|slot| slot == Some("actor"));
        let declared = verb.slots.iter().map(|slot| (slot.name.as_str(), action.slot(&slot.name)));
        let undeclared = action.slots().filter(|_| verb.patterns.is_empty());
        for (index, (name, value)) in declared.chain(undeclared).enumerate() {
            if let Some(entity) = value.as_entity() {
                let first = index == 0 && !verb.patterns.is_empty() && self.kind(entity) != Some(Kind::Room);
                add(entity, &|slot| slot.map_or(first, |slot| slot == name));
            }
        }
        due
    }

    /// An entity's hooks come before those that it inherits.
    pub(crate) fn add_hooks<'a>(
        &self,
        due: &mut Due<'a>,
        rules: &'a Rules,
        entity: Entity,
        wanted: impl Fn(&Trigger) -> bool,
    ) {
        let hooks =
            self.def_id(entity).into_iter().flat_map(|def| rules.lineage(def)).flat_map(|def| &def.hooks);
        due.extend(hooks.filter(|hook| wanted(&hook.trigger)).map(|hook| (Some(entity), &hook.function)));
    }

    /// Those in the room where the action began and, if the actor has moved, in the room where it ended.
    fn tell_witnesses(&mut self, rules: &Rules, room: Entity, action: &mut Action) {
        if !rules.commands.verbs[action.command].hooked[Phase::Witness as usize] {
            return;
        }
        let triggers = [action.command, ANY].map(|command| Trigger::Action(Phase::Witness, command, None));
        let mut due = Due::new();
        for room in [Some(room), self.room(action.actor).filter(|&now| now != room)].into_iter().flatten() {
            let sees = |node: &&Node| {
                node.flags.are(Flags::WITNESS)
                    && self.above(node).all(|holder| holder.entity == action.actor || holder.is_see_through())
            };
            let inside = self.tracked(room).filter(sees).map(|node| node.entity);
            let witnesses = [room].into_iter().chain(inside).chain(self.fixtures(room));
            for witness in witnesses.filter(|&witness| witness != action.actor) {
                self.add_hooks(&mut due, rules, witness, |other| triggers.contains(other));
            }
        }
        for (this, function) in due {
            if this.is_some_and(|this| self.room(this).is_some() && self.exists(this)) {
                let action = Some(&mut action.clone());
                self.isolate(|game| game.invoke(function, Call { this, action, args: &[] }));
            }
        }
    }
}

/// Catches a script's slips in an action that it put together itself.
pub(super) fn check_slots(verb: &Verb, action: &Action) -> Result<(), Fault> {
    let Verb { name, slots, patterns, sources, .. } = verb;
    // A candidate may have any id, and bring a count and slots of its own.
    let is_candidate = |slot: &str| {
        sources.iter().any(|source| source.slot == slot && verb.needs_candidate(source, action.slot(slot)))
    };
    let has_candidate = sources.iter().any(|source| is_candidate(&source.slot));
    let known = || slots.iter().map(|slot| slot.name.as_str());
    for (slot, _) in action.slots() {
        if !patterns.is_empty() && !has_candidate && !known().any(|known| known == slot) {
            let hint = did_you_mean(slot, known());
            return Err(Fault::new(format!("\"{name}\" has no slot `{slot}`{hint}")));
        }
    }
    for slot in slots
        .iter()
        .filter(|slot| (slot.required || !action.slot(&slot.name).is_nil()) && !is_candidate(&slot.name))
    {
        slot.kind.check(action.slot(&slot.name)).map_err(|wanted| misfilled(action, &slot.name, wanted))?;
    }
    Ok(())
}

pub(super) fn misfilled(action: &Action, slot: &str, wanted: &str) -> Fault {
    Fault::new(format!("\"{}\" needs {wanted} in its slot `{slot}`, not {}", action.name, action.slot(slot)))
}
