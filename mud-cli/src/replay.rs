//! `mud replay`.

use std::io::{BufWriter, Write};

use anyhow::{Context, Result, bail, ensure};
use foldhash::HashMap;
use mud_core::requests::Recipient;
use mud_core::text::{fold, printable};
use mud_core::{Entity, Output};
use mud_host::{Recording, Replay, Sink, Step, WorldFiles};

use crate::ReplayOptions;
use crate::log::inform;
use crate::world::{self, PLAY, SERVE};

/// Prints a recorded game again, and checks each step against the digest of what was first shown.
pub fn replay(options: &ReplayOptions) -> Result<()> {
    let recording = Recording::open(&options.file)?;
    let profile = [PLAY, SERVE].into_iter().find(|profile| profile.name == recording.profile);
    let profile =
        profile.with_context(|| format!("{} was recorded by another program", options.file.display()))?;
    let mut files = WorldFiles::new(recording.source.clone(), profile);
    if !options.as_recorded {
        let present = world::read(options.world.as_deref(), profile)?;
        if options.as_edited {
            files = present;
        } else if !recording.has_source(&present.source)? {
            let changed = mud_script::internal::differences(&present.source, &files.source);
            bail!(
                "the world has changed since this was recorded ({}); pass --as-recorded to use the recording's copy of \
                 it, or --as-edited to see what happens now",
                Vec::from_iter(changed.take(5)).join(", ")
            );
        }
    }
    let mut replay = Replay::new(recording, files, options.as_edited)?;
    let mut printer =
        Printer { only: options.player.as_deref().map(|name| fold(name).into_owned()), ..Printer::default() };
    let (mut out, mut last, mut differs) = (BufWriter::new(std::io::stdout().lock()), None, false);
    for number in 1..=options.until.unwrap_or(usize::MAX) {
        let applied = |printer: &mut Printer, step: &Step<'_>, joined| {
            last = printer.step(number, step, joined).or(last.take());
        };
        let Some(is_same) = replay.step(&mut printer, applied)? else { break };
        if !is_same && !std::mem::replace(&mut differs, true) {
            out.flush()?;
            ensure!(
                options.as_edited,
                "step {number} did not go as it was recorded; was that by another version of mud?"
            );
            inform(&format!("From step {number}, the game may differ from the recording."));
        }
        out.write_all(std::mem::take(&mut printer.text).as_bytes())?;
    }
    out.flush()?;
    drop(out);
    if let Some(name) = &options.player {
        ensure!(
            printer.names.values().any(|known| fold(known) == fold(name)) || options.until.is_some(),
            "nobody called {name} plays in this recording"
        );
    }
    if options.until.is_none() {
        return Ok(());
    }
    crate::play::take_over(replay, options.player.clone().or(last))
}

#[derive(Default)]
struct Printer {
    only: Option<String>,
    names: HashMap<Entity, String>,
    text: String,
}

impl Printer {
    /// Shows a step, and returns the name of the player who took it.
    fn step(&mut self, number: usize, step: &Step<'_>, joined: Option<Entity>) -> Option<String> {
        let (name, what) = match step {
            Step::Connect(name) | Step::Guest(name) => {
                self.names.extend(joined.map(|player| (player, name.to_string())));
                (name.to_string(), " connects".into())
            }
            Step::Input(player, line) | Step::Begin(player, line) => {
                (self.names.get(player)?.clone(), format!("> {line}"))
            }
            Step::Request(client, _, id, json, _) if self.only.is_none() => {
                self.text += &printable(&format!("{number}: client {}> {id} {json}\n", client.0));
                return None;
            }
            _ => return None,
        };
        if self.only.is_none() {
            self.text += &printable(&format!("{number}: {name}{what}\n"));
        }
        Some(name)
    }
}

impl Sink for Printer {
    fn send(&mut self, output: Output<'_>) {
        let (name, text) = match output {
            Output::Text { to, text } => (self.names.get(&to).map_or("?", String::as_str), text.to_string()),
            Output::Frame { to, id, json } if self.only.is_none() => {
                let name = match to {
                    Recipient::Client(client) => format!("client {}", client.0),
                    Recipient::Player(player) => self.names.get(&player).cloned().unwrap_or_default(),
                };
                return self.text.push_str(&format!("[{name}] {id} {json}\n"));
            }
            Output::Log(line) if self.only.is_none() => ("log", line.into()),
            Output::Fault(fault) if self.only.is_none() => ("log", format!("{fault:#}")),
            _ => return,
        };
        match &self.only {
            None => self.text.extend(text.lines().map(|line| format!("[{name}] {line}\n"))),
            Some(only) if *only == fold(name) => self.text.extend([&text, "\n"]),
            Some(_) => {}
        }
    }
}
