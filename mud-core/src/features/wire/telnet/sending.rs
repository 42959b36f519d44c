//! What the server sends.

use std::io::Write;

use flate2::write::ZlibEncoder;

use super::options::{ECHO, EOR, GMCP, MSDP, MSSP, Side, TTYPE};
use super::{END_OF_RECORD, GA, IAC, Msdp, SB, SE, Telnet};

impl Telnet {
    /// Asks one question, to learn whether the client speaks telnet. Everything else is offered once it has
    /// answered, so a client that does not is sent no other command.
    pub fn probe(&mut self, out: &mut Vec<u8>) {
        self.ask(Side::Client, TTYPE, true, out);
        // If the question was shown as text, the greeting is written over it.
        self.write(b"\r\0", out);
    }

    /// Sends one or more lines.
    #[inline]
    pub fn send_line(&mut self, text: &str, out: &mut Vec<u8>) {
        self.send_text(text, out);
        self.write(b"\r\n", out);
    }

    /// Sends text that the player is to type after, and marks it as a prompt.
    pub fn send_prompt(&mut self, text: &str, out: &mut Vec<u8>) {
        self.send_text(text, out);
        self.at_prompt = true;
        if self.options.is_on(Side::Server, EOR) {
            self.write(&[IAC, END_OF_RECORD], out);
        } else if self.speaks_telnet && self.go_ahead {
            self.write(&[IAC, GA], out);
        }
    }

    /// Asks the client to hide what is typed next, until [`line_entered`](Self::line_entered).
    pub fn hide_input(&mut self, out: &mut Vec<u8>) {
        self.hiding = true;
        if self.speaks_telnet {
            self.ask(Side::Server, ECHO, true, out);
        }
    }

    /// Records that the player has pressed Enter, which leaves the prompt and ends hidden input.
    #[inline]
    pub fn line_entered(&mut self, out: &mut Vec<u8>) {
        self.at_prompt = false;
        if std::mem::take(&mut self.hiding) {
            self.ask(Side::Server, ECHO, false, out);
            // Their Enter was hidden too.
            self.write(b"\r\n", out);
        }
        self.end_typing(out);
    }

    /// Rings the terminal's bell.
    pub fn send_bell(&mut self, out: &mut Vec<u8>) {
        self.write(b"\x07", out);
    }

    /// Sends a GMCP message, if the client has agreed to GMCP. `json` may be empty.
    pub fn send_gmcp(&mut self, package: &str, json: &str, out: &mut Vec<u8>) {
        let space = if json.is_empty() { "" } else { " " };
        self.subnegotiate(Side::Server, GMCP, [package, space, json].concat().as_bytes(), out);
    }

    /// Sends an MSDP variable, if the client has agreed to MSDP.
    pub fn send_msdp(&mut self, name: &str, value: &Msdp, out: &mut Vec<u8>) {
        let mut body = Vec::new();
        value.write_variable(name, &mut body);
        self.subnegotiate(Side::Server, MSDP, &body, out);
    }

    /// Sends the server's status, if the client has agreed to MSSP.
    pub fn send_mssp(&mut self, status: &[(String, String)], out: &mut Vec<u8>) {
        let mut body = Vec::new();
        status.iter().for_each(|(name, value)| Msdp::Text(value.clone()).write_variable(name, &mut body));
        self.subnegotiate(Side::Server, MSSP, &body, out);
    }

    /// Adds to `out` what the compressor still holds. Call it after each batch of output.
    #[inline]
    pub fn flush(&mut self, out: &mut Vec<u8>) {
        if let Some(zlib) = self.zlib.as_mut().filter(|_| std::mem::take(&mut self.unflushed)) {
            zlib.flush().expect("writing to memory cannot fail");
            out.append(zlib.get_mut());
        }
    }

    /// Ends compression, before the connection is closed.
    pub fn finish(&mut self, out: &mut Vec<u8>) {
        if let Some(zlib) = self.zlib.take() {
            out.extend(zlib.finish().expect("writing to memory cannot fail"));
        }
    }

    pub(super) fn ask(&mut self, side: Side, option: u8, on: bool, out: &mut Vec<u8>) {
        if self.options.ask(side, option, on) {
            self.write(&[IAC, side.verb(on), option], out);
        }
    }

    pub(super) fn subnegotiate(&mut self, side: Side, option: u8, body: &[u8], out: &mut Vec<u8>) {
        if self.options.is_on(side, option) {
            self.write(&[IAC, SB, option], out);
            self.write_escaped(body, out);
            self.write(&[IAC, SE], out);
        }
    }

    #[inline(always)]
    pub(super) fn write(&mut self, bytes: &[u8], out: &mut Vec<u8>) {
        #[inline(never)]
        fn compress(zlib: &mut ZlibEncoder<Vec<u8>>, bytes: &[u8], out: &mut Vec<u8>) {
            zlib.write_all(bytes).expect("writing to memory cannot fail");
            out.append(zlib.get_mut());
        }
        let Some(zlib) = &mut self.zlib else { return out.extend_from_slice(bytes) };
        compress(zlib, bytes, out);
        self.unflushed = true;
    }

    /// Sends text with no line end of its own.
    #[inline]
    pub fn send_text(&mut self, text: &str, out: &mut Vec<u8>) {
        if std::mem::take(&mut self.at_prompt) {
            self.write(b"\r\n", out);
        }
        let bytes = self.encoding.encode(text);
        let mut rest = &*bytes;
        while let Some(at) = memchr::memchr2(b'\n', IAC, rest) {
            self.write(&rest[..at], out);
            self.write(if rest[at] == IAC { &[IAC, IAC] } else { b"\r\n" }, out);
            rest = &rest[at + 1..];
        }
        self.write(rest, out);
    }

    fn write_escaped(&mut self, bytes: &[u8], out: &mut Vec<u8>) {
        for part in bytes.split_inclusive(|&byte| byte == IAC) {
            self.write(part, out);
            if part.ends_with(&[IAC]) {
                self.write(&[IAC], out);
            }
        }
    }
}
