//! Runs a world's transcripts.

use std::error::Error;
use std::path::{Path, PathBuf};

use mud_core::{Rules, transcript};
use walkdir::WalkDir;

use crate::{Loader, Source};

/// The `.txt` files under `tests`, which is in a world's folder or beside its one file.
pub fn transcripts(world: impl AsRef<Path>) -> Vec<PathBuf> {
    let world = world.as_ref();
    let folder = world.parent().filter(|_| world.is_file()).unwrap_or(world).join("tests");
    let files = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    let files = files.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let is_text =
        |file: &PathBuf| file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("txt"));
    files.map(walkdir::DirEntry::into_path).filter(is_text).collect()
}

/// Runs a world's transcripts, which are the `.txt` files in its `tests` folder, for a `#[test]` to unwrap.
///
/// It fails if there are none.
///
/// ```
/// mud_script::test("../examples/cloak")?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn test(world: impl AsRef<Path>) -> Result<(), Box<dyn Error>> {
    let (source, mut loader, files) = (Source::read(&world)?, Loader::default(), transcripts(&world));
    let first = std::sync::Arc::new(loader.load(&source, &mut Rules::builder())?);
    if files.is_empty() {
        return Err(format!("{} has no transcripts", world.as_ref().display()).into());
    }
    for file in files {
        let load = || loader.load(&source, &mut Rules::builder()).map_or_else(|_| first.clone(), Into::into);
        let checked = transcript::check(&std::fs::read_to_string(&file)?, load);
        checked.map_err(|mismatch| format!("{}, {mismatch}", file.display()))?;
    }
    Ok(())
}
