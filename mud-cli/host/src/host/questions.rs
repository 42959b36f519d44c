//! What a client may ask of the game without changing it. None of this is a [`Step`](crate::Step), or is recorded.

use mud_core::menu::{Filter, Offer};
use mud_core::{Engine, Entity, Outcome, Value};

use super::Host;

/// An offer that a player can take up by typing.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Choice {
    /// What is on offer.
    pub offer: Offer,
    /// What to type for it.
    pub line: String,
    /// The things and people that it names, each as the player calls it.
    pub things: Vec<(Entity, String)>,
}

impl Host {
    /// At most so many offers of the player's [menu](Engine::menu), and whether there are more.
    pub fn choices(&mut self, player: Entity, filter: &Filter, most: usize) -> (Vec<Choice>, bool) {
        self.inquire(|engine| {
            let menu = engine.menu(player, filter);
            let is_cut_short = menu.is_cut_short || menu.offers.len() > most;
            let choices = menu.offers.into_iter().take(most).filter_map(|offer| {
                let line = engine.line(&offer.action)?;
                let things = offer.action.slots().filter_map(|(_, value)| value.as_entity());
                let things = things.map(|thing| (thing, engine.name_for(player, thing))).collect();
                Some(Choice { offer, line, things })
            });
            (choices.collect(), is_cut_short)
        })
    }

    /// See [`Engine::view`].
    pub fn view(&mut self, player: Entity, name: &str, about: Option<Entity>) -> Outcome<Value> {
        self.inquire(|engine| engine.view(player, name, about))
    }

    /// See [`Engine::completions`].
    pub fn completions(&mut self, player: Entity, line: &str) -> Vec<String> {
        self.inquire(|engine| engine.completions(player, line))
    }

    /// A recording counts the questions to its watchdog, and a replay will not ask these.
    fn inquire<T>(&mut self, question: impl FnOnce(&mut Engine) -> T) -> T {
        let unrecorded = self.engine.world().rules().watchdog();
        let usual = self.engine.set_watchdog(unrecorded);
        let answer = question(&mut self.engine);
        self.engine.set_watchdog(usual);
        answer
    }
}
