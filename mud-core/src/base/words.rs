//! Splits text into words. Typed lines, names and patterns are all split alike, so that they can be compared.

use std::borrow::Cow;
use std::ops::Range;

use smallvec::SmallVec;
use unicode_normalization::UnicodeNormalization;

use super::value::Str;

/// Text as it is compared: without regard to case or Unicode normal form.
#[inline]
pub fn fold(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
        text.into()
    } else if text.is_ascii() {
        text.to_ascii_lowercase().into()
    } else {
        // By way of capitals, so that "ß" is "ss" and both sigmas are one.
        let cased = text.nfkd().flat_map(char::to_uppercase).flat_map(char::to_lowercase);
        cased.map(|c| if c == '’' { '\'' } else { c }).nfkc().collect()
    }
}

/// A run of words that means one thing, such as 拿起.
pub(crate) type Phrase = SmallVec<[Str; 1]>;

pub(crate) fn phrase(text: &str) -> Phrase {
    Words::new(text).map(|word| word.text).collect()
}

/// The words of some text, folded, as the parser would split them. Each Chinese character is one.
pub fn words(text: &str) -> Vec<Str> {
    phrase(text).into_vec()
}

#[derive(Debug, Clone)]
pub(crate) struct Word {
    /// Folded.
    pub text: Str,
    pub start: usize,
    pub end: usize,
    /// Inside quotes, where it can only be part of a name.
    pub quoted: bool,
}

impl Word {
    /// Whether the words start with this phrase, outside quotes.
    #[inline]
    pub fn lead(words: &[Self], phrase: &[Str]) -> bool {
        // Most words differ in their first byte, which saves a call.
        let is =
            |word: &str, known: &str| word.as_bytes().first() == known.as_bytes().first() && word == known;
        words.len() >= phrase.len()
            && words.iter().zip(phrase).all(|(word, known)| !word.quoted && is(&word.text, known))
    }
}

#[derive(PartialEq)]
enum Class {
    Letter,
    Space,
    /// A word by itself: a separator, or a character of a script that is written without spaces.
    Alone,
    Quote,
    /// Means nothing between words.
    Mark,
}

#[inline]
fn class(c: char) -> Class {
    match c {
        'a'..='z' => Class::Letter,
        ',' | ';' | '，' | '；' | '、' | '：' => Class::Alone,
        '\u{3040}'..='\u{30ff}'
        | '\u{3400}'..='\u{9fff}'
        | '\u{f900}'..='\u{faff}'
        | '\u{20000}'..='\u{3ffff}' => Class::Alone,
        '"' | '“' | '”' | '「' | '」' | '『' | '』' | '＂' => Class::Quote,
        '?' | '!' | '(' | ')' | '？' | '！' | '（' | '）' | '。' | '《' | '》' => Class::Mark,
        _ if c.is_whitespace() => Class::Space,
        _ => Class::Letter,
    }
}

pub(crate) struct Words<'a> {
    text: &'a str,
    at: usize,
    quoted: bool,
}

impl<'a> Words<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0, quoted: false }
    }

    /// The length of the word that `rest` starts with, or `None` if its first character is part of none.
    #[inline]
    fn length(&self, rest: &str, first: char) -> Option<usize> {
        // Most words are ASCII, up to a space.
        let simple = rest.bytes().position(|byte| !byte.is_ascii_alphanumeric()).unwrap_or(rest.len());
        if simple > 0 && matches!(rest.as_bytes().get(simple), None | Some(b' ')) {
            return Some(simple);
        }
        let ends = |at: usize| rest[at..].chars().next().is_none_or(|c| class(c) != Class::Letter);
        match (class(first), first) {
            // These start commands: 'hello, :waves and ?.
            (_, '\'' | '"' | '“' | ':' | '?' | '？') if self.at == 0 => return Some(first.len_utf8()),
            // "Alice:hello" has a colon, and ":)" does not.
            (_, ':')
                if !self.text[..self.at].ends_with(' ') || rest[1..].starts_with(' ') || rest.len() == 1 =>
            {
                return Some(1);
            }
            (_, ':') => return Some(rest.find(' ').unwrap_or(rest.len())),
            (_, '.') if ends(1) || rest[1..].starts_with('.') => return None,
            (Class::Alone, _) => return Some(first.len_utf8()),
            (Class::Letter, _) => {}
            _ => return None,
        }
        // A full stop is part of "2.box", and not of "box."
        let stops = |&(at, c): &(usize, char)| match c {
            '.' => ends(at + 1) || rest[at + 1..].starts_with('.'),
            _ => c == ':' || class(c) != Class::Letter,
        };
        Some(rest.char_indices().skip(1).find(stops).map_or(rest.len(), |(at, _)| at))
    }
}

impl Iterator for Words<'_> {
    type Item = Word;

    #[inline]
    fn next(&mut self) -> Option<Word> {
        loop {
            self.at += usize::from(self.text.as_bytes().get(self.at) == Some(&b' '));
            let (start, rest) = (self.at, &self.text[self.at..]);
            let first = rest.chars().next()?;
            if let Some(length) = self.length(rest, first) {
                self.at += length;
                let text = if first == '、' { ",".into() } else { fold(&rest[..length]).as_ref().into() };
                return Some(Word { text, start, end: self.at, quoted: self.quoted });
            }
            self.quoted ^= class(first) == Class::Quote;
            self.at += first.len_utf8();
        }
    }
}

/// One command's text, and its words.
pub(crate) struct Line<'a> {
    pub text: &'a str,
    pub words: SmallVec<[Word; 6]>,
}

impl<'a> Line<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, words: Words::new(text).collect() }
    }

    /// All that was typed between the words around these, punctuation included.
    #[inline]
    pub fn typed(&self, words: Range<usize>) -> &'a str {
        let start = words.start.checked_sub(1).map_or(0, |before| self.words[before].end);
        self.text[start..self.words.get(words.end).map_or(self.text.len(), |after| after.start)].trim()
    }

    /// From the first of these words to the last, as typed.
    pub fn span(&self, words: Range<usize>) -> &'a str {
        let words = &self.words[words];
        words.first().zip(words.last()).map_or("", |(first, last)| &self.text[first.start..last.end])
    }

    /// Whether a name that was set apart, by spaces or quotes, would be cut short at `end`. Only in a script
    /// written without spaces is a name several words.
    pub fn cuts_a_name(&self, start: usize, end: usize) -> bool {
        let run_end = self.unbroken(start);
        let is_spaced =
            self.text[..self.words[start].start].ends_with(char::is_whitespace) && run_end < self.words.len();
        end < run_end
            && self.words[end].text.starts_with(char::is_alphanumeric)
            && (is_spaced || self.words[start].quoted && self.words[end].quoted)
    }

    /// The end of the run of words from `start` that has no space in it.
    #[inline]
    pub fn unbroken(&self, start: usize) -> usize {
        let joined = |pair: &[Word]| !self.text[pair[0].end..pair[1].start].contains(char::is_whitespace);
        let joins = self.words[start..].windows(2).take_while(|pair| joined(pair)).count();
        self.words.len().min(start + 1 + joins)
    }
}
