//! Between bytes and lines.
#![cfg(feature = "telnet")]

use std::io::Write;

use mud_core::input::MAX_LINE;
use mud_core::wire::{BadLine, Encoding, Heard, Lines, Msdp, Telnet};
use proptest::prelude::*;

/// The server's end, and all that it has made of what it was sent.
#[derive(Default)]
struct End {
    telnet: Telnet,
    typed: Lines,
    lines: Vec<Result<String, BadLine>>,
    heard: Vec<String>,
    out: Vec<u8>,
}

impl End {
    /// After the client has answered the probe, and been offered the rest.
    fn offered() -> Self {
        let mut end = Self::default();
        end.telnet.probe(&mut end.out);
        end.hear(b"\xff\xfc\x18");
        end
    }

    fn feed(&mut self, bytes: &[u8]) {
        self.telnet.receive(bytes, &mut self.out, |heard| match heard {
            Heard::Text(text) => self.typed.feed(text),
            other => self.heard.push(format!("{other:?}")),
        });
        while let Some(line) = self.typed.next_bytes() {
            self.lines.push(line.and_then(|line| self.telnet.encoding.decode(line)).map(String::from));
        }
    }

    /// Returns what the client is sent.
    fn hear(&mut self, bytes: &[u8]) -> Vec<u8> {
        self.feed(bytes);
        self.sent(|_, _| {})
    }

    fn sent(&mut self, send: impl FnOnce(&mut Telnet, &mut Vec<u8>)) -> Vec<u8> {
        send(&mut self.telnet, &mut self.out);
        self.telnet.flush(&mut self.out);
        std::mem::take(&mut self.out)
    }
}

fn sub(body: &[u8]) -> Vec<u8> {
    [b"\xff\xfa", body, b"\xff\xf0"].concat()
}

#[test]
fn each_ending_ends_one_line_and_telnet_commands_are_taken_out() {
    let long = [b'x'; MAX_LINE * 3];
    let bytes = [
        b"a\rb\nc\r\nd\r\0l\xff\xfb\x1fo\xff\xfa\x1f\0\xff\xff\r\n\xff\xf0o\xff\xf1k\n\xff\xff\n",
        &long[..],
        "\n东\n".as_bytes(),
    ];
    let ok = |line: &str| Ok(line.to_owned());
    let lines = [
        ok("a"),
        ok("b"),
        ok("c"),
        ok("d"),
        ok("look"),
        Err(BadLine::NotUtf8),
        Err(BadLine::TooLong),
        ok("东"),
    ];
    for size in [1, 2, 7, usize::MAX] {
        let mut end = End::default();
        bytes.concat().chunks(size).for_each(|part| end.feed(part));
        assert_eq!(end.lines, lines);
        assert_eq!((end.telnet.terminal().width, end.telnet.terminal().height), (255, 0x0d0a));
    }
}

#[test]
fn a_client_that_ignores_the_probe_is_sent_only_text() {
    let mut end = End::default();
    assert_eq!(end.sent(Telnet::probe), b"\xff\xfd\x18\r\0");
    let sent = end.sent(|telnet, out| {
        telnet.hide_input(out);
        telnet.send_prompt("Password: ", out);
        telnet.line_entered(out);
        telnet.send_gmcp("Core.Ping", "", out);
        telnet.send_prompt(">", out);
        telnet.send_line("a\nb", out);
    });
    assert_eq!(sent, b"Password: \r\n>\r\na\r\nb\r\n");
}

#[test]
fn only_a_change_is_answered() {
    let mut end = End::offered();
    assert_eq!(end.hear(b"\xff\xfd\x19\xff\xfd\x19\xff\xfe\x45\xff\xfe\x45\xff\xfc\x05"), b"");
    assert_eq!(end.hear(b"\xff\xfe\x19\xff\xfe\x19"), b"\xff\xfc\x19");
    assert_eq!(end.hear(b"\xff\xfd\x01\xff\xfb\x05"), b"\xff\xfc\x01\xff\xfe\x05");
}

#[test]
fn echo_comes_back_even_if_the_password_outruns_the_answer() {
    let mut end = End::offered();
    assert_eq!(end.sent(Telnet::hide_input), b"\xff\xfb\x01");
    assert_eq!(end.sent(Telnet::line_entered), b"\r\n");
    assert_eq!(end.hear(b"\xff\xfd\x01"), b"\xff\xfc\x01");
    assert_eq!(end.sent(Telnet::hide_input), b"");
    assert_eq!(end.hear(b"\xff\xfe\x01"), b"\xff\xfb\x01");
    assert_eq!(end.hear(b"\xff\xfd\x01"), b"");
    assert_eq!(end.sent(Telnet::line_entered), b"\xff\xfc\x01\r\n");
    assert_eq!(end.hear(b"\xff\xfe\x01"), b"");
}

#[test]
fn a_prompt_has_one_mark() {
    let mut end = End::offered();
    let prompt = |end: &mut End| {
        end.sent(Telnet::line_entered);
        end.sent(|telnet, out| telnet.send_prompt(">", out))
    };
    assert_eq!(prompt(&mut end), b">\xff\xf9");
    end.telnet.go_ahead = false;
    assert_eq!(prompt(&mut end), b">");
    end.hear(b"\xff\xfd\x19");
    assert_eq!(prompt(&mut end), b">\xff\xef");
}

#[test]
fn terminal_types_are_asked_for_until_they_end() {
    let cases: [(&[&str], u8, bool); 4] = [
        (&["Mudlet", "ANSI-TRUECOLOR", "MTTS 333"], 24, true),
        (&["xterm-256color", "xterm-256color"], 8, false),
        (&["dumb", "dumb"], 0, false),
        (&["a", "b", "c", "d"], 4, false),
    ];
    for (answers, bits, screen_reader) in cases {
        let mut end = End::offered();
        let mut sent = end.hear(b"\xff\xfb\x18");
        for answer in answers {
            assert!(sent.ends_with(&sub(b"\x18\x01")));
            sent = end.hear(&sub(&[b"\x18\0", answer.as_bytes()].concat()));
        }
        let terminal = end.telnet.terminal();
        assert_eq!(
            (sent, terminal.colour_bits(), terminal.has_screen_reader()),
            (vec![], bits, screen_reader)
        );
        assert_eq!(terminal.name, answers[0].to_uppercase());
    }
}

#[test]
fn either_end_can_propose_an_encoding() {
    let mut end = End::offered();
    assert!(end.hear(b"\xff\xfd\x2a").starts_with(b"\xff\xfa\x2a\x01;UTF-8;GBK;"));
    end.hear(&[&sub(b"\x2a\x02GBK")[..], b"\xb6\xab\r\n"].concat());
    assert_eq!(end.sent(|telnet, out| telnet.send_line("东🙂", out)), b"\xb6\xab?\r\n");
    assert_eq!(end.hear(&sub(b"\x2a\x01 KOI8-R")), sub(b"\x2a\x03"));
    assert_eq!(end.hear(&sub(b"\x2a\x01 KOI8-R big5")), sub(b"\x2a\x02big5"));
    end.hear(b"\xaa\x46\r\n");
    end.telnet.encoding = Encoding::Latin1;
    end.hear(b"\xe9\xff\xff\r\n");
    assert_eq!(end.sent(|telnet, out| telnet.send_line("ÿ›", out)), b"\xff\xff?\r\n");
    assert_eq!(end.lines, ["东", "東", "éÿ"].map(|line| Ok(line.into())));
}

#[test]
fn each_flush_can_be_decompressed_and_the_client_can_stop_it() {
    let (mut end, mut zlib) = (End::offered(), flate2::write::ZlibDecoder::new(Vec::new()));
    assert_eq!(end.hear(b"\xff\xfd\x56"), sub(b"\x56"));
    zlib.write_all(&end.sent(|telnet, out| telnet.send_line("hello", out))).and(zlib.flush()).unwrap();
    assert_eq!(zlib.get_ref(), b"hello\r\n");
    zlib.write_all(&end.hear(b"\xff\xfe\x56")).unwrap();
    assert_eq!(zlib.finish().unwrap(), b"hello\r\n\xff\xfc\x56");
    assert_eq!(end.sent(|telnet, out| telnet.send_line("plain", out)), b"plain\r\n");
}

#[test]
fn data_goes_both_ways_and_its_size_is_limited() {
    let mut end = End::offered();
    end.hear(b"\xff\xfd\xc9\xff\xfd\x45");
    end.hear(&sub(&[0xc9; 20_000]));
    end.hear(b"\xff\xfa\xc9left open\xff\xf1look\n");
    end.hear(&[sub(b"\xc9Core.Hello {}"), sub(b"\x45\x01REPORT\x02\x05\x02A\x02B\x06")].concat());
    let heard = [r#"Gmcp("Core.Hello", "{}")"#, r#"Msdp("REPORT", ["A", "B"])"#];
    assert_eq!(end.heard, [&["Agreed(Gmcp)", "Agreed(Msdp)", "TooLong"][..], &heard].concat());
    assert_eq!(end.lines, [Ok("look".into())]);
    let room = Msdp::Table(vec![("NAME".into(), Msdp::Array(vec![Msdp::Text("a\x02b".into())]))]);
    let sent = end.sent(|telnet, out| telnet.send_msdp("ROOM", &room, out));
    assert_eq!(sent, sub(b"\x45\x01ROOM\x02\x03\x01NAME\x02\x05\x02ab\x06\x04"));
}

/// Text, negotiation and subnegotiations, whole and broken.
fn traffic() -> impl Strategy<Value = Vec<u8>> {
    let option = || prop::sample::select(&[1, 3, 24, 25, 31, 42, 69, 70, 86, 201][..]);
    let noise = || {
        prop::collection::vec(prop::sample::select(&b"a \r\n\0\x01\x02\xff\xfa\xf0\xfb\xc3\xa9"[..]), 0..8)
    };
    let piece = prop_oneof![
        noise(),
        (251..=254u8, option()).prop_map(|(verb, option)| vec![255, verb, option]),
        (option(), noise()).prop_map(|(option, body)| sub(&[vec![option], body].concat())),
        Just(sub(b"\x2a\x02latin1")),
    ];
    prop::collection::vec(piece, 0..40).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn splitting_changes_nothing(bytes in traffic(), sizes in prop::collection::vec(1..9usize, 1..9)) {
        let read = |sizes: &[usize]| {
            let (mut telnet, mut lines, mut out) = (Telnet::default(), Lines::default(), Vec::new());
            let (mut rest, mut log) = (&bytes[..], Vec::new());
            telnet.limit = 8;
            for size in sizes.iter().cycle().take(bytes.len()) {
                let part = rest.split_off(..rest.len().min(*size)).unwrap();
                telnet.receive(part, &mut out, |heard| match heard {
                    Heard::Text(text) => {
                        lines.feed(text);
                        log.extend(std::iter::from_fn(|| lines.next_bytes().map(|line| format!("{line:?}"))));
                    }
                    other => log.push(format!("{other:?}")),
                });
            }
            telnet.finish(&mut out);
            (log, out, telnet.encoding, telnet.terminal().clone())
        };
        prop_assert_eq!(read(&sizes), read(&[usize::MAX]));
    }
}

#[test]
fn keys_are_asked_for_in_two_steps_and_enter_lets_one_line_through() {
    let mut end = End::offered();
    assert_eq!(end.sent(|telnet, out| telnet.want_keys(true, out)), b"\xff\xfb\x03");
    assert_eq!(end.hear(b"early\r\n\xff\xfd\x03"), b"\xff\xfb\x01");
    b"\xff\xfd\x01\x1b[A\x1bOD\x1b[1;5C\x1b[3~w ".iter().for_each(|&byte| end.feed(&[byte]));
    assert_eq!(end.heard.join(" "), r#"KeyMode Key("up") Key("left") Key("right") Key("w") Key("space")"#);
    assert_eq!(end.hear(b"\r\0"), b"\xff\xfc\x03\xff\xfc\x01");
    end.hear(b"s\xff\xfe\x03\xff\xfe\x01ay hi\r\n");
    assert_eq!(end.lines, [Ok("early".into()), Ok("say hi".into())]);
    assert_eq!(end.sent(Telnet::line_entered), b"\xff\xfb\x03");

    // One that declines is never asked to hide what is typed.
    assert_eq!(end.hear(b"\xff\xfe\x03north\n"), b"");
    assert!(!end.telnet.has_keys() && end.lines.len() == 3);
}
