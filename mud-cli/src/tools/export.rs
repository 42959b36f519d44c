//! `mud export`.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use mud_core::save::{SaveError, SaveFile, Trouble};
use mud_core::{Engine, building};
use mud_host::{Error, Host, WorldFiles};

use crate::GameOptions;
use crate::log::inform;
use crate::world::{PLAY, SERVE};

#[derive(clap::Args)]
pub struct Options {
    /// The world's folder
    #[arg(default_value = ".")]
    world: PathBuf,
    /// The save that was built in [default: the world's only one]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
}

pub fn export(Options { world, save }: &Options) -> Result<()> {
    let mut files = WorldFiles::read(world, SERVE)?;
    ensure!(
        world.is_dir(),
        "only a world that is a folder can take another file; move {} into one",
        world.display()
    );
    let usual = [PLAY, SERVE].map(|profile| Some(profile.save_of(world)).filter(|save| save.exists()));
    let save = match (save, &usual) {
        (Some(save), _) | (None, [Some(save), None] | [None, Some(save)]) => save,
        (None, [None, None]) => {
            bail!("the world has no save; build with `mud play --build`, or pass --save FILE")
        }
        (None, _) => bail!("the world has been both played and hosted; choose a save with --save FILE"),
    };
    let engine = Engine::restore(files.load()?, SaveFile::read(save)?.snapshot)?;
    let export = building::export(engine.world());
    export.left_out.iter().for_each(|what| inform(&format!("Left out: {what}.")));
    if export.toml.is_empty() {
        inform("Nothing has been built that the world's files do not have.");
        return Ok(());
    }
    // After the last one, since a later file overrides an earlier.
    let name_of = |number| format!("built-{number:03}.toml");
    let last = (1..1000).rfind(|&number| files.source.file(&name_of(number)).is_some()).unwrap_or(0);
    let name = name_of(last + 1);
    let text = format!("# Built in the game. Edit it, or move its parts to other files.\n\n{}", export.toml);
    files.source = files.source.with(&name, &text);
    files.load().inspect_err(|_| inform("Nothing was written, because the world would not load with it:"))?;
    let path = world.join(name);
    let written = File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes()));
    written.with_context(|| format!("cannot write {}", path.display()))?;
    inform(&format!("Wrote {}.", path.display()));
    // The save must meet the file as it was written, or it would take an edit of it for something else.
    let game = GameOptions { save: Some(save.clone()), ..GameOptions::default() };
    match Host::open(files, &game.for_host(SERVE)?, Arc::new(|_| ())) {
        Err(Error::Save(SaveError { trouble: Trouble::InUse, .. }, _)) => {
            inform("The game is running. Let it reload before you edit that file.")
        }
        opened => opened?.0.save_now()?,
    }
    Ok(())
}
