//! A connection's life, from a script of bytes.

use std::io::Read;

use mud_core::input::MAX_LINE;
use mud_core::text;
use mud_core::wire::{BadLine, Heard, Lines, Telnet, Terminal};

pub const IAC: u8 = 255;
pub const DO: u8 = 253;
pub const SB: u8 = 250;
pub const SE: u8 = 240;
const MCCP2: u8 = 86;
/// Ends what the client sends at one time. The byte after it chooses what the server does next.
const TURN: u8 = 0xF5;

/// All that came of a script.
#[derive(Debug, Default, PartialEq)]
pub struct Talk {
    pub lines: Vec<Result<Vec<u8>, BadLine>>,
    pub keys: Vec<String>,
    pub msdp: Vec<Vec<String>>,
    others: Vec<String>,
    terminal: Terminal,
    sent: Vec<u8>,
}

/// Plays a script, which must come to the same however its bytes are split across reads.
pub fn converse(script: &[u8]) -> Talk {
    let whole = converse_by(script, usize::MAX);
    for size in [1, 2 + script.len() % 7] {
        assert_eq!(converse_by(script, size), whole, "in reads of {size}");
    }
    assert!(whole.sent.len() <= 200 + 20 * script.len(), "a little input has set off much output");
    assert!(whole.lines.iter().flatten().all(|line| line.len() <= MAX_LINE && !line.contains(&b'\n')));
    assert!(!whole.terminal.name.contains(char::is_control));
    whole
}

fn converse_by(script: &[u8], size: usize) -> Talk {
    let (mut telnet, mut lines, mut talk) = (Telnet::default(), Lines::default(), Talk::default());
    let (mut out, mut said) = (Vec::new(), Vec::new());
    telnet.limit = 64;
    for (index, turn) in script.split(|&byte| byte == TURN).enumerate() {
        let (choice, bytes) = turn.split_at(index.min(1).min(turn.len()));
        match choice.first().map(|choice| choice % 5) {
            None => {}
            Some(0) => telnet.probe(&mut out),
            Some(1) => telnet.hide_input(&mut out),
            Some(2) => telnet.want_keys(true, &mut out),
            Some(3) => telnet.want_keys(false, &mut out),
            Some(_) => telnet.send_prompt("", &mut out),
        }
        for read in bytes.chunks(size) {
            telnet.receive(read, &mut out, |heard| match heard {
                Heard::Text(bytes) => lines.feed(bytes),
                Heard::Key(key) => talk.keys.push(key.into()),
                Heard::Msdp(name, words) => {
                    talk.msdp.push([name].into_iter().chain(words).map(String::from).collect())
                }
                other => talk.others.push(format!("{other:?}")),
            });
        }
        // Each line is said back, as speech is.
        while let Some(line) = lines.next_bytes() {
            talk.lines.push(line.map(Vec::from));
            telnet.line_entered(&mut out);
            if let Ok(line) = line.and_then(|line| telnet.encoding.decode(line)) {
                let line = text::printable(&text::verbatim(&line)).into_owned();
                telnet.send_line(&line, &mut out);
                telnet.send_gmcp("Comm", &line, &mut out);
                said.extend_from_slice(&telnet.encoding.encode(&line));
            }
        }
        telnet.flush(&mut out);
    }
    telnet.finish(&mut out);
    let mut shown = Vec::new();
    show(&out, &mut shown, &mut talk.sent);
    assert_eq!(shown, said, "text and commands have been mixed up");
    Talk { terminal: telnet.terminal().clone(), ..talk }
}

/// A strict client. It adds to `shown` the text but for line ends, and to `all` every byte, uncompressed.
fn show(mut bytes: &[u8], shown: &mut Vec<u8>, all: &mut Vec<u8>) {
    while !bytes.is_empty() {
        let length = match *bytes {
            [IAC, SB, MCCP2, IAC, SE, ref packed @ ..] => {
                let (mut zlib, mut unpacked) = (flate2::bufread::ZlibDecoder::new(packed), Vec::new());
                zlib.read_to_end(&mut unpacked).unwrap();
                show(&unpacked, shown, all);
                bytes = zlib.into_inner();
                0
            }
            [IAC, SB, ..] => {
                let mut at = 2;
                while bytes[at..at + 2] != [IAC, SE] {
                    assert!(bytes[at] != IAC || bytes[at + 1] == IAC, "a command inside a subnegotiation");
                    at += if bytes[at] == IAC { 2 } else { 1 };
                }
                at + 2
            }
            [IAC, 251..=254, _, ..] => 3,
            [IAC, 239 | 249, ..] | [b'\r', b'\n' | 0, ..] => 2,
            [IAC, IAC, ..] => {
                shown.push(IAC);
                2
            }
            [byte @ b' '..=IAC, ..] if byte != IAC => {
                shown.push(byte);
                1
            }
            _ => panic!("no client expects {bytes:?}"),
        };
        all.extend_from_slice(&bytes[..length]);
        bytes = &bytes[length..];
    }
}
