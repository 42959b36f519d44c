//! `ignore` for everyone, and `mute` and `kick` for administrators.

use super::named_player;
use crate::text::style;
use crate::{Act, Message, Outcome};

const MOST_IGNORED: usize = 200;

pub(super) fn ignore(act: &mut Act<'_>) -> Outcome {
    let actor = act.actor();
    let ignored: Vec<_> = act.ignored(actor).map(|other| act.name(other).to_owned()).collect();
    if act.slot("name").is_nil() {
        let names: Vec<_> = ignored.iter().map(String::as_str).collect();
        let key = if names.is_empty() { "ignore.none" } else { "ignore.list" };
        return act.reply(Message::key(key).with("names", &names[..]));
    }
    match named_player(act)? {
        other if other == actor => act.refuse(Message::key("ignore.self")),
        _ if ignored.len() >= MOST_IGNORED => act.refuse(Message::key("ignore.full")),
        other => {
            act.set_ignoring(actor, other, true)?;
            act.reply(Message::key("ignore.done"))
        }
    }
}

pub(super) fn unignore(act: &mut Act<'_>) -> Outcome {
    let (actor, other) = (act.actor(), named_player(act)?);
    act.set_ignoring(actor, other, false)?;
    act.reply(Message::key("unignore.done"))
}

pub(super) fn mute(act: &mut Act<'_>, muted: bool) -> Outcome {
    let player = named_player(act)?;
    let (done, notice) = if muted {
        ("mute_player.done", "mute_player.notice")
    } else {
        ("unmute_player.done", "unmute_player.notice")
    };
    act.set_muted(player, muted)?;
    act.reply(Message::key(done))?;
    act.tell_to(player, Message::key(notice).style(style::ALERT))?;
    log(act)
}

pub(super) fn kick(act: &mut Act<'_>) -> Outcome {
    let player = named_player(act)?;
    if act.holder(player).is_none() {
        return act.refuse(Message::key("kick_player.absent"));
    }
    act.reply(Message::key("kick_player.done"))?;
    let key = if act.slot("text").is_nil() { "kick_player.notice" } else { "kick_player.notice_why" };
    act.tell_to(player, Message::key(key).style(style::ALERT))?;
    log(act)?;
    act.disconnect(player)
}

fn log(act: &mut Act<'_>) -> Outcome {
    let (by, name) = (act.name(act.actor()).to_owned(), act.text("name")?);
    let line = format!("{by} used {} on {name}", act.action().name());
    Ok(act.log(&line)?)
}
