//! Where a world's files and its save are.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};

use anyhow::{Context, Result};
use mud_core::{Act, Command, Flag, Message, Outcome, Problems, Rules, RulesBuilder};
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
    /// `None` for the built-in world.
    pub path: Option<PathBuf>,
    /// What is running.
    pub source: Source,
    pub purpose: Purpose,
    loader: Loader,
    /// An edit that another thread is loading, so that a slow one does not hold up the game.
    loading: Option<Receiver<Loaded>>,
    /// What that thread made of the source that [`Self::finish_loading`] last returned.
    loaded: Option<Rules>,
}

type Loaded = (Loader, Source, Result<Rules, Problems>);

impl WorldFiles {
    pub fn new(source: Source, purpose: Purpose) -> Self {
        Self { path: None, source, purpose, loader: Loader::default(), loading: None, loaded: None }
    }

    pub fn read(path: Option<&Path>, purpose: Purpose) -> Result<Self, Problems> {
        let source = path.map_or_else(|| Ok(built_in_world()), Source::read)?;
        Ok(Self { path: path.map(Path::to_owned), ..Self::new(source, purpose) })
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
    pub fn start_loading(&mut self, source: Source, notify: Notify) -> Result<bool> {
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
        self.loading = Some(loading);
        Ok(true)
    }

    pub fn finish_loading(&mut self) -> Option<Result<Source, Problems>> {
        let (loader, source, rules) = self.loading.as_ref()?.try_recv().ok()?;
        self.loader = loader;
        Some(rules.map(|rules| self.loaded = Some(rules)).map(|()| source))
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
