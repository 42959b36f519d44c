//! Single keys: a telnet client is asked to send them, and one that takes data is told what each types.

use mud_core::input::{key_line, keys};
use serde_json::{Map, Value as Json};

use crate::net::ClientId;
use crate::{Result, Server};

impl Server {
    pub(crate) fn handle_key(&mut self, id: ClientId, key: &str) -> Result<()> {
        let Some((_, player)) = self.clients.playing(id) else { return Ok(()) };
        let line = key_line(self.host.world(), player, key).map(String::from);
        line.map_or(Ok(()), |line| self.handle_line(id, Ok(&line)))
    }

    /// Brings the client's mode and view up to date, and returns whether its view is pinned, in place of a prompt.
    #[inline]
    pub(crate) fn follow_keys(&mut self, id: ClientId) -> bool {
        let Some((client, player)) = self.clients.playing(id) else { return false };
        let world = self.host.world();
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
