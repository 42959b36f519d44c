//! Where a world's files and its save are.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};

use anyhow::{Context, Result};
use mud_core::save::Impact;
use mud_core::{Act, Command, Engine, Flag, Message, Outcome, Problems, Rules, RulesBuilder};
use mud_script::{Loader, Source};
use serde::{Deserialize, Serialize};

use super::{Notice, Notify};

/// As much as the main thread has, so that what loads at start-up also reloads.
const LOAD_STACK: usize = 8 << 20;

/// Local play and hosting have different commands, and by default different saves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Purpose {
    Play,
    Serve,
}

/// The world that runs when none is named.
pub fn built_in_world() -> Source {
    macro_rules! with_files {
        ($($path:literal),+) => {
            Source::new("tarnwick")$(.with($path, include_str!(concat!("../../world/", $path))))+
        };
    }
    with_files!(
        "world.toml",
        "rules.lua",
        "story.lua",
        "supplies.lua",
        "things.toml",
        "town/rooms.toml",
        "town/people.lua",
        "hills/rooms.toml",
        "hills/life.lua",
        "mine/rooms.toml",
        "mine/chimes.lua",
        "mine/foes.lua"
    )
}

pub struct WorldFiles {
    /// Absolute, since the working folder may be swapped too. `None` for the built-in world.
    pub path: Option<PathBuf>,
    /// What is running.
    pub source: Source,
    pub purpose: Purpose,
    loader: Loader,
    /// An edit that another thread is loading, so that a slow one does not hold up the game.
    loading: Option<Loading>,
    /// What that thread made of the source that [`Self::finish_loading`] last returned.
    loaded: Option<Rules>,
}

struct Loading {
    fingerprint: u64,
    hold: Hold,
    done: Receiver<(Loader, Source, Result<Rules, Problems>)>,
}

/// Which edits wait until someone asks for them, from fewest to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hold {
    Nothing,
    /// These cannot be undone by putting the files back.
    Migrations,
    /// Also those that take away places that players are in, or things that they carry.
    Harm,
}

/// An edit that loads, and was not taken because of what it would do.
#[derive(Debug)]
pub struct HeldBack(pub Impact);

impl std::fmt::Display for HeldBack {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for HeldBack {}

impl WorldFiles {
    pub fn new(source: Source, purpose: Purpose) -> Self {
        Self { path: None, source, purpose, loader: Loader::default(), loading: None, loaded: None }
    }

    pub fn read(path: Option<&Path>, purpose: Purpose) -> Result<Self, Problems> {
        let source = path.map_or_else(|| Ok(built_in_world()), Source::read)?;
        let path = path.map(|path| std::path::absolute(path).unwrap_or_else(|_| path.into()));
        Ok(Self { path, ..Self::new(source, purpose) })
    }

    pub fn read_again(&self) -> Result<Source, Problems> {
        self.path.as_ref().map_or_else(|| Ok(self.source.clone()), Source::read)
    }

    pub fn load(&mut self) -> Result<Rules, Problems> {
        load(&mut self.loader, &self.source, self.purpose)
    }

    pub fn load_edit(&mut self, source: &Source) -> Result<Rules, Problems> {
        self.loaded.take().map_or_else(|| load(&mut self.loader, source, self.purpose), Ok)
    }

    /// Starts to load an edit, in place of any that is under way, and says whether it differs from what is running.
    /// If it does, [`Notice::Loaded`] follows.
    pub fn start_loading(&mut self, source: Source, hold: Hold, notify: Notify) -> Result<bool> {
        let fingerprint = source.fingerprint();
        // The watcher also hears of an edit that has just been asked for, and must not get it held back.
        if let Some(same) = self.loading.as_mut().filter(|loading| loading.fingerprint == fingerprint) {
            same.hold = same.hold.min(hold);
            return Ok(true);
        }
        self.loading = None;
        if source == self.source {
            return Ok(false);
        }
        let ((done, loading), purpose, mut loader) =
            (channel(), self.purpose, std::mem::take(&mut self.loader));
        std::thread::Builder::new().name("load".into()).stack_size(LOAD_STACK).spawn(move || {
            let rules = load(&mut loader, &source, purpose);
            if done.send((loader, source, rules)).is_ok() {
                notify(Notice::Loaded);
            }
        })?;
        self.loading = Some(Loading { fingerprint, hold, done: loading });
        Ok(true)
    }

    /// The edit that has been loading, if it is ready, and what it will do to the game. The error may be [`HeldBack`].
    pub fn finish_loading(&mut self, engine: &Engine) -> Option<Result<(Source, Impact)>> {
        let (loader, source, rules) = self.loading.as_ref()?.done.try_recv().ok()?;
        let hold = self.loading.take()?.hold;
        self.loader = loader;
        Some(rules.map_err(Into::into).and_then(|rules| {
            let impact = engine.impact(&rules);
            let is_held = match hold {
                Hold::Nothing => false,
                Hold::Migrations => !impact.migrations.is_empty(),
                Hold::Harm => !impact.is_harmless(),
            };
            if is_held {
                return Err(HeldBack(impact).into());
            }
            self.loaded = Some(rules);
            Ok((source, impact))
        }))
    }
}

fn load(loader: &mut Loader, source: &Source, purpose: Purpose) -> Result<Rules, Problems> {
    loader.load(source, &mut purpose.rules())
}

impl Purpose {
    /// What the host adds to any world.
    pub fn rules(self) -> RulesBuilder {
        let mut rules = Rules::builder();
        if self == Self::Play {
            for name in ["undo", "save", "restore"] {
                rules.command(Command::new(name).standard().hooks(false).perform(|act| act.request()));
            }
            rules.command(Command::new("restart").standard().hooks(false).perform(restart));
        } else {
            crate::serve::add_commands(&mut rules);
        }
        rules
    }
}

/// With one player, the whole world starts again, unless that would lose what they have built.
fn restart(act: &mut Act<'_>) -> Outcome {
    let actor = act.actor();
    match () {
        () if !act.has(actor, Flag::Ended) => act.refuse(Message::key("restart.not_over")),
        () if mud_core::building::export(act).toml.is_empty() => act.request(),
        () => act.restart(actor),
    }
}

/// In a world's folder, beside a world's file, or for the built-in world among the user's data.
pub fn default_save(world: Option<&Path>, purpose: Purpose) -> Result<PathBuf> {
    let name = if purpose == Purpose::Play { "play.save" } else { "serve.save" };
    match world {
        Some(folder) if folder.is_dir() => Ok(folder.join(name)),
        Some(file) => Ok(file.with_extension(name)),
        None => {
            let advice = "there is no folder to save in; pass --save FILE or --no-save";
            let folder = dirs::data_local_dir().context(advice)?.join("mud");
            std::fs::create_dir_all(&folder).context(advice)?;
            Ok(folder.join(format!("tarnwick.{name}")))
        }
    }
}
