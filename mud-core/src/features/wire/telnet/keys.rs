//! Character-at-a-time mode, which is SUPPRESS-GO-AHEAD and ECHO together (RFC 857 and 858).

use super::options::{ECHO, SGA, Side};
use super::{Heard, Telnet};

const ESCAPE: u8 = 0x1b;

#[derive(Debug, Default)]
pub(super) struct Keys {
    is_wanted: bool,
    /// The player has pressed Enter, to type one line.
    is_typing: bool,
    within: Sequence,
}

#[derive(Debug, Clone, Copy, Default)]
enum Sequence {
    #[default]
    None,
    Escape,
    /// After `ESC [` or `ESC O`.
    Control,
    /// LF or NUL may follow.
    Return,
}

impl Telnet {
    /// Asks the client to send keys as they are pressed, or lines again. One that cannot goes on sending lines.
    #[inline]
    pub fn want_keys(&mut self, wanted: bool, out: &mut Vec<u8>) {
        if std::mem::replace(&mut self.keys.is_wanted, wanted) != wanted {
            self.ask_for_keys(out);
        }
    }

    /// Whether the client is sending keys.
    #[inline]
    pub fn has_keys(&self) -> bool {
        self.wants_keys() && self.is_in_character_mode()
    }

    /// Whether the player has left the keys, to type one line.
    pub fn is_typing(&self) -> bool {
        self.keys.is_wanted && self.keys.is_typing
    }

    pub(super) fn wants_keys(&self) -> bool {
        self.keys.is_wanted && !self.keys.is_typing
    }

    /// ECHO alone means a password to most clients, so it waits until they have agreed to the other.
    pub(super) fn wants_echo(&self) -> bool {
        self.hiding || self.wants_keys() && self.options.is_on(Side::Server, SGA)
    }

    pub(super) fn ask_for_keys(&mut self, out: &mut Vec<u8>) {
        if self.speaks_telnet {
            self.ask(Side::Server, SGA, self.wants_keys(), out);
            self.ask(Side::Server, ECHO, self.wants_echo(), out);
        }
    }

    #[inline]
    pub(super) fn end_typing(&mut self, out: &mut Vec<u8>) {
        if std::mem::take(&mut self.keys.is_typing) {
            self.ask_for_keys(out);
        }
    }

    /// Keys that were on their way when the game ended are still keys, and not the start of a line.
    #[inline]
    pub(super) fn receive_text(
        &mut self,
        mut bytes: &[u8],
        out: &mut Vec<u8>,
        heard: &mut impl FnMut(Heard<'_>),
    ) {
        while let [byte, rest @ ..] = bytes {
            let within = std::mem::take(&mut self.keys.within);
            if !matches!((within, byte), (Sequence::Return, b'\n' | 0)) {
                if self.keys.is_typing || self.hiding || !self.is_in_character_mode() {
                    return heard(Heard::Text(bytes));
                }
                self.receive_key(within, &bytes[..1], out, heard);
            }
            bytes = rest;
        }
    }

    fn receive_key(
        &mut self,
        within: Sequence,
        byte: &[u8],
        out: &mut Vec<u8>,
        heard: &mut impl FnMut(Heard<'_>),
    ) {
        match (within, byte[0]) {
            (_, ESCAPE) => self.keys.within = Sequence::Escape,
            (Sequence::Escape, b'[' | b'O') | (Sequence::Control, b' '..=b'?') => {
                self.keys.within = Sequence::Control
            }
            (Sequence::Control, arrow @ b'A'..=b'D') => {
                heard(Heard::Key(["up", "down", "right", "left"][usize::from(arrow - b'A')]))
            }
            (Sequence::Control, b'@'..=b'~') => {}
            (_, b' ') => heard(Heard::Key("space")),
            (_, b'\t') => heard(Heard::Key("tab")),
            (_, b'!'..=b'~') => heard(Heard::Key(str::from_utf8(byte).unwrap_or_default())),
            // Ctrl-C and Ctrl-D are what one tries in order to get out.
            (_, end @ (b'\r' | b'\n' | 3 | 4)) => {
                self.keys.is_typing = true;
                self.keys.within = if end == b'\r' { Sequence::Return } else { Sequence::None };
                self.ask_for_keys(out);
                heard(Heard::KeyMode);
            }
            _ => {}
        }
    }

    #[inline]
    fn is_in_character_mode(&self) -> bool {
        self.options.is_on(Side::Server, SGA) && self.options.is_on(Side::Server, ECHO)
    }
}
