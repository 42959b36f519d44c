//! A transcript that has been brought up to date passes all three ways, unless a step is wrongly written.
#![no_main]

use mud_core::transcript::{check, update};
use mud_fuzz::game::HOUSE;

libfuzzer_sys::fuzz_target!(|transcript: &str| {
    let updated = update(transcript, || HOUSE.clone());
    if let Err(mismatch) = check(&updated, || HOUSE.clone()) {
        assert!(mismatch.got.contains("[error] in the transcript:"), "{mismatch}");
    }
});
