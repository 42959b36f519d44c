//! What is read from a client's MSDP reads the same again after we have written it.
#![no_main]

use mud_core::wire::{Msdp, Telnet};
use mud_fuzz::telnet::{DO, IAC, SB, SE, converse};

const MSDP: u8 = 69;
const AGREE: [u8; 3] = [IAC, DO, MSDP];

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    let talk = converse(&[&AGREE, &[IAC, SB, MSDP], body, &[IAC, SE]].concat());
    for command in talk.msdp.iter().filter(|command| command.concat().len() + command.len() < 60) {
        let (mut telnet, mut written) = (Telnet::default(), Vec::from(AGREE));
        telnet.receive(&AGREE, &mut Vec::new(), |_| {});
        let arguments = command[1..].iter().cloned().map(Msdp::Text).collect();
        telnet.send_msdp(&command[0], &Msdp::Array(arguments), &mut written);
        assert_eq!(converse(&written).msdp, std::slice::from_ref(command));
    }
});
