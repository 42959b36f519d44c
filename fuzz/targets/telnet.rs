//! Negotiation, subnegotiation, encodings and lines. The checks are in `converse`.
#![no_main]

libfuzzer_sys::fuzz_target!(|script: &[u8]| {
    mud_fuzz::telnet::converse(script);
});
