//! The login prompt.

use std::net::IpAddr;

use mud_core::Role;
use mud_core::input::{check_name, is_drafting};
use mud_core::text::fold;
use mud_host::Step;

use super::names::has_invisible_letters;
use super::passwords::{Job, Purpose};
use super::reserved::{likenesses, outlines};
use super::{Dialogue, Reserved};
use crate::commands::bans;
use crate::net::{ClientId, State, network_of};
use crate::words::{Keyword, first_word};
use crate::{Result, Server, data, frames};

/// What stands for an address in the save and the recording. It is too short to say which address that was.
fn disguised(address: IpAddr) -> String {
    format!("{:06x}", xxhash_rust::xxh3::xxh3_64(network_of(address).to_string().as_bytes()) >> 40)
}

impl Server {
    pub(crate) fn greet(&mut self, id: ClientId) {
        let name = self.host.world().rules().name().to_owned();
        self.say(id, "login.welcome", &name);
        self.explain(id);
    }

    pub(crate) fn log_in(&mut self, id: ClientId, line: &str) -> Result<()> {
        self.echo_login(id, line);
        let (word, rest) = first_word(line);
        let (name, password) = first_word(rest);
        match (self.keywords.find(word), name, password) {
            _ if word.is_empty() => {}
            (Some(Keyword::Quit), "", _) => self.dismiss(id, "quit.done", ""),
            (Some(Keyword::Encoding), ..) => self.set_encoding(id, rest),
            (Some(Keyword::Login), name, "") if self.accounts.get(name).is_some() => {
                self.ask(id, Dialogue::Password(name.into()))
            }
            (Some(Keyword::Login | Keyword::Create), "", _) => self.explain(id),
            (Some(Keyword::Login), name, "") if self.guests => self.visit(id, name)?,
            (Some(Keyword::Login), name, "") => self.offer_account(id, name),
            (Some(Keyword::Login), name, password) => self.try_password(id, name, password),
            (Some(Keyword::Create), name, "") => {
                if self.is_free(id, name) {
                    self.ask(id, Dialogue::NewPassword { name: name.into(), old: None });
                }
            }
            // Or "create Mary Ann secret" would make a Mary, with a password that she does not know.
            (Some(Keyword::Create), _, password) if password.contains(char::is_whitespace) => {
                self.refuse(id, "login.one_word", "")
            }
            (Some(Keyword::Create), name, _) if !self.may_create(id, name) => {}
            (Some(Keyword::Create), name, password) if !self.is_strong(id, name, password) => {
                self.ask(id, Dialogue::NewPassword { name: name.into(), old: None }.or_command())
            }
            (Some(Keyword::Create), name, password) => self.create(id, name, password.into()),
            (Some(_), ..) => self.explain(id),
            (None, "", _) if self.accounts.get(word).is_some() => {
                self.ask(id, Dialogue::Password(word.into()))
            }
            (None, "", _) => self.offer_account(id, word),
            (None, ..) => {
                self.say(id, "login.not_a_name", "");
                self.explain(id);
                // What followed the name was a password, and may be typed again by itself.
                if self.accounts.get(word).is_some() {
                    self.ask(id, Dialogue::Password(word.into()).or_command());
                }
            }
        }
        Ok(())
    }

    pub(super) fn ask_name(&mut self, id: ClientId) {
        if self.clients.get(id).is_some_and(|client| client.state() == State::LoggingIn) {
            self.say(id, "login.what_name", "");
        }
    }

    pub(super) fn offer_account(&mut self, id: ClientId, name: &str) {
        if self.is_free(id, name) {
            self.say(id, if self.guests { "login.new_or_guest" } else { "login.new" }, name);
            self.ask(id, Dialogue::IsNew(name.into()));
        }
    }

    pub(crate) fn create(&mut self, id: ClientId, name: &str, password: String) {
        if !self.may_create(id, name) || !self.is_strong(id, name, &password) {
            return;
        }
        let Some(client) = self.clients.get(id) else { return };
        if !self.accounts.count_new(client.address, &self.settings, self.now) {
            return self.refuse(id, "login.too_many_new", "");
        }
        let (name, new) = (name.into(), Some(password));
        self.submit(Job { client: id, name, purpose: Purpose::Create, verify: None, new });
    }

    fn may_create(&mut self, id: ClientId, name: &str) -> bool {
        self.is_free(id, name) && !self.is_banned(id, name)
    }

    pub(crate) fn visit(&mut self, id: ClientId, name: &str) -> Result<()> {
        if self.may_create(id, name) {
            self.claim(name);
            self.enter(id, name, Step::Guest(name.into()))?;
        }
        Ok(())
    }

    /// Logs in by a token, if it is good.
    pub(crate) fn resume(&mut self, id: ClientId, token: &str) -> Result<()> {
        let Some((player, name)) = self.presence.redeem(token) else { return Ok(()) };
        match self.host.world().holder(player) {
            _ if self.is_banned(id, &name) => Ok(()),
            Some(_) => self.enter(id, &name, Step::Resume(player)),
            None if self.accounts.get(&name).is_some() => {
                self.enter(id, &name, Step::Connect(name.as_str().into()))
            }
            None => Ok(()),
        }
    }

    /// Gives the client its body, taking that from any other connection.
    pub(super) fn enter(&mut self, id: ClientId, name: &str, step: Step<'_>) -> Result<()> {
        let known = self.host.engine().player_named(name);
        let role = self.accounts.get(name).map_or(Role::Player, |account| account.role);
        if let Some(player) = known {
            self.clients.of(player).into_iter().for_each(|old| self.dismiss(old, "login.replaced", ""));
            self.give_role(player, role)?;
        }
        let preferences = known.map(|player| self.host.world().preferences(player)).unwrap_or_default();
        let password = self.accounts.fingerprints.get(name).cloned().flatten();
        let entered = self.host.apply_with(step, &mut self.clients, |clients, player| {
            clients.with(id, |client| {
                client.session.name = name.into();
                client.session.preferences = preferences;
                client.session.password = password;
                if client.session.dialogue.take().is_some() {
                    client.with_telnet(mud_core::wire::Telnet::line_entered);
                }
                data::login_result(client, None);
                frames::answer_login(client, Ok(player));
                tracing::info!(client = id.serial, address = %client.address, %name, "Logged in");
            });
            clients.set_state(id, State::Playing(player));
        });
        if let Err(why) = entered {
            self.refuse(id, "login.failed", &why.to_string());
        }
        if let Some((client, player)) = self.clients.playing(id) {
            let address = disguised(client.address);
            client.session.is_resuming_draft = is_drafting(self.host.world(), player);
            self.give_role(player, role)?;
            self.apply(Step::Address(player, address.into()))?;
            self.presence.returned(player);
            self.apply_choices(id, player);
            self.start_feed(id);
        }
        Ok(())
    }

    /// The account has the last word on a role, because it can be changed while the game is off.
    pub(crate) fn give_role(&mut self, player: mud_core::Entity, role: Role) -> Result<()> {
        if self.host.world().role(player) == role { Ok(()) } else { self.apply(Step::Role(player, role)) }
    }

    /// Whether a new player may have this name. If not, says why.
    pub(super) fn is_free(&mut self, id: ClientId, name: &str) -> bool {
        let is_in_use =
            |name: &str| self.accounts.get(name).is_some() || self.host.engine().player_named(name).is_some();
        let world = self.host.world();
        let reserved = || self.keywords.reserved.get_or_init(|| Reserved::of(world));
        let (key, text) = if let Err(why) = check_name(name) {
            ("login.failed", why.to_string())
        } else if has_invisible_letters(name) {
            ("login.invisible", String::new())
        } else if is_in_use(name) || self.keywords.find(name).is_some() {
            ("login.taken", String::new())
        } else if let Some(other) = self.accounts.names.lookalike(name, is_in_use) {
            ("login.lookalike", other.into())
        } else if reserved().is_staff(name) || self.is_like_staff(name) {
            ("login.staff", String::new())
        } else if reserved().is_npc(world, name) {
            ("login.npc", String::new())
        } else {
            return true;
        };
        self.refuse(id, key, &text);
        false
    }

    /// The staff's own names are kept from slighter likenesses than others', such as "Maud_".
    fn is_like_staff(&self, name: &str) -> bool {
        let (looks, mut accounts) = (likenesses(name), self.accounts.all.values());
        accounts.any(|account| {
            account.role > Role::Player && outlines(&account.name).iter().any(|look| looks.contains(look))
        })
    }

    /// Keeps others from names that look like this one, for as long as it is in use.
    pub(super) fn claim(&mut self, name: &str) {
        let (all, engine) = (&self.accounts.all, self.host.engine());
        let is_in_use = |name: &str| all.contains_key(&*fold(name)) || engine.player_named(name).is_some();
        self.accounts.names.add(name, is_in_use);
    }

    /// If the name or the client's address is banned, says so and hangs up. No ban keeps out an administrator.
    pub(super) fn is_banned(&mut self, id: ClientId, name: &str) -> bool {
        let Some(address) = self.clients.get(id).map(|client| client.address) else { return true };
        let is_admin = self.accounts.get(name).is_some_and(|account| account.role == Role::Admin);
        let Some(reason) = bans::reason(self.host.world(), name, address).filter(|_| !is_admin) else {
            return false;
        };
        tracing::info!(client = id.serial, %address, %name, "Turned away, as banned");
        self.dismiss(id, "add_ban.notice", &reason);
        true
    }

    /// Says why a login has not worked, to the player and to their client.
    pub(crate) fn refuse(&mut self, id: ClientId, key: &str, text: &str) {
        let words = self.say_why(id, key, text);
        self.clients.with(id, |client| data::login_result(client, Some(&words)));
    }

    fn explain(&mut self, id: ClientId) {
        self.say(id, "login.forms", "");
        self.say(id, "login.name", "");
        if self.guests {
            self.say(id, "login.guests", "");
        }
    }
}
