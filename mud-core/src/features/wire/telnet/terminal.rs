//! What a client says of itself by NAWS, TTYPE and MTTS.

use crate::Str;

const ANSI: u32 = 1;
const UTF8: u32 = 4;
const COLOURS_256: u32 = 8;
const SCREEN_READER: u32 = 64;
const TRUE_COLOUR: u32 = 256;
const MAX_ANSWERS: u8 = 4;
/// RFC 1091's limit.
const MAX_NAME: usize = 40;

/// What is known of a client's display.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Terminal {
    /// The first name that it gave, which for a MUD client is the program's.
    pub name: Str,
    /// Columns, or 0 if unknown.
    pub width: u16,
    /// Rows, or 0 if unknown.
    pub height: u16,
    /// MTTS's bits, as given or as its names imply.
    abilities: u32,
    last_answer: Str,
    answers: u8,
}

impl Terminal {
    /// How many bits of colour it shows: 0, 4, 8 or 24.
    pub fn colour_bits(&self) -> u8 {
        let depths = [(TRUE_COLOUR, 24), (COLOURS_256, 8), (ANSI, 4)];
        depths.into_iter().find(|(ability, _)| self.abilities & ability != 0).map_or(0, |(_, bits)| bits)
    }

    /// Whether it is read aloud.
    pub fn has_screen_reader(&self) -> bool {
        self.abilities & SCREEN_READER != 0
    }

    pub(super) fn has_utf8(&self) -> bool {
        self.abilities & UTF8 != 0
    }

    /// Takes in one answer to TTYPE, and returns whether to ask for another.
    pub(super) fn learn(&mut self, answer: &[u8]) -> bool {
        let shown = answer.iter().filter(|byte| matches!(byte, b' '..=b'~')).take(MAX_NAME);
        let answer: Str = shown.map(|byte| char::from(byte.to_ascii_uppercase())).collect();
        self.answers = self.answers.saturating_add(1);
        if let Some(bits) = answer.strip_prefix("MTTS ").and_then(|bits| bits.parse().ok()) {
            self.abilities = bits;
            return false;
        }
        if self.answers == 1 {
            self.name = answer.clone();
        }
        self.abilities = match &*answer {
            "" | "DUMB" | "UNKNOWN" | "NETWORK" => 0,
            name if name.ends_with("TRUECOLOR") || name.ends_with("DIRECT") => TRUE_COLOUR,
            name if name.ends_with("256COLOR") => COLOURS_256,
            _ => self.abilities | ANSI,
        };
        std::mem::replace(&mut self.last_answer, answer) != self.last_answer && self.answers < MAX_ANSWERS
    }
}
