//! Where a world's files and its save are.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use mud_core::{Command, Problems, Rules};
use mud_script::{Loader, Source};
use serde::{Deserialize, Serialize};

/// Local play and hosting have different commands, and by default different saves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Purpose {
    Play,
    Serve,
}

/// The world that runs when none is named.
pub fn built_in_world() -> Source {
    Source::new("millbrook")
        .with("world.toml", include_str!("../../world/world.toml"))
        .with("mill.lua", include_str!("../../world/mill.lua"))
}

pub struct WorldFiles {
    /// `None` for the built-in world.
    pub path: Option<PathBuf>,
    /// What is running.
    pub source: Source,
    pub purpose: Purpose,
    loader: Loader,
}

impl WorldFiles {
    pub fn new(source: Source, purpose: Purpose) -> Self {
        Self { path: None, source, purpose, loader: Loader::default() }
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
        load(&mut self.loader, source, self.purpose)
    }
}

fn load(loader: &mut Loader, source: &Source, purpose: Purpose) -> Result<Rules, Problems> {
    let mut rules = Rules::builder();
    for name in ["undo", "save", "restore"].into_iter().filter(|_| purpose == Purpose::Play) {
        rules.command(Command::new(name).standard().hooks(false).perform(|act| act.request()));
    }
    if purpose == Purpose::Serve {
        crate::serve::add_commands(&mut rules);
    }
    loader.load(source, &mut rules)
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
            Ok(folder.join(format!("millbrook.{name}")))
        }
    }
}
