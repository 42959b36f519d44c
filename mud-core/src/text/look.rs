//! Text for a terminal: colour at the depth that it has, and wrapping and tables by display width.

use std::borrow::Cow;
use std::fmt::Write;

use anstyle::{Color, Style};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::template::{Piece, Pieces};
use super::theme::style;
use super::{Text, Theme};

/// How many colours a terminal has.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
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

/// How a player has asked for text to be shown. `None` leaves it to what the host knows of their terminal.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Preferences {
    /// The engine then gives them no styles or art; a host should not wrap their lines.
    pub screen_reader: bool,
    /// How many colours.
    pub colours: Option<Colours>,
    /// Where to wrap; 0 is nowhere.
    pub width: Option<u16>,
    /// They type lines even where the game asks for single keys.
    pub lines_only: bool,
}

/// What a terminal can show. The default is plain text with no wrapping.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Look {
    /// How many colours.
    pub colours: Colours,
    /// The columns to wrap at; 0 for none.
    pub width: u16,
}

impl Look {
    /// A window narrower than this is taken to be a mistake.
    pub const NARROWEST: u16 = 20;

    /// This look, as the player's own wishes change it.
    pub fn preferring(self, preferences: Preferences) -> Self {
        let colours = preferences.colours.unwrap_or(self.colours);
        let width = preferences.width.unwrap_or(self.width);
        if preferences.screen_reader { Self::default() } else { Self { colours, width } }
    }
}

impl<'a> Text<'a> {
    /// The text with its escape codes and line breaks.
    #[inline]
    pub fn render(&self, theme: &Theme, look: Look) -> Cow<'a, str> {
        let mut coloured = Cow::from(self.as_str());
        if look.colours != Colours::None {
            let mut out = String::new();
            self.stretches().for_each(|(text, style)| paint(&mut out, text, theme.get(style), look.colours));
            coloured = out.into();
        }
        let width = usize::from(look.width);
        // No character is wider than it is long.
        if width == 0 || self.as_str().len() <= width {
            return coloured;
        }
        let options = textwrap::Options::new(width).word_splitter(textwrap::WordSplitter::NoHyphenation);
        textwrap::fill(&coloured, options.wrap_algorithm(textwrap::WrapAlgorithm::FirstFit)).into()
    }

    /// Like [`render`](Self::render), for a [view](Self::is_view). One that is wider than the look or has more rows than
    /// these is not wrapped but cut, around the first part of it in the style `own`. 0 rows is any number.
    pub fn render_view(&self, theme: &Theme, look: Look, rows: u16) -> String {
        let mut lines = vec![Vec::new()];
        for (text, style) in self.stretches() {
            for (index, part) in text.split('\n').enumerate() {
                lines.extend((index > 0).then(Vec::new));
                lines.last_mut().into_iter().for_each(|line| line.push((part, style)));
            }
        }
        let width_of = |line: &[(&str, &str)]| line.iter().map(|(part, _)| part.width()).sum::<usize>();
        let own = |(y, line): (usize, &Vec<(&str, &str)>)| {
            Some((width_of(&line[..line.iter().position(|&(_, style)| style == style::OWN)?]), y))
        };
        let (x, y) = lines.iter().enumerate().find_map(own).unwrap_or_default();
        let window = |at: usize, room: u16, size: usize| {
            let room = if room == 0 { size } else { size.min(room.into()) };
            let first = at.saturating_sub(room / 2).min(size - room);
            first..first + room
        };
        let columns = window(x, look.width, lines.iter().map(|line| width_of(line)).max().unwrap_or(0));
        let cut = |line: &Vec<(&str, &str)>| {
            let (mut out, mut column) = (String::new(), 0);
            for &(part, style) in line {
                let shows = |c: &char| {
                    let from = column;
                    column += c.width().unwrap_or(1);
                    from >= columns.start && column <= columns.end
                };
                let shown: String = part.chars().filter(shows).collect();
                paint(&mut out, &shown, theme.get(style), look.colours);
            }
            out
        };
        lines[window(y, rows, lines.len())].iter().map(cut).collect::<Vec<_>>().join("\n")
    }
}

#[inline]
fn paint(out: &mut String, text: &str, style: Option<Style>, colours: Colours) {
    let style = colours.fit(style.filter(|_| colours != Colours::None).unwrap_or_default());
    let _ = write!(out, "{style}{text}{style:#}");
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
        let pad =
            |(cell, widest): (&C, &usize)| cell.as_ref().to_owned() + &" ".repeat(widest - width(cell) + 2);
        let padded = row.as_ref().iter().zip(&widths).map(pad);
        padded.collect::<String>().trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
