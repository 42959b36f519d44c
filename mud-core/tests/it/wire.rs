//! Bytes to lines.

use mud_core::MAX_LINE;
use mud_core::wire::{BadLine, Lines, Telnet};
use proptest::prelude::*;

fn read(bytes: &[u8], size: usize) -> (Vec<Result<String, BadLine>>, Vec<u8>) {
    let (mut telnet, mut lines, mut reply, mut read) =
        (Telnet::default(), Lines::default(), Vec::new(), Vec::new());
    for part in bytes.chunks(size) {
        telnet.receive(part, |text| lines.feed(text), &mut reply);
        while let Some(line) = lines.next_line() {
            read.push(line.map(String::from));
        }
    }
    (read, reply)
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
    let lines = vec![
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
        assert_eq!(read(&bytes.concat(), size), (lines.clone(), b"\xff\xfe\x1f".to_vec()));
    }
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn splitting_changes_nothing(bytes in prop::collection::vec(prop::sample::select(&b"a\r\n\0\xff\xfa\xf0\xfb\xfd\xc3\xa9"[..]), 0..60), size in 1..9usize) {
        prop_assert_eq!(read(&bytes, size), read(&bytes, usize::MAX));
    }
}
