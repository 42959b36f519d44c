//! What someone could do, found by trying it and undoing it.

use std::sync::Arc;

use super::Engine;
use crate::base::{Action, Entity, Halt, Outcome, Value};
use crate::game::Game;
use crate::perception::{can_reach, in_view, is_in_the_dark, offers, surroundings};
use crate::rules::{SlotKind, Verb};

/// The most things that are tried in each slot: what the actor carries, and then what is around them.
const MAX_THINGS: usize = 64;

impl Engine {
    /// What would come of an action. Nothing changes, not even the dice, and nobody is told.
    pub fn check(&mut self, action: Action) -> Outcome {
        self.game.rehearse(action)
    }

    /// Every action that the actor could [perform](Self::perform) now, or only those that name one thing. Those that
    /// need words or a number are left out, and so are those about the game, such as `quit`. Each candidate is
    /// [checked](Self::check), with up to 64 things in each of its first two slots, so this is for a menu and not for
    /// each frame.
    ///
    /// ```
    /// # use mud_core::{Definition, Engine, Rules};
    /// # let rules = Rules::builder().define(Definition::room("hall"))
    /// #     .define(Definition::container("chest").at("hall").set("fixed", true).set("open", false)).build()?;
    /// # let mut engine = Engine::new(rules, 0)?;
    /// # let (player, chest) = (engine.connect("Alice")?, engine.world().the("chest")?);
    /// let menu = engine.actions(player, chest);
    /// assert!(menu.iter().any(|action| action.name() == "open"));
    /// assert!(menu.iter().all(|action| action.name() != "take"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn actions(&mut self, actor: Entity, about: Option<Entity>) -> Vec<Action> {
        let (game, rules) = (&self.game, Arc::clone(&self.game.rules));
        let around = surroundings(game, actor).filter(|_| !is_in_the_dark(game, actor));
        let seen = in_view(game, actor).chain(around.into_iter().flat_map(|place| in_view(game, place)));
        let mut things: Vec<_> = seen.filter(|&thing| thing != actor).take(MAX_THINGS).collect();
        let is_missing = |&about: &Entity| about != actor && !things.contains(&about);
        things.extend(about.filter(is_missing).filter(|&about| can_reach(game, actor, about)));

        let verbs = rules.commands.verbs.iter().filter(|verb| !verb.skips_hooks && !verb.patterns.is_empty());
        let offers = offers(game, actor);
        let offered = verbs.filter(move |verb| offers(verb));
        let mut actions: Vec<_> = offered.flat_map(|verb| candidates(game, actor, verb, &things)).collect();
        actions.retain(|action| {
            about.is_none_or(|about| action.slots().any(|(_, value)| value.as_entity() == Some(about)))
                && matches!(self.check(action.clone()), Ok(()) | Err(Halt::Stopped))
        });
        actions
    }
}

/// Each way to fill the slots that must be, with and without the first slot if that need not be.
fn candidates(game: &Game, actor: Entity, verb: &Verb, things: &[Entity]) -> Vec<Action> {
    let mut actions = vec![Action::new(actor, &verb.name)];
    for (turn, slot) in verb.slots.iter().enumerate().filter(|(turn, slot)| slot.required || *turn == 0) {
        let values: Vec<Value> = match &slot.kind {
            SlotKind::Direction => {
                let exits = game.room(actor).into_iter().flat_map(|room| game.exits(room));
                exits.filter(|exit| !exit.hidden).map(|exit| exit.direction.into()).collect()
            }
            kind if turn < 2 && (kind.is_thing() || *kind == SlotKind::Player) => {
                let suits = |&&thing: &&Entity| match kind {
                    SlotKind::Held | SlotKind::Carried => game.holds(actor, thing),
                    SlotKind::Player => game.is_playing(thing),
                    _ => true,
                };
                things.iter().filter(suits).map(|&thing| thing.into()).collect()
            }
            _ => Vec::new(),
        };
        let values = || values.iter().cloned().chain((!slot.required).then_some(Value::Nil));
        let fill = |action: Action| values().map(move |value| action.clone().with(&slot.name, value));
        actions = actions.into_iter().flat_map(fill).collect();
    }
    actions
}
