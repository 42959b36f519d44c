//! Messages for clients that are not terminals: requests, each a transaction with one response, and pushes.

mod allowance;
mod declared;
mod schema;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use crate::world::Growth;
pub use allowance::Allowance;
pub use declared::Request;
pub(crate) use declared::Requests;
pub use schema::Schema;

use crate::script::Call;
use crate::text::printable;
use crate::wire::reserved;
use crate::world::Baseline;
use crate::{Engine, Entity, Event, Fault, Game, Halt, Key, Table, Value, World};

const LAST_CLIENT: &str = "$last_client";
const CLIENTS: &str = "$clients";

/// A connection that sends requests. Its number is never used again in the life of a save.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Client(pub i64);

/// Who a frame is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Recipient {
    /// One connection, logged in or not.
    Client(Client),
    /// Whichever connection has this player, if it takes frames.
    Player(Entity),
}

/// A request, as its handler sees it.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Asked<'a> {
    /// They are as the request declares them.
    pub fields: &'a Table,
    /// Who sent it.
    pub client: Client,
    /// Whom they have logged in as.
    pub player: Option<Entity>,
}

/// What an error frame holds, beside the request's id.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Rejection {
    /// For the client's code, such as `"bad_field"`.
    pub code: &'static str,
    /// For its author or, if the code is `"refused"`, its player.
    pub message: String,
}

impl Rejection {
    /// A rejection with this code.
    pub fn new(code: &'static str, message: impl ToString) -> Self {
        Self { code, message: message.to_string() }
    }

    /// The error frame's JSON.
    pub fn to_json(&self, request: u32) -> String {
        serde_json::json!({ "code": self.code, "message": printable(&self.message), "request": request })
            .to_string()
    }
}

impl Schema {
    /// Reads a frame's JSON, which must have this schema. No JSON at all stands for `{}`.
    fn read(&self, json: &str, world: &World) -> Result<Value, Rejection> {
        let value = Value::from_json(if json.is_empty() { "{}" } else { json });
        let mut value = value.map_err(|error| Rejection::new("bad_json", error))?;
        self.fit(&mut value, world).map_err(|misfit| Rejection::new("bad_field", misfit))?;
        Ok(value)
    }
}

/// The host's side: it opens a client for each connection, and passes on what that sends.
///
/// ```
/// use mud_core::requests::{Request, Schema};
/// use mud_core::{Definition, Engine, Output, Rules, Table};
///
/// let double = Request::new(1, 2, |_, asked| {
///     let number = asked.fields.field("number").as_int().unwrap_or_default();
///     Ok(Table::from_iter([("twice", number * 2)]).into())
/// });
/// let rules = Rules::builder()
///     .define(Definition::room("hall"))
///     .request(double.field("number", Schema::Integer).login(false))
///     .build()?;
/// let mut engine = Engine::new(rules, 0)?;
/// let client = engine.open_client()?;
/// engine.request(client, None, 1, r#"{"number": 21}"#);
///
/// let Some(Output::Frame { id, json, .. }) = engine.output().last() else { panic!() };
/// assert_eq!((id, json), (2, r#"{"twice":42}"#));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
impl Engine {
    /// Gives a new connection its number.
    pub fn open_client(&mut self) -> Result<Client, crate::Error> {
        Ok(self.transact(|game| {
            let number = game.newest_client().map_or(1, |Client(newest)| newest + 1);
            game.set_note(Entity::WORLD, LAST_CLIENT, number)?;
            game.set_entry(Entity::WORLD, CLIENTS, Key::Int(number), true.into())?;
            Ok(Client(number))
        })?)
    }

    /// Notes that a connection has gone, and raises [`Event::Close`]. After a crash, close all that were open.
    pub fn close_client(&mut self, client: Client) -> Result<(), crate::Error> {
        Ok(self.transact(|game| {
            if game.has_client(client) {
                game.set_entry(Entity::WORLD, CLIENTS, Key::Int(client.0), Value::Nil)?;
                game.raise_on(Event::Close, None, &[client.0.into()]);
            }
            Ok(())
        })?)
    }

    /// Carries out a request from a client, which may have logged in as `player`. The output ends with one
    /// [`Output::Frame`](crate::Output::Frame) for that client: the response, or else an error, and then nothing
    /// has changed.
    pub fn request(&mut self, client: Client, player: Option<Entity>, id: u32, json: &str) {
        self.request_within(Allowance::default(), client, player, id, json);
    }

    /// Like [`request`](Self::request), with another allowance than the default.
    pub fn request_within(
        &mut self,
        allowance: Allowance,
        client: Client,
        player: Option<Entity>,
        id: u32,
        json: &str,
    ) {
        self.game.outbox.begin();
        if let Err(rejection) = self.game.answer(allowance, client, player, id, json) {
            self.game.outbox.send_frame(Recipient::Client(client), reserved::ERROR, rejection.to_json(id));
        }
    }
}

impl crate::Rules {
    /// Whether a client that has not logged in may send this request.
    pub fn is_open_request(&self, id: u32) -> bool {
        self.requests.0.get(&id).is_some_and(|request| !request.needs_login)
    }
}

impl World {
    /// The connections that have sent a request and are still open, oldest first.
    pub fn clients(&self) -> impl Iterator<Item = Client> {
        let open = self.note(Entity::WORLD, CLIENTS).as_table().into_iter().flat_map(Table::iter);
        open.filter_map(|(key, _)| if let Key::Int(number) = key { Some(Client(*number)) } else { None })
    }

    /// The connection that was opened last.
    pub fn newest_client(&self) -> Option<Client> {
        self.note(Entity::WORLD, LAST_CLIENT).as_int().map(Client)
    }

    fn has_client(&self, client: Client) -> bool {
        self.note(Entity::WORLD, CLIENTS).at(&[Key::Int(client.0)]).is_true()
    }
}

impl Game {
    /// Sends a frame that nobody has asked for, if they are still there. It is undone with the rest of the output.
    pub fn push(&mut self, to: Recipient, id: u32, value: &Value) -> Result<(), Fault> {
        self.rules.requests.check_push(id)?;
        let json = self.frame_json(value)?;
        let is_there = match to {
            Recipient::Client(client) => self.has_client(client),
            Recipient::Player(player) => self.is_playing(player),
        };
        if is_there {
            self.outbox.send_frame(to, id, json);
        }
        Ok(())
    }

    fn answer(
        &mut self,
        allowance: Allowance,
        client: Client,
        player: Option<Entity>,
        id: u32,
        json: &str,
    ) -> Result<(), Rejection> {
        let (rules, player) = (Arc::clone(&self.rules), player.filter(|&player| self.is_playing(player)));
        let unknown = || Rejection::new("unknown_id", format_args!("there is no request {id}"));
        let request = rules.requests.0.get(&id).ok_or_else(unknown)?;
        if request.needs_login && player.is_none() {
            return Err(Rejection::new("login", "log in first"));
        }
        let args = [request.fields.read(json, self)?, client.0.into(), player.into()];
        self.stats.commands += 1;
        self.stats.last = "request".into();
        let outcome = self.transaction(None, |game| {
            game.read_by(player);
            let (baseline, is_anonymous) =
                (Baseline::of(game), player.is_none_or(|player| game.is_guest(player)));
            let outcome = game.deeper(|game| {
                let response = game.invoke(&request.handler, Call { args: &args, ..Call::default() })?;
                let json =
                    game.frame_json(&response).map_err(|fault| fault.at(Some(request.origin.clone()), ""))?;
                game.outbox.send_frame(Recipient::Client(client), request.response, json);
                Ok(())
            });
            if is_anonymous && matches!(outcome, Ok(()) | Err(Halt::Stopped)) {
                allowance.check(game, baseline)?;
            }
            outcome
        });
        match outcome {
            Ok(()) => Ok(()),
            // What was done stands, so the client must not be told that it failed.
            Err(Halt::Stopped) => {
                self.outbox.send_frame(Recipient::Client(client), request.response, "{}".into());
                Ok(())
            }
            Err(Halt::Refused(why)) => Err(Rejection::new("refused", why)),
            Err(Halt::Fault(fault)) => {
                self.report(fault);
                Err(Rejection::new("fault", rules.message("engine.fault")))
            }
        }
    }

    fn frame_json(&mut self, value: &Value) -> Result<String, Fault> {
        let json = match value {
            Value::Table(table) if !table.is_empty() => {
                serde_json::to_string(&value.as_json()).map_err(|error| Fault::new(error.to_string()))?
            }
            Value::Nil | Value::Table(_) => "{}".into(),
            other => return Err(Fault::new(format!("a message is a table, not {other}"))),
        };
        self.budget.output(json.len() + 64).map(|()| json)
    }
}
