//! Which world the command runs, and what it adds to it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use mud_core::Problems;
use mud_host::{Profile, WorldFiles};
use mud_script::Source;

use crate::{GameOptions, log, play};

// Each knows every catalogue, so a world may reword any host's message, and a misspelt key is always an error.

/// With no host's commands, for transcripts.
pub const PLAIN: Profile = Profile {
    name: "plain",
    extend: |rules| {
        mud_server::add_words(rules);
        play::add_words(rules.deny_unknown_messages());
    },
};

pub const PLAY: Profile = Profile {
    name: "play",
    extend: |rules| {
        (PLAIN.extend)(rules);
        play::add_commands(rules);
    },
};

pub const SERVE: Profile = Profile {
    name: mud_server::PROFILE.name,
    extend: |rules| {
        (mud_server::PROFILE.extend)(rules);
        play::add_words(rules.deny_unknown_messages());
    },
};

/// The world that runs when none is named.
pub fn built_in_world() -> Source {
    macro_rules! with_files {
        ($($path:literal),+) => {
            Source::new("tarnwick")$(.with($path, include_str!(concat!("../world/", $path))))+
        };
    }
    with_files!(
        "world.toml",
        "rules.lua",
        "scenery.lua",
        "story.lua",
        "supplies.lua",
        "things.toml",
        "town/rooms.toml",
        "town/people.lua",
        "town/thaw.lua",
        "hills/rooms.toml",
        "hills/life.lua",
        "mine/rooms.toml",
        "mine/chimes.lua",
        "mine/foes.lua"
    )
}

/// Reads the world that is named, or else takes the built-in one.
pub fn read(world: Option<&Path>, profile: Profile) -> Result<WorldFiles, Problems> {
    world.map_or_else(
        || Ok(WorldFiles::new(built_in_world(), profile)),
        |path| WorldFiles::read(path, profile),
    )
}

/// That of the built-in world is among the user's data.
pub fn default_save(world: Option<&Path>, profile: Profile) -> Result<PathBuf> {
    if let Some(world) = world {
        return Ok(profile.save_of(world));
    }
    let advice = "there is no folder to save in; pass --save FILE or --no-save";
    let folder = dirs::data_local_dir().context(advice)?.join("mud");
    std::fs::create_dir_all(&folder).context(advice)?;
    Ok(folder.join(format!("tarnwick.{}.save", profile.name)))
}

impl GameOptions {
    pub(crate) fn for_host(&self, profile: Profile) -> Result<mud_host::Options> {
        let Self { world, save, no_save, start_over, backups, no_backups, seed, record } = self.clone();
        let save = match save {
            _ if no_save => None,
            Some(path) => Some(path),
            None => Some(default_save(world.as_deref(), profile)?),
        };
        let on_warning = Some(log::warn as _);
        Ok(mud_host::Options {
            save,
            start_over,
            backups,
            no_backups,
            seed,
            record,
            on_warning,
            keep_history: false,
        })
    }
}
