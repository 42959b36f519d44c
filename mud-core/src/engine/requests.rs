//! Answers clients that are not terminals. Each request is a transaction with one response.

use std::sync::Arc;

use super::allowance::Allowance;
use super::{Engine, Hosting};
use crate::base::{Call, Entity, Function, Halt, Key, Value, printable};
use crate::game::{CLIENTS, Error, Game, LAST_CLIENT, Recipient, has_client, newest_client};
use crate::rules::{Client, Context, Event, Request, Rules, whole};
use crate::world::{Baseline, World};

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
    pub fn open_client(&mut self) -> Result<Client, Error> {
        Ok(self.transact(|game| {
            let number = newest_client(game).map_or(1, |Client(newest)| newest + 1);
            game.set_note(Entity::WORLD, LAST_CLIENT, number)?;
            game.set_note_entry(Entity::WORLD, CLIENTS, Key::Int(number), true)?;
            Ok(Client(number))
        })?)
    }

    /// Records that a connection has gone, and raises [`Event::Close`]. After a crash, close all that were open.
    pub fn close_client(&mut self, client: Client) -> Result<(), Error> {
        Ok(self.transact(|game| {
            if has_client(game, client) {
                game.set_note_entry(Entity::WORLD, CLIENTS, Key::Int(client.0), Value::Nil)?;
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
}

/// Whether a client that has not logged in may send this request.
pub fn is_open_request(rules: &Rules, id: u32) -> bool {
    rules.requests.0.get(&id).is_some_and(|request| !request.needs_login)
}

pub(super) fn answer(
    game: &mut Game,
    allowance: Allowance,
    client: Client,
    player: Option<Entity>,
    id: u32,
    json: &str,
) -> Result<(), Rejection> {
    let (rules, player) = (Arc::clone(&game.rules), player.filter(|&player| game.is_playing(player)));
    let unknown = || Rejection::new("unknown_id", format_args!("there is no request {id}"));
    let request = rules.requests.0.get(&id).ok_or_else(unknown)?;
    if request.needs_login && player.is_none() {
        return Err(Rejection::new("login", "log in first"));
    }
    let args = [read_fields(game, request, json)?, client.0.into(), player.into()];
    game.stats.commands += 1;
    game.stats.last = "request".into();
    let outcome = game.transaction(None, |game| {
        game.reader = player;
        let (baseline, is_anonymous) = (Baseline::of(game), player.is_none_or(|who| game.is_guest(who)));
        let outcome = game.deeper(|game| {
            let call = Call { args: &args, ..Call::default() };
            let response = game.invoke_by(Function::evaluate, &request.handler, call)?;
            let json =
                game.frame_json(&response).map_err(|fault| fault.at(Some(request.origin.clone()), ""))?;
            game.outbox.frame(Recipient::Client(client), request.response, json);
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
            game.outbox.frame(Recipient::Client(client), request.response, "{}".into());
            Ok(())
        }
        Err(Halt::Refused(why)) => Err(Rejection::new("refused", why)),
        Err(Halt::Fault(fault)) => {
            game.report(fault);
            Err(Rejection::new("fault", rules.message("engine.fault")))
        }
    }
}

/// A value from a client, in which an entity is its number.
struct Sent<'a>(&'a World);

impl Context for Sent<'_> {
    const IS_CLIENT: bool = true;

    fn fits(&self, word: &str, value: &mut Value) -> Result<bool, String> {
        let entity = whole(value).and_then(|id| Entity::from_id(id.try_into().ok()?));
        let entity =
            entity.filter(|&entity| word == "entity" && entity != Entity::WORLD && self.0.exists(entity));
        Ok(entity.map(|entity| *value = entity.into()).is_some())
    }
}

/// No JSON at all stands for `{}`.
fn read_fields(world: &World, request: &Request, json: &str) -> Result<Value, Rejection> {
    let value = Value::from_json(if json.is_empty() { "{}" } else { json });
    let mut value = value.map_err(|error| Rejection::new("bad_json", error))?;
    let fitted = request.fields.fit(&mut value, &Sent(world));
    fitted.map(|_| value).map_err(|misfit| Rejection::new("bad_field", misfit.for_client()))
}
