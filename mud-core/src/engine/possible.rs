//! What someone could do, and what they can see, as data. Nothing here changes anything.

use serde::de::DeserializeOwned;

use super::Engine;
use crate::base::{Action, Entity, Outcome, Value, printable};
use crate::game::{Filter, Menu};
use crate::perception::can_see;
use crate::rules::Candidate;
use crate::text::Message;

impl Engine {
    /// What would come of an action. Nothing changes, not even the dice, and nobody is told.
    pub fn check(&mut self, action: Action) -> Outcome {
        self.game.rehearse(action)
    }

    /// Every choice that the actor has now, with its label. Those that need free words or a number are left out. Each
    /// is tried and undone, so this is for a menu and not for each frame. A trial ends where a script would call one of
    /// the host's [functions](crate::RulesBuilder::function), and that action is listed.
    ///
    /// ```
    /// # use mud_core::{Definition, Engine, Rules, menu::Filter};
    /// # let rules = Rules::builder().define(Definition::room("hall"))
    /// #     .define(Definition::container("chest").at("hall").set("fixed", true).set("open", false)).build()?;
    /// # let mut engine = Engine::new(rules, 0)?;
    /// # let (player, chest) = (engine.connect("Alice")?, engine.world().the("chest")?);
    /// let menu = engine.menu(player, &Filter::new().about(chest.unwrap()));
    /// let labels: Vec<_> = menu.offers.iter().map(|offer| &offer.label).collect();
    /// assert_eq!(labels, ["Examine chest", "Open chest"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn menu(&mut self, actor: Entity, filter: &Filter) -> Menu {
        self.game.menu(actor, filter)
    }

    /// The actions alone of the usual [`menu`](Self::menu), or of one about a thing.
    pub fn actions(&mut self, actor: Entity, about: Option<Entity>) -> Vec<Action> {
        let filter = about.into_iter().fold(Filter::new(), Filter::about);
        self.game.list_offers(actor, &filter, false).offers.into_iter().map(|offer| offer.action).collect()
    }

    /// A line that does the same as the action, if its actor types it now. There is none for an action that has no
    /// pattern, or that names what the actor cannot.
    pub fn line(&mut self, action: &Action) -> Option<String> {
        self.game.line(action)
    }

    /// What a command supplies for its slots now, whether or not choosing it would work. It has none if its code fails.
    pub fn candidates(&mut self, actor: Entity, command: &str) -> Vec<Candidate> {
        self.game.candidates(actor, command).unwrap_or_default()
    }

    /// What one of the [views](crate::Rules::views) shows to `viewer`. It is refused if it is about something that they
    /// cannot perceive.
    pub fn view(&mut self, viewer: Entity, name: &str, about: Option<Entity>) -> Outcome<Value> {
        let game = &mut self.game;
        if about.is_some_and(|about| !can_see(game, viewer, about)) {
            return game.read_only(viewer, |game| game.refuse(Message::key("menu.unseen")));
        }
        Ok(game
            .view(viewer, name, about.map(Value::from).as_slice())?
            .map_text(&|text| printable(text).as_ref().into()))
    }

    /// A [`view`](Self::view), as a type of your own. Use an `Option` for one that may have nothing to show.
    pub fn view_as<T: DeserializeOwned>(
        &mut self,
        viewer: Entity,
        name: &str,
        about: Option<Entity>,
    ) -> Outcome<T> {
        Ok(self.view(viewer, name, about)?.to_serde()?)
    }
}
