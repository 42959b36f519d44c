//! The login prompt. What is typed here never reaches the engine, so no script, log or recording sees a password.

use std::time::Duration;

use mud_core::save::Account;
use mud_core::wire::BadLine;
use mud_core::{MAX_LINE, Message, check_name, fold};

use super::Server;
use super::clients::{ClientId, State};
use super::passwords::{Outcome, Task, Verdict};
use crate::host::Step;

pub const TIME_LIMIT: Duration = Duration::from_secs(120);
const TRIES: u8 = 3;

impl Server {
    pub(super) fn greet(&mut self, id: ClientId) {
        self.say(id, "login.welcome");
        self.explain(id);
    }

    pub(super) fn login(&mut self, id: ClientId, line: Result<&str, BadLine>) {
        let line = match line {
            Ok(line) => line,
            Err(bad) => {
                let reason = self.host.engine.world().words(Message::key(bad.key()).with("text", MAX_LINE));
                return self.clients.send(id, &reason.unwrap_or_default());
            }
        };
        let (verb, rest) = first_word(line);
        let (name, password) = first_word(rest);
        let account = self.accounts.get(&*fold(name));
        let task = match (&*fold(verb), name, password) {
            ("", ..) => return,
            ("quit", "", _) => return self.dismiss(id, "quit.done"),
            (_, "", _) => return self.explain(id),
            ("login" | "connect", _, "") if account.is_some() => return self.say(id, "login.needs_password"),
            ("login" | "connect", _, "") if self.guests => return self.enter(id, Step::Guest(name.into())),
            (_, _, "") => return self.explain(id),
            ("login" | "connect", ..) => Task::Check(account.map(|account| account.hash.clone())),
            ("create", ..) if self.is_taken(name) => return self.say(id, "login.taken"),
            ("create", ..) => match check_name(name) {
                Ok(()) => Task::Create,
                Err(why) => return self.clients.send(id, &why.to_string()),
            },
            _ => return self.explain(id),
        };
        if let Some(State::LoggingIn { failures }) = self.clients.state(id) {
            self.clients.set_state(id, State::Checking { failures });
            self.passwords.submit(id, name, password, task);
        }
    }

    pub(super) fn finish_login(&mut self, Verdict { client: id, name, outcome }: Verdict) {
        let Some(State::Checking { failures }) = self.clients.state(id) else { return };
        self.clients.set_state(
            id,
            State::LoggingIn { failures: failures + u8::from(matches!(outcome, Outcome::Wrong)) },
        );
        match outcome {
            Outcome::Wrong if failures + 1 >= TRIES => self.dismiss(id, "login.too_many"),
            Outcome::Wrong => self.say(id, "login.wrong"),
            // Someone may have been quicker.
            Outcome::Hashed(_) if self.is_taken(&name) => self.say(id, "login.taken"),
            Outcome::Hashed(hash) => {
                let account = Account { name: name.clone(), hash };
                self.host.save_account(account.clone());
                self.accounts.insert(fold(&name).into_owned(), account);
                self.enter(id, Step::Connect(name.into()));
            }
            Outcome::Right => {
                if let Some(old) =
                    self.host.engine.player_named(&name).and_then(|player| self.clients.of(player))
                {
                    self.dismiss(old, "login.replaced");
                }
                self.enter(id, Step::Connect(name.into()));
            }
        }
    }

    fn enter(&mut self, id: ClientId, step: Step<'_>) {
        let entered = self.host.apply_with(step, &mut self.clients, |clients, player| {
            clients.set_state(id, State::Playing(player))
        });
        if let Err(why) = entered {
            self.clients.send(id, &mud_core::printable(&why.to_string()));
        }
    }

    fn explain(&mut self, id: ClientId) {
        self.say(id, "login.forms");
        if self.guests {
            self.say(id, "login.guests");
        }
    }

    fn is_taken(&self, name: &str) -> bool {
        self.accounts.contains_key(&*fold(name)) || self.host.engine.player_named(name).is_some()
    }
}

fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}
