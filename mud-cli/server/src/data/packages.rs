//! The packages that a client sends.

use mud_core::Value;
use mud_core::internal::Rejection;
use mud_core::text::printable;
use mud_host::{Step, message_text};
use serde_json::{Map, Value as Json, json};

use super::{Feed, Question, feed, view};
use crate::net::{ClientId, State};
use crate::words::choices;
use crate::{Result, Server};

/// A client that lists its modules gets these only if it names them. Mudlet reads others that it does not name.
const ON_REQUEST: [&str; 2] = ["char", "room"];
const MAX_MODULES: usize = 64;
/// The web client's own words, under `web.` in the catalogue.
const LABELS: &str = "language connected connecting closed reconnect panes log latest exits command send hidden map \
                      actions offers more nothing cut close vitals here inventory hp mp mv xp";

impl Server {
    pub(crate) fn handle_package(&mut self, id: ClientId, package: &str, text: &str) -> Result<()> {
        let Some(state) = self.clients.get(id).map(|client| client.state()) else { return Ok(()) };
        let Ok(data) = serde_json::from_str::<Json>(if text.is_empty() { "null" } else { text }) else {
            tracing::debug!(client = id.serial, "Dropped a package that was not JSON");
            return Ok(());
        };
        let (name, object) = (package.to_ascii_lowercase(), if data.is_null() { "{}" } else { text });
        match (&*name, state) {
            ("core.ping", _) => drop(self.clients.with(id, |client| client.data("Core.Ping", ""))),
            ("core.supports.set" | "core.supports.add" | "core.supports.remove", _) => {
                self.handle_modules(id, &name, &data)
            }
            ("mud.hello", _) => self.handle_hello(id, data["token"].as_str())?,
            ("mud.input", _) => {
                let line = data["text"].as_str().unwrap_or_default();
                self.handle_echoed_line(id, line, data["hidden"] == true)?
            }
            ("char.login" | "char.login.credentials", State::LoggingIn) => {
                self.handle_credentials(id, &data)?
            }
            ("char.items.inv" | "char.items.room", _) => {
                let list = if name.ends_with("inv") { view::CARRIED } else { view::AROUND };
                self.clients.with(id, |client| feed(client).sent[list] = 0);
                self.refresh(id);
            }
            ("mud.watch", _) => {
                let refused = self.watch(id, object).err();
                refused.iter().for_each(|why| self.reject(id, "Mud.Watch", &data, why));
            }
            _ if let Some(question) = Question::of_package(package) => match self
                .answer_question(id, question, object)
            {
                Ok(answer) => drop(self.clients.with(id, |client| client.data(question.package(), &answer))),
                Err(why) => self.reject(id, question.package(), &data, &why),
            },
            // These may hold credentials, and so never reach the game.
            _ if ["core.", "mud.", "char.login"].iter().any(|own| name.starts_with(own)) => {}
            (_, State::Playing(player)) => {
                // Its depth is checked here, because a recording must be able to hold it.
                let Ok(value) = Value::from_json(&data.to_string()) else { return Ok(()) };
                self.apply(Step::Data(player, package.into(), value))?;
            }
            _ => {}
        }
        Ok(())
    }

    fn reject(&mut self, id: ClientId, package: &str, asked: &Json, Rejection { code, message }: &Rejection) {
        let error =
            json!({ "package": package, "tag": asked["tag"], "code": code, "message": printable(message) });
        self.clients.with(id, |client| client.data("Mud.Error", &error.to_string()));
    }

    fn handle_modules(&mut self, id: ClientId, package: &str, list: &Json) {
        let named =
            list.as_array().into_iter().flatten().filter_map(|entry| entry.as_str()?.split(' ').next());
        let modules: Vec<_> = named.take(MAX_MODULES).map(str::to_ascii_lowercase).collect();
        let is_removal = package.ends_with("remove");
        self.clients.with(id, |client| {
            let Feed { unwanted, sent, .. } = feed(client);
            if package.ends_with("set") {
                *unwanted = ON_REQUEST.map(String::from).into();
            }
            if is_removal {
                unwanted.extend(modules.iter().cloned());
                unwanted.truncate(MAX_MODULES);
                return;
            }
            unwanted
                .retain(|old| !modules.iter().any(|new| new == old || new.split('.').next() == Some(old)));
            *sent = Default::default();
            if client.state() == State::LoggingIn && modules.iter().any(|module| module == "char.login") {
                client.data("Char.Login.Default", r#"{"type":["password-credentials"]}"#);
            }
        });
        self.refresh(id);
    }

    fn handle_hello(&mut self, id: ClientId, token: Option<&str>) -> Result<()> {
        let world = self.host.world();
        let label = |name: &str| (name.into(), message_text(world, &format!("web.{name}"), "").into());
        let labels: Map<_, _> = LABELS.split(' ').map(label).collect();
        let resumed = token.is_some_and(|token| self.presence.redeem(token).is_some());
        let passwords = &self.keywords.passwords;
        let words = json!({
            "login": (["login.login_words", "login.create_words"].map(|key| choices(world, key)).concat()),
            "password": ([&passwords.own[..], &passwords.others].concat()),
        });
        let hello = json!({ "name": world.rules().name(), "labels": labels, "resumed": resumed, "words": words, "views": Vec::from_iter(world.rules().views()) });
        let state = self.clients.with(id, |client| {
            feed(client).wants_token = true;
            client.data("Mud.Hello", &hello.to_string());
            client.state()
        });
        if let (Some(token), Some(State::LoggingIn)) = (token, state) {
            self.resume(id, token)?;
            self.follow_input(id);
        }
        Ok(())
    }

    fn handle_credentials(&mut self, id: ClientId, data: &Json) -> Result<()> {
        // A client with nothing saved sends neither, and its player logs in by typing.
        let Some(account) = data["account"].as_str().or(data["name"].as_str()) else { return Ok(()) };
        // An account has one character, so "account:character" needs only its first part.
        let name = account.split(':').next().unwrap_or_default();
        self.clients.with(id, |client| feed(client).awaits_login = true);
        match data["password"].as_str().unwrap_or_default().trim() {
            "" if self.guests => self.visit(id, name)?,
            password => self.verify_password(id, name, password, None),
        }
        self.follow_input(id);
        Ok(())
    }
}
