//! The server's part of administrators' commands.

use mud_core::text::{fold, printable};
use mud_core::wire::Protocol;
use mud_core::{Action, Role};
use mud_host::Hold;

use super::slot;
use crate::net::{Client, ClientId, State};
use crate::words::choices;
use crate::{Account, Result, Server};

pub fn reload(server: &mut Server, id: ClientId, _: &Action) -> Result<()> {
    server.reloaders.push(id);
    server.start_reload(Hold::Nothing);
    Ok(())
}

pub fn reset_password(server: &mut Server, id: ClientId, action: &Action) -> Result<()> {
    named_account(server, id, action).map_or(Ok(()), |account| server.reset_password(id, &account.name))
}

pub fn set_role(server: &mut Server, id: ClientId, action: &Action) -> Result<()> {
    let Some(account) = named_account(server, id, action) else { return Ok(()) };
    let (names, word) = (choices(server.host.world(), "set_role.names"), slot(action, "text"));
    let is_meant = |&(role, name): &(Role, &String)| {
        if word.is_empty() { role == account.role } else { *name == fold(word) }
    };
    let Some((role, name)) = Role::ALL.into_iter().zip(&names).find(is_meant) else {
        server.say(id, "set_role.unknown", &names.join(", "));
        return Ok(());
    };
    let player = server.host.engine().player_named(&account.name);
    if let Some(other) = player.and_then(|player| server.clients.of(player)).filter(|_| role != account.role)
    {
        server.say(other, "set_role.notice", name);
    }
    server.keep_account(Account { role, ..account });
    server.say(id, "set_role.done", name);
    player.map_or(Ok(()), |player| server.give_role(player, role))
}

/// The account in the slot `name`. If there is none, says so.
fn named_account(server: &mut Server, id: ClientId, action: &Action) -> Option<Account> {
    let account = server.accounts.get(slot(action, "name")).cloned();
    if account.is_none() {
        server.say(id, "server.no_account", slot(action, "name"));
    }
    account
}

pub fn list_connections(server: &mut Server, id: ClientId, _: &Action) -> Result<()> {
    let rows = server.clients.ids().into_iter().filter_map(|other| {
        let client = server.clients.get(other).filter(|client| client.state() != State::Arriving)?;
        let name = Some(&*client.session.name).filter(|name| !name.is_empty()).unwrap_or("-").to_owned();
        Some([name, client.address.to_string(), mud_core::text::verbatim(&describe(client)).into_owned()])
    });
    let table = mud_core::text::columns(&rows.collect::<Vec<_>>());
    server.clients.with(id, |client| client.say(&printable(&table)));
    Ok(())
}

/// What the client is, and what it has agreed to.
fn describe(client: &mut Client) -> String {
    let other = if client.is_framed() { "frames" } else { "web" };
    let Some(telnet) = client.telnet() else { return other.into() };
    let terminal = telnet.terminal();
    let size = format!("{}x{}", terminal.width, terminal.height);
    let parts = [
        ("telnet", true),
        (&*terminal.name, !terminal.name.is_empty()),
        (&size, terminal.width > 0),
        (telnet.encoding.name(), true),
        ("GMCP", telnet.has(Protocol::Gmcp)),
        ("MSDP", telnet.has(Protocol::Msdp)),
        ("MCCP2", telnet.is_compressing()),
    ];
    parts.into_iter().filter_map(|(word, holds)| holds.then_some(word)).collect::<Vec<_>>().join(" ")
}
