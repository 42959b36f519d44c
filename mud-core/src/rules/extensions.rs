//! What features have registered. The layers below them call these, and never name a feature.

use std::any::Any;

use super::command::Command;
use super::problem::Problem;
use super::registries::Entry;
use crate::base::function::Game;
use crate::base::{Entity, Outcome, Value};

/// Something that a feature does about one entity.
type Handler<T = ()> = fn(&mut Game, Entity) -> Outcome<T>;
/// It gets the timer's arguments.
type TimerHandler = fn(&mut Game, Entity, &[Value]) -> Outcome;
/// Makes a command of an entry of a registry.
type CommandMaker = fn(&Entry) -> Result<Command, Problem>;

#[derive(Default)]
pub(crate) struct Extensions {
    /// By the name of the note that they go with, which no method can have.
    pub timers: Vec<(&'static str, TimerHandler)>,
    /// By the registry's word.
    pub command_makers: Vec<(&'static str, CommandMaker)>,
    /// Someone who is [busy](super::Flag::Busy) has typed a command. This commits before that runs.
    pub interrupted: Vec<Handler>,
    /// A player is leaving the game.
    pub leaving: Vec<Handler>,
    /// An entity is to be destroyed. A handler that has seen to that itself returns true.
    pub destroying: Vec<Handler<bool>>,
    /// At the end of a transaction, for each private copy that a player has left.
    pub vacated: Vec<Handler>,
    /// The world is being set up from a save. It is told whether the rules are new to that save.
    pub opening: Vec<fn(&mut Game, bool) -> Outcome>,
    /// The game has been restored or rewound, so what the host was doing for it is lost. No transaction is open.
    pub resumed: Vec<fn(&mut Game)>,
    pub is_stocked: Option<fn(&Game, Entity) -> bool>,
    /// Features' settings and caches, one of each type.
    data: Vec<Box<dyn Any + Send + Sync>>,
}

impl Extensions {
    pub fn data<T: Any>(&self) -> &T {
        self.data.iter().find_map(|data| data.downcast_ref()).expect("every builder registers the features")
    }

    pub fn data_mut<T: Any + Default + Send + Sync>(&mut self) -> &mut T {
        if !self.data.iter().any(|data| data.is::<T>()) {
            self.data.push(Box::new(T::default()));
        }
        self.data.iter_mut().find_map(|data| data.downcast_mut()).expect("it has just been added")
    }
}
