//! What a framed client sends: the reserved messages, which are the server's, and the world's own requests.

use mud_core::Entity;
use mud_core::internal::{Allowance, Growth, Rejection, is_open_request, newest_client};
use mud_core::wire::Protocol;
use mud_host::Step;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::data::Question;
use crate::net::{Client, ClientId, State};
use crate::{Result, Server, frame_ids};

/// A password must reach its hash as it was sent, so these are not read as a world's requests are.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Login {
    name: String,
    password: Option<String>,
    #[serde(default)]
    create: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Line {
    text: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Package {
    package: String,
    data: Option<serde_json::Value>,
}

pub fn read<T: DeserializeOwned>(json: &str) -> Result<T, Rejection> {
    serde_json::from_str(json)
        .map_err(|error| Rejection::new(if error.is_data() { "bad_field" } else { "bad_json" }, error))
}

/// Answers a login frame, if that is how the client is logging in, and says whether it was.
pub fn answer_login(client: &mut Client, outcome: Result<Entity, &str>) -> bool {
    let is_owed = std::mem::take(&mut client.session.awaits_login_frame);
    match outcome {
        _ if !is_owed => {}
        Ok(player) => {
            let json = json!({ "playerId": player.id(), "name": client.session.name });
            client.frame(frame_ids::LOGGED_IN, &json.to_string());
        }
        Err(why) => client.frame(frame_ids::ERROR, &Rejection::new("refused", why).to_json(frame_ids::LOGIN)),
    }
    is_owed
}

impl Server {
    pub(crate) fn handle_frame(
        &mut self,
        id: ClientId,
        kind: u32,
        json: Result<String, Rejection>,
    ) -> Result<()> {
        let taken = json.and_then(|json| {
            Ok(match kind {
                frame_ids::LOGIN => self.handle_login(id, &read(&json)?),
                frame_ids::LINE => {
                    let Line { text } = read(&json)?;
                    self.answer_with_done(id, |server| server.handle_line(id, Ok(&text)))
                }
                frame_ids::DATA => {
                    let package = read(&json)?;
                    self.answer_with_done(id, |server| server.handle_framed_package(id, package))
                }
                frame_ids::ACTIONS => {
                    self.respond(id, Question::Actions, &json, frame_ids::OFFERS).map(Ok)?
                }
                frame_ids::VIEW => self.respond(id, Question::View, &json, frame_ids::VIEWED).map(Ok)?,
                frame_ids::COMPLETE => {
                    self.respond(id, Question::Complete, &json, frame_ids::COMPLETIONS).map(Ok)?
                }
                _ => self.handle_request(id, kind, &json),
            })
        });
        taken.unwrap_or_else(|rejection| {
            self.clients.with(id, |client| client.frame(frame_ids::ERROR, &rejection.to_json(kind)));
            Ok(())
        })
    }

    /// Tells the game of the framed clients that have gone.
    pub(crate) fn handle_closed(&mut self) -> Result<()> {
        while let Some(client) = self.clients.closed.pop() {
            self.apply(Step::Close(client))?;
        }
        Ok(())
    }

    fn respond(
        &mut self,
        id: ClientId,
        question: Question,
        json: &str,
        response: u32,
    ) -> Result<(), Rejection> {
        let answer = self.answer_question(id, question, json)?;
        self.clients.with(id, |client| client.frame(response, &answer));
        Ok(())
    }

    fn handle_request(&mut self, id: ClientId, kind: u32, json: &str) -> Result<()> {
        let Some(client) = self.clients.get(id) else { return Ok(()) };
        let player = client.player();
        let has_account = player.is_some() && self.accounts.get(&client.session.name).is_some();
        let (known, address, world) = (client.session.number, client.address, self.host.world());
        // A world that serves those who have not logged in must not have them put out for that.
        if client.has_deadline() && is_open_request(world.rules(), kind) {
            self.clients.set_deadline(id, None);
        }
        let number = match known {
            Some(number) => number,
            None => {
                self.apply(Step::Open)?;
                let Some(number) = newest_client(self.host.world()) else { return Ok(()) };
                self.clients.set_number(id, number);
                number
            }
        };
        if has_account {
            return self.run_command(Step::Request(number, player, kind, json.into(), Allowance::default()));
        }
        let before = Growth::of(self.host.world());
        let allowance = self.accounts.anonymous.allowance(address, &self.settings, self.now);
        self.run_command(Step::Request(number, player, kind, json.into(), allowance))?;
        let growth = Growth::of(self.host.world()).since(before);
        self.accounts.anonymous.charge(address, growth, &self.settings, self.now);
        Ok(())
    }

    fn handle_login(&mut self, id: ClientId, login: &Login) -> Result<()> {
        let Some(client) = self.clients.get(id) else { return Ok(()) };
        client.session.awaits_login_frame = true;
        match (login.password.as_deref().unwrap_or_default().trim(), login.create) {
            _ if client.state() != State::LoggingIn => self.refuse(id, "login.already", ""),
            ("", true) => self.refuse(id, "login.needs_password", ""),
            (password, true) => self.create(id, &login.name, password.into()),
            ("", false) if self.guests => self.visit(id, &login.name)?,
            (password, false) => self.verify_password(id, &login.name, password, None),
        }
        self.follow_input(id);
        Ok(())
    }

    fn answer_with_done(&mut self, id: ClientId, handle: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.clients.with(id, |client| client.session.awaits_done = true);
        handle(self)?;
        self.clients.with(id, Client::finish_line);
        Ok(())
    }

    fn handle_framed_package(&mut self, id: ClientId, Package { package, data }: Package) -> Result<()> {
        if self.clients.get(id).is_some_and(|client| client.session.feed.is_none()) {
            self.start_protocol(id, Protocol::Gmcp);
        }
        self.handle_package(id, &package, &data.map(|data| data.to_string()).unwrap_or_default())
    }
}
