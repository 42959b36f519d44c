//! `mud export`.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use mud_core::save::{SaveError, SaveFile, Trouble};
use mud_core::{Engine, building};

use crate::GameOptions;
use crate::host::{Host, Purpose, WorldFiles, default_save, note};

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
    let mut files = WorldFiles::read(Some(world), Purpose::Serve)?;
    ensure!(
        world.is_dir(),
        "only a world that is a folder can take another file; move {} into one",
        world.display()
    );
    let usual = [Purpose::Play, Purpose::Serve]
        .map(|purpose| default_save(Some(world), purpose).ok().filter(|save| save.exists()));
    let save = match (save, &usual) {
        (Some(save), _) | (None, [Some(save), None] | [None, Some(save)]) => save,
        (None, [None, None]) => {
            bail!("the world has no save; build with `mud play --build`, or pass --save FILE")
        }
        (None, _) => bail!("the world has been both played and hosted; choose a save with --save FILE"),
    };
    let engine = Engine::restore(files.load()?, SaveFile::read(save)?.snapshot)?;
    let export = building::export(engine.world());
    export.left_out.iter().for_each(|what| note(&format!("Left out: {what}.")));
    if export.toml.is_empty() {
        note("Nothing has been built that the world's files do not have.");
        return Ok(());
    }
    // After the last one, since a later file overrides an earlier.
    let name_of = |number| format!("built-{number:03}.toml");
    let last = (1..1000).rfind(|&number| files.source.file(&name_of(number)).is_some()).unwrap_or(0);
    let (name, text) = (
        name_of(last + 1),
        format!("# Built in the game. Edit it, or move its parts to other files.\n\n{}", export.toml),
    );
    files.source = files.source.with(&name, &text);
    files.load().inspect_err(|_| note("Nothing was written, because the world would not load with it:"))?;
    let path = world.join(name);
    let written = File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes()));
    written.with_context(|| format!("cannot write {}", path.display()))?;
    note(&format!("Wrote {}.", path.display()));
    // The save must meet the file as it was written, or it would take an edit of it for something else.
    let game = GameOptions { save: Some(save.clone()), ..GameOptions::default() };
    match Host::with_files(files, &game, Arc::new(|_| ())) {
        Ok((mut host, _)) => host.save_now(),
        Err(error)
            if error
                .downcast_ref()
                .is_some_and(|SaveError { trouble, .. }| matches!(trouble, Trouble::InUse)) =>
        {
            note("The game is running. Let it reload before you edit that file.");
            Ok(())
        }
        Err(error) => Err(error),
    }
}
