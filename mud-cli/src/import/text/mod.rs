//! Turns the files' text into the engine's. None of it becomes markup, but for colours and a social's `$n`.

mod colour;
mod names;
mod prose;

use std::collections::BTreeMap;

pub use colour::Codes;
use colour::{Marked, Piece};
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
        self.codes.mark(text).pieces().any(|piece| matches!(piece, Piece::Style(_)))
    }

    /// A template, with its paragraphs unwrapped.
    pub fn template(&mut self, text: &str) -> String {
        let (marked, mut out) = (Marked(prose::unwrap(&self.codes.mark(text))), String::new());
        let (mut wanted, mut open) = ("", "");
        for piece in marked.pieces() {
            let text = match piece {
                Piece::Style(style) => {
                    wanted = style;
                    continue;
                }
                Piece::Text(text) => text,
            };
            if wanted != open && !(text.trim().is_empty() && !wanted.is_empty()) {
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
        if let Some(first) = sentence.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        sentence
    }

    /// A social's message, in which `$n` and the like name the actor, and `$N` the slot `target`.
    pub fn gesture(&mut self, text: &str, target: &str) -> String {
        let (template, mut out) = (self.template(text), String::new());
        let mut rest = template.as_str();
        while let Some((before, after)) = rest.split_once('$') {
            out.push_str(before);
            let code = after.chars().next().unwrap_or(' ');
            let who = if code.is_ascii_lowercase() { "actor" } else { target };
            let (mut slot, length) = match code.to_ascii_lowercase() {
                'n' if after[1..].starts_with("'s") => (format!("{who}'s"), 3),
                'n' => (who.into(), 1),
                'e' => (format!("they {who}"), 1),
                'm' => (format!("them {who}"), 1),
                's' => (format!("their {who}"), 1),
                // These ask for a capital, which a sentence gets anyway.
                'u' => (String::new(), 1),
                _ => {
                    out.push('$');
                    (String::new(), usize::from(code == '$'))
                }
            };
            if !slot.is_empty() {
                if out.is_empty()
                    || [". ", "! ", "? "].iter().any(|end| out.ends_with(end)) && !out.ends_with(".. ")
                {
                    slot[..1].make_ascii_uppercase();
                }
                out.extend(["{", &slot, "}"]);
            }
            rest = &after[length..];
        }
        out + rest
    }
}
