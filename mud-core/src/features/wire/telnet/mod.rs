//! Telnet, and the options that MUD clients add to it.

mod encoding;
mod keys;
mod msdp;
mod options;
mod sending;
mod terminal;

use flate2::Compression;
use flate2::write::ZlibEncoder;

pub use encoding::Encoding;
pub use msdp::Msdp;
pub use terminal::Terminal;

use options::{CHARSET, ECHO, GMCP, MCCP2, MSDP, MSSP, NAWS, OFFERS, Options, SGA, Side, TTYPE};

const IAC: u8 = 255;
const DONT: u8 = 254;
const DO: u8 = 253;
const WONT: u8 = 252;
const WILL: u8 = 251;
const SB: u8 = 250;
const GA: u8 = 249;
const SE: u8 = 240;
const END_OF_RECORD: u8 = 239;

// TTYPE's subcommands, then CHARSET's.
const IS: u8 = 0;
const SEND: u8 = 1;
const REQUEST: u8 = 1;
const ACCEPTED: u8 = 2;
const REJECTED: u8 = 3;

/// A way of sending data beside the text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Protocol {
    /// Packages of JSON.
    Gmcp,
    /// Variables that the client asks for.
    Msdp,
    /// The server's status, for crawlers.
    Mssp,
}

/// Something that a client has sent.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Heard<'a> {
    /// Part of what the player typed, for [`Lines`](super::Lines).
    Text(&'a [u8]),
    /// A key, by its name in [`keys`](crate::input::keys).
    Key(&'a str),
    /// [`Telnet::has_keys`] has changed.
    KeyMode,
    /// It has agreed to a protocol.
    Agreed(Protocol),
    /// [`Telnet::terminal`] has changed.
    Terminal,
    /// A GMCP package's name, and its JSON, which is unchecked and may be empty.
    Gmcp(&'a str, &'a str),
    /// An MSDP command and its arguments.
    Msdp(&'a str, Vec<&'a str>),
    /// A subnegotiation was over the limit, and has been dropped.
    TooLong,
}

#[derive(Debug, Clone, Copy, Default)]
enum State {
    #[default]
    Text,
    Command,
    Option(u8),
    Subnegotiation,
    SubnegotiationCommand,
}

/// The server's end of a telnet connection. Each method adds to `out` what the client should be sent.
///
/// ```
/// # use mud_core::wire::{Heard, Lines, Telnet};
/// let (mut telnet, mut lines, mut out) = (Telnet::default(), Lines::default(), Vec::new());
/// telnet.probe(&mut out);
/// telnet.receive(b"\xff\xfb\x1f\xff\xfa\x1f\0\x50\0\x18\xff\xf0look\r\n", &mut out, |heard| {
///     if let Heard::Text(bytes) = heard {
///         lines.feed(bytes);
///     }
/// });
/// assert_eq!((lines.next_line(), telnet.terminal().width), (Some(Ok("look")), 80));
/// ```
#[derive(Debug)]
pub struct Telnet {
    /// The client's encoding. Negotiation changes it.
    pub encoding: Encoding,
    /// Whether prompts end in GA for a client that speaks telnet but has not agreed to EOR.
    pub go_ahead: bool,
    /// The most bytes that a subnegotiation may hold.
    pub limit: usize,
    state: State,
    options: Options,
    terminal: Terminal,
    subnegotiation: Vec<u8>,
    zlib: Option<Box<ZlibEncoder<Vec<u8>>>>,
    unflushed: bool,
    /// A compressor is dear to make, so a client gets one.
    has_compressed: bool,
    has_agreed_encoding: bool,
    speaks_telnet: bool,
    hiding: bool,
    at_prompt: bool,
    keys: keys::Keys,
}

impl Default for Telnet {
    fn default() -> Self {
        Self {
            encoding: Encoding::Utf8,
            go_ahead: true,
            limit: 16 << 10,
            state: State::Text,
            options: Options::default(),
            terminal: Terminal::default(),
            subnegotiation: Vec::new(),
            zlib: None,
            unflushed: false,
            has_compressed: false,
            has_agreed_encoding: false,
            speaks_telnet: false,
            hiding: false,
            at_prompt: false,
            keys: Default::default(),
        }
    }
}

impl Telnet {
    /// What the client has said of its display.
    pub fn terminal(&self) -> &Terminal {
        &self.terminal
    }

    /// Whether the client has agreed to a protocol.
    #[inline]
    pub fn has(&self, protocol: Protocol) -> bool {
        let option = match protocol {
            Protocol::Gmcp => GMCP,
            Protocol::Msdp => MSDP,
            Protocol::Mssp => MSSP,
        };
        self.options.is_on(Side::Server, option)
    }

    /// Whether output is being compressed.
    pub fn is_compressing(&self) -> bool {
        self.zlib.is_some()
    }

    /// Takes bytes from the client, and tells `heard` what they hold.
    pub fn receive(&mut self, mut bytes: &[u8], out: &mut Vec<u8>, mut heard: impl FnMut(Heard<'_>)) {
        while let Some(&byte) = bytes.first() {
            let mut used = 1;
            self.state = match (self.state, byte) {
                (State::Text, IAC) => State::Command,
                (State::Text, _) => {
                    used = memchr::memchr(IAC, bytes).unwrap_or(bytes.len());
                    self.receive_text(&bytes[..used], out, &mut heard);
                    State::Text
                }
                (State::Command, IAC) => {
                    self.receive_text(&[IAC], out, &mut heard);
                    State::Text
                }
                (State::Command, WILL..=DONT) => State::Option(byte),
                (State::Command, SB) => State::Subnegotiation,
                (State::Command, _) => State::Text,
                (State::Option(verb), option) => {
                    self.negotiate(verb, option, out, &mut heard);
                    State::Text
                }
                (State::Subnegotiation, IAC) => State::SubnegotiationCommand,
                (State::Subnegotiation, _) | (State::SubnegotiationCommand, IAC) => {
                    if self.subnegotiation.len() <= self.limit {
                        self.subnegotiation.push(byte);
                    }
                    State::Subnegotiation
                }
                (State::SubnegotiationCommand, SE) => {
                    match std::mem::take(&mut self.subnegotiation) {
                        body if body.len() > self.limit => heard(Heard::TooLong),
                        body => self.receive_subnegotiation(&body, out, &mut heard),
                    }
                    State::Text
                }
                // Any other command ends a subnegotiation that was left open, or it would swallow all that follows.
                (State::SubnegotiationCommand, _) => {
                    (self.subnegotiation, used) = (Vec::new(), 0);
                    State::Command
                }
            };
            bytes = &bytes[used..];
        }
    }

    fn negotiate(&mut self, verb: u8, option: u8, out: &mut Vec<u8>, heard: &mut impl FnMut(Heard<'_>)) {
        let side = if matches!(verb, DO | DONT) { Side::Server } else { Side::Client };
        let allowed = match option {
            ECHO => self.wants_echo(),
            SGA => self.wants_keys(),
            MCCP2 => !self.has_compressed,
            _ => true,
        };
        let was_on = self.options.is_on(side, option);
        if let Some(on) = self.options.receive(side, option, matches!(verb, DO | WILL), allowed) {
            self.write(&[IAC, side.verb(on), option], out);
        }
        if !std::mem::replace(&mut self.speaks_telnet, true) {
            for offer in OFFERS.into_iter().filter(|&offer| offer != (side, option)) {
                self.ask(offer.0, offer.1, true, out);
            }
            self.ask_for_keys(out);
        }
        match (was_on, self.options.is_on(side, option), option) {
            (false, true, TTYPE) => self.subnegotiate(side, TTYPE, &[SEND], out),
            (false, true, CHARSET) if side == Side::Server => {
                // TinTin++ knows GBK and Big5 by the last two names alone.
                let names = format!(";{};GB18030;BIG-5", Encoding::ALL.map(Encoding::name).join(";"));
                self.subnegotiate(side, CHARSET, &[&[REQUEST], names.as_bytes()].concat(), out);
            }
            (false, true, MCCP2) => {
                self.subnegotiate(side, MCCP2, &[], out);
                self.zlib = Some(Box::new(ZlibEncoder::new(Vec::new(), Compression::default())));
                self.has_compressed = true;
            }
            (false, true, SGA) | (true, false, SGA) => self.ask(Side::Server, ECHO, self.wants_echo(), out),
            (false, true, ECHO) if self.has_keys() => heard(Heard::KeyMode),
            (true, false, MCCP2) => self.finish(out),
            (false, true, GMCP) => heard(Heard::Agreed(Protocol::Gmcp)),
            (false, true, MSDP) => heard(Heard::Agreed(Protocol::Msdp)),
            (false, true, MSSP) => heard(Heard::Agreed(Protocol::Mssp)),
            _ => {}
        }
    }

    fn receive_subnegotiation(&mut self, body: &[u8], out: &mut Vec<u8>, heard: &mut impl FnMut(Heard<'_>)) {
        let named = |name: &[u8]| Encoding::named(str::from_utf8(name).ok()?);
        match *body {
            [NAWS, width_high, width_low, height_high, height_low] => {
                self.terminal.width = u16::from_be_bytes([width_high, width_low]);
                self.terminal.height = u16::from_be_bytes([height_high, height_low]);
                heard(Heard::Terminal);
            }
            [TTYPE, IS, ref answer @ ..] => {
                if self.terminal.learn(answer) {
                    self.subnegotiate(Side::Client, TTYPE, &[SEND], out);
                }
                if self.terminal.has_utf8() && !self.has_agreed_encoding {
                    self.encoding = Encoding::Utf8;
                }
                heard(Heard::Terminal);
            }
            [CHARSET, ACCEPTED, ref name @ ..] => self.agree_on(named(name)),
            [CHARSET, REQUEST, separator, ref names @ ..] => {
                let known =
                    names.split(|&byte| byte == separator).filter_map(|name| Some((named(name)?, name)));
                let best = known.min_by_key(|&(encoding, _)| encoding != Encoding::Utf8);
                let answer = best.map_or(vec![REJECTED], |(_, name)| [&[ACCEPTED], name].concat());
                let side =
                    if self.options.is_on(Side::Client, CHARSET) { Side::Client } else { Side::Server };
                self.subnegotiate(side, CHARSET, &answer, out);
                self.agree_on(best.map(|(encoding, _)| encoding));
            }
            [GMCP, ref message @ ..] if self.has(Protocol::Gmcp) => {
                let message = String::from_utf8_lossy(message);
                let (package, json) = message.split_once(char::is_whitespace).unwrap_or((&message, ""));
                heard(Heard::Gmcp(package, json.trim()));
            }
            [MSDP, ref variables @ ..] if self.has(Protocol::Msdp) => {
                msdp::commands(variables).for_each(|(name, arguments)| heard(Heard::Msdp(name, arguments)));
            }
            _ => {}
        }
    }

    fn agree_on(&mut self, encoding: Option<Encoding>) {
        self.encoding = encoding.unwrap_or(self.encoding);
        self.has_agreed_encoding |= encoding.is_some();
    }
}
