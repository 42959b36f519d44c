//! `[server]` in `world.toml`.

use mud_core::Problems;
use mud_script::Source;
use serde::Deserialize;

/// 0 lifts any of these.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    max_connections: usize,
    connections_per_address: usize,
    pub commands_per_second: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self { max_connections: 1000, connections_per_address: 50, commands_per_second: 20 }
    }
}

impl Settings {
    pub fn of(source: &Source) -> Result<Self, Problems> {
        #[derive(Deserialize)]
        struct File {
            #[serde(default)]
            server: Settings,
        }
        source.settings::<File>().map(|file| file.server)
    }

    /// The key of the reason to turn away one more, given how many there are in all and from their address.
    pub fn refusal(&self, all: usize, from_there: usize) -> Option<&'static str> {
        let limits = [
            (all, self.max_connections, "login.full"),
            (from_there, self.connections_per_address, "login.too_many_here"),
        ];
        limits.into_iter().find(|&(count, limit, _)| limit > 0 && count >= limit).map(|(.., key)| key)
    }
}
