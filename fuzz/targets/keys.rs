//! In character mode, all that is heard is keys that a world can bind, until Enter.
#![no_main]

use mud_fuzz::telnet::{DO, IAC, converse};

/// The server wants keys, and the client agrees to SUPPRESS-GO-AHEAD and ECHO.
const OPENING: [u8; 11] = [0xF5, 2, IAC, DO, 99, IAC, DO, 3, IAC, DO, 1];
const NAMED: [&str; 6] = ["up", "down", "left", "right", "space", "tab"];

libfuzzer_sys::fuzz_target!(|script: &[u8]| {
    let talk = converse(&[&OPENING, script].concat());
    assert!(talk.keys.iter().all(|key| NAMED.contains(&&**key) || matches!(key.as_bytes(), [b'!'..=b'~'])));
    if script.iter().all(u8::is_ascii_graphic) {
        assert_eq!((talk.keys.concat().as_bytes(), talk.lines.len()), (script, 0));
    }
});
