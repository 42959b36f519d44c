//! The server's questions, for those who log in a step at a time or change their password.

use std::time::Instant;

use anyhow::Result;
use mud_core::text::fold;

use super::passwords::Purpose;
use crate::serve::Server;
use crate::serve::net::ClientId;
use crate::serve::words::choices;

/// What the next line is.
pub enum Dialogue {
    /// Whether to make an account of this name.
    IsNew(String),
    Password(String),
    OldPassword,
    /// For a new account, or with the old password for a change.
    NewPassword {
        name: String,
        old: Option<String>,
    },
    Again {
        name: String,
        old: Option<String>,
        new: String,
    },
}

impl Dialogue {
    /// The key of its prompt, if the answer is to be hidden.
    pub fn secret_prompt(&self) -> Option<&'static str> {
        match self {
            Self::IsNew(_) => None,
            Self::Password(_) => Some("login.password"),
            Self::OldPassword => Some("login.old_password"),
            Self::NewPassword { .. } => Some("login.new_password"),
            Self::Again { .. } => Some("login.again"),
        }
    }
}

impl Server {
    pub(super) fn ask(&mut self, id: ClientId, dialogue: Dialogue) {
        if let Some(client) = self.clients.get(id) {
            client.session.dialogue = Some(Box::new(dialogue));
        }
    }

    pub(in crate::serve) fn change_password(&mut self, id: ClientId) {
        match self.clients.get(id).and_then(|client| self.accounts.get(&client.session.name)) {
            Some(_) => self.ask(id, Dialogue::OldPassword),
            None => self.say(id, "change_password.guest", ""),
        }
    }

    pub(in crate::serve) fn answer(
        &mut self,
        id: ClientId,
        dialogue: Dialogue,
        line: &str,
        now: Instant,
    ) -> Result<()> {
        let is = |key| choices(self.host.engine.world(), key).iter().any(|word| *word == fold(line));
        match dialogue {
            Dialogue::IsNew(name) if is("login.yes_words") => {
                self.ask(id, Dialogue::NewPassword { name, old: None })
            }
            Dialogue::IsNew(name) if self.guests && is("login.guest_words") => self.visit(id, &name)?,
            Dialogue::IsNew(_) if is("login.no_words") => self.ask_name(id),
            Dialogue::IsNew(name) if !line.contains(char::is_whitespace) => self.offer_account(id, &name),
            Dialogue::IsNew(_) => self.log_in(id, line, now)?,
            _ if line.is_empty() => self.give_up(id, "login.cancelled"),
            Dialogue::Password(name) => self.check(id, &name, line, Purpose::Login, None, now),
            Dialogue::OldPassword => {
                let name =
                    self.clients.get(id).map(|client| client.session.name.to_string()).unwrap_or_default();
                self.ask(id, Dialogue::NewPassword { name, old: Some(line.into()) });
            }
            Dialogue::NewPassword { name, old } => {
                self.ask(id, Dialogue::Again { name, old, new: line.into() })
            }
            Dialogue::Again { name, old, new } if new != line => {
                self.say(id, "login.differ", "");
                self.ask(id, Dialogue::NewPassword { name, old });
            }
            Dialogue::Again { name, old: Some(old), new } => {
                self.check(id, &name, &old, Purpose::Change, Some(new), now)
            }
            Dialogue::Again { name, old: None, new } => self.create(id, &name, new, now),
        }
        Ok(())
    }

    fn give_up(&mut self, id: ClientId, key: &str) {
        self.say(id, key, "");
        self.ask_name(id);
    }
}
