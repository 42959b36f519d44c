//! What is built on the engine. Each feature is free functions over the game, and registers its own commands, timers
//! and fields.

#[cfg(feature = "bots")]
pub mod bots;
pub mod building;
pub mod community;
pub(crate) mod copies;
pub(crate) mod lint;
mod menus;
pub(crate) mod paths;
pub(crate) mod pockets;
pub(crate) mod sheets;
pub(crate) mod sketch;
pub mod transcript;
pub(crate) mod travel;
mod verbs;
mod views;
pub(crate) mod ways;
pub mod wire;

use crate::RulesBuilder;

impl RulesBuilder {
    /// Starts a set of rules with no commands at all. If you add one that is called `look`, players get it on arriving.
    ///
    /// ```
    /// # use mud_core::{Command, Definition, Engine, RulesBuilder};
    /// let jump = Command::new("jump").pattern("jump").perform(|act| act.reply("Whee."));
    /// let rules = RulesBuilder::bare().define(Definition::room("yard")).command(jump).build()?;
    /// assert_eq!(rules.commands().count(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn bare() -> Self {
        let mut rules = Self::empty();
        copies::add_to(&mut rules);
        travel::add_to(&mut rules);
        views::add_to(&mut rules);
        #[cfg(feature = "bots")]
        bots::add_to(&mut rules);
        rules
    }
}

/// With the standard verbs, and the builders' commands.
impl Default for RulesBuilder {
    fn default() -> Self {
        let mut rules = Self::bare();
        verbs::add_to(&mut rules);
        menus::add_to(&mut rules);
        building::add_to(&mut rules);
        rules
    }
}
