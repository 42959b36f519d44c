//! A client that speaks plain TCP.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use crate::support::PATIENCE;

pub fn connect(address: &str) -> TcpStream {
    let stream = TcpStream::connect(address).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).and(stream.set_nodelay(true)).unwrap();
    stream
}

/// The whole answer to an HTTP request.
#[cfg(any(feature = "metrics", feature = "web"))]
pub fn get(address: &str, path: &str) -> String {
    let (mut stream, mut answer) = (connect(address), String::new());
    stream.write_all(format!("GET {path} HTTP/1.1\r\nHost: {address}\r\n\r\n").as_bytes()).unwrap();
    stream.read_to_string(&mut answer).unwrap();
    answer
}

pub struct Client {
    pub stream: TcpStream,
    pub reader: BufReader<TcpStream>,
}

impl Client {
    pub fn new(address: &str) -> Self {
        let stream = connect(address);
        Self { reader: BufReader::new(stream.try_clone().unwrap()), stream }
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.stream.write_all(bytes).unwrap();
    }

    pub fn send(&mut self, line: &str) {
        self.write(format!("{line}\r\n").as_bytes());
    }

    /// All up to the end of these bytes.
    #[track_caller]
    pub fn until(&mut self, end: &[u8]) -> Vec<u8> {
        let mut bytes = Vec::new();
        while !bytes.ends_with(end) {
            let count = self.reader.read_until(end[end.len() - 1], &mut bytes).unwrap_or(0);
            assert!(count > 0, "expected {} in:\n{}", end.escape_ascii(), bytes.escape_ascii());
        }
        bytes
    }

    pub fn line(&mut self) -> io::Result<String> {
        let mut line = Vec::new();
        self.reader.read_until(b'\n', &mut line)?;
        let line = line.strip_suffix(b"\r\n").ok_or(io::ErrorKind::UnexpectedEof)?;
        Ok(String::from_utf8_lossy(line).into_owned() + "\n")
    }

    /// All up to the end of the line that has `part`.
    #[track_caller]
    pub fn expect(&mut self, part: &str) -> String {
        let mut text = String::new();
        loop {
            let line = self.line().unwrap_or_else(|error| panic!("{error}; expected {part:?} in:\n{text}"));
            text += &line;
            if line.contains(part) {
                return text;
            }
        }
    }

    #[track_caller]
    pub fn ask(&mut self, line: &str, part: &str) -> String {
        self.send(line);
        self.expect(part)
    }

    /// All until the server hangs up.
    pub fn rest(mut self) -> String {
        std::iter::from_fn(|| {
            self.line().inspect_err(|error| assert_ne!(error.kind(), io::ErrorKind::WouldBlock)).ok()
        })
        .collect()
    }
}
