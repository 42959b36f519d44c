//! `mud replay`.

use std::io::{BufWriter, Write};

use anyhow::{Context, Result, bail, ensure};
use foldhash::HashMap;
use mud_core::requests::Recipient;
use mud_core::text::{fold, printable};
use mud_core::{Engine, Entity, Output};

use crate::ReplayOptions;
use crate::host::{Entry, Reader, Referee, Sink, Step, WorldFiles, note};

/// Prints a recorded game again, and checks each step against the digest of what was first shown.
pub fn replay(options: &ReplayOptions) -> Result<()> {
    let (start, steps) = Reader::open(&options.file)?;
    let mut files = WorldFiles::new(start.source.into_owned(), start.purpose);
    if !options.as_recorded {
        let present = WorldFiles::read(options.world.as_deref(), start.purpose)?;
        let fingerprint = present.source.fingerprint();
        // The world may have been edited while it was recorded.
        let is_present = |(_, entry): (_, Entry<'_>)| matches!(entry.step, Step::Reload(source) if source.fingerprint() == fingerprint);
        if options.as_edited {
            files = present;
        } else if files.source.fingerprint() != fingerprint
            && !Reader::open(&options.file)?.1.map_while(Result::ok).any(is_present)
        {
            bail!(
                "the world has changed since this was recorded ({}); pass --as-recorded to use the recording's copy of \
                 it, or --as-edited to see what happens now",
                mud_script::internal::differences(&present.source, &files.source)
                    .take(5)
                    .collect::<Vec<_>>()
                    .join(", ")
            );
        }
    }
    let mut engine = Engine::restore_saving(files.load()?, start.snapshot.into_owned())?;
    let watchdog = engine.world().rules().watchdog().filter(|_| options.as_edited);
    let swap_notes = Referee::install(&mut engine, watchdog);
    let mut printer =
        Printer { only: options.player.as_deref().map(|name| fold(name).into_owned()), ..Printer::default() };
    let (mut out, mut last, mut differs) = (BufWriter::new(std::io::stdout().lock()), None, false);
    // An edited world may make more or fewer things, and so give its players other ids.
    let mut ids = HashMap::default();
    for step in steps.take(options.until.unwrap_or(usize::MAX)) {
        let (number, Entry { mut step, player, digest, stopped }) = step?;
        if options.as_edited && matches!(step, Step::Reload(_)) {
            continue;
        }
        swap_notes(if options.as_edited { Vec::new() } else { stopped });
        if let Some(player) = step.player_mut() {
            *player = ids.get(player).copied().unwrap_or(*player);
        }
        let joined = step
            .apply(&mut engine, &mut files)
            .with_context(|| format!("step {number} cannot be replayed"))?;
        ids.extend(player.zip(joined));
        last = printer.step(number, &step, joined).or(last);
        if Entry::drain(&mut engine, &mut printer) != digest && !std::mem::replace(&mut differs, true) {
            out.flush()?;
            ensure!(
                options.as_edited,
                "step {number} did not go as it was recorded; was that by another version of mud?"
            );
            note(&format!("From step {number}, the game may differ from the recording."));
        }
        out.write_all(std::mem::take(&mut printer.text).as_bytes())?;
        engine.take_changes();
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
    engine.set_watchdog(engine.world().rules().watchdog());
    engine.interrupt_jobs();
    crate::play::take_over(engine, files, options.player.clone().or(last))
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
    fn take(&mut self, output: Output<'_>) {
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
