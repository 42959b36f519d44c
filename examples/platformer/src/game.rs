//! The engine and its files: starting, running, reloading and saving.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use mud_core::{Engine, Entity, FixedStep, Output, Snapshot, World, WorldEvent};
use mud_script::Source;
use serde::Deserialize;

use crate::Result;
use crate::step::{Hero, Keys, STEPS_PER_SECOND, call, host_rules};

const PLAYER: &str = "Fox";

/// Something for the player to hear or read.
#[derive(Debug, PartialEq)]
pub enum Cue {
    /// A sound to play.
    Sound(Tune),
    /// Who spoke, and their words.
    Speech(Entity, String),
    /// What a script printed, or how it failed.
    Notice(String),
}

/// A sound, as `sounds.lua` writes it.
#[derive(Debug, PartialEq, Deserialize)]
pub struct Tune {
    /// The seconds that each note lasts.
    pub beat: f32,
    /// MIDI notes.
    pub notes: Vec<f32>,
}

/// A game under way.
pub struct Game {
    /// It holds all the state.
    pub engine: Engine,
    /// The player.
    pub hero: Hero,
    clock: FixedStep,
    folder: PathBuf,
    /// The files as they were last read, whether or not they loaded.
    source: Source,
}

impl Game {
    /// Starts the world in this folder.
    pub fn new(folder: &Path) -> Result<Self> {
        let source = Source::read(folder)?;
        let mut engine = Engine::new(source.load_with(&mut host_rules())?, 0)?;
        engine.keep_events(true);
        let hero = Hero::new(engine.connect(PLAYER)?);
        Ok(Self {
            engine,
            hero,
            clock: FixedStep::per_second(STEPS_PER_SECOND),
            folder: folder.into(),
            source,
        })
    }

    /// The state, to draw.
    pub fn world(&self) -> &World {
        self.engine.world()
    }

    /// Plays the steps that fall in a frame of this length, asking for the keys before each.
    pub fn run(&mut self, frame: Duration, mut keys: impl FnMut() -> Keys) {
        self.clock.run(&mut self.engine, frame, |engine| self.hero.step(engine, keys()));
    }

    /// What there has been to hear or read since the last call.
    pub fn cues(&mut self) -> Vec<Cue> {
        let speech = self.engine.events().filter_map(|event| match event {
            WorldEvent::Spoke { speaker, text, .. } => Some(Cue::Speech(speaker, text)),
            _ => None,
        });
        let others = self.engine.output().filter_map(|output| match output {
            Output::Data { package: "sound", value, .. } => {
                Some(value.to_serde().map_or_else(|why| Cue::Notice(format!("Bad sound: {why}")), Cue::Sound))
            }
            Output::Log(line) => Some(Cue::Notice(line.into())),
            Output::Fault(fault) => Some(Cue::Notice(fault.to_string())),
            _ => None,
        });
        speech.chain(others).collect()
    }

    /// Takes up any edits of the world's files, and says whether there were some. A bad edit is an error once, and the
    /// game goes on under the rules that it had.
    pub fn reload(&mut self) -> Result<bool> {
        let source = Source::read(&self.folder)?;
        if source.fingerprint() == self.source.fingerprint() {
            return Ok(false);
        }
        self.source = source;
        self.engine.reload(self.source.load_with(&mut host_rules())?)?;
        Ok(true)
    }

    /// Writes a level's file, unless the world would not load with it, and starts the level again.
    pub(crate) fn replace_map(&mut self, file: &str, csv: &str) -> Result {
        Source::read(&self.folder)?.with(file, csv).load_with(&mut host_rules())?;
        write_whole(&self.folder.join(file), csv.as_bytes())?;
        self.reload()?;
        call(&mut self.engine, self.hero.entity, "retry", &[]);
        Ok(())
    }

    /// Writes the whole game to a file.
    pub fn save(&self, file: &Path) -> Result {
        write_whole(file, &self.engine.snapshot().to_bytes()?)
    }

    /// Goes on from a save. One that cannot be used changes nothing, and is renamed so that the next does not replace it.
    pub fn resume(&mut self, file: &Path) -> Result {
        let bytes = std::fs::read(file).map_err(|why| format!("cannot read {}: {why}", file.display()))?;
        self.restore(&bytes).or_else(|why| {
            let aside = file.with_added_extension("bad");
            std::fs::rename(file, &aside)?;
            Err(format!("{why}\nIt is kept as {}", aside.display()).into())
        })
    }

    fn restore(&mut self, bytes: &[u8]) -> Result {
        let mut engine = Engine::restore(self.world().rules().clone(), Snapshot::from_bytes(bytes)?)?;
        engine.keep_events(true);
        self.hero = Hero::new(engine.player_named(PLAYER).ok_or("the save has no hero")?);
        self.engine = engine;
        Ok(())
    }
}

/// A crash leaves the old file or the new one, never a part.
fn write_whole(path: &Path, bytes: &[u8]) -> Result {
    let write = || {
        let draft = path.with_added_extension("new");
        let mut file = std::fs::File::create(&draft)?;
        file.write_all(bytes)?;
        file.sync_all()?;
        std::fs::rename(draft, path)
    };
    write().map_err(|why| format!("cannot write {}: {why}", path.display()).into())
}
