//! Any steps replay or are refused. They follow a true start, unless they begin with one of their own.
#![no_main]

use std::sync::LazyLock;

use mud_cli::ReplayOptions;
use mud_core::Snapshot;
use mud_script::Source;

const WORLD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/world");

static START: LazyLock<String> = LazyLock::new(|| {
    let source = Source::read(WORLD).unwrap();
    let snapshot = serde_json::to_string(&Snapshot::blank(&source.load().unwrap(), 0)).unwrap();
    let source = serde_json::to_string(&source).unwrap();
    format!(r#"{{"mud_recording":1,"purpose":"serve","source":{source},"snapshot":{snapshot}}}"#) + "\n"
});

libfuzzer_sys::fuzz_target!(|steps: &[u8]| {
    let start = if steps.starts_with(b"{\"mud") { "" } else { &START };
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, [start.as_bytes(), steps].concat()).unwrap();
    // As edited, it goes on past a step whose digest is wrong.
    let options = ReplayOptions {
        world: Some(WORLD.into()),
        file: file.path().into(),
        as_edited: true,
        ..ReplayOptions::default()
    };
    let result = mud_cli::replay(&options);
    assert!(result.is_ok() || !steps.is_empty(), "{result:?}");
});

mud_fuzz::mutate_by_words!();
