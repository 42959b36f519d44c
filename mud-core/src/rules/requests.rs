//! The requests that a world declares.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Problems, Schema};
use crate::base::function::Game;
use crate::base::{Entity, Fault, Function, Origin, Outcome, Table, Value};

/// The lowest id that no world may use. It is also that of the frame for an error.
pub(crate) const RESERVED: u32 = 0xFFFF_0000;

/// A connection that sends requests. Its number is never used again in the life of a save.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Client(pub i64);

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

/// A message that a client may send, and how it is answered.
#[derive(Debug, Clone)]
pub struct Request {
    id: u32,
    pub(crate) response: u32,
    pub(crate) fields: Schema,
    pub(crate) needs_login: bool,
    pub(crate) handler: Function,
    pub(crate) origin: Origin,
}

impl Request {
    /// A request with this id, which is answered under the id `response` with the table that `handler` returns.
    #[track_caller]
    pub fn new(
        id: u32,
        response: u32,
        handler: impl Fn(&mut Game, Asked<'_>) -> Outcome<Value> + Send + Sync + 'static,
    ) -> Self {
        let handler = Function::new(move |game, call| match call.args {
            [Value::Table(fields), Value::Int(client), player] => {
                handler(game, Asked { fields, client: Client(*client), player: player.as_entity() })
            }
            _ => Err(Fault::new("this function must be called with a request").into()),
        });
        Self::declared(id, response, handler, Origin::caller())
    }

    /// Like [`new`](Self::new), for a script, which is passed the fields, the client's number and the player.
    pub fn declared(id: u32, response: u32, handler: Function, origin: Origin) -> Self {
        Self { id, response, fields: Schema::Fields(Vec::new()), needs_login: true, handler, origin }
    }

    /// Adds a field.
    pub fn field(mut self, name: &str, schema: Schema) -> Self {
        if let Schema::Fields(fields) = &mut self.fields {
            fields.push((name.into(), schema));
        }
        self
    }

    /// Sets whether the client must have logged in, as it must by default.
    pub fn login(self, needs_login: bool) -> Self {
        Self { needs_login, ..self }
    }
}

/// A world's requests, by id.
#[derive(Default)]
pub(crate) struct Requests(pub BTreeMap<u32, Request>);

impl Requests {
    pub fn link(declared: Vec<Request>, problems: &mut Problems) -> Self {
        let mut all = BTreeMap::<_, Request>::new();
        for request in declared {
            let why = if request.id.max(request.response) >= RESERVED {
                format!("ids from {:#X} up are the engine's", RESERVED)
            } else if let Some(other) = all.get(&request.id) {
                format!("request {} is already declared at {}", request.id, other.origin)
            } else {
                all.insert(request.id, request);
                continue;
            };
            problems.add(why, &request.origin, "");
        }
        Self(all)
    }

    /// A client tells a push from a response by its id alone.
    pub fn check_push(&self, id: u32) -> Result<(), Fault> {
        match id >= RESERVED || self.0.values().any(|request| request.response == id) {
            true => Err(Fault::new(format!("{id} cannot be pushed: it is reserved, or is a response's id"))),
            false => Ok(()),
        }
    }
}
