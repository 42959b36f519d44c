//! Undoes the wrapping of paragraphs, so that each player's screen can wrap them. Signs, lists and maps stay as they are.

use super::colour::visible;

/// A line that the next word would have taken past this was ended by the margin, and not on purpose.
const MARGIN: usize = 62;
/// In the middle of a sentence, a line of this length was too.
const NARROW: usize = 35;
const MAX_INDENT: usize = 5;

struct Line<'a> {
    marked: &'a str,
    indent: usize,
    width: usize,
    first_word: usize,
    is_prose: bool,
    starts_small: bool,
    ends_sentence: bool,
}

impl<'a> Line<'a> {
    fn new(marked: &'a str) -> Self {
        let shown = visible(marked);
        let text = shown.trim();
        let letters = text.chars().filter(|&c| c.is_alphanumeric() || " .,'\"!?".contains(c)).count();
        // Wide gaps make columns, but some typists leave three spaces after a sentence.
        let has_columns = text.contains('\t')
            || text.contains("    ")
            || text.match_indices("   ").any(|(at, _)| !text[..at].ends_with(['.', '!', '?']));
        let is_entry = text.starts_with(['|', '*', '>', '=']) || text.starts_with("- ");
        Self {
            marked,
            indent: shown.len() - shown.trim_start().len(),
            width: shown.trim_end().chars().count(),
            first_word: text.split(' ').next().unwrap_or_default().chars().count(),
            is_prose: text.contains(char::is_alphabetic)
                && letters * 10 >= text.chars().count() * 8
                && !has_columns
                && !is_entry,
            starts_small: text.starts_with(char::is_lowercase),
            ends_sentence: text.ends_with(['.', '!', '?', ':', '"']),
        }
    }

    fn runs_into(&self, next: &Self) -> bool {
        let is_mid_sentence = next.starts_small && !self.ends_sentence;
        self.is_prose
            && next.is_prose
            && self.indent <= MAX_INDENT
            && (next.indent <= 1 || is_mid_sentence && next.indent <= self.indent)
            && self.width + 1 + next.first_word > if is_mid_sentence { NARROW } else { MARGIN }
    }
}

pub fn unwrap(marked: &str) -> String {
    let lines = Vec::from_iter(marked.lines().map(Line::new));
    let mut out = String::with_capacity(marked.len());
    for paragraph in lines.chunk_by(Line::runs_into) {
        match paragraph {
            // The first line of a description is indented by custom. Any other short one is set off on purpose.
            [line]
                if !line.is_prose
                    || line.indent > MAX_INDENT
                    || !out.is_empty() && line.indent > 0 && !line.ends_sentence =>
            {
                out.push_str(line.marked.trim_end());
            }
            _ => {
                let mut has_text = false;
                for word in paragraph.iter().flat_map(|line| line.marked.split_whitespace()) {
                    let is_text = !visible(word).is_empty();
                    out.push_str(if has_text && is_text { " " } else { "" });
                    out.push_str(word);
                    has_text |= is_text;
                }
            }
        }
        out.push('\n');
    }
    out.trim_end().trim_start_matches('\n').into()
}
