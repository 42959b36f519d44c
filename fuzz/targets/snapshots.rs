//! An edited snapshot is refused. With its checksum mended too, it is refused or is a game that plays and saves.
#![no_main]

use std::sync::LazyLock;

use mud_core::{Engine, Snapshot};
use mud_fuzz::game::{HOUSE, assert_same, played, wander};

static WHOLE: LazyLock<Vec<u8>> = LazyLock::new(|| played().save().to_bytes().unwrap());

// Each edit is where, how many bytes go, and what comes in their place.
libfuzzer_sys::fuzz_target!(|edits: Vec<(u16, u8, &[u8])>| {
    let mut bytes = WHOLE.clone();
    for (at, gone, new) in edits {
        let at = usize::from(at) % (bytes.len() + 1);
        bytes.splice(at..bytes.len().min(at + usize::from(gone % 16)), new.iter().copied());
    }
    assert_eq!(Snapshot::from_bytes(&bytes).is_ok(), bytes == *WHOLE);

    let Some((body, sum)) = bytes.split_last_chunk_mut() else { return };
    *sum = crc32fast::hash(body).to_le_bytes();
    let Ok(snapshot) = Snapshot::from_bytes(&bytes) else { return };
    let Ok(mut engine) = Engine::restore(HOUSE.clone(), snapshot) else { return };
    wander(&mut engine);
    let saved = engine.snapshot();
    assert_same(&Snapshot::from_bytes(&saved.to_bytes().unwrap()).unwrap(), &saved);
    Engine::restore(HOUSE.clone(), saved).unwrap();
});
