//! `[server]` in `world.toml`.

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr};
use std::path::PathBuf;
use std::time::Duration;

use mud_core::Problems;
use mud_core::input::MAX_LINE;
use mud_core::internal::Allowance;
use mud_core::wire::Encoding;
use mud_script::Source;
use serde::{Deserialize, Deserializer};

/// A bound, which 0 in the file lifts.
#[derive(Debug, Clone, Copy, Deserialize)]
pub struct Limit(u32);

impl Limit {
    #[inline]
    pub fn get(self) -> Option<u32> {
        Some(self.0).filter(|&limit| limit > 0)
    }

    #[inline]
    pub fn size(self) -> usize {
        self.get().map_or(usize::MAX, |limit| limit as usize)
    }

    pub fn seconds(self) -> Option<Duration> {
        self.get().map(|seconds| Duration::from_secs(seconds.into()))
    }
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub max_connections: Limit,
    pub connections_per_address: Limit,
    pub commands_per_second: Limit,
    #[serde(deserialize_with = "line_length")]
    pub max_line: usize,
    pub max_subnegotiation: Limit,
    pub max_frame: u32,
    pub max_backlog: Limit,
    pub login_seconds: Limit,
    pub keepalive_seconds: Limit,
    pub grace_seconds: u32,
    pub wrong_passwords: Limit,
    pub accounts_per_hour: Limit,
    pub anonymous_spawns_per_hour: Limit,
    pub anonymous_bytes_per_hour: Limit,
    pub anonymous_entities: Limit,
    pub encoding: Encoding,
    pub negotiate: bool,
    pub vitals: Vec<String>,
    pub mssp: BTreeMap<String, String>,
    pub origins: Vec<String>,
    pub proxies: Vec<IpAddr>,
    pub metrics_bind: IpAddr,
    pub tls: Option<Tls>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(not(feature = "tls"), expect(dead_code))]
pub struct Tls {
    pub certificate: PathBuf,
    pub key: PathBuf,
    pub port: Option<u16>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            max_connections: Limit(1000),
            connections_per_address: Limit(50),
            commands_per_second: Limit(20),
            max_line: MAX_LINE,
            max_subnegotiation: Limit(16 << 10),
            max_frame: 64 << 10,
            max_backlog: Limit(4 << 20),
            login_seconds: Limit(120),
            keepalive_seconds: Limit(60),
            grace_seconds: 60,
            wrong_passwords: Limit(10),
            accounts_per_hour: Limit(20),
            anonymous_spawns_per_hour: Limit(200),
            anonymous_bytes_per_hour: Limit(1 << 20),
            anonymous_entities: Limit(Allowance::default().entities.unwrap_or(0)),
            encoding: Encoding::Utf8,
            negotiate: true,
            vitals: ["hp", "mp", "mv", "xp"].map(String::from).into(),
            mssp: BTreeMap::new(),
            origins: Vec::new(),
            proxies: Vec::new(),
            metrics_bind: Ipv4Addr::LOCALHOST.into(),
            tls: None,
        }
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
}

/// Finds the mistakes under `[server]` in a world's `world.toml`.
pub fn check_settings(source: &Source) -> Result<(), Problems> {
    Settings::of(source).map(drop)
}

fn line_length<'de, D: Deserializer<'de>>(from: D) -> Result<usize, D::Error> {
    match usize::deserialize(from)? {
        length @ 1..=MAX_LINE => Ok(length),
        _ => Err(serde::de::Error::custom(format!("`max_line` must be from 1 to {MAX_LINE}"))),
    }
}
