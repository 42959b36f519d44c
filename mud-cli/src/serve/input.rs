//! Where each thing that a client sends goes: to the login prompt, the pager, the server or the game.

use std::net::IpAddr;
use std::time::Instant;

use anyhow::Result;
use mud_core::text::fold;
use mud_core::wire::{BadLine, Telnet};
use mud_core::{Entity, World};

use super::net::{ClientId, Inbound, Parting, State};
use super::words::{Keyword, choices, first_word};
use super::{Server, data};
use crate::host::{Step, worded};

impl Server {
    pub(super) fn take_inbound(&mut self, id: ClientId, inbound: Inbound, now: Instant) -> Result<()> {
        match inbound {
            Inbound::Opened(forwarded) => self.welcome(id, forwarded, now),
            Inbound::Data(package, json) => self.take_package(id, &package, &json, now)?,
            Inbound::Frame(kind, json) => self.take_frame(id, kind, json, now)?,
            Inbound::Msdp(command, arguments) => self.take_msdp(id, &command, &arguments),
            Inbound::Agreed(protocol) => self.start_protocol(id, protocol),
            Inbound::Key(key) => self.take_key(id, &key, now)?,
            Inbound::KeyMode => self.prompt(id),
            Inbound::TooLong => {
                self.say(id, "server.data_too_long", &self.settings.max_subnegotiation.size().to_string());
            }
        }
        Ok(())
    }

    pub(super) fn take_line(
        &mut self,
        id: ClientId,
        line: Result<&str, BadLine>,
        now: Instant,
    ) -> Result<()> {
        let Some(client) = self.clients.get(id) else { return Ok(()) };
        let line = line.and_then(|line| {
            Some(line).filter(|_| line.len() <= self.settings.max_line).ok_or(BadLine::TooLong)
        });
        let world = self.host.engine.world();
        match (line, client.state()) {
            // A draft takes every line, even one that starts like the server's own commands.
            (_, State::Playing(player)) if world.is_drafting(player) && client.session.dialogue.is_none() => {
                // A paste is not slowed to the rate of commands, since past the draft's size it is only skipped.
                if !line.is_ok_and(|line| world.ends_draft(line)) {
                    self.clients.refund();
                    if !world.has_sound_draft(player) {
                        return Ok(());
                    }
                }
                self.run_command(Step::typed(player, line))?;
            }
            (Err(BadLine::TooLong), _) => {
                self.say(id, BadLine::TooLong.key(), &self.settings.max_line.to_string())
            }
            (Err(BadLine::NotUtf8), _) => {
                let encoding = client.telnet().map(|telnet| telnet.encoding).unwrap_or_default();
                self.say(id, "encoding.unreadable", encoding.name());
            }
            (Ok(line), state) => match (client.session.dialogue.take(), state) {
                (Some(dialogue), _) => self.answer(id, *dialogue, line.trim(), now)?,
                (None, State::Playing(player)) => self.play(id, player, line)?,
                (None, _) => self.log_in(id, line, now)?,
            },
        }
        self.follow_input(id);
        Ok(())
    }

    fn welcome(&mut self, id: ClientId, forwarded: Option<IpAddr>, now: Instant) {
        let Some(peer) = self.clients.get(id).map(|client| client.address) else { return };
        let address =
            forwarded.filter(|_| self.settings.proxies.contains(&peer)).unwrap_or(peer).to_canonical();
        self.clients.set_address(id, address);
        self.clients.set_state(id, State::LoggingIn);
        tracing::debug!(client = id.serial, %address, "Connected");
        let refusal = if self.clients.count_admitted() > self.settings.max_connections.size() {
            Some("login.full")
        } else if self.clients.count_from(address) > self.settings.connections_per_address.size() {
            Some("login.too_many_here")
        } else {
            None
        };
        #[cfg(feature = "metrics")]
        self.metrics.iter_mut().for_each(|metrics| metrics.connected(refusal.is_none()));
        if let Some(key) = refusal {
            return self.part(id, key, "", Parting::UntilLater);
        }
        self.clients.set_deadline(id, self.settings.login_seconds.seconds().map(|limit| now + limit));
        // A framed client is sent nothing until it asks.
        if self.clients.get(id).is_some_and(|client| client.is_framed()) {
            return;
        }
        self.clients.with(id, |client| match client.telnet() {
            Some(_) if self.settings.negotiate => client.with_telnet(Telnet::probe),
            Some(_) => {}
            None => data::start_packages(client),
        });
        self.greet(id);
    }

    #[inline]
    fn play(&mut self, id: ClientId, player: Entity, line: &str) -> Result<()> {
        let Some(client) = self.clients.get(id) else { return Ok(()) };
        let (word, rest) = first_word(line);
        // Whatever may hold a password stops here. Clients log in by a trigger, and that can fire twice.
        match self.keywords.find(word) {
            Some(Keyword::Password) => {
                self.change_password(id);
                return Ok(());
            }
            Some(Keyword::Login | Keyword::Create)
                if is_login(self.host.engine.world(), word, rest, &client.session.name) =>
            {
                self.say(id, "login.already", "");
                return Ok(());
            }
            _ => {}
        }
        let height = client.telnet().map_or(0, |telnet| telnet.terminal().height);
        if let Some(pager) = &mut client.session.pager {
            let was_waiting = pager.waiting() > 0;
            if was_waiting && word.is_empty() {
                let page = pager.next_page(height);
                client.say(&page);
                return Ok(());
            }
            pager.begin(height);
            if was_waiting
                && choices(self.host.engine.world(), "set_paging.stop_words")
                    .iter()
                    .any(|stop| *stop == fold(line.trim()))
            {
                return Ok(());
            }
        }
        self.run_command(Step::Input(player, line.into()))
    }

    #[inline]
    pub(super) fn run_command(&mut self, step: Step<'_>) -> Result<()> {
        #[cfg(feature = "metrics")]
        let began = self.metrics.as_ref().map(|_| Instant::now());
        self.host.apply(step, &mut self.clients)?;
        #[cfg(feature = "metrics")]
        if let Some((metrics, began)) = self.metrics.as_mut().zip(began) {
            metrics.ran(&self.host.engine.stats().last, began);
            metrics.took_command(began);
        }
        self.stir();
        self.carry_out_requests()
    }

    /// Sends what follows the reply to a client's own line: data, then a prompt.
    #[inline]
    pub(super) fn follow_input(&mut self, id: ClientId) {
        let Some(client) = self.clients.get(id) else { return };
        if let Some(pager) = &mut client.session.pager {
            pager.end();
        }
        if let State::Playing(player) = client.state() {
            client.session.preferences = self.host.engine.world().preferences(player);
            if client.session.feed.is_some() {
                self.refresh(id);
            }
        }
        self.prompt(id);
    }

    /// Likewise after text that they did not ask for. Unless they have moved, their data can wait for the patrol.
    pub(super) fn follow_text(&mut self, id: ClientId) {
        if self.has_moved(id) {
            self.refresh(id);
        }
        self.prompt(id);
    }

    #[inline]
    fn prompt(&mut self, id: ClientId) {
        let has_keys = self.follow_keys(id);
        let (world, Some(client)) = (self.host.engine.world(), self.clients.get(id)) else { return };
        client.untouch();
        let session = &mut client.session;
        let question = session.dialogue.as_ref().and_then(|dialogue| dialogue.secret_prompt());
        let waiting = session.pager.as_ref().map_or(0, |pager| pager.waiting());
        let (text, secret) = match (question, client.state()) {
            _ if has_keys || client.session.ticket.is_some() => return,
            (Some(key), _) => (worded(world, key, ""), true),
            _ if waiting > 0 => (worded(world, "set_paging.more", &waiting.to_string()), false),
            (_, State::Playing(player)) => {
                let prompt = world.prompt(player);
                client.session.has_prompt = prompt.is_some();
                let Some(prompt) = prompt else { return };
                (prompt, false)
            }
            _ => return,
        };
        self.clients.with(id, |client| client.prompt(&text, secret));
    }
}

/// Whether a line in the game that starts with a word of the login prompt is meant for that, and not for the world.
fn is_login(world: &World, word: &str, rest: &str, own_name: &str) -> bool {
    let (word, (name, password)) = (fold(word), first_word(rest));
    let is_command = world.rules().commands().any(|command| command.words().any(|known| known == word));
    fold(name) == fold(own_name) || !is_command && !password.is_empty()
}
