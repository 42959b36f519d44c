//! The commands that a hosted game has beside its own. Most only ask the server, which carries them out.

use mud_core::text::fold;
use mud_core::{Act, Command, Entity, Message, Outcome, Role, RulesBuilder, Value, World};

use super::bans;
use super::words::choices;

pub const PASSWORD: &str = "change_password";
const PAGE: &str = "$page";
const NO_GO_AHEAD: &str = "$no_go_ahead";
const PAGE_LINES: std::ops::RangeInclusive<i64> = 3..=500;

pub fn add_commands(rules: &mut RulesBuilder) {
    mud_core::community::add_to(rules);
    let request: fn(&mut Act<'_>) -> Outcome = |act| act.request();
    let commands = [
        (PASSWORD, Role::Player, request),
        ("encoding", Role::Player, request),
        ("set_paging", Role::Player, page),
        ("go_ahead", Role::Player, go_ahead),
        ("add_ban", Role::Admin, bans::ban),
        ("lift_ban", Role::Admin, bans::unban),
        ("list_connections", Role::Admin, request),
        ("reload_world", Role::Admin, request),
        ("reset_password", Role::Admin, request),
        ("set_role", Role::Admin, request),
    ];
    for (name, role, perform) in commands {
        rules.command(Command::new(name).standard().hooks(false).role(role).perform(perform));
    }
}

/// The lines to a page that a player has asked for; 0 is as many as their window has.
pub fn page_lines(world: &World, player: Entity) -> Option<usize> {
    world.note(player, PAGE).as_int().map(|lines| lines as usize)
}

pub fn wants_go_ahead(world: &World, player: Entity) -> bool {
    !world.note(player, NO_GO_AHEAD).is_true()
}

/// The slot `text`, if it says on or off.
fn switch(act: &Act<'_>) -> Option<bool> {
    let word = fold(act.slot("text").as_str()?);
    let mut switches = [("server.on_words", true), ("server.off_words", false)].into_iter();
    switches.find(|(key, _)| choices(act, key).iter().any(|known| *known == word)).map(|(_, on)| on)
}

fn page(act: &mut Act<'_>) -> Outcome {
    let number = act
        .slot("text")
        .as_str()
        .and_then(|text| text.parse().ok())
        .filter(|lines| PAGE_LINES.contains(lines));
    let (lines, key) = match (switch(act), number) {
        (Some(false), _) => (Value::Nil, "set_paging.off"),
        (Some(true), _) => (Value::Int(0), "set_paging.on"),
        (None, Some(lines)) => (Value::Int(lines), "set_paging.on"),
        (None, None) => return act.refuse(Message::key("set_paging.usage")),
    };
    choose(act, PAGE, lines, key)
}

fn go_ahead(act: &mut Act<'_>) -> Outcome {
    match switch(act) {
        Some(true) => choose(act, NO_GO_AHEAD, Value::Nil, "go_ahead.on"),
        Some(false) => choose(act, NO_GO_AHEAD, true.into(), "go_ahead.off"),
        None => act.refuse(Message::key("go_ahead.usage")),
    }
}

fn choose(act: &mut Act<'_>, note: &str, value: Value, reply: &str) -> Outcome {
    let actor = act.actor();
    act.set_note(actor, note, value)?;
    act.reply(Message::key(reply))?;
    act.request()
}
