//! The cases in the `features` folder: worlds, and what a player types in them.

use std::collections::BTreeMap;
use std::fs;

use clap::ValueEnum;
use serde::Deserialize;

use crate::table::Scale;
use mud_benches::server::{Result, here};

/// Who types the lines.
pub const PLAYER: &str = "Tess";

#[derive(Clone, Copy, PartialEq, ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Interface {
    /// `Engine::input`, not saving. The rest save
    Rust,
    /// `mud play`
    Pipe,
    /// A client that negotiates nothing
    Telnet,
    /// Telnet with colour, wrapping, GMCP and MSDP
    Gmcp,
    /// Telnet with compression
    Mccp,
    /// The web client's WebSocket
    Web,
    Frames,
    /// Telnet over TLS
    Tls,
}

impl Interface {
    pub fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().into()).unwrap_or_default()
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Case {
    /// Without `of`, what grows is the backdrop in `stage.lua`.
    #[serde(flatten)]
    pub scale: Scale,
    /// Takes the place of the last line of `stage.lua`, and can use what that names.
    lua: String,
    /// Typed once. A line with `{i}` is typed for each number up to the size.
    setup: String,
    /// What is timed: lines of `typed => a part of the reply`, with the size as `{N}`.
    cycle: Option<String>,
    /// As many other players as the size.
    pub crowd: bool,
    /// It needs a server's commands, or other players.
    hosted: bool,
    /// The player has an account, and is an administrator.
    pub admin: bool,
    /// What is timed is a guest who connects, types the cycle and leaves.
    pub visit: bool,
    only: Vec<Interface>,
}

impl Case {
    pub fn interfaces(&self) -> Vec<Interface> {
        let reaches = |interface: &Interface| match &self.only[..] {
            [] => *interface != Interface::Pipe || !(self.hosted || self.crowd),
            only => only.contains(interface),
        };
        Interface::value_variants().iter().copied().filter(reaches).collect()
    }

    pub fn world(&self, size: usize) -> Result<String> {
        let stage = fs::read_to_string(here("features/stage.lua"))?;
        let sizes = format!("N, BACKDROP = {size}, {}", self.backdrop(size));
        Ok(stage.replace("N, BACKDROP = 1, 0", &sizes).replace("return N, run, fill, gather", &self.lua))
    }

    /// The names of the other players.
    pub fn others(&self, size: usize) -> impl Iterator<Item = String> {
        (1..=if self.crowd { size } else { self.backdrop(size) / 10 }).map(|index| format!("Other{index}"))
    }

    pub fn setup(&self, size: usize) -> Vec<String> {
        let repeated = |line| (1..=size).map(move |index| str::replace(line, "{i}", &index.to_string()));
        let count = |line: &str| if line.contains("{i}") { size } else { 1 };
        self.setup.lines().flat_map(|line| repeated(line).take(count(line))).collect()
    }

    /// The lines, and what the reply to each must hold.
    pub fn cycle(&self, size: usize) -> (Vec<String>, Vec<String>) {
        let cycle = self.cycle.as_deref().unwrap_or("run => ran").replace("{N}", &size.to_string());
        let pairs = cycle.lines().map(|line| line.split_once(" => ").unwrap_or((line, "")));
        pairs.map(|(typed, reply)| (typed.into(), reply.into())).unzip()
    }

    fn backdrop(&self, size: usize) -> usize {
        if self.scale.of == Scale::default().of { size } else { 0 }
    }
}

/// Each is named after its file and its table.
pub fn read() -> Result<BTreeMap<String, Case>> {
    let mut all = BTreeMap::new();
    for file in fs::read_dir(here("features"))? {
        let file = file?;
        if let Some(group) = file.file_name().to_string_lossy().strip_suffix(".toml") {
            let cases: BTreeMap<String, Case> = toml::from_str(&fs::read_to_string(file.path())?)?;
            all.extend(cases.into_iter().map(|(name, case)| (format!("{group}/{name}"), case)));
        }
    }
    Ok(all)
}

/// Fails unless the reply has these parts in this order.
pub fn expect<'a>(reply: &str, parts: impl IntoIterator<Item = &'a String>) -> Result<()> {
    let mut rest = reply;
    for part in parts {
        rest = rest.split_once(part).ok_or_else(|| format!("no {part:?} in {rest:.600?}"))?.1;
    }
    Ok(())
}
