//! Where each thing that a client sends goes: to the login prompt, the pager, the server or the game.

use std::net::IpAddr;

use mud_core::Entity;
use mud_core::input::is_drafting;
use mud_core::internal::{ends_draft, has_sound_draft};
use mud_core::wire::{BadLine, Telnet};
use mud_host::{Step, message_text};

use crate::accounts::{MASK, PasswordFilter};
use crate::net::{Client, ClientId, CloseReason, Inbound, State};
use crate::words::{Keyword, first_word, is_choice};
use crate::{Result, Server, data};

impl Server {
    pub(crate) fn handle_inbound(&mut self, id: ClientId, inbound: Inbound) -> Result<()> {
        match inbound {
            Inbound::Opened(forwarded) => self.welcome(id, forwarded),
            Inbound::Data(package, json) => self.handle_package(id, &package, &json)?,
            Inbound::Frame(kind, json) => self.handle_frame(id, kind, json)?,
            Inbound::Msdp(command, arguments) => self.handle_msdp(id, &command, &arguments),
            Inbound::Agreed(protocol) => self.start_protocol(id, protocol),
            Inbound::Key(key) => self.handle_key(id, &key)?,
            Inbound::KeyMode => self.prompt(id),
            Inbound::TooLong => {
                self.say(id, "server.data_too_long", &self.settings.max_subnegotiation.size().to_string());
            }
        }
        Ok(())
    }

    pub(crate) fn handle_line(&mut self, id: ClientId, line: Result<&str, BadLine>) -> Result<()> {
        let Some(client) = self.clients.get(id) else { return Ok(()) };
        let is_too_long = line.is_ok_and(|line| line.len() > self.settings.max_line);
        let line = if is_too_long { Err(BadLine::TooLong) } else { line };
        let world = self.host.world();
        match (line, client.state()) {
            // A draft takes every line, even one that starts like the server's own commands.
            (_, State::Playing(player))
                if is_drafting(world, player) && client.session.dialogue.is_none() =>
            {
                let (is_end, is_sound) =
                    (line.is_ok_and(|line| ends_draft(world, line)), has_sound_draft(world, player));
                if line.is_ok_and(|line| self.withhold_from_draft(id, line)) {
                    self.follow_input(id);
                    return Ok(());
                }
                self.echo(id, line.unwrap_or_default(), true);
                // A paste is not slowed to the rate of commands, since past the draft's size it is only skipped.
                if !is_end {
                    self.clients.refund();
                    if !is_sound {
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
            (Ok(line), _) => match client.session.dialogue.take() {
                Some(dialogue) => self.answer(id, *dialogue, line.trim())?,
                None => self.handle_command(id, line)?,
            },
        }
        self.follow_input(id);
        Ok(())
    }

    /// Keeps a line out of a draft if it may hold a password, and says whether it did.
    fn withhold_from_draft(&mut self, id: ClientId, line: &str) -> bool {
        let is_first = self.clients.get(id).is_some_and(|client| client.session.is_resuming_draft);
        let is_secret =
            self.password_filter(id).is_some_and(|filter| filter.is_secret_in_draft(line, is_first));
        if is_secret {
            self.echo(id, MASK, false);
            self.say(id, "change_password.withheld", "");
        } else if let Some(client) = self.clients.get(id) {
            client.session.is_resuming_draft = false;
        }
        is_secret
    }

    fn welcome(&mut self, id: ClientId, forwarded: Option<IpAddr>) {
        let Some(peer) = self.clients.get(id).map(|client| client.address) else { return };
        let address =
            forwarded.filter(|_| self.settings.proxies.contains(&peer)).unwrap_or(peer).to_canonical();
        self.clients.set_address(id, address);
        self.clients.set_state(id, State::LoggingIn);
        tracing::debug!(client = id.serial, %address, "Connected");
        let limits = [
            (self.clients.count_admitted(), self.settings.max_connections, "login.full"),
            (self.clients.count_from(address), self.settings.connections_per_address, "login.too_many_here"),
        ];
        let refusal = limits.into_iter().find(|(count, limit, _)| *count > limit.size());
        #[cfg(feature = "metrics")]
        self.metrics.iter_mut().for_each(|metrics| metrics.connected(refusal.is_none()));
        if let Some((.., key)) = refusal {
            return self.close(id, key, "", CloseReason::TryLater);
        }
        self.clients.set_deadline(id, self.settings.login_seconds.seconds().map(|limit| self.now + limit));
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

    /// Takes a line that answers no question of the server's.
    #[inline]
    pub(crate) fn handle_command(&mut self, id: ClientId, line: &str) -> Result<()> {
        let Some(filter) = self.password_filter(id) else { return self.log_in(id, line) };
        let (player, keyword) = (filter.player, filter.keywords.find(first_word(line).0));
        // Whatever may hold a password stops here. Clients log in by a trigger, and that can fire twice.
        let is_login = keyword.is_some() && filter.is_login(line);
        let is_change = keyword == Some(Keyword::Password);
        let secret = if is_login || is_change { Some(0) } else { filter.find_password(line) };
        let before = &line[..secret.unwrap_or(line.len())];
        match secret {
            Some(_) if is_change && filter.keywords.passwords.is_own(line) => self.echo(id, line, true),
            Some(_) => self.echo(id, &[before, MASK].concat(), false),
            None => self.echo(id, line, true),
        }
        match secret {
            None => self.play(id, player, line)?,
            Some(_) if is_login => self.say(id, "login.already", ""),
            Some(_) if is_change => self.change_password(id),
            Some(_) => {
                if !before.trim().is_empty() {
                    self.play(id, player, before)?;
                }
                self.say(id, "change_password.withheld", "");
            }
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn password_filter(&mut self, id: ClientId) -> Option<PasswordFilter<'_>> {
        let (Client { session, .. }, player) = self.clients.playing(id)?;
        let (name, password) = (&session.name, session.password.as_ref());
        Some(PasswordFilter { world: self.host.world(), keywords: &self.keywords, player, name, password })
    }

    #[inline]
    fn play(&mut self, id: ClientId, player: Entity, line: &str) -> Result<()> {
        let Some(client) = self.clients.get(id) else { return Ok(()) };
        let height = client.telnet().map_or(0, |telnet| telnet.terminal().height);
        if let Some(pager) = &mut client.session.pager {
            let was_waiting = pager.waiting() > 0;
            if was_waiting && line.trim().is_empty() {
                let page = pager.next_page(height);
                client.say(&page);
                return Ok(());
            }
            pager.begin(height);
            if was_waiting && is_choice(self.host.world(), "set_paging.stop_words", line.trim()) {
                return Ok(());
            }
        }
        self.begin_line(id, player, line)
    }

    #[inline]
    pub(crate) fn run_command(&mut self, step: Step<'_>) -> Result<()> {
        #[cfg(feature = "metrics")]
        let began = self.metrics.as_ref().map(|_| std::time::Instant::now());
        self.apply(step)?;
        #[cfg(feature = "metrics")]
        if let Some((metrics, began)) = self.metrics.as_mut().zip(began) {
            metrics.ran_command(&self.host.engine().stats().last, began);
        }
        self.run_host_actions()
    }

    /// Sends what follows the reply to a client's own line: data, then a prompt.
    #[inline]
    pub(crate) fn follow_input(&mut self, id: ClientId) {
        let Some(client) = self.clients.get(id) else { return };
        if let Some(pager) = &mut client.session.pager {
            pager.end();
        }
        if let State::Playing(player) = client.state() {
            client.session.preferences = self.host.world().preferences(player);
            if let Some(feed) = &mut client.session.feed {
                feed.mark_watch_due();
                self.refresh(id);
            }
        }
        self.prompt(id);
    }

    /// Likewise after text that they did not ask for.
    pub(crate) fn follow_text(&mut self, id: ClientId) {
        self.follow_with_data(id);
        self.prompt(id);
    }

    #[inline]
    fn prompt(&mut self, id: ClientId) {
        let has_keys = self.follow_keys(id);
        let (world, Some(client)) = (self.host.world(), self.clients.get(id)) else { return };
        client.owed_prompt = false;
        let session = &mut client.session;
        let question = session.dialogue.as_ref().and_then(|dialogue| dialogue.secret_prompt());
        session.was_asked_secret |= question.is_some();
        let waiting = session.pager.as_ref().map_or(0, |pager| pager.waiting());
        let prompt = match (question, client.state()) {
            (_, State::Closing) => return,
            _ if client.is_mid_line || client.session.ticket.is_some() => return,
            _ if has_keys => None,
            (Some(key), _) => Some(message_text(world, key, "")),
            _ if waiting > 0 => Some(message_text(world, "set_paging.more", &waiting.to_string())),
            (_, State::Playing(player)) => {
                let prompt = mud_core::perception::prompt(world, player);
                client.session.has_prompt = prompt.is_some();
                prompt
            }
            _ => None,
        };
        // A client that takes echoes goes on hiding what is typed until a prompt says otherwise.
        let is_hiding = question.is_some() && client.session.takes_echoes;
        let was_hiding = std::mem::replace(&mut client.session.is_hiding, is_hiding);
        if let Some(text) = prompt.or(was_hiding.then(String::new)) {
            self.clients.with(id, |client| client.prompt(&text, question.is_some()));
        }
    }
}
