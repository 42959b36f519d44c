//! Who is kept out, by name, address or network. The list is a note of the world, so it saves with the game.

use std::net::IpAddr;

use ipnet::IpNet;
use mud_core::input::check_name;
use mud_core::text::{fold, printable};
use mud_core::{Act, Action, Entity, Key, Message, Note, Outcome, Role, Table, Value, World};

use crate::net::ClientId;
use crate::words::first_word;
use crate::{Result, Server};

const BANS: Note<Table> = Note::new("$bans");

fn all(world: &World) -> impl Iterator<Item = (&str, &str)> {
    let entries = world.note(Entity::WORLD, BANS).into_iter().flat_map(Table::iter);
    entries.filter_map(
        |(key, reason)| if let Key::Text(key) = key { Some((key.as_str(), reason.as_str()?)) } else { None },
    )
}

/// Why this name, from this address, is kept out, if it is.
pub fn reason(world: &World, name: &str, address: IpAddr) -> Option<String> {
    let name = fold(name);
    let covers =
        |key: &str| key == name || key.parse::<IpNet>().is_ok_and(|network| network.contains(&address));
    all(world).find(|(key, _)| covers(key)).map(|(_, reason)| printable(reason).into_owned())
}

/// A name, address or network as the list has it.
fn key(act: &mut Act<'_>, typed: &str) -> Outcome<String> {
    match typed.parse::<IpNet>().or_else(|_| typed.parse::<IpAddr>().map(IpNet::from)) {
        Ok(network) => Ok(network.trunc().to_string()),
        Err(_) if check_name(typed).is_ok() => Ok(fold(typed).into_owned()),
        Err(_) => act.refuse(Message::key("add_ban.bad").with("name", typed)),
    }
}

fn set(act: &mut Act<'_>, key: &str, reason: Value) -> Outcome {
    let mut bans = act.note(Entity::WORLD, BANS).cloned().unwrap_or_default();
    bans.insert(key, reason);
    Ok(act.set_note(Entity::WORLD, BANS, bans)?)
}

pub fn ban(act: &mut Act<'_>) -> Outcome {
    let Ok(text) = act.text("text") else { return list(act) };
    let (who, reason) = first_word(&text);
    let key = key(act, who)?;
    let player = act.player_named(who);
    if player.is_some_and(|player| act.role(player) == Role::Admin) {
        return act.refuse(Message::key("add_ban.admin"));
    }
    set(act, &key, reason.into())?;
    act.reply(Message::key("add_ban.done").with("name", who))?;
    if let Some(player) = player.filter(|&player| act.holder(player).is_some()) {
        act.tell_to(player, Message::key("add_ban.notice").with("text", reason))?;
        act.disconnect(player)?;
    }
    // Only the server knows who is at an address.
    act.pass_to_host()
}

/// Puts out whoever is playing from a banned address.
pub fn enforce(server: &mut Server, _: ClientId, _: &Action) -> Result<()> {
    for id in server.clients.ids() {
        let world = server.host.world();
        if let Some((client, player)) = server.clients.playing(id)
            && world.role(player) != Role::Admin
            && let Some(reason) = reason(world, &client.session.name, client.address)
        {
            server.dismiss(id, "add_ban.notice", &reason);
            server.remove_player(player)?;
        }
    }
    Ok(())
}

pub fn unban(act: &mut Act<'_>) -> Outcome {
    let who = act.text("text")?;
    let key = key(act, &who)?;
    if !all(act).any(|(banned, _)| banned == key) {
        return act.refuse(Message::key("lift_ban.unknown"));
    }
    set(act, &key, Value::Nil)?;
    act.reply(Message::key("lift_ban.done"))?;
    act.pass_to_host()
}

fn list(act: &mut Act<'_>) -> Outcome {
    let bans: Vec<_> = all(act).map(|(key, reason)| (key.to_owned(), reason.to_owned())).collect();
    if bans.is_empty() {
        return act.reply(Message::key("add_ban.none"));
    }
    bans.iter().try_for_each(|(key, reason)| {
        act.reply(Message::key("add_ban.entry").with("name", &**key).with("text", &**reason))
    })
}
