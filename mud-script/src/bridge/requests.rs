//! Framed messages: declaring requests, and pushing.

use mlua::{Lua, Table};
use mud_core::Value;
use mud_core::requests::{Client, Recipient, Request, Schema, clients};
use mud_core::text::did_you_mean;

use super::{Data, Exports, Handle, Text, from_lua, function, with_game};
use crate::errors::{caller, mistake};
use crate::load;

const FIELDS: [&str; 4] = ["fields", "response", "login", "perform"];

pub fn install(globals: &Exports<'_>) -> mlua::Result<()> {
    globals.add("request", declare)?;
    globals.add("push", |_, (to, id, Data(message)): (mlua::Value, mlua::Value, Data)| {
        let to = Handle::of(&to).map(Recipient::Player).or(to.as_i64().map(Client).map(Recipient::Client));
        let to = to.ok_or_else(|| mistake("a push goes to a player, or to a client's number"))?;
        let id = message_id(&id, "a push's id")?;
        with_game(|game| Ok(game.push(to, id, &message)?))
    })?;
    globals.add("clients", |_, ()| {
        with_game(|game| {
            let open: Vec<_> = clients(game).map(|Client(number)| number).collect();
            game.spend(open.len() as u64 / 4)?;
            Ok(open)
        })
    })
}

fn message_id(id: &mlua::Value, what: &str) -> mlua::Result<u32> {
    id.as_u32().ok_or_else(|| mistake(format!("{what} must be a whole number that fits in four bytes")))
}

fn declare(lua: &Lua, (id, table): (mlua::Value, Option<Table>)) -> mlua::Result<()> {
    let id = message_id(&id, "a request's id")?;
    let table = table
        .ok_or_else(|| mistake("write request(1, { response = 2, perform = function(fields) ... end })"))?;
    load::report_unquoted()?;
    table.for_each(|Text(name), _: mlua::Value| match FIELDS.contains(&&*name) {
        true => Ok(()),
        false => Err(mistake(format!("a request has no `{name}`{}", did_you_mean(&name, FIELDS)))),
    })?;
    let response = message_id(&table.get("response")?, "a request's `response`")?;
    let mlua::Value::Function(perform) = table.get("perform")? else {
        return Err(mistake("a request's `perform` must be a function"));
    };
    let request = Request::declared(id, response, function::wrap(lua, &perform)?, caller(lua));
    let request = match from_lua(lua, &table.get("login")?)? {
        Value::Nil => request,
        Value::Bool(login) => request.login(login),
        other => return Err(mistake(format!("a request's `login` must be true or false, not {other}"))),
    };
    let request = match from_lua(lua, &table.get("fields")?)? {
        Value::Nil => request,
        written => {
            let Schema::Fields(fields) = Schema::try_from(&written).map_err(mistake)? else {
                return Err(mistake("a request's `fields` are names and types, as in { exp = \"integer\" }"));
            };
            fields.into_iter().fold(request, |request, (name, schema)| request.field(&name, schema))
        }
    };
    load::add(|rules| rules.request(request))
}
