//! The standard verbs. They use only what any world can, and their words are in the catalogue.

mod going;
mod looking;
mod meta;
mod opening;
mod taking;
mod talking;

use crate::Command;

pub(crate) fn commands() -> Vec<Command> {
    vec![
        Command::new("look").perform(looking::look),
        Command::new("examine").perform(looking::examine),
        Command::new("inventory").perform(looking::inventory),
        Command::new("go").perform(going::go),
        Command::new("take").perform(taking::take),
        Command::new("drop").perform(taking::drop),
        Command::new("put").perform(taking::put),
        Command::new("give").perform(taking::give),
        Command::new("open").perform(opening::open),
        Command::new("close").perform(opening::close),
        Command::new("lock").perform(opening::lock),
        Command::new("unlock").perform(opening::unlock),
        Command::new("ask").perform(talking::ask),
        Command::new("say").perform(talking::say),
        Command::new("whisper").perform(talking::whisper),
        Command::new("shout").perform(talking::shout),
        Command::new("who").perform(meta::who),
        Command::new("help").perform(meta::help),
        Command::new("quit").perform(meta::quit).hooks(false),
    ]
}
