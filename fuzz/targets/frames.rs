//! Frames come out the same however they are split, and written again are the bytes that came.
#![no_main]

use mud_core::wire::{Frames, Oversized};

const LIMIT: usize = 100;

fn rewritten(bytes: &[u8], size: usize) -> (Vec<u8>, Option<Oversized>) {
    let (mut frames, mut out, mut refusal) = (Frames::new(LIMIT), Vec::new(), None);
    for read in bytes.chunks(size) {
        let result = frames.feed(read, |id, json| Frames::write(id, json, &mut out));
        assert!(refusal.is_none() || result.err() == refusal, "it has gone on after a refusal");
        refusal = result.err();
    }
    (out, refusal)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let whole = rewritten(bytes, usize::MAX);
    for size in [1, 2 + bytes.len() % 23] {
        assert_eq!(rewritten(bytes, size), whole);
    }
    let rest = bytes.strip_prefix(&whole.0[..]).unwrap();
    let claimed = rest.get(4..8).map(|length| u32::from_be_bytes(length.try_into().unwrap()) as usize);
    assert_eq!(whole.1.map(|refusal| refusal.length), claimed.filter(|&length| length > LIMIT));
    assert!(
        whole.1.is_some() || claimed.is_none_or(|length| rest.len() < 8 + length),
        "a frame was held back"
    );
});
