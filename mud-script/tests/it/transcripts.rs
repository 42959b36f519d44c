//! Every transcript in the repository, three ways. With UPDATE_TRANSCRIPTS=1, rewrites those that differ.

use std::fs;
use std::path::Path;

use mud_core::transcript;
use mud_script::{Loader, Source};
use walkdir::WalkDir;

fn check_all(folder: &str) {
    let files = WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).sort_by_file_name();
    let files = files.into_iter().map(|entry| entry.unwrap().into_path());
    let files: Vec<_> =
        files.filter(|file| file.extension().is_some_and(|extension| extension == "txt")).collect();
    assert!(!files.is_empty());
    for file in files {
        let (source, mut loader) =
            (Source::read(file.ancestors().nth(2).unwrap()).unwrap(), Loader::default());
        if !cfg!(feature = "bots") && source.load().is_err_and(|problems| crate::needs_bots(&problems)) {
            continue;
        }
        let mut load = || loader.load(&source, &mut mud_core::Rules::builder()).unwrap();
        if std::env::var_os("UPDATE_TRANSCRIPTS").is_some() {
            fs::write(&file, transcript::update(&fs::read_to_string(&file).unwrap(), &mut load)).unwrap();
        }
        if let Err(mismatch) = transcript::check(&fs::read_to_string(&file).unwrap(), load)
            && !crate::needs_bots(&mismatch.got)
        {
            panic!("{}, {mismatch}", file.display());
        }
    }
}

#[test]
fn test_worlds() {
    check_all("tests/worlds");
}

#[test]
fn example_worlds() {
    check_all("../examples");
}

#[test]
fn built_in_world() {
    check_all("../mud-cli/world");
}
