//! Finds what is expected in what a server sends.

/// Bytes of unmatched text kept for error messages.
const TAIL: usize = 200;

/// Removes telnet commands from a byte stream. Negotiations are never answered.
#[derive(Clone, Copy)]
pub enum Telnet {
    Text,
    Command,
    Option,
    Sub,
    SubCommand,
}

impl Telnet {
    const IAC: u8 = 255;
    const DONT: u8 = 254;
    const WILL: u8 = 251;
    const SB: u8 = 250;
    const SE: u8 = 240;

    pub fn strip(&mut self, input: &[u8], text: &mut Vec<u8>) {
        if matches!(self, Self::Text) && !input.contains(&Self::IAC) {
            return text.extend_from_slice(input);
        }
        for &byte in input {
            *self = match (*self, byte) {
                (Self::Text, Self::IAC) => Self::Command,
                (Self::Text, _) | (Self::Command, Self::IAC) => {
                    text.push(byte);
                    Self::Text
                }
                (Self::Command, Self::WILL..=Self::DONT) => Self::Option,
                (Self::Command, Self::SB) => Self::Sub,
                (Self::Command | Self::Option, _) | (Self::SubCommand, Self::SE) => Self::Text,
                (Self::Sub, Self::IAC) => Self::SubCommand,
                (Self::Sub | Self::SubCommand, _) => Self::Sub,
            };
        }
    }
}

/// Consumes `text` through the first `wanted`. Without a match, keeps enough
/// of the end for a match that the next read completes.
pub fn consume(text: &mut Vec<u8>, wanted: &[u8]) -> bool {
    let mut windows = text.windows(wanted.len());
    let found = windows.position(|window| window[0] == wanted[0] && window == wanted);
    let stale = text.len().saturating_sub(wanted.len().max(TAIL));
    text.drain(..found.map_or(stale, |at| at + wanted.len()));
    found.is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_match_spans_reads_and_telnet_commands() {
        let stream = b"pe\xff\xfb\x01b\xff\xfa\xc9x\xff\xffy\xff\xf0b\xff\xf9le\xff\xff";
        for size in 1..=stream.len() {
            let (mut telnet, mut text, mut matches) = (Telnet::Text, Vec::new(), 0);
            for read in stream.chunks(size) {
                telnet.strip(read, &mut text);
                matches += u32::from(consume(&mut text, b"pebble"));
            }
            assert_eq!((matches, text), (1, vec![255]));
        }
    }
}
