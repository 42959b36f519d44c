//! Keeps players' text as text.
//!
//! On the way in, braces become stand-ins that no template reads as markup, so the text stays inert however a
//! script joins or stores it. On the way out they turn back, and nothing that could drive a terminal gets through.

use std::borrow::Cow;

/// One byte each, so lengths stay right. Players cannot type them, because control characters are dropped.
const OPEN: char = '\u{1}';
const CLOSE: char = '\u{2}';

fn is_unsafe(c: char) -> bool {
    // The rest reorder the text around them, or end a line.
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}')
}

/// Whether it is all printable ASCII, as nearly all text is. It has no early exit, so that it compiles to vector code.
#[inline]
fn is_plain(text: &str) -> bool {
    text.bytes().fold(0, |worst, byte| worst.max(byte.wrapping_sub(b' '))) <= b'~' - b' '
}

/// Makes a line of untrusted text safe to put in a template. The engine does this to all that players type.
pub fn verbatim(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'z')) {
        return text.into();
    }
    text.chars().filter_map(|c| if matches!(c, '\t' | '\n') { Some(' ') } else { inert(c) }).collect()
}

/// Like [`verbatim`], and keeps tabs and line ends.
pub(crate) fn verbatim_lines(text: &str) -> String {
    text.chars().filter_map(inert).collect()
}

fn inert(c: char) -> Option<char> {
    match c {
        '{' => Some(OPEN),
        '}' => Some(CLOSE),
        '\t' | '\n' => Some(c),
        _ => Some(c).filter(|&c| !is_unsafe(c)),
    }
}

/// Text from the world as it should be shown: with its braces back, and no control characters but line ends.
#[inline]
pub fn printable(text: &str) -> Cow<'_, str> {
    if is_plain(text) { text.into() } else { cleaned(text) }
}

/// Text from the world as a template's source, in which the braces that were typed are still text.
pub(crate) fn as_template(text: &str) -> String {
    printable(&text.replace(OPEN, "{{").replace(CLOSE, "}}")).into_owned()
}

fn cleaned(text: &str) -> Cow<'_, str> {
    if !text.contains(|c| c != '\n' && is_unsafe(c)) {
        return text.into();
    }
    let convert = |c| match c {
        OPEN => Some('{'),
        CLOSE => Some('}'),
        '\n' | '\t' => Some(c),
        _ => Some(c).filter(|&c| !is_unsafe(c)),
    };
    text.chars().filter_map(convert).collect()
}
