//! Turns the files' text into the engine's. None of it becomes markup, but for colours and a social's `$n`.

mod colour;
mod gestures;
mod names;
mod prose;

use std::collections::BTreeMap;

pub use colour::Codes;
pub use gestures::gesture;
pub use names::{keywords, name};

/// Words the text of one area at a time, and gathers the styles that all of it needs.
#[derive(Default)]
pub struct Wording {
    pub codes: Codes,
    /// Each name, and its look.
    pub styles: BTreeMap<String, String>,
}

impl Wording {
    /// One line without colours.
    pub fn plain(&self, text: &str) -> String {
        Vec::from_iter(colour::visible(&self.codes.mark(text)).split_whitespace()).join(" ")
    }

    pub fn has_colour(&self, text: &str) -> bool {
        self.codes.mark(text).contains(colour::MARK)
    }

    /// A template, with its paragraphs unwrapped.
    pub fn template(&mut self, text: &str) -> String {
        let marked = prose::unwrap(&self.codes.mark(text));
        let (mut out, mut open) = (String::new(), "");
        for (wanted, text) in colour::stretches(&marked) {
            // No style is begun for a space alone.
            if wanted != open && (wanted.is_empty() || !text.trim().is_empty()) {
                out.push_str(if open.is_empty() { "" } else { "{/}" });
                open = wanted;
                if !open.is_empty() {
                    out.extend(["{#", open, "}"]);
                    self.styles.entry(open.into()).or_insert_with(|| colour::look(open));
                }
            }
            out.push_str(&text.replace('{', "{{").replace('}', "}}"));
        }
        out.truncate(out.trim_end().len());
        out + if open.is_empty() { "" } else { "{/}" }
    }

    /// A template that starts with a capital, as the servers show a long description.
    pub fn sentence(&mut self, text: &str) -> String {
        let mut sentence = self.template(text);
        let start = if sentence.starts_with("{#") { sentence.find('}').map_or(0, |end| end + 1) } else { 0 };
        if let Some(first) = sentence.get_mut(start..=start) {
            first.make_ascii_uppercase();
        }
        sentence
    }
}
