//! Keeps telnet's commands away from the parser.

const IAC: u8 = 255;
const DONT: u8 = 254;
const DO: u8 = 253;
const WONT: u8 = 252;
const WILL: u8 = 251;
const SB: u8 = 250;
const SE: u8 = 240;

#[derive(Debug, Clone, Copy, Default)]
enum State {
    #[default]
    Text,
    Command,
    Option(u8),
    Subnegotiation,
    SubnegotiationCommand,
}

/// The server's end of a telnet connection. It declines every option.
#[derive(Debug, Default)]
pub struct Telnet {
    state: State,
}

impl Telnet {
    /// Passes the text in `bytes` to `text`, and adds to `reply` what the client is owed.
    pub fn receive(&mut self, mut bytes: &[u8], mut text: impl FnMut(&[u8]), reply: &mut Vec<u8>) {
        while let Some(&byte) = bytes.first() {
            let mut used = 1;
            self.state = match (self.state, byte) {
                (State::Text, IAC) => State::Command,
                (State::Text, _) => {
                    used = memchr::memchr(IAC, bytes).unwrap_or(bytes.len());
                    text(&bytes[..used]);
                    State::Text
                }
                (State::Command, IAC) => {
                    text(&[IAC]);
                    State::Text
                }
                (State::Command, WILL..=DONT) => State::Option(byte),
                (State::Command, SB) => State::Subnegotiation,
                // A refusal is never answered, or the two ends would refuse each other for ever.
                (State::Option(request @ (DO | WILL)), option) => {
                    reply.extend([IAC, if request == DO { WONT } else { DONT }, option]);
                    State::Text
                }
                (State::Command | State::Option(_), _) | (State::SubnegotiationCommand, SE) => State::Text,
                (State::Subnegotiation, IAC) => State::SubnegotiationCommand,
                (State::Subnegotiation | State::SubnegotiationCommand, _) => State::Subnegotiation,
            };
            bytes = &bytes[used..];
        }
    }

    /// Adds a line of text to `out`. UTF-8 has no byte 255, so only line ends need care.
    pub fn send_line(text: &str, out: &mut Vec<u8>) {
        for line in text.split('\n') {
            out.extend_from_slice(line.as_bytes());
            out.extend_from_slice(b"\r\n");
        }
    }
}
