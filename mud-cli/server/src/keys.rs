//! Single keys: a telnet client is asked to send them, and one that takes data is told what each types.

use std::time::Instant;

use crate::Result;
use serde_json::{Map, Value as Json};

use crate::Server;
use crate::net::{ClientId, State};

use mud_core::input::{key_line, keys};

impl Server {
    pub(crate) fn handle_key(&mut self, id: ClientId, key: &str, now: Instant) -> Result<()> {
        let Some(player) = self.clients.get(id).and_then(|client| client.player()) else {
            return Ok(());
        };
        match key_line(self.host.world(), player, key).map(String::from) {
            Some(line) => self.handle_line(id, Ok(&line), now),
            None => Ok(()),
        }
    }

    /// Brings the client's mode and view up to date, and returns whether its view is pinned, in place of a prompt.
    #[inline]
    pub(crate) fn follow_keys(&mut self, id: ClientId) -> bool {
        let (world, Some(client)) = (self.host.world(), self.clients.get(id)) else { return false };
        let State::Playing(player) = client.state() else { return false };
        let keys = keys(world, player).filter(|_| client.session.dialogue.is_none());
        if keys.is_none() && client.session.keys.is_empty() {
            return false;
        }
        let json = keys.map(|keys| keys.map(|(key, line)| (key.into(), line.into())).collect::<Map<_, _>>());
        let json = json.map(|keys| Json::Object(keys).to_string()).unwrap_or_default();
        let pinned = self.clients.with(id, |client| {
            if client.session.keys != json {
                client.data("Mud.Keys", &json);
                client.with_telnet(|telnet, out| telnet.want_keys(!json.is_empty(), out));
                client.session.keys = json;
            }
            let (has_keys, is_typing) =
                client.telnet().map_or((false, false), |telnet| (telnet.has_keys(), telnet.is_typing()));
            client.with_view(|view, out| match (has_keys, is_typing) {
                (true, _) => view.pin(world.rules().message("keys.hint"), out),
                (_, true) => view.pin(world.rules().message("keys.typing"), out),
                _ => view.unpin(out),
            });
            has_keys || is_typing
        });
        pinned == Some(true)
    }
}
