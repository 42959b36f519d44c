//! Splits a line into words.

use std::borrow::Cow;
use std::ops::Range;

use smallvec::SmallVec;
use unicode_normalization::UnicodeNormalization;

/// Text as it is compared: without regard to case or Unicode normal form.
pub fn fold(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
        text.into()
    } else {
        text.nfkc().flat_map(char::to_lowercase).collect()
    }
}

pub(super) struct Line<'a> {
    text: &'a str,
    words: SmallVec<[(Cow<'a, str>, Range<usize>); 6]>,
}

impl<'a> Line<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut words = SmallVec::new();
        for word in text.split_whitespace() {
            let start = word.as_ptr().addr() - text.as_ptr().addr();
            // "Alice:hello" is three words, and ":)" is one.
            let parts = match word.bytes().position(|byte| byte == b':') {
                Some(colon @ 1..) => [0..colon, colon..colon + 1, colon + 1..word.len()],
                _ => [0..word.len(), 0..0, 0..0],
            };
            let parts = parts.into_iter().filter(|part| !part.is_empty());
            words.extend(parts.map(|part| (fold(&word[part.clone()]), start + part.start..start + part.end)));
        }
        Self { text, words }
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    /// Folded.
    pub fn word(&self, index: usize) -> Option<&str> {
        self.words.get(index).map(|(word, _)| &**word)
    }

    /// As typed.
    pub fn text(&self, words: Range<usize>) -> &'a str {
        let words = self.words.get(words).unwrap_or_default();
        words
            .first()
            .zip(words.last())
            .map_or("", |((_, first), (_, last))| &self.text[first.start..last.end])
    }
}
