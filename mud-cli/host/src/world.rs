//! Where a world's files and its save are.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};

use anyhow::Context;
use mud_core::save::Impact;
use mud_core::{Engine, Problems, Rules, RulesBuilder};
use mud_script::{Loader, Source};

use crate::{Error, Notice, Notify, Result};

/// As much as the main thread has, so that what loads at start-up also reloads.
const LOAD_STACK: usize = 8 << 20;

/// What one kind of host, such as a server, adds to every world.
#[derive(Debug, Clone, Copy)]
pub struct Profile {
    /// It names the usual save, and is written in recordings.
    pub name: &'static str,
    /// Adds the host's commands and catalogues.
    pub extend: fn(&mut RulesBuilder),
}

impl Profile {
    /// The rules that a world is loaded on top of.
    pub fn rules(self) -> RulesBuilder {
        let mut rules = Rules::builder();
        rules.catalogue("en", include_str!("catalogue/en.toml"));
        rules.catalogue("zh", include_str!("catalogue/zh.toml"));
        (self.extend)(&mut rules);
        rules
    }

    /// The usual save, in a world's folder or beside its file.
    pub fn save_of(self, world: &Path) -> PathBuf {
        let name = format!("{}.save", self.name);
        if world.is_dir() { world.join(name) } else { world.with_extension(name) }
    }
}

/// A world's files, and how to load them.
#[derive(derive_more::Debug)]
#[debug("WorldFiles")]
pub struct WorldFiles {
    /// Where they were read from, if they were. It is absolute, since the working folder may be swapped too.
    pub path: Option<PathBuf>,
    /// What is running.
    pub source: Source,
    pub(crate) profile: Profile,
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
    /// Every edit is taken.
    Nothing,
    /// Those that migrate, which cannot be undone by putting the files back.
    Migrations,
    /// Also those that take away places that players are in, or things that they carry.
    Harm,
}

impl WorldFiles {
    /// A world that is not on the disk.
    pub fn new(source: Source, profile: Profile) -> Self {
        Self { path: None, source, profile, loader: Loader::default(), loading: None, loaded: None }
    }

    /// Reads a `.lua` file or a folder.
    pub fn read(path: &Path, profile: Profile) -> Result<Self, Problems> {
        let absolute = std::path::absolute(path).unwrap_or_else(|_| path.into());
        Ok(Self { path: Some(absolute), ..Self::new(Source::read(path)?, profile) })
    }

    /// The files as they are now.
    pub fn read_again(&self) -> Result<Source, Problems> {
        self.path.as_ref().map_or_else(|| Ok(self.source.clone()), Source::read)
    }

    /// Makes the rules.
    pub fn load(&mut self) -> Result<Rules, Problems> {
        self.loader.load(&self.source, &mut self.profile.rules())
    }

    pub(crate) fn load_edit(&mut self, source: &Source) -> Result<Rules, Problems> {
        self.loaded.take().map_or_else(|| self.loader.load(source, &mut self.profile.rules()), Ok)
    }

    pub(crate) fn start_loading(&mut self, source: Source, hold: Hold, notify: Notify) -> Result<bool> {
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
        let ((done, loading), profile, mut loader) =
            (channel(), self.profile, std::mem::take(&mut self.loader));
        std::thread::Builder::new()
            .name("load".into())
            .stack_size(LOAD_STACK)
            .spawn(move || {
                let rules = loader.load(&source, &mut profile.rules());
                if done.send((loader, source, rules)).is_ok() {
                    notify(Notice::Loaded);
                }
            })
            .context("cannot start a thread")?;
        self.loading = Some(Loading { fingerprint, hold, done: loading });
        Ok(true)
    }

    /// The edit that has been loading, if it is ready, and what it will do to the game.
    pub(crate) fn finish_loading(&mut self, engine: &Engine) -> Option<Result<(Source, Impact)>> {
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
                return Err(Error::HeldBack(impact));
            }
            self.loaded = Some(rules);
            Ok((source, impact))
        }))
    }
}
