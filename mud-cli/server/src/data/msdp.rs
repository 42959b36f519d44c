//! MSDP's commands and variables.

use mud_core::wire::Msdp;
use serde_json::{Value as Json, json};

use super::view::View;
use super::{feed, is_news};
use crate::Server;
use crate::net::{Client, ClientId, State};

const COMMANDS: [&str; 5] = ["LIST", "REPORT", "RESET", "SEND", "UNREPORT"];
const LISTS: [&str; 6] = [
    "COMMANDS",
    "LISTS",
    "CONFIGURABLE_VARIABLES",
    "REPORTABLE_VARIABLES",
    "REPORTED_VARIABLES",
    "SENDABLE_VARIABLES",
];

/// The usual names of vitals. Any other is its own in capitals.
fn variable_for(vital: &str) -> String {
    let usual = [("hp", "HEALTH"), ("mp", "MANA"), ("mv", "MOVEMENT"), ("xp", "EXPERIENCE")];
    usual
        .into_iter()
        .find(|&(name, _)| name == vital)
        .map_or_else(|| vital.to_uppercase(), |(_, name)| name.into())
}

fn variables(vitals: &[String]) -> Vec<String> {
    let pairs = vitals.iter().flat_map(|vital| [variable_for(vital), variable_for(vital) + "_MAX"]);
    ["CHARACTER_NAME", "ROOM"].map(String::from).into_iter().chain(pairs).collect()
}

fn value_of(variable: &str, name: &str, view: &View<'_>) -> Option<Json> {
    match variable {
        "CHARACTER_NAME" => Some(name.into()),
        "ROOM" => {
            let room = view.room();
            let (num, exits, terrain) = (&room["num"], &room["exits"], &room["environment"]);
            Some(
                json!({ "VNUM": num, "NAME": room["name"], "AREA": room["area"], "TERRAIN": terrain, "EXITS": exits }),
            )
        }
        _ => {
            let (prefix, base) = variable.strip_suffix("_MAX").map_or(("", variable), |base| ("max", base));
            let vital = view.vitals.iter().find(|vital| variable_for(vital) == base)?;
            view.vitals().find(|(name, _)| name.strip_prefix(prefix) == Some(vital)).map(|(_, value)| value)
        }
    }
}

fn encode(json: &Json) -> Msdp {
    match json {
        Json::String(text) => Msdp::Text(text.clone()),
        Json::Array(values) => Msdp::Array(values.iter().map(encode).collect()),
        Json::Object(entries) => {
            Msdp::Table(entries.iter().map(|(name, value)| (name.clone(), encode(value))).collect())
        }
        other => Msdp::Text(other.to_string()),
    }
}

/// Sends those of the reported variables that have changed.
pub fn report(client: &mut Client, view: &View<'_>) {
    let mut reported = std::mem::take(&mut feed(client).reported);
    for (variable, digest) in &mut reported {
        if let Some(value) =
            value_of(variable, &client.session.name, view).filter(|value| is_news(digest, &value.to_string()))
        {
            client.variable(variable, &encode(&value));
        }
    }
    feed(client).reported = reported;
}

impl Server {
    pub(crate) fn handle_msdp(&mut self, id: ClientId, command: &str, arguments: &[String]) {
        let (world, vitals) = (self.host.world(), &self.settings.vitals);
        let known = variables(vitals);
        let named = known.iter().filter(|variable| arguments.contains(variable));
        self.clients.with(id, |client| match (command, client.state()) {
            ("LIST", _) => {
                for list in LISTS.into_iter().filter(|list| arguments.iter().any(|wanted| wanted == list)) {
                    let names: Json = match list {
                        "COMMANDS" => COMMANDS.into(),
                        "LISTS" => LISTS.into(),
                        "CONFIGURABLE_VARIABLES" => json!([]),
                        "REPORTED_VARIABLES" => {
                            feed(client).reported.iter().map(|(name, _)| name.as_str()).collect()
                        }
                        _ => known.as_slice().into(),
                    };
                    client.variable(list, &encode(&names));
                }
            }
            ("SEND", State::Playing(player)) => {
                for variable in named {
                    let value = value_of(variable, &client.session.name, &View { world, player, vitals });
                    value.into_iter().for_each(|value| client.variable(variable, &encode(&value)));
                }
            }
            ("REPORT" | "UNREPORT", _) => {
                let reported = &mut feed(client).reported;
                reported.retain(|(variable, _)| !arguments.contains(variable));
                reported.extend(named.filter(|_| command == "REPORT").map(|variable| (variable.clone(), 0)));
            }
            ("RESET", _) => feed(client).reported.clear(),
            _ => {}
        });
        if command == "REPORT" {
            self.subscribe(id);
            self.refresh(id);
        }
    }
}
