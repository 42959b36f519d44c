//! Carries out the commands that need the server.

use anyhow::Result;
use mud_core::save::Account;
use mud_core::text::{fold, printable};
use mud_core::wire::{Encoding, Protocol};
use mud_core::{Action, Entity, Role};

use super::commands::{self, PASSWORD};
use super::net::{Client, ClientId, State};
use super::pager::Pager;
use super::words::choices;
use super::{Server, bans};

impl Server {
    #[inline]
    pub(super) fn carry_out_requests(&mut self) -> Result<()> {
        // Those that a reload's own scripts make wait for the next round.
        for _ in 0..self.clients.requests.len() {
            let Some(action) = self.clients.requests.pop_front() else { break };
            match (action.name(), self.clients.of(action.actor())) {
                ("chat" | "channel", _) => self.relay_channel(&action),
                (_, Some(id)) => self.carry_out(id, &action)?,
                (_, None) => {}
            }
        }
        Ok(())
    }

    /// Sets up the connection as its player has chosen.
    pub(super) fn take_up_choices(&mut self, id: ClientId, player: Entity) {
        let (world, Some(client)) = (self.host.engine.world(), self.clients.get(id)) else { return };
        if let Some(telnet) = client.telnet() {
            telnet.go_ahead = commands::wants_go_ahead(world, player);
            client.session.pager =
                commands::page_lines(world, player).map(|lines| Box::new(Pager::new(lines)));
        }
    }

    pub(super) fn set_encoding(&mut self, id: ClientId, name: &str) {
        let Some(telnet) = self.clients.get(id).and_then(Client::telnet) else {
            return self.say(id, "encoding.done", Encoding::Utf8.name());
        };
        match Encoding::named(name).or(name.is_empty().then_some(telnet.encoding)) {
            Some(encoding) => {
                telnet.encoding = encoding;
                self.say(id, "encoding.done", encoding.name());
            }
            None => self.say(id, "encoding.unknown", &Encoding::ALL.map(Encoding::name).join(", ")),
        }
    }

    fn carry_out(&mut self, id: ClientId, action: &Action) -> Result<()> {
        let slot = |name| action.slot(name).as_str().unwrap_or_default();
        match action.name() {
            PASSWORD => self.change_password(id),
            "encoding" => self.set_encoding(id, slot("text")),
            "set_paging" | "go_ahead" => self.take_up_choices(id, action.actor()),
            _ if self.host.engine.world().role(action.actor()) == Role::Admin => {
                let by = self.clients.get(id).map(|client| client.session.name.to_string());
                tracing::info!(
                    by,
                    command = action.name(),
                    name = slot("name"),
                    text = slot("text"),
                    "Administered"
                );
                self.administer(id, action.name(), slot("name"), slot("text"))?;
            }
            _ => {}
        }
        Ok(())
    }

    fn administer(&mut self, id: ClientId, command: &str, name: &str, text: &str) -> Result<()> {
        match (command, self.accounts.get(name).cloned()) {
            ("add_ban", _) => self.turn_out_banned()?,
            ("list_connections", _) => self.list_connections(id),
            ("reload_world", _) => {
                self.reloaders.push(id);
                self.start_reload(crate::host::Hold::Nothing);
            }
            ("reset_password" | "set_role", None) => self.say(id, "server.no_account", name),
            ("reset_password", Some(account)) => self.reset_password(id, &account.name)?,
            ("set_role", Some(account)) => self.set_role(id, account, text)?,
            _ => {}
        }
        Ok(())
    }

    fn set_role(&mut self, id: ClientId, account: Account, word: &str) -> Result<()> {
        let names = choices(self.host.engine.world(), "set_role.names");
        let is_meant = |&(role, name): &(Role, &String)| {
            if word.is_empty() { role == account.role } else { *name == fold(word) }
        };
        let Some((role, name)) = Role::ALL.into_iter().zip(&names).find(is_meant) else {
            self.say(id, "set_role.unknown", &names.join(", "));
            return Ok(());
        };
        let player = self.host.engine.player_named(&account.name);
        if let Some(other) =
            player.and_then(|player| self.clients.of(player)).filter(|_| role != account.role)
        {
            self.say(other, "set_role.notice", name);
        }
        self.keep_account(Account { role, ..account });
        self.say(id, "set_role.done", name);
        player.map_or(Ok(()), |player| self.give_role(player, role))
    }

    fn turn_out_banned(&mut self) -> Result<()> {
        for id in self.clients.ids() {
            let (world, Some(client)) = (self.host.engine.world(), self.clients.get(id)) else { continue };
            if let State::Playing(player) = client.state()
                && world.role(player) != Role::Admin
                && let Some(reason) = bans::reason(world, &client.session.name, client.address)
            {
                self.dismiss(id, "add_ban.notice", &reason);
                self.take_out(player)?;
            }
        }
        Ok(())
    }

    fn list_connections(&mut self, id: ClientId) {
        let rows = self.clients.ids().into_iter().filter_map(|other| {
            let client = self.clients.get(other).filter(|client| client.state() != State::Arriving)?;
            let name = Some(&*client.session.name).filter(|name| !name.is_empty()).unwrap_or("-").to_owned();
            Some([name, client.address.to_string(), mud_core::text::verbatim(&describe(client)).into_owned()])
        });
        let table = mud_core::text::columns(&rows.collect::<Vec<_>>());
        self.clients.with(id, |client| client.say(&printable(&table)));
    }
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
