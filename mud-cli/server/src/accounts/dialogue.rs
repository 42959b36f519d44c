//! The server's questions, for those who log in a step at a time or change their password.

use super::MASK;
use crate::net::{ClientId, State};
use crate::words::{Keyword, first_word, is_choice};
use crate::{Result, Server};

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
    /// An answer to a hidden question that is no longer open.
    Lost,
    /// Either an ordinary line or the answer to this. After a refusal, people often type only the password again.
    OrCommand(Box<Dialogue>),
}

impl Dialogue {
    pub(super) fn or_command(self) -> Self {
        Self::OrCommand(Box::new(self))
    }

    /// The key of its prompt, if the answer is to be hidden.
    pub fn secret_prompt(&self) -> Option<&'static str> {
        match self {
            Self::IsNew(_) => None,
            Self::Password(_) => Some("login.password"),
            Self::OldPassword => Some("login.old_password"),
            Self::NewPassword { .. } => Some("login.new_password"),
            Self::Again { .. } => Some("login.again"),
            Self::Lost => Some("web.hidden"),
            Self::OrCommand(question) => question.secret_prompt(),
        }
    }
}

impl Server {
    pub(super) fn ask(&mut self, id: ClientId, dialogue: Dialogue) {
        if let Some(client) = self.clients.get(id) {
            client.session.dialogue = Some(Box::new(dialogue));
        }
    }

    pub(crate) fn change_password(&mut self, id: ClientId) {
        match self.clients.get(id).and_then(|client| self.accounts.get(&client.session.name)) {
            Some(_) => self.ask(id, Dialogue::OldPassword),
            None => self.say(id, "change_password.guest", ""),
        }
    }

    pub(crate) fn answer(&mut self, id: ClientId, dialogue: Dialogue, line: &str) -> Result<()> {
        let is = |key| is_choice(self.host.world(), key, line);
        let [is_yes, is_guest, is_no] = ["login.yes_words", "login.guest_words", "login.no_words"].map(is);
        if matches!(dialogue, Dialogue::IsNew(_)) && (is_yes || is_guest || is_no) {
            self.echo(id, line, false);
        }
        match dialogue {
            Dialogue::OrCommand(_) if self.is_ordinary(id, line) => self.handle_command(id, line)?,
            Dialogue::OrCommand(question) => self.answer(id, *question, line)?,
            Dialogue::IsNew(name) if is_yes => self.ask(id, Dialogue::NewPassword { name, old: None }),
            Dialogue::IsNew(name) if self.guests && is_guest => self.visit(id, &name)?,
            Dialogue::IsNew(_) if is_no => self.ask_name(id),
            Dialogue::IsNew(name) if !self.is_ordinary(id, line) => {
                // One who has mistyped their name goes on to type their password.
                self.echo(id, MASK, false);
                self.offer_account(id, &name)
            }
            Dialogue::IsNew(_) => self.log_in(id, line)?,
            _ if line.is_empty() => self.give_up(id, "login.cancelled"),
            Dialogue::Password(name) => self.try_password(id, &name, line),
            Dialogue::Lost => self.give_up(id, "login.lost"),
            Dialogue::OldPassword => {
                let name =
                    self.clients.get(id).map(|client| client.session.name.to_string()).unwrap_or_default();
                self.ask(id, Dialogue::NewPassword { name, old: Some(line.into()) });
            }
            Dialogue::NewPassword { name, old } if !self.is_strong(id, &name, line) => {
                self.ask(id, Dialogue::NewPassword { name, old })
            }
            Dialogue::NewPassword { name, old } => {
                self.ask(id, Dialogue::Again { name, old, new: line.into() })
            }
            Dialogue::Again { name, old, new } if new != line => {
                self.say(id, "login.differ", "");
                self.ask(id, Dialogue::NewPassword { name, old });
            }
            Dialogue::Again { name, old: Some(old), new } => {
                self.ask(id, Dialogue::OldPassword.or_command());
                self.verify_password(id, &name, &old, Some(new))
            }
            Dialogue::Again { name, old: None, new } => self.create(id, &name, new),
        }
        Ok(())
    }

    /// Checks a password that was typed. The question stays open unless it is right.
    pub(super) fn try_password(&mut self, id: ClientId, name: &str, password: &str) {
        self.ask(id, Dialogue::Password(name.into()).or_command());
        self.verify_password(id, name, password, None);
    }

    /// Whether a line means something with no question open.
    fn is_ordinary(&mut self, id: ClientId, line: &str) -> bool {
        if self.clients.get(id).is_some_and(|client| client.state() != State::LoggingIn) {
            return self.password_filter(id).is_some_and(|filter| filter.is_command(line));
        }
        let (word, rest) = first_word(line);
        let (name, more) = first_word(rest);
        // A password may start with any of these words.
        match self.keywords.find(word) {
            Some(Keyword::Login) => {
                name.is_empty() || self.accounts.get(name).is_some() || self.guests && more.is_empty()
            }
            Some(Keyword::Create) => true,
            Some(Keyword::Encoding) => more.is_empty(),
            Some(Keyword::Quit | Keyword::Help) => rest.is_empty(),
            Some(Keyword::Password) | None => self.accounts.get(line).is_some(),
        }
    }

    fn give_up(&mut self, id: ClientId, key: &str) {
        self.say(id, key, "");
        self.ask_name(id);
    }
}
