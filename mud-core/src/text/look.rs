//! Text for a terminal: colour at the depth that it has, and wrapping and tables by display width.

use std::borrow::Cow;
use std::fmt::Write;

use anstyle::{Color, Style};
use unicode_width::UnicodeWidthStr;

use super::template::{Piece, Pieces};
use super::{Text, Theme};
use crate::Preferences;

/// How many colours a terminal has.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Colours {
    /// No escape codes at all.
    #[default]
    None,
    /// The sixteen of ANSI.
    Sixteen,
    /// The 256 of xterm.
    Indexed,
    /// Any red, green and blue.
    True,
}

impl Colours {
    /// From fewest to most.
    pub const ALL: [Self; 4] = [Self::None, Self::Sixteen, Self::Indexed, Self::True];

    fn fit(self, style: Style) -> Style {
        let nearest = |colour: Color| match (self, colour) {
            (Self::Sixteen, _) => anstyle_lossy::color_to_ansi(colour, anstyle_lossy::palette::VGA).into(),
            (Self::Indexed, Color::Rgb(_)) => anstyle_lossy::color_to_xterm(colour).into(),
            _ => colour,
        };
        style.fg_color(style.get_fg_color().map(nearest)).bg_color(style.get_bg_color().map(nearest))
    }
}

/// What a terminal can show. The default is plain text with no wrapping.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Look {
    /// How many colours.
    pub colours: Colours,
    /// The columns to wrap at; 0 for none.
    pub width: u16,
}

impl Look {
    /// This look, as the player's own wishes change it.
    pub fn preferring(self, preferences: Preferences) -> Self {
        let own = Self {
            colours: preferences.colours.unwrap_or(self.colours),
            width: preferences.width.unwrap_or(self.width),
        };
        if preferences.screen_reader { Self::default() } else { own }
    }
}

impl<'a> Text<'a> {
    /// The text with its escape codes and line breaks.
    #[inline]
    pub fn render(&self, theme: &Theme, look: Look) -> Cow<'a, str> {
        let coloured = if look.colours == Colours::None {
            self.as_str().into()
        } else {
            self.coloured(theme, look.colours)
        };
        let width = usize::from(look.width);
        // No character is wider than it is long.
        if width == 0 || self.as_str().len() <= width {
            return coloured;
        }
        let options = textwrap::Options::new(width).word_splitter(textwrap::WordSplitter::NoHyphenation);
        textwrap::fill(&coloured, options.wrap_algorithm(textwrap::WrapAlgorithm::FirstFit)).into()
    }

    fn coloured(&self, theme: &Theme, colours: Colours) -> Cow<'a, str> {
        let mut out = String::new();
        for (text, style) in self.stretches() {
            let style = colours.fit(theme.get(style).unwrap_or_default());
            let _ = write!(out, "{style}{text}{style:#}");
        }
        out.into()
    }
}

/// Lines up rows of cells by their display width. The cells may be templates with styles, and so is the result.
pub fn columns<R: AsRef<[C]>, C: AsRef<str>>(rows: &[R]) -> String {
    let width = |cell: &C| -> usize {
        // Players' braces are stand-ins here, which are one column wide as well.
        Pieces(cell.as_ref())
            .map(|piece| if let Ok(Piece::Text(text)) = piece { text.width() } else { 0 })
            .sum()
    };
    let mut widths = Vec::new();
    for row in rows {
        widths.resize(widths.len().max(row.as_ref().len()), 0);
        widths.iter_mut().zip(row.as_ref()).for_each(|(widest, cell)| *widest = width(cell).max(*widest));
    }
    let line = |row: &R| {
        let padded = row
            .as_ref()
            .iter()
            .zip(&widths)
            .map(|(cell, widest)| cell.as_ref().to_owned() + &" ".repeat(widest - width(cell) + 2));
        padded.collect::<String>().trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
