//! Commands for a game with many players: channels, mail, boards, and moderation.
//!
//! All that they keep is in the world, so it rolls back and saves like the rest. A world can reword, hook or
//! replace each of them.

mod boards;
pub(crate) mod channels;
mod mail;
pub(crate) mod moderation;
mod posts;

use crate::base::Function;
use crate::{Act, Command, Entity, Event, Game, Message, Outcome, Role, RulesBuilder, Value};

/// Adds the commands. Call it before the world's own are added.
pub fn add_to(rules: &mut RulesBuilder) {
    let repair = |name| Command::new(name).role(Role::Admin).hooks(false);
    // A world's own "kick" or "board" must not replace these by chance, hence their longer names.
    let commands = [
        Command::new("chat").perform(channels::chat),
        Command::new("channel").perform(channels::channel),
        Command::new("channel_join").perform(|act| channels::join(act, true)),
        Command::new("channel_leave").perform(|act| channels::join(act, false)),
        Command::new("channel_history").perform(channels::channel),
        repair("channel_open").perform(channels::open),
        repair("channel_close").perform(channels::close),
        Command::new("mail").perform(mail::mail),
        Command::new("mail_read").perform(mail::read),
        Command::new("mail_delete").perform(mail::delete),
        Command::new("notice_board").perform(boards::list),
        Command::new("notice_read").perform(boards::read),
        Command::new("notice_post").perform(boards::post),
        Command::new("notice_remove").perform(boards::remove),
        Command::new("ignore").perform(moderation::ignore),
        Command::new("unignore").perform(moderation::unignore),
        repair("mute_player").perform(|act| moderation::mute(act, true)),
        repair("unmute_player").perform(|act| moderation::mute(act, false)),
        repair("kick_player").perform(moderation::kick),
    ];
    for command in commands {
        rules.command(command.standard());
    }
    let handler = |run: fn(&mut Game, Entity) -> Outcome| {
        Function::method(move |game, player, _| run(game, player).map(|()| Value::Nil))
    };
    rules.on(Event::Login, handler(mail::announce)).on(Event::Logout, handler(moderation::see_off));
}

/// The player in the slot `name`, present or not.
fn named_player(act: &mut Act<'_>) -> Outcome<Entity> {
    let name = act.text("name")?;
    match act.player_named(&name) {
        Some(player) => Ok(player),
        None => act.refuse(Message::key("community.nobody")),
    }
}
