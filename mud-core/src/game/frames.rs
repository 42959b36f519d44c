//! Frames for clients that are not terminals, and which of those are connected.

use super::Game;
use super::output::Recipient;
use crate::base::{Entity, Fault, Key, Note, Table, Value};
use crate::rules::Client;
use crate::world::World;

pub(crate) const LAST_CLIENT: Note<i64> = Note::new("$last_client");

pub(crate) const CLIENTS: Note<Table> = Note::new("$clients");

/// The connections that have sent a request and are still open, oldest first.
pub fn clients(world: &World) -> impl Iterator<Item = Client> {
    let open = world.note_entries(Entity::WORLD, CLIENTS);
    open.filter_map(|(key, _)| if let Key::Int(number) = key { Some(Client(*number)) } else { None })
}

/// The connection that was opened last.
pub fn newest_client(world: &World) -> Option<Client> {
    world.note(Entity::WORLD, LAST_CLIENT).map(Client)
}

pub(crate) fn has_client(world: &World, client: Client) -> bool {
    world.note_entry(Entity::WORLD, CLIENTS, Key::Int(client.0)).is_true()
}

impl Game {
    /// Sends a frame that nobody has asked for, if they are still there. It is undone with the rest of the output.
    pub fn push(&mut self, to: Recipient, id: u32, value: &Value) -> Result<(), Fault> {
        self.rules.requests.check_push(id)?;
        let json = self.frame_json(value)?;
        let is_there = match to {
            Recipient::Client(client) => has_client(self, client),
            Recipient::Player(player) => self.is_playing(player),
        };
        if is_there {
            self.outbox.frame(to, id, json);
        }
        Ok(())
    }

    pub(crate) fn frame_json(&mut self, value: &Value) -> Result<String, Fault> {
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
