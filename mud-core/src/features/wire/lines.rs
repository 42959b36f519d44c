//! Splits bytes into lines.

use crate::base::MAX_LINE;

/// A line that could not be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum BadLine {
    /// It was longer than [`MAX_LINE`].
    #[error("the line is longer than {MAX_LINE} bytes")]
    TooLong,
    /// It was in another encoding.
    #[error("the line is not valid UTF-8")]
    NotUtf8,
}

impl BadLine {
    /// The key of the message for whoever typed it. Its `{text}` is the limit.
    pub fn key(self) -> &'static str {
        match self {
            Self::TooLong => "engine.too_long",
            Self::NotUtf8 => "engine.not_utf8",
        }
    }
}

/// Collects bytes and hands out lines. CR, LF, CR LF and CR NUL each end one.
#[derive(Debug, Default)]
pub struct Lines {
    /// Whole lines, each ended by LF, and then the one being typed.
    bytes: Vec<u8>,
    /// Where the first line that has not been handed out starts.
    read: usize,
    /// Where the line being typed starts.
    open: usize,
    after_cr: bool,
}

impl Lines {
    /// Adds bytes. Only the start of an over-long line is kept.
    pub fn feed(&mut self, mut bytes: &[u8]) {
        self.bytes.drain(..self.read);
        (self.open, self.read) = (self.open - self.read, 0);
        while let Some((&first, rest)) = bytes.split_first() {
            if std::mem::take(&mut self.after_cr) && matches!(first, b'\n' | 0) {
                bytes = rest;
                continue;
            }
            let end = memchr::memchr2(b'\r', b'\n', bytes).unwrap_or(bytes.len());
            let room = MAX_LINE + 1 - (self.bytes.len() - self.open);
            self.bytes.extend_from_slice(&bytes[..end.min(room)]);
            if let Some(&ending) = bytes.get(end) {
                self.bytes.push(b'\n');
                (self.open, self.after_cr) = (self.bytes.len(), ending == b'\r');
            }
            bytes = bytes.get(end + 1..).unwrap_or_default();
        }
    }

    /// Ends the line being typed, at the end of the input.
    pub fn finish(&mut self) {
        if self.open < self.bytes.len() {
            self.feed(b"\n");
        }
    }

    /// Bytes of whole lines that are waiting.
    pub fn waiting(&self) -> usize {
        self.open - self.read
    }

    /// The next whole line, without its ending.
    pub fn next_line(&mut self) -> Option<Result<&str, BadLine>> {
        Some(self.next_bytes()?.and_then(utf8))
    }

    /// The next whole line, for the caller to decode.
    pub fn next_bytes(&mut self) -> Option<Result<&[u8], BadLine>> {
        let line = &self.bytes[self.read..self.open];
        let line = &line[..memchr::memchr(b'\n', line)?];
        self.read += line.len() + 1;
        Some(if line.len() <= MAX_LINE { Ok(line) } else { Err(BadLine::TooLong) })
    }
}

pub(crate) fn utf8(line: &[u8]) -> Result<&str, BadLine> {
    str::from_utf8(line).map(|line| line.trim_start_matches('\u{feff}')).map_err(|_| BadLine::NotUtf8)
}
