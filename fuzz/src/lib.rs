//! What the targets share.

pub mod game;
pub mod maps;
pub mod mutate;
pub mod telnet;

/// Whether a character could drive a terminal, or reorder the text around it.
pub fn is_control(c: char) -> bool {
    c.is_control() && !matches!(c, '\n' | '\t')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
